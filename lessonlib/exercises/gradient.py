"""The exercises of lesson 03."""

import numpy as np

from lessonlib import maths
from lessonlib.checking import Choice, Function, Lesson, Mistake, Number
from lessonlib.exercises import mean_squared_error, probes

_ONE_HOUSE = probes.numbers((-3, 6), (-5, 20), (-3, 4), (-2, 3))

RESIDUAL_PARTIAL = Function(
    "residual-partial",
    solution="""
        def partial(x, y, theta0, theta1):
            return -x
    """,
    explanation="Only the term −θ₁x contains θ₁. Everything else is held still.",
    hints=[
        "Remove the bracket, and find the terms that contain θ₁.",
        "Treat x as a constant that multiplies θ₁, and keep its sign.",
    ],
    mistakes=[
        Mistake(
            "lost-minus",
            lambda x, y, a, b: x,
            "That is the derivative of the prediction. The residual subtracts the prediction.",
        ),
        Mistake(
            "wrong-variable",
            lambda x, y, a, b: -b,
            "You differentiated with respect to x. Here x is data, and θ₁ is what varies.",
        ),
        Mistake(
            "wrong-parameter",
            lambda x, y, a, b: -1,
            "That is the derivative with respect to θ₀. What multiplies θ₁?",
        ),
        Mistake(
            "not-differentiated",
            lambda x, y, a, b: -b * x,
            "You found the right term, but have not differentiated it.",
        ),
        Mistake(
            "constants-kept",
            lambda x, y, a, b: y - a - x,
            "You kept y and θ₀. They are held still, so their derivatives are zero.",
        ),
        Mistake(
            "squared-residual",
            lambda x, y, a, b: -2 * x * (y - a - b * x),
            "That is the derivative of r², which is the next question. This one is about r.",
        ),
    ],
    probe=_ONE_HOUSE,
)

CHAIN_RULE = Function(
    "chain-rule",
    solution="""
        def partial(x, y, theta0, theta1):
            r = y - (theta0 + theta1 * x)
            return 2 * r * -x
    """,
    explanation="It is twice the residual, times the residual's own derivative.",
    hints=[
        "The derivative of r² is 2r times the derivative of r.",
        "The derivative of r with respect to θ₁ is −x.",
    ],
    mistakes=[
        Mistake(
            "no-inner-derivative",
            lambda x, y, a, b: 2 * (y - a - b * x),
            "You stopped at 2r. The chain rule multiplies that by the derivative of r.",
        ),
        Mistake(
            "wrong-parameter",
            lambda x, y, a, b: -2 * (y - a - b * x),
            "That is the derivative with respect to θ₀. What multiplies θ₁?",
        ),
        Mistake(
            "lost-minus",
            lambda x, y, a, b: 2 * x * (y - a - b * x),
            "The sign is flipped. The residual falls when the prediction rises.",
        ),
        Mistake(
            "dropped-two",
            lambda x, y, a, b: -x * (y - a - b * x),
            "You lost the 2 that comes down from the square.",
        ),
        Mistake(
            "brackets",
            lambda x, y, a, b: -2 * x * (y - a + b * x),
            "Your residual adds θ₁x. The whole prediction is subtracted, so check the brackets.",
        ),
        Mistake(
            "wrong-variable",
            lambda x, y, a, b: -2 * b * (y - a - b * x),
            "Your inner derivative is with respect to x. Here θ₁ is what varies.",
        ),
        Mistake(
            "no-residual",
            lambda x, y, a, b: -2 * x,
            "The residual has gone missing. The derivative of r² starts with 2r.",
        ),
    ],
    probe=_ONE_HOUSE,
)

GRADIENT = Function(
    "gradient",
    solution="""
        def my_gradient(X, y, theta):
            r = y - X @ theta
            return -2 / len(y) * X.T @ r
    """,
    explanation="Each entry is one column's dot product with the residuals, scaled by −2/n.",
    hints=[
        "Find the residuals first, r = y − Xθ.",
        "Take each column's dot product with r, which is Xᵀr, and scale by −2/n.",
    ],
    mistakes=[
        Mistake(
            "sign",
            lambda X, y, t: -maths.gradient(X, y, t),
            "Yours points downhill, and a gradient points uphill. Check y − Xθ against Xθ − y.",
        ),
        Mistake(
            "dropped-two",
            lambda X, y, t: maths.gradient(X, y, t) / 2,
            "The 2 from the square is missing. That is the gradient of the 1/(2n) loss, and ours "
            "has 1/n.",
        ),
        Mistake(
            "sum-for-mean",
            lambda X, y, t: maths.gradient(X, y, t) * len(y),
            "You did not divide by n. The loss is a mean, so its gradient is too.",
        ),
        Mistake(
            "no-scaling",
            lambda X, y, t: X.T @ (X @ t - y),
            "Your dot products are right, but the factor in front of them is missing.",
        ),
        Mistake(
            "averaged-twice",
            lambda X, y, t: maths.gradient(X, y, t) / len(y),
            "You divided by n twice. A mean has already done it once.",
        ),
        Mistake(
            "column-count",
            lambda X, y, t: 2 / len(t) * X.T @ (X @ t - y),
            "You divided by the number of parameters. n is the number of rows.",
        ),
        Mistake(
            "missing-transpose",
            lambda X, y, t: 2 / len(y) * X @ (X @ t - y),
            "You took dot products with the rows of X. The gradient needs its columns, so a "
            "transpose is missing.",
        ),
        Mistake(
            "elementwise",
            lambda X, y, t: 2 / len(y) * X.T * (X @ t - y),
            "You multiplied Xᵀ by the residuals entry by entry, and never added up. `*` is not "
            "the matrix product.",
        ),
        Mistake(
            "elementwise",
            lambda X, y, t: 2 / len(y) * X.T @ (X * t - y),
            "Your predictions multiply X by θ entry by entry. `*` is not the matrix product.",
        ),
        Mistake(
            "broadcast",
            lambda X, y, t: 2 / len(y) * X.T @ ((X @ t)[:, None] - y),
            "A column minus a flat vector has become an n × n table. Keep both vectors flat.",
        ),
        Mistake(
            "broadcast",
            lambda X, y, t: 2 / len(y) * X.T @ (X @ t - y[:, None]),
            "A column minus a flat vector has become an n × n table. Keep both vectors flat.",
        ),
        Mistake(
            "brackets",
            lambda X, y, t: 2 / len(y) * X.T @ X @ t - y,
            "You subtracted y at the very end. Put brackets round Xθ − y.",
        ),
        Mistake(
            "no-feature",
            lambda X, y, t: np.full(len(t), 2 * np.mean(X @ t - y)),
            "Every entry is the intercept's. Each parameter weights the residuals by its own "
            "column.",
        ),
        Mistake(
            "no-feature",
            lambda X, y, t: 2 * np.mean(X @ t - y),
            "That is the intercept's entry alone. Each parameter weights the errors by its own "
            "column of X.",
        ),
        Mistake(
            "squared-residuals",
            lambda X, y, t: 2 / len(y) * X.T @ (X @ t - y) ** 2,
            "You squared the residuals. Differentiating has already removed the square.",
        ),
        Mistake(
            "no-intercept",
            lambda X, y, t: maths.gradient(X, y, np.append(0, t[1:])),
            "Your predictions leave out the intercept.",
        ),
        Mistake(
            "no-scaling",
            lambda X, y, t: X.T @ (y - X @ t),
            "That is Xᵀr. The factor in front of it is missing, sign and all.",
        ),
    ],
    probe=lambda rng, n, p: (*probes.data(rng, n, p), probes.theta(rng, p)),
)

GRADIENT_BY_HAND = Number(
    "gradient-by-hand",
    solution="""
        xs = np.array([1, 2, 3])
        misses = np.array([3, 5, 10]) - (1 + 1 * xs)
        answer = [-2 / 3 * np.sum(misses), -2 / 3 * np.sum(xs * misses)]
    """,
    explanation=(
        "The residuals are 1, 2 and 6. The line is too low everywhere, so both derivatives are "
        "negative."
    ),
    hints=[
        "Predict each point, and find the three residuals.",
        "For θ₀, add the residuals. For θ₁, weight each by its x first. Scale both by −2/n.",
    ],
    mistakes=GRADIENT.mistakes_on(
        maths.design_matrix([1, 2, 3]), np.array([3.0, 5, 10]), np.ones(2)
    ),
)

GRADIENT_RATIO = Choice(
    "gradient-ratio",
    solution='answer = "d"',
    explanation="Leaving out the whole of 2/n makes the result n/2 times too large.",
    hints=[
        "Divide each candidate by the right gradient.",
        "With five houses, how can you make 2.5 from 2 and n?",
    ],
    mistakes=[
        Mistake(
            "dropped-two",
            "a",
            "That is half of the right gradient, so its ratios would be below 1.",
        ),
        Mistake(
            "sum-for-mean", "b", "That is n times the right gradient, so its ratios would be 5."
        ),
        Mistake("sign", "c", "That only flips the sign, so its ratios would be −1."),
    ],
)

UNIT_CHANGE = Choice(
    "unit-change",
    solution='answer = "b"',
    explanation=(
        "The residuals are unchanged, and each is weighted by an x that is 100 times larger."
    ),
    hints=["The line is the same. Do the residuals change?", "The entry is −(2/n) Σ xᵢrᵢ."],
    mistakes=[
        Mistake(
            "units-do-not-matter",
            "a",
            "The residuals stay the same, but the entry also contains x.",
        ),
        Mistake(
            "confused-with-slope",
            "c",
            "It is the slope itself that shrinks. A nudge to it now moves the predictions much "
            "further.",
        ),
        Mistake(
            "counted-twice",
            "d",
            "x appears only once in the entry. The residuals do not grow, since the line is the "
            "same.",
        ),
    ],
)

RIVAL_LINE = Number(
    "rival-line",
    solution="""
        areas, prices = np.array([10, 15, 18, 24, 30]), np.array([250, 380, 410, 540, 620])
        answer = np.mean((prices - (17.74 + 25.36 * areas)) ** 2)
    """,
    explanation=(
        "That is some thirty times the loss of our line, so it cannot be the best. Any claimed "
        "minimum can be tested this way."
    ),
    hints=[
        "Predict the five prices with that line, and score them as in lesson 02.",
        "The function `J` at the top of this notebook takes any θ.",
    ],
    mistakes=[
        *mean_squared_error.MSE.mistakes_on(probes.PRICE, 17.74 + 25.36 * probes.AREA),
        Mistake(
            "parameters-swapped",
            maths.mse(probes.PRICE, 25.36 + 17.74 * probes.AREA),
            "You swapped the slope and the intercept.",
        ),
        Mistake("our-line", 241.776, "That is the loss of our line. Score the write-up's."),
        Mistake(
            "brackets",
            maths.mse(probes.PRICE, 17.74 - 25.36 * probes.AREA),
            "The whole prediction is subtracted from the price, so it needs brackets.",
        ),
    ],
)

WHICH_IS_SINGULAR = Choice(
    "which-is-singular",
    solution='answer = "c"',
    explanation=(
        "The total is exactly the sum of the other two, so one column can be made from the rest."
    ),
    hints=[
        "Look for a column that is an exact mixture of others.",
        "A mixture adds and scales columns. It cannot square them.",
    ],
    mistakes=[
        Mistake(
            "any-function-is-redundant",
            "a",
            "The square is determined by the area, but adding and scaling cannot make it.",
        ),
        Mistake(
            "close-is-exact",
            "b",
            "Close is not exact. The inverse exists, though lesson 05 shows that it is touchy.",
        ),
        Mistake(
            "useless-is-singular",
            "d",
            "A random column is useless, but it is not a mixture of the others.",
        ),
    ],
)

MISSING_RESIDUALS = Number(
    "missing-residuals",
    solution="""
        # Orthogonal to the ones:  2 - 1 + r3 + r4 = 0
        # Orthogonal to x:         1*2 + 2*(-1) + 3*r3 + 4*r4 = 0
        answer = np.linalg.solve([[1, 1], [3, 4]], [-1, 0])
    """,
    explanation=(
        "Two parameters tie down two residuals. Only n − 2 of them are free, which will matter in "
        "lesson 06."
    ),
    hints=[
        "The residuals are orthogonal to both columns of X. That is two equations.",
        "Σr = 0 and Σxr = 0. Solve them together.",
    ],
    mistakes=[
        Mistake(
            "sum-only",
            pair,
            "Those sum to zero with the others. But the residuals must also be orthogonal to x.",
        )
        for pair in ([-0.5, -0.5], [-1, 0], [0, -1], [1, -2], [-2, 1])
    ],
)

LESSON = Lesson(
    "03 · The gradient",
    [
        RESIDUAL_PARTIAL,
        CHAIN_RULE,
        GRADIENT_BY_HAND,
        GRADIENT,
        GRADIENT_RATIO,
        UNIT_CHANGE,
        RIVAL_LINE,
        WHICH_IS_SINGULAR,
        MISSING_RESIDUALS,
    ],
)
