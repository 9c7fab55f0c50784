"""A file's cells as text, with where each came from. Text files and workbooks meet here."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeAlias, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lessonlib.maths import Array

Strings: TypeAlias = Any  # an Arrow array of strings
Mask: TypeAlias = NDArray[np.bool_]
T = TypeVar("T")

_SPACES = " \t\r\n\0\xa0\u2007\u2009\u200b\u202f\u3000\ufeff"


@dataclass(frozen=True)
class Grid:
    """An empty cell is "", and one that a short line never reached is null."""

    columns: list[Strings]
    lines: NDArray[np.int64]  # as an editor or a spreadsheet numbers them
    separator: str = ""
    is_quoted: bool = False  # whether the names and the next cell are in quotes, as R writes them
    sheet: str | None = None
    stored: dict[int, Array] = field(default_factory=dict)  # a sheet's true numbers, else NaN
    formats: dict[tuple[int, int], str] = field(default_factory=dict)  # by line and column
    header_line: int = 0  # once the header has been taken off
    notes: list[str] = field(default_factory=list)  # what the table does not show

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, row: int) -> list[str]:
        return [column[row].as_py() or "" for column in self.columns]

    def keep(self, is_kept: Mask) -> Self:
        rows = np.flatnonzero(is_kept)
        is_run = len(rows) and rows[-1] - rows[0] + 1 == len(rows)  # which needs no copy
        part = slice(rows[0], rows[-1] + 1) if is_run else rows
        return replace(
            self,
            columns=[column[part] if is_run else column.filter(is_kept) for column in self.columns],
            lines=self.lines[part],
            stored={j: values[part] for j, values in self.stored.items()},
        )

    def leave_out(self, rows: Iterable[int], why: str) -> Self:
        """Drop rows, and leave a note of them."""
        dropped, is_kept = sorted(rows), np.ones(len(self), dtype=bool)
        self.notes.extend(f"Left out {self.quote(row)}: {why}." for row in dropped[:20])
        if dropped[20:]:
            self.notes.append(f"Left out {len(dropped) - 20:,} more, each {why}.")
        is_kept[dropped] = False
        return self.keep(is_kept) if dropped else self

    def place(self, row: int, column: int | None = None) -> str:
        if self.sheet is None:
            return f"line {self.lines[row]}"
        if column is None:
            return f"row {self.lines[row]}"
        return f"cell {letters(column)}{self.lines[row]}"

    def quote(self, row: int) -> str:
        shown = " | ".join(filter(None, self.row(row)))
        return f"{self.place(row)} ({shown[:80] + '…' * (len(shown) > 80)!r})"


def letters(column: int) -> str:
    """A spreadsheet's name for a column: 0 is A and 26 is AA."""
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def trim(cells: Strings) -> Strings:
    return pc.utf8_trim(cells, _SPACES)


def without(cells: Strings, is_null: Mask) -> Strings:
    # In Arrow 22, pc.if_else garbles a slice of an array of strings.
    return cells.take(pa.array(np.arange(len(cells)), mask=is_null))


def mask(truths: Any) -> Mask:
    return np.asarray(truths.fill_null(False) if truths.null_count else truths, dtype=bool)


def matches(cells: Strings, pattern: str) -> Mask:
    return mask(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def is_filled(cells: Strings) -> Mask:
    return mask(pc.binary_length(cells).cast(pa.bool_()))


def each(work: Callable[[Any], T], columns: Iterable[Any]) -> list[T]:
    """Work on columns side by side, which Arrow and numpy allow."""
    with ThreadPoolExecutor(min(pa.cpu_count(), 8)) as pool:
        return list(pool.map(work, columns))
