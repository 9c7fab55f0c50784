"""The report's plots: the five-step routine, suited to the user's own columns and rows."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from lessonlib.maths import Array
from lessonlib.maths.types import floats
from lessonlib.models.diagnosis import Diagnosis, Feature
from lessonlib.plots.binned import binned_residuals, local_means
from lessonlib.plots.panel import unit_of
from lessonlib.plots.residual_checks import LATEST_ROWS, feature_title, grid, influence, routine
from lessonlib.plots.style import styled
from lessonlib.reports.labels import label_steps

MOST_FEATURES = 5  # with the other four steps, three rows of three
FEWEST_FOR_MEANS = 50  # rows; with fewer, a bin's mean is mostly noise


def draw_steps(diagnosis: Diagnosis) -> list[Axes]:
    features = list(map(_with_levels, _suspects_first(diagnosis)[:MOST_FEATURES]))
    draw = _linear_steps if diagnosis.model == "linear" else _logistic_steps
    with styled():
        axes = draw(diagnosis, features)
        label_steps(axes, diagnosis, features)
    return axes


def _suspects_first(diagnosis: Diagnosis) -> list[Feature]:
    suspects = [name for verdict in diagnosis.verdicts.values() for name in verdict.suspects]
    return sorted(
        diagnosis.residuals.features,
        key=lambda feature: [*suspects, feature.name].index(feature.name),
    )


def _with_levels(feature: Feature) -> Feature:
    """A number with only two values is drawn as a category."""
    if feature.levels or feature.is_date or not feature.is_grouping:
        return feature
    values, places = np.unique(feature.values, return_inverse=True)
    return Feature(feature.name, floats(places), tuple(f"{value:g}" for value in values))


def _title(diagnosis: Diagnosis, key: str) -> str:
    count = len(diagnosis.residuals.features)
    cut = f"{MOST_FEATURES} of the {count:,} features, any suspects first" * (count > MOST_FEATURES)
    return ". ".join(filter(None, [key, cut]))


def _linear_steps(diagnosis: Diagnosis, features: list[Feature]) -> list[Axes]:
    shown = diagnosis.residuals
    r, unit, count = shown.values, unit_of(diagnosis.target), len(shown.values)
    has_means = count >= FEWEST_FOR_MEANS and shown.cooks_distance is not None
    name = "position in the table" + f" (last {LATEST_ROWS})" * (count > LATEST_ROWS)
    axes = routine(
        shown.fitted,
        r,
        [_spread_out(feature) for feature in features],
        shown.cooks_distance,
        unit=unit,
        title=_title(diagnosis, "Orange lines show the mean residual" * has_means),
        time=pd.Series(np.arange(1, count + 1), name=name) if diagnosis.ordered else None,
    )
    for feature, ax in zip([Feature("", shown.fitted), *features], axes, strict=False):
        if has_means:
            local_means(feature.values, r, ax, joined=not feature.is_grouping)
    for ax in axes[1 : 1 + len(features)]:
        if legend := ax.get_legend():  # the first panel has explained any rows off the scale
            legend.remove()
    for ax in axes:
        if shown.is_weighted and ax.get_ylabel().startswith("residual"):
            ax.set_ylabel(f"weighted {ax.get_ylabel()}")
    return axes


def _logistic_steps(diagnosis: Diagnosis, features: list[Feature]) -> list[Axes]:
    shown = diagnosis.residuals
    r, p, distances = shown.values, shown.fitted, shown.cooks_distance
    title = _title(diagnosis, "Binned residuals: most should lie on their grey bars")
    first, *rest = axes = grid(1 + len(features) + (distances is not None), title)
    binned_residuals(p, r, p, xlabel="fitted probability", title="1. Against fitted", ax=first)
    for feature, ax in zip(features, rest, strict=False):
        binned_residuals(feature.values, r, p, title=feature_title(len(features)), ax=ax)
    if distances is not None:
        influence(distances, title="5. Influence", ax=axes[-1])
    return axes


def _spread_out(feature: Feature) -> Array:
    """Rows of one level would otherwise hide each other."""
    if not feature.levels:
        return feature.values
    return feature.values + np.random.default_rng(0).uniform(-0.25, 0.25, len(feature.values))
