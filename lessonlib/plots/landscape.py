"""The loss as a map over (θ₀, θ₁), and things drawn on that map."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike

from lessonlib.maths import Array, Bowl
from lessonlib.maths.types import floats, vector
from lessonlib.plots import style
from lessonlib.plots.panel import drawing

_MINIMUM_STYLE: dict[str, Any] = {
    "color": style.INK,
    "linestyle": "none",
    "marker": "*",
    "markersize": 13,
    "markeredgecolor": "white",
    "markeredgewidth": 0.7,
}


def contours(
    bowl: Bowl,
    xlim: tuple[float, float],
    ylim: tuple[float, float],
    *,
    units: tuple[str, str],
    label: str = "minimum",
    ax: Axes | None = None,
    **settings: Any,
) -> Axes:
    """Rings of equal J, each a third as far above the floor as the last. `units` are of x and y."""
    per, unit = units
    labels = {"xlabel": f"intercept θ₀ ({unit})", "ylabel": f"slope θ₁ ({unit} per {per})"}
    with drawing(ax, settings, **labels) as ax:
        highest = bowl.height([(x, y) for x in xlim for y in ylim]).max() - bowl.floor
        rings = 9
        for ring in range(rings):
            outline = bowl.contour(bowl.floor + highest / 3**ring)
            shade = 1 - (1 - np.array([0.42, 0.68, 0.86])) * (ring + 0.5) / rings
            ax.add_artist(Polygon(outline, facecolor=shade, edgecolor=shade * 0.8, linewidth=0.6))
        ax.plot(*bowl.minimum, label=label, zorder=2.5, **_MINIMUM_STYLE)
        ax.set(xlim=xlim, ylim=ylim)
    return ax


def marks(points: Mapping[str, ArrayLike], *, ax: Axes | None = None, **settings: Any) -> Axes:
    """A named dot for each point."""
    with drawing(ax, settings) as ax:
        stylings = cycle([("D", style.INK), ("s", style.VERMILLION), ("^", style.PURPLE)])
        for (name, point), (shape, color) in zip(points.items(), stylings, strict=False):
            styling: dict[str, Any] = {"color": color, "markeredgecolor": "white", "markersize": 9}
            ax.plot(*vector(point), shape, label=name, zorder=3, **styling)
    return ax


def until_out_of_view(points: Array, ax: Axes) -> Array:
    """Cut a path after its last visible point: a divergent one would otherwise fill the panel."""
    low, high = np.transpose([ax.get_xlim(), ax.get_ylim()])
    visible = np.flatnonzero(np.all((low <= points) & (points <= high), axis=1))
    return points[: visible[-1] + 2] if len(visible) else points[:1]


def path(thetas: ArrayLike, *, label: str = "descent", ax: Axes, **settings: Any) -> Axes:
    """The steps of a descent, on contours that are already drawn."""
    with drawing(ax, settings) as ax:
        points = until_out_of_view(floats(thetas), ax)
        styling: dict[str, Any] = (
            {"linewidth": 1.3} if len(points) <= 100 else {"linewidth": 0.8, "markevery": [0, -1]}
        )
        ax.plot(*points.T, label=label, color=style.MODEL, marker="o", markersize=4, **styling)
    return ax


def arrows(
    points: ArrayLike, vectors: ArrayLike, *, label: str, ax: Axes | None = None, **settings: Any
) -> Axes:
    """An arrow from each point. Their lengths are in proportion, and their angles true."""
    with drawing(ax, settings) as ax:
        tails, heads = np.atleast_2d(floats(points)), np.atleast_2d(floats(vectors))
        scale = 6 * np.linalg.norm(heads, axis=1).max()
        styling: dict[str, Any] = {"color": style.MODEL, "width": 0.007, "zorder": 3}
        ax.quiver(*tails.T, *heads.T, angles="xy", scale_units="width", scale=scale, **styling)
        ax.plot(*tails.T, "o", color=style.MODEL, markersize=5, label=label)
        ax.set_aspect("equal")  # on any other scale, a right angle would not look like one
    return ax
