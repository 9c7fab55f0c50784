"""The exercises of lesson 05."""

import numpy as np

from lessonlib import maths
from lessonlib.checking import Choice, Function, Lesson, Mistake, Number
from lessonlib.exercises import probes
from lessonlib.maths import Array


def _solve_with(penalty: Array | float, X: Array, y: Array) -> Array:
    return np.asarray(np.linalg.solve(X.T @ X + penalty, X.T @ y))


def _slopes_only(X: Array) -> Array:
    return np.diag(np.arange(X.shape[1]) > 0).astype(np.float64)


NORMAL_EQUATION = Function(
    "normal-equation",
    solution="""
        def my_normal_equation(X, y):
            return np.linalg.solve(X.T @ X, X.T @ y)
    """,
    explanation="Build XᵀX and Xᵀy, and solve the equations. There is no need to find an inverse.",
    hints=[
        "The equations are XᵀXθ = Xᵀy. Build each side first.",
        "`np.linalg.solve(A, b)` solves Aθ = b.",
    ],
    mistakes=[
        Mistake(
            "no-inverse",
            lambda X, y: X.T @ X @ X.T @ y,
            "You multiplied by XᵀX, where you need to undo it.",
        ),
        Mistake(
            "elementwise-inverse",
            lambda X, y: 1 / (X.T @ X) @ X.T @ y,
            "You took one over each entry, as `1 /` and `** -1` do. That is not the inverse of a "
            "matrix.",
        ),
        Mistake(
            "divided-by-matrix",
            lambda X, y: X.T @ y / (X.T @ X),
            "`/` divides entry by entry. To undo a matrix, solve the equations.",
        ),
        Mistake(
            "elementwise",
            lambda X, y: np.linalg.inv(X.T @ X) * (X.T @ y),
            "Your last product goes entry by entry. `*` is not the matrix product.",
        ),
        Mistake(
            "elementwise",
            lambda X, y: np.linalg.inv(X.T * X) @ X.T @ y,
            "You built XᵀX entry by entry. `*` is not the matrix product.",
        ),
        Mistake(
            "wrong-order",
            lambda X, y: np.linalg.inv(X @ X.T) @ X.T @ y,
            "You built XXᵀ, which is n × n. The transpose goes on the left.",
        ),
        Mistake(
            "missing-transpose",
            lambda X, y: np.linalg.inv(X.T @ X) @ X @ y,
            "The X that multiplies y needs a transpose.",
        ),
        Mistake(
            "inverted-x",
            lambda X, y: np.linalg.solve(X, y),
            "X is not square, so it has no inverse. Multiply both sides by Xᵀ first.",
        ),
        Mistake(
            "no-intercept",
            lambda X, y: maths.least_squares(X[:, 1:], y),
            "You dropped the column of ones, which forces the fit through the origin.",
        ),
        Mistake(
            "intercept-twice",
            lambda X, y: np.append(0, maths.least_squares(X, y)[1:]),
            "Your intercept is zero. scikit-learn keeps its own in `intercept_`, unless told that "
            "X has the ones.",
        ),
        Mistake(
            "right-side-only",
            lambda X, y: X.T @ y,
            "That is the right-hand side of the equations. They still need solving.",
        ),
    ],
    probe=probes.data,
)

SOLVE_COST = Choice(
    "solve-cost",
    solution='answer = "c"',
    explanation=(
        "With far more rows than features, nd² is nearly all of the work, and it grows as the "
        "square of d."
    ),
    hints=[
        "Which of nd² and d³ is larger here?",
        "What does that term do when d is multiplied by ten?",
    ],
    mistakes=[
        Mistake("rows-only", "a", "The rows are unchanged, but both terms of the cost contain d."),
        Mistake(
            "linear-in-d",
            "b",
            "That is how a step of descent grows. XᵀX has an entry for each pair of features.",
        ),
        Mistake(
            "cube-dominates",
            "d",
            "d³ does grow that fast, but it is tiny beside nd² while n is so much larger than d.",
        ),
    ],
)

DIGITS_LEFT = Number(
    "digits-left",
    solution="""
        lost = np.log10(1_000_000)
        answer = [16 - 2 * lost, 16 - lost]
    """,
    explanation=(
        "Squaring the condition number doubles its exponent, and so doubles the digits lost."
    ),
    hints=[
        "A condition number of 10ᵏ costs k digits.",
        "The normal equation works on XᵀX, whose condition number is the square.",
    ],
    mistakes=[
        Mistake("digits-lost", [12, 6], "Those are the digits lost. How many are left?"),
        Mistake(
            "not-squared",
            [10, 10],
            "The normal equation does not work on X. What is the condition number of XᵀX?",
        ),
        Mistake("both-squared", [4, 4], "Only one of the methods forms XᵀX."),
        Mistake(
            "lstsq-is-exact",
            [4, 16],
            "`lstsq` avoids the square, but it still pays for the condition number of X.",
        ),
        Mistake(
            "lstsq-is-exact",
            [10, 16],
            "Both methods pay for the condition number, and one of them pays twice.",
        ),
        Mistake(
            "halved-the-rest",
            [5, 10],
            "Squaring doubles the digits lost. It does not halve the digits left.",
        ),
    ],
)

TWIN_SLOPES = Choice(
    "twin-slopes",
    solution='answer = "a"',
    explanation=(
        "The slopes must add up to the original, and an even split has the smallest sum of squares."
    ),
    hints=[
        "What must the two slopes add up to?",
        "Of the pairs with that sum, which has the smallest θ₁² + θ₂²?",
    ],
    mistakes=[
        Mistake(
            "first-takes-all",
            "b",
            "That fits as well as any, but it is not the shortest. Compare sums of squares.",
        ),
        Mistake(
            "counted-twice",
            "c",
            "That counts the area twice, and the predictions would be far too high.",
        ),
        Mistake(
            "shortest-of-all",
            "d",
            "That is the shortest θ of all, but it is not one of the best fits.",
        ),
    ],
)

RIDGE_ONE_SLOPE = Function(
    "ridge-one-slope",
    solution="""
        def best_slope(sxy, sxx, lam):
            # The derivative, -2*sxy + 2*theta*sxx + 2*lam*theta, is zero.
            return sxy / (sxx + lam)
    """,
    explanation=(
        "The penalty adds λ to the divisor, so the slope shrinks, and it shrinks most when Σx² is "
        "small."
    ),
    hints=[
        "Differentiate both terms with respect to θ, and set the total to zero.",
        "You should reach −2Σxy + 2θΣx² + 2λθ = 0. Collect the terms in θ.",
    ],
    mistakes=[
        Mistake(
            "no-penalty",
            lambda xy, xx, lam: xy / xx,
            "That is the ordinary slope. The penalty has a derivative too.",
        ),
        Mistake(
            "brackets",
            lambda xy, xx, lam: xy / xx + lam,
            "λ is added after the division, so it raises the slope. Check your brackets.",
        ),
        Mistake(
            "penalty-subtracted",
            lambda xy, xx, lam: xy / (xx - lam),
            "Your penalty makes the slope larger. Check the sign of its derivative.",
        ),
        Mistake(
            "stray-two",
            lambda xy, xx, lam: xy / (xx + 2 * lam),
            "You kept the penalty's 2 but lost the others. Every term has one.",
        ),
        Mistake(
            "stray-two",
            lambda xy, xx, lam: xy / (xx + lam / 2),
            "You lost the penalty's 2. Every term has one.",
        ),
        Mistake(
            "penalty-not-squared",
            lambda xy, xx, lam: (xy - lam) / xx,
            "The derivative of λθ² still contains θ, so it belongs with the other term that does.",
        ),
        Mistake(
            "lost-minus",
            lambda xy, xx, lam: xy / (lam - xx),
            "Check the sign of the first term's derivative. The residual falls as θ rises.",
        ),
    ],
    probe=probes.numbers((-20, 40), (6, 20), (0.5, 5)),
)

RIDGE = Function(
    "ridge",
    solution="""
        def my_ridge(X, y, lam):
            D = np.eye(X.shape[1])
            D[0, 0] = 0
            return np.linalg.solve(X.T @ X + lam * D, X.T @ y)
    """,
    explanation=(
        "It is the normal equation with λ added along the diagonal, except in the intercept's "
        "place."
    ),
    hints=[
        "Start from the normal equation, and add λD to XᵀX.",
        "D is `np.eye` of the number of columns, with its first entry set to zero.",
    ],
    mistakes=[
        Mistake(
            "intercept-penalised",
            lambda X, y, lam: _solve_with(lam * np.eye(X.shape[1]), X, y),
            "That is the other convention, (XᵀX + λI)⁻¹Xᵀy, which shrinks the intercept too. Ours "
            "leaves it free.",
        ),
        Mistake(
            "n-lambda",
            lambda X, y, lam: maths.ridge(X, y, len(y) * lam),
            "Your penalty is n times too strong. Ours is added to the sum of squares, not to "
            "their mean.",
        ),
        Mistake(
            "lambda-over-n",
            lambda X, y, lam: maths.ridge(X, y, lam / len(y)),
            "You divided λ by n. Ours is added to the sum of squares as it stands.",
        ),
        Mistake(
            "stray-two",
            lambda X, y, lam: maths.ridge(X, y, 2 * lam),
            "Your penalty is twice too strong. Both terms of the gradient have a 2, and they "
            "cancel.",
        ),
        Mistake(
            "lambda-squared",
            lambda X, y, lam: maths.ridge(X, y, lam**2),
            "Your penalty is λ². Extra rows get squared, so check what you put in them.",
        ),
        Mistake(
            "no-penalty",
            lambda X, y, lam: maths.least_squares(X, y),
            "λ has no effect on your result, which is the ordinary fit.",
        ),
        Mistake(
            "penalty-subtracted",
            lambda X, y, lam: maths.ridge(X, y, -lam),
            "You subtracted the penalty, which rewards large slopes.",
        ),
        Mistake(
            "penalty-everywhere",
            lambda X, y, lam: _solve_with(lam, X, y),
            "You added λ to every entry of XᵀX. It belongs on the diagonal.",
        ),
        Mistake(
            "wrong-entry-freed",
            lambda X, y, lam: _solve_with(lam * np.flip(_slopes_only(X)), X, y),
            "You left the last parameter free. The intercept is the first.",
        ),
        Mistake(
            "identity-per-row",
            lambda X, y, lam: _solve_with(lam * _slopes_only(X.T), X, y),
            "Your D has a row for each row of X. It must match XᵀX, which goes by columns.",
        ),
        Mistake(
            "penalty-outside",
            lambda X, y, lam: (np.linalg.inv(X.T @ X) + lam * _slopes_only(X)) @ X.T @ y,
            "You added the penalty after inverting. It goes inside.",
        ),
        Mistake(
            "penalty-everywhere",
            lambda X, y, lam: _solve_with(
                lam * (np.arange(X.shape[1] ** 2) > 0).reshape(-1, X.shape[1]), X, y
            ),
            "Your D is full of ones. It should have them on its diagonal only.",
        ),
        Mistake(
            "wrong-entry-freed",
            lambda X, y, lam: _solve_with(lam * np.diag(np.arange(X.shape[1]) != 1), X, y),
            "You left the first slope free, and not the intercept. Python counts from 0.",
        ),
        Mistake(
            "penalty-as-vector",
            lambda X, y, lam: _solve_with(lam * np.diag(_slopes_only(X)), X, y),
            "Your D is a vector, so it was added to every row. It must be a diagonal matrix.",
        ),
    ],
    probe=lambda rng, n, p: (*probes.data(rng, n, p), round(rng.uniform(2.5, 9), 1)),
)

HUGE_LAMBDA = Number(
    "huge-lambda",
    solution="""
        slope = 0
        answer = [np.mean([250, 380, 410, 540, 620]) - slope * 19.4, slope]
    """,
    explanation=(
        "The slope is squeezed to nothing, and the free intercept becomes the best constant: the "
        "mean price."
    ),
    hints=[
        "Which parameter does the penalty act on?",
        "Once the line is flat, what height gives the least squared error?",
    ],
    mistakes=[
        Mistake(
            "intercept-penalised",
            [0, 0],
            "That is what happens if the intercept is penalised too. Ours is free.",
        ),
        Mistake(
            "intercept-unchanged",
            [84.227, 0],
            "The intercept is not penalised, but it is still refitted as the slope falls.",
        ),
        Mistake("no-penalty", [84.227, 18.3388], "That is the fit with no penalty at all."),
        Mistake("wrong-mean", [19.4, 0], "The intercept is a price, and you gave it an area."),
        Mistake(
            "through-the-origin",
            [0, 440 / 19.4],
            "You shrank the intercept and left the slope free. It is the other way round.",
        ),
    ],
)

LESSON = Lesson(
    "05 · The normal equation",
    [NORMAL_EQUATION, SOLVE_COST, DIGITS_LEFT, TWIN_SLOPES, RIDGE_ONE_SLOPE, RIDGE, HUGE_LAMBDA],
)
