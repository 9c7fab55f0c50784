"""A fit that shows itself as a table, and says what its coefficients mean."""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial, wraps
from html import escape

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lessonlib import models
from lessonlib.formatting import format_value
from lessonlib.models.extrapolation import Extrapolation
from lessonlib.models.fit import Fit
from lessonlib.reports.effects import explain_term, format_estimate

FEW_GROUPS = 20


class DescribedFit(Fit):
    def explain(self, term: str | None = None) -> str:
        """What a term or a column goes with, in words. By default, the first."""
        return explain_term(self, self._observed.features.names[0] if term is None else term)

    def extrapolation(self, X_new: ArrayLike) -> list[str]:
        """For each new row, why it lies outside the fitted rows, or "" if it does not."""
        return [_why_outside(found) for found in self.find_extrapolation(X_new)]

    def __repr__(self) -> str:
        return "\n".join([self._shown_table().to_string(), *self._notes(), self.explain()])

    def _repr_html_(self) -> str:
        # The classes stop MathJax from reading the text between two dollar signs as a formula.
        notes = "<br>".join(escape(note) for note in [*self._notes(), self.explain()])
        html = f"{self._shown_table().to_html()}<p>{notes}</p>"
        return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'

    @abstractmethod
    def _summary(self) -> str: ...

    def _notes(self) -> list[str]:
        if self._why_no_errors:
            return [self._summary(), f"No standard errors: {self._why_no_errors}."]
        if not self._sandwich:
            return [self._summary()]
        if not (groups := self._sandwich.groups):
            return [self._summary(), "The standard errors are robust (HC3)."]
        caveat = " With so few, they may still be too small." if groups < FEW_GROUPS else ""
        return [
            self._summary(),
            f"The standard errors are clustered, in {groups:,} groups.{caveat}",
        ]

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


class LogisticFit(DescribedFit, models.LogisticFit):
    def _summary(self) -> str:
        no, yes = self.classes
        question = f"whether {self.target} is {yes} and not {no}"
        return (
            f"Predicts {question}, from {len(self._observed.y):,} rows. Log loss = "
            f"{self.log_loss:.4f}."
        )


class SoftmaxFit(DescribedFit, models.SoftmaxFit):
    def _summary(self) -> str:
        return (
            f"Predicts {self.target} from {len(self._observed.y):,} rows. Each label's "
            f"coefficients give its log odds against {self.classes[0]}. Log loss = "
            f"{self.log_loss:.4f}."
        )


def described(fit: Fit) -> LinearFit | LogisticFit | SoftmaxFit:
    """The same fit, able to show itself."""
    kinds = LinearFit, LogisticFit, SoftmaxFit
    return next(kind for kind in kinds if issubclass(kind, type(fit)))(**vars(fit))


def _why_outside(found: Extrapolation) -> str:
    if found.has_most_leverage and not found.beyond:
        return "Each value has been seen, but no fitted row is so unusual a combination."
    return " ".join(
        f"The data has {name} only from {format_value(low, kind)} to {format_value(high, kind)}."
        for name, kind, low, high in found.beyond
    )


def _returning[**Arguments, Described: DescribedFit](
    kind: type[Described], fitter: Callable[Arguments, Fit]
) -> Callable[Arguments, Described]:
    """The fitter, with its own signature and help, but giving a fit that shows itself."""

    @wraps(fitter, assigned=("__name__", "__qualname__", "__doc__"))
    def fit(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Described:
        return kind(**vars(fitter(*arguments, **keywords)))

    return fit


fit_linear = _returning(LinearFit, models.fit_linear)
fit_logistic = _returning(LogisticFit, models.fit_logistic)
