"""Read numbers in any country's notation."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lessonlib.data.tables.cells import Cells
from lessonlib.data.tables.grid import Mask, Strings, matches
from lessonlib.data.tables.notation import OTHER_MARK, Notation
from lessonlib.data.tables.patterns import CURRENCY, GROUPERS, INFINITY, MINUSES, SPACES

_PLAIN = rf"-?[\d.,]+([eE][-+]?\d+)?|{INFINITY}"


@dataclass(frozen=True)
class Numbers:
    """A column of numbers, whose decimal mark may be left for other columns to show."""

    cells: Cells
    notations: dict[int, Notation]

    def where(self, test: Callable[..., bool]) -> Mask:
        is_shape = np.zeros(len(self.cells.shapes), dtype=bool)
        is_shape[[i for i, notation in self.notations.items() if test(notation)]] = True
        return is_shape

    def example(self, test: Callable[..., bool]) -> str:
        return self.cells.quote(self.cells.first(self.where(test)))

    @property
    def readings(self) -> set[str]:
        return set(OTHER_MARK).intersection(*(n.marks for n in self.notations.values()))

    @property
    def evidence(self) -> set[str]:
        """What the column shows of the file's notation. A rank such as "1." shows nothing."""
        is_ranks = all(n.digits.endswith(".") for n in self.notations.values())
        return set() if is_ranks else self.readings

    @property
    def is_open(self) -> bool:
        """Whether the values depend on a decimal mark that the column does not show."""
        return len(self.readings) > 1 and any(n.has_mark for n in self.notations.values())

    @property
    def is_plain_csv(self) -> bool:
        """Whoever separates cells with commas does not also write 1.234 for a thousand."""
        return self.cells.grid.separator == "," and not self.where(lambda n: "," in n.digits).any()

    @property
    def unit(self) -> str:
        return max((n.unit for n in self.notations.values()), default="")

    @property
    def is_money(self) -> bool:
        named = rf"(?:.*[^A-Za-z])?(?:{CURRENCY})(?:[^A-Za-z].*)?"
        return bool(matches(pa.array([self.unit or self.cells.name]), named)[0])

    def read(self, mark: str) -> np.ndarray:
        unit = self.unit
        text, notations = self._plain(mark), self.notations.values()
        is_whole = unit != "%" and all(n.is_whole(mark) for n in notations)
        if unit == "%" and all(n.digits and not n.has_power for n in notations):
            text, unit = pc.binary_join_element_wise(text, "e-2", ""), ""  # dividing would round
        values: np.ndarray = text.cast(pa.int64() if is_whole else pa.float64()).to_numpy(False)
        if self._has_frills:
            values = np.where(
                self.where(lambda n: n.is_negative)[self.cells.codes], -values, values
            )
        return values / 100 if unit == "%" else values

    @property
    def _has_frills(self) -> bool:
        return not matches(self.cells.shapes, _PLAIN)[self.where(bool)].all()

    def _plain(self, mark: str) -> Strings:
        """The text as Arrow can parse it. With frills, the signs go too."""
        text = self.cells.only(self.where(bool))
        written = "".join(n.unit + n.digits for n in self.notations.values())
        units = sorted({n.unit for n in self.notations.values()}, key=len, reverse=True)
        for old in filter(None, [*units, *GROUPERS, OTHER_MARK[mark], mark.strip(".")]):
            if old in written:
                text = pc.replace_substring(text, old, "." if old == mark else "")
        return pc.utf8_trim(text, f"{SPACES}{MINUSES}+()") if self._has_frills else text
