"""The exercises of lesson 04."""

from collections.abc import Callable
from functools import partial
from itertools import islice

import numpy as np

from lessonlib import maths
from lessonlib.checking import Choice, Function, Lesson, Mistake, Number
from lessonlib.exercises import probes
from lessonlib.maths import Array

_X = maths.design_matrix(probes.AREA)
_SHALLOW, _STEEP = np.linalg.eigvalsh(maths.hessian(_X))


def _descend(
    X: Array,
    y: Array,
    alpha: float,
    steps: int,
    start: float = 0,
    gradient: Callable[..., Array] = maths.gradient,
) -> Array:
    path = maths.descend(partial(gradient, X, y), np.full(X.shape[1], start), alpha)
    return next(islice(path, steps, None))


def _one_for_each_row(X: Array, y: Array, alpha: float, steps: int) -> Array:
    """It must descend as well as crash, since the slip does no harm when X is square."""
    theta = np.zeros(len(X))
    for _ in range(steps):
        theta = theta - alpha * 2 / len(y) * X.T @ (X @ theta - y)
    return theta


def _one_at_a_time(X: Array, y: Array, alpha: float, steps: int) -> Array:
    theta = np.zeros(X.shape[1])
    for j in list(range(len(theta))) * steps:
        theta[j] -= alpha * maths.gradient(X, y, theta)[j]
    return theta


def _in_whole_numbers(X: Array, y: Array, alpha: float, steps: int) -> Array:
    theta = np.zeros(X.shape[1])
    for _ in range(steps):
        theta = np.trunc(theta - alpha * maths.gradient(X, y, theta))
    return theta


DESCENT = Function(
    "descent",
    solution="""
        def my_descent(X, y, alpha, steps):
            theta = np.zeros(X.shape[1])
            for _ in range(steps):
                gradient = 2 / len(y) * X.T @ (X @ theta - y)
                theta = theta - alpha * gradient
            return theta
    """,
    explanation="Each step finds the whole gradient at the current θ, and only then moves.",
    hints=[
        "θ starts as one zero for each column of X.",
        "Each step finds ∇J = (2/n)Xᵀ(Xθ − y) at the current θ, and subtracts α times it.",
    ],
    mistakes=[
        Mistake(
            "uphill",
            lambda X, y, a, k: _descend(X, y, -a, k),
            "You are climbing. The gradient points uphill, so check the sign of the update and of "
            "the residuals.",
        ),
        Mistake(
            "dropped-two",
            lambda X, y, a, k: _descend(X, y, a / 2, k),
            "Your steps are half as long as they should be. The gradient's 2 is missing.",
        ),
        Mistake(
            "sum-for-mean",
            lambda X, y, a, k: _descend(X, y, a * len(y), k),
            "Your gradient is not divided by n, so the steps are n times too long.",
        ),
        Mistake(
            "no-scaling",
            lambda X, y, a, k: _descend(X, y, a * len(y) / 2, k),
            "Your gradient lacks the factor in front of its dot products.",
        ),
        Mistake(
            "averaged-twice",
            lambda X, y, a, k: _descend(X, y, a / len(y), k),
            "Your gradient is divided by n twice.",
        ),
        Mistake(
            "column-count",
            lambda X, y, a, k: _descend(X, y, a * len(y) / X.shape[1], k),
            "Your gradient is divided by the number of parameters. n is the number of rows.",
        ),
        Mistake(
            "no-learning-rate",
            lambda X, y, a, k: _descend(X, y, 1, k),
            "You moved by the whole gradient, without scaling it by α.",
        ),
        Mistake(
            "one-at-a-time",
            _one_at_a_time,
            "You changed one parameter before finding the next one's derivative. Take them all at "
            "the same θ.",
        ),
        Mistake(
            "stale-gradient",
            lambda X, y, a, k: _descend(X, y, a * k, 1),
            "Every step uses the first gradient. Find the predictions and the gradient afresh "
            "inside the loop.",
        ),
        Mistake(
            "one-step-only",
            lambda X, y, a, k: _descend(X, y, a, 1),
            "Only one step takes effect. Is `return` inside the loop, or is θ reset or never "
            "replaced there?",
        ),
        Mistake(
            "one-step-short",
            lambda X, y, a, k: _descend(X, y, a, k - 1),
            "You stop one step early. Check the ends of your `range`.",
        ),
        Mistake(
            "one-step-over",
            lambda X, y, a, k: _descend(X, y, a, k + 1),
            "You take one step too many. Check the ends of your loop.",
        ),
        Mistake(
            "integer-array",
            _in_whole_numbers,
            "θ is an array of integers, so each update loses its fractions. Start it with floats.",
        ),
        Mistake(
            "never-moves",
            lambda X, y, a, k: np.zeros(X.shape[1]),
            "θ is still at its start. Is the update stored, and can θ hold fractions?",
        ),
        Mistake(
            "start-at-ones",
            lambda X, y, a, k: _descend(X, y, a, k, start=1),
            "You started from ones, and the exercise starts from zeros.",
        ),
        Mistake(
            "missing-transpose",
            lambda X, y, a, k: _descend(
                X, y, a, k, gradient=lambda X, y, t: 2 / len(y) * X @ (X @ t - y)
            ),
            "Your gradient takes dot products with the rows of X. It needs the columns, so a "
            "transpose is missing.",
        ),
        Mistake(
            "theta-per-row",
            _one_for_each_row,
            "θ needs one entry for each column of X. Yours has one for each row.",
        ),
    ],
    probe=lambda rng, n, p: (
        *probes.data(rng, n, p),
        round(rng.uniform(0.01, 0.04), 3),
        int(rng.integers(2, 7)),
    ),
)

FIRST_STEP = Number(
    "first-step",
    solution="""
        gradient = -2 / 5 * np.array([2200, 47140])
        answer = np.array([0, 0]) - 0.001 * gradient
    """,
    explanation="At zero the residuals are the prices, so Xᵀr is just the two sums.",
    hints=[
        "With r = y, the entries of Xᵀr are Σy and Σxy.",
        "Scale them by −2/n to get the gradient, and subtract α times that.",
    ],
    mistakes=[
        *(m for m in DESCENT.mistakes_on(_X, probes.PRICE, 0.001, 1) if np.any(m.answer)),
        Mistake(
            "gradient-only", [-880, -18856], "That is the gradient. Now use it to take the step."
        ),
        Mistake(
            "no-scaling",
            [2.2, 47.14],
            "You used the sums as they are. The gradient has a factor in front of them.",
        ),
    ],
)

HOW_MUCH_LARGER = Choice(
    "how-much-larger",
    solution='answer = "d"',
    explanation=(
        "The steep walls of the valley set a limit on α long before it can carry us along the "
        "floor. See for yourself."
    ),
    hints=[
        "One step at α = 0.001 took the slope most of the way already.",
        "What would a first step ten times as long do to the slope?",
    ],
    mistakes=[
        Mistake(
            "ten-times",
            "a",
            "That would help the intercept. But the same α moves the slope, whose first step was "
            "already about right.",
        ),
        Mistake(
            "thousand-times",
            "b",
            "That is about what the intercept needs. Think what it would do to the slope's first "
            "step.",
        ),
        Mistake(
            "no-limit",
            "c",
            "Steps shorten only if they land on flatter ground. One that overshoots can land on "
            "steeper ground.",
        ),
    ],
)

DISTANCE_LEFT = Function(
    "distance-left",
    solution="""
        def distance(e, alpha, lam, k):
            return e * (1 - alpha * lam) ** k
    """,
    explanation=(
        "The same factor applies at each step, so it is raised to the power k. If it is negative, "
        "the sign alternates."
    ),
    hints=["What is the distance after one step? After two?", "Each step multiplies it by 1 − αλ."],
    mistakes=[
        Mistake(
            "times-k",
            lambda e, a, c, k: e * (1 - a * c) * k,
            "You multiplied the factor by k. Applying it k times is a power.",
        ),
        Mistake(
            "equal-steps",
            lambda e, a, c, k: e * (1 - k * a * c),
            "You took k steps of equal length. Each one is in proportion to the distance then "
            "left.",
        ),
        Mistake(
            "one-step-only",
            lambda e, a, c, k: e * (1 - a * c),
            "That is the distance after a single step.",
        ),
        Mistake(
            "no-start",
            lambda e, a, c, k: (1 - a * c) ** k,
            "That is the share that is left. Of what?",
        ),
        Mistake(
            "brackets",
            lambda e, a, c, k: (e * (1 - a * c)) ** k,
            "You raised the starting distance to the power too. Only the factor repeats.",
        ),
        Mistake(
            "brackets",
            lambda e, a, c, k: e * (1 - a * c**k),
            "Only λ is raised to the power. The whole factor repeats.",
        ),
        Mistake(
            "brackets",
            lambda e, a, c, k: e * (1 - (a * c) ** k),
            "Only αλ is raised to the power. The whole factor repeats.",
        ),
        Mistake(
            "one-step-short",
            lambda e, a, c, k: e * (1 - a * c) ** (k - 1),
            "That is the distance one step earlier.",
        ),
        Mistake(
            "sign-dropped",
            lambda e, a, c, k: e * abs(1 - a * c) ** k,
            "You dropped the factor's sign, and with it the zigzag.",
        ),
        Mistake(
            "uphill",
            lambda e, a, c, k: e * (1 + a * c) ** k,
            "Your factor is above 1, so you are climbing. Check its sign.",
        ),
    ],
    # With odd and even k, and factors of both signs.
    probe=lambda rng, n, p: (
        round(rng.uniform(2, 9) * (-1) ** p, 1),
        round(rng.uniform(0.1, 0.2), 2),
        2.5 if n == 5 else 12.5,
        min(n, 6),
    ),
)

LARGEST_LEARNING_RATE = Number(
    "largest-learning-rate",
    solution="""
        design = np.column_stack([np.ones(5), [10, 15, 18, 24, 30]])
        curvatures = np.linalg.eigvalsh(2 / 5 * design.T @ design)
        answer = 2 / curvatures.max()
    """,
    explanation="Beyond it, the factor 1 − αλ for the steepest direction is below −1.",
    hints=[
        "Build the Hessian, (2/n)XᵀX, and find its eigenvalues.",
        "The largest eigenvalue sets the limit, which is 2 divided by it.",
    ],
    mistakes=[
        Mistake(
            "zigzag-limit",
            1 / _STEEP,
            "That is where the zigzag starts. A zigzag can still shrink: when does it stop "
            "shrinking?",
        ),
        Mistake(
            "half-convention",
            4 / _STEEP,
            "Your Hessian lacks its 2. That is the limit for the 1/(2n) loss.",
        ),
        Mistake(
            "no-scaling",
            0.8 / _STEEP,
            "You used the eigenvalues of XᵀX. The Hessian has a factor in front.",
        ),
        Mistake("sum-for-mean", 0.4 / _STEEP, "Your Hessian is not divided by n."),
        Mistake(
            "smallest-eigenvalue",
            2 / _SHALLOW,
            "You used the smallest eigenvalue, which `eigvalsh` lists first. Which direction "
            "blows up soonest?",
        ),
        Mistake(
            "eigenvalue", _STEEP, "That is the largest curvature. Now turn it into a limit on α."
        ),
        Mistake(
            "both-directions",
            [2 / _SHALLOW, 2 / _STEEP],
            "Those are the limits for each direction. One α has to suit both.",
        ),
        Mistake(
            "diagonal-entry",
            2 / 850,
            "You used the Hessian's largest entry. That is close to its largest eigenvalue, but "
            "not the same.",
        ),
    ],
)

OVERSHOOT_CLAIM = Choice(
    "overshoot-claim",
    solution='answer = "b"',
    explanation=(
        "The shape of the valley decides where the path meets its floor. A small α only sets the "
        "pace."
    ),
    hints=[
        "Is α = 0.001 above or below the zigzag limit?",
        "Where does the path first meet the valley floor, in the picture?",
    ],
    mistakes=[
        Mistake(
            "blames-alpha",
            "a",
            "An α that is too large makes the slope swing back and forth. At 0.001 both factors "
            "are positive.",
        ),
        Mistake(
            "needs-larger-alpha",
            "c",
            "A larger α throws the slope further still, and then zigzags about the same spot.",
        ),
        Mistake(
            "blames-rounding",
            "d",
            "Rounding changes the last digits. This would happen in exact arithmetic too.",
        ),
    ],
)

STANDARDISE = Function(
    "standardise",
    solution="""
        def my_standardise(x):
            centred = x - np.mean(x)
            return centred / np.sqrt(np.mean(centred**2))
    """,
    explanation="The result has mean 0 and standard deviation 1. `np.std` finds the same divisor.",
    hints=[
        "Subtract the mean first.",
        "Divide by the root of the mean squared deviation, which is `np.std`.",
    ],
    mistakes=[
        Mistake(
            "sample-sd",
            lambda x: (x - x.mean()) / x.std(ddof=1),
            "Your standard deviation divides by n − 1, as pandas and `statistics.stdev` do. Ours "
            "divides by n.",
        ),
        Mistake(
            "variance",
            lambda x: (x - x.mean()) / x.var(),
            "You divided by the variance. A square root is missing.",
        ),
        Mistake(
            "brackets",
            lambda x: x - x.mean() / x.std(),
            "Only the mean was divided. Put brackets round the subtraction.",
        ),
        Mistake(
            "not-centred", lambda x: x / x.std(), "You scaled the values, but did not centre them."
        ),
        Mistake(
            "not-scaled", lambda x: x - x.mean(), "You centred the values, but did not scale them."
        ),
        Mistake(
            "min-max",
            lambda x: (x - x.min()) / np.ptp(x),
            "You squeezed the values between 0 and 1. Standardising uses the mean and the "
            "standard deviation.",
        ),
        Mistake(
            "range-for-sd",
            lambda x: (x - x.mean()) / np.ptp(x),
            "You divided by the range, and not by the standard deviation.",
        ),
        Mistake(
            "sum-for-mean",
            lambda x: (x - x.mean()) / np.linalg.norm(x - x.mean()),
            "Your standard deviation has a sum under its root, where a mean belongs.",
        ),
    ],
    probe=probes.feature,
)

CONVERT_BACK = Function(
    "convert-back",
    solution="""
        def raw_parameters(b0, b1, mean, sd):
            slope = b1 / sd
            return b0 - slope * mean, slope
    """,
    explanation="Whatever multiplies x is the slope, and the rest is the intercept.",
    hints=[
        "Replace z with (x − mean) / sd, and multiply out.",
        "Collect the terms that contain x, and those that do not.",
    ],
    mistakes=[
        Mistake(
            "not-converted",
            lambda a, b, m, s: (a, b),
            "Those are still the standardised parameters, which multiply z and not x.",
        ),
        Mistake(
            "intercept-unchanged",
            lambda a, b, m, s: (a, b / s),
            "The slope is right. But b₀ is the height at the mean, and θ₀ is the height at zero.",
        ),
        Mistake(
            "multiplied-by-sd",
            lambda a, b, m, s: (a - b * s * m, b * s),
            "You multiplied by the SD. b₁ is the rise for a whole SD, so one unit gets a share of "
            "it.",
        ),
        Mistake(
            "multiplied-by-sd",
            lambda a, b, m, s: (a - b * m / s, b * s),
            "Your slope multiplies by the SD. b₁ is the rise for a whole SD, so one unit gets a "
            "share of it.",
        ),
        Mistake(
            "standardised-slope-in-intercept",
            lambda a, b, m, s: (a - b * m, b / s),
            "The slope is right, but your intercept uses the slope from before it was converted.",
        ),
        Mistake(
            "walked-forward",
            lambda a, b, m, s: (a + b * m / s, b / s),
            "The slope is right. The mean is subtracted inside z, so check the sign in your "
            "intercept.",
        ),
        Mistake(
            "converted-like-data",
            lambda a, b, m, s: (a * s + m, b * s + m),
            "That converts a value of z back to x. Parameters are not values of z: substitute "
            "into the line.",
        ),
        Mistake(
            "converted-like-data",
            lambda a, b, m, s: (a * s + m, b * s),
            "That converts a value of z back to x. Parameters are not values of z: substitute "
            "into the line.",
        ),
    ],
    probe=probes.numbers((-20, 60), (-6, 15), (-4, 9), (1.5, 4)),
)

LESSON = Lesson(
    "04 · Gradient descent",
    [
        FIRST_STEP,
        DESCENT,
        HOW_MUCH_LARGER,
        DISTANCE_LEFT,
        LARGEST_LEARNING_RATE,
        OVERSHOOT_CLAIM,
        STANDARDISE,
        CONVERT_BACK,
    ],
)
