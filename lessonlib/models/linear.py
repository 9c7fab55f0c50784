"""Linear regression with standard errors, intervals and influence."""

from dataclasses import dataclass
from html import escape
from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from lessonlib import maths
from lessonlib.data.inputs import Observations, read_like, read_matching, read_observations
from lessonlib.maths import Array
from lessonlib.models.solver import Solution, solve


@dataclass(frozen=True, eq=False, repr=False)
class LinearFit:
    """A fitted linear model. Arrays over the terms have the intercept first."""

    _observed: Observations
    _weights: Array | None
    _solution: Solution
    has_intercept: bool
    ridge: float

    @property
    def terms(self) -> tuple[str, ...]:
        """The name of each entry of `theta`."""
        return ("intercept",) * self.has_intercept + self._observed.features.names

    @property
    def target(self) -> str:
        return self._observed.target

    @property
    def theta(self) -> Array:
        intercept = self._solution.predict(self._origin)
        return self._over_terms(intercept, self._solution.slopes)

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
        deviations = y - np.average(y, weights=self._weights)
        scaled, missed = self._root_weights * deviations, self._scaled_residuals
        return maths.r_squared(scaled, scaled - missed, baseline=0)

    @property
    def adjusted_r_squared(self) -> float:
        if self.ridge > 0:
            return np.nan
        return maths.adjusted_r_squared(self.r_squared, len(self._observed.y), len(self.terms) - 1)

    @property
    def degrees_of_freedom(self) -> int:
        """Rows less parameters."""
        return len(self._observed.y) - len(self.terms)

    @property
    def residual_stderr(self) -> float:
        """s, the estimate of the noise's SD. NaN where the classical formulas do not hold."""
        if self._why_no_errors:
            return np.nan
        return float(np.sqrt(np.sum(self._scaled_residuals**2) / self.degrees_of_freedom))

    @property
    def stderr(self) -> Array:
        of_slopes = np.sum(self._solution.slope_factor**2, axis=1)
        variances = self._over_terms(self._solution.variance_at(self._origin), of_slopes)
        return self.residual_stderr * np.sqrt(variances)

    @property
    def t_values(self) -> Array:
        with np.errstate(divide="ignore", invalid="ignore"):  # a perfect fit has no error
            return self.theta / self.stderr

    @property
    def p_values(self) -> Array:
        """Two-sided, for the hypothesis that the term's true coefficient is zero."""
        return 2 * stdtr(self.degrees_of_freedom, -np.abs(self.t_values))

    @property
    def leverage(self) -> Array:
        """The share of each row's own target in its prediction."""
        return self._root_weights**2 * self._solution.variance_at(self._observed.features.values)

    @property
    def cooks_distance(self) -> Array:
        """Each row's influence. NaN for a row without which the model could not be fitted."""
        self._require_errors("Cook's distances")
        leverage = np.where(self.leverage < 1 - 1e-10, self.leverage, np.nan)
        with np.errstate(invalid="ignore"):  # a perfect fit has no error
            return maths.cooks_distance(self._scaled_residuals, leverage, len(self.terms))

    def predict(self, X_new: ArrayLike) -> Array:
        return self._solution.predict(read_like(X_new, self._observed.features))

    def theta_interval(self, level: float = 0.95) -> Array:
        """A (low, high) row for each term."""
        return self._interval(self.theta, self.stderr, level)

    def confidence_interval(self, X_new: ArrayLike, level: float = 0.95) -> Array:
        """A (low, high) row for the mean of y at each new row."""
        return self._interval_at(X_new, level, noise_variance=0)

    def prediction_interval(
        self, X_new: ArrayLike, level: float = 0.95, weights: ArrayLike | None = None
    ) -> Array:
        """A (low, high) row for one new y at each new row. A weighted fit needs their weights."""
        if weights is None and self._weights is not None:
            raise ValueError("In a weighted fit the noise differs by row: pass the new weights=.")
        new_weights = maths.types.vector(1 if weights is None else weights)
        _require_positive(new_weights)
        return self._interval_at(X_new, level, noise_variance=1 / new_weights)

    def table(self) -> pd.DataFrame:
        """One row for each term."""
        columns = {"coefficient": self.theta}
        if not self._why_no_errors:
            columns |= {"standard error": self.stderr, "t": self.t_values, "p": self.p_values}
        return pd.DataFrame(columns, index=list(self.terms))

    def __repr__(self) -> str:
        return f"{self._shown_table().to_string()}\n{self._summary()}"

    def _repr_html_(self) -> str:
        # The classes stop MathJax from reading the text between two dollar signs as a formula.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore">{self._shown_table().to_html()}'
            f"<p>{escape(self._summary())}</p></div>"
        )

    def _shown_table(self) -> pd.DataFrame:
        shown = self.table().map("{:.6g}".format)
        if "p" in shown:
            shown["standard error"] = [f"{error:.4g}" for error in self.stderr]
            shown["t"] = [f"{t:.2f}" for t in self.t_values]
            shown["p"] = ["< 0.0001" if p < 0.0001 else f"{p:.4f}" for p in self.p_values]
        return shown

    def _summary(self) -> str:
        r2 = self.r_squared
        score = "R² is undefined, as y is constant" if np.isnan(r2) else f"R² = {r2:.4f}"
        caveat = f" No standard errors: {self._why_no_errors}." if self._why_no_errors else ""
        rows = len(self._observed.y)
        return (
            f"Predicts {self.target} from {rows:,} rows. RMSE = {self.rmse:.4g}, {score}.{caveat}"
        )

    @property
    def _origin(self) -> Array:
        return np.zeros((1, len(self._solution.slopes)))

    @property
    def _root_weights(self) -> Array:
        return np.ones(1) if self._weights is None else np.sqrt(self._weights)

    @property
    def _scaled_residuals(self) -> Array:
        return self._root_weights * self.residuals

    @property
    def _why_no_errors(self) -> str | None:
        if self.ridge > 0:
            return "the usual formulas do not hold for a ridge fit"
        if self.degrees_of_freedom == 0:
            return "there are only as many rows as parameters"
        return None

    def _require_errors(self, wanted: str) -> None:
        if self._why_no_errors:
            raise ValueError(f"This fit has no {wanted}: {self._why_no_errors}.")

    def _over_terms(self, of_intercept: Array, of_slopes: Array) -> Array:
        return np.concatenate([of_intercept, of_slopes] if self.has_intercept else [of_slopes])

    def _interval_at(self, X_new: ArrayLike, level: float, noise_variance: Array | float) -> Array:
        rows = read_like(X_new, self._observed.features)
        error = self.residual_stderr * np.sqrt(self._solution.variance_at(rows) + noise_variance)
        return self._interval(self._solution.predict(rows), error, level)

    def _interval(self, estimate: Array, error: Array, level: float) -> Array:
        self._require_errors("intervals")
        if not 0 < level < 1:
            raise ValueError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")
        margin = stdtrit(self.degrees_of_freedom, (1 + level) / 2) * error
        return np.column_stack([estimate - margin, estimate + margin])


def fit_linear(
    X: ArrayLike,
    y: ArrayLike,
    *,
    intercept: bool = True,
    ridge: float = 0,
    weights: ArrayLike | None = None,
) -> LinearFit:
    """Fit y to the features X by least squares.

    `ridge` is λ in ‖y − Xθ‖² + λ‖θ₁…θ_d‖². `weights` multiply the squared residuals, and should
    be in proportion to 1 / the variance of each row's noise.
    """
    if not isinstance(ridge, Real) or not 0 <= ridge < np.inf:
        raise ValueError(f"ridge must be zero or a positive number, not {ridge!r}.")
    observed = read_observations(X, y)
    given = None if weights is None else read_matching(weights, "weights", observed.features)[0]
    row_weights = np.ones(len(observed.y)) if given is None else given
    _require_positive(row_weights)
    solution = solve(observed.features, observed.y, row_weights, intercept, float(ridge))
    return LinearFit(observed, given, solution, intercept, float(ridge))


def _require_positive(weights: Array) -> None:
    if not np.all(weights > 0):
        raise ValueError(f"Weights must be positive, but one is {weights.min():g}.")
