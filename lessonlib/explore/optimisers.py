"""The explorer of lesson 12."""

from itertools import islice

import numpy as np
import pandas as pd

from lessonlib import maths
from lessonlib.explore.inputs import OptionalData, Points
from lessonlib.explore.parts import draw_map
from lessonlib.explore.scales import counts, growing, span
from lessonlib.explore.words import counted
from lessonlib.formatting import format_number
from lessonlib.maths import Array
from lessonlib.plots import style
from lessonlib.plots.landscape import until_out_of_view
from lessonlib.widgets import Explorer, Line, Marker, Scene, Slider, Words, board

STEPS, LARGEST_BATCH = 100, 1000
RULES = {"Plain": maths.plain, "Momentum": maths.momentum, "Adam": maths.adam}


def optimiser_race(X: OptionalData = None, y: OptionalData = None) -> Explorer:
    """Plain descent, momentum and Adam side by side, with one α and the very same batches."""
    points = _in_modest_units(Points.read(X, y, _thousand_houses).near_zero())
    bowl, rows = points.bowl, len(points.x)
    rates = growing(bowl.rate_limit / 200, 2.5 * bowl.rate_limit, 91)
    sizes = counts(1, min(rows, LARGEST_BATCH), 41)
    reach = points.steepness * np.array([bowl.column_sizes[1], 1])
    start = bowl.minimum + reach * [0.25 * (np.sign(points.x.mean()) or 1), -0.95]

    def stage() -> Scene:
        panels, runs = board("abc", height=350), _every_run(points, start, rates, sizes)
        window = [
            span(best - 0.75 * side, best + 0.75 * side, first)
            for best, side, first in zip(bowl.minimum, reach, start, strict=True)
        ]
        marks = {}
        for name, ax in zip(RULES, panels, strict=True):
            draw_map(ax, points, name, *window)
            ax.yaxis.label.set_visible(ax is panels[0])
            ax.plot(*start, "s", color=style.INK, label="start")
            note = Words(ax, f"{name} note", 0.5, 0.94, backgroundcolor="white")
            marks[name] = (
                Line(ax, name, linewidth=1.2),
                Marker(ax, f"{name} now", markersize=8, label="θ now"),
                note,
            )

        def move(alpha: float, batch_size: int, step: int) -> str:
            says = []
            for (name, (path, now, note)), ax in zip(marks.items(), panels, strict=True):
                thetas = runs[name][: step + 1, rates.searchsorted(alpha), sizes.index(batch_size)]
                path.show(*until_out_of_view(thetas, ax).T)
                now.show(*thetas[-1])
                note.show("" if ax.viewLim.contains(*thetas[-1]) else "off the map")
                with np.errstate(over="ignore", invalid="ignore"):
                    loss = float(bowl.height(thetas[-1]))
                is_sane = loss < 1e3 * bowl.height(start)
                says.append(
                    f"{name} "
                    f"{f'has a loss of {format_number(loss)}' if is_sane else 'has diverged'}"
                )
            return (
                f"After {counted(step, 'step')} of {counted(batch_size, 'row')} each, with α = "
                f"{alpha:g}: {says[0].lower()}, {says[1].lower()}, and {says[2]}. The least "
                f"possible loss is {format_number(points.floor)}."
            )

        return Scene(panels[0], move, alt=_ALT)

    return Explorer(
        stage,
        # At these named rates none diverges, then plain descent does, then momentum too.
        alpha=Slider(
            "α",
            rates,
            bowl.rate_limit / 6,
            wide=True,
            named=bowl.rate_limit * np.array([0.9, 1.4, 2.1]),
        ),
        batch_size=Slider("batch size", sizes, sizes[-1]),
        step=Slider("step", range(STEPS + 1), STEPS, plays=True, named=range(0, STEPS, 10)),
    )


_ALT = "The paths of plain descent, momentum and Adam, side by side on the contours of the loss."


def _every_run(points: Points, start: Array, rates: Array, sizes: list[int]) -> dict[str, Array]:
    """Each optimiser's θ, by step, rate and batch size.

    The rules act entry by entry, so all the runs can descend together as one long θ.
    """
    shape = len(rates), len(sizes), 2
    # A batch's gradient is Hθ + c. These are by step, then size, with c as a third column.
    maps = np.stack([_gradient_maps(points, size) for size in sizes], axis=1)

    def run(rule: maths.Rule) -> Array:
        upcoming = iter(maps)

        def gradient(flat: Array) -> Array:
            m, theta = next(upcoming), flat.reshape(shape)
            return np.ravel(m[..., 0] * theta[..., :1] + m[..., 1] * theta[..., 1:] + m[..., 2])

        each_rate = np.repeat(rates, shape[1] * shape[2])
        descent = maths.descend(gradient, np.broadcast_to(start, shape).ravel(), each_rate, rule)
        with np.errstate(over="ignore", invalid="ignore"):
            return np.reshape(list(islice(descent, STEPS + 1)), (-1, *shape))

    return {name: run(rule()) for name, rule in RULES.items()}


def _gradient_maps(points: Points, size: int) -> Array:
    table = np.column_stack([points.design, -points.y])
    batches = islice(maths.batches(len(table), size, np.random.default_rng(0)), STEPS)
    return np.array([2 / len(rows) * (part := table[rows])[:, :2].T @ part for rows in batches])


def _in_modest_units(points: Points) -> Points:
    """Adam's α is a distance in θ, so it can share a slider only if θ is of about size 1."""
    sizes = np.sqrt(np.mean([points.x**2, points.y**2], axis=1))
    return points.in_units(*10.0 ** np.floor(np.log10(2 * sizes)))


def _thousand_houses() -> tuple[pd.Series[float], pd.Series[float]]:
    rng = np.random.default_rng(12)
    area = rng.uniform(1, 3, 1000)
    price = (80 + 180 * area + rng.normal(0, 40, len(area))) / 100
    return pd.Series(area, name="area (1,000 sq ft)"), pd.Series(price, name="price ($100,000)")
