"""The explorers of lesson 04."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Text
from numpy.typing import ArrayLike

from lessonlib import data
from lessonlib.data.inputs import read_observations
from lessonlib.explore.descent_learner import MOST_STEPS, learners_run
from lessonlib.explore.descent_panels import NOTE_LOOK, descent_panels
from lessonlib.explore.descent_trace import Trace
from lessonlib.explore.descent_trials import OPENING_RATE, STEP_STOPS, Trials, steps_to_draw
from lessonlib.plots import style
from lessonlib.widgets import Explorer, Scene, Slider, Switch


def learning_rate(
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    gradient: Callable[..., Any] | None = None,
) -> Explorer:
    """Drag α and watch gradient descent, on the houses or on one feature X and a target y.

    Given your own `gradient(X, y, theta)`, it draws your path beside the right one.
    """
    if gradient is not None and not callable(gradient):
        raise TypeError("gradient must be a function. Pass its name, with no brackets after it.")
    if (X is None) != (y is None):
        raise ValueError("Pass both X and y, or neither to use the houses.")
    observed = read_observations(*(data.houses() if X is None or y is None else (X, y)))
    names = (*observed.features.names, observed.target)
    if len(names) != 2:
        raise ValueError(f"The picture has room for one feature, but X has {len(names) - 1}.")
    x = observed.features.values[:, 0]
    if np.ptp(x) == 0:
        raise ValueError(f"Column {names[0]!r} is constant, so there is no slope to find.")
    if not observed.y.any():
        raise ValueError(f"Column {names[1]!r} is all zeros, so descent starts at the minimum.")
    trials = {scaled: Trials(x, observed.y, scaled) for scaled in (False, True)}
    steps = [stop for stop in STEP_STOPS if gradient is None or stop <= MOST_STEPS]
    controls: dict[str, Slider | Switch] = {
        "alpha": Slider(
            "α", lambda standardised: trials[standardised].rates, OPENING_RATE, wide=True
        ),
        "standardised": Switch("feature", {"raw": False, "standardised": True}),
        "steps": Slider("steps", steps, steps.index(200), format=","),
    }
    return Explorer(controls, lambda standardised: _scene(trials[standardised], names, gradient))


def _scene(trials: Trials, names: tuple[str, ...], gradient: Callable[..., Any] | None) -> Scene:
    x_name, y_name = names
    panels = descent_panels(trials, x_name, y_name)
    (pointer,) = panels.ruler.plot([0], [1.0], "v", color=style.INK, markersize=10, clip_on=False)
    right = Trace(panels, trials, style.MODEL, "o", "-")
    theirs = Trace(panels, trials, style.GREEN, "s", "--") if gradient else None
    path_note = _note(panels.map, "descent has left the map")
    line_note = _note(panels.data, "the line is off the chart")

    def move(alpha: float, steps: int) -> str:
        pointer.set_xdata([trials.rates.index(alpha)])
        drawn = steps_to_draw(steps)
        right.show(drawn, trials.run(alpha, drawn)[0])
        path_note.set_visible(not right.path_end.get_visible())
        line_note.set_visible(not right.line.get_visible())
        if gradient is None or theirs is None:
            return trials.sentence(alpha, steps, with_advice=True)
        thetas, sentence = learners_run(gradient, trials, alpha, steps)
        theirs.show(np.arange(len(thetas)), thetas)
        return f"{trials.sentence(alpha, steps, with_advice=False)} {sentence}"

    alt = (
        "Gradient descent at one learning rate, in four panels: its path on the contours of the "
        f"loss, the loss at each step, the fitted line of {y_name} against {x_name}, and the slope "
        "over the first steps."
    )
    moving = [pointer, *right.artists, *(theirs.artists if theirs else []), path_note, line_note]
    return Scene(panels.picture, moving, move, alt)


def _note(ax: Axes, text: str) -> Text:
    return ax.text(0.5, 0.9, text, transform=ax.transAxes, backgroundcolor="white", **NOTE_LOOK)
