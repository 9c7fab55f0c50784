"""Whether new rows lie outside those that were fitted."""

import numpy as np

from lessonlib.data.inputs import Columns
from lessonlib.formatting import format_value
from lessonlib.maths import Array
from lessonlib.models.solver import solve

_COMBINATION = "Each value has been seen, but no fitted row is so unusual a combination."


def why_outside(fitted: Columns, new: Array) -> list[str]:
    """A sentence for each new row that is beyond a feature's range or every row's leverage."""
    lows, highs = fitted.values.min(axis=0), fitted.values.max(axis=0)
    kinds = [(e.name, e.kind) for e in fitted.encodings for _ in e.terms]
    reasons = []
    for row, is_unusual in zip(new, _beyond_every_leverage(fitted, new), strict=True):
        beyond = [
            f"The data has {name} only from {format_value(low, kind)} "
            f"to {format_value(high, kind)}."
            for (name, kind), value, low, high in zip(kinds, row, lows, highs, strict=True)
            if not low <= value <= high
        ]
        reasons.append(" ".join(beyond) or _COMBINATION * bool(is_unusual))
    return reasons


def _beyond_every_leverage(fitted: Columns, new: Array) -> np.ndarray:
    # A sliver of ridge lets redundant columns through, and makes any departure from them huge.
    blank, sliver = np.zeros(len(fitted.values)), 1e-9 * fitted.values.var(axis=0).min() or 1e-9
    try:
        shape = solve(fitted, blank, None, True, 0)[0]
    except ValueError:
        shape = solve(fitted, blank, None, True, sliver)[0]
    return np.asarray(shape.variance_at(new) > (1 + 1e-6) * shape.variance_at(fitted.values).max())
