"""Lesson 08's explorer of the four assumptions."""

from functools import lru_cache

import numpy as np
lazy from scipy.special import stdtrit

from lessonlib import maths
from lessonlib.explore.faults import (
    ASSUMPTIONS,
    QQ,
    ROWS,
    residual_panel,
    residuals_of,
    spoil,
)
from lessonlib.explore.parts import DASHED, STICK, label
from lessonlib.explore.scales import evenly
from lessonlib.formatting import format_fixed
from lessonlib.maths import Array
from lessonlib.plots import style
from lessonlib.widgets import (
    Again,
    Dots,
    Explorer,
    Line,
    Scene,
    Shape,
    Slider,
    Switch,
    board,
)

SAMPLES, LEVEL = 2000, 0.95
_PLACE = np.linspace(-1, 1, ROWS)


def broken_assumption() -> Explorer:
    """Break one assumption by degrees, and watch the residuals and the intervals' coverage."""
    x = np.linspace(1, 10, ROWS)
    names = "slope", "mean at\nx = 10", "new point\nat x = 10"

    def stage() -> Scene:
        first, second, third = board("abc", widths=[1.25, 1, 1.1])
        residual_panel(first, "One sample's residuals", "x, which rises with time", (0.5, 10.5))
        joins = Line(first, "joins", color=style.DATA, linewidth=0.7, alpha=0.6)
        dots, qq = Dots(first, "residuals"), QQ(second)
        ticks, promised = np.array([-100, -25, 0, 25, 100]), 100 * (1 - LEVEL) / 2
        view = {"xlim": (-10, 10), "ylim": (2.6, -0.6)}
        label(
            third,
            f"Misses in {SAMPLES:,} samples",
            "← % below | % above →\n(square-root scale)",
            "",
            **view,
        )
        third.set_xticks(_squeezed(ticks.astype(float)), [str(abs(tick)) for tick in ticks])
        third.set_yticks(range(3), names)
        third.axvline(0, **STICK)
        promise = Line(
            third,
            "promise",
            label=f"a {LEVEL:.0%} interval's promise: {promised:g}% a side",
            **DASHED,
        )
        promise.show_sticks(_squeezed(np.array([-promised, promised])), -1, [3, 3])
        bars = Shape(third, "misses", alpha=0.8, label="share of intervals that miss")
        healthy = np.random.default_rng(8).normal(size=(SAMPLES, ROWS))
        newcomers = maths.normal_quantiles(SAMPLES)  # so that luck plays no part in their tails

        @lru_cache(maxsize=512)
        def misses(assumption: str, severity: float) -> Array:
            return _misses(assumption, severity, healthy, newcomers)

        def move(severity: float, assumption: str, sample: int) -> str:
            r = residuals_of(spoil(assumption, severity, healthy[sample], _PLACE), x)
            dots.show(x, r)
            joins.show(x, r)
            joins.set_visible(assumption == "independence")
            qq.show(r)
            below, above = 100 * misses(assumption, severity)
            bars.show_boxes(
                _squeezed(-below), _squeezed(above), np.arange(3) - 0.3, np.arange(3) + 0.3
            )
            slope, mean, _ = (format_fixed(share, 0) for share in 100 - below - above)
            tails = np.round([below[2], above[2]], 1)  # so that the three shares shown make 100%
            new, under, over = (format_fixed(share, 1) for share in [100 - tails.sum(), *tails])
            return (
                f"With {assumption} {'broken' if severity else 'intact'}, "
                f"{LEVEL:.0%} intervals have a coverage of {slope}% for the slope, "
                f"{mean}% for the mean at x = 10, and {new}% for a new point there "
                f"({under}% fall below and {over}% above). In the sample shown, "
                f"Durbin–Watson is {format_fixed(maths.durbin_watson(r))}."
            )

        return Scene(first, move)

    return Explorer(
        stage,
        severity=Slider("severity", evenly(0, 1, 0.01), format=".2f", wide=True),
        assumption=Switch("break", {name: name for name in ASSUMPTIONS}),
        sample=Again(),
    )


def _squeezed(percentages: Array) -> Array:
    """On a square-root scale, 2.5% and 5% can be told apart, and 100% still fits."""
    return np.asarray(np.sign(percentages) * np.sqrt(np.abs(percentages)))


def _misses(assumption: str, severity: float, healthy: Array, newcomers: Array) -> Array:
    """How often the slope, the last mean and a new point fall below their intervals, and above.

    The true line drops out of every comparison, so only what is added to it is simulated.
    """
    added, design = spoil(assumption, severity, healthy, _PLACE), maths.design_matrix(_PLACE)
    inverse = np.linalg.inv(design.T @ design)
    sums = added @ design
    thetas = sums @ inverse
    s = np.sqrt((np.einsum("ij,ij->i", added, added) - np.sum(thetas * sums, axis=1)) / (ROWS - 2))
    if assumption in {"linearity", "equal variance"}:
        mean, one_up = spoil(assumption, severity, np.array([[0.0], [1.0]]), _PLACE)[:, -1]
        new = mean + (one_up - mean) * newcomers
    else:
        mean, new = 0, spoil(assumption, severity, newcomers[:, np.newaxis], _PLACE)[:, 0]
    last, leverage = thetas @ design[-1], design[-1] @ inverse @ design[-1]
    errors = np.array([0 - thetas[:, 1], mean - last, new - last])
    margins = np.outer(np.sqrt([inverse[1, 1], leverage, 1 + leverage]), s)
    margins *= stdtrit(ROWS - 2, (1 + LEVEL) / 2)
    return np.array([np.mean(errors < -margins, axis=1), np.mean(errors > margins, axis=1)])
