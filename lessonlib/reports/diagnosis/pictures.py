"""The report's plots: the five-step routine, suited to the user's own columns and rows."""

from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

from lessonlib.formatting import format_number, format_value
from lessonlib.maths import Array
from lessonlib.maths.types import floats
from lessonlib.models.diagnosis import Diagnosis
from lessonlib.models.diagnosis.features import FITTED, Feature
from lessonlib.models.diagnosis.findings import Tested
from lessonlib.plots.binned import binned_residuals, local_means
from lessonlib.plots.panel import unit_of
from lessonlib.plots.residual_checks import LATEST_ROWS, feature_title, grid, influence, routine
from lessonlib.plots.style import styled
from lessonlib.reports.diagnosis.wording import row_label

MOST_FEATURES = 5  # with the other four steps, three rows of three
FEWEST_FOR_MEANS = 50  # rows; with fewer, a bin's mean is mostly noise
MOST_TICKS, MOST_ROOMY_TICKS = 20, 8
MOST_LABELS = 6
_BINNED = "Binned residuals: most should lie on their grey bars"
_SYMPTOMS = {"linearity": "missed shape", "homoscedasticity": "uneven spread"}


def draw_steps(diagnosis: Diagnosis) -> list[Axes]:
    if diagnosis.model == "softmax":
        return _calibration(diagnosis)
    features = list(map(_with_levels, _suspects_first(diagnosis)[:MOST_FEATURES]))
    draw = _linear_steps if diagnosis.model == "linear" else _logistic_steps
    with styled():
        axes = draw(diagnosis, features)
        _label_steps(axes, diagnosis, features)
    return axes


def _suspects(diagnosis: Diagnosis, assumption: str) -> tuple[str, ...]:
    finding = diagnosis.findings[assumption]
    return finding.suspects if isinstance(finding, Tested) else ()


def _suspects_first(diagnosis: Diagnosis) -> list[Feature]:
    suspects = [name for assumption in _SYMPTOMS for name in _suspects(diagnosis, assumption)]
    return sorted(
        diagnosis.residuals.features,
        key=lambda feature: [*suspects, feature.name].index(feature.name),
    )


def _with_levels(feature: Feature) -> Feature:
    """A number with only two values is drawn as a category."""
    if feature.levels or feature.is_date or not feature.is_grouping:
        return feature
    values, places = np.unique(feature.values, return_inverse=True)
    levels = tuple(format_value(value, "number", 6) for value in values)
    return Feature(feature.name, floats(places), levels)


def _title(diagnosis: Diagnosis, key: str) -> str:
    count = len(diagnosis.residuals.features)
    cut = f"{MOST_FEATURES} of the {format_number(count)} features, any suspects first"
    return ". ".join(filter(None, [key, cut if count > MOST_FEATURES else ""]))


def _linear_steps(diagnosis: Diagnosis, features: list[Feature]) -> list[Axes]:
    shown = diagnosis.residuals
    r, unit, count = shown.values, unit_of(diagnosis.target), len(shown.values)
    has_means = count >= FEWEST_FOR_MEANS and shown.cooks_distance is not None
    name = "position in the table" + (f" (last {LATEST_ROWS})" if count > LATEST_ROWS else "")
    axes = routine(
        shown.fitted,
        r,
        [_spread_out(feature) for feature in features],
        shown.cooks_distance,
        unit=unit,
        title=_title(diagnosis, "Orange lines show the mean residual" if has_means else ""),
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
    title = _title(diagnosis, _BINNED)
    first, *rest = axes = grid(1 + len(features) + (distances is not None), title)
    binned_residuals(p, r, p, xlabel="fitted probability", title="1. Against fitted", ax=first)
    for feature, ax in zip(features, rest, strict=False):
        binned_residuals(feature.values, r, p, title=feature_title(len(features)), ax=ax)
    if distances is not None:
        influence(distances, title="5. Influence", ax=axes[-1])
    return axes


def _calibration(diagnosis: Diagnosis) -> list[Axes]:
    """Step 1 for each label: is it as common as the fit says?"""
    shown, title = diagnosis.residuals, _BINNED
    by_share = np.argsort(-np.round((shown.values + shown.fitted).sum(axis=0)), kind="stable")
    chosen = np.sort(by_share[:MOST_LABELS])
    if len(chosen) < len(shown.labels):
        title += f" (the {len(chosen)} commonest of {len(shown.labels)} labels)"
    axes = grid(len(chosen), title)
    for k, ax in zip(chosen, axes, strict=True):
        r, p, label = shown.values[:, k], shown.fitted[:, k], cut_label(shown.labels[k], 26)
        binned_residuals(p, r, p, xlabel="fitted probability", title=label, ax=ax)
    return axes


def _spread_out(feature: Feature) -> Array:
    """Rows of one level would otherwise hide each other."""
    if not feature.levels:
        return feature.values
    return feature.values + np.random.default_rng(0).uniform(-0.25, 0.25, len(feature.values))


def _label_steps(axes: list[Axes], diagnosis: Diagnosis, features: list[Feature]) -> None:
    """Label the panels with the user's own names, however long or odd they are."""
    for ax in axes:
        _fit_long_numbers(ax)
    for feature, ax in zip(features, axes[1:], strict=False):
        label_feature(feature, ax)
    for name, ax in zip([FITTED, *(feature.name for feature in features)], axes, strict=False):
        _point_out_faults(diagnosis, name, ax)
    if diagnosis.residuals.cooks_distance is not None:
        _name_the_tallest(diagnosis, axes[-1])
    for ax in axes:
        for label in ax.xaxis.label, ax.yaxis.label:
            label.set_text(fill(label.get_text(), 32, max_lines=3, placeholder="…"))


def _point_out_faults(diagnosis: Diagnosis, name: str, ax: Axes) -> None:
    """Say in a suspect's title, and so in the alt text, what there is to see."""
    faults = [text for key, text in _SYMPTOMS.items() if name in _suspects(diagnosis, key)]
    if faults:
        step = ax.get_title().split()[0]
        ax.title.set(text=f"{step} {', '.join(faults).capitalize()}", fontweight="bold")


def _fit_long_numbers(ax: Axes) -> None:
    """Long tick labels would run into each other."""
    low, high = ax.get_xlim()
    if max(-low, high) >= 10_000 or max(-low, high) < 0.1 or high - low < 1e-3 * abs(high):
        ax.locator_params(axis="x", nbins=4 if max(-low, high) < 100_000 else 3)


def label_feature(feature: Feature, ax: Axes) -> None:
    ax.set_xlabel(feature.name)
    if feature.is_date:
        locator = AutoDateLocator(minticks=3, maxticks=6)
        ax.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))
    elif feature.levels:
        places = range(0, len(feature.levels), -(-len(feature.levels) // MOST_TICKS))
        names = [cut_label(feature.levels[place]) for place in places]
        is_tight = len(names) * max(map(len, names)) > 30
        slant: dict[str, Any] = (
            {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if is_tight else {}
        )
        if len(names) > MOST_ROOMY_TICKS:
            slant = {"rotation": 90 if is_tight else 0, "fontsize": 9}
        if len(names) < len(feature.levels):
            ax.set_xlabel(f"{feature.name} ({len(names)} of {len(feature.levels)} levels named)")
        ax.set_xticks(places, names, parse_math=False, **slant)
        ax.set_xlim(-0.6, len(feature.levels) - 0.4)


def _name_the_tallest(diagnosis: Diagnosis, ax: Axes) -> None:
    """The axis counts rows from 1, which need not be how the user labels them."""
    ax.set_xlabel("position in the table")
    rows = [row for row in diagnosis.influential if np.isfinite(row.cooks_distance)]
    if rows:
        is_left = rows[0].position < len(diagnosis.residuals.values) / 2
        ax.annotate(
            f"{diagnosis.row_word} {cut_label(row_label(rows[0].label))}",
            (rows[0].position + 1, rows[0].cooks_distance),
            xytext=(0, 6),
            textcoords="offset points",
            ha="left" if is_left else "right",
            fontsize=11,
            parse_math=False,
        )
        ax.set_ylim(0, 1.5 * rows[0].cooks_distance)  # room for the name and the legend
        ax.legend(loc="upper right" if is_left else "upper left")


def cut_label(text: str, width: int = 16) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"
