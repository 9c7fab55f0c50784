"""Lesson 17's explorer of why the lasso gives zeros: its diamond has corners."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lessonlib.explore.parts import THIN, label
from lessonlib.explore.scales import evenly
from lessonlib.formatting import format_fixed
from lessonlib.maths import Array
from lessonlib.plots import style
from lessonlib.widgets import Explorer, Line, Marker, Scene, Shape, Slider, board

FIRST_SLOPE = 3.0
# XᵀX / n, for two standardised features with this correlation.
CURVATURE = np.array([[1, -0.4], [-0.4, 1]])

_STRETCHES, _AXES = np.linalg.eigh(CURVATURE)
_TURN = np.linspace(0, 2 * np.pi, 49)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_DIAMOND = np.array([[1.0, 0], [0, 1], [-1, 0], [0, -1]])
_CONTOUR = _CIRCLE / np.sqrt(_STRETCHES) @ _AXES.T  # where the loss is 1 above its least


def diamond_and_disc() -> Explorer:
    """Give two slopes a budget, and see where the contours first touch the lasso's and ridge's."""

    def stage() -> Scene:
        left, right = board(height=400)
        lasso = _panel(left, "lasso", "The lasso: |θ₁| + |θ₂| ≤ budget", _DIAMOND)
        ridge = _panel(right, "ridge", "Ridge: √(θ₁² + θ₂²) ≤ budget", _CIRCLE)

        def move(budget: float, second: float) -> str:
            free = np.array([FIRST_SLOPE, second])
            in_diamond, in_disc = _best_in_diamond(free, budget), _best_in_disc(free, budget)
            lasso(free, budget, in_diamond)
            ridge(free, budget, in_disc)
            if in_diamond is free:
                where = "can afford the star"
            elif in_diamond.all():
                where = f"stops on an edge, at {_pair(in_diamond)}"
            else:
                zero = "θ₂" if in_diamond[0] else "θ₁"
                where = f"stops on a corner, at {_pair(in_diamond)}, so {zero} is exactly zero"
            other = "can afford the star" if in_disc is free else f"stops at {_pair(in_disc)}"
            return (
                f"Least squares wants {_pair(free)}. With a budget of {budget:g}, the lasso "
                f"{where}. Ridge {other}."
            )

        return Scene(left, move)

    return Explorer(
        stage,
        budget=Slider("budget", evenly(0.2, 5.6, 0.05), 2.5, named=[1]),
        second=Slider("star's θ₂", evenly(-2.5, 2.5, 0.1), 1.5),
    )


def _panel(
    ax: Axes, name: str, title: str, outline: Array
) -> Callable[[Array, float, Array], None]:
    """Draw what holds still, and return the function that moves the rest."""
    label(ax, title, "θ₁ (y per SD)", "θ₂ (y per SD)", xlim=(-2.6, 6), ylim=(-3.7, 3.7))
    ax.set_aspect("equal")
    ax.axhline(0, **THIN)
    ax.axvline(0, **THIN)
    region = Shape(ax, f"{name} region", style.DATA, label="within the budget")
    rings = Line(ax, f"{name} rings", alpha=0.4, **THIN, label="contours of the loss")
    contour = Line(ax, f"{name} contour", linewidth=1.5, label="the first to touch")
    bold: dict[str, Any] = {"color": style.INK, "marker": "*", "markersize": 22}
    star = Marker(ax, f"{name} star", label="least squares", **bold)
    fit = Marker(ax, f"{name} fit", label="the best that we can afford", markersize=9)

    def show(free: Array, budget: float, best: Array) -> None:
        region.show(*(budget * outline).T)
        rings.show(*(free + np.multiply.outer([0.6, 1.2, 1.8], _CONTOUR)).transpose(2, 0, 1))
        contour.show(*(free + np.sqrt(_excess_loss(best - free)) * _CONTOUR).T)
        star.show(*free)
        fit.show(*best)

    return show


def _excess_loss(offsets: Array) -> Array:
    """How far J rises at these offsets from least squares."""
    return np.asarray(np.sum(offsets @ CURVATURE * offsets, axis=-1))


def _best_in_diamond(free: Array, budget: float) -> Array:
    """Along each edge the loss is a parabola, whose lowest point may lie beyond a corner."""
    if np.abs(free).sum() <= budget + 1e-9:
        return free
    corners = budget * _DIAMOND
    edges = np.roll(corners, -1, axis=0) - corners
    shares = np.sum((free - corners) @ CURVATURE * edges, axis=1) / _excess_loss(edges)
    # Rounded, so that a corner is not missed by a rounding error.
    lowest = corners + np.clip(shares.round(9), 0, 1)[:, np.newaxis] * edges
    return np.asarray(lowest[_excess_loss(lowest - free).argmin()])


def _best_in_disc(free: Array, budget: float) -> Array:
    """The ridge solution shortens as its penalty grows, so bisect for the one on the rim."""
    if np.hypot(*free) <= budget + 1e-9:
        return free
    pull = _STRETCHES * (free @ _AXES)
    low, high = 0, np.hypot(*pull) / budget
    for _ in range(35):
        penalty = (low + high) / 2
        along_axes = pull / (_STRETCHES + penalty)
        low, high = (penalty, high) if np.hypot(*along_axes) > budget else (low, penalty)
    return np.asarray(_AXES @ along_axes)


def _pair(theta: Array) -> str:
    # Many slopes end in an exact 5, which rounding noise would send either way.
    return "({}, {})".format(*map(format_fixed, theta.round(8)))
