"""The exercises of lesson 07."""

import numpy as np

from lessonlib import maths
from lessonlib.checking import Choice, Function, Lesson, Mistake, Number
from lessonlib.checking.calls import Arguments
from lessonlib.exercises import probes


def _good_and_bad_predictions(rng: np.random.Generator, rows: int, columns: int) -> Arguments:
    y, y_hat = probes.predictions(rng, rows, columns)
    return y, y_hat + (9 if rows == 5 else 0)  # far enough out to score below zero


R_SQUARED = Function(
    "r-squared",
    solution="""
        def my_r_squared(y, y_hat):
            ss_res = np.sum((y - y_hat) ** 2)
            ss_tot = np.sum((y - np.mean(y)) ** 2)
            return 1 - ss_res / ss_tot
    """,
    explanation="It is the share of the baseline's squared error that the predictions remove.",
    hints=[
        "You need two sums of squares: the model's, and the baseline's.",
        "The baseline predicts the mean of y for every row. Subtract the ratio from 1.",
    ],
    mistakes=[
        Mistake(
            "share-left",
            lambda y, p: 1 - maths.r_squared(y, p),
            "That is the share of the error that is left. R² is the share removed.",
        ),
        Mistake(
            "swapped-arguments",
            lambda y, p: maths.r_squared(p, y),
            "Your total sum of squares is the spread of the predictions. It should be that of the "
            "targets.",
        ),
        Mistake(
            "squared-correlation",
            lambda y, p: np.corrcoef(y, p)[0, 1] ** 2,
            "That is the squared correlation. It equals R² only for a least-squares fit on its "
            "own data.",
        ),
        Mistake(
            "correlation",
            lambda y, p: np.corrcoef(y, p)[0, 1],
            "That is the correlation. Use the two sums of squares.",
        ),
        Mistake(
            "explained-over-total",
            lambda y, p: maths.mse(p, y.mean()) / y.var(),
            "You used the spread of the predictions. That shortcut holds only for a least-squares "
            "fit on its own data.",
        ),
        Mistake(
            "baseline-of-predictions",
            lambda y, p: maths.r_squared(y, p, p.mean()),
            "Your baseline is the mean of the predictions. It should be the mean of the targets.",
        ),
        Mistake(
            "baseline-of-zero",
            lambda y, p: maths.r_squared(y, p, 0),
            "Your total sum of squares does not subtract the mean, so the baseline is always "
            "guessing zero.",
        ),
        Mistake(
            "upside-down",
            lambda y, p: 1 - y.var() / maths.mse(y, p),
            "Your ratio is upside down. Which sum belongs to the model?",
        ),
        Mistake(
            "sum-over-mean",
            lambda y, p: 1 - len(y) * maths.mse(y, p) / y.var(),
            "You divided a sum by a mean. The variance has been divided by n already.",
        ),
        Mistake(
            "mean-over-sum",
            lambda y, p: 1 - maths.mse(y, p) / y.var() / len(y),
            "You divided a mean by a sum. Use two sums, or two means.",
        ),
        Mistake(
            "mixed-ddof",
            lambda y, p: 1 - maths.mse(y, p) / y.var(ddof=1),
            "One of your averages divides by n and the other by n − 1.",
        ),
        Mistake(
            "variance-of-residuals",
            lambda y, p: 1 - np.var(y - p) / y.var(),
            "You used the variance of the residuals, which forgives their average miss.",
        ),
        Mistake(
            "unsquared",
            lambda y, p: 1 - maths.mae(y, p) / maths.mae(y, y.mean()),
            "You added up sizes, and R² uses squares.",
        ),
        Mistake(
            "roots",
            lambda y, p: 1 - maths.rmse(y, p) / y.std(),
            "You compared the roots of the two sums. Compare the sums themselves.",
        ),
        Mistake(
            "brackets",
            lambda y, p: (1 / len(y) - maths.mse(y, p)) / y.var(),
            "You subtracted from 1 before dividing. Check your brackets.",
        ),
        Mistake(
            "clipped",
            lambda y, p: max(0, maths.r_squared(y, p)),
            "You never go below zero, but R² does when the predictions are worse than the mean.",
        ),
        Mistake(
            "squared-again",
            lambda y, p: maths.r_squared(y, p) ** 2,
            "You squared the result. Despite the name, the formula is complete without that.",
        ),
        Mistake(
            "squared-after-adding",
            lambda y, p: 1 - np.sum(y - p) ** 2 / (len(y) * y.var()),
            "You squared after adding up the residuals, when they had already cancelled.",
        ),
    ],
    probe=_good_and_bad_predictions,
)

R_SQUARED_BY_HAND = Number(
    "r-squared-by-hand",
    solution="""
        targets, predictions = np.array([2, 4, 9]), np.array([3, 5, 6])
        left_over = np.sum((targets - predictions) ** 2)
        total = np.sum((targets - 5) ** 2)
        answer = 1 - left_over / total
    """,
    explanation=(
        "Guessing the mean of 5 leaves a squared error of 26, and the model leaves 11 of that."
    ),
    hints=R_SQUARED.hints,
    mistakes=R_SQUARED.mistakes_on(np.array([2.0, 4, 9]), np.array([3.0, 5, 6])),
)

JUNK_FEATURE = Choice(
    "junk-feature",
    solution='answer = "d"',
    explanation=(
        "The fit can always ignore the new column, so it uses it only when that lowers the "
        "squared error."
    ),
    hints=[
        "What would the fit be if the new coefficient were zero?",
        "Least squares picks the best of all its options, that one included.",
    ],
    mistakes=[
        Mistake(
            "junk-hurts-the-fit",
            "a",
            "It will hurt on new rows. On these, the fit could always give the column a zero and "
            "lose nothing.",
        ),
        Mistake(
            "junk-is-ignored",
            "b",
            "By chance, a random column lines up a little with the residuals, and the fit cannot "
            "tell chance from signal.",
        ),
        Mistake(
            "junk-is-random",
            "c",
            "The column is random, but its coefficient is chosen to help, with whichever sign it "
            "takes.",
        ),
    ],
)

ADJUSTED_R_SQUARED = Function(
    "adjusted-r-squared",
    solution="""
        def adjusted(r2, n, d):
            return 1 - (1 - r2) * (n - 1) / (n - d - 1)
    """,
    explanation="The share of the error that is left gets scaled up, and by more for each feature.",
    hints=[
        "1 − R² is the share of the error that is left.",
        "Multiply that share by (n − 1) / (n − d − 1), and subtract from 1.",
    ],
    mistakes=[
        Mistake(
            "intercept-not-counted",
            lambda r, n, d: 1 - (1 - r) * (n - 1) / (n - d),
            "You charged for the features, but the intercept uses a degree of freedom too.",
        ),
        Mistake(
            "n-for-n-minus-one",
            lambda r, n, d: 1 - (1 - r) * n / (n - d - 1),
            "The baseline has fitted a mean, so it does not have all n degrees of freedom.",
        ),
        Mistake(
            "upside-down",
            lambda r, n, d: 1 - (1 - r) * (n - d - 1) / (n - 1),
            "Your adjustment rewards extra features. Its fraction is upside down.",
        ),
        Mistake(
            "scaled-the-wrong-share",
            lambda r, n, d: r * (n - 1) / (n - d - 1),
            "You scaled R² itself. It is the share left over that gets scaled.",
        ),
        Mistake(
            "scaled-the-wrong-share",
            lambda r, n, d: 1 - r * (n - 1) / (n - d - 1),
            "You scaled R² itself. It is the share left over that gets scaled.",
        ),
        Mistake(
            "squared-again",
            lambda r, n, d: 1 - (1 - r**2) * (n - 1) / (n - d - 1),
            "`r2` is R² already, so it needs no squaring.",
        ),
        Mistake(
            "brackets",
            lambda r, n, d: 1 - (1 - r) * (n - 1) / n - d - 1,
            "You divided by n alone. Put brackets round the whole divisor.",
        ),
        Mistake(
            "brackets",
            lambda r, n, d: 1 - (1 - r) * (n - 1) / (n - d + 1),
            "Your divisor is n − d + 1. All d + 1 parameters are subtracted.",
        ),
        Mistake(
            "brackets",
            lambda r, n, d: 1 - (1 - r) * n - 1 / (n - d - 1),
            "You multiplied by n alone. Put brackets round n − 1.",
        ),
    ],
    probe=lambda rng, n, p: (
        round(rng.uniform(0.05, 0.9), 2),
        int(rng.integers(10, 30)),
        int(rng.integers(2, 7)),
    ),
)

NEGATIVE_R_SQUARED = Choice(
    "negative-r-squared",
    solution='answer = "a"',
    explanation=(
        "R² is negative exactly when the model's squared error is larger than the baseline's."
    ),
    hints=[
        "Look at the definition. When is 1 minus the ratio negative?",
        "The only thing that makes it undefined is a zero divisor.",
    ],
    mistakes=[
        Mistake(
            "undefined-outside-range",
            "b",
            "The formula never looks at x. It fails only if y is constant.",
        ),
        Mistake(
            "negative-correlation",
            "c",
            "They may be, but need not be. Perfectly correlated predictions score below zero if "
            "they are all far too high.",
        ),
        Mistake(
            "a-square-is-positive",
            "d",
            "R² is a square only for a least-squares fit on its own data.",
        ),
    ],
)

MAPE = Function(
    "mape",
    solution="""
        def my_mape(y, y_hat):
            return 100 * np.mean(np.abs(y - y_hat) / y)
    """,
    explanation="Each miss is measured against its own target before the average is taken.",
    hints=[
        "Divide the size of each residual by its own target.",
        "Average those shares, and multiply by 100.",
    ],
    mistakes=[
        Mistake(
            "fraction",
            lambda y, p: maths.mape(y, p) / 100,
            "That is a fraction, as scikit-learn returns. Give it in per cent.",
        ),
        Mistake(
            "sum-for-mean",
            lambda y, p: maths.mape(y, p) * len(y),
            "You added up the percentages, but did not divide by how many there are.",
        ),
        Mistake(
            "share-of-prediction",
            lambda y, p: maths.mape(p, y),
            "You divided by the predictions. Each miss is a share of its target.",
        ),
        Mistake(
            "signs-kept",
            lambda y, p: 100 * np.mean((y - p) / y),
            "You kept the signs, so the misses cancel.",
        ),
        Mistake(
            "absolute-too-late",
            lambda y, p: 100 * abs(np.mean((y - p) / y)),
            "You dropped the sign after averaging, when the misses had already cancelled.",
        ),
        Mistake(
            "ratio-of-totals",
            lambda y, p: 100 * maths.mae(y, p) / y.mean(),
            "You divided the total miss by the total target. Divide row by row, and then average.",
        ),
        Mistake(
            "not-relative",
            lambda y, p: 100 * maths.mae(y, p),
            "You did not divide the misses by their targets.",
        ),
        Mistake(
            "brackets",
            lambda y, p: 100 * np.mean(np.abs(y - p / y)),
            "Only the prediction was divided by y. Put brackets round the difference.",
        ),
        Mistake(
            "squared",
            lambda y, p: 100 * np.mean(((y - p) / y) ** 2),
            "You squared the shares. MAPE takes their size.",
        ),
    ],
    probe=probes.positive_predictions,
)

WHICH_METRIC = Choice(
    "which-metric",
    solution='answer = "c"',
    explanation=(
        "When each unit costs the same, the MAE is in direct proportion to the cost, and zeros do "
        "not trouble it."
    ),
    hints=[
        "Which measure breaks when y is zero?",
        "Should a miss of two count twice as much as a miss of one, or four times?",
    ],
    mistakes=[
        Mistake(
            "squared-units",
            "a",
            "That is in squared parts, and it charges four times as much for twice the miss.",
        ),
        Mistake(
            "overweights-large-misses",
            "b",
            "It has the right units, but it weighs large misses more heavily than they cost here.",
        ),
        Mistake(
            "divides-by-zero", "d", "That divides by each day's sales, and many of those are zero."
        ),
    ],
)

LESSON = Lesson(
    "07 · R²",
    [
        R_SQUARED_BY_HAND,
        R_SQUARED,
        JUNK_FEATURE,
        ADJUSTED_R_SQUARED,
        NEGATIVE_R_SQUARED,
        MAPE,
        WHICH_METRIC,
    ],
)
