"""Label the report's panels with the user's own names, however long or odd they are."""

from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

from lessonlib.models.diagnosis import Diagnosis, Feature
from lessonlib.models.diagnosis.features import FITTED
from lessonlib.reports.wording import row_label

MOST_TICKS = 8
_SYMPTOMS = {"linearity": "missed shape", "homoscedasticity": "uneven spread"}


def label_steps(axes: list[Axes], diagnosis: Diagnosis, features: list[Feature]) -> None:
    for ax in axes:
        _fit_long_numbers(ax)
    for feature, ax in zip(features, axes[1:], strict=False):
        _label_feature(feature, ax)
    for name, ax in zip([FITTED, *(feature.name for feature in features)], axes, strict=False):
        _point_out_faults(diagnosis, name, ax)
    if diagnosis.residuals.cooks_distance is not None:
        _name_the_tallest(diagnosis, axes[-1])
    for ax in axes:
        for label in ax.xaxis.label, ax.yaxis.label:
            label.set_text(fill(label.get_text(), 32, max_lines=3, placeholder="…"))


def _point_out_faults(diagnosis: Diagnosis, name: str, ax: Axes) -> None:
    """Say in a suspect's title, and so in the alt text, what there is to see."""
    faults = [text for key, text in _SYMPTOMS.items() if name in diagnosis.verdicts[key].suspects]
    if faults:
        step = ax.get_title().split()[0]
        ax.title.set(text=f"{step} {', '.join(faults).capitalize()}", fontweight="bold")


def _fit_long_numbers(ax: Axes) -> None:
    """Long tick labels would run into each other."""
    low, high = ax.get_xlim()
    if max(-low, high) >= 10_000 or max(-low, high) < 0.1 or high - low < 1e-3 * abs(high):
        ax.locator_params(axis="x", nbins=4 if max(-low, high) < 100_000 else 3)


def _label_feature(feature: Feature, ax: Axes) -> None:
    ax.set_xlabel(feature.name)
    if feature.is_date:
        locator = AutoDateLocator(minticks=3, maxticks=6)
        ax.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))
    elif feature.levels:
        places = range(0, len(feature.levels), -(-len(feature.levels) // MOST_TICKS))
        names = [_cut(feature.levels[place]) for place in places]
        is_tight = len(names) * max(map(len, names)) > 30
        slant: dict[str, Any] = (
            {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if is_tight else {}
        )
        ax.set_xticks(places, names, parse_math=False, **slant)
        ax.set_xlim(-0.6, len(feature.levels) - 0.4)


def _name_the_tallest(diagnosis: Diagnosis, ax: Axes) -> None:
    """The axis counts rows from 1, which need not be how the user labels them."""
    ax.set_xlabel("position in the table")
    rows = [row for row in diagnosis.influential if np.isfinite(row.cooks_distance)]
    if rows:
        is_left = rows[0].position < len(diagnosis.residuals.values) / 2
        ax.annotate(
            f"row {_cut(row_label(rows[0]))}",
            (rows[0].position + 1, rows[0].cooks_distance),
            xytext=(0, 6),
            textcoords="offset points",
            ha="left" if is_left else "right",
            fontsize=11,
            parse_math=False,
        )
        ax.set_ylim(0, 1.5 * rows[0].cooks_distance)  # room for the name and the legend
        ax.legend(loc="upper right" if is_left else "upper left")


def _cut(text: str) -> str:
    return text if len(text) <= 16 else f"{text[:15]}…"
