"""A small plot of each column's effect, with its confidence band."""

from dataclasses import replace
from textwrap import fill, shorten

import numpy as np
from matplotlib.axes import Axes

from lessonlib.models.diagnosis.features import features_of
from lessonlib.models.effects import Effect
from lessonlib.models.logistic import LogisticFit
from lessonlib.plots import style
from lessonlib.plots.panel import drawing, panels, shorten_ticks
from lessonlib.reports.diagnosis.pictures import MOST_TICKS, label_feature
from lessonlib.reports.effects import commonest, settings_of

MOST_PLOTS, MOST_TICKS_IN_RUG = 6, 200


def draw_effects(effects: list[Effect]) -> list[Axes]:
    """All on one scale, so that a large effect looks large."""
    fit, shown = effects[0].fit, effects[:MOST_PLOTS]
    transform = fit._observed.transform
    label = f"median {transform.target}" if transform else f"mean {fit.target}"
    if isinstance(fit, LogisticFit):
        label = f"P({fit.target} = {fit.classes[1]})"
    title = "What the model predicts, with 95% confidence"
    if len(effects) > 1:
        title += ", when the other features are typical"
    if len(effects) > len(shown):
        title += f" (the first {len(shown)} of {len(effects)})"
    width = 2 if len(shown) == 4 else min(len(shown), 3)
    axes = panels(width, -(-len(shown) // width), title=title, sharey=True)
    for ax in axes[len(shown) :]:
        ax.remove()
    for place, (effect, ax) in enumerate(zip(shown, axes, strict=False)):
        is_first = place % width == 0
        with drawing(ax, {}, ylabel=fill(label, 26, max_lines=2) if is_first else ""):
            _draw_effect(effect, ax)
            ax.tick_params(labelleft=is_first)
    return axes[: len(shown)]


def _shown(effect: Effect) -> np.ndarray:
    """Places in its grid. A level is drawn only if there is room to name it."""
    if not effect.encoding.levels:
        return np.arange(len(effect.grid))
    return commonest(effect.values, MOST_TICKS).astype(int)


def _draw_effect(effect: Effect, ax: Axes) -> None:
    """With an interaction, there is a curve for each of a few values of the other column."""
    settings: list[tuple[dict[int, float], str]] = [({}, "")]
    for column in effect.partners[:1]:
        chosen = settings_of(Effect(effect.fit, column))
        settings = [
            ({column: value}, shorten(where, 34, placeholder="…")) for value, where in chosen
        ]
    shown = _shown(effect)
    looks = zip(settings, style.LINE_STYLES, style.POINT_STYLES, strict=False)
    for place, ((others, label), line, point) in enumerate(looks):
        middle, bounds = effect.curve(others)
        middle, low, high = (
            np.where(np.isfinite(a), a, np.nan)[shown] for a in (middle, *bounds.T)
        )
        if effect.is_grouping:
            x = effect.grid[: len(shown)] + 0.12 * (place - (len(settings) - 1) / 2) * np.ptp(
                effect.grid[:2]
            )
            ax.vlines(x, low, high, color=line["color"], linewidth=1.5)
            ax.plot(x, middle, point["marker"], color=line["color"], markersize=5, label=label)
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
