"""Linear regression with standard errors, intervals and influence."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from lessonlib import maths
from lessonlib.data.inputs import Columns, read_like, read_matching, read_observations
from lessonlib.maths import Array
from lessonlib.models import sandwich
from lessonlib.models.fit import Fit, read_ridge
from lessonlib.models.solver import solve


@dataclass(frozen=True, eq=False, repr=False)
class LinearFit(Fit):
    """A fitted linear model."""

    _weights: Array | None
    _sum_of_squares: float

    _STATISTIC = "t"

    @property
    def fitted(self) -> Array:
        """The prediction for each row that was fitted."""
        return self._solution.predict(self._observed.features.values)

    @property
    def residuals(self) -> Array:
        return maths.residuals(self._observed.y, self.fitted)

    @property
    def rmse(self) -> float:
        return maths.rmse(self._observed.y, self.fitted)

    @property
    def r_squared(self) -> float:
        """Against the mean of y, even with no intercept; weighted if the fit is."""
        y = self._observed.y
        if np.ptp(y) == 0:
            return np.nan
        deviations = self._root_weights * (y - np.average(y, weights=self._weights))
        return maths.r_squared(deviations, deviations - self._scaled_residuals, baseline=0)

    @property
    def adjusted_r_squared(self) -> float:
        if self.ridge > 0:
            return np.nan
        return maths.adjusted_r_squared(self.r_squared, len(self._observed.y), len(self.terms) - 1)

    @property
    def degrees_of_freedom(self) -> int:
        """Rows less parameters."""
        return len(self._observed.y) - len(self._solution.coefficients)

    @property
    def residual_stderr(self) -> float:
        """s, the estimate of the noise's SD. NaN where the classical formulas do not hold."""
        return np.nan if self._why_no_errors else self._noise

    @property
    def leverage(self) -> Array:
        """The share of each row's own target in its prediction."""
        return self._root_weights**2 * self._solution.variance_at(self._observed.features.values)

    @property
    def cooks_distance(self) -> Array:
        """Each row's influence. NaN for a row without which the model could not be fitted."""
        self._require_errors("Cook's distances")
        leverage = self.leverage
        leverage[leverage > 1 - 1e-10] = np.nan
        with np.errstate(invalid="ignore"):  # a perfect fit has no error
            return maths.cooks_distance(self._scaled_residuals, leverage, len(self.terms))

    def predict(self, X_new: ArrayLike) -> Array:
        return self._solution.predict(self._new_rows(X_new))

    def confidence_interval(self, X_new: ArrayLike, level: float = 0.95) -> Array:
        """A (low, high) row for the mean of y at each new row."""
        return self._interval_at(self._new_rows(X_new), level, noise_variance=0)

    def prediction_interval(
        self, X_new: ArrayLike, level: float = 0.95, weights: ArrayLike | None = None
    ) -> Array:
        """A (low, high) row for one new y at each new row. A weighted fit needs their weights."""
        if weights is None and self._weights is not None:
            raise ValueError("In a weighted fit the noise differs by row: pass the new weights=.")
        new = read_like(X_new, self._observed.features)
        variance = 1 if weights is None else 1 / _read_weights(weights, new)
        return self._interval_at(new.values, level, variance)

    @property
    def _noise(self) -> float:
        return float(np.sqrt(self._sum_of_squares / self.degrees_of_freedom))

    @property
    def _t_degrees(self) -> float:
        return self.degrees_of_freedom

    @property
    def _root_weights(self) -> Array:
        return np.ones(1) if self._weights is None else np.sqrt(self._weights)

    @property
    def _scaled_residuals(self) -> Array:
        return self._root_weights * self.residuals

    def _interval_at(self, rows: Array, level: float, noise_variance: Array | float) -> Array:
        error = np.sqrt(self._variance_at(rows) + self.residual_stderr**2 * noise_variance)
        return self._interval(self._solution.predict(rows), error, level)


def fit_linear(
    X: ArrayLike | Columns,
    y: ArrayLike,
    *,
    intercept: bool = True,
    ridge: float = 0,
    weights: ArrayLike | None = None,
    errors: Literal["classical", "robust"] = "classical",
    groups: ArrayLike | None = None,
) -> LinearFit:
    """Fit y to the features X by least squares.

    `ridge` is λ in ‖y − Xθ‖² + λ‖θ₁…θ_d‖². `weights` multiply the squared residuals, and should
    be in proportion to 1 / the variance of each row's noise. `errors="robust"` gives standard
    errors that do not assume equal variance (HC3). `groups` has a label for each row, and gives
    clustered errors, which do not assume independence within a group either.
    """
    if not isinstance(errors, str) or errors not in {"classical", "robust"}:
        raise ValueError(f'errors must be "classical" or "robust", not {errors!r}.')
    ridge, observed = read_ridge(ridge), read_observations(X, y, intercept)
    row_weights = None if weights is None else _read_weights(weights, observed.features)
    solution, minimum = solve(observed.features, observed.y, row_weights, bool(intercept), ridge)
    fit = LinearFit(observed, solution, ridge, row_weights, minimum)
    if errors == "classical" and groups is None:
        return fit
    fit._require_errors("robust or clustered errors")
    parts = solution.whiten(observed.features.values) * fit._root_weights, fit._scaled_residuals
    if groups is None:
        return replace(fit, _sandwich=sandwich.robust(*parts, fit._noise))
    return replace(fit, _sandwich=sandwich.clustered(*parts, groups, observed.features))


def _read_weights(supplied: ArrayLike, features: Columns) -> Array:
    one_each = np.full(len(features.values), supplied) if np.ndim(supplied) == 0 else supplied
    weights = read_matching(one_each, "weights", features)[0]
    if weights.min() <= 0:
        raise ValueError(f"Weights must be positive, but one is {weights.min():g}.")
    return weights
