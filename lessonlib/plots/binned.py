"""Residuals averaged over bins, in which a faint pattern stands out from the noise."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from lessonlib.maths import Array
from lessonlib.plots import style
from lessonlib.plots.crowds import CROWD
from lessonlib.plots.fits import scatter
from lessonlib.plots.panel import drawing


class _Bins(NamedTuple):
    counts: Array
    means: list[Array]


def local_means(x: Array, r: Array, ax: Axes, *, joined: bool = True) -> None:
    """Mark the mean residual of each bin, over a plot of the residuals themselves."""
    starts = _even_shares(np.clip(np.sqrt(len(x)) / 2, 5, 30))
    if len(x) > CROWD:  # there are rows enough for narrower bins that follow the ends
        starts = (1 - np.cos(np.pi * starts)) / 2
    means = _bin(x, [x, r], starts).means
    styling: dict[str, Any] = (
        {} if joined else {"linestyle": "", "marker": "_", "mew": 2.5, "ms": 22}
    )
    ax.plot(*means, color=style.MODEL, zorder=3, **styling)


def binned_residuals(x: Array, r: Array, p: Array, *, ax: Axes, **settings: Any) -> Axes:
    """The mean of label − probability in each bin, with the range that chance allows it."""
    starts = _even_shares(min(np.sqrt(len(x)), 40))
    counts, (at, means, variance) = _bin(x, [x, r, p * (1 - p)], starts)
    margin = 2 * np.sqrt(variance / counts)
    with drawing(scatter(at, means, ax=ax), settings, ylabel="mean residual (share)") as ax:
        ax.vlines(at, -margin, margin, color=style.PALE, linewidth=4)
        ax.axhline(0, color=style.INK, linewidth=1)
    return ax


def _even_shares(bins: float) -> Array:
    return np.linspace(0, 1, int(bins), endpoint=False)


def _bin(x: Array, columns: list[Array], starts: Array) -> _Bins:
    """Bins that start at these quantiles, or one for each of a few values. Ties stay together."""
    ordered = np.sort(x)
    edges = ordered[np.append(True, np.diff(ordered) > 0)]
    if len(edges) > len(starts):
        edges = np.unique(ordered[(starts * len(x)).astype(int)])
    members = np.searchsorted(edges, x, side="right") - 1
    counts = np.bincount(members).astype(np.float64)
    return _Bins(counts, [np.bincount(members, column) / counts for column in columns])
