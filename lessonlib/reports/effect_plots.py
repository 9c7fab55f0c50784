"""A small plot of each column's effect, with its confidence band."""

from collections.abc import Iterator
from dataclasses import replace
from textwrap import fill, shorten
from typing import cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from lessonlib.maths import Array
from lessonlib.models.diagnosis.features import features_of
from lessonlib.models.effects import Effect
from lessonlib.models.fit import Fit
from lessonlib.models.logistic import LogisticFit
from lessonlib.models.softmax import SoftmaxFit
from lessonlib.plots import style
from lessonlib.plots.panel import drawing, panels, shorten_ticks
from lessonlib.reports.diagnosis.pictures import MOST_TICKS, cut_label, label_feature
from lessonlib.reports.effects import commonest, settings_of

MOST_PLOTS, MOST_TICKS_IN_RUG = 6, 200
LEGEND_HEIGHT = 60  # pixels
MARKERS = [*(point["marker"] for point in style.POINT_STYLES), "v"]  # one for each style of line


def draw_effects(effects: list[Effect]) -> list[Axes]:
    """All on one scale, so that a large effect looks large."""
    fit, shown = effects[0].fit, effects[:MOST_PLOTS]
    transform = fit._observed.transform
    label = f"median {transform.target}" if transform else f"mean {fit.target}"
    if isinstance(fit, LogisticFit):
        label = f"P({fit.target} = {fit.classes[1]})"
    title = "What the model predicts" + ("" if fit.ridge else ", with 95% confidence")
    if len(effects) > 1:
        title += ", when the other features are typical"
    if len(effects) > len(shown):
        title += f" (the first {len(shown)} of {len(effects)})"
    if isinstance(fit, SoftmaxFit):
        label = "probability"
    width = 2 if len(shown) == 4 else min(len(shown), 3)
    axes = panels(width, -(-len(shown) // width), title=title, sharey=True)
    for ax in axes[len(shown) :]:
        ax.remove()
    for place, (effect, ax) in enumerate(zip(shown, axes, strict=False)):
        is_first = place % width == 0
        with drawing(ax, {}, ylabel=fill(label, 26, max_lines=2) if is_first else ""):
            _draw_effect(effect, ax)
            ax.tick_params(labelleft=is_first)
    if isinstance(fit, SoftmaxFit):
        _share_the_legend(axes[: len(shown)], fit)
    return axes[: len(shown)]


def _share_the_legend(axes: list[Axes], fit: SoftmaxFit) -> None:
    """Below the panels, since curves of probabilities leave no corner of one free."""
    names = [*_labels_drawn(fit).values()]
    looks = zip(style.LINE_STYLES, MARKERS, strict=True)
    title = cut_label(fit.target, 40)
    if len(names) < len(fit.classes):
        title += f" (the {len(names)} commonest of {len(fit.classes)} labels)"
    for ax in axes:
        if legend := ax.get_legend():
            legend.remove()
    figure = cast(Figure, axes[0].figure)
    figure.set_figheight(figure.get_figheight() + LEGEND_HEIGHT / style.DPI)
    with style.styled():
        keys = [Line2D([], [], marker=marker, markersize=5, **line) for line, marker in looks]
        columns = 3 if len(axes) == 1 or sum(map(len, names)) > 70 else len(names)
        legend = figure.legend(
            keys[: len(names)],
            names,
            loc="outside lower center",
            ncols=columns,
            title=title,
            handlelength=3,
            frameon=False,
        )
    for text in legend.get_title(), *legend.get_texts():
        text.set_parse_math(False)


def _shown(effect: Effect) -> np.ndarray:
    """Places in its grid. A level is drawn only if there is room to name it."""
    if not effect.encoding.levels:
        return np.arange(len(effect.grid))
    return commonest(effect.values, MOST_TICKS).astype(int)


def _curves(effect: Effect) -> Iterator[tuple[Array, Array, str]]:
    """With an interaction, there is a curve for each of a few values of the other column."""
    if not effect.partners:
        yield *effect.curve(), ""
    for column in effect.partners[:1]:
        for value, where in settings_of(Effect(effect.fit, column)):
            yield *effect.curve({column: value}), shorten(where, 34, placeholder="…")


def _label_curves(effect: Effect) -> Iterator[tuple[Array, Array, str]]:
    middle, bounds = effect.curve()
    for k, name in _labels_drawn(effect.fit).items():
        yield middle[:, k], bounds[:, k], name


def _labels_drawn(fit: Fit) -> dict[int, str]:
    places = commonest(fit._observed.y, len(MARKERS)).astype(int)
    return {k: cut_label(str(fit._observed.classes[k]), 22) for k in places}


def _draw_effect(effect: Effect, ax: Axes) -> None:
    curves = [*(_label_curves if isinstance(effect.fit, SoftmaxFit) else _curves)(effect)]
    shown, looks = _shown(effect), zip(curves, style.LINE_STYLES, MARKERS, strict=False)
    for place, ((middle, bounds, label), line, marker) in enumerate(looks):
        middle, low, high = (
            np.where(np.isfinite(a), a, np.nan)[shown] for a in (middle, *bounds.T)
        )
        if effect.is_grouping:
            nudge = 0.12 * (place - (len(curves) - 1) / 2) * np.ptp(effect.grid[:2])
            x = effect.grid[: len(shown)] + nudge
            ax.vlines(x, low, high, color=line["color"], linewidth=1.5)
            ax.plot(x, middle, marker, color=line["color"], markersize=5, label=label)
        else:
            ax.fill_between(effect.grid, low, high, color=line["color"], alpha=0.2, linewidth=0)
            ax.plot(effect.grid, middle, label=label, **line)
    if not effect.is_grouping:  # where the rows are
        rug = np.quantile(effect.values, np.linspace(0, 1, MOST_TICKS_IN_RUG), method="nearest")
        ax.plot(rug, 0 * rug, "|", color=style.DATA, alpha=0.4, transform=ax.get_xaxis_transform())
    elif not effect.encoding.levels:
        ax.set_xticks(effect.grid)
        ax.margins(x=0.4)
    shorten_ticks(ax)
    feature = features_of(effect.fit._observed.features)[effect.column]
    if len(shown) < len(feature.levels):
        name = f"{feature.name} (the {len(shown)} commonest of {len(feature.levels)})"
        feature = replace(feature, name=name, levels=tuple(feature.levels[k] for k in shown))
    label_feature(feature, ax)
    ax.set_xlabel(fill(ax.get_xlabel(), 32, max_lines=3, placeholder="…"))
