"""The things that move in a scene. They are matplotlib artists, and take its keywords.

Each has a name, by which `scene[name]` finds it, and a `label` puts it in the key.
"""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from numpy.typing import ArrayLike

from lessonlib.plots import style
from lessonlib.plots.fits import dots


class Line(Line2D):
    """A curve, or many in one style."""

    def __init__(self, ax: Axes, name: str, **styling: Any) -> None:
        super().__init__([], [], gid=name, animated=True, **{"color": style.MODEL, **styling})
        ax.add_line(self)

    def show(self, x: ArrayLike, y: ArrayLike) -> None:
        """Draw y against x. If either is a table, each of its rows is a curve of its own."""
        points = np.array(np.broadcast_arrays(np.atleast_1d(x), y), dtype=float)
        if points.ndim == 3:
            points = np.dstack([points, np.full(points.shape[:2], np.nan)]).reshape(2, -1)
        self.set_data(*points)

    def show_sticks(self, x: ArrayLike, start: ArrayLike, end: ArrayLike) -> None:
        """Draw an upright stick at each x."""
        self.show(np.reshape(x, (-1, 1)), np.column_stack(np.broadcast_arrays(start, end)))


class Dots(Line):
    """Points, of a size that suits their number."""

    def __init__(self, ax: Axes, name: str, **styling: Any) -> None:
        self._styling = {"color": style.DATA, "marker": "o", "zorder": 2.1, **styling}
        super().__init__(ax, name, **dots(100) | {"alpha": None} | self._styling)

    def show(self, x: ArrayLike, y: ArrayLike) -> None:
        self.set_markersize(self._styling.get("markersize", dots(np.size(x))["markersize"]))
        super().show(x, y)


class Marker(Line):
    """One bold point."""

    def __init__(self, ax: Axes, name: str, **styling: Any) -> None:
        bold = {"marker": "o", "markersize": 10, "markeredgecolor": "white", "zorder": 2.6}
        super().__init__(ax, name, linestyle="none", **bold | styling)
        self._ax, self._usual_marker = ax, self.get_marker()

    def show_or_point(self, x: float, y: float) -> None:
        """Draw one point, or a pointer at the edge if it lies above or below the panel."""
        low, high = self._ax.get_ylim()
        self.set_marker("^" if y > high else "v" if y < low else self._usual_marker)
        self.set_clip_on(False)
        self.show(x, np.clip(y, low, high))


class Shape(PathPatch):
    """Filled shapes in one style."""

    def __init__(self, ax: Axes, name: str, color: str = style.MODEL, **styling: Any) -> None:
        styling = {"alpha": 0.3, "linewidth": 0, **styling}
        super().__init__(Path([(0, 0)]), gid=name, animated=True, color=color, **styling)
        ax.add_artist(self)

    def show(self, x: ArrayLike, y: ArrayLike) -> None:
        """Draw the polygon with these corners. If either is a table, each row is a polygon."""
        corners = np.stack(np.broadcast_arrays(np.atleast_2d(x), y), axis=-1)
        self.set_path(Path.make_compound_path_from_polys(corners))

    def show_between(self, x: ArrayLike, low: ArrayLike, high: ArrayLike) -> None:
        x, low, high = np.broadcast_arrays(x, low, high)
        self.show(np.r_[x, x[::-1]], np.r_[low, high[::-1]])

    def show_boxes(
        self, left: ArrayLike, right: ArrayLike, bottom: ArrayLike, top: ArrayLike
    ) -> None:
        left, right, bottom, top = np.broadcast_arrays(left, right, bottom, top)
        self.show(
            np.column_stack([left, right, right, left]), np.column_stack([bottom, bottom, top, top])
        )


class Words(Text):
    """Text, centred at shares of its panel's width and height."""

    def __init__(self, ax: Axes, name: str, x: float, y: float, **styling: Any) -> None:
        styling = {"ha": "center", "va": "center", "fontsize": 11, "parse_math": False, **styling}
        super().__init__(x, y, gid=name, animated=True, transform=ax.transAxes, **styling)
        ax.add_artist(self)
        self.set(clip_on=False, in_layout=False)

    def show(self, text: str) -> None:
        self.set_text(text)
