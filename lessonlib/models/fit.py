"""What linear, logistic and softmax fits share: terms, and their uncertainty."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import chdtrc, fdtrc, stdtr, stdtrit

from lessonlib.data.inputs import Columns, Observations, read_like
from lessonlib.maths import Array
from lessonlib.models.extrapolation import Extrapolation, find_extrapolation
from lessonlib.models.sandwich import Sandwich
from lessonlib.models.solver import Solution, solve


class JointTest(NamedTuple):
    """A test that several coefficients are all zero. `df` is how many."""

    name: Literal["F", "χ²"]
    statistic: float
    df: int
    p_value: float


@dataclass(frozen=True, eq=False, repr=False)
class Fit(ABC):
    """Arrays over the terms have the intercept first."""

    _observed: Observations
    _solution: Solution
    ridge: float
    _sandwich: Sandwich | None = field(default=None, kw_only=True)

    _STATISTIC: ClassVar[str]

    @property
    def has_intercept(self) -> bool:
        return self._solution.has_intercept

    @property
    def terms(self) -> tuple[str, ...]:
        """The name of each entry of `theta`."""
        names = self._observed.features.names
        return ("intercept", *names) if self.has_intercept else names

    @property
    def target(self) -> str:
        return self._observed.target

    @property
    def theta(self) -> Array:
        return self._solution.from_origin(self._solution.coefficients)

    @property
    def stderr(self) -> Array:
        """NaN where the classical formulas do not hold."""
        factor = self._solution.from_origin(self._solution.factor) @ self._error_root
        return np.asarray(np.sqrt((factor**2).sum(axis=1)))

    @property
    def t_values(self) -> Array:
        """Each coefficient over its standard error."""
        with np.errstate(divide="ignore", invalid="ignore"):  # a perfect fit has no error
            return self.theta / self.stderr

    @property
    def p_values(self) -> Array:
        """Two-sided, for the hypothesis that the term's true coefficient is zero."""
        return np.asarray(2 * stdtr(self._error_degrees, -np.abs(self.t_values)))

    @property
    def vif(self) -> Array:
        """Each feature's variance inflation factor: 1 / (1 − its R² on the other features)."""
        return inflation_factors(self._observed.features)

    def theta_interval(self, level: float = 0.95) -> Array:
        """A (low, high) pair for each entry of `theta`."""
        return self._interval(self.theta, self.stderr, level)

    def table(self) -> pd.DataFrame:
        """One row for each term."""
        columns = {"coefficient": self.theta}
        if not self._why_no_errors:
            columns["standard error"] = self.stderr
            columns |= {self._STATISTIC: self.t_values, "p": self.p_values}
        flat = {name: values.ravel(order="F") for name, values in columns.items()}
        return pd.DataFrame(flat, index=self._table_index)

    def find_extrapolation(self, X_new: ArrayLike) -> list[Extrapolation]:
        """How each new row lies outside the fitted rows, if it does."""
        original = self._observed.features.original
        return find_extrapolation(original, read_like(X_new, original).values)

    @property
    @abstractmethod
    def _noise(self) -> float:
        """What the solution's factor must be multiplied by."""

    @property
    @abstractmethod
    def _t_degrees(self) -> float: ...

    @property
    def _table_index(self) -> pd.Index[Any]:
        return pd.Index(self.terms)

    @property
    def _why_no_errors(self) -> str | None:
        if self.ridge > 0:
            return "the usual formulas do not hold for a ridge fit"
        return None if self._t_degrees else "there are only as many rows as parameters"

    @property
    def _error_root(self) -> Array:
        """R such that, with the solution's factor F, the covariance is (FR)(FR)ᵀ."""
        if self._sandwich:
            return self._sandwich.root
        return np.eye(self.theta.size) * (np.nan if self._why_no_errors else self._noise)

    @property
    def _error_degrees(self) -> float:
        """With clustered errors it is the groups that are independent, and not the rows."""
        groups = self._sandwich.groups if self._sandwich else 0
        return groups - 1 if groups else self._t_degrees

    def _variance_at(self, rows: Array) -> Array:
        """Of the fitted mean, or of the log odds."""
        return np.asarray(np.sum((self._error_root.T @ self._solution.whiten(rows)) ** 2, axis=0))

    def _wald_test(self, contrasts: Array) -> JointTest:
        """Test that these mixtures of the solution's coefficients, one in each row, are zero."""
        solution = self._solution
        return self._test_of(contrasts @ solution.coefficients, contrasts @ solution.factor)

    def _test_of(self, estimates: Array, factor: Array) -> JointTest:
        directions, mixing = np.linalg.qr(factor.T)
        spread, count, wald = directions.T @ self._error_root, len(estimates), np.nan
        # Clustered errors say nothing of a contrast between the very groups that they cluster.
        least = 1e-6 * np.abs(self._error_root).max()
        if least > 0 and np.linalg.svd(spread, compute_uv=False).min() > least:
            wald = np.sum(np.linalg.lstsq(spread, np.linalg.solve(mixing.T, estimates))[0] ** 2)
        if np.isinf(self._error_degrees):
            return JointTest("χ²", float(wald), count, float(chdtrc(count, wald)))
        p_value = fdtrc(count, self._error_degrees, wald / count)
        return JointTest("F", float(wald / count), count, float(p_value))

    def _new_rows(self, X_new: ArrayLike) -> Array:
        return read_like(X_new, self._observed.features).values

    def _require_errors(self, wanted: str) -> None:
        if self._why_no_errors:
            raise ValueError(f"This fit has no {wanted}: {self._why_no_errors}.")

    def _interval(self, estimate: Array, error: Array, level: float) -> Array:
        self._require_errors("intervals")
        if not 0 < level < 1:
            raise ValueError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")
        margin = stdtrit(self._error_degrees, (1 + level) / 2) * error
        return np.stack([estimate - margin, estimate + margin], axis=-1)


class LabelFit(Fit):
    """A fit of the probabilities of labels."""

    _STATISTIC = "z"

    @property
    def classes(self) -> tuple[Any, ...]:
        return self._observed.classes

    @property
    def _noise(self) -> float:
        return 1

    @property
    def _t_degrees(self) -> float:
        return np.inf  # no noise is estimated, so the normal distribution applies


def inflation_factors(features: Columns) -> Array:
    try:
        factor = solve(features, np.zeros(len(features.values)), None, True, 0)[0].factor
    except ValueError:
        raise ValueError(
            "The VIFs are infinite: some feature follows exactly from the others and a constant."
        ) from None
    return np.asarray(
        len(features.values) * features.values.var(axis=0) * (factor[1:] ** 2).sum(axis=1)
    )


def read_ridge(ridge: object) -> float:
    if not isinstance(ridge, Real) or not 0 <= float(ridge) < np.inf:
        raise ValueError(f"ridge must be zero or a positive number, not {ridge!r}.")
    return float(ridge)
