"""Lesson 11's explorers of the model: its curve, and its boundary while it trains."""

from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from lessonlib import data, maths
from lessonlib.data.inputs import Observations, read_labelled
from lessonlib.explore.inputs import OptionalData, Points, note_sample, read, rows_to_draw, shorten
from lessonlib.explore.parts import THIN, heights, label
from lessonlib.explore.scales import across, counts, evenly, round_step, span
from lessonlib.explore.words import pair, plus
from lessonlib.formatting import format_fixed, format_number
from lessonlib.maths import Array
from lessonlib.plots import style
from lessonlib.plots.fits import dots
from lessonlib.widgets import Explorer, Line, Marker, Scene, Shape, Slider, board

BINS, STEPS, RATE, START = 12, 300, 1, (0, -1, 1)


def read_tumours(X: OptionalData, y: OptionalData, *usual: str, width: int | None) -> Observations:
    """The learner's features and two labels, or else these measurements of the tumours."""

    def tumours() -> tuple[Any, Any]:
        cells, malignant = data.breast_cancer()
        return cells[list(usual)], malignant.map({0: "benign", 1: "malignant"})

    return read(X, y, tumours, width, read_labelled)


def class_names(observed: Observations) -> list[str]:
    return [
        shorten(name if isinstance(name, str) else f"{observed.target} = {name}")
        for name in observed.classes
    ]


def sigmoid(X: OptionalData = None, y: OptionalData = None) -> Explorer:
    """Shape a sigmoid by hand, to follow the share of rows that have one of two labels."""
    observed = read_tumours(X, y, "mean radius", width=1)
    points, yes = Points.of(observed), class_names(observed)[1]
    x, labels, step = points.x, points.y, round_step(points.x.std() / 4)
    middle, xlim = step * round(x.mean() / step), span(x, margin=0.04)
    slopes, grid = across(-7 / x.std(), 7 / x.std(), 161), np.linspace(*xlim, 160)
    groups = np.array_split(np.argsort(x), min(BINS, max(len(x) // 4, 1)))

    def stage() -> Scene:
        left, right = board(widths=[2, 3])
        label(
            left,
            "The score is a straight line",
            points.x_name,
            "score z",
            xlim=xlim,
            ylim=(-12, 12),
        )
        left.axhline(0, **THIN)
        points.draw(right, "The sigmoid bends it into a probability", xlim=xlim, ylim=(-0.1, 1.06))
        right.set_ylabel(f"probability of {yes}", parse_math=False)
        right.axhline(0.5, **THIN)
        shares = np.transpose([(x[rows].mean(), labels[rows].mean()) for rows in groups])
        right.plot(*shares, "s", color=style.INK, markersize=5, label="share among similar rows")
        score, curve = Line(left, "score"), Line(right, "curve", label="your model")
        edges = [
            Marker(left, "zero", marker="D", markersize=8),
            Marker(right, "half", marker="D", markersize=8, label="its boundary"),
        ]

        def move(slope: float, intercept: float) -> str:
            score.show(grid, z := heights([intercept, slope], grid - middle))
            curve.show(grid, maths.sigmoid(z))
            boundary = middle - intercept / slope if slope else np.nan
            for edge, height in zip(edges, [0, 0.5], strict=True):
                edge.show(boundary, height)
            loss = maths.log_loss_of_scores(labels, heights([intercept, slope], x - middle))
            level = format_fixed(float(maths.sigmoid(intercept)))
            shape = f"With no slope, the probability is always {level}"
            if slope:
                way = "rises" if slope > 0 else "falls"
                shape = f"The probability {way} through a half at x = {format_number(boundary, 4)}"
            return (
                f"z = {format_number(intercept)} {plus(slope)}(x {plus(-middle)}). {shape}. The "
                f"loss is {format_fixed(loss, 3)}; always saying a half would score "
                f"{format_fixed(np.log(2), 3)}."
            )

        return Scene(left, move)

    best = -0.8, 1.025  # on the tumours
    return Explorer(
        stage,
        slope=Slider("slope θ₁", slopes, 1 / x.std(), named=[0, best[1]]),
        intercept=Slider("intercept θ₀", evenly(-6, 6, 0.1), 1, named=[0, best[0]]),
    )


def boundary(X: OptionalData = None, y: OptionalData = None) -> Explorer:
    """Play through the training of a classifier with two features, and watch its boundary."""
    observed = read_tumours(X, y, "mean radius", "mean texture", width=2)
    z, labels, names = (
        maths.standardise(observed.features.values),
        observed.y,
        class_names(observed),
    )
    design, steps = maths.design_matrix(z), counts(0, STEPS, 121)
    descent = maths.descend(partial(maths.logistic_gradient, design, labels), START, RATE)
    thetas = np.array(list(islice(descent, STEPS + 1)))[steps]
    losses = [maths.log_loss_of_scores(labels, design @ theta) for theta in thetas]

    def stage() -> Scene:
        left, right = board(height=370, widths=[3, 2])
        rows = rows_to_draw(*z.T)
        for value, (name, styling) in enumerate(zip(names, style.POINT_STYLES, strict=False)):
            left.plot(*z[rows][labels[rows] == value].T, label=name, **styling, **dots(len(rows)))
        note_sample(left, len(rows), len(z))
        axes = [f"{shorten(name)} (SDs)" for name in observed.features.names]
        label(
            left,
            "The boundary while it trains",
            *axes,
            xlim=span(z[:, 0], margin=0.05),
            ylim=span(z[:, 1], margin=0.05),
        )
        right.set_xscale("symlog", linthresh=1, linscale=0.4)
        view = {
            "xlim": (-0.2, 1.3 * STEPS),
            "ylim": (0, 1.08 * max(losses)),
            "xticks": [0, 1, 10, 100],
        }
        label(right, "The loss", "step", "log loss (no unit)", **view)
        right.plot(steps, losses, color=style.PALE)
        side = Shape(left, "side", style.ORANGE, alpha=0.12)
        line = Line(left, "boundary", label="probability 0.5")
        fringes = Line(left, "fringes", linewidth=1, linestyle="--", label="0.1 and 0.9")
        curve, now = Line(right, "losses"), Marker(right, "now")
        far = 3 * np.abs(z).max()

        def move(step: int) -> str:
            stop = steps.index(step)
            theta = thetas[stop]
            ends = _where_score_is(theta, np.array([0, -np.log(9), np.log(9)]), far)
            beyond = ends[:, 0] + (far * theta[1:] / np.hypot(*theta[1:]))[:, np.newaxis]
            line.show(*ends[:, 0])
            fringes.show(*ends[:, 1:])
            side.show(*np.hstack([ends[:, 0], beyond[:, ::-1]]))
            curve.show(steps[: stop + 1], losses[: stop + 1])
            now.show(step, losses[stop])
            right_side = np.mean((design @ theta >= 0) == labels)
            return (
                f"Step {step}: θ = {pair(theta.round(2))} and the log loss is "
                f"{format_fixed(losses[stop], 3)}. The shaded side is called {names[1]}, and "
                f"{right_side:.0%} of the rows are on their own side."
            )

        return Scene(left, move)

    return Explorer(stage, step=Slider("step", steps, wide=True, plays=True, named=range(14)))


def _where_score_is(theta: Array, scores: Array, far: float) -> Array:
    """The ends of a long line for each score, indexed by coordinate, then score, then end."""
    slopes = theta[1:]
    middles = np.outer(slopes, scores - theta[0]) / (slopes @ slopes)
    along = np.outer(slopes[::-1] * [1, -1] / np.hypot(*slopes), [-far, far])
    return np.asarray(middles[:, :, np.newaxis] + along[:, np.newaxis])
