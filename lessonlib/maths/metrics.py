"""Ways to score predictions ŷ against targets y."""

import numpy as np
from numpy.typing import ArrayLike

from lessonlib.maths.types import Array, paired, vector


def residuals(y: ArrayLike, y_hat: ArrayLike) -> Array:
    """r = y − ŷ. A single number for ŷ is the prediction for every row."""
    targets, predictions = paired(y, y_hat)
    return targets - predictions


def mse(y: ArrayLike, y_hat: ArrayLike) -> float:
    """The mean squared error, in the units of y squared."""
    return float(np.mean(residuals(y, y_hat) ** 2))


def rmse(y: ArrayLike, y_hat: ArrayLike) -> float:
    """The root mean squared error, in the units of y."""
    return float(np.sqrt(mse(y, y_hat)))


def mae(y: ArrayLike, y_hat: ArrayLike) -> float:
    """The mean absolute error, in the units of y."""
    return float(np.mean(np.abs(residuals(y, y_hat))))


def mape(y: ArrayLike, y_hat: ArrayLike) -> float:
    """The mean absolute error as a percentage of each target."""
    if np.any(vector(y) == 0):
        raise ValueError("MAPE divides by y, and y contains a zero. Use MAE or RMSE.")
    return float(100 * np.mean(np.abs(residuals(y, y_hat) / vector(y))))


def r_squared(y: ArrayLike, y_hat: ArrayLike, baseline: float | None = None) -> float:
    """1 − SS_res / SS_tot, against always predicting `baseline` (by default the mean of y).

    NaN when y is constant, since the baseline then leaves no error to remove.
    """
    y, y_hat = paired(y, y_hat)
    if baseline is None:
        # The mean of equal numbers can miss them by a rounding error.
        baseline = float(np.clip(y.mean(), y.min(), y.max()))
    baseline_error = mse(y, baseline)
    return 1 - mse(y, y_hat.squeeze()) / baseline_error if baseline_error > 0 else np.nan


def adjusted_r_squared(r2: float, n: int, d: int) -> float:
    """R² charged for each of its d features. NaN when they use up all n rows."""
    return 1 - (1 - r2) * (n - 1) / (n - d - 1) if n > d + 1 else np.nan
