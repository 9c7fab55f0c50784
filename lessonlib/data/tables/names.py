"""Take the header off a grid, and name the columns."""

import unicodedata
from collections import Counter
from dataclasses import replace

import numpy as np

from lessonlib.data.tables.grid import Grid, is_filled
from lessonlib.data.tables.header import find_header
from lessonlib.data.tables.options import UnclearFile


def split_header(grid: Grid, lines: tuple[int, ...] | None) -> tuple[list[str | None], Grid]:
    """Each column's heading, or None beyond the header's end; and the rows beneath."""
    if lines == ():
        return [""] * len(grid.columns), grid
    rows = [find_header(grid)] if lines is None else [_row_at(grid, line) for line in sorted(lines)]
    parts = ([column[row].as_py() for row in rows] for column in grid.columns)
    headings = [
        None if set(part) == {None} else " ".join(dict.fromkeys(filter(None, part)))
        for part in parts
    ]
    body = grid.leave_out(set(range(rows[-1])) - set(rows), "above the header")
    body = replace(body, header_line=int(grid.lines[rows[-1]]))
    return headings, body.keep(np.arange(len(body)) >= len(set(rows)))


def align_headings(
    grid: Grid, headings: list[str | None], row_names: bool | None
) -> list[str | None]:
    """Fill out a header that is one cell shorter than every row, as R's is above row names."""
    width = len(headings) - headings.count(None)
    if width == len(headings):
        return headings
    extra = grid.columns[width]
    if extra.null_count or not is_filled(extra).any():
        return headings
    if row_names is None and len(grid.columns[0].unique()) < len(grid):
        return headings  # row names never repeat
    if row_names is None and not grid.is_quoted:
        raise UnclearFile(
            f"There are more cells on {grid.quote(0)}, and on every line below, than in the "
            "header. Pass row_names=True if the first cells are row names, as R's write.table "
            "saves them, or row_names=False if the last column has no name. If a value holds "
            f"{grid.separator!r}, put quotes round it.",
            {"row_names": True},
            {"row_names": False},
        )
    blank = width if row_names is False else 0
    if not blank:
        grid.notes.append("The header is one cell short, so the first column holds row names.")
    return [*headings[:blank], "", *headings[blank:-1]]


def unique_names(headings: list[str]) -> list[str]:
    """A blank heading becomes "column 3", and a second "price" becomes "price (2)"."""
    typed = [unicodedata.normalize("NFC", " ".join(name.split())) for name in headings]
    names, taken, copies = [], set(typed), Counter[str]()
    for number, heading in enumerate(typed, 1):
        name = base = heading or f"column {number}"
        copies[base] += 1
        if copies[base] > 1 or not heading:
            while name in taken:
                name = f"{base} ({max(copies[base], 2)})"
                copies[base] += name in taken
        names.append(name)
        taken.add(name)
    return names


def _row_at(grid: Grid, line: int) -> int:
    if line not in grid.lines:
        raise ValueError(f"header names line {line}, which is empty, skipped or past the end.")
    return int(np.searchsorted(grid.lines, line))
