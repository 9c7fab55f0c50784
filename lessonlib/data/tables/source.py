"""From a path or an upload to UTF-8 text, or a refusal. A workbook's sheet is written as CSV."""

import csv
import io
import json
import os
import re
import zlib
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

import python_calamine as calamine
from bs4 import UnicodeDammit
lazy from charset_normalizer import CharsetMatch, from_bytes

from lessonlib.formatting import format_list

LIMITS = {"bytes": 500_000_000, "bytes when unpacked": 1_000_000_000}
LIMITS |= {"lines": 5_000_000, "columns": 16_384, "cells": 50_000_000}
Choice = tuple[dict[str, Any], str]  # an argument, and what it does
_CODE_PAGES = ["cp1252", "cp1250", "cp1254", "cp1257", "cp850", "mac_roman"]  # Latin, then others
_CODE_PAGES += ["cp1251", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "gbk", "cp949", "cp950"]
_ALPHABETS = "äöüßé àâçèéêëîïôùûœ áàéíóúñãõçâêô åäöæøé áäčďéěíĺľňóôŕřšťúůýž ąćęłńóśźż čćđšž"
_ALPHABETS += " áéíóöőúüű ăâîşţ çğıöşüâ ąčęėįšųūž āčēģīķļņšūž äöõüšž"
# Read as Western, other text has rare characters, signs within words, or letters out of place.
_NOT_WESTERN = r"(?i)[\x80-\x9fðþýšžÿƒˆ†¤¦¨¬¯¶¸]|[¡-ÿ]{4}|[¡-¿âã][¡-º¼-¿]|[£¥¹³¼¾‚„][a-z]{2}"
_NOT_WESTERN += r"|[a-zà-ÿ][^ -~à-ÿßœ’´–—·°²\xa0][a-zà-ÿ]|\w[^\Wm][¹³º¾¿]|[àìòù]\w|\bè\w|i[èæ]\b"
_NOT_WESTERN += r"|õ(?!e)|œ(?![iu])|ñ(?![aeiouáéíóú])|ç(?![aouãõâàáéóúô])|[âê][bdjkrz]"
_NOT_WESTERN += r"|[^\Waeiou][ëïîû]|[aeoáíúy][èøæ]|(?<!j)[èøæ][aeiouíá]"
_CELL = r' r="([A-Z]+)(\d+)"[^>]*'
_FORMULA = r"(?<!t=.str.)>\s*<(?:\w+:)?f\b[^>]*(?:/>|>[^<]*<[^>]*>)\s*(?:<(?:\w+:)?v>([^<]*))?"


class UnclearFile(ValueError):
    """A file could be read in several ways. `choices` has each one's arguments, likeliest first."""

    def __init__(self, problem: str, *choices: Choice) -> None:
        calls = [f"{k}={v!r:.200} {does}".strip() for c, does in choices for k, v in c.items()]
        super().__init__(f"{problem}. Pass {format_list(calls, 'or')}." if choices else problem)
        self.choices = tuple(arguments for arguments, _ in choices)


def require_within(unit: str, count: int) -> None:
    if count > LIMITS[unit]:
        raise ValueError(f"The file has more than {LIMITS[unit]:,} {unit}. Save a smaller one.")


def read_bytes(source: Any) -> bytes:
    if isinstance(source, str) and re.match(r"\w{2,}://", source):
        raise ValueError(f"{source!r} is a web address. Download the file, and give its path.")
    if isinstance(source, str | os.PathLike):
        require_within("bytes", (path := Path(source).expanduser()).stat().st_size)
        return path.read_bytes()
    if hasattr(source, "seekable") and source.seekable():
        source.seek(0)  # a second try gets the same file object
    content = source.read(LIMITS["bytes"] + 1) if hasattr(source, "read") else source
    if not isinstance(content, bytes | bytearray | memoryview):
        raise TypeError(f'Give a path, bytes or a file opened with "rb", not {type(source)}.')
    require_within("bytes", len(content))
    return bytes(content)


def decode(content: bytes, encoding: str | None, notes: list[str]) -> bytes:
    if encoding:
        try:
            return content.decode(encoding).encode()
        except (LookupError, UnicodeDecodeError) as error:
            line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise ValueError(f"encoding={encoding!r} does not fit line {line}: {error}.") from None
    tries = [json.detect_encoding(content), "cp1252", "latin1"]  # the last takes any bytes
    read = UnicodeDammit(content or b"\n", user_encodings=tries)
    accent = read.original_encoding in tries[1:] and re.search(rb"[\x80-\xff]", content)
    if accent and b"\0" not in content:
        part = content[max(0, accent.start() - 20) : accent.start() + 100_000]
        sample = b" ".join(dict.fromkeys(re.findall(rb"[@-~]*+[\x80-\xff][@-\xff]*", part)))
        western = sample.decode(str(read.original_encoding))
        if re.search("[A-Za-z]Ã[¡-¿][a-z]", western):  # "KÃ¶ln" is UTF-8, and another line is not
            return decode(content, "utf-8", notes)
        if odd := re.search(_NOT_WESTERN, western):
            shown = sample[sample.rfind(b" ", 0, odd.start() + 1) + 1 :][:24]
            readings = from_bytes(sample, cp_isolation=_CODE_PAGES, threshold=9)  # rule none out
            pages = [reading.encoding for reading in sorted(readings, key=_count_foreign)[:7]]
            choices = [({"encoding": p}, f"for {shown.decode(p, 'ignore')!r}") for p in pages]
            raise UnclearFile("The file's letters can be read in several ways", *choices)
        notes.append(f"Read as cp1252 (Western). If {western[:20]!r} is misspelt, pass encoding=.")
    return content if read.original_encoding == "utf-8" else (read.unicode_markup or "").encode()


def _count_foreign(match: CharsetMatch) -> int:
    """Letters of Latin words outside the closest alphabet. The library mixes up Latin pages."""
    letters = set(re.findall("[\x80-ſ]|(?<=[a-z])[^\0-~]", str(match).replace("İ", "I").lower()))
    return min(len(letters - set(alphabet)) for alphabet in _ALPHABETS.split())


def sheet_as_csv(content: bytes, wanted: str | int | None, notes: list[str]) -> bytes:
    try:
        archive = ZipFile(io.BytesIO(content))
        require_within("bytes when unpacked", sum(part.file_size for part in archive.infolist()))
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [n for number, n in enumerate(book.sheet_names, 1) if wanted in (None, n, number)]
        sources = {name: _xml(archive, name) for name in names}
        sheets = [book.get_sheet_by_name(name, load_merged_cells=True) for name in sources]
    except BadZipFile, zlib.error, KeyError, SyntaxError, calamine.CalamineError:
        raise ValueError("The file is damaged, locked, xls or ods: save it as xlsx.") from None
    if not sheets:
        raise ValueError(f"sheet must be one of {book.sheet_names}, or a number counted from 1.")
    used = [sheet for sheet in sheets if sheet.height] or sheets[:1]
    sheet, *others = [s for s in used if min(s.height, s.width) > 1] or used  # not a cover page
    if choices := [({"sheet": each.name}, "") for each in others]:
        raise UnclearFile("Several sheets hold data", ({"sheet": sheet.name}, ""), *choices)
    if unread := [name for name in book.sheet_names if name != sheet.name]:
        notes.append(f"Read sheet {sheet.name!r}, and not {unread}.")
    rows, xml = sheet.to_python(skip_empty_area=False), sources[sheet.name]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        for row in rows[top : bottom + 1]:  # a merged cell labels every row that it covers
            row[left : left + 1] = rows[top][left : left + 1]
    for at, line, error in re.findall(_CELL + 't="e".*?v>(#[^<]*)', xml) if 't="e"' in xml else []:
        rows[int(line) - 1][_column_number(at) - 1] = error  # the parser leaves #DIV/0! empty
    # Programs that write formulas leave their values out, or put 0 for every one.
    formulas = re.findall(_CELL + _FORMULA, xml) if "f>" in xml else []
    is_stale = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
    is_stale = is_stale and all(value == "0" for *_, value in formulas)
    if cell := next((at + line for at, line, value in formulas if is_stale or not value), None):
        raise ValueError(f"The formula in cell {cell} has no saved value. Recalculate, and save.")
    csv.writer(file := io.StringIO()).writerows(map(_as_text, row) for row in rows)
    return file.getvalue().encode()


def _as_text(cell: Any) -> str:
    """A true 1.234 is written as 1.2340, so that it cannot be taken for a thousand."""
    text = str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
    return f"{text}0" if isinstance(cell, float) and text[-4:-3] == "." else text


def _xml(archive: ZipFile, name: str) -> str:
    """A sheet's XML, unless it is too large: the parser allocates every cell up to the furthest."""
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    link = {s.get("name"): v for s in sheets for k, v in s.items() if k.endswith("}id")}[name]
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {each.get("Id"): each.attrib["Target"] for each in links}[link]
    xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}").decode()
    size, width = re.search(r'dimension ref="\w+:([A-Z]+)(\d+)"', xml[:4096]), 0
    if not size or _column_number(size[1]) * int(size[2]) > LIMITS["cells"]:
        for cell in re.finditer(_CELL + "(?<!/)>", xml):  # a declared size counts empty cells too
            require_within("cells", (width := max(width, _column_number(cell[1]))) * int(cell[2]))
    return xml


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("@")) * 26**i for i, letter in enumerate(reversed(letters)))
