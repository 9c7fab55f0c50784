"""Lesson 04's explorer of one descent, step by step."""

import numpy as np

from lessonlib.explore.descent_trials import OPENING_RATE, Trials, steps_to_draw
from lessonlib.explore.inputs import OptionalData, Points
from lessonlib.explore.parts import DASHED, WanderingLine, draw_map, heights
from lessonlib.explore.scales import across, counts, rounded, span
from lessonlib.explore.words import clean_gradient, pair, parameters
from lessonlib.formatting import format_number
from lessonlib.plots import style
from lessonlib.widgets import Drag, Explorer, Line, Marker, Scene, Slider, board

MOST_STEPS = 10**9


def descent_steps(X: OptionalData = None, y: OptionalData = None) -> Explorer:
    """Play, pause and step through a descent. Click the contours to choose where it starts."""
    points = Points.read(X, y).near_zero()
    bowl, rate = points.bowl, Trials(points.x, points.y, standardised=False).rates[OPENING_RATE]
    reach = 0.6 * points.steepness * np.array([bowl.column_sizes[1], 1])
    intercepts, slopes = (
        across(min(0, best - side), max(0, best + side))
        for best, side in zip(bowl.minimum, reach, strict=True)
    )
    enough = rounded(np.clip(14 / (rate * bowl.curvatures[0]), 20, MOST_STEPS), 1)
    steps = counts(0, int(enough[0]), 121)

    def stage() -> Scene:
        left, right = board(height=360, widths=[4, 3])
        window = span(intercepts, margin=0.04), span(slopes, margin=0.04)
        draw_map(left, points, f"The path of descent, with α = {rate:g}", *window)
        points.draw(right, "The line that it stands for", ylim=span(points.y, margin=0.8))
        ends = right.get_xlim()
        right.plot(ends, heights(bowl.minimum, ends), label="the best line", **DASHED)
        path = Line(left, "path", linewidth=1.3, marker="o", markersize=4, markevery=slice(20))
        start = Marker(
            left,
            "start",
            color=style.INK,
            marker="s",
            markersize=8,
            label="start (click to move it)",
        )
        here = Marker(left, "here", label="θ now")
        line = WanderingLine(right, "line")

        def move(step: int, intercept: float, slope: float) -> str:
            first = np.array([intercept, slope])
            path.show(*bowl.theta_after(steps_to_draw(step), rate, first).T)
            theta, following = bowl.theta_after([step, step + 1], rate, first)
            start.show(*first)
            here.show(*theta)
            line.place(theta)
            now = f"Step {step:,}: θ = {parameters(theta, bowl)} and J = "
            if bowl.is_minimum(theta):
                return f"{now}{format_number(points.floor)}. It has arrived at the minimum."
            loss, next_loss = bowl.height([theta, following])
            return (
                f"{now}{format_number(loss)}, against {format_number(points.floor)} at the "
                f"minimum. The next step subtracts α∇J = {rate:g} × "
                f"{pair(clean_gradient(theta, bowl))}, which takes "
                f"{format_number(loss - next_loss)} off J."
            )

        return Scene(left, move, drag=Drag(left, "intercept", "slope"))

    return Explorer(
        stage,
        step=Slider("step", steps, wide=True, plays=True, named=[1, 2, 3, 4, 5, 200]),
        intercept=Slider("start θ₀", intercepts, 0, named=[bowl.minimum[0]]),
        slope=Slider("start θ₁", slopes, 0, named=[bowl.minimum[1]]),
    )
