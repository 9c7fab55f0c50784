"""Pictures in three dimensions."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from matplotlib.ticker import MaxNLocator
from mpl_toolkits.mplot3d import Axes3D
from numpy.typing import ArrayLike
lazy import pandas as pd

from lessonlib import maths
from lessonlib.maths.types import floats, vector
from lessonlib.plots import style
from lessonlib.plots.panel import Panel, drawing, name_of
from lessonlib.plots.picture import new_figure


class _Panel3D(Axes3D, Panel):  # type: ignore[misc]  # mplot3d has no type hints
    pass


def plane(
    features: pd.DataFrame, y: ArrayLike, theta: ArrayLike, *, ax: Any = None, **settings: Any
) -> Axes:
    """Points over two features, each tied to the plane θ. `ax` must be three-dimensional."""
    if ax is None:
        with style.styled():
            ax = new_figure(580, 420).add_axes((0, 0.07, 0.95, 0.85), axes_class=_Panel3D)
    first, second = (str(name) for name in features.columns)
    with drawing(ax, settings, xlabel=first, ylabel=second, zlabel=name_of(y)) as panel:
        points = floats(features)
        grid = np.meshgrid(*np.linspace(points.min(axis=0), points.max(axis=0), 6).T)
        heights = maths.predict(maths.design_matrix(*(side.ravel() for side in grid)), theta)
        styling = {"color": style.MODEL, "edgecolor": style.MODEL, "linewidth": 0.4, "shade": False}
        ax.plot_surface(*grid, heights.reshape(grid[0].shape), alpha=0.2, **styling)
        y_hat = maths.predict(maths.design_matrix(points), theta)
        for (a, b), target, prediction in zip(points, vector(y), y_hat, strict=True):
            ax.plot([a, a], [b, b], [prediction, target], color=style.INK, linewidth=1.2)
        ax.plot(*points.T, vector(y), "o", color=style.DATA)
        ax.view_init(elev=20, azim=-128)
        ax.set_box_aspect((1.25, 1, 0.8), zoom=1.05)
        ax.zaxis.label.set_parse_math(False)
        for axis in ax.xaxis, ax.yaxis, ax.zaxis:
            axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
            axis.set_pane_color("white")
            axis.labelpad = 8
    return panel


def projection(*, ax: Axes | None = None, **settings: Any) -> Axes:
    """A sketch of least squares: ŷ is the point of the plane Xθ that lies nearest to y."""
    with drawing(ax, settings) as ax:
        ax.set(xlim=(0, 11), ylim=(0, 6), aspect="equal")
        ax.set_axis_off()
        sheet = [(0.2, 0.2), (8.4, 0.2), (10.8, 3), (2.6, 3)]
        ax.add_patch(Polygon(sheet, facecolor=style.DATA, alpha=0.12))
        origin, foot, tip = (1.8, 0.9), (7, 1.9), (7, 5.4)
        for start, end, color, name, at in [
            (origin, (5, 0.9), style.GREY, "column of ones", (5.1, 0.75)),
            (origin, (3.3, 2.65), style.GREY, "column x", (1.35, 2.3)),
            (origin, tip, style.DATA, "y", (4.6, 3.85)),
            (origin, foot, style.MODEL, "ŷ = Xθ", (7.15, 1.6)),
            (foot, tip, style.INK, "r = y − ŷ", (7.15, 3.9)),
        ]:
            head = {"arrowstyle": "-|>", "color": color, "lw": 2, "shrinkA": 0, "shrinkB": 0}
            ax.annotate("", end, start, arrowprops=head)
            ax.text(*at, name, color=color, fontsize=13)
        ax.plot([6.6, 6.6, 7], [1.82, 2.22, 2.3], color=style.INK, linewidth=1)
        ax.text(7.6, 2.6, "every possible Xθ", color=style.DATA)
    return ax
