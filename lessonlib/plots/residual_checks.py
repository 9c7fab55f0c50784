"""The plots that test a fit's assumptions."""

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lessonlib import maths
from lessonlib.maths.types import vector
from lessonlib.plots import style
from lessonlib.plots.fits import dots, scatter
from lessonlib.plots.panel import drawing, name_of, panels

if TYPE_CHECKING:
    from lessonlib.models import LinearFit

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
    with drawing(scatter(x, vector(r), ax=ax), settings, ylabel=f"residual ({unit})") as ax:
        ax.axhline(0, color=style.INK, linewidth=1)
        if joined:
            ax.plot(vector(x), vector(r), color=style.DATA, linewidth=0.7, alpha=0.6)
        reach = 1.15 * np.abs(vector(r)).max()
        if reach > 0:
            ax.set_ylim(-reach, reach)
    return ax


def qq(r: ArrayLike, *, ax: Axes | None = None, **settings: Any) -> Axes:
    """Sorted residuals against where normal ones would fall."""
    observed = np.sort(maths.standardise(vector(r)))
    expected = maths.normal_quantiles(len(observed))
    labels = {"xlabel": "normal quantile (SDs)", "ylabel": "sorted residual (SDs)"}
    with drawing(scatter(expected, observed, ax=ax), settings, **labels) as ax:
        ends = expected[[0, -1]]
        # Through the quartiles, so that the tails under test do not tilt the yardstick.
        low, high = np.quantile(observed, [0.25, 0.75])
        slope = (high - low) / np.ptp(np.quantile(expected, [0.25, 0.75]))
        ax.plot(
            ends, (low + high) / 2 + slope * ends, color=style.INK, linewidth=1, label="if normal"
        )
    return ax


def influence(distances: ArrayLike, *, ax: Axes | None = None, **settings: Any) -> Axes:
    """Cook's distance of each row, counted from 1, against the 4/n rule of thumb."""
    with drawing(ax, settings, xlabel="row number", ylabel="Cook's distance (no unit)") as ax:
        heights = vector(distances)
        rows, threshold = np.arange(1, len(heights) + 1), 4 / len(heights)
        above = heights > threshold
        ax.vlines(rows, 0, heights, color=style.DATA, linewidth=3 if len(rows) <= 30 else 1)
        ax.plot(rows[above], heights[above], "o", color=style.MODEL, **dots(len(rows)))
        ax.axhline(threshold, color=style.MODEL, linestyle="--", linewidth=1.2, label="4/n")
        ax.set_ylim(0, 1.3 * max(np.nanmax(heights), threshold))  # room for the legend
        ax.locator_params(axis="x", integer=True)
    return ax


def five_steps(
    fit: "LinearFit", feature: ArrayLike, *, unit: str, title: str, time: ArrayLike | None = None
) -> Axes:
    """The checks on a fit with one feature, in a figure of their own. Step 4 needs `time`."""
    r = fit.residuals
    first, second, third, *rest = panels(2 if time is None else 3, 2, title=title)
    residuals(
        fit.fitted, r, unit=unit, xlabel=f"fitted ({unit})", title="1. Against fitted", ax=first
    )
    residuals(feature, r, unit=unit, title="2. Against the feature", ax=second)
    qq(r, title="3. Q–Q", ax=third)
    if time is not None:
        rest.pop().remove()
        title, latest = f"4. In order: DW = {maths.durbin_watson(r):.3f}", slice(-LATEST_ROWS, None)
        labels: dict[str, Any] = {"xlabel": name_of(time), "title": title}
        residuals(vector(time)[latest], r[latest], unit=unit, joined=True, ax=rest[0], **labels)
    return influence(fit.cooks_distance, title="5. Influence", ax=rest[-1])
