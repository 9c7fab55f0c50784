"""Values that are not ordinary measurements: codes for "missing", and a floor or ceiling."""

import re
from typing import NamedTuple

import numpy as np

from lessonlib.maths import Array

_LOOKS_LIKE_A_CODE = re.compile(r"-?(9+|9{2,}[78]|98|9+\.9+)|-1|-[78]{2,}|[78]{3,}")
FEWEST_VALUES = 20  # with fewer different values, it is no surprise that many rows share one
FAR = 5  # in widths of the other values


class Code(NamedTuple):
    """A value that `rows` rows have, when all the ordinary ones are from `low` to `high`."""

    value: float
    rows: int
    low: float
    high: float


class PileUp(NamedTuple):
    """`rows` rows are at exactly this lowest or highest value of the target."""

    value: float
    rows: int


def find_codes(column: Array) -> list[Code]:
    """Such as −999. Each different value counts once, so it is found at any share of the rows."""
    values, counts = np.unique(column, return_counts=True)
    ends = np.unique(np.r_[np.arange(len(values))[:3], np.arange(len(values))[-3:]])
    is_suspect = np.zeros(len(values), bool)
    is_suspect[ends] = [bool(_LOOKS_LIKE_A_CODE.fullmatch(f"{v:.12g}")) for v in values[ends]]
    is_typical_code = is_suspect.copy()
    if is_rich := len(values) >= FEWEST_VALUES:
        is_suspect[[0, -1]] |= (counts[[0, -1]] >= 3) & (values[[0, -1]] != 0)
    ordinary = values[~is_suspect]
    if len(ordinary) < 2 or len(column) < 10:
        return []
    low, high = ordinary[[0, -1]].tolist()
    gaps = np.maximum(low - values, values - high) / (high - low)
    is_code = gaps > FAR if is_rich else np.zeros(len(values), bool)
    if np.mean(ordinary % 10 == 9) < 0.5:  # or they are prices, such as 19, 49 and 99
        # Nines need only stand a little apart if many rows share them, as 99 does from ages up
        # to 80, or if they lie beyond a scale, as 9 does from 1 to 5.
        is_shared = (counts >= 3) & (is_rich or np.all(np.diff(ordinary) == 1))
        least = np.where(is_shared, 0.2 if is_rich else 0.6, np.where(np.abs(values) > 9, 1, FAR))
        is_code |= is_typical_code & (gaps > least)
        is_code |= is_typical_code & is_shared & is_rich & (values < 0) & (low >= 0)
    return [Code(float(values[j]), int(counts[j]), low, high) for j in np.flatnonzero(is_code)]


def find_pile_up(target: Array) -> PileUp | None:
    values, counts = np.unique(target, return_counts=True)
    end = 0 if counts[0] >= counts[-1] else -1
    if len(values) < FEWEST_VALUES or counts[end] < max(
        len(target) / 20, 5 * int(counts[1:-1].max())
    ):
        return None
    return PileUp(float(values[end]), int(counts[end]))
