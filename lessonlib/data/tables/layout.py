"""Tell the header and the rows of data from titles, footnotes and totals."""

import re
from itertools import takewhile, zip_longest
from unicodedata import normalize

import numpy as np
import pandas as pd

from lessonlib.data.tables import spellings as sp
from lessonlib.data.tables.cells import Grid
from lessonlib.data.tables.source import Choice, UnclearFile
from lessonlib.formatting import format_number

_REMARK = re.compile(r"(?i)((not[ae]s?|sources?|quelle|fuente|fonte)\s*:|[*†‡©]|[-=_]{3})[^\t]*\t*")
_SUMS = "total|totals|totale|totalt|totaal|subtotal|sum|summe|somme|suma|gesamt|insgesamt|ergebnis"
_TOTAL = re.compile(rf"(?i)\s*(grand |sub[- ]|sous-|gesamt)?({_SUMS})( général)?[\s:]*")
_SUBTOTAL = re.compile(rf"(?i)(\S+ ){{1,2}}({_SUMS})|({_SUMS})( \S+){{1,2}}")  # "North Total"
_MEANS = "mean|average|avg|median|mittelwert|durchschnitt|moyenne"
_STATISTIC = re.compile(rf"(?i)({_MEANS}|{_SUMS}|sd|se|std|stdev|std\.? dev\.?|n|count|min|max):?")


def find_header(grid: Grid) -> int:
    """The line with the names: the first that is as full as the rows of data."""
    start = next((i for i, row in enumerate(grid.rows) if grid.row(row)[0][:1] != "#"), 0)
    # Pass over comments, bar the last, which may have the names, unless all are as wide as a row.
    top = grid.rows[start - 1 if np.ptp(grid.widths[grid.rows[: start + 1]]) else 0 :][:40]
    lines, rows = grid.lines[top].tolist(), [*map(grid.row, top)]
    has_value = [any(map(sp.is_value, reversed(row))) for row in rows]  # labels tend to be first
    filled = np.array([sum(map(bool, row)) for row in rows])
    if start and any(has_value) and not (has_value[1] or sp.NO_NUMBER & {*rows[1]}):
        filled[0] = 0  # it is only a comment, since names follow it
    usual = np.argmax(np.bincount(filled, weights=filled**2))  # many short titles count for little
    i = int(np.argmax(filled >= usual))  # the first full row, which is the likeliest header
    is_data, data = _is_data(rows[i : i + 4]), i + int(np.argmax(has_value[i:]))
    if i + 1 < data and lines[data - 2] + 1 < lines[data - 1] == lines[data] - 1:
        return int(lines[data - 1])  # a gap shows the end of titles that are as wide as the table
    is_index = i and not rows[i - 1][0] and filled[i - 1] + 1 == len(rows[i])  # as to_csv has it
    if is_index or (i and is_data and filled[i - 1] > 1 and not _is_data(rows[i - 1 : i + 3])):
        return int(lines[i - 1])  # the header is less full than its rows, having blank names
    # Among words alone, a title cannot be told from names. Nor can a second table from the first.
    is_titled = (i and filled[i - 1] > 1) or (usual == 1 and np.diff(lines[i : i + 2]).sum() > 1)
    if is_data or (is_titled and not any(has_value)) or (filled[:i][has_value[:i]] > 2).sum() > 1:
        others = [n for k, n in enumerate(lines[: i + 9]) if k != i and not has_value[k]][:3]
        headers = [*others, None, lines[i]] if is_data else [lines[i], *others, None]
        choices = [({"header": n}, "" if n else "for no names") for n in headers]
        raise UnclearFile(f"It is unclear whether line {lines[i]} has the columns' names", *choices)
    return int(lines[i])


def _is_data(rows: list[list[str]]) -> bool:
    """Whether the first row mostly has values where the rows below it do, bar years or dates."""
    columns = [c for c in zip_longest(*rows, fillvalue="") if c[0] not in sp.NO_NUMBER]
    pairs = [(c[0], c[-1]) for c in columns if any(map(sp.is_value, c[1:] or c))]  # top, bottom
    values = [(a, b) for a, b in pairs if sp.is_value(a)]
    times = {c for pair in values for c in pair if re.match(r"(19|20)\d\d$", c) or sp.split_date(c)}
    is_timeline = values[1:] and all(a in times and b not in times for a, b in values)
    return 2 * len(values) >= len(pairs) > 0 and not is_timeline


def take_header(grid: Grid, lines: list[int]) -> list[str]:
    """The headings on these lines. The grid is left with the rows between them and any footnote."""
    header, grid.header = grid.rows[np.isin(grid.lines[grid.rows], lines)], lines
    if len(header) < len(set(lines)):
        raise ValueError(f"header names line {max(lines)}, or another, that is empty or skipped.")
    grid.rows = np.delete(grid.rows, np.searchsorted(grid.rows, header))
    grid.leave_out(grid.rows[grid.rows < header.max(initial=0)], "above the header")
    if grid.widths[grid.rows[0]] > 1:  # in a lone column, a footnote cannot be told from a row
        foot = takewhile(lambda row: _REMARK.fullmatch("\t".join(grid.row(row))), grid.rows[:0:-1])
        grid.leave_out(np.array([*foot][::-1]), "a footnote")
    elif gaps := int(np.ptp(grid.lines[grid.rows])) + 1 - len(grid.rows):
        grid.notes.append(f"{format_number(gaps, 9)} of the lines had no value, and gave no row.")
    parts = zip_longest(*map(grid.row, header), fillvalue="")
    names = [normalize("NFC", " ".join(" ".join(dict.fromkeys(part)).split())) for part in parts]
    return names or [""] * grid.widths[grid.rows].max()


def name_columns(grid: Grid, headings: list[str], row_names: bool | None, pad: bool) -> None:
    """Name the columns, unless some line's cells may have slipped into the wrong ones."""
    rows, widths = grid.rows, grid.widths[grid.rows]
    if (widths == len(headings) + 1).all() and grid.filled(rows[:100], len(headings)):
        if row_names is None:
            first = {"row_names": True}, "for row names from R's write.table"
            last = {"row_names": False}, "if the last column has no name"
            raise UnclearFile(f"There are more cells on {grid.quote(rows[0])} onwards", first, last)
        headings.insert(0 if row_names else len(headings), "")
    needed = max((j + 1 for j, name in enumerate(headings) if name), default=len(headings))
    long = [row for row in rows[widths > len(headings)] if any(grid.row(row)[len(headings) :])]
    if len(uneven := long or rows[widths < (0 if pad else needed)]):
        choices: list[Choice] = [] if long else [({"pad": True}, "if the last cells are absent")]
        choices += [({"skip": grid.lines[uneven].tolist()}, "to leave out such lines")]
        problem = f"There are {'more' if long else 'too few'} cells on {grid.quote(uneven[0])}"
        raise UnclearFile(f"{problem} for the header", *choices)
    for j, heading in enumerate(headings):  # a column with neither a name nor a cell is left out
        if heading or grid.filled(rows[:9], j) or grid.filled(rows, j):
            name, copy = (base := heading or f"column {len(grid.names) + 1}"), 1
            while name in grid.names or (name != heading and name in headings):
                name = f"{base} ({(copy := copy + 1)})"
            grid.names[name] = j


def find_summaries(columns: list[np.ndarray]) -> np.ndarray:
    """Rows with a label such as "Total". Unless set aside, it would spoil a column of values."""
    is_summary = np.zeros(len(columns[0]), bool)
    for cells in (column for column in columns if column.dtype == object):
        repeats = len({*cells[:200]}) < 100  # a set of a million different IDs is slow to make
        text = "\0".join({*cells} if repeats else cells).lower()  # to search for stems of _SUMS
        if any(stem in text for stem in ("tota", "sum", "somme", "gesamt", "ergebnis")):
            groups = [*filter(_SUBTOTAL.fullmatch, distinct := set(cells))]
            groups = groups if groups[1:] or cells[-1] in groups else []  # not one "Total Recall"
            is_summary |= pd.Index(cells).isin([*filter(_TOTAL.fullmatch, distinct), *groups])
        # A label that recurs is a category, and Max is a name unless it comes with a mean.
        foot = [i for i in range(len(cells))[-10:] if _STATISTIC.fullmatch(cells[i])]
        has_mean = any(re.match(_MEANS, c.lower()) and (cells == c).sum() == 1 for c in cells[foot])
        is_summary[foot] |= has_mean and (len(foot) > 1 or foot == [len(cells) - 1])
    return is_summary & ~is_summary.all()


def settle_totals(grid: Grid, columns: dict[str, np.ndarray], rows: np.ndarray, drop: bool) -> None:
    """Only a last row that says Total and adds up goes unasked. The columns lack these `rows`."""
    last = dict(enumerate(grid.row(grid.rows[-1])))
    end = None if grid.rows[-1] in rows else -1  # so that column[:end] is what lies above it
    cells = {n: last.get(grid.names[n], "") for n, c in columns.items() if c.dtype.kind in "if"}
    cells = {name: cell for name, cell in cells.items() if not _TOTAL.fullmatch(cell)}  # a label
    adds_up = all(_is_sum(cell, columns[name][:end]) for name, cell in cells.items() if cell)
    # With no label, a sum of two terms may well be chance, as in 1, 2, 3. Zeros are no terms.
    terms = np.max([0, *(np.sum(abs(columns[n][:end]) > 0) for n in cells if adds_up and cells[n])])
    rows = grid.rows[-1:] if terms > 2 and not len(rows) else rows
    is_plain = [*rows] == [grid.rows[-1]] and any(map(_TOTAL.fullmatch, last.values()))
    if len(rows) and not (drop or (is_plain and terms > 1 and all(cells.values()))):
        choices = ({"totals": "drop"}, "to leave out such rows"), ({"totals": "keep"}, "not to")
        raise UnclearFile(f"The row on {grid.quote(rows[0])} may sum up others", *choices)
    grid.leave_out(rows, "a total or a summary")


def _is_sum(cell: str, column: np.ndarray) -> bool:
    unit = "".join(sp.UNIT.findall(cell))
    readings = [sp.to_numbers([cell], mark, unit) for mark in sp.decimal_marks(cell)]
    return bool(np.isclose(np.nansum(column, dtype=float), readings, rtol=1e-9, atol=1e-12).any())
