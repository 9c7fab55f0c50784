"""Estimate how the noise's SD changes, so as to weight the rows and size prediction intervals."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from lessonlib.data.inputs import Columns
from lessonlib.maths import Array
from lessonlib.models.diagnosis.features import FITTED, Feature, features_of
from lessonlib.models.diagnosis.heteroscedasticity import estimate_sd
from lessonlib.models.linear import LinearFit, fit_linear

FEWEST_DEGREES = 3


class Curve(NamedTuple):
    """The log SD at each of a column's `values`, and a row's leverage on that estimate.

    If `column` is None, the values are predictions.
    """

    column: int | None
    values: Array
    log_sd: Array
    leverage: Array


class Spread(NamedTuple):
    """The SD is a product of curves. `pilot` is the fit without weights."""

    pilot: LinearFit
    curves: list[Curve]
    parameters: int

    def weights(self, rows: Columns) -> Array:
        return np.exp(-2 * self._total(rows, "log_sd"))

    def weights_for_intervals(self, rows: Columns, level: float) -> Array:
        """An SD that rests on few rows is uncertain, so it gets Student's wider margin."""
        degrees, tail = (
            np.maximum(1 / self._total(rows, "leverage"), FEWEST_DEGREES),
            (1 + level) / 2,
        )
        return np.asarray(self.weights(rows) * (ndtri(tail) / stdtrit(degrees, tail)) ** 2)

    def _total(self, rows: Columns, part: str) -> Array:
        predictions, total = self.pilot._solution.predict(rows.values), np.zeros(len(rows.values))
        for curve in self.curves:
            at = predictions if curve.column is None else rows.inputs[:, curve.column]
            total += np.interp(at, curve.values, getattr(curve, part))
        return total


def estimate_spread(
    features: Columns, target: pd.Series[Any], intercept: bool, places: list[int | None]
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
            sd, scale = _best_sd(feature, sizes, knots)
            values, first = np.unique(feature.values, return_index=True)
            curves.append(Curve(place, values, np.log(sd[first]), _leverage(scale, knots)[first]))
            sizes = sizes / sd
        return Spread(pilot, curves, parameters)

    weights = estimate(pilot).weights(features)
    return estimate(fit_linear(features, target, intercept=intercept, weights=weights))


def _best_sd(feature: Feature, sizes: Array, knots: int) -> tuple[Array, Feature]:
    """Along the feature or its log, which suits an SD in proportion to a skewed one far better."""
    scales = [feature]
    if not (feature.is_grouping or feature.is_date) and feature.values.min() > 0:
        scales.append(replace(feature, values=np.log(feature.values)))
    fits = [(estimate_sd(scale, sizes, slice(None), knots)[0], scale) for scale in scales]
    return min(fits, key=lambda fit: np.log(fit[0]).mean() + np.log(np.mean(sizes / fit[0])))


def _leverage(feature: Feature, knots: int) -> Array:
    if feature.is_grouping:
        _, groups, counts = np.unique(feature.values, return_inverse=True, return_counts=True)
        return np.asarray(1 / counts[groups])
    return np.asarray(np.sum(np.linalg.qr(feature.spline(knots, degree=1).T).Q ** 2, axis=1))
