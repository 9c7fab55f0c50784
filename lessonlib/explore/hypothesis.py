"""The explorers of lesson 01."""

from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.polynomial.legendre import legvander

from lessonlib import maths
from lessonlib.explore.inputs import OptionalData, Points, rows_to_draw
from lessonlib.explore.parts import STICK, THIN, StraightLine, heights, label
from lessonlib.explore.scales import across, span
from lessonlib.explore.words import counted, formula
from lessonlib.formatting import format_number
from lessonlib.maths import Array
from lessonlib.plots import style
from lessonlib.widgets import Again, Dots, Explorer, Line, Marker, Scene, Slider, board

FEWEST_TO_FIT = 12
MOST_SHOWN = 150


def fit_by_hand(X: OptionalData = None, y: OptionalData = None) -> Explorer:
    """Turn the intercept and the slope until the misses are short."""
    points = Points.read(X, y).near_zero()
    best, tilt = points.bowl.minimum, points.steepness
    lift = 0.6 * tilt * points.bowl.column_sizes[1]
    intercepts = across(best[0] - 0.8 * lift, best[0] + 1.2 * lift)
    slopes = across(best[1] - tilt, best[1] + 0.6 * tilt, 121)
    to_beat = maths.mae(points.y, points.design @ best)

    def stage() -> Scene:
        left, right = board(widths=[3, 2])
        limits = {"xlim": span(0, points.x, margin=0.05), "ylim": span(intercepts, points.y)}
        points.draw(left, "Your line, fitted by hand", **limits)
        reach = 1.2 * max(1.5 * points.y.std(), np.abs(points.y - points.design @ best).max())
        view = {"xlim": span(points.x), "ylim": (-reach, reach)}
        label(right, "The misses, magnified", points.x_name, "actual − predicted", **view)
        right.axhline(0, color=style.MODEL)
        left.axvline(0, **THIN)
        line = StraightLine(left, "line", label="your line")
        crossing = Marker(left, "crossing", marker="D", markersize=8, label="θ₀, its height at 0")
        sticks = Line(left, "sticks", label="a miss", **STICK)
        large = Line(right, "large sticks", **STICK)
        tips = Dots(right, "tips")

        def move(intercept: float, slope: float) -> str:
            theta, (xs, ys) = np.array([intercept, slope]), points.marked
            line.place(theta)
            crossing.show(0, intercept)
            sticks.show_sticks(xs, heights(theta, xs), ys)
            large.show_sticks(xs, 0, ys - heights(theta, xs))
            tips.show(xs, ys - heights(theta, xs))
            miss = maths.mae(points.y, points.design @ theta)
            gaps = heights(theta - best, [points.x.min(), points.x.max()])
            verdict = "You have beaten it." if miss < to_beat else _fault(gaps)
            return (
                f"{formula(theta)} misses by {format_number(miss)} on average; the computer's line "
                f"misses by {format_number(to_beat)}. {verdict}"
            )

        return Scene(left, move)

    winner = 95, 17.5  # on the houses, this line beats the computer's
    return Explorer(
        stage,
        intercept=Slider(
            "intercept θ₀", intercepts, best[0] + 0.5 * lift, wide=True, named=[winner[0]]
        ),
        slope=Slider("slope θ₁", slopes, best[1] - 0.6 * tilt, wide=True, named=[winner[1]]),
    )


def _fault(gaps: Array) -> str:
    left, right = ("high" if gap > 0 else "low" for gap in gaps)
    if np.abs(gaps).min() < 0.2 * np.abs(gaps).max():
        side, fault = ("left", left) if abs(gaps[0]) > abs(gaps[1]) else ("right", right)
        return f"Compared with that, yours is too {fault} on the {side}."
    if left == right:
        return f"Compared with that, yours is too {left} from end to end."
    return f"Compared with that, yours is too {left} on the left and too {right} on the right."


def polynomial_degree(X: OptionalData = None, y: OptionalData = None) -> Explorer:
    """Fit ever more flexible curves to some rows, and test them on the rows that were hidden."""
    points = Points.read(X, y, _sixty_houses, rows=5)
    x, targets, rows = points.x, points.y, len(points.x)
    seen = max(min(FEWEST_TO_FIT, rows - 1), rows // 5)
    degrees = np.arange(min(FEWEST_TO_FIT, seen, len(np.unique(x))))
    grid = np.linspace(*span(x, margin=0.04), 240)

    def columns(at: Array) -> Array:
        """The same curves as 1, x, x², … can make, but better conditioned."""
        return np.asarray(legvander(2 * (at - x.min()) / np.ptp(x) - 1, degrees[-1]))

    def stage() -> Scene:
        left, right = board(widths=[3, 2])
        view = {"xlim": grid[[0, -1]], "ylim": span(targets, margin=0.35)}
        label(left, "A polynomial through some of the rows", points.x_name, points.y_name, **view)
        view = {"xlim": span(degrees, margin=0.05), "ylim": (0, 1.5 * targets.std())}
        label(right, "How far it misses", "degree", "average miss", **view)
        right.locator_params(axis="x", integer=True)
        triangles = {"color": style.GREEN, "marker": "^", "markersize": 5}
        hidden = Dots(left, "hidden", label="hidden rows", **triangles)
        known = Dots(left, "known", label="fitted rows")
        curve = Line(left, "curve", label="the polynomial")
        stylings = {"fitted": (style.DATA, "-", "o"), "hidden": (style.GREEN, "--", "s")}
        trends = [
            Line(right, f"{n} misses", color=c, linestyle=d) for n, (c, d, _) in stylings.items()
        ]
        nows = [Marker(right, f"{n} miss", color=c, marker=m) for n, (c, _, m) in stylings.items()]
        design, on_grid = columns(x), columns(grid)

        @lru_cache(maxsize=4)
        def trial(sample: int) -> tuple[list[np.ndarray], Array, Array]:
            groups = _split(x, seen, sample)
            thetas = np.zeros((len(degrees), len(degrees)))
            # One factorisation serves every degree, since each model nests in the next.
            q, r = np.linalg.qr(design[groups[0]])
            for degree in degrees:
                kept = slice(degree + 1)
                thetas[degree, kept] = maths.least_squares(r[:, kept], targets[groups[0]] @ q)
            errors = np.abs(thetas @ design.T - targets)
            shown = [g[rows_to_draw(x[g], targets[g], most=MOST_SHOWN)] for g in groups]
            return shown, thetas, np.array([errors[:, group].mean(axis=1) for group in groups])

        def move(degree: int, sample: int) -> str:
            groups, thetas, misses = trial(sample)
            curve.show(grid, on_grid @ thetas[degree])
            for dots, group, trend, now, miss in zip(
                [known, hidden], groups, trends, nows, misses, strict=True
            ):
                dots.show(x[group], targets[group])
                trend.show(degrees, miss)
                now.show_or_point(degree, miss[degree])
            on_fitted, on_hidden, by_line = (
                miss * (miss > 1e-6 * targets.std()) for miss in [*misses[:, degree], misses[1, 1]]
            )
            against_line = (
                f" A straight line manages {format_number(by_line)}." if degree != 1 else ""
            )
            return (
                f"Degree {degree} has {counted(degree + 1, 'parameter')}. It misses the {seen:,} "
                f"fitted rows by {format_number(on_fitted)} on average, and the "
                f"{counted(rows - seen, 'hidden one')} by {format_number(on_hidden)}.{against_line}"
            )

        return Scene(left, move)

    return Explorer(
        stage,
        degree=Slider("degree", degrees, 1, wide=True, named=degrees),
        sample=Again("New split", named=5),
    )


def _split(x: Array, seen: int, seed: int) -> list[np.ndarray]:
    """Rows to fit and rows to hide. The ends are fitted, so that no test is an extrapolation."""
    lots = np.random.default_rng(seed).random(len(x))
    lots[[x.argmin(), x.argmax()]] = -1
    return np.split(np.argsort(lots), [seen])


def _sixty_houses() -> tuple[pd.Series[float], pd.Series[float]]:
    area = np.linspace(10, 30, 60)
    price = 80 + 18 * area + np.random.default_rng(1).normal(0, 35, len(area))
    return pd.Series(area, name="area (100 sq ft)"), pd.Series(price, name="price ($1,000)")
