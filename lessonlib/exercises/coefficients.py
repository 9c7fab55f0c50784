"""The exercises of lesson 06."""

import numpy as np
from numpy.random import Generator

from lessonlib import maths
from lessonlib.checking import Choice, Function, Lesson, Mistake, Number
from lessonlib.exercises import probes
from lessonlib.maths import Array

RESCALE_SLOPE = Number(
    "rescale-slope",
    solution="""
        grams_per_cm = 48.1 * 10
        answer = grams_per_cm / 1000
    """,
    explanation=(
        "A larger unit of x makes the slope larger, and a larger unit of y makes it smaller."
    ),
    hints=[
        "Change one unit at a time. How many grams go with a whole centimetre?",
        "A centimetre is 10 mm, and a kilogram is 1,000 g.",
    ],
    mistakes=[
        Mistake(
            "x-not-converted",
            0.0481,
            "That is kilograms per millimetre. Convert the flipper's unit too.",
        ),
        Mistake("y-not-converted", 481, "That is grams per centimetre. Convert the mass too."),
        Mistake(
            "x-converted-backwards",
            0.00481,
            "You divided for the centimetre. A longer stretch of flipper goes with more mass, not "
            "less.",
        ),
        Mistake(
            "y-converted-backwards",
            481_000,
            "You multiplied for the kilogram. It takes fewer kilograms than grams.",
        ),
    ],
)

HELD_FIXED = Choice(
    "held-fixed",
    solution='answer = "d"',
    explanation=(
        "With area held fixed, more bedrooms means smaller rooms, which may well sell for less."
    ),
    hints=[
        "What else is in the model?",
        "A coefficient compares cases that are alike in all the other features.",
    ],
    mistakes=[
        Mistake(
            "nothing-held-fixed",
            "a",
            "That describes a fit on bedrooms alone. Houses with more bedrooms are usually larger "
            "too, and area is in this model.",
        ),
        Mistake(
            "cause",
            "b",
            "That is a claim about cause, and an extension would add area too. The fit only "
            "compares houses as they are.",
        ),
        Mistake(
            "sign-must-match",
            "c",
            "A coefficient need not have the sign that its feature has alone.",
        ),
    ],
)

INDICATOR_PREDICTION = Number(
    "indicator-prediction",
    solution="""
        penguin = np.array([1, 50, 0, 1])  # constant, bill length, Chinstrap?, Gentoo?
        answer = penguin @ np.array([10.5922, 0.1999, -1.9332, -5.1060])
    """,
    explanation="Start on the Adelies' line, and add the gap for this one species.",
    hints=[
        "Write the penguin as a row of X.",
        "Its Chinstrap indicator is 0, and its Gentoo indicator is 1.",
    ],
    mistakes=[
        Mistake(
            "baseline",
            10.5922 + 9.995,
            "That is the prediction for an Adelie. Add the gap for this species.",
        ),
        Mistake(
            "both-indicators",
            10.5922 + 9.995 - 1.9332 - 5.106,
            "You added both species' gaps. A penguin belongs to only one.",
        ),
        Mistake(
            "wrong-species", 10.5922 + 9.995 - 1.9332, "That is the prediction for a Chinstrap."
        ),
        Mistake(
            "gap-as-intercept",
            9.995 - 5.106,
            "You left out the intercept. An indicator's coefficient adds to it, and does not "
            "replace it.",
        ),
        Mistake(
            "gap-added",
            10.5922 + 9.995 + 5.106,
            "The Gentoo coefficient is negative, and you added its size.",
        ),
        Mistake(
            "species-as-number",
            10.5922 + 9.995 - 2 * 5.106,
            "You counted the Gentoo gap twice. An indicator is only ever 0 or 1.",
        ),
    ],
)

INTERACTION_SLOPE = Function(
    "interaction-slope",
    solution="""
        def slope(theta0, theta1, theta2, theta3, g):
            return theta1 + theta3 * g
    """,
    explanation="Two terms contain x, so its slope has two parts, and one of them depends on g.",
    hints=["Which terms of the model contain x?", "Write ŷ at x + 1, and subtract ŷ at x."],
    mistakes=[
        Mistake(
            "baseline-only",
            lambda a, b, c, d, g: b,
            "That is the slope when g is 0. The product term contains x too.",
        ),
        Mistake(
            "one-group-only",
            lambda a, b, c, d, g: b + d,
            "That is the slope when g is 1. The formula must work for any g.",
        ),
        Mistake(
            "difference-only",
            lambda a, b, c, d, g: d * g,
            "That is the extra slope, on top of the reference group's.",
        ),
        Mistake(
            "gap-included",
            lambda a, b, c, d, g: b + (c + d) * g,
            "θ₂g does not contain x, so it stays the same as x rises.",
        ),
        Mistake(
            "wrong-coefficient",
            lambda a, b, c, d, g: b + c * g,
            "θ₂ shifts the line. Which coefficient tilts it?",
        ),
        Mistake(
            "prediction",
            lambda a, b, c, d, g: a + b + (c + d) * g,
            "That is the prediction at x = 1. The question asks for the change in it.",
        ),
        Mistake(
            "brackets",
            lambda a, b, c, d, g: (b + d) * g,
            "Your slope vanishes when g is 0, but that group has a slope too.",
        ),
    ],
    probe=lambda rng, n, p: (*(round(value, 2) for value in rng.uniform(-4, 9, 4).tolist()), n % 2),
)

LOG_PERCENT = Number(
    "log-percent",
    solution="""
        factor = np.exp(0.4)
        answer = 100 * (factor - 1)
    """,
    explanation=(
        "Adding to log y multiplies y. The shortcut of reading the slope as a percentage holds "
        "only when it is small."
    ),
    hints=[
        "One more unit of x multiplies y by what?",
        "The factor is e to the power of the slope. Turn it into a percentage increase.",
    ],
    mistakes=[
        Mistake(
            "small-slope-shortcut",
            40,
            "That is the shortcut for small slopes, and this one is not small.",
        ),
        Mistake("slope-as-percent", 0.4, "That is the slope itself, which is a change in log y."),
        Mistake(
            "factor",
            np.exp(0.4),
            "That is the factor that multiplies y. How many per cent more is that?",
        ),
        Mistake(
            "percent-of",
            100 * np.exp(0.4),
            "That is the new y as a percentage of the old. The question asks how much more.",
        ),
        Mistake(
            "fraction", np.exp(0.4) - 1, "That is the increase as a fraction. Give it in per cent."
        ),
        Mistake(
            "base-ten", 100 * (10**0.4 - 1), "You undid a base-10 logarithm. Ours are natural."
        ),
    ],
)


def _fit_residuals(rng: Generator, rows: int, columns: int) -> tuple[Array, Array]:
    x, y = probes.distinct(rng, rows + 1), probes.distinct(rng, rows + 1)
    X = maths.design_matrix(x)
    return x, y - X @ maths.least_squares(X, y)


def _sxx(x: Array) -> float:
    return float(len(x) * x.var())


def _s(r: Array, used: int = 2) -> float:
    return float(np.sqrt(r @ r / (len(r) - used)))


SLOPE_STDERR = Function(
    "slope-stderr",
    solution="""
        def my_slope_stderr(x, r):
            s = np.sqrt(np.sum(r**2) / (len(r) - 2))
            sxx = np.sum((x - np.mean(x)) ** 2)
            return s / np.sqrt(sxx)
    """,
    explanation=(
        "It is the size of the noise, over the spread of x that the slope has to work with."
    ),
    hints=[
        "You need s and Sxx. A line has two parameters.",
        "s² is Σr² / (n − 2), Sxx is Σ(x − x̄)², and the answer is s / √Sxx.",
    ],
    mistakes=[
        Mistake(
            "divided-by-n",
            lambda x, r: _s(r, 0) / _sxx(x) ** 0.5,
            "Your s divides by n, which is the RMSE. The fit has used up some degrees of freedom.",
        ),
        Mistake(
            "n-minus-one",
            lambda x, r: _s(r, 1) / _sxx(x) ** 0.5,
            "Your s divides by n − 1. How many parameters does a line have?",
        ),
        Mistake(
            "n-minus-three",
            lambda x, r: _s(r, 3) / _sxx(x) ** 0.5,
            "Your s divides by n − 3. In n − d − 1, d counts the features, and not the intercept.",
        ),
        Mistake(
            "variance",
            lambda x, r: _s(r) ** 2 / _sxx(x),
            "That is the slope's variance. A standard error is its square root.",
        ),
        Mistake(
            "no-root-of-sxx",
            lambda x, r: _s(r) / _sxx(x),
            "You divided by Sxx, and not by its square root.",
        ),
        Mistake(
            "no-root-of-s", lambda x, r: _s(r) ** 2 / _sxx(x) ** 0.5, "Your s is still squared."
        ),
        Mistake(
            "not-centred",
            lambda x, r: _s(r) / np.linalg.norm(x),
            "Your Sxx adds up x², without first subtracting the mean.",
        ),
        Mistake(
            "sd-for-sxx",
            lambda x, r: _s(r) / x.std(),
            "You divided by the SD of x. Sxx is a sum and not a mean, which is why more rows help.",
        ),
        Mistake(
            "error-of-the-mean",
            lambda x, r: _s(r) / len(x) ** 0.5,
            "That is the standard error of a mean. A slope's depends on the spread of x.",
        ),
        Mistake(
            "noise-only",
            lambda x, r: _s(r),
            "That is s, the size of the noise. The spread of x matters too.",
        ),
    ],
    probe=_fit_residuals,
)

P_VALUE_CLAIM = Choice(
    "p-value-claim",
    solution='answer = "c"',
    explanation=(
        "A p-value starts from the supposition that there is no effect, and says how surprising "
        "the data would then be."
    ),
    hints=[
        "What does a p-value assume?",
        "Is it a probability about the coefficient, or about samples?",
    ],
    mistakes=[
        Mistake(
            "probability-of-zero",
            "a",
            "The p-value assumes that the coefficient is zero, so it cannot also be the chance of "
            "that.",
        ),
        Mistake(
            "absence-of-evidence",
            "b",
            "Zero is plausible, but so is everything else in the interval printed above.",
        ),
        Mistake(
            "confused-with-r-squared",
            "d",
            "A share of the variation is R², from the next lesson. A p-value does not measure "
            "size.",
        ),
    ],
)

WHICH_INTERVAL = Choice(
    "which-interval",
    solution='answer = "b"',
    explanation=(
        "Under the confidence interval's root, everything fades with n. The prediction interval "
        "keeps its 1, for the "
        "new case's own noise."
    ),
    hints=[
        "Let n and Sxx grow in each formula.",
        "One formula has a term that does not depend on the sample at all.",
    ],
    mistakes=[
        Mistake(
            "data-removes-noise",
            "a",
            "Even with the true line in hand, could you predict one house exactly?",
        ),
        Mistake(
            "intervals-swapped", "c", "Look again at which formula has the extra 1 under its root."
        ),
        Mistake(
            "noise-never-averages",
            "d",
            "Each house stays as noisy, but the noise of many houses averages out of the line.",
        ),
    ],
)

LESSON = Lesson(
    "06 · Coefficients",
    [
        RESCALE_SLOPE,
        HELD_FIXED,
        INDICATOR_PREDICTION,
        INTERACTION_SLOPE,
        LOG_PERCENT,
        SLOPE_STDERR,
        P_VALUE_CLAIM,
        WHICH_INTERVAL,
    ],
)
