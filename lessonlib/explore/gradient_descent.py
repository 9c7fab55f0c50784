"""Lesson 04's explorer of the learning rate."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lessonlib.explore.descent_panels import descent_panels
from lessonlib.explore.descent_trace import Trace
from lessonlib.explore.descent_trials import (
    MOST_STEPS,
    OPENING_RATE,
    STEP_STOPS,
    Trials,
    steps_to_draw,
)
from lessonlib.explore.inputs import OptionalData, Points
from lessonlib.plots import style
from lessonlib.widgets import Explorer, Line, Scene, Slider, Switch, Words
lazy from lessonlib.explore.descent_learner import LearnersRun


def learning_rate(
    X: OptionalData = None,
    y: OptionalData = None,
    *,
    gradient: Callable[..., Any] | None = None,
) -> Explorer:
    """Drag α and watch gradient descent, on the houses or on one feature X and a target y.

    Given your own `gradient(X, y, theta)`, it draws your path beside the right one.
    """
    if gradient is not None and not callable(gradient):
        raise TypeError("gradient must be a function. Pass its name, with no brackets after it.")
    points = Points.read(X, y, rows=None)
    if not points.y.any():
        raise ValueError(
            f"Column {points.y_name!r} is all zeros, so descent starts at the minimum."
        )
    trials = {scaled: Trials(points.x, points.y, scaled) for scaled in (False, True)}
    opening = trials[False].rates[OPENING_RATE]
    steps = [stop for stop in STEP_STOPS if gradient is None or stop <= MOST_STEPS]

    def rates(standardised: bool) -> list[float]:
        return trials[standardised].rates

    return Explorer(
        lambda standardised: _scene(trials[standardised], points, gradient),
        alpha=Slider("α", rates, opening, "g", wide=True, named=rates),
        standardised=Switch("feature", {"raw": False, "standardised": True}),
        steps=Slider("steps", steps, 200, named=[5, 10, 10_000]),
    )


def _scene(trials: Trials, points: Points, gradient: Callable[..., Any] | None) -> Scene:
    x_name, y_name = points.x_name, points.y_name
    panels = descent_panels(trials, points)
    pointer = Line(
        panels.ruler, "pointer", marker="v", color=style.INK, markersize=10, clip_on=False
    )
    right = Trace(panels, trials, "right", style.MODEL, "o", "-")
    theirs = Trace(panels, trials, "their", style.GREEN, "s", "--") if gradient else None
    runs = _learners_runs(gradient, trials) if gradient else {}
    path_note = Words(panels.map, "path note", 0.5, 0.9, backgroundcolor="white")
    line_note = Words(panels.data, "line note", 0.5, 0.9, backgroundcolor="white")

    def move(alpha: float, steps: int) -> str:
        pointer.show(trials.rates.index(alpha), 1)
        drawn = steps_to_draw(steps)
        right.show(drawn, trials.run(alpha, drawn)[0])
        if theirs is None:
            path_note.show("" if right.path_end.get_visible() else "descent has left the map")
            line_note.show("" if right.line.get_visible() else "the line is off the chart")
            return trials.sentence(alpha, steps, with_advice=True)
        thetas, sentence = runs[alpha].after(steps)
        theirs.show(np.arange(len(thetas)), thetas)
        path_note.show(_whose(right.path_end, theirs.path_end, "run", "left the map"))
        line_note.show(_whose(right.line, theirs.line, "line", "left the chart"))
        if len(thetas) == 1:  # it took no step, and the reason needs all the room
            return sentence
        return f"{trials.sentence(alpha, steps, with_advice=False)} {sentence}"

    alt = (
        "Gradient descent at one learning rate, in four panels: its path on the contours of the "
        f"loss, the loss at each step, the fitted line of {y_name} against {x_name}, and the slope "
        "over the first steps."
    )
    return Scene(panels.map, move, alt=alt)


def _learners_runs(gradient: Callable[..., Any], trials: Trials) -> dict[float, LearnersRun]:
    return {rate: LearnersRun(gradient, trials, rate) for rate in trials.rates}


def _whose(right: Line, theirs: Line, noun: str, fate: str) -> str:
    """Which of the two marks is out of view, if either is."""
    if right.get_visible():
        return "" if theirs.get_visible() else f"your {noun} {fate}"
    return f"the correct {noun} {fate}" if theirs.get_visible() else f"both {noun}s {fate}"
