"""Whether new rows lie outside those that were fitted."""

from typing import NamedTuple

import numpy as np

from lessonlib.data.inputs import Columns
from lessonlib.maths import Array
from lessonlib.models.solver import solve


class Range(NamedTuple):
    feature: str
    kind: str
    low: float
    high: float


class Extrapolation(NamedTuple):
    """The ranges that a new row is beyond, and whether it has more leverage than any fitted row."""

    beyond: list[Range]
    has_most_leverage: bool


def find_extrapolation(fitted: Columns, new: Array) -> list[Extrapolation]:
    features = [(e.name, e.kind) for e in fitted.encodings for _ in e.terms]
    ends = zip(features, fitted.values.min(axis=0), fitted.values.max(axis=0), strict=True)
    ranges = [Range(*feature, low, high) for feature, low, high in ends]
    return [
        Extrapolation(
            [r for r, value in zip(ranges, row, strict=True) if not r.low <= value <= r.high],
            bool(has_most_leverage),
        )
        for row, has_most_leverage in zip(new, _beyond_every_leverage(fitted, new), strict=True)
    ]


def _beyond_every_leverage(fitted: Columns, new: Array) -> np.ndarray:
    # A sliver of ridge lets redundant columns through, and makes any departure from them huge.
    blank, sliver = np.zeros(len(fitted.values)), 1e-9 * fitted.values.var(axis=0).min() or 1e-9
    try:
        shape = solve(fitted, blank, None, True, 0)[0]
    except ValueError:
        shape = solve(fitted, blank, None, True, sliver)[0]
    return np.asarray(shape.variance_at(new) > (1 + 1e-6) * shape.variance_at(fitted.values).max())
