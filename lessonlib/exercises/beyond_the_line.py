"""The exercises of lesson 13."""

import numpy as np

from lessonlib import maths
from lessonlib.checking import Choice, Function, Lesson, Mistake, Number
from lessonlib.exercises import probes

HINGE = Function(
    "hinge",
    solution="""
        def my_hinge(x, knot):
            return np.maximum(0, x - knot)
    """,
    explanation="It starts from zero at the knot, so adding it bends the line without breaking it.",
    hints=[
        "Subtract the knot, and replace whatever is negative with zero.",
        "`np.maximum` compares entry by entry. `max` and `np.max` do not.",
    ],
    mistakes=[
        Mistake(
            "mirrored",
            lambda x, k: np.maximum(0, k - x),
            "Yours is alive below the knot. It should be alive above it.",
        ),
        Mistake(
            "jump",
            lambda x, k: x * (x > k),
            "Yours jumps at the knot. Measure the distance from the knot, not from zero.",
        ),
        Mistake(
            "step",
            lambda x, k: x > k,
            "That is a step, which shifts the line. A hinge keeps rising.",
        ),
        Mistake("not-shifted", np.maximum, "Yours is level below the knot, but not at zero."),
        Mistake(
            "not-clipped",
            lambda x, k: x - k,
            "Yours goes negative below the knot, so it is only x again.",
        ),
        Mistake("absolute", lambda x, k: np.abs(x - k), "Yours rises on both sides of the knot."),
        Mistake(
            "largest-only",
            lambda x, k: np.max(x - k),
            "`np.max` picks the largest entry. You need to compare each entry with zero.",
        ),
    ],
    probe=lambda rng, n, p: (x := probes.distinct(rng, n), float(np.median(x)) + 0.25),
)

TREE_CUT = Number(
    "tree-cut",
    solution="""
        ys = np.array([2, 4, 5, 13])
        errors = {k: k * ys[:k].var() + (4 - k) * ys[k:].var() for k in (1, 2, 3)}
        cut = min(errors, key=errors.get)
        answer = [ys[:cut].mean(), ys[cut:].mean()]
    """,
    explanation=(
        "Squared error hates one large miss, so the best cut gives the last point a leaf to itself."
    ),
    hints=[
        "There are three places to cut. Find the squared error that each leaves.",
        "Each side predicts its own mean.",
    ],
    mistakes=[
        Mistake(
            "cut-in-the-middle",
            [3, 9],
            "You cut in the middle. Compare its squared error with the other cuts'.",
        ),
        Mistake("worst-cut", [2, 22 / 3], "That cut leaves the most squared error of the three."),
        Mistake(
            "median",
            [4, 13],
            "The cut is right. But under squared error, a leaf predicts its mean.",
        ),
        Mistake("means-of-x", [2, 4], "The cut is right, but you averaged x. A leaf predicts y."),
    ],
)

TREE_EXTRAPOLATION = Choice(
    "tree-extrapolation",
    solution='answer = "b"',
    explanation=(
        "Every hotter day falls on the same side of every cut, and so lands in the last leaf."
    ),
    hints=[
        "A tree only asks which side of each cut you are on.",
        "Which leaf does a very hot day reach?",
    ],
    mistakes=[
        Mistake("trees-have-slopes", "a", "A leaf holds one number, and has no slope to continue."),
        Mistake(
            "falls-back-to-the-mean",
            "c",
            "The tree cannot tell that a day is outside its data. It follows the cuts as usual.",
        ),
        Mistake("falls-to-zero", "d", "Every prediction is the mean of some real days."),
    ],
)

BIAS_VARIANCE = Number(
    "bias-variance",
    solution="""
        bias = 23 - 20
        answer = bias**2 + 2**2 + 4**2
    """,
    explanation="The three parts add as squares, and no model can get below the last of them.",
    hints=["The bias is the average prediction less the truth.", "Square all three, and add."],
    mistakes=[
        Mistake(
            "no-noise",
            13,
            "That is the error against the truth. A new case brings noise of its own.",
        ),
        Mistake("bias-not-squared", 23, "You did not square the bias."),
        Mistake(
            "sds-not-squared", 15, "You added standard deviations, and the formula has variances."
        ),
        Mistake("nothing-squared", 9, "All three parts are squared before they are added."),
        Mistake(
            "squared-too-late",
            81,
            "You added and then squared. The cross terms vanish, so square each part first.",
        ),
        Mistake(
            "sd-for-variance",
            27,
            "You took the predictions' standard deviation for their variance.",
        ),
        Mistake(
            "noise-not-squared", 17, "You took the noise's standard deviation for its variance."
        ),
        Mistake("no-variance", 25, "You left out how much the predictions vary between samples."),
        Mistake("root-taken", np.sqrt(29), "That is the root of the expected squared error."),
    ],
)

WHICH_MODEL = Choice(
    "which-model",
    solution='answer = "a"',
    explanation="The log link keeps the mean positive, and the gamma's spread grows with its mean.",
    hints=["What values can the target take?", "Is it a count, or an amount?"],
    mistakes=[
        Mistake(
            "amount-as-count",
            "b",
            "The link is right, but a cost is not a count. Poisson's rule for the spread would "
            "depend on your currency.",
        ),
        Mistake(
            "amount-as-label", "c", "That would predict whether there is a claim, and not its size."
        ),
        Mistake(
            "bounds-ignored",
            "d",
            "It may predict negative costs, and it takes the spread to be the same for every "
            "claim.",
        ),
    ],
)

POISSON_GRADIENT = Function(
    "poisson-gradient",
    solution="""
        def my_poisson_gradient(X, y, theta):
            means = np.exp(X @ theta)
            return X.T @ (means - y) / len(y)
    """,
    explanation="The last link of the chain is ∂z/∂θⱼ = xⱼ, as it always is.",
    hints=[
        "Find the scores, and turn them into means.",
        "Take each column's dot product with μ − y, and divide by n.",
    ],
    mistakes=[
        Mistake(
            "no-link",
            lambda X, y, t: maths.gradient(X, y, t) / 2,
            "You compared y with the scores. They need turning into means first.",
        ),
        Mistake(
            "wrong-link",
            maths.logistic_gradient,
            "You used the sigmoid, which cannot go above 1. A count's mean can.",
        ),
        Mistake(
            "sign",
            lambda X, y, t: X.T @ (y - np.exp(X @ t)) / len(y),
            "Yours points downhill. Check μ − y against y − μ.",
        ),
        Mistake(
            "sum-for-mean",
            lambda X, y, t: X.T @ (np.exp(X @ t) - y),
            "That is the gradient of the summed loss, and the question asks for the mean.",
        ),
        Mistake(
            "stray-two",
            lambda X, y, t: 2 * X.T @ (np.exp(X @ t) - y) / len(y),
            "The 2 came from a square, and this loss has none.",
        ),
        Mistake(
            "link-twice",
            lambda X, y, t: X.T @ ((np.exp(X @ t) - y) * np.exp(X @ t)) / len(y),
            "You multiplied by μ again. μ − y is already the derivative with respect to the score.",
        ),
        Mistake(
            "brackets",
            lambda X, y, t: X.T @ np.exp(X @ t - y) / len(y),
            "You subtracted y inside the exponential.",
        ),
        Mistake(
            "chain-unfinished",
            lambda X, y, t: (np.exp(X @ t) - y) / len(y),
            "That has an entry for each row. The chain rule has one more link, from z to θ.",
        ),
        Mistake(
            "chain-unfinished",
            lambda X, y, t: np.exp(X @ t) - y,
            "That has an entry for each row. The chain rule has one more link, from z to θ.",
        ),
        Mistake(
            "no-feature",
            lambda X, y, t: np.mean(np.exp(X @ t) - y),
            "That is the intercept's entry alone. Each parameter weights the errors by its own "
            "column of X.",
        ),
        Mistake(
            "loss-for-gradient",
            lambda X, y, t: np.mean(np.exp(X @ t) - y * (X @ t)),
            "That is the loss itself. Differentiate it.",
        ),
    ],
    probe=lambda rng, n, p: (
        probes.design(rng, n, p),
        rng.poisson(3, n).astype(float),
        probes.theta(rng, p) / 20,
    ),
)

RATE_RATIO = Number(
    "rate-ratio",
    solution="""
        multiplier = np.exp(0.03 * (60 - 40))
        answer = 2 * multiplier
    """,
    explanation="Changes add up in the score, and so they multiply in the mean.",
    hints=[
        "By how much does the score change?",
        "The mean is multiplied by e to the power of that change.",
    ],
    mistakes=[
        Mistake(
            "added",
            2.6,
            "You added the change to the mean. It is added to the score, which is the mean's "
            "logarithm.",
        ),
        Mistake(
            "not-compounded",
            3.2,
            "You added 3% of the starting mean for each year. The percentages compound.",
        ),
        Mistake(
            "multiplier-only",
            np.exp(0.6),
            "That is the multiplier. Apply it to the first person's prediction.",
        ),
        Mistake("one-year", 2 * np.exp(0.03), "That is for one extra year."),
        Mistake(
            "whole-age",
            2 * np.exp(1.8),
            "You used the whole age. The first prediction already allows for part of it.",
        ),
        Mistake(
            "small-slope-shortcut",
            2 * 1.03**20,
            "1.03 is only roughly the yearly multiplier. Use the exponential.",
        ),
    ],
)

VIF = Number(
    "vif",
    solution="""
        inflation = 1 / (1 - 0.96**2)
        answer = np.sqrt(inflation)
    """,
    explanation=(
        "With one other feature, R² is the squared correlation. The VIF scales the variance, so "
        "its root scales the error."
    ),
    hints=[
        "With a single other feature, what is R²?",
        "Find the VIF, and remember that it multiplies a variance.",
    ],
    mistakes=[
        Mistake(
            "variance",
            1 / (1 - 0.96**2),
            "That is the VIF, which multiplies the variance. The question is about the standard "
            "error.",
        ),
        Mistake("correlation-not-squared", 5, "You used the correlation in place of R²."),
        Mistake(
            "neither-squared-nor-rooted",
            25,
            "R² is the square of the correlation, and a standard error is the root of a variance.",
        ),
        Mistake(
            "upside-down",
            np.sqrt(1 - 0.96**2),
            "That would make the error smaller. The VIF is one over what is left.",
        ),
    ],
)

LESSON = Lesson(
    "13 · Beyond the line",
    [
        HINGE,
        TREE_CUT,
        TREE_EXTRAPOLATION,
        BIAS_VARIANCE,
        WHICH_MODEL,
        POISSON_GRADIENT,
        RATE_RATIO,
        VIF,
    ],
)
