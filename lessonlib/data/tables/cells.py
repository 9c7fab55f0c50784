"""Split text into rows and cells."""

import csv
import io
import re
from collections import Counter
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd

from lessonlib.data.tables.errors import question, require_within
from lessonlib.data.tables.spellings import (
    MONEY,
    NO_VALUE,
    decimal_marks,
    is_date,
    is_value,
    shapes,
)

_QUOTED = r'"[^"]*+(?:""[^"]*+)*+"'
_TAB, _NEWLINE, _SPACE, _QUOTE, _ZERO, _PLUS = b'\t\n "0+'


def find_separator(text: str) -> str:
    """The character that splits the most lines alike, or "" for a single column."""
    start = "\n".join(text[:1_000_000].split("\n", 100)[:100])
    bare = re.sub(rf"(?<![^\n\t;|, ]){_QUOTED}", '"', start)  # each quoted cell is now one mark
    lines = [line.strip(" ") for line in bare.split("\n") if line.strip()] or [""]
    lines = [line for line in lines if line[:1] != "#"] or lines
    counts = {mark: [line.count(mark) for line in lines] for mark in "\t;|,"}
    counts[" "] = [len(line.split()) - 1 for line in lines]
    agreed = {mark: max(Counter(filter(None, n)).values(), default=0) for mark, n in counts.items()}
    best, commas = max("\t;|", key=agreed.__getitem__), counts[","]
    first = np.argmax(np.array(counts[best]) > 0)
    # Decimal commas are in every line too, so commas must lead by far, or part the names as well.
    if 2 * agreed[best] <= agreed[","] or (first and commas[first - 1] == commas[first] > 0):
        is_decimal = not commas[0] and all(is_value(line) for line in lines if "," in line)
        best = "" if is_decimal or not agreed[","] else ","
    if agreed[" "] <= max(agreed.get(best, 0), len(lines) / 2) or is_date(last := lines[-1]):
        return best
    figures = sum(map(is_value, last.split()))
    if (figures > 1 and not is_value(last)) or re.match(r'"( ")+\n|"\n" ', bare):
        return " "
    if figures and counts[" "][0] == counts[" "][-1]:
        choices = ({"separator": " "}, "to split it"), ({"separator": best}, "not to")
        raise question(f"{last[:80]!r} may be one cell or several", *choices)
    return best


class Grid:
    """Each row's line and count of cells, and which `rows` and named columns are still in use."""

    def __init__(self, text: str, separator: str | None, is_sheet: bool, notes: list[str]) -> None:
        self.notes, self.is_sheet, self.header, self.names = notes, is_sheet, [0], dict[str, int]()
        if "\0" in text:
            raise ValueError('The file has NUL bytes, so it is not text. Save it as "CSV UTF-8".')
        text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
        if declared := re.match(r'"?sep=(.)"?[,;\t ]*(?=\n)', text):
            text, separator = text[declared.end() :], separator or declared[1]
        self.separator = (find_separator(text) if separator is None else separator) or "\x1f"
        if len(self.separator.encode()) > 1 or self.separator in '"\n\r':
            raise ValueError(f'separator must be one character, such as ";", not {separator!r}.')
        self.content = (_single_spaced if self.separator == " " else bytes)(f"{text}\n".encode())
        # pandas tells neither the line of a row nor that it was short, so find the cells here.
        data = np.frombuffer(self.content, np.uint8)
        is_end = (is_break := data == _NEWLINE) | (data == ord(self.separator))
        require_within("lines", int(np.count_nonzero(is_break)) - 1)
        require_within("cells", int(np.count_nonzero(is_end)) - 1)
        ends, breaks = np.flatnonzero(is_end), np.flatnonzero(is_break)
        if '"' in text:
            ends = ends[np.searchsorted(self._find_quotes(data, is_end, breaks), ends) % 2 == 0]
        self.starts = np.append(0, ends + 1)  # where each cell starts, and then the file's end
        bounds = np.append(0, np.flatnonzero(is_break[ends]) + 1)  # the first cell of each row
        is_gap = is_end | (data <= _SPACE) | (data == _QUOTE)
        used = np.flatnonzero(~np.logical_and.reduceat(is_gap, self.starts[bounds[:-1]]))
        self.firsts, self.widths = bounds[used], np.diff(bounds)[used]
        self.rows = np.arange(len(used))
        self.lines = 1 + (used if is_sheet else np.searchsorted(breaks, self.starts[self.firsts]))
        require_within("columns", self.widths.max(initial=0))
        require_within("cells", self.widths.max(initial=0) * len(used))
        is_lead = is_gap[:-2] & ((data[1:-1] == _ZERO) | (data[1:-1] == _PLUS))
        cells = np.searchsorted(ends, np.flatnonzero(is_lead & (data[2:] - _ZERO < 10)) + 1)
        columns = cells - bounds[np.searchsorted(bounds, cells, "right") - 1]
        self.coded = set(pd.unique(columns).tolist())  # the columns with a cell such as 007 or +44

    def _find_quotes(self, data: np.ndarray, is_end: np.ndarray, breaks: np.ndarray) -> np.ndarray:
        """Where quoted cells open and close, in turn."""
        quotes = np.flatnonzero(data == _QUOTE)
        if not (is_end[quotes[::2] - 1] | (data[quotes[::2] - 1] == _QUOTE)).all():  # as in 5" nail
            pattern = rf'(?<![^\n{re.escape(self.separator)}]) *({_QUOTED}|")'.encode()
            found = re.finditer(pattern, self.content)
            quotes = np.unique(np.array([(each.start(1), each.end() - 1) for each in found], int))
        # A stray quotation mark would swallow the lines up to the next one.
        lines, after = np.searchsorted(breaks, quotes) + 1, quotes[1::2] + 1
        is_closed = is_end[after] | (data[after] <= _QUOTE) | (lines[:-1:2] == lines[1::2])
        if not is_closed.all() or len(quotes) % 2:
            line = lines[2 * np.argmin([*is_closed, False])]
            raise ValueError(f"A quotation mark on line {line} is not closed. Correct it.")
        return quotes

    def row(self, row: int) -> list[str]:
        start, stop = self.starts[[self.firsts[row], self.firsts[row] + self.widths[row]]]
        line = self.content[start:stop].decode()
        cells = next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))
        return [cell.strip() for cell in cells]

    def quote(self, row: int) -> str:
        return f"line {self.lines[row]} ({' | '.join(filter(None, self.row(row)))[:80]!r})"

    def leave_out(self, rows: np.ndarray, reason: str) -> None:
        named = [f"{len(rows)} lines from {self.quote(rows[0])} on"] if len(rows) > 5 else []
        self.notes += [f"Left out {each}: {reason}." for each in named or map(self.quote, rows)]
        self.rows = np.delete(self.rows, np.searchsorted(self.rows, rows))
        if not len(self.rows):
            raise ValueError("The table is empty: it has no rows.")

    def written(self, rows: np.ndarray, column: int) -> list[str]:
        """Those of a column's cells that are not empty."""
        cells = self.firsts[rows[self.widths[rows] > column]] + column
        spans = zip(self.starts[cells].tolist(), self.starts[cells + 1].tolist(), strict=True)
        return [*filter(None, (self.content[a : b - 1].decode().strip('" \t') for a, b in spans))]

    def columns(self, decimal: str | None, text: list[str]) -> dict[str, Any]:
        """Each column as numbers where pandas cannot misread them, and otherwise as written."""
        if unknown := set(text) - set(self.names):
            raise ValueError(f"text names {[*unknown]}, but the columns are {[*self.names]}.")
        top = zip_longest(*map(self.row, self.rows[:30]), [""] * self.widths.max(), fillvalue="")
        forms = [{shape.rstrip(".") for shape in shapes(set(cells) - NO_VALUE)} for cells in top]
        marks = [set(".,").intersection(*map(decimal_marks, each)) for each in forms]
        shown = "".join(mark for mark in ".," if {mark} in marks)
        self.mark, mark = "" if shown[1:] or self.is_sheet else shown, decimal or shown[:1] or "."
        plain = {n: j for n, j in self.names.items() if marks[j] and j not in self.coded}
        plain = {name: j for name, j in plain.items() if name not in text}
        columns, again = self._parse(self.names, plain, mark), {}
        for name, j in plain.items():
            # Whoever separates cells with commas does not also write 1.234 for a thousand.
            is_csv = self.separator == "," != mark and not MONEY.search(name)
            kinds = "if" if is_csv or marks[j] == {mark} else "i"
            if columns[name].dtype.kind not in kinds or (abs(columns[name]) > 1e15).any():
                again[name] = j
        return columns | (again and self._parse(again, {}, mark))

    def _parse(self, names: dict[str, int], plain: dict[str, int], mark: str) -> dict[str, Any]:
        firsts = self.firsts[self.rows]
        starts, stops = self.starts[firsts], self.starts[firsts + self.widths[self.rows]]
        jumps = np.flatnonzero(starts[1:] != stops[:-1])
        runs = zip(starts[np.append(0, jumps + 1)], stops[np.append(jumps, -1)], strict=True)
        header = self.separator.join(map(str, range(self.widths.max()))) + "\n"
        body = b"".join([header.encode(), *(self.content[start:stop] for start, stop in runs)])
        style: dict[str, Any] = {"sep": self.separator, "decimal": mark, "skipinitialspace": True}
        style["dtype"] = {str(j): object for name, j in names.items() if name not in plain}
        style |= {"na_values": {str(j): NO_VALUE for j in plain.values()}, "keep_default_na": False}
        table = pd.read_csv(io.BytesIO(body), usecols=[*names.values()], low_memory=False, **style)
        return {name: table[str(j)].to_numpy() for name, j in names.items()}


def _single_spaced(content: bytes) -> bytes:
    """With each run of spaces and tabs outside quotes as one space, and none round a line."""
    data = np.frombuffer(content, np.uint8)
    is_blank = ((data == _SPACE) | (data == _TAB)) & ~np.logical_xor.accumulate(data == _QUOTE)
    kept = np.where(is_blank, _SPACE, data)[~(is_blank & np.roll(is_blank, 1))]
    return kept.tobytes().replace(b"\n ", b"\n").replace(b" \n", b"\n").lstrip(b" ")
