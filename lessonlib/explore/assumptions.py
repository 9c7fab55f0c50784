"""Lesson 08's explorer of the four assumptions, and its game."""

from functools import lru_cache

import numpy as np

from lessonlib import maths
from lessonlib.explore.faults import (
    ASSUMPTIONS,
    QQ,
    ROWS,
    TIME,
    residual_panel,
    residuals_of,
    spoil,
)
from lessonlib.explore.parts import DASHED, STICK, label
from lessonlib.explore.scales import evenly
from lessonlib.explore.words import fixed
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

_SYMPTOMS = {
    "linearity": "a curve in the first panel",
    "independence": "long runs on one side of zero in the second panel",
    "equal variance": "a funnel in the first panel",
    "normality": "a bow in the Q–Q plot, with an even and level first panel",
    "nothing": "no more than the clumps and strays that chance makes",
}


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
        label(third, f"Misses in {SAMPLES:,} samples", "truth below or above (%)", "", **view)
        third.set_xticks(_squeezed(ticks), [str(abs(tick)) for tick in ticks])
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
            slope, mean, new = 100 - below - above
            return (
                f"With {assumption} {'broken' if severity else 'intact'}, "
                f"{LEVEL:.0%} intervals have a coverage of {slope:.0f}% for the slope, "
                f"{mean:.0f}% for the mean at x = 10, and {new:.0f}% for a new point there "
                f"({below[2]:.1f}% fall below and {above[2]:.1f}% above). In the sample shown, "
                f"Durbin–Watson is {fixed(maths.durbin_watson(r))}."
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
    from scipy.special import stdtrit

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


def residual_game() -> Explorer:
    """Name the assumption that an unlabelled set of residual plots breaks, if any."""

    def stage() -> Scene:
        first, second, third = board("abc", height=290)
        residual_panel(first, "Residuals against x", "x (no unit)", (-1.1, 1.1))
        residual_panel(second, "In time order", "time (steps)", (-3, ROWS + 3))
        dots, qq = Dots(first, "residuals"), QQ(third)
        run = Line(second, "in order", color=style.DATA, linewidth=0.8, marker="o", markersize=3)

        def move(answer: str | None, case: int) -> str:
            broken, x, r = _case(case)
            dots.show(x, r)
            run.show(TIME, r)
            qq.show(r)
            if answer is None:
                return f"Case {case + 1}. Which assumption is broken, if any? Choose above."
            if answer == broken:
                return f"Right: {answer}. There is {_SYMPTOMS[answer]}. Press Next case."
            if answer == "nothing":
                return "No: one of these panels shows more than chance would. Look at each again."
            return f"No. If {answer} were broken, you would see {_SYMPTOMS[answer]}. Try again."

        return Scene(first, move)

    return Explorer(
        stage,
        answer=Switch("broken", {"?": None} | {name: name for name in _SYMPTOMS}),
        case=Again("Next case", count=40, resets="answer"),
    )


@lru_cache(maxsize=4)
def _case(number: int) -> tuple[str, Array, Array]:
    """What is broken, x and the residuals. Each ten cases hold every answer twice, shuffled."""
    deck = np.random.default_rng(3 + number // 10).permutation([*_SYMPTOMS] * 2)
    broken, rng = str(deck[number % 10]), np.random.default_rng([8, number])
    x = rng.permutation(_PLACE)  # out of time order, so that a curve makes no runs
    severity = 0 if broken == "nothing" else rng.uniform(0.7, 0.95)
    facing, side = rng.choice([-1, 1], 2)
    added = side * spoil(broken, severity, rng.normal(size=ROWS), facing * x)
    return broken, x, 1.4 * maths.standardise(residuals_of(added, x))
