"""The explorers of lesson 02."""

from functools import lru_cache

import numpy as np

from lessonlib import maths
from lessonlib.explore.inputs import OptionalData, Points
from lessonlib.explore.parts import (
    STICK,
    StraightLine,
    WanderingLine,
    draw_map,
    heights,
    label,
)
from lessonlib.explore.scales import across, evenly, span
from lessonlib.explore.words import formula
from lessonlib.formatting import format_fixed, format_number
from lessonlib.maths import Array
from lessonlib.plots import style
from lessonlib.widgets import Drag, Explorer, Line, Marker, Scene, Shape, Slider, board


def squares(X: OptionalData = None, y: OptionalData = None) -> Explorer:
    """Drag a point over the bowl of J, and watch its line and its squared residuals."""
    points = Points.read(X, y).near_zero()
    bowl, (xs, ys) = points.bowl, points.marked
    reach = 1.05 * points.steepness * np.array([bowl.column_sizes[1], 1])
    intercepts, slopes = (
        across(low, high, 161)
        for low, high in np.transpose([bowl.minimum - reach, bowl.minimum + reach])
    )

    def stage() -> Scene:
        left, right = board()
        limits = {"xlim": span(points.x, margin=0.3), "ylim": span(points.y, margin=0.45)}
        points.draw(left, "A square on each residual", **limits)
        window = span(intercepts, margin=0.02), span(slopes, margin=0.02)
        draw_map(right, points, "The same line, as a point on the bowl", *window)
        boxes = Shape(left, "squares", style.ORANGE, linewidth=1.2, label="squared residual")
        sticks = Line(left, "sticks", **STICK)
        line = WanderingLine(left, "line")
        ring = Line(right, "ring", linewidth=1, label="lines with the same J")
        here = Marker(right, "here", label="your line (drag it)")

        def move(intercept: float, slope: float) -> str:
            theta = np.array([intercept, slope])
            r, loss = ys - heights(theta, xs), float(bowl.height(theta))
            per_x, per_y = np.diag(left.transData.get_matrix())[:2]  # pixels
            boxes.show_boxes(
                xs, xs + np.abs(r) * per_y / per_x, np.minimum(ys, ys - r), np.maximum(ys, ys - r)
            )
            sticks.show_sticks(xs, ys - r, ys)
            line.place(theta)
            ring.show(*bowl.contour(loss, 121).T)
            here.show(*theta)
            largest = np.max((points.y - points.design @ theta) ** 2) / (len(points.y) * loss or 1)
            return (
                f"{formula(theta)}. The squares have an average area of J = {format_number(loss)}, "
                f"and the largest is {largest:.0%} of their total. At the bottom of the bowl, J = "
                f"{format_number(points.floor)}."
            )

        return Scene(left, move, drag=Drag(right, "intercept", "slope"))

    opening = bowl.minimum + reach * [0.45, -0.55] * [1, np.sign(points.x.mean()) or 1]
    return Explorer(
        stage,
        slope=Slider("slope θ₁", slopes, opening[1], named=[bowl.minimum[1]]),
        intercept=Slider("intercept θ₀", intercepts, opening[0], named=[bowl.minimum[0]]),
    )


def outlier() -> Explorer:
    """Drag one of the five houses, and compare the lines of least MSE and least MAE."""
    houses, moved, probe = Points.read(None, None), 2, 20
    others = Points(
        np.delete(houses.x, moved), np.delete(houses.y, moved), houses.x_name, houses.y_name
    )
    prices, areas = evenly(0, 1200, 10), evenly(5, 50, 0.5)
    stylings = {"MSE": style.LINE_STYLES[0], "MAE": style.LINE_STYLES[1]}

    @lru_cache(maxsize=2)
    def fits(area: float) -> dict[str, Array]:
        """Each loss's best θ, with a row for each price."""
        x = np.r_[others.x, area]
        targets = np.column_stack([np.tile(others.y, (len(prices), 1)), prices])
        by_squares = targets @ np.linalg.pinv(maths.design_matrix(x)).T
        return {"MSE": by_squares, "MAE": _least_absolute(x, targets)}

    def stage() -> Scene:
        left, right = board(widths=[3, 2])
        limits = {"xlim": span(areas, margin=0.03), "ylim": span(prices, margin=0.04)}
        others.draw(left, "One house is yours to move", **limits)
        view = {"xlim": span(prices, margin=0.03), "ylim": (280, 640)}
        ylabel = f"prediction at area {probe} ($1,000)"
        label(right, "How hard it pulls", "its price ($1,000)", ylabel, **view)
        lines = {
            n: StraightLine(left, n, label=f"least {n}", **styling)
            for n, styling in stylings.items()
        }
        pulls = {n: Line(right, f"{n} pull", **styling) for n, styling in stylings.items()}
        nows = {
            n: Marker(right, f"{n} now", color=styling["color"]) for n, styling in stylings.items()
        }
        house = Marker(left, "house", color=style.INK, marker="D", label="your house (drag it)")

        def move(price: float, area: float) -> str:
            house.show(area, price)
            row, says = prices.searchsorted(price), []
            for name, thetas in fits(area).items():
                forecasts = thetas @ [1, probe]
                lines[name].place(thetas[row])
                pulls[name].show(prices, forecasts)
                nows[name].show(price, forecasts[row])
                says.append(
                    f"Least {name} gives {formula(thetas[row].round(1))}, and prices an area of "
                    f"{probe} at {format_fixed(forecasts[row], 0)}."
                )
            alone = float(others.bowl.minimum @ [1, probe])
            return (
                f"{' '.join(says)} The other four houses alone would say {format_fixed(alone, 0)}."
            )

        return Scene(left, move, drag=Drag(left, "area", "price"))

    return Explorer(
        stage,
        price=Slider("its price", prices, houses.y[moved]),
        area=Slider("its area", areas, houses.x[moved]),
    )


def _least_absolute(x: Array, targets: Array) -> Array:
    """The best θ for each row of targets. It passes through two points, so try every pair."""
    a, b = np.nonzero(np.less.outer(x, x))
    slopes = (targets[:, b] - targets[:, a]) / (x[b] - x[a])
    thetas = np.stack([targets[:, a] - slopes * x[a], slopes], axis=-1)
    errors = np.abs(heights(thetas, x) - targets[:, np.newaxis]).sum(axis=-1)
    return np.asarray(thetas[np.arange(len(targets)), errors.round(6).argmin(axis=1)])
