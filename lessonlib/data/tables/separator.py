"""Which character separates the cells of a text file."""

import csv
import re
from contextlib import suppress

from lessonlib.data.tables.options import UnclearFile
from lessonlib.data.tables.spaces import is_spaced

NONE = "\x1f"  # stands in for the separator of a file with one column
_CANDIDATES = "\t;|,"  # a comma is last, as the likeliest to be part of a value
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*(?=\r?\n)', re.IGNORECASE)
_QUOTED = re.compile(r'(?<![^\n\t;|, ])"[^"]*(?:""[^"]*)*"')
_QUOTED_NAMES = re.compile(r'"[^"\n]*"( "[^"\n]*")+\r?\n|"[^"\n]*"\r?\n"[^"\n]*" \S')
_DECIMAL_COMMA = re.compile(r"\d,\d")
_WRAPPED = re.compile(r'"[^\n,;]*[,;].*(\n"[^\n,;]*[,;].*)+')
_COMMA_NUMBER = re.compile(r"\W*(\d+|\d{1,3}([. \xa0]\d{3})+)(,\d+)?\W*")


def find_separator(text: str, given: str | None) -> tuple[str, str]:
    """The separator, and Excel's `sep=;` if the text starts with that."""
    if given is not None and (len(given) > 1 or not given.isascii() or given in ('"', "\n", "\r")):
        raise ValueError(f'separator must be one character, such as ";", not {given!r}.')
    declared = _DECLARED.match(text)
    if given is None:
        given = declared[1] if declared else _sniff("\n".join(text.split("\n", 200)[:200]))
    return given or NONE, declared[0] if declared else ""


def _sniff(sample: str) -> str:
    # Left in, quotes and apostrophes would lead the sniffer to any character beside them.
    bare = re.sub("[\"']", "", _QUOTED.sub("x", sample))
    lines = [line for line in bare.split("\n")[:60] if line.strip() and line[0] != "#"]
    if {line.strip() for line in lines} == {"x"} and _WRAPPED.fullmatch(sample.strip()):
        raise UnclearFile(
            f"Every line is one quoted cell, such as {sample.splitlines()[0][:80]}. Split them "
            'into columns in a spreadsheet, or pass separator="" if there is only one column.',
            {"separator": ""},
        )
    if lines[1:] and not set(lines[0]) & set(_CANDIDATES):
        is_unmarked = not set(_DECIMAL_COMMA.sub("", "".join(lines))) & set(_CANDIDATES)
        if is_unmarked and is_spaced(lines, is_quoted=bool(_QUOTED_NAMES.match(sample))):
            return " "
        numbers = [line for line in lines[1:] if "," in line]
        if numbers and all(_COMMA_NUMBER.fullmatch(line.strip(", \r") + "0") for line in numbers):
            return ""  # one name above decimal commas
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_CANDIDATES)
    # The sniffer needs lines that agree, which titles and notes do not: show it a few at a time.
    for size in (5, 3, 2, 1):
        for start in range(len(lines) - size + 1):
            window = "\n".join(lines[start : start + size])
            if all(set(line) & set(_CANDIDATES) for line in lines[start : start + size]):
                with suppress(csv.Error):
                    return sniffer.sniff(window, _CANDIDATES).delimiter
    return ""
