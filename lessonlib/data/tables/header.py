"""Find the header beneath any titles, and name the columns."""

import unicodedata
from collections import Counter

import numpy as np
import pyarrow as pa

from lessonlib.data.tables import patterns
from lessonlib.data.tables.grid import Grid, Mask, matches

_ROWS = 100  # how far down to look


def split_header(grid: Grid, lines: tuple[int, ...] | None) -> tuple[list[str | None], Grid]:
    """Each column's heading, or None beyond the header's end; and the rows beneath."""
    if lines == ():
        return [""] * len(grid.columns), grid
    rows = [_find(grid)] if lines is None else [_row_at(grid, line) for line in sorted(lines)]
    parts = ([column[row].as_py() for row in rows] for column in grid.columns)
    headings = [
        None if set(part) == {None} else " ".join(dict.fromkeys(filter(None, part)))
        for part in parts
    ]
    body = grid.keep(~np.isin(np.arange(len(grid)), rows))
    return headings, body.leave_out(range(rows[-1] + 1 - len(rows)), "above the header")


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


def _find(grid: Grid) -> int:
    """The first row as wide as the table, with words where the rows below have values."""
    cells = pa.concat_arrays([column[:_ROWS].fill_null("") for column in grid.columns])

    def where(pattern: str) -> Mask:
        return matches(cells, pattern).reshape(len(grid.columns), -1).T

    is_filled, is_value = ~where(""), where(patterns.VALUE)
    is_word = ~is_value & ~where(patterns.MISSING)
    widths = is_filled.sum(axis=1)
    is_remark = (
        where(r"#[ A-Za-z].*")[:, 0] & (widths < widths.max())
        | where(".*:")[:, 0] & (widths <= 2) & ~where(".*:")[:, -1]
    )
    usual = Counter(sorted(widths[(widths > 1) & ~is_remark], reverse=True)).most_common(1)
    is_wide = ~is_remark & (widths >= (usual[0][0] if usual else 1))
    first = int(np.argmax(is_wide))
    is_typed = is_value[first:].sum(axis=0) >= np.maximum(is_word[first + 1 :].sum(axis=0), 1)
    if not is_typed.any():  # all words: only a width one short of the rest shows a blank heading
        is_next = first > 0 and grid.lines[first - 1] + 1 == grid.lines[first]
        is_pair = widths[first - 1] <= 2 and is_filled[first - 1, 0]  # a title, or "Author, Ann"
        return first - int(is_next and not is_pair and widths[first - 1] == widths[first] - 1)
    words, values = is_word[:, is_typed].sum(axis=1), is_value[:, is_typed].sum(axis=1)
    if words[first] or _is_timeline(grid, first, is_value[first]):
        return _past_particulars(grid, first, widths, (words > 0) & (values == 0))
    # That row is data, so the header is narrower: some of its cells are blank.
    is_title = (widths == 1) & is_filled[:, np.argmax(is_filled[first])]
    if len(above := np.flatnonzero(((words > 0) & ~is_title & ~is_remark)[:first])):
        return int(above[-1])
    if not values[first]:
        return first
    raise ValueError(
        f"The table starts at {grid.quote(first)}, which looks like data and not like names. Pass "
        f"header=None if there are no names, or header={grid.lines[first]} if these are they."
    )


def _is_timeline(grid: Grid, row: int, is_value: Mask) -> bool:
    """Whether a row is a name and then evenly spaced years, as in "country, 2019, 2020"."""
    cells = np.array(grid.row(row))[is_value]
    if is_value[0] or len(cells) < 2 or not matches(pa.array(cells), r"(19|20)\d\d").all():
        return False
    below = pa.array(np.array(grid.row(min(row + 1, len(grid) - 1)))[is_value])
    is_even = len(set(np.diff(cells.astype(int)))) == 1
    return is_even and not matches(below, r"(19|20)\d\d").any()


def _past_particulars(grid: Grid, first: int, widths: np.ndarray, is_names: Mask) -> int:
    """Lines such as "Author, Ann" are as wide as a narrow table, but a gap follows them."""
    for row in range(first + 1, min(first + 10, len(widths))):
        if widths[row - 1] > 2 or grid.lines[row] > grid.lines[row - 1] + 1:
            is_short = widths[first:row].max() <= 2 <= widths[row]
            is_prose = is_names[first:row].sum() >= 2
            return row if is_short and is_prose and is_names[row] else first
    return first
