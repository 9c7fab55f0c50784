"""Find the header beneath any titles."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa

from lessonlib.data.tables import patterns
from lessonlib.data.tables.grid import Grid, Mask, matches
from lessonlib.data.tables.options import UnclearFile

_ROWS = 100  # how far down to look


@dataclass(frozen=True)
class Top:
    """What is in each cell of the first rows."""

    grid: Grid
    is_filled: Mask
    is_value: Mask  # a number or a date
    is_word: Mask
    is_remark: Mask  # for each row: "# Exported today", or "Author:" and "Ann"

    @classmethod
    def of(cls, grid: Grid) -> Self:
        cells = pa.concat_arrays([column[:_ROWS] for column in grid.columns]).fill_null("")

        def where(pattern: str) -> Mask:
            return matches(cells, pattern).reshape(len(grid.columns), -1).T

        is_filled, is_value, is_key = ~where(""), where(patterns.VALUE), where(".+:")
        is_word = ~is_value & ~where(patterns.MISSING)
        widths = is_filled.sum(axis=1)
        is_spaced = grid.separator == " "  # which parts the # from its comment
        is_hashed = where("#.*" if is_spaced else "#[ #A-Za-z].*")[:, 0]
        below = int(np.argmin(is_hashed))
        is_remark = is_hashed & (widths != widths[below] if is_spaced else widths < widths.max())
        if below and _is_comment(grid.row(below - 1), is_value[below:], is_word[below:]):
            is_remark[:below] = True
        is_remark |= is_key[:, 0] & (widths <= 2) & ~is_key[:, -1]
        return cls(grid, is_filled, is_value, is_word, is_remark)

    @property
    def widths(self) -> np.ndarray:
        return np.asarray(self.is_filled.sum(axis=1))

    def follows_gap(self, row: int) -> bool:
        return bool(row == 0 or self.grid.lines[row] > self.grid.lines[row - 1] + 1)


def _is_comment(cells: list[str], is_value: Mask, is_word: Mask) -> bool:
    """Whether a line that starts with # has the names beneath it. "# x,y" may be they."""
    is_typed = _is_typed(is_value, is_word)
    if is_value[0].any() or not is_word[0, is_typed].all():
        return False
    is_prose = all(" " in cell.lstrip("# ") for cell in cells if cell)
    has_figures = any(map(str.isdigit, "".join(cells)))
    # One word above a column of values may be only a stray, so it takes two signs.
    return bool(is_typed.sum() + is_prose + (is_prose and has_figures) >= 2)


def _is_typed(is_value: Mask, is_word: Mask) -> Mask:
    """Which columns hold mostly values, allowing for a name in the first row."""
    return np.asarray(is_value.sum(axis=0) >= is_word[1:].sum(axis=0).clip(1))


def find_header(grid: Grid) -> int:
    top = Top.of(grid)
    row = _likeliest(top)
    # A title may be followed by particulars, but names above rows of values are another table.
    for start in range(row - 2):
        rows = slice(start + 1, start + 3)
        is_block = (top.widths[start : start + 3] == top.widths[start]).all() and top.widths[
            start
        ] > 1
        if (
            is_block
            and not (top.is_remark[rows].any() or top.is_value[start].any())
            and top.is_value[rows].all(axis=0).any()
        ):
            upper, lower, end = (int(grid.lines[i]) for i in (start, row, -1))
            raise UnclearFile(
                f"One table starts at {grid.quote(start)} and another at {grid.quote(row)}. "
                f"Pass header={lower} for the second, or header={upper} and "
                f"skip=range({lower}, {end + 1}) for the first.",
                {"header": lower},
                {"header": upper, "skip": range(lower, end + 1)},
            )
    return row


def _likeliest(top: Top) -> int:
    """The first row as wide as the table, with words where the rows below have values."""
    widths, grid = top.widths, top.grid
    usual = Counter(sorted(widths[(widths > 1) & ~top.is_remark], reverse=True)).most_common(1)
    first = int(np.argmax(~top.is_remark & (widths >= (usual[0][0] if usual else 1))))
    if not usual:
        first = _past_title(top, first)
    is_typed = _is_typed(top.is_value[first:], top.is_word[first:])
    is_title = (widths == 1) & top.is_filled[:, np.argmax(top.is_filled[first])]
    if not is_typed.any():  # all words: only a row that is one cell short shows a blank heading
        is_short = (
            widths[first - 1] == widths[first] - 1 and not (is_title | top.is_remark)[first - 1]
        )
        return first - int(is_short and not top.follows_gap(first))
    has_words = top.is_word[:, is_typed].sum(axis=1) > 0
    has_values = top.is_value[:, is_typed].sum(axis=1) > 0
    if has_words[first] or _is_timeline(grid, first, top.is_value[first]):
        return _past_particulars(top, first, has_words & ~has_values)
    # That row is data, so the header is narrower: some of its cells are blank.
    is_title &= not (grid.is_quoted and grid.separator.isspace())  # R's name for one column
    is_names = has_words & ~is_title & (~top.is_remark | (widths == widths[first]))
    if is_names[:first].any():
        return int(np.flatnonzero(is_names[:first])[-1])
    if not has_values[first]:
        return first
    raise UnclearFile(
        f"The table starts at {grid.quote(first)}, which looks like data and not like names. Pass "
        f"header=None if there are no names, or header={grid.lines[first]} if these are they.",
        {"header": None},
        {"header": int(grid.lines[first])},
    )


def _past_title(top: Top, first: int) -> int:
    """With one column, a title is as wide as the table, and only the gap beneath it shows it."""
    is_word, lines = top.is_word.sum(axis=1) > 0, top.grid.lines
    gaps = [row for row in range(first + 1, len(is_word) - 1) if top.follows_gap(row)]
    if not gaps or gaps[0] > first + 3 or not is_word[first + 1 : gaps[0] + 1].all():
        return first
    if top.is_value[gaps[0] + 1].any():
        return gaps[0]
    if gaps[0] > first + 1 or gaps[1:]:  # a list with gaps in it
        return first
    raise UnclearFile(
        f"The column's name may be on {top.grid.quote(first)} or on {top.grid.quote(gaps[0])}. "
        f"Pass header={lines[first]} or header={lines[gaps[0]]}.",
        *({"header": int(lines[row])} for row in (first, gaps[0])),
    )


def _is_timeline(grid: Grid, row: int, is_value: Mask) -> bool:
    """Whether a row is a name and then times above figures, as in "country, 2019, 2020"."""
    cells = np.array(grid.row(row))[is_value]
    if is_value[0] or len(cells) < 2:
        return False
    below = pa.array(np.array(grid.row(min(row + 1, len(grid) - 1)))[is_value])
    if not matches(pa.array(cells), patterns.NUMBER).any():  # so they are dates
        return bool(matches(below, patterns.NUMBER).any())
    if not matches(pa.array(cells), r"(19|20)\d\d").all():
        return False
    is_even = len(set(np.diff(cells.astype(int)))) == 1
    return is_even and not matches(below, r"(19|20)\d\d").any()


def _past_particulars(top: Top, first: int, is_names: Mask) -> int:
    """Lines such as "Author, Ann" are as wide as a narrow table, but a gap follows them."""
    widths = top.widths
    for row in range(first + 1, min(first + 10, len(widths))):
        if top.follows_gap(row):
            is_short = widths[first:row].max() <= 2 <= widths[row]
            return row if is_short and is_names[first:row].sum() >= 2 and is_names[row] else first
    return first
