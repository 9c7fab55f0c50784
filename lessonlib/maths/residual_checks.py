"""What the residuals say about a model's assumptions."""

import numpy as np
from numpy.typing import ArrayLike

from lessonlib.maths.scaling import standardise
from lessonlib.maths.types import Array, floats, vector


def durbin_watson(residuals: ArrayLike) -> float:
    """Near 2 when neighbouring residuals are unrelated, and near 0 when they move together."""
    r = vector(residuals)
    return float(np.sum(np.diff(r) ** 2) / np.sum(r**2))


def cooks_distance(residuals: ArrayLike, leverage: ArrayLike, parameters: int) -> Array:
    """How far the predictions would move if each row were left out."""
    r, h = vector(residuals), vector(leverage)
    noise_variance = np.sum(r**2) / (len(r) - parameters)
    return floats(r**2 / (parameters * noise_variance) * h / (1 - h) ** 2)


def normal_quantiles(n: int) -> Array:
    """Where n sorted draws from the standard normal distribution typically fall."""
    from scipy.special import ndtri

    return floats(ndtri((np.arange(n) + 0.5) / n))


def qq_points(residuals: ArrayLike) -> tuple[Array, Array]:
    """The x and y of a Q–Q plot, in SDs, and those of the line that normal ones would follow."""
    observed = np.sort(standardise(vector(residuals)))
    expected = normal_quantiles(len(observed))
    points, ends = np.array([expected, observed]), expected[[0, -1]]
    # Through the quartiles, so that the tails under test do not tilt the yardstick.
    (left, low), (right, high) = np.quantile(points, [0.25, 0.75], axis=1)
    return points, np.array([ends, (low + high) / 2 + (high - low) / (right - left) * ends])
