"""One column of a grid, grouped by the shape of its cells.

A million prices have a handful of shapes, such as "$9,999.99", so each rule is applied only a
handful of times.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lessonlib.data.tables.grid import Grid, Mask, Strings, matches, without
from lessonlib.data.tables.options import UnclearFile
from lessonlib.data.tables.patterns import MINUSES, MISSING, NIL
from lessonlib.maths import Array


@dataclass(frozen=True)
class Cells:
    """Row i has the shape `shapes[codes[i]]`."""

    grid: Grid
    index: int
    name: str
    text: Strings
    shapes: Strings
    codes: NDArray[np.int32]

    @classmethod
    def of(cls, grid: Grid, index: int, name: str, text: Strings) -> Self:
        shaped = _shapes(text).dictionary_encode()
        return cls(grid, index, name, text, shaped.dictionary, shaped.indices.to_numpy())

    def narrowed(self) -> Self:
        """With the full-width figures of East Asian keyboards as ordinary ones."""
        if not matches(self.shapes, "[ -@！-＠￥]*[０-９][ -@！-＠￥]*").any():
            return self
        return self.of(self.grid, self.index, self.name, pc.utf8_normalize(self.text, "NFKC"))

    def with_zeros(self) -> Self:
        """With an accountant's "$ -" as "$ 0"."""
        has_dash = matches(self.shapes, rf"\D+[{MINUSES}]|[{MINUSES}]\D+")
        if not has_dash.any() or not matches(self.shapes, NIL).any():
            return self
        return self.rewritten(rf"^(\D+)[{MINUSES}]$|^[{MINUSES}](\D+)$", r"\10\2", NIL)

    def rewritten(self, old: str, new: str, shape: str) -> Self:
        """With a pattern replaced in the cells of one shape."""
        chosen = self.only(matches(self.shapes, shape))
        text = pc.coalesce(pc.replace_substring_regex(chosen, old, new), self.text)
        return self.of(self.grid, self.index, self.name, text)

    @property
    def stored(self) -> Array:
        """A sheet's true numbers, else NaN."""
        return self.grid.stored.get(self.index, np.full(1, np.nan))

    def only(self, is_shape: Mask) -> Strings:
        """The text, with null for cells of any other shape."""
        return self.text if is_shape.all() else without(self.text, ~is_shape[self.codes])

    def first(self, is_shape: Mask) -> int:
        return int(np.argmax(is_shape[self.codes]))

    def quote(self, row: int) -> str:
        return f"{self.grid.place(row, self.index)} is {self.text[row].as_py()[:80]!r}"

    def refusal(self, problem: str, advice: str, *choices: dict[str, Any]) -> UnclearFile:
        return UnclearFile(
            f"Column {self.name!r} {problem}. {advice}, or pass text=[{self.name!r}] to keep the "
            "column as text.",
            *choices,
            {"text": [self.name]},
        )

    def oddities(self, is_odd: Mask, problem: str) -> UnclearFile:
        """Name the first of several cells, and offer to do without them if they are few."""
        found = f"{problem}, but {self.quote(int(np.argmax(is_odd)))}"
        values = self.text.filter(is_odd).unique().to_pylist()
        is_left = ~is_odd & ~matches(self.shapes, MISSING)[self.codes] | ~np.isnan(self.stored)
        if len(values) > 10 or not is_left.any():
            return self.refusal(found, "Leave only the figure in each cell")
        advice = f"Correct it, pass missing={values} to count such cells as missing"
        return self.refusal(found, advice, {"missing": values})

    def stray(self, row: int, kind: str) -> UnclearFile:
        value, line = self.text[row].as_py(), int(self.grid.lines[row])
        choices: list[dict[str, Any]] = [{"missing": [value]}, {"skip": [line]}]
        advice = f"Correct it, pass missing=[{value[:80]!r}] to count it as missing"
        advice += f", skip=[{line}] to leave out its row"
        if row == 0 and self.grid.header_line:
            both = [self.grid.header_line, line]
            advice += f", header={line} or header={both} if that row holds names"
            choices += [{"header": line}, {"header": both}]
        return self.refusal(f"holds {kind}, but {self.quote(row)}", advice, *choices)


def _shapes(text: Strings) -> Strings:
    """Every digit as 9, except a zero that leads a run of digits."""
    _, offsets, content = text.buffers()
    bounds = np.frombuffer(offsets, np.int32)[text.offset : text.offset + len(text) + 1]
    characters = np.frombuffer(content or b"", np.uint8)[bounds[0] : bounds[-1]]
    bounds = bounds - bounds[0]
    digit = characters - np.uint8(ord("0"))  # anything below "0" wraps round
    is_digit = digit < 10
    follows_digit = np.concatenate([[False], is_digit])
    follows_digit[bounds] = False
    shaped = characters + (9 - digit) * (is_digit & (follows_digit[:-1] | (digit > 0)))
    return pa.StringArray.from_buffers(len(text), pa.py_buffer(bounds), pa.py_buffer(shaped))
