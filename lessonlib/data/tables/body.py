"""Tell the rows of data from footnotes, rules and repeated headers, and refuse uneven ones."""

import re

import numpy as np
import pyarrow.compute as pc

from lessonlib.data.tables import patterns
from lessonlib.data.tables.grid import Grid, is_filled, mask, matches
from lessonlib.data.tables.options import UnclearFile

_NOTE = re.compile(r"[*†‡©]|# |(notes?|sources?|quelle|fuente|fonte|nota)\s*:", re.IGNORECASE)
_STROKES = "-=_─"


def without_blanks(grid: Grid, skip: tuple[int, ...]) -> Grid:
    is_kept = np.zeros(len(grid), dtype=bool)
    for column in grid.columns:
        is_kept |= is_filled(column)
    grid = grid.keep(is_kept)
    grid = grid.leave_out(np.flatnonzero(np.isin(grid.lines, skip)), "named in skip=")
    if not len(grid):
        raise ValueError("The file is empty.")
    return grid


def without_furniture(grid: Grid, headings: list[str | None]) -> Grid:
    """Drop what a report puts around and among its rows."""
    j = first_used(grid)
    lead = grid.columns[j]
    if sum(map(bool, headings)) > 1:
        alike = np.flatnonzero(mask(pc.equal(lead, headings[j] or "")))
        again = np.ones(len(alike), dtype=bool)
        for column, heading in zip(grid.columns, headings, strict=True):
            again &= mask(pc.equal(column.take(alike).fill_null(""), heading or ""))
        grid = grid.leave_out(alike[again], "the header again")
    starts = [mask(pc.starts_with(grid.columns[j], stroke * 3)) for stroke in _STROKES]
    drawn = np.flatnonzero(np.any(starts, axis=0)).tolist()
    rules = (row for row in drawn if not "".join(grid.row(row)).strip(f"{_STROKES}+┼ "))
    grid = grid.leave_out(rules, "a ruled line")
    if len(headings) - headings.count(None) < 2 or not len(grid):
        return grid
    return grid.leave_out(range(_end_of_data(grid, j), len(grid)), "a footnote")


def first_used(grid: Grid) -> int:
    return next((j for j, cells in enumerate(grid.columns) if is_filled(cells[:100]).any()), 0)


def _end_of_data(grid: Grid, j: int) -> int:
    """A lone cell at the foot may be a row with gaps, so it needs another sign of being a note."""
    start = len(grid)
    while start > max(1, len(grid) - 50) and _is_lone(grid, start - 1, j):
        start -= 1
    under_values = matches(grid.columns[j][max(0, start - 5) : start], patterns.VALUE).all()
    for row in range(start, len(grid)):
        cell = grid.row(row)[j]
        is_apart = grid.lines[row] > grid.lines[row - 1] + 1 or not grid.columns[-1][row].is_valid
        spaces = cell.count(" ")
        if _NOTE.match(cell) or (is_apart and spaces > 1) or (under_values and spaces):
            return row
    return len(grid)


def _is_lone(grid: Grid, row: int, j: int) -> bool:
    cells = grid.row(row)
    if matches(grid.columns[j][row : row + 1], patterns.VALUE)[0] or not cells[j]:
        return False
    # A separator in a note splits it, but the line is then seldom as long as the one above.
    is_cut = " " in cells[j] and not grid.columns[-1][row].is_valid
    is_split = bool(_NOTE.match(cells[j])) and (":" in cells[j] or is_cut)
    return is_split or sum(map(bool, cells)) == 1


def require_even(grid: Grid, headings: list[str | None], pad: bool) -> None:
    """Refuse a line whose cells may have slipped into the wrong columns."""
    for column, heading in zip(grid.columns, headings, strict=True):
        if heading is None and (is_extra := is_filled(column)).any():
            row = int(np.argmax(is_extra))
            raise UnclearFile(
                f"There are more cells on {grid.quote(row)} than in the header. Put quotes round a "
                f"value that holds {grid.separator!r}, name the right separator= or header=, or "
                f"leave the line out with skip=[{grid.lines[row]}].",
                {"skip": [int(grid.lines[row])]},
            )
    named = [j for j, heading in enumerate(headings) if heading]
    last = grid.columns[named[-1] if named else -1]
    if last.null_count and not pad:
        row = int(np.argmax(mask(last.is_null())))
        raise UnclearFile(
            f"There are too few cells on {grid.quote(row)}. Pass pad=True if the absent cells are "
            f"the last ones, or leave the line out with skip=[{grid.lines[row]}].",
            {"pad": True},
            {"skip": [int(grid.lines[row])]},
        )
