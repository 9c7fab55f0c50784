"""The bootstrap and the permutation test. In a table, each row is one resample."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lessonlib.maths.metrics import residuals
from lessonlib.maths.types import Array, floats, vector

Rows = NDArray[np.int64]  # row numbers, counted from 0


def resamples(n: int, count: int, rng: np.random.Generator) -> Rows:
    """`count` draws of n rows from n, with replacement."""
    return rng.integers(n, size=(count, n))


def group_resamples(groups: ArrayLike, count: int, rng: np.random.Generator) -> list[Rows]:
    """`count` draws of whole groups, with replacement. `groups` has a label for each row."""
    names, group_of_row = np.unique(np.asarray(groups), return_inverse=True)
    members = [np.flatnonzero(group_of_row == group) for group in range(len(names))]
    draws = resamples(len(members), count, rng)
    return [np.concatenate([members[group] for group in drawn]) for drawn in draws]


def shuffles(n: int, count: int, rng: np.random.Generator) -> Rows:
    """`count` random orders of n rows, each of which has every row once."""
    return rng.permuted(np.tile(np.arange(n), (count, 1)), axis=1)


def residual_resample(y: ArrayLike, y_hat: ArrayLike, rows: ArrayLike) -> Array:
    """New targets: each prediction stays in place, and gets the residual of a drawn row."""
    return floats(vector(y_hat) + residuals(y, y_hat)[np.asarray(rows)])


def slopes(x: ArrayLike, y: ArrayLike) -> Array:
    """Sxy / Sxx, for one sample or for each row of a table."""
    x, y = floats(x), floats(y)
    if np.any(np.all(x == x[..., :1], axis=-1)):
        raise ValueError("A sample has only one value of x, so it has no slope. Use more rows.")
    centred = x - x.mean(axis=-1, keepdims=True)
    return floats(np.vecdot(centred, y) / np.vecdot(centred, centred))


def peak(theta: ArrayLike) -> Array:
    """The x at which θ₀ + θ₁x + θ₂x² is level: its peak, if θ₂ < 0. One for each row of a table."""
    _, theta1, theta2 = floats(theta).T
    return floats(-theta1 / (2 * theta2))


def percentile_interval(estimates: ArrayLike, level: float = 0.95) -> Array:
    """The ends of the middle `level` of the estimates."""
    if not 0 < level < 1:
        raise ValueError(f"The level must be between 0 and 1, such as 0.95, but it is {level}.")
    return floats(np.quantile(vector(estimates), [(1 - level) / 2, (1 + level) / 2]))


def as_extreme(shuffled: ArrayLike, observed: float) -> NDArray[np.bool_]:
    """Which shuffled estimates are at least as far from zero as the observed one."""
    if not np.isfinite(np.append(shuffled, observed)).all():
        raise ValueError("An estimate is NaN or infinite, so it cannot be compared.")
    # A tie counts, even where rounding has made it look a hair smaller.
    return np.abs(vector(shuffled)) >= abs(observed) * (1 - 1e-12)


def permutation_p_value(shuffled: ArrayLike, observed: float) -> float:
    """Two-sided. The real order of the rows counts as one more shuffle."""
    extreme = as_extreme(shuffled, observed)
    return float((extreme.sum() + 1) / (len(extreme) + 1))
