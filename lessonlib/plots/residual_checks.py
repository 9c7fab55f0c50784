"""The plots that test a fit's assumptions."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from lessonlib import maths
from lessonlib.maths.types import vector
from lessonlib.plots import style
from lessonlib.plots.fits import scatter
from lessonlib.plots.panel import drawing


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
        ax.plot(ends, ends, color=style.INK, linewidth=1, label="if normal")
    return ax


def influence(distances: ArrayLike, *, ax: Axes | None = None, **settings: Any) -> Axes:
    """Cook's distance of each row, counted from 1, against the 4/n rule of thumb."""
    with drawing(ax, settings, xlabel="row number", ylabel="Cook's distance (no unit)") as ax:
        heights = vector(distances)
        rows, threshold = np.arange(1, len(heights) + 1), 4 / len(heights)
        above = heights > threshold
        ax.vlines(rows, 0, heights, color=style.DATA, linewidth=3 if len(rows) <= 30 else 1)
        ax.plot(rows[above], heights[above], "o", color=style.MODEL, markersize=6)
        ax.axhline(threshold, color=style.MODEL, linestyle="--", linewidth=1.2, label="4/n")
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    return ax
