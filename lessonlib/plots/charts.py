"""Plain charts of computed values."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
lazy import pandas as pd

from lessonlib.maths.types import floats, vector
from lessonlib.plots import style
from lessonlib.plots.fits import next_line_styles
from lessonlib.plots.panel import drawing, name_of


def curves(
    x: ArrayLike,
    series: Mapping[str, ArrayLike] | pd.DataFrame,
    *,
    ax: Axes | None = None,
    **settings: Any,
) -> Axes:
    """One named curve for each set of values over x. A single number is a level line."""
    with drawing(ax, settings, xlabel=name_of(x)) as ax:
        xs = vector(x)
        for (name, values), styling in zip(series.items(), next_line_styles(ax), strict=False):
            ax.plot(xs, np.broadcast_to(vector(values), xs.shape), label=str(name), **styling)
        if np.asarray(x).dtype.kind == "i" and ax.get_xscale() == "linear":
            ax.locator_params(axis="x", integer=True)
    return ax


def histogram(
    values: ArrayLike,
    marks: Mapping[str, float] | None = None,
    *,
    ax: Axes | None = None,
    **settings: Any,
) -> Axes:
    """How often values fall in each range, with a named upright line for each mark."""
    with drawing(ax, settings, xlabel=name_of(values), ylabel="count") as ax:
        ax.hist(vector(values), bins=35, color=style.DATA, alpha=0.6, edgecolor="white")
        for (name, at), styling in zip((marks or {}).items(), next_line_styles(ax), strict=False):
            ax.axvline(at, label=name, **styling)
        ax.margins(y=0.25)
    return ax


def intervals(bounds: ArrayLike, truth: float, *, ax: Axes | None = None, **settings: Any) -> Axes:
    """An upright stroke for each (low, high) row, picking out those that miss the truth."""
    with drawing(ax, settings, xlabel="sample number") as ax:
        low, high = floats(bounds).T
        numbers, covers = np.arange(1, len(low) + 1), (low <= truth) & (truth <= high)
        for rows, color, width, label in [
            (covers, style.DATA, 1.2, "contains it"),
            (~covers, style.MODEL, 3.5, "misses it"),
        ]:
            ax.vlines(numbers[rows], low[rows], high[rows], color, linewidth=width, label=label)
        ax.axhline(truth, color=style.INK, linestyle="--", linewidth=1.2, label="true value")
        ax.margins(y=0.35)
    return ax
