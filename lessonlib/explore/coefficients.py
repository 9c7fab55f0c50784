"""The explorers of lesson 06."""

from functools import lru_cache

import numpy as np
lazy from scipy.special import stdtrit

from lessonlib import maths
from lessonlib.explore.market import NOISE, TRUTH, draw_market, prices
from lessonlib.explore.parts import DASHED, STICK, THIN, StraightLine, heights, label
from lessonlib.explore.scales import counts, evenly
from lessonlib.explore.words import counted
from lessonlib.formatting import format_fixed, format_number
from lessonlib.maths import Array
from lessonlib.plots import style
from lessonlib.widgets import Again, Dots, Explorer, Line, Marker, Scene, Shape, Slider, board
lazy from lessonlib.models import LinearFit, fit_linear

MOST_SAMPLES, FAINT_LINES = 200, 40
_TYPICAL = 58  # a seed whose first set has close to the true spread, at 12 houses and at 48
_GOLDEN_RATIO = (1 + 5**0.5) / 2


def new_samples() -> Explorer:
    """Draw sample after sample from one market, and watch the fitted slopes pile up."""
    sizes, edges, draws = range(4, 61), evenly(8, 28, 0.5), range(1, MOST_SAMPLES + 1)

    def stage() -> Scene:
        left, right = board()
        draw_market(left, "Each sample has its own line", (8, 32), (100, 780))
        view = {"xlim": edges[[0, -1]], "ylim": (0, 65), "xticks": range(8, 29, 5)}
        label(right, "The slopes so far", "fitted slope ($1,000 per 100 sq ft)", "samples", **view)
        right.axvline(TRUTH[1], **DASHED)
        faint = StraightLine(left, "earlier", linewidth=0.7, alpha=0.35, label="earlier lines")
        dots, line = (
            Dots(left, "houses", markersize=6),
            StraightLine(left, "line", linewidth=2.5, label="this sample's line"),
        )
        bars = Shape(right, "bars", style.DATA, alpha=0.6)
        latest = Marker(right, "latest", marker="v", label="its slope")

        def move(samples: int, rows: int, world: int) -> str:
            areas = np.linspace(10, 30, rows)
            drawn = prices(
                areas, np.random.default_rng([_TYPICAL, world]).normal(0, NOISE, (samples, rows))
            )
            thetas = drawn @ np.linalg.pinv(maths.design_matrix(areas)).T
            slopes = thetas[:, 1]
            bins = np.clip(edges.searchsorted(slopes) - 1, 0, len(edges) - 2)
            tally = np.bincount(bins, minlength=len(edges) - 1)
            dots.show(areas, drawn[-1])
            line.place(thetas[-1])
            faint.place(thetas[:-1][-FAINT_LINES:])
            bars.show_boxes(edges[:-1] + 0.03, edges[1:] - 0.03, 0, tally)
            latest.show_or_point(edges[bins[-1]] + 0.25, tally[bins[-1]] + 2.5)
            now = (
                f"Sample {samples}, of {rows} houses, has a slope of {format_fixed(slopes[-1])}; "
                f"the truth is {TRUTH[1]:g}."
            )
            if samples == 1:
                return f"{now} In life, this is all that you would see."
            return (
                f"{now} The {samples} slopes so far average {format_fixed(slopes.mean())}, and "
                "their SD, which estimates the standard error, is "
                f"{format_fixed(slopes.std(ddof=1))}."
            )

        return Scene(left, move)

    return Explorer(
        stage,
        samples=Slider("samples", draws, wide=True, plays=True, named=draws),
        rows=Slider("houses", sizes, 12, wide=True, named=[48]),
        world=Again("New set of samples"),
    )


def bands() -> Explorer:
    """The confidence and prediction bands, against the rows, the noise and the level."""
    sizes, grid, probe = np.array(counts(4, 500)), np.linspace(2, 38, 49), 20
    # However many of these are taken, from the first on, they are evenly spread.
    areas = 10 + 20 * (np.arange(sizes[-1]) * _GOLDEN_RATIO % 1)

    def stage() -> Scene:
        left, right = board(widths=[3, 2])
        draw_market(left, "Two kinds of interval", (2, 38), (-50, 950))
        view = {"xscale": "log", "xlim": (3.5, 600), "xticks": [4, 20, 100, 500], "ylim": (0, 300)}
        label(right, f"Their margins at area {probe}", "houses", "± ($1,000)", **view)
        left.axvline(probe, linestyle=":", **THIN)
        outer = Shape(left, "one house", alpha=0.15, label="one new house")
        inner = Shape(left, "mean", style.GREEN, alpha=0.35, label="the mean")
        dots, line = Dots(left, "houses"), StraightLine(left, "line", label="the fit", **STICK)
        stylings = dict(zip(["one house", "mean"], style.LINE_STYLES, strict=False))
        trends = [Line(right, f"{name} margins", **styling) for name, styling in stylings.items()]
        nows = [
            Marker(right, f"{name} margin", color=styling["color"])
            for name, styling in stylings.items()
        ]

        @lru_cache(maxsize=4)
        def trial(sample: int) -> tuple[Array, Array]:
            """Noise of SD 1, and the standard error that it leaves each margin at each size."""
            luck = np.random.default_rng([4, sample]).normal(size=len(areas))
            margins = [_margins(fit_linear(areas[:n], luck[:n]), probe, 0.5) for n in sizes]
            return luck, np.transpose(margins) / stdtrit(sizes - 2, 0.75)

        def move(rows: int, noise: float, level: float, sample: int) -> str:
            luck, errors = trial(sample)
            targets = prices(areas[:rows], noise * luck[:rows])
            fit = fit_linear(areas[:rows], targets)
            dots.show(areas[:rows], targets)
            line.place(fit.theta)
            outer.show_between(grid, *fit.prediction_interval(grid, level).T)
            inner.show_between(grid, *fit.confidence_interval(grid, level).T)
            margins = noise * errors * stdtrit(sizes - 2, (1 + level) / 2)
            one, mean = margins[:, sizes.searchsorted(rows)]
            for trend, now, values, margin in zip(trends, nows, margins, (one, mean), strict=True):
                trend.show(sizes, values)
                now.show_or_point(rows, margin)
            estimate = heights(fit.theta, probe)[0]
            holds = abs(estimate - heights(TRUTH, probe)[0]) <= mean
            return (
                f"From {counted(rows, 'house')}, the line says {format_fixed(estimate, 0)} at area "
                f"{probe}. To be {level:.0%} sure, allow ±{format_number(mean, 2)} for the mean of "
                f"such houses, and ±{format_number(one, 2)} for one of them. This time the "
                f"interval for the mean {'contains' if holds else 'misses'} the truth."
            )

        return Scene(left, move)

    return Explorer(
        stage,
        rows=Slider("houses", sizes, 8, wide=True),
        noise=Slider("noise σ", range(5, 81), NOISE, named=[2 * NOISE]),
        level=Slider("level", evenly(0.5, 0.99, 0.01), 0.95, format=".0%", named=[0.5]),
        sample=Again(named=10),
    )


def _margins(fit: LinearFit, at: float, level: float) -> list[float]:
    intervals = fit.prediction_interval, fit.confidence_interval
    return [np.ptp(interval([at], level)) / 2 for interval in intervals]
