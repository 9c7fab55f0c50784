"""What linear and logistic fits share: terms, their uncertainty, and how they display."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from html import escape
from numbers import Real
from typing import ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from lessonlib.data.inputs import Columns, Observations, read_like
from lessonlib.formatting import ABOVE_ANY_YEAR, format_number, format_value
from lessonlib.maths import Array
from lessonlib.models.extrapolation import why_outside
from lessonlib.models.solver import Solution, solve


@dataclass(frozen=True, eq=False, repr=False)
class Fit(ABC):
    """Arrays over the terms have the intercept first."""

    _observed: Observations
    _solution: Solution
    ridge: float

    _STATISTIC: ClassVar[str]

    @property
    def has_intercept(self) -> bool:
        return self._solution.has_intercept

    @property
    def terms(self) -> tuple[str, ...]:
        """The name of each entry of `theta`."""
        return ("intercept",) * self.has_intercept + self._observed.features.names

    @property
    def target(self) -> str:
        return self._observed.target

    @property
    def theta(self) -> Array:
        return self._solution.from_origin(self._solution.coefficients)

    @property
    def stderr(self) -> Array:
        """NaN where the classical formulas do not hold."""
        factor = self._solution.from_origin(self._solution.factor)
        scale = np.nan if self._why_no_errors else self._noise
        return np.asarray(scale * np.sqrt((factor**2).sum(axis=1)))

    @property
    def t_values(self) -> Array:
        """Each coefficient over its standard error."""
        with np.errstate(divide="ignore", invalid="ignore"):  # a perfect fit has no error
            return self.theta / self.stderr

    @property
    def p_values(self) -> Array:
        """Two-sided, for the hypothesis that the term's true coefficient is zero."""
        return np.asarray(2 * stdtr(self._t_degrees, -np.abs(self.t_values)))

    @property
    def vif(self) -> Array:
        """Each feature's variance inflation factor: 1 / (1 − its R² on the other features)."""
        return inflation_factors(self._observed.features)

    def theta_interval(self, level: float = 0.95) -> Array:
        """A (low, high) row for each term."""
        return self._interval(self.theta, self.stderr, level)

    def table(self) -> pd.DataFrame:
        """One row for each term."""
        columns = {"coefficient": self.theta}
        if not self._why_no_errors:
            columns["standard error"] = self.stderr
            columns |= {self._STATISTIC: self.t_values, "p": self.p_values}
        return pd.DataFrame(columns, index=list(self.terms))

    def explain(self, term: str | None = None) -> str:
        """What a term's coefficient means, in a sentence. By default, the first feature's."""
        features = self._observed.features
        term = features.names[0] if term is None else term
        if term not in features.names:
            raise ValueError(
                f"There is no feature named {term!r}; there are {list(features.names)}."
            )
        encoding = next(encoding for encoding in features.encodings if term in encoding.terms)
        column = features.names.index(term)
        coefficient = self.theta[self.has_intercept + column]
        if encoding.kind == "category":
            baseline = f"{encoding.levels[0]}" if encoding.has_baseline else "a score of zero"
            change = f"Having {term}, as against {baseline},"
        else:
            step = self._step(features.values[:, column], coefficient)
            size = format_value(step, "number")
            change = f"One more unit of {term}" if step == 1 else f"A rise of {size} in {term}"
            coefficient *= step
        others = ", with the other features held fixed" if len(features.encodings) > 1 else ""
        return f"{change} goes with {self._effect(coefficient)}{others}."

    def _step(self, values: Array, coefficient: float) -> float:
        """One unit, unless the feature never changes by that much, or its effect is too slight."""
        if not (sd := values.std()) or (np.ptp(values) >= 1 and self._is_readable(coefficient)):
            return 1
        if np.all((values == values.min()) | (values == values.max())):
            return float(f"{np.ptp(values):.4g}")  # the only change that it makes
        return float(10 ** np.floor(np.log10(sd))) if np.ptp(values) < 1 or sd > 1 else 1

    def _is_readable(self, coefficient: float) -> bool:
        return True

    def extrapolation(self, X_new: ArrayLike) -> list[str]:
        """For each new row, why it lies outside the fitted rows, or "" if it does not."""
        return why_outside(self._observed.features, self._new_rows(X_new))

    def __repr__(self) -> str:
        return "\n".join([self._shown_table().to_string(), *self._notes()])

    def _repr_html_(self) -> str:
        # The classes stop MathJax from reading the text between two dollar signs as a formula.
        notes = "<br>".join(escape(note) for note in self._notes())
        html = f"{self._shown_table().to_html()}<p>{notes}</p>"
        return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'

    @property
    @abstractmethod
    def _noise(self) -> float:
        """What the solution's factor must be multiplied by."""

    @property
    @abstractmethod
    def _t_degrees(self) -> float: ...

    @abstractmethod
    def _summary(self) -> str: ...

    @abstractmethod
    def _effect(self, coefficient: float) -> str: ...

    @property
    def _why_no_errors(self) -> str | None:
        if self.ridge > 0:
            return "the usual formulas do not hold for a ridge fit"
        return None if self._t_degrees else "there are only as many rows as parameters"

    def _notes(self) -> list[str]:
        caveat = [f"No standard errors: {self._why_no_errors}."] if self._why_no_errors else []
        return [self._summary(), self.explain(), *caveat]

    def _shown_table(self) -> pd.DataFrame:
        table = self.table()
        formats: dict[str, Callable[[float], str]] = {
            "coefficient": partial(plainly, digits=6),
            "standard error": plainly,
            self._STATISTIC: "{:.2f}".format,
            "p": "{:.4f}".format,
        }
        shown = pd.DataFrame(
            {name: [formats[str(name)](v) for v in column] for name, column in table.items()},
            index=table.index,
        )
        if "p" in shown:
            shown.loc[table["p"] < 0.0001, "p"] = "< 0.0001"
        return shown.replace("nan", "undefined")

    def _new_rows(self, X_new: ArrayLike) -> Array:
        return read_like(X_new, self._observed.features).values

    def _require_errors(self, wanted: str) -> None:
        if self._why_no_errors:
            raise ValueError(f"This fit has no {wanted}: {self._why_no_errors}.")

    def _interval(self, estimate: Array, error: Array, level: float) -> Array:
        self._require_errors("intervals")
        if not 0 < level < 1:
            raise ValueError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")
        margin = stdtrit(self._t_degrees, (1 + level) / 2) * error
        return np.column_stack([estimate - margin, estimate + margin])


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


def plainly(value: float, digits: int = 4) -> str:
    """To this many digits, with sales in millions written out in full."""
    return format_number(value, digits, commas_from=ABOVE_ANY_YEAR, minus="-")


def read_ridge(ridge: object) -> float:
    if not isinstance(ridge, Real) or not 0 <= float(ridge) < np.inf:
        raise ValueError(f"ridge must be zero or a positive number, not {ridge!r}.")
    return float(ridge)
