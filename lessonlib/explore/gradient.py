"""The explorer of lesson 03."""

from functools import partial

import numpy as np

from lessonlib.explore.inputs import OptionalData, Points
from lessonlib.explore.parts import STICK, WanderingLine, draw_map, heights
from lessonlib.explore.scales import evenly, round_step, span
from lessonlib.explore.words import clean_gradient, pair
from lessonlib.formatting import format_fixed, format_number
from lessonlib.maths import Array
from lessonlib.widgets import (
    Drag,
    Explorer,
    Line,
    Marker,
    Scene,
    Shape,
    Slider,
    Switch,
    board,
)

_HALF_WIDTHS = 66, 50  # of the map, in stops
_LONGEST_ARROW = 45


def gradient_arrow(X: OptionalData = None, y: OptionalData = None) -> Explorer:
    """Drag a point over the contours of J, and see which way the gradient says is downhill."""
    original = Points.read(X, y).near_zero()
    factor = 10.0 ** (round(np.log10(original.bowl.column_sizes[1]) - 0.25) or 1)
    operation = f"÷ {factor:,.10g}" if factor > 1 else f"× {1 / factor:,.10g}"
    versions = {False: original, True: original.in_units(factor)}

    def stops(rescaled: bool, side: int) -> Array:
        """One step serves both sides, since only on equal scales does a right angle look right."""
        points, count = versions[rescaled], _HALF_WIDTHS[side]
        step = round_step(0.9 * points.steepness / _HALF_WIDTHS[1])
        middle = round(points.bowl.minimum[side] / step)
        return evenly(step * (middle - count), step * (middle + count), step)

    def stage(rescaled: bool) -> Scene:
        points, sides = versions[rescaled], [stops(rescaled, side) for side in (0, 1)]
        bowl, (xs, ys), step = points.bowl, points.marked, sides[0][1] - sides[0][0]
        left, right = board(height=370, widths=[4, 3])
        window = (span(side, margin=2 / len(side)) for side in sides)
        draw_map(left, points, "Downhill, at right angles to the contour", *window)
        left.set_aspect("equal")
        points.draw(right, "The line, and its residuals", ylim=span(points.y, margin=0.8))
        ring = Line(left, "ring", label="contour through your θ", **STICK)
        shaft = Line(left, "arrow", linewidth=3, label="−∇J", solid_capstyle="butt")
        head = Shape(left, "head", alpha=1, zorder=2.2)
        here = Marker(left, "here", label="your θ (drag it)")
        line, sticks = WanderingLine(right, "line"), Line(right, "sticks", **STICK)
        steepest = max(
            np.hypot(*bowl.gradient([a, b])) for a in sides[0][[0, -1]] for b in sides[1][[0, -1]]
        )

        def move(intercept: float, slope: float) -> str:
            theta = np.array([intercept, slope])
            gradient, loss = clean_gradient(theta, bowl), float(bowl.height(theta))
            size = float(np.hypot(*gradient))
            # The root keeps a gentle slope's arrow long enough to see.
            down = -gradient / (size or 1) * step
            neck = theta + down * (3 + (_LONGEST_ARROW - 3) * np.sqrt(size / steepest))
            aside = 2 * down[::-1] * [1, -1]
            shaft.show(*np.transpose([theta, neck]))
            head.show(*np.transpose([neck + aside, neck + 5 * down, neck - aside]))
            ring.show(*bowl.contour(loss, 241).T)
            here.show(*theta)
            line.place(theta)
            sticks.show_sticks(xs, heights(theta, xs), ys)
            reading = _reading(gradient, bowl.minimum - theta)
            return f"At θ = {pair(theta)}, J = {format_number(loss)}. {reading}"

        return Scene(left, move, drag=Drag(left, "intercept", "slope"))

    def named(rescaled: bool, side: int) -> list[float]:
        """The star, and lesson 03's first line."""
        return [versions[rescaled].bowl.minimum[side], (100, 10 * factor if rescaled else 10)[side]]

    def slider(name: str, side: int) -> Slider:
        return Slider(
            name, partial(stops, side=side), opening[side], named=partial(named, side=side)
        )

    opening = original.bowl.minimum + original.steepness * np.array([0.85, -0.45])
    return Explorer(
        stage,
        slope=slider("slope θ₁", 1),
        intercept=slider("intercept θ₀", 0),
        rescaled=Switch("feature", {"as given": False, operation: True}),
    )


def _reading(gradient: Array, to_minimum: Array) -> str:
    lengths = np.hypot(*gradient) * np.hypot(*to_minimum)
    if lengths == 0:
        return "∇J is zero: the ground is level."
    verbs = ["lower" if entry > 0 else "raise" for entry in gradient]
    angle = np.degrees(np.arccos(np.clip(-gradient @ to_minimum / lengths, -1, 1)))
    return (
        f"∇J = {pair(gradient)}, so to go downhill, {verbs[0]} the intercept and {verbs[1]} the "
        f"slope. That heading misses the minimum by {format_fixed(angle, 0)}°."
    )
