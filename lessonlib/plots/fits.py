"""Data, and lines through it."""

from collections.abc import Mapping
from itertools import cycle, islice
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from lessonlib import maths
from lessonlib.maths import Array
from lessonlib.maths.types import floats, paired, vector
from lessonlib.plots import style
from lessonlib.plots.panel import drawing, name_of


def dots(count: int) -> dict[str, Any]:
    """Marker settings that keep this many points apart."""
    size, alpha = (7, 1) if count <= 30 else (4.5, 0.7) if count <= 600 else (2.5, 0.6)
    return {"linestyle": "none", "markersize": size, "markeredgewidth": 0, "alpha": alpha}


def line_ends(theta: ArrayLike, x: ArrayLike) -> tuple[Array, Array]:
    """The ends of the line θ over the range of x."""
    ends = np.array([vector(x).min(), vector(x).max()])
    return ends, maths.predict(maths.design_matrix(ends), theta)


def scatter(
    x: ArrayLike, y: ArrayLike, *, label: str = "", ax: Axes | None = None, **settings: Any
) -> Axes:
    """Points. Each further set on the same panel gets its own colour and shape."""
    with drawing(ax, settings, xlabel=name_of(x), ylabel=name_of(y)) as ax:
        earlier = sum(line.get_linestyle() == "None" for line in ax.lines)
        styling = style.POINT_STYLES[earlier % len(style.POINT_STYLES)]
        ax.plot(*paired(x, y), label=label, zorder=2.1, **styling, **dots(np.size(x)))
    return ax


def next_line_styles(ax: Axes) -> islice[dict[str, Any]]:
    """The line styles that this panel has not used yet."""
    earlier = sum(line.get_gid() == "series" for line in ax.lines)
    return islice(
        cycle(styling | {"gid": "series"} for styling in style.LINE_STYLES), earlier, None
    )


def lines(
    x: ArrayLike,
    y: ArrayLike,
    thetas: Mapping[str, ArrayLike],
    *,
    ax: Axes | None = None,
    **settings: Any,
) -> Axes:
    """The data, and a named straight line for each θ. Lines reach `xlim` if it is given."""
    with drawing(scatter(x, y, ax=ax), settings) as ax:
        for (name, theta), styling in zip(thetas.items(), next_line_styles(ax), strict=False):
            ax.plot(*line_ends(theta, settings.get("xlim", x)), label=name, **styling)
    return ax


def misses(
    x: ArrayLike, y: ArrayLike, theta: ArrayLike, *, ax: Axes | None = None, **settings: Any
) -> Axes:
    """A line, with each residual as a stick from the line to its point."""
    with drawing(lines(x, y, {"prediction": theta}, ax=ax), settings) as ax:
        y_hat = maths.predict(maths.design_matrix(x), theta)
        ax.vlines(vector(x), y_hat, vector(y), color=style.INK, linewidth=1.2, label="residual")
    return ax


def squares(
    x: ArrayLike, y: ArrayLike, theta: ArrayLike, *, ax: Axes | None = None, **settings: Any
) -> Axes:
    """A line, with a square built on each residual. Give `xlim` and `ylim` to compare panels."""
    with drawing(lines(x, y, {"": theta}, ax=ax, **settings), {}) as ax:
        shape = 0.7
        ax.set_box_aspect(shape)
        ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
        x_per_y = shape * np.ptp(ax.get_xlim()) / np.ptp(ax.get_ylim())
        r = maths.residuals(y, maths.predict(maths.design_matrix(x), theta))
        for at, target, side in zip(vector(x), vector(y), r, strict=True):
            square = Rectangle((at, target), -side * x_per_y, -side, color=style.ORANGE, alpha=0.4)
            ax.add_patch(square)
    return ax


def groups(
    x: ArrayLike,
    y: ArrayLike,
    group: ArrayLike,
    fitted: ArrayLike | None = None,
    *,
    ax: Axes | None = None,
    **settings: Any,
) -> Axes:
    """Points by group, and the fitted values of each group as a line in its colour."""
    with drawing(ax, settings, xlabel=name_of(x), ylabel=name_of(y)) as ax:
        xs, ys, members = vector(x), vector(y), np.asarray(group)
        for name, styling in zip(np.unique(members), cycle(style.POINT_STYLES), strict=False):
            rows = np.flatnonzero(members == name)
            rows = rows[np.argsort(xs[rows])]
            ax.plot(xs[rows], ys[rows], label=str(name), **styling, **dots(len(xs)))
            if fitted is not None:
                ax.plot(xs[rows], vector(fitted)[rows], color=styling["color"], linewidth=2.5)
    return ax


def band(
    x: ArrayLike, bounds: ArrayLike, *, label: str, ax: Axes | None = None, **settings: Any
) -> Axes:
    """Shade between the (low, high) rows of `bounds`. Where bands overlap, the shade deepens."""
    with drawing(ax, settings, xlabel=name_of(x)) as ax:
        low, high = floats(bounds).T
        alpha = min(0.15 + 0.2 * len(ax.collections), 1)
        ax.fill_between(vector(x), low, high, color=style.MODEL, alpha=alpha, lw=0, label=label)
    return ax


def refits(
    x: ArrayLike, fits: ArrayLike, truth: ArrayLike, *, ax: Axes | None = None, **settings: Any
) -> Axes:
    """Many faint fits around the truth. Each row of `fits` holds one's predictions at x."""
    with drawing(ax, settings, xlabel=name_of(x)) as ax:
        faint = ax.plot(vector(x), floats(fits).T, color=style.MODEL, alpha=0.3, linewidth=1)
        faint[0].set_label("one sample's fit")
        ax.plot(vector(x), vector(truth), color=style.INK, linestyle="--", label="the truth")
    return ax


def bells(
    x: ArrayLike,
    y: ArrayLike,
    theta: ArrayLike,
    sigma: float,
    *,
    ax: Axes | None = None,
    **settings: Any,
) -> Axes:
    """A line with a sideways bell curve at each x, and a bar for the density at each point."""
    with drawing(lines(x, y, {"": theta}, ax=ax, **settings), {}) as ax:
        xs, y_hat = vector(x), maths.predict(maths.design_matrix(x), theta)
        widest, noise = 0.13 * np.ptp(xs), np.linspace(-3.5, 3.5, 71)
        for at, middle in zip(xs, y_hat, strict=True):
            edge = at + widest * np.exp(-(noise**2) / 2)
            ax.fill_betweenx(middle + sigma * noise, at, edge, color=style.ORANGE, alpha=0.35, lw=0)
        reach = widest * np.exp(-((maths.residuals(y, y_hat) / sigma) ** 2) / 2)
        ax.hlines(vector(y), xs, xs + reach, color=style.INK, label="density at the point")
    return ax
