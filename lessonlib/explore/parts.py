"""Pieces that several explorers' pictures share."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lessonlib import plots
from lessonlib.explore.inputs import Points
from lessonlib.maths import Array
from lessonlib.maths.types import floats
from lessonlib.plots import style
from lessonlib.plots.panel import shorten_ticks
from lessonlib.widgets import Line, Words

DASHED: dict[str, Any] = {"color": style.INK, "linestyle": "--", "linewidth": 1.2}
STICK: dict[str, Any] = {"color": style.INK, "linewidth": 1.2}
THIN: dict[str, Any] = {"color": style.GREY, "linewidth": 1}


def label(ax: Axes, title: str, xlabel: str, ylabel: str, **settings: Any) -> None:
    plots.curves([], {}, ax=ax, title=title, xlabel=xlabel, ylabel=ylabel, **settings)
    shorten_ticks(ax)


def draw_map(ax: Axes, points: Points, title: str, *window: tuple[float, float]) -> None:
    """The contours of J, over a `window` of intercepts and slopes."""
    xlim, ylim = window
    plots.contours(points.bowl, xlim, ylim, units=points.units, title=title, ax=ax)
    ax.locator_params(nbins=6)
    shorten_ticks(ax)


def heights(thetas: ArrayLike, x: ArrayLike) -> Array:
    """The height of the line θ at each x, or a row of heights for each of several θ."""
    thetas = floats(thetas)
    return floats(thetas[..., :1] + thetas[..., 1:] * floats(x))


class StraightLine(Line):
    """The line θ from edge to edge of its panel."""

    def __init__(self, ax: Axes, name: str, **styling: Any) -> None:
        super().__init__(ax, name, **styling)
        self._ax = ax

    def place(self, thetas: ArrayLike) -> None:
        ends = self._ax.get_xlim()
        self.show(ends, heights(thetas, ends))


class WanderingLine(StraightLine):
    """A line that can leave its panel, and then says which way it went."""

    def __init__(self, ax: Axes, name: str, **styling: Any) -> None:
        super().__init__(ax, name, **styling)
        self._note = Words(ax, f"{name} note", 0.5, 0.92, backgroundcolor="white")

    def place(self, thetas: ArrayLike) -> None:
        super().place(thetas)
        (low, high), ends = self._ax.get_ylim(), np.asarray(self.get_ydata())
        side = "above" if ends.min() > high else "below" if ends.max() < low else ""
        self._note.show(side and f"the line is far {side} the data")
