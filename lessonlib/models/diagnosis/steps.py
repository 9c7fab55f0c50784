"""Find where along a feature the residuals most clearly jump."""

import numpy as np

from lessonlib.maths import Array
from lessonlib.models.diagnosis.regression import Regression

FEWEST_ON_A_SIDE = 10  # rows, so that a few wild ones cannot make a step
# Neighbouring cuts give nearly the same test, so however many there are, they count as this many.
MOST_LOOKS = 150


def best_cut(x: Array, model: Regression) -> tuple[float, int] | None:
    """The cut whose indicator would explain most, and how many looks it took to find."""
    order = np.argsort(x, kind="stable")
    x, scale = x[order], model.scale[order]
    ends = np.flatnonzero(x[1:] > x[:-1])
    ends = ends[(ends >= FEWEST_ON_A_SIDE - 1) & (ends < len(x) - FEWEST_ON_A_SIDE)]

    def below(values: Array) -> Array:
        return np.asarray(np.cumsum(values[order] * scale)[ends])

    whole = below(model.scale)
    unexplained = whole - sum(below(direction) ** 2 for direction in model.basis)
    is_new = unexplained > 1e-6 * whole
    if not is_new.any():
        return None
    gains = below(model.residuals)[is_new] ** 2 / unexplained[is_new]
    end = ends[is_new][np.argmax((gains / (gains.max() or 1)).round(9))]
    return _roundest(x[end], x[end + 1]), min(len(gains), MOST_LOOKS)


def _roundest(low: float, high: float) -> float:
    """A number from `low` up to, but not at, `high`, with as few digits as will do."""
    middles = (float(f"{low / 2 + high / 2:.{digits}g}") for digits in range(1, 17))
    return next((cut for cut in middles if low <= cut < high), float(low))
