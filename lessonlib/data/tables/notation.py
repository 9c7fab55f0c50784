"""What the shape of a number says of its sign, unit and decimal mark."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from lessonlib.data.tables.grid import Strings, matches
from lessonlib.data.tables.patterns import BARE_NUMBER, GROUPERS, INFINITY, MINUSES, NUMBER

OTHER_MARK = {".": ",", ",": "."}
# Thousands come in threes, or in India in twos and then a three.
_DIGITS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{other}{GROUPERS}])(\d{{3}}\2)*\d{{3}}|[1-9]\d?(,\d\d)+{re.escape(other)}\d{{3}})"
        rf"({re.escape(mark)}\d*)?"
    )
    for mark, other in OTHER_MARK.items()
}


@dataclass(frozen=True)
class Notation:
    """What one shape of number says."""

    marks: frozenset[str] = frozenset(OTHER_MARK)  # the decimal marks that it allows
    digits: str = ""
    unit: str = ""
    is_negative: bool = False
    has_power: bool = False

    @property
    def has_mark(self) -> bool:
        return any(mark in self.digits for mark in OTHER_MARK)

    def is_whole(self, mark: str) -> bool:
        fits = 0 < sum(map(str.isdigit, self.digits)) < 19
        return fits and mark not in self.digits and not self.has_power


def find_notations(shapes: Strings) -> dict[int, Notation]:
    """The notation of each shape that is a number, by its position."""
    # Arrow compiles a pattern for each call, and the long one would take most of the time.
    pattern = BARE_NUMBER if matches(shapes, f"{BARE_NUMBER}|\\D*").all() else NUMBER
    positions = np.flatnonzero(matches(shapes, pattern))
    parts = pc.extract_regex(shapes.take(positions), f"^{pattern}$").to_pylist()
    found = {
        int(i): notation
        for i, p in zip(positions, parts, strict=True)
        if (notation := _notation(defaultdict(str, p)))
    }
    return found | {int(i): Notation() for i in np.flatnonzero(matches(shapes, INFINITY))}


def _notation(parts: dict[str, str]) -> Notation | None:
    is_round = (
        parts["digits"][-1] in OTHER_MARK and parts["sign3"] != ")"
    )  # "5,-" is five, not minus
    signs = "".join(parts[f"sign{i}"] for i in ((1, 2, 4) if is_round else (1, 2, 3, 4)))
    marks = frozenset(mark for mark in _DIGITS if _DIGITS[mark].fullmatch(parts["digits"]))
    if not marks or signs not in ("", "+", "()", *MINUSES) or (parts["before"] and parts["after"]):
        return None
    unit = parts["before"] or parts["after"]
    return Notation(marks, parts["digits"], unit, signs not in ("", "+"), bool(parts["power"]))
