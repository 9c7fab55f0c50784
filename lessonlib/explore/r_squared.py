"""The explorers of lesson 07."""

from functools import lru_cache

import numpy as np

from lessonlib import data, maths
from lessonlib.explore.inputs import OptionalData, read, require_variety, shorten
from lessonlib.explore.market import draw_market, prices
from lessonlib.explore.parts import THIN, StraightLine, label
from lessonlib.explore.scales import evenly, span
from lessonlib.explore.words import counted
from lessonlib.formatting import format_fixed
from lessonlib.maths import Array
from lessonlib.plots import style
from lessonlib.widgets import Again, Dots, Explorer, Line, Marker, Scene, Shape, Slider, board

MOST_JUNK, USUAL_ROWS, MOST_HELD_OUT, MOST_SHOWN = 70, 100, 2000, 350


def junk_features(X: OptionalData = None, y: OptionalData = None) -> Explorer:
    """Add columns of random numbers to a fit on some rows, and score it on rows held out."""
    observed = read(X, y, data.diabetes, width=None)
    features, targets = observed.features.values, observed.y
    rows, real = features.shape
    require_variety(observed, 2 * real + 12)
    fitted = min(max(USUAL_ROWS, 2 * real), 2 * rows // 3)
    used, junk_counts = (
        min(rows, fitted + MOST_HELD_OUT),
        np.arange(min(MOST_JUNK, fitted - real - 3) + 1),
    )
    stylings = {
        "training": {"color": style.DATA},
        "adjusted": style.LINE_STYLES[2],
        "held-out": style.LINE_STYLES[1],
    }

    def stage() -> Scene:
        first, second, third = board("abc", widths=[1, 1, 1.3])
        limits, name = span(targets, margin=0.35), shorten(observed.target)
        titles = f"The {fitted} fitted rows", f"{used - fitted:,} rows held out"
        for ax, title in zip([first, second], titles, strict=True):
            ax.plot(limits, limits, label="a perfect prediction", **THIN)
            label(ax, title, "predicted", name, xlim=limits, ylim=limits)
            ax.locator_params(nbins=4)
        view = {"xlim": span(junk_counts, margin=0.04), "ylim": (-1.1, 1.05)}
        label(third, "R² as junk is added", "junk columns", "R² (a share)", **view)
        third.axhline(0, **THIN)
        clouds = [Dots(first, "fitted"), Dots(second, "new", color=style.GREEN)]
        trends = [
            Line(third, name, label=f"{name} R²", **styling) for name, styling in stylings.items()
        ]
        nows = [
            Marker(third, f"{name} now", color=styling["color"])
            for name, styling in stylings.items()
        ]

        @lru_cache(maxsize=4)
        def trial(sample: int) -> tuple[Array, Array, Array]:
            """The targets, then the predictions and the scores with each amount of junk."""
            rng = np.random.default_rng(7 + sample)
            order = rng.permutation(rows)[:used]
            junk = rng.normal(size=(used, MOST_JUNK))[order.argsort().argsort()]
            wide, actual = maths.design_matrix(features[order], junk), targets[order]
            models = (wide[:, : 1 + real + count] for count in junk_counts)
            guesses = np.array(
                [m @ maths.least_squares(m[:fitted], actual[:fitted]) for m in models]
            )
            train, test = (
                np.array([maths.r_squared(actual[part], guess[part]) for guess in guesses])
                for part in (slice(fitted), slice(fitted, None))
            )
            adjusted = [
                maths.adjusted_r_squared(r2, fitted, real + k) for k, r2 in enumerate(train)
            ]
            return actual, guesses, np.array([train, adjusted, test])

        def move(junk: int, sample: int) -> str:
            actual, guesses, scores = trial(sample)
            for cloud, part in zip(
                clouds, [slice(fitted), slice(fitted, fitted + MOST_SHOWN)], strict=True
            ):
                cloud.show(guesses[junk, part], actual[part])
            for trend, now, score in zip(trends, nows, scores, strict=True):
                trend.show(junk_counts, score)
                now.show_or_point(junk, score[junk])
            train, adjusted, test = (
                "undefined" if np.isnan(score) else format_fixed(score) for score in scores[:, junk]
            )
            verdict = " That is worse than guessing their mean." if scores[2, junk] < 0 else ""
            return (
                f"With {counted(real, 'real feature')} and {counted(junk, 'junk column')}, R² on "
                f"the fitted rows is {train}, or {adjusted} when adjusted. On the rows held out "
                f"it is {test}.{verdict}"
            )

        return Scene(first, move)

    return Explorer(stage, junk=Slider("junk", junk_counts, wide=True), sample=Again("New split"))


def noise_and_spread() -> Explorer:
    """Change the spread of x and the noise about one true line, and watch R²."""
    rows = 60

    def stage() -> Scene:
        left, right = board(widths=[2, 1])
        draw_market(left, "One true line, sampled narrowly or widely", (3, 37), (0, 880))
        view = {"xlim": (-0.6, 1.6), "ylim": (0, 210)}
        label(right, "How far each misses", "", "RMSE ($1,000)", **view)
        right.set_xticks([0, 1], ["the mean", "the fit"])
        dots = Dots(left, "houses")
        mean = StraightLine(left, "mean", label="the mean", **style.LINE_STYLES[1])
        line = StraightLine(left, "line", label="the fit")
        bars = [
            Shape(right, "mean bar", style.GREEN, alpha=0.8),
            Shape(right, "fit bar", alpha=0.8),
        ]

        def move(spread: float, noise: float, sample: int) -> str:
            areas = np.linspace(20 - spread, 20 + spread, rows)
            targets = prices(areas, np.random.default_rng([7, sample]).normal(0, noise, rows))
            design = maths.design_matrix(areas)
            theta = maths.least_squares(design, targets)
            errors = maths.rmse(targets, targets.mean()), maths.rmse(targets, design @ theta)
            dots.show(areas, targets)
            mean.place([targets.mean(), 0])
            line.place(theta)
            for place, (bar, error) in enumerate(zip(bars, errors, strict=True)):
                bar.show_boxes(place - 0.35, place + 0.35, 0, error)
            shown = np.round(errors, 2)  # so that the equation holds as it is shown
            r_squared, (baseline, model) = 1 - (shown[1] / shown[0]) ** 2, map(format_fixed, shown)
            return (
                f"Guessing the mean has an RMSE of {baseline}, and the fit has {model}. So "
                f"R² = 1 − ({model} / {baseline})² = {format_fixed(r_squared)}."
            )

        return Scene(left, move)

    return Explorer(
        stage,
        spread=Slider("spread of x", evenly(0.5, 15, 0.1), 2, format=".1f", named=[4]),
        # Each named noise gives the R² of a wider spread: twice as wide, and the widest.
        noise=Slider("noise σ", range(1, 101), 30, named=[15, 4]),
        sample=Again(),
    )
