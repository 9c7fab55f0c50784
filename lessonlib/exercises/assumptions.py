"""The exercises of lesson 08."""

import numpy as np

from lessonlib import maths
from lessonlib.checking import Choice, Function, Lesson, Mistake, Number
from lessonlib.exercises import probes
from lessonlib.maths import Array

WHAT_UNBIASED_NEEDS = Choice(
    "what-unbiased-needs",
    solution='answer = "d"',
    explanation=(
        "The noise only has to average zero, whatever X is. Its shape and spread bear on the "
        "intervals."
    ),
    hints=["Look at the one-line proof above.", "Which property of the noise does it use?"],
    mistakes=[
        Mistake(
            "needs-all-four", "a", "The proof of unbiasedness used just one assumption. Which?"
        ),
        Mistake(
            "needs-normality",
            "b",
            "Skewed noise can still average zero, and the proof never mentions its shape.",
        ),
        Mistake(
            "needs-equal-variance",
            "c",
            "Unequal spread spoils the standard errors, but wide noise averages zero as well as "
            "narrow noise does.",
        ),
    ],
)


def _residuals(rng: np.random.Generator, rows: int, columns: int) -> tuple[Array]:
    r = probes.distinct(rng, rows + 1, -9, 9)
    r[-1] -= r.sum()  # as real residuals do, they sum to zero
    return (r,)


DURBIN_WATSON = Function(
    "durbin-watson",
    solution="""
        def my_durbin_watson(residuals):
            jumps = residuals[1:] - residuals[:-1]
            return np.sum(jumps**2) / np.sum(residuals**2)
    """,
    explanation="There are n − 1 jumps on top, and all n residuals below.",
    hints=[
        "Find the jump from each residual to the next. `np.diff` does that.",
        "Divide the sum of the squared jumps by the sum of all the squared residuals.",
    ],
    mistakes=[
        Mistake(
            "wraps-round",
            lambda r: np.sum((r - np.roll(r, 1)) ** 2) / (r @ r),
            "You included a jump from the last residual to the first. Index −1 and `np.roll` both "
            "wrap round.",
        ),
        Mistake(
            "jump-from-zero",
            lambda r: np.sum(np.diff(r, prepend=0) ** 2) / (r @ r),
            "You counted a jump from zero to the first residual, which has no neighbour before it.",
        ),
        Mistake(
            "short-divisor",
            lambda r: np.sum(np.diff(r) ** 2) / (r[1:] @ r[1:]),
            "Your divisor leaves out the first residual. It runs over all of them.",
        ),
        Mistake(
            "short-divisor",
            lambda r: np.sum(np.diff(r) ** 2) / (r[:-1] @ r[:-1]),
            "Your divisor leaves out the last residual. It runs over all of them.",
        ),
        Mistake(
            "first-jump-missed",
            lambda r: np.sum(np.diff(r[1:]) ** 2) / (r @ r),
            "You missed the first jump. The formula counts from 1, and Python from 0.",
        ),
        Mistake(
            "last-jump-missed",
            lambda r: np.sum(np.diff(r[:-1]) ** 2) / (r @ r),
            "You missed the last jump. Check where your loop ends.",
        ),
        Mistake(
            "means-for-sums",
            lambda r: np.mean(np.diff(r) ** 2) / np.mean(r**2),
            "You took means. The top has one term fewer than the bottom, so the counts do not "
            "cancel.",
        ),
        Mistake(
            "unsquared",
            lambda r: np.sum(np.diff(r)) / (r @ r),
            "You did not square the jumps, so they cancel.",
        ),
        Mistake(
            "squared-too-late",
            lambda r: np.sum(np.diff(r)) ** 2 / (r @ r),
            "You squared after adding up the jumps, when they had already cancelled.",
        ),
        Mistake(
            "squared-too-early",
            lambda r: np.sum(np.diff(r**2)) / (r @ r),
            "You squared before subtracting. It is each jump that gets squared.",
        ),
        Mistake(
            "no-divisor", lambda r: np.sum(np.diff(r) ** 2), "That is only the top of the fraction."
        ),
        Mistake(
            "sorted",
            lambda r: maths.durbin_watson(np.sort(r)),
            "You sorted the residuals, which destroys the time order that is being tested.",
        ),
        Mistake(
            "approximation",
            lambda r: 2 * (1 - r[1:] @ r[:-1] / (r @ r)),
            "2(1 − ρ) is only an approximation. Use the definition.",
        ),
        Mistake(
            "approximation",
            lambda r: 2 * (1 - np.corrcoef(r[1:], r[:-1])[0, 1]),
            "2(1 − ρ) is only an approximation. Use the definition.",
        ),
    ],
    probe=_residuals,
)

NEIGHBOUR_CORRELATION = Number(
    "neighbour-correlation",
    solution="""
        durbin_watson = 0.5
        answer = 1 - durbin_watson / 2
    """,
    explanation="A value far below 2 means that neighbours are strongly alike.",
    hints=["DW is about 2(1 − ρ).", "Divide by 2, and then solve for ρ."],
    mistakes=[
        Mistake("stopped-early", 0.25, "That is 1 − ρ. There is one more step."),
        Mistake(
            "statistic-as-correlation",
            0.5,
            "DW is not itself a correlation, and it has a factor of 2 in it. Start from DW ≈ 2(1 "
            "− ρ).",
        ),
        Mistake("not-halved", 1.5, "A correlation cannot be above 1. Check the factor of 2."),
        Mistake("formula-backwards", 1, "You put the value in for ρ. It is DW that is known."),
    ],
)

DRIFTING_HARM = Choice(
    "drifting-harm",
    solution='answer = "b"',
    explanation=(
        "The noise still averages zero. But long runs tilt the line further than the usual "
        "formula expects."
    ),
    hints=[
        "Which assumption does unbiasedness need?",
        "Do rows that echo each other hold more information than fresh ones, or less?",
    ],
    mistakes=[
        Mistake(
            "dependence-biases",
            "a",
            "A run is as likely to tilt the line up as down, so there is no bias.",
        ),
        Mistake(
            "too-cautious",
            "c",
            "The formula counts every row as fresh evidence. Is that too much credit, or too "
            "little?",
        ),
        Mistake(
            "large-n-cures-it",
            "d",
            "More rows protect a slope's interval from non-normal noise, but not from dependent "
            "noise.",
        ),
    ],
)

WLS_WEIGHTS = Number(
    "wls-weights",
    solution="""
        quiet, noisy = 1 / 2**2, 1 / 6**2
        answer = quiet / noisy
    """,
    explanation=(
        "Weights go as one over the variance, so three times the SD earns a ninth of the weight."
    ),
    hints=["Which row deserves more trust?", "Each weight is 1/σ²."],
    mistakes=[
        Mistake(
            "sd-for-variance",
            3,
            "You used one over the SD. The weights multiply squared residuals.",
        ),
        Mistake("upside-down", 1 / 9, "You gave the noisy row the larger weight."),
        Mistake(
            "weight-as-sd",
            1 / 3,
            "You weighted by the SD itself. The quieter row should count for more, and it is the "
            "variance that matters.",
        ),
        Mistake(
            "one-weight", 1 / 4, "That is the first row's weight. Compare it with the second's."
        ),
    ],
)

LEVERAGE = Function(
    "leverage",
    solution="""
        def my_leverage(x):
            squares = (x - np.mean(x)) ** 2
            return 1 / len(x) + squares / np.sum(squares)
    """,
    explanation=(
        "Every row has 1/n, and those far from the mean have more. They add up to 2, one for each "
        "parameter."
    ),
    hints=[
        "Start with each row's squared distance from the mean of x.",
        "Divide those by their own total, which is Sxx, and add 1/n.",
    ],
    mistakes=[
        Mistake(
            "no-base-share",
            lambda x: maths.standardise(x) ** 2 / len(x),
            "A row at the mean gets nothing from you, but it still helps to set the line's "
            "height. A term is missing.",
        ),
        Mistake(
            "variance-for-sxx",
            lambda x: 1 / len(x) + maths.standardise(x) ** 2,
            "You divided by the variance. Sxx is a sum, not a mean.",
        ),
        Mistake(
            "variance-for-sxx",
            lambda x: 1 / len(x) + (x - x.mean()) ** 2 / x.var(ddof=1),
            "You divided by the variance. Sxx is a sum, not a mean.",
        ),
        Mistake(
            "unsquared",
            lambda x: (1 + (x - x.mean()) / x.var()) / len(x),
            "The distance from the mean is not squared on top of your fraction.",
        ),
        Mistake(
            "not-centred",
            lambda x: 1 / len(x) + (x - x.mean()) ** 2 / (x @ x),
            "Your Sxx adds up x², without first subtracting the mean.",
        ),
        Mistake(
            "not-centred",
            lambda x: 1 / len(x) + x**2 / (x @ x),
            "You measured distances from zero, and not from the mean.",
        ),
        Mistake(
            "no-intercept",
            lambda x: x**2 / (x @ x),
            "That is the leverage for a line with no intercept.",
        ),
        Mistake(
            "brackets",
            lambda x: (1 / len(x) + (x - x.mean()) ** 2) / (len(x) * x.var()),
            "You divided the 1/n by Sxx as well. Check your brackets.",
        ),
    ],
    probe=probes.feature,
)

COOKS_CLAIM = Choice(
    "cooks-claim",
    solution='answer = "c"',
    explanation=(
        "Cook's distance measures influence, which is leverage and residual multiplied together."
    ),
    hints=[
        "In the explorer, drag the point far right along the dashed line, then pull it down.",
        "The formula is a product of two things.",
    ],
    mistakes=[
        Mistake(
            "influence-is-leverage",
            "a",
            "In the explorer, put the point far to the right, on the dashed line. Its x is the "
            "most extreme, but what is its distance?",
        ),
        Mistake(
            "influence-is-residual",
            "b",
            "Above the middle of the data, a large residual gives only a modest distance. What "
            "else is in the formula?",
        ),
        Mistake(
            "leverage-in-the-middle",
            "d",
            "Leverage grows with the distance from the mean of x, as on a seesaw.",
        ),
    ],
)

WHAT_TO_MEND_FIRST = Choice(
    "what-to-mend-first",
    solution='answer = "a"',
    explanation=(
        "A missed curve makes runs and bends the Q–Q plot by itself. One repair may clear all "
        "three alarms."
    ),
    hints=[
        "Could one fault explain all three symptoms?",
        "Along a U, what do neighbouring residuals look like?",
    ],
    mistakes=[
        Mistake(
            "curve-blamed-on-dependence",
            "b",
            "With the rows sorted by x, any curve makes neighbours alike. That is no evidence of "
            "dependent noise.",
        ),
        Mistake(
            "margins-for-shape",
            "c",
            "Robust errors change the margins. The line would still be the wrong shape.",
        ),
        Mistake(
            "deleting-the-evidence",
            "d",
            "Those rows are telling you that the model is wrong. Deleting them only hides it.",
        ),
    ],
)

LESSON = Lesson(
    "08 · Assumptions",
    [
        WHAT_UNBIASED_NEEDS,
        DURBIN_WATSON,
        NEIGHBOUR_CORRELATION,
        DRIFTING_HARM,
        WLS_WEIGHTS,
        LEVERAGE,
        COOKS_CLAIM,
        WHAT_TO_MEND_FIRST,
    ],
)
