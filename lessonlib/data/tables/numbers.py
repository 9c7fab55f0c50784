"""Read numbers in any country's notation."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lessonlib.data.tables.cells import Cells
from lessonlib.data.tables.grid import Mask, Strings, matches
from lessonlib.data.tables.patterns import GROUPERS, INFINITY, MINUSES, NUMBER, SPACES

_OTHER = {".": ",", ",": "."}
# Thousands come in threes, or in India in twos and then a three.
_DIGITS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{other}{GROUPERS}])(\d{{3}}\2)*\d{{3}}|[1-9]\d?(,\d\d)+{re.escape(other)}\d{{3}})"
        rf"({re.escape(mark)}\d*)?"
    )
    for mark, other in _OTHER.items()
}


@dataclass(frozen=True)
class Notation:
    """What one shape of number says."""

    marks: frozenset[str] = frozenset(_OTHER)  # the decimal marks that it allows
    digits: str = ""
    unit: str = ""
    is_negative: bool = False
    has_power: bool = False


def find_notations(shapes: Strings) -> dict[int, Notation]:
    """The notation of each shape that is a number, by its position."""
    positions = np.flatnonzero(matches(shapes, NUMBER))
    parts = pc.extract_regex(shapes.take(positions), f"^{NUMBER}$").to_pylist()
    found = {
        int(i): notation
        for i, p in zip(positions, parts, strict=True)
        if (notation := _notation(p))
    }
    return found | {int(i): Notation() for i in np.flatnonzero(matches(shapes, INFINITY))}


def _notation(parts: dict[str, str]) -> Notation | None:
    signs = "".join(parts[f"sign{i}"] for i in range(1, 5))
    marks = frozenset(mark for mark in _DIGITS if _DIGITS[mark].fullmatch(parts["digits"]))
    if not marks or signs not in ("", "+", "()", *MINUSES) or (parts["before"] and parts["after"]):
        return None
    unit = parts["before"] or parts["after"]
    return Notation(marks, parts["digits"], unit, signs not in ("", "+"), bool(parts["power"]))


@dataclass(frozen=True)
class Numbers:
    """A column of numbers, whose decimal mark may be left for other columns to show."""

    cells: Cells
    notations: dict[int, Notation]

    def where(self, test: Any) -> Mask:
        is_shape = np.zeros(len(self.cells.shapes), dtype=bool)
        is_shape[[i for i, notation in self.notations.items() if test(notation)]] = True
        return is_shape

    def example(self, test: Any) -> str:
        return self.cells.quote(self.cells.first(self.where(test)))

    @property
    def readings(self) -> set[str]:
        return set(_OTHER).intersection(*(n.marks for n in self.notations.values()))

    def read(self, given: str | None, elsewhere: set[str]) -> np.ndarray:
        mark, unit = self._mark(given, elsewhere), self._unit()
        text = self.cells.only(self.where(bool))
        written = "".join(n.digits for n in self.notations.values())
        for extra in [unit, *(c for c in GROUPERS + _OTHER[mark] if c in written)]:
            text = pc.replace_substring(text, extra, "") if extra else text
        if mark == "," and mark in written:
            text = pc.replace_substring(text, ",", ".")
        shapes = self.cells.shapes.take(pa.array(list(self.notations), pa.int64()))
        is_plain = matches(shapes, rf"-?[\d.,]+([eE][-+]?\d+)?|{INFINITY}").all()
        if not is_plain:
            text = pc.utf8_trim(text, f"{SPACES}{MINUSES}+()")
        is_whole = all(
            n.digits and mark not in n.digits and not n.has_power for n in self.notations.values()
        )
        if unit == "%" and not any(n.has_power for n in self.notations.values()):
            text, unit, is_whole = pc.binary_join_element_wise(text, "e-2", ""), "", False  # exact
        is_whole = (
            is_whole
            and unit != "%"
            and all(n.digits.count("9") < 19 for n in self.notations.values())
        )
        values: np.ndarray = text.cast(pa.int64() if is_whole else pa.float64()).to_numpy(False)
        if not is_plain:
            values = np.where(
                self.where(lambda n: n.is_negative)[self.cells.codes], -values, values
            )
        return values / 100 if unit == "%" else values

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
            )
        return "."

    def _unit(self) -> str:
        units = sorted({n.unit for n in self.notations.values()})
        # A bare figure among prices is a price, but 5 among percentages may be 5% or 500%.
        kinds = units if "%" in units else list(filter(None, units))
        if kinds[1:]:
            one, other = (self.example(lambda n, u=u: n.unit == u) for u in kinds[:2])
            raise self.cells.refusal(f"mixes units: {one} and {other}", "Use one unit")
        return kinds[0] if kinds else ""
