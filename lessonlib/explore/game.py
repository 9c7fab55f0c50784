"""Lesson 08's game."""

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
from lessonlib.formatting import format_fixed
from lessonlib.maths import Array
from lessonlib.plots import style
from lessonlib.widgets import Again, Dots, Explorer, Line, Scene, Switch, board

ROUNDS, ROUND_LENGTH = 4, 10

_SYMPTOMS = {
    "linearity": "a curve in the first panel",
    "independence": "long runs on one side of zero in the second panel",
    "equal variance": "a funnel in the first panel",
    "normality": "a bow in the Q–Q plot, with an even and level first panel",
    "nothing": "no more than the clumps and strays that chance makes",
}


def residual_game() -> Explorer:
    """Name the assumption that unlabelled residual plots break, if any. A round has ten cases."""

    def stage() -> Scene:
        first, second, third = board("abc", height=290)
        residual_panel(first, "Residuals against x", "x (no unit)", (-1.1, 1.1))
        residual_panel(second, "In time order", "time (steps)", (-3, ROWS + 3))
        dots, qq = Dots(first, "residuals"), QQ(third)
        run = Line(second, "in order", color=style.DATA, linewidth=0.8, marker="o", markersize=3)

        def move(answer: str | None, case: int) -> str:
            broken, (x, r), number = _broken(case), _case(case), case % ROUND_LENGTH + 1
            dots.show(x, r)
            run.show(TIME, r)
            qq.show(r)
            if answer is None:
                question = "Which assumption is broken, if any? Choose above."
                return f"Case {number} of {ROUND_LENGTH}. {question}"
            if answer == broken:
                onward = "Press Next case." if number < ROUND_LENGTH else "That was the last case."
                return f"Right: {answer}. The plots show {_SYMPTOMS[answer]}. {onward}"
            if answer == "nothing":
                return "No: one of these panels shows more than chance would. Look at each again."
            hint = f"No. If {answer} were broken, you would see {_SYMPTOMS[answer]}."
            aside = f" Durbin–Watson is {format_fixed(maths.durbin_watson(r))}."
            return f"{hint}{aside if answer == 'independence' else ''} Try again."

        return Scene(first, move)

    answers = [_broken(case) for case in range(ROUNDS * ROUND_LENGTH)]
    return Explorer(
        stage,
        answer=Switch("broken", {"?": None} | {name: name for name in _SYMPTOMS}),
        case=Again("Next case", len(answers), "answer", answers, ROUND_LENGTH),
    )


def _broken(number: int) -> str:
    """The answer to one case. A round holds every answer twice, shuffled."""
    deck = np.random.default_rng(1 + number // ROUND_LENGTH).permutation([*_SYMPTOMS] * 2)
    return str(deck[number % ROUND_LENGTH])


@lru_cache(maxsize=4)
def _case(number: int) -> tuple[Array, Array]:
    """One case's x and residuals."""
    broken, rng = _broken(number), np.random.default_rng([8, number])
    while True:  # until it is fair: chance can hide a fault, or fake one
        x = rng.permutation(np.linspace(-1, 1, ROWS))  # out of time order, so a curve makes no runs
        severity = 0 if broken == "nothing" else rng.uniform(0.7, 0.95)
        facing, side = rng.choice([-1, 1], 2)
        r = residuals_of(side * spoil(broken, severity, rng.normal(size=ROWS), facing * x), x)
        signs = _signs(x, maths.standardise(r))
        if max(signs.values()) < 2 if broken == "nothing" else signs[broken] > 4:
            return x, r * min(1.4 / r.std(), 5.5 / np.abs(r).max())  # all in view


def _signs(x: Array, z: Array) -> dict[str, float]:
    """How plain each symptom is, in standard errors of what healthy residuals would show."""
    pairs = [(x**2, z), (z[1:], z[:-1]), (x, z**2)]
    sizes = [*(np.corrcoef(a, b)[0, 1] for a, b in pairs), np.mean(z**3) / np.sqrt(6)]
    return dict(zip(ASSUMPTIONS, np.abs(sizes) * np.sqrt(ROWS), strict=True))
