"""A formula fitted to some rows. It predicts from the user's columns, in the target's own units."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from lessonlib import maths
from lessonlib.data.design import apply_formula
from lessonlib.data.encoding import name_row
from lessonlib.data.inputs import Columns, read_features, read_like, read_numbers
from lessonlib.data.transform import Transform, read_transform
from lessonlib.formatting import format_value
from lessonlib.maths import Array
from lessonlib.models.diagnosis.features import FITTED
from lessonlib.models.errors import FitError
from lessonlib.models.linear import LinearFit, fit_linear
from lessonlib.models.logistic import LogisticFit, fit_logistic
from lessonlib.models.rows import Rows
from lessonlib.models.settings import Settings
from lessonlib.models.softmax import SoftmaxFit, fit_softmax
from lessonlib.models.spread import Spread, estimate_spread

LEVEL = 0.95


@dataclass(frozen=True, eq=False)
class Model:
    fit: LinearFit | LogisticFit | SoftmaxFit
    spread: Spread | None = None

    @property
    def transform(self) -> Transform | None:
        return self.fit._observed.transform

    @property
    def parameters(self) -> int:
        """The coefficients, and those that describe how the spread changes."""
        return self.fit.theta.size + (self.spread.parameters if self.spread else 0)

    @cached_property
    def log_likelihood(self) -> float:
        """In the target's own units, so that it can be compared across transforms and weights."""
        fit, y = self.fit, self.fit._observed.y
        if not isinstance(fit, LinearFit):
            return -len(y) * fit.log_loss
        value = maths.max_log_likelihood(max(fit._sum_of_squares, 1e-300 * len(y)), len(y))
        value += np.log(fit._root_weights).sum()
        jacobian = self.transform.log_jacobian(self.transform.back(y)) if self.transform else 0
        return float(value + jacobian)

    @property
    def aic(self) -> float:
        return maths.aic(self.log_likelihood, self.parameters)

    @property
    def bic(self) -> float:
        return maths.bic(self.log_likelihood, self.parameters, len(self.fit._observed.y))

    def predict(self, rows: pd.DataFrame) -> Array:
        """Probabilities for labels, in a column each if several. Under a transform, medians."""
        if not isinstance(self.fit, LinearFit):
            return self.fit.predict_proba(rows)
        return self._in_own_units(self.fit.predict(rows))

    def interval(self, rows: pd.DataFrame) -> Array:
        """A (low, high) pair for each prediction. They are NaN under a penalty."""
        if self.fit.ridge:
            return np.full((*self.predict(rows).shape, 2), np.nan)
        if not isinstance(self.fit, LinearFit):
            return self.fit.confidence_interval(rows, LEVEL)
        features = self.fit._observed.features
        weights = (
            self.spread.weights_for_intervals(read_like(rows, features), LEVEL)
            if self.spread
            else None
        )
        return np.sort(self._in_own_units(self.fit.prediction_interval(rows, LEVEL, weights)))

    def _in_own_units(self, values: Array) -> Array:
        return self.transform.back(values) if self.transform else values


def fit_model(settings: Settings, rows: Rows) -> Model:
    try:
        return _fit_model(settings, rows)
    except FitError as error:
        raise (error if rows.has_labels else replace(error, ridge_advice="")) from None


def _fit_model(settings: Settings, rows: Rows) -> Model:
    formula, target = settings.formula, rows.complete[settings.formula.target]
    in_table = tuple(map(formula.columns.index, formula.features))
    features = replace(read_features(rows.complete[formula.features]), places=in_table)
    if not formula.has_plain_terms:
        features = apply_formula(formula, features)
    if rows.has_labels:
        return Model(_fit_labels(features, target, settings, rows))
    if settings.ridge:
        raise ValueError(
            f"Here ridge= is for labels, and {formula.target!r} is an amount. For ridge "
            "regression, use ll.fit_linear."
        )
    shared: dict[str, Any] = {"intercept": formula.has_intercept, "groups": rows.groups}
    if transform := read_transform(formula):
        target = _transformed(target, transform, formula.with_names(formula.response))
    spread = None
    if settings.spread:
        places = [
            None if each == FITTED else formula.features.index(each) for each in settings.spread
        ]
        spread = estimate_spread(features, target, formula.has_intercept, places)
        shared["weights"] = spread.weights(features)
    fit = fit_linear(features, target, errors=settings.errors, **shared)
    return Model(replace(fit, _observed=replace(fit._observed, transform=transform)), spread)


def _fit_labels(
    features: Columns, target: pd.Series[Any], settings: Settings, rows: Rows
) -> LogisticFit | SoftmaxFit:
    formula, is_several = settings.formula, rows.has_several_labels
    is_transformed = not (formula.has_plain_target or formula.has_label_target)
    if is_transformed or settings.spread or settings.errors == "robust":
        count, kind = ("several labels", "softmax") if is_several else ("two values", "logistic")
        raise ValueError(
            f"{formula.target!r} has {count}, so the fit is {kind}. A label's variance follows "
            "from its probability, and it takes no transform, spread= or errors=."
        )
    fitter = fit_softmax if is_several else partial(fit_logistic, positive=settings.positive)
    if not settings.ridge:
        return fitter(features, target, intercept=formula.has_intercept, groups=rows.groups)
    # A table's units are arbitrary, so the penalty falls on terms that each have an SD of 1.
    scales = np.where(np.ptp(features.values, axis=0) > 0, features.values.std(axis=0), 1)
    scaled = replace(features, values=features.values / scales)
    fit = fitter(scaled, target, intercept=formula.has_intercept, ridge=settings.ridge)
    observed = replace(fit._observed, features=features)
    return replace(fit, _observed=observed, _solution=fit._solution.for_columns_times(scales))


def _transformed(target: pd.Series[Any], transform: Transform, name: str) -> pd.Series[Any]:
    y = read_numbers(target, "y")[0]
    z = transform.forward(y)
    is_bad = ~np.isfinite(z) | ~np.isclose(transform.back(z), y, atol=1e-8 * np.abs(y).max())
    if is_bad.any():
        row = np.argmax(is_bad)
        raise ValueError(
            f"{name} cannot be used where {target.name} is {format_value(y[row], 'number', 7)}, as "
            f"in {name_row(target.index, row)} ({is_bad.sum():,} in all). Use another transform, "
            "or leave out those rows."
        )
    return pd.Series(z, target.index, name=name)
