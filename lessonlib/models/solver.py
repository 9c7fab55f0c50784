"""Least squares by QR of the centred, scaled columns, so units and offsets cost no digits."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import qr_multiply, solve_triangular

from lessonlib.data.inputs import Columns
from lessonlib.maths import Array


@dataclass(frozen=True)
class Solution:
    """The fitted plane, which passes through (`centre`, `level`)."""

    centre: Array
    level: float
    slopes: Array
    level_variance: float  # in units of the noise's variance, as is the next
    slope_factor: Array  # F, where FFᵀ is the covariance of the slopes

    def predict(self, features: Array) -> Array:
        return self.level + (features - self.centre) @ self.slopes

    def variance_at(self, features: Array) -> Array:
        """xᵀ(XᵀX)⁻¹x for each row: the variance of its prediction, over that of the noise."""
        spread = (features - self.centre) @ self.slope_factor
        return np.asarray(self.level_variance + np.sum(spread**2, axis=1))


def solve(features: Columns, y: Array, weights: Array, intercept: bool, ridge: float) -> Solution:
    """Minimise Σ wᵢrᵢ² + ridge · ‖slopes‖²."""
    x = features.values
    rows, width = x.shape
    if ridge == 0 and rows < width + intercept:
        raise ValueError(
            f"Too few rows: {rows} cannot determine {width + intercept} parameters. "
            "Use more rows or fewer features, or pass ridge=."
        )
    centre = _mean(x, weights) if intercept else np.zeros(width)
    level = float(_mean(y, weights)) if intercept else 0.0
    root_weights = np.sqrt(weights)
    columns, targets = (x - centre) * root_weights[:, np.newaxis], (y - level) * root_weights
    if ridge > 0:
        # The penalty is one more squared residual for each slope.
        columns = np.vstack([columns, np.sqrt(ridge) * np.eye(width)])
        targets = np.concatenate([targets, np.zeros(width)])

    lengths = np.linalg.norm(columns, axis=0)
    if not lengths.all():
        raise ValueError(
            f"Column {features.names[int(lengths.argmin())]!r} is constant, so it has no slope to "
            "estimate. Drop it: X holds the features alone, and the intercept is added for you."
        )
    projected, triangle = qr_multiply(columns / lengths, targets, mode="right")
    if ridge == 0:
        rounding = np.finfo(float).eps * np.linalg.norm(x.T * root_weights, axis=1) / lengths
        _refuse_redundant_columns(triangle, rounding, features.names)
    return Solution(
        centre=centre,
        level=level,
        slopes=solve_triangular(triangle, projected) / lengths,
        level_variance=1 / weights.sum() if intercept else 0.0,
        slope_factor=solve_triangular(triangle, np.eye(width)) / lengths[:, np.newaxis],
    )


def _mean(values: Array, weights: Array) -> Array:
    # Measured from the first row, the mean of a constant column is that constant exactly.
    return np.asarray(values[0] + weights @ (values - values[0]) / weights.sum())


def _refuse_redundant_columns(triangle: Array, rounding: Array, names: tuple[str, ...]) -> None:
    """Raise if some mix of the columns is zero, to within the rounding of their own values."""
    _, sizes, mixes = np.linalg.svd(triangle)
    vanishes = sizes <= 30 * (np.abs(mixes) @ rounding)
    if vanishes.any():
        shares = np.abs(mixes[vanishes]).max(axis=0)
        involved = [name for name, share in zip(names, shares, strict=True) if share > 1e-6]
        raise ValueError(
            f"Columns {involved} are redundant: one follows from the rest, so many fits are "
            "equally good. Drop one of them, or pass ridge=."
        )
