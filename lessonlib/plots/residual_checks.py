"""The plots that test a fit's assumptions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lessonlib import maths
from lessonlib.maths.types import paired, vector
from lessonlib.plots import crowds, style
from lessonlib.plots.fits import dots, scatter
from lessonlib.plots.panel import drawing, name_of, panels
lazy from lessonlib.models import LinearFit

LATEST_ROWS = 260  # with more, single steps in time cannot be told apart


def residuals(
    x: ArrayLike,
    r: ArrayLike,
    *,
    unit: str,
    joined: bool = False,
    ax: Axes | None = None,
    **settings: Any,
) -> Axes:
    """Residuals against x, around zero. `joined` links each to the next, to show runs."""
    xs, rs = paired(x, vector(r))
    with drawing(ax, settings, xlabel=name_of(x), ylabel=f"residual ({unit})") as ax:
        if len(xs) > crowds.CROWD and np.isfinite(xs + rs).all():
            crowds.density(xs, rs, ax)
        else:
            scatter(xs, rs, ax=ax)
            if (reach := 1.15 * np.abs(rs).max()) > 0:
                ax.set_ylim(-reach, reach)
        ax.axhline(0, color=style.INK, linewidth=1)
        if joined:
            ax.plot(xs, rs, color=style.DATA, linewidth=0.7, alpha=0.6)
    return ax


def qq(r: ArrayLike, *, ax: Axes | None = None, **settings: Any) -> Axes:
    """Sorted residuals against where normal ones would fall."""
    (expected, observed), line = maths.qq_points(r)
    labels = {"xlabel": "normal quantile (SDs)", "ylabel": "sorted residual (SDs)"}
    shown = crowds.ranks_to_draw(expected)
    with drawing(scatter(expected[shown], observed[shown], ax=ax), settings, **labels) as ax:
        ax.plot(*line, color=style.INK, linewidth=1, label="if normal")
    return ax


def influence(distances: ArrayLike, *, ax: Axes | None = None, **settings: Any) -> Axes:
    """Cook's distance of each row, counted from 1, against the 4/n rule of thumb."""
    with drawing(ax, settings, xlabel="row number", ylabel="Cook's distance (no unit)") as ax:
        every = vector(distances)
        shown, threshold = crowds.peaks_to_draw(every), 4 / len(every)
        rows, heights = shown + 1, every[shown]
        above = heights > threshold
        ax.vlines(rows, 0, heights, color=style.DATA, linewidth=3 if len(rows) <= 30 else 1)
        ax.plot(rows[above], heights[above], "o", color=style.MODEL, **dots(len(rows)))
        ax.axhline(threshold, color=style.MODEL, linestyle="--", linewidth=1.2, label="4/n")
        ax.set_ylim(0, 1.3 * max(np.nanmax(heights), threshold))  # room for the legend
        ax.locator_params(axis="x", integer=True)
    return ax


def five_steps(
    fit: LinearFit, feature: ArrayLike, *, unit: str, title: str, time: ArrayLike | None = None
) -> Axes:
    """The checks on a fit with one feature, in a figure of their own. Step 4 needs `time`."""
    r, distances = fit.residuals, fit.cooks_distance
    return routine(fit.fitted, r, [feature], distances, unit=unit, title=title, time=time)[-1]


def routine(
    fitted: ArrayLike,
    r: ArrayLike,
    features: Sequence[ArrayLike],
    distances: ArrayLike | None,
    *,
    unit: str,
    title: str,
    time: ArrayLike | None = None,
) -> list[Axes]:
    """A panel for each step, and for each feature in step 2. An exact fit has no `distances`."""
    later = 0 if distances is None else 2 if time is None else 3
    first, *rest = axes = grid(1 + len(features) + later, title)
    residuals(fitted, r, unit=unit, xlabel=f"fitted ({unit})", title="1. Against fitted", ax=first)
    for feature, ax in zip(features, rest, strict=False):
        residuals(feature, r, unit=unit, title=feature_title(len(features)), ax=ax)
    if distances is None:
        return axes
    qq(r, title="3. Q–Q", ax=axes[-later])
    if time is not None:
        title, latest = f"4. In order: DW = {maths.durbin_watson(r):.3f}", slice(-LATEST_ROWS, None)
        labels: dict[str, Any] = {"xlabel": name_of(time), "title": title, "joined": True}
        residuals(vector(time)[latest], vector(r)[latest], unit=unit, ax=axes[-2], **labels)
    influence(distances, title="5. Influence", ax=axes[-1])
    return axes


def feature_title(count: int) -> str:
    return f"2. Against {'the' if count == 1 else 'a'} feature"


def grid(count: int, title: str) -> list[Axes]:
    """This many panels, two or three to a row."""
    columns = 2 if count in {2, 4} else 3
    axes = panels(columns, -(-count // columns), title=title)
    for ax in axes[count:]:
        ax.remove()
    return axes[:count]
