"""A formula fitted to some rows. It predicts from the user's columns, in the target's own units."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lessonlib.data.design import apply_formula
from lessonlib.data.encoding import name_row
from lessonlib.data.inputs import Columns, read_features, read_like, read_numbers
from lessonlib.data.transform import Transform, read_transform
from lessonlib.formatting import format_value
from lessonlib.maths import Array
from lessonlib.models.diagnosis.features import FITTED, Feature, features_of
from lessonlib.models.diagnosis.heteroscedasticity import estimate_sd
from lessonlib.models.linear import LinearFit, fit_linear
from lessonlib.models.logistic import LogisticFit, fit_logistic
from lessonlib.models.rows import Rows
from lessonlib.models.settings import Settings

LEVEL = 0.95


class Spread(NamedTuple):
    """The noise's SD, as a product of curves, each along a column or along `pilot`'s predictions.

    A curve is the column's position (None for the predictions), its values, and the log SD at each.
    """

    pilot: LinearFit
    curves: list[tuple[int | None, Array, Array]]
    parameters: int

    def weights(self, rows: Columns) -> Array:
        log_sd = np.zeros(len(rows.values))
        for column, values, heights in self.curves:
            at = (
                self.pilot._solution.predict(rows.values)
                if column is None
                else rows.inputs[:, column]
            )
            log_sd += np.interp(at, values, heights)
        return np.exp(-2 * log_sd)


@dataclass(frozen=True, eq=False)
class Model:
    fit: LinearFit | LogisticFit
    spread: Spread | None = None

    @property
    def transform(self) -> Transform | None:
        return self.fit._observed.transform

    @property
    def parameters(self) -> int:
        """The coefficients, and those that describe how the spread changes."""
        return len(self.fit.terms) + (self.spread.parameters if self.spread else 0)

    @cached_property
    def log_likelihood(self) -> float:
        """In the target's own units, so that it can be compared across transforms and weights."""
        fit, y = self.fit, self.fit._observed.y
        if isinstance(fit, LogisticFit):
            return -len(y) * fit.log_loss
        variance = max(fit._sum_of_squares / len(y), 1e-300)
        value = -len(y) / 2 * (np.log(2 * np.pi * variance) + 1) + np.log(fit._root_weights).sum()
        jacobian = self.transform.log_jacobian(self.transform.back(y)) if self.transform else 0
        return float(value + jacobian)

    @property
    def aic(self) -> float:
        return 2 * self.parameters - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return float(np.log(len(self.fit._observed.y)) * self.parameters - 2 * self.log_likelihood)

    def predict(self, rows: pd.DataFrame) -> Array:
        """Probabilities for labels. Under a transform, each prediction is a median."""
        if isinstance(self.fit, LogisticFit):
            return self.fit.predict_proba(rows)
        return self._in_own_units(self.fit.predict(rows))

    def interval(self, rows: pd.DataFrame) -> Array:
        """A (low, high) row for each new case or, for labels, for its probability."""
        if isinstance(self.fit, LogisticFit):
            return self.fit.confidence_interval(rows, LEVEL)
        features = self.fit._observed.features
        weights = self.spread.weights(read_like(rows, features)) if self.spread else None
        return np.sort(self._in_own_units(self.fit.prediction_interval(rows, LEVEL, weights)))

    def _in_own_units(self, values: Array) -> Array:
        return self.transform.back(values) if self.transform else values


def fit_model(settings: Settings, rows: Rows) -> Model:
    formula, target = settings.formula, rows.complete[settings.formula.target]
    in_table = tuple(map(formula.columns.index, formula.features))
    features = replace(read_features(rows.complete[formula.features]), places=in_table)
    if not formula.has_plain_terms:
        features = apply_formula(formula, features)
    shared: dict[str, Any] = {"intercept": formula.has_intercept, "groups": rows.groups}
    if rows.has_labels:
        if not formula.has_plain_target or settings.spread or settings.errors == "robust":
            raise ValueError(
                f"{formula.target!r} has two values, so the fit is logistic. A label's variance "
                "follows from its probability, and it takes no transform, spread= or errors=."
            )
        return Model(fit_logistic(features, target, positive=settings.positive, **shared))
    if transform := read_transform(formula):
        target = _transformed(target, transform, formula.with_names(formula.response))
    spread = None
    if settings.spread:
        places = [
            None if each == FITTED else formula.features.index(each) for each in settings.spread
        ]
        spread = _estimate_spread(features, target, formula.has_intercept, places)
        shared["weights"] = spread.weights(features)
    fit = fit_linear(features, target, errors=settings.errors, **shared)
    return Model(replace(fit, _observed=replace(fit._observed, transform=transform)), spread)


def _transformed(target: "pd.Series[Any]", transform: Transform, name: str) -> "pd.Series[Any]":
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


def _estimate_spread(
    features: Columns, target: "pd.Series[Any]", intercept: bool, places: list[int | None]
) -> Spread:
    """Twice over, since a line that ignores the spread leaves the quiet rows large residuals."""
    pilot, own = fit_linear(features, target, intercept=intercept), features_of(features)
    along = [Feature(FITTED, pilot.fitted) if place is None else own[place] for place in places]
    knots = int(np.clip(round(len(target) ** 0.2) - 1, 1, 5))
    parameters = sum(len({*f.values}) - 1 if f.is_grouping else knots + 1 for f in along)
    if pilot.degrees_of_freedom <= parameters:
        raise ValueError("There are too few rows to estimate how the spread changes.")

    def estimate(fit: LinearFit) -> Spread:
        sizes = 1e-300 + np.abs(fit.residuals) / np.sqrt(np.maximum(1 - fit.leverage, 1e-6))
        curves = []
        for place, feature in zip(places, along, strict=True):
            sd = estimate_sd(feature, sizes, slice(None), knots)[0]
            values, first = np.unique(feature.values, return_index=True)
            curves.append((place, values, np.log(sd[first])))
            sizes = sizes / sd
        return Spread(pilot, curves, parameters)

    weights = estimate(pilot).weights(features)
    return estimate(fit_linear(features, target, intercept=intercept, weights=weights))
