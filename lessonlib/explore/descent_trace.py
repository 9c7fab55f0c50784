"""One run of descent, drawn across the panels of the learning-rate picture."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from lessonlib.explore.descent_panels import Panels
from lessonlib.explore.descent_trials import EARLY_STEPS, Trials
from lessonlib.maths import Array
from lessonlib.plots import style
from lessonlib.plots.landscape import until_out_of_view

FAINT_LINES = 9


class Trace:
    def __init__(
        self, panels: Panels, trials: Trials, color: str, marker: str, dashes: str
    ) -> None:
        self._panels, self._trials = panels, trials
        self._x_ends = [trials.x.min(), trials.x.max()]
        self.artists: list[Line2D] = []

        def add(ax: Axes, **look: Any) -> Line2D:
            self.artists += ax.plot([], [], color=color, linestyle=dashes, **look)
            return self.artists[-1]

        end = {"marker": marker, "markeredgecolor": style.INK}
        self.path = add(panels.map, linewidth=1.3, marker=marker, markersize=4, markevery=slice(40))
        self.path_end = add(panels.map, **end)
        self.loss, self.loss_end = add(panels.loss), add(panels.loss, **end)
        self.earlier, self.line = add(panels.data, alpha=0.35, linewidth=0.8), add(panels.data)
        self.slope = add(panels.slope, linewidth=1.3, marker=marker, markersize=3)

    def show(self, steps: np.ndarray, thetas: Array) -> None:
        """Draw θ after each of these steps, each mark for as long as it stays in view."""
        losses = self._trials.losses(thetas)
        _follow(self._panels.map, thetas, self.path, self.path_end)
        _follow(self._panels.loss, np.column_stack([steps, losses]), self.loss, self.loss_end)
        early_slopes = np.column_stack([steps, thetas[:, 1]])[: len(EARLY_STEPS)]
        self.slope.set_data(*until_out_of_view(early_slopes, self._panels.slope).T)

        with np.errstate(over="ignore", invalid="ignore"):
            ends = self._trials.line_ends(thetas)
            low, high = self._panels.data.get_ylim()
            ends[~np.all(np.abs(ends - low) < 1e3 * (high - low), axis=1)] = (
                np.nan
            )  # too far to draw
        faint = ends[:-1][:FAINT_LINES]
        broken_apart = np.column_stack([faint, np.full(len(faint), np.nan)]).ravel()
        self.earlier.set_data(np.tile([*self._x_ends, np.nan], len(faint)), broken_apart)
        self.line.set_data(self._x_ends, ends[-1])
        self.line.set_visible(bool(ends[-1].max() >= low and ends[-1].min() <= high))


def _follow(ax: Axes, points: Array, line: Line2D, end: Line2D) -> None:
    shown = until_out_of_view(points, ax)
    line.set_data(*shown.T)
    end.set_data(*points[-1:].T)
    end.set_visible(bool(ax.viewLim.contains(*points[-1])))
