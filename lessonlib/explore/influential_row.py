"""Lesson 08's explorer of leverage and influence."""

import numpy as np
import pandas as pd

from lessonlib.explore.inputs import OptionalData, Points
from lessonlib.explore.parts import DASHED, StraightLine, heights, label
from lessonlib.explore.scales import across, span
from lessonlib.formatting import format_fixed, format_number
from lessonlib.maths import Array
from lessonlib.plots import style
from lessonlib.widgets import Drag, Explorer, Line, Marker, Scene, Shape, Slider, board


def influence(X: OptionalData = None, y: OptionalData = None) -> Explorer:
    """Drag one extra point, and watch the line, its leverage, its Cook's distance and R²."""
    points = Points.read(X, y, _twenty_healthy, rows=4)
    x, targets, rows = points.x, points.y, len(points.x) + 1
    before, score = points.bowl.minimum, 1 - points.floor / targets.var()
    xs = across(x.min() - 0.25 * np.ptp(x), x.max() + 1.3 * np.ptp(x), 121)
    ys = across(*span(targets, heights(before, xs[[0, -1]]), margin=0.15), 121)
    gauges = {  # the top of each scale, and a value to compare with
        "Its leverage": (1, 2 / rows, "an average row"),
        "Its Cook's distance": (2, 4 / rows, "4/n"),
        "R²": (1, score, "without it"),
    }

    def stage() -> Scene:
        left, *dials = board("ab;ac;ad", height=360, widths=[2, 1])
        limits = {"xlim": span(xs, margin=0.03), "ylim": span(ys, margin=0.03)}
        points.draw(left, "One extra point, and what it does to the line", **limits)
        left.plot(xs[[0, -1]], heights(before, xs[[0, -1]]), label="without it", **DASHED)
        bars = []
        for ax, (title, (top, mark, meaning)) in zip(dials, gauges.items(), strict=True):
            label(ax, f"{title} (dashed: {meaning})", "", "", xlim=(0, top), ylim=(0, 1), yticks=[])
            ax.title.set_fontsize(11)
            bars.append(Shape(ax, title, alpha=0.8))
            Line(ax, f"{title} mark", **DASHED).show(mark, [0, 1])
        dials[1].set_xticks([0, 0.5, 1, 1.5, 2], ["0", "0.5", "1", "1.5", "2 or more"])
        line = StraightLine(left, "line", label="with it")
        extra = Marker(
            left, "extra", color=style.INK, marker="D", label="the extra point (drag it)"
        )

        def move(y: float, x: float) -> str:
            theta, leverage, distance, r_squared = _with_one_more(points, x, y)
            extra.show(x, y)
            line.place(theta)
            for bar, value in zip(bars, [leverage, distance, r_squared], strict=True):
                bar.show_boxes(0, value, 0.2, 0.8)
            return (
                f"The point has leverage {format_fixed(leverage)} and Cook's distance "
                f"{format_fixed(distance)}, {'above' if distance > 4 / rows else 'within'} the "
                f"rule of thumb. It takes the slope from {format_number(before[1])} to "
                f"{format_number(theta[1])}, and R² from {format_fixed(score)} to "
                f"{format_fixed(r_squared)}."
            )

        return Scene(left, move, drag=Drag(left, "x", "y"))

    return Explorer(
        stage,
        y=Slider(
            "its y",
            ys,
            targets.mean() + 2.5 * targets.std(),
            named=heights(before, [x.mean(), xs[-1]]),
        ),
        x=Slider("its x", xs, x.mean()),
    )


def _with_one_more(points: Points, x: float, y: float) -> tuple[Array, float, float, float]:
    """θ, the new row's leverage and Cook's distance, and R², with no pass over the other rows."""
    bowl, n, row = points.bowl, len(points.x), np.array([1, x])
    pull = bowl.directions @ (row @ bowl.directions / bowl.curvatures) * 2 / n  # (XᵀX)⁻¹ row
    reach, miss = row @ pull, y - row @ bowl.minimum
    # The line moves towards the new row, which leaves it only a part of its miss.
    residual, leverage = miss / (1 + reach), reach / (1 + reach)
    ss_res = n * points.floor + miss * residual
    ss_tot = n * bowl.target_spread**2 + (y - points.mean_y) ** 2 * n / (n + 1)
    is_exact = ss_res < 1e-18 * ss_tot  # when the residuals are only rounding
    distance = 0 if is_exact else miss**2 * leverage / (2 * ss_res / (n - 1))
    return bowl.minimum + pull * residual, leverage, distance, 1 - ss_res / ss_tot


def _twenty_healthy() -> tuple[pd.Series[float], pd.Series[float]]:
    x = np.linspace(1, 10, 20)
    y = 5 + 2 * x + np.random.default_rng(8).normal(0, 2, len(x))
    return pd.Series(x, name="x (no unit)"), pd.Series(y, name="y (no unit)")
