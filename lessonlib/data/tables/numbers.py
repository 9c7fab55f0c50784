"""Read numbers in any country's notation."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lessonlib.data.tables.cells import Cells
from lessonlib.data.tables.grid import Mask, Strings, matches
from lessonlib.data.tables.notation import OTHER_MARK, Notation
from lessonlib.data.tables.patterns import GROUPERS, INFINITY, MINUSES, SPACES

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

    def read(self, given: str | None, elsewhere: set[str]) -> np.ndarray:
        mark, unit = self._mark(given, elsewhere), self._unit()
        text, notations = self._plain(mark, unit), self.notations.values()
        is_whole = unit != "%" and all(n.is_whole(mark) for n in notations)
        if unit == "%" and not any(n.has_power for n in notations):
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

    def _plain(self, mark: str, unit: str) -> Strings:
        """The text as Arrow can parse it. With frills, the signs go too."""
        text = self.cells.only(self.where(bool))
        written = unit + "".join(n.digits for n in self.notations.values())
        for old in filter(None, [unit, *GROUPERS, OTHER_MARK[mark], mark.strip(".")]):
            if old in written:
                text = pc.replace_substring(text, old, "." if old == mark else "")
        return pc.utf8_trim(text, f"{SPACES}{MINUSES}+()") if self._has_frills else text

    def _mark(self, given: str | None, elsewhere: set[str]) -> str:
        if given and given not in self.readings:
            found = self.example(lambda n: given not in n.marks)
            raise self.cells.refusal(f"does not fit decimal={given!r}: {found}", "Correct it")
        if not self.readings:
            point, comma = (self.example(lambda n, m=m: n.marks == {m}) for m in ".,")
            problem = f"mixes decimal points and commas: {point} and {comma}"
            raise self.cells.refusal(problem, "Correct one of them")
        for marks in ({given} if given else self.readings, elsewhere):
            if len(marks) == 1:
                return next(iter(marks))
        # Whoever separates cells with commas does not also write 1.234 for a thousand.
        doubtful = "," if self.cells.grid.separator == "," else ".,"
        if self.where(is_open := lambda n: any(c in n.digits for c in doubtful)).any():
            raise self.cells.refusal(
                f"is ambiguous: {self.example(is_open)}, which may have decimals or thousands",
                'Pass decimal="." or decimal="," to say which mark starts the decimals',
                *({"decimal": mark} for mark in OTHER_MARK),
            )
        return "."

    def _unit(self) -> str:
        units = sorted({n.unit for n in self.notations.values()})
        # A bare figure among prices is a price, but beside 5% or 5m its scale is in doubt.
        kinds = units if {"%", "m"} & set(units) else list(filter(None, units))
        if kinds[1:]:
            one, other = (self.example(lambda n, u=u: n.unit == u) for u in kinds[:2])
            raise self.cells.refusal(f"mixes units: {one} and {other}", "Use one unit")
        return kinds[0] if kinds else ""
