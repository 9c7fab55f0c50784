"""Split text into rows and cells."""

import io
import re
import warnings
from collections.abc import Iterable
from itertools import pairwise, zip_longest
from typing import Any

import numpy as np
import pandas as pd

from lessonlib.data.tables import spellings as sp
from lessonlib.data.tables.source import UnclearFile, require_within

_QUOTED = r'"[^"]*+(?:""[^"]*+)*+"'
_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?)?")
_TAB, _NEWLINE, _SPACE, _QUOTE, _ZERO, _PLUS = b'\t\n "0+'


def find_separator(content: bytes) -> str:
    """The character that splits the most lines alike, or "" for a single column."""
    text = content[:200_000].decode(errors="ignore").replace("\r", "")
    start = "\n".join(re.sub(r"\A(#.*\n+)+(?=[^#\n])", "", text).split("\n", 60)[:60])
    bare = re.sub(rf"(?<![^\n\t;|, ]){_QUOTED}", '"', start)  # each quoted cell is now one mark
    lines = [line.strip(" ") for line in bare.split("\n") if line.strip()] or [""]
    counts = {mark: [line.count(mark) for line in lines] for mark in "\t;|,"}
    counts[" "] = [len(line.split()[1:]) for line in lines]
    agreed = {mark: np.bincount(n)[1:].max(initial=0) for mark, n in counts.items()}
    best, commas, last = max("\t;|", key=agreed.__getitem__), counts[","], lines[-1]
    is_in_cell = (first := np.argmax(counts[best])) and commas[first - 1] == commas[first] > 0
    # Decimal commas are in every line too, so commas must lead by far, or part the names as well.
    if agreed[best] <= max(agreed[","] / 2, 0 if counts[best][0] else 1) or is_in_cell:
        is_decimal = not commas[0] and all(sp.is_value(line) for line in lines if "," in line)
        best = "" if is_decimal or not any(commas[:-1] or commas) else ","
    if agreed[" "] <= max(agreed.get(best, 0), len(lines) / 2) or sp.split_date(last):
        return best
    figures = sum(map(sp.is_value, last.split()))  # spaces lead, but may lie within one value
    if (figures > 1 and not sp.is_value(last)) or re.match(r'"( ")+\n|"\n" ', bare):
        return " "  # several figures, or names in quotes as R writes them
    if figures and counts[" "][0] == counts[" "][-1]:
        choices = ({"separator": " "}, "to split it"), ({"separator": best}, "not to")
        raise UnclearFile(f"{last[:80]!r} may be one cell or several", *choices)
    return best


class Grid:
    """Each row's line and count of cells, and which `rows` and named columns are still in use."""

    def __init__(self, content: bytes, separator: str | None, is_sheet: bool, notes: list[str]):
        self.notes, self.is_sheet, self.header, self.names = notes, is_sheet, [0], dict[str, int]()
        self.content, self.separator = _tidy(content, separator)
        # pandas tells neither the line of a row nor that it was short, so find the cells here.
        self.data = data = np.frombuffer(self.content, np.uint8)
        newlines = np.flatnonzero(data == _NEWLINE)
        require_within("lines", len(newlines))
        is_start = np.ones(len(data) + 1, bool)  # of a cell; the file's end counts as one
        is_end = np.equal(data, ord(self.separator), out=is_start[1:])
        is_end[newlines] = True
        if b'"' in self.content:
            spans = np.diff(self._find_quotes(data, is_end), prepend=0, append=len(data))
            is_end &= np.tile([True, False], len(spans))[: len(spans)].repeat(spans)  # not quoted
        require_within("cells", int(np.count_nonzero(is_end)))
        self.starts = np.flatnonzero(is_start)  # each cell's first byte
        breaks = np.append(-1, np.flatnonzero(is_end[newlines]))  # the newlines that end a row
        bounds = np.append(0, np.flatnonzero(data.take(self.starts[1:] - 1) == _NEWLINE) + 1)
        is_gap = (data <= _SPACE) | (data == _QUOTE) | is_end  # a row of these alone is empty
        used = np.flatnonzero(~np.logical_and.reduceat(is_gap, self.starts[bounds[:-1]]))
        self.firsts, self.widths = bounds[used], np.diff(bounds)[used]  # in cells
        self.rows, self.lines = np.arange(len(used)), used + 1 if is_sheet else breaks[used] + 2
        require_within("columns", self.widths.max(initial=0))
        require_within("cells", self.widths.max(initial=0) * len(used))

    def _find_quotes(self, data: np.ndarray, is_end: np.ndarray) -> np.ndarray:
        quotes = np.flatnonzero(data == _QUOTE)  # these open and close cells in turn, unless stray
        before = quotes[::2] - 1
        if not (is_end[before] | (data[before] == _QUOTE)).all():  # as in 5" nail
            pattern = rf'(?<![^\n{re.escape(self.separator)}]) *({_QUOTED}|")'.encode()
            found = re.finditer(pattern, self.content)
            quotes = np.unique(np.array([(each.start(1), each.end() - 1) for each in found], int))
        # A stray quotation mark would swallow the lines up to the next one.
        is_closed = is_end[1:][quotes[1::2]] | (data[1:][quotes[1::2]] <= _QUOTE)
        if not is_closed.all() or len(quotes) % 2:
            line = self.content.count(b"\n", 0, quotes[2 * np.argmin([*is_closed, False])]) + 1
            raise ValueError(f"A quotation mark on line {line} is not closed. Correct it.")
        return quotes

    def _cells(self, spans: Iterable[tuple[int, int]]) -> list[str]:
        cells = (self.content[start : stop - 1].decode().strip() for start, stop in spans)
        return [c[1:-1].replace('""', '"').strip() if c[:1] == '"' == c[-1] else c for c in cells]

    def row(self, row: int | np.integer) -> list[str]:
        starts = self.starts[self.firsts[row] :][: self.widths[row] + 1]
        return self._cells(pairwise(starts.tolist()))

    def quote(self, row: int | np.integer) -> str:
        return f"line {self.lines[row]} ({' | '.join(filter(None, self.row(row)))[:80]!r})"

    def leave_out(self, rows: np.ndarray, reason: str) -> None:
        named = [f"{len(rows)} lines from {self.quote(rows[0])} on"] if len(rows) > 5 else []
        self.notes += [f"Left out {each}: {reason}." for each in named or map(self.quote, rows)]
        self.rows = np.delete(self.rows, np.searchsorted(self.rows, rows))
        if not len(self.rows):
            raise ValueError("The table is empty: it has no rows.")

    def filled(self, rows: np.ndarray, column: int) -> list[str]:
        at = self.firsts[rows[self.widths[rows] > column]] + column
        spans = np.column_stack([self.starts[at], self.starts[at + 1]])
        empty_size = np.where(self.data[spans[:, 0]] == _QUOTE, len('"",'), len(","))
        return [*filter(None, self._cells(spans[np.diff(spans)[:, 0] > empty_size].tolist()))]

    def columns(self, decimal: str | None, text: list[str], missing: set[str]) -> dict[str, Any]:
        """Each column as numbers or dates where pandas cannot misread it, or else as written."""
        if unknown := set(text) - set(self.names):
            raise ValueError(f"text names {[*unknown]}, but the columns are {[*self.names]}.")
        self.missing = pd.to_numeric([*missing], "coerce")  # as numbers, so -999 is also -999.0
        top = zip_longest(*map(self.row, self.rows[:20]), [""] * self.widths.max(), fillvalue="")
        forms = [{s.rstrip(".") for s in sp.shapes(set(cells) - sp.NO_VALUE)} for cells in top]
        marks = [set(".,").intersection(*map(sp.decimal_marks, each)) for each in forms]
        shown = "".join(mark for mark in ".," if {mark} in marks)
        self.mark, mark = "" if shown[1:] or self.is_sheet else shown, decimal or shown[:1] or "."
        kinds = {}  # of array, that pandas may give for each column
        for name, j in (each for each in self.names.items() if each[0] not in text):
            # Whoever separates cells with commas does not also write 1.234 for a thousand.
            is_csv = (self.separator, mark) == (",", ".") and not sp.MONEY.search(name)
            if marks[j] and "09.9999" not in forms[j]:  # 03.2024 is a month
                kinds[j] = "if" if is_csv or marks[j] == {mark} else "i"
            elif all(map(_ISO.fullmatch, forms[j] or [""])):
                kinds[j] = "M"
        columns = self._parse([*self.names.values()], kinds, mark, sp.NO_VALUE | missing)
        if again := [j for j in kinds if not self._is_sound(j, columns[j], kinds[j])]:
            columns |= self._parse(again, {}, mark, missing)
        return {name: columns[j] for name, j in self.names.items()}

    def _is_sound(self, j: int, values: np.ndarray, kinds: str) -> bool:
        """pandas takes "2024" and "today" for dates, rounds long codes, and reads 007 as 7."""
        if values.dtype.kind not in kinds or ("i" in kinds and np.isin(values, self.missing).any()):
            return False  # pandas overlooks a code such as -999 that has spaces round it
        is_suspect = ~np.isnat(values) if kinds == "M" else values == values.round()
        cells = self.firsts[self.rows[is_suspect]] + j
        data, at = self.data, self.starts[cells]
        if kinds == "M":
            return bool((self.starts[cells + 1] - at > len("2024-03-25")).all())
        while (is_padding := data[at] <= _QUOTE).any():  # step over spaces and quotes
            at += is_padding
        leads = at[(data[at] == _ZERO) | (data[at] == _PLUS)]
        return not ((data[leads + 1] - _ZERO < 10).any() or (abs(values) > 1e15).any())

    def _parse(self, used: list[int], kinds: dict[int, str], mark: str, missing: set[str]) -> Any:
        starts, stops = (self.starts[self.firsts + n][self.rows] for n in (0, self.widths))
        jumps = np.flatnonzero(starts[1:] != stops[:-1])  # where lines were left out
        runs = zip(starts[np.append(0, jumps + 1)], stops[np.append(jumps, -1)], strict=True)
        header = self.separator.join(map(str, range(self.widths.max()))) + "\n"
        body = b"".join([header.encode(), *(memoryview(self.content)[a:b] for a, b in runs)])
        style: dict[str, Any] = {"sep": self.separator, "decimal": mark, "skipinitialspace": True}
        style.update(parse_dates=[str(j) for j in kinds if kinds[j] == "M"], date_format="ISO8601")
        style.update(dtype={str(j): object for j in used if j not in kinds}, usecols=used)
        style.update(na_values={str(j): missing for j in kinds}, keep_default_na=False)
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            table = pd.read_csv(io.BytesIO(body), **style)  # a mixed column is read again as text
        return {int(j): column.to_numpy() for j, column in table.items()}


def _tidy(content: bytes, given: str | None) -> tuple[bytes, str]:
    """The text, with a newline at the end of every line, and its separator."""
    if b"\0" in content:
        raise ValueError('The file has NUL bytes, so it is not text. Save it as "CSV UTF-8".')
    content = content.removeprefix(b"\xef\xbb\xbf") + (b"" if content.endswith(b"\n") else b"\n")
    if b"\r" in content and re.search(rb"\r(?!\n)", content):  # an old Mac's line endings
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if declared := re.match(rb'"?sep=(.)"?[,;\t \r]*(?=\n)', content):
        content, given = content[declared.end() :], given or declared[1].decode()
    separator = (find_separator(content) if given is None else given) or "\x1f"
    if len(separator.encode()) > 1 or separator in '"\n\r':
        raise ValueError(f'separator must be one character, such as ";", not {given!r}.')
    if separator == " ":  # outside quotes, make each run of spaces and tabs one space
        data = np.frombuffer(content.replace(b"\r", b""), np.uint8)
        is_blank = ((data == _SPACE) | (data == _TAB)) & ~np.logical_xor.accumulate(data == _QUOTE)
        content = np.where(is_blank, _SPACE, data)[~(is_blank & np.roll(is_blank, 1))].tobytes()
        content = content.replace(b"\n ", b"\n").replace(b" \n", b"\n").lstrip(b" ")
    return content, separator
