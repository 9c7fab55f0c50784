"""A fit that shows itself as a table, and says what its coefficients mean."""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial, wraps
from html import escape
from typing import ParamSpec, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lessonlib import models
from lessonlib.formatting import ABOVE_ANY_YEAR, format_number, format_value
from lessonlib.maths import Array
from lessonlib.models.extrapolation import Extrapolation
from lessonlib.models.fit import Fit

_Arguments = ParamSpec("_Arguments")
_Described = TypeVar("_Described", bound="DescribedFit")

# With a minus sign that Python can read, since a fit's figures get copied into code.
format_estimate = partial(format_number, digits=4, commas_from=ABOVE_ANY_YEAR, minus="-")


class DescribedFit(Fit):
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

    def extrapolation(self, X_new: ArrayLike) -> list[str]:
        """For each new row, why it lies outside the fitted rows, or "" if it does not."""
        return [_why_outside(found) for found in self.find_extrapolation(X_new)]

    def __repr__(self) -> str:
        return "\n".join([self._shown_table().to_string(), *self._notes()])

    def _repr_html_(self) -> str:
        # The classes stop MathJax from reading the text between two dollar signs as a formula.
        notes = "<br>".join(escape(note) for note in self._notes())
        html = f"{self._shown_table().to_html()}<p>{notes}</p>"
        return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'

    @abstractmethod
    def _summary(self) -> str: ...

    @abstractmethod
    def _effect(self, coefficient: float) -> str: ...

    def _is_readable(self, coefficient: float) -> bool:
        return True

    def _step(self, values: Array, coefficient: float) -> float:
        """One unit, unless the feature never changes by that much, or its effect is too slight."""
        if not (sd := values.std()) or (np.ptp(values) >= 1 and self._is_readable(coefficient)):
            return 1
        if np.all((values == values.min()) | (values == values.max())):
            return float(f"{np.ptp(values):.4g}")  # the only change that it makes
        return float(10 ** np.floor(np.log10(sd))) if np.ptp(values) < 1 or sd > 1 else 1

    def _notes(self) -> list[str]:
        caveat = [f"No standard errors: {self._why_no_errors}."] if self._why_no_errors else []
        return [self._summary(), self.explain(), *caveat]

    def _shown_table(self) -> pd.DataFrame:
        table = self.table()
        formats: dict[str, Callable[[float], str]] = {
            "coefficient": partial(format_estimate, digits=6),
            "standard error": format_estimate,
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


class LinearFit(DescribedFit, models.LinearFit):
    def _summary(self) -> str:
        r2, rows, rmse = self.r_squared, len(self._observed.y), format_estimate(self.rmse)
        score = "R² is undefined, as y is constant" if np.isnan(r2) else f"R² = {r2:.4f}"
        return f"Predicts {self.target} from {rows:,} rows. RMSE = {rmse}, {score}."

    def _effect(self, coefficient: float) -> str:
        amount = np.format_float_positional(abs(coefficient), 4, fractional=False, trim="-")
        return f"{amount} {'less' if coefficient < 0 else 'more'} {self.target} on average"


class LogisticFit(DescribedFit, models.LogisticFit):
    def _summary(self) -> str:
        no, yes = self.classes
        question = f"whether {self.target} is {yes} and not {no}"
        return (
            f"Predicts {question}, from {len(self._observed.y):,} rows. Log loss = "
            f"{self.log_loss:.4f}."
        )

    def _is_readable(self, coefficient: float) -> bool:
        """Near 1, or past what a float holds, an odds ratio's own digits would say nothing."""
        return bool(0.005 < abs(coefficient) < 20)

    def _effect(self, coefficient: float) -> str:
        readable = self._is_readable(coefficient)
        factor = f"{np.exp(coefficient):.4g}" if readable else f"exp({coefficient:.4g})"
        return f"{factor} times the odds that {self.target} is {self.classes[1]}"


def _why_outside(found: Extrapolation) -> str:
    if found.has_most_leverage and not found.beyond:
        return "Each value has been seen, but no fitted row is so unusual a combination."
    return " ".join(
        f"The data has {name} only from {format_value(low, kind)} to {format_value(high, kind)}."
        for name, kind, low, high in found.beyond
    )


def _returning(
    described: type[_Described], fitter: Callable[_Arguments, Fit]
) -> Callable[_Arguments, _Described]:
    """The fitter, with its own signature and help, but giving a fit that shows itself."""

    @wraps(fitter, assigned=("__name__", "__qualname__", "__doc__"))
    def fit(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Described:
        return described(**vars(fitter(*arguments, **keywords)))

    return fit


fit_linear = _returning(LinearFit, models.fit_linear)
fit_logistic = _returning(LogisticFit, models.fit_logistic)
