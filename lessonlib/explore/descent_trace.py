"""One run of descent, drawn across the panels of the learning-rate picture."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lessonlib.explore.descent_panels import Panels
from lessonlib.explore.descent_trials import EARLY_STEPS, Trials
from lessonlib.maths import Array
from lessonlib.plots import style
from lessonlib.plots.landscape import until_out_of_view
from lessonlib.widgets import Line

FAINT_LINES = 9


class Trace:
    def __init__(
        self, panels: Panels, trials: Trials, name: str, color: str, marker: str, dashes: str
    ) -> None:
        self._panels, self._trials = panels, trials
        self._x_ends = [trials.x.min(), trials.x.max()]

        def add(ax: Axes, part: str, **styling: Any) -> Line:
            return Line(ax, f"{name} {part}", color=color, linestyle=dashes, **styling)

        end, dotted = (
            {"marker": marker, "markeredgecolor": style.INK},
            {"linewidth": 1.3, "marker": marker},
        )
        self.path = add(panels.map, "path", markersize=4, markevery=slice(40), **dotted)
        self.path_end = add(panels.map, "path end", **end)
        self.loss, self.loss_end = add(panels.loss, "loss"), add(panels.loss, "loss end", **end)
        self.earlier = add(panels.data, "earlier", alpha=0.35, linewidth=0.8)
        self.line = add(panels.data, "line")
        self.slope = add(panels.slope, "slope", markersize=3, **dotted)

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
            too_far = ~np.all(np.abs(ends - low) < 1e3 * (high - low), axis=1)
        ends[too_far] = np.nan
        self.earlier.show(self._x_ends, ends[:-1][:FAINT_LINES])
        self.line.set_data(self._x_ends, ends[-1])
        self.line.set_visible(bool(ends[-1].max() >= low and ends[-1].min() <= high))


def _follow(ax: Axes, points: Array, line: Line, end: Line) -> None:
    shown = until_out_of_view(points, ax)
    line.set_data(*shown.T)
    end.set_data(*points[-1:].T)
    end.set_visible(bool(ax.viewLim.contains(*points[-1])))
