"""The exercises of lesson 17."""

import numpy as np
from numpy.random import Generator

from lessonlib.checking import Choice, Function, Lesson, Mistake, Number, Recipe
from lessonlib.checking.calls import Arguments


def _two_fits(rng: Generator, rows: int, columns: int) -> Arguments:
    ss_large = float(rng.integers(20, 90))
    return ss_large + int(rng.integers(5, 60)), ss_large, columns, 2 * rows + 1


F_STATISTIC = Function(
    "f-statistic",
    solution="""
        def my_f(ss_small, ss_large, added, df_large):
            gain_per_column = (ss_small - ss_large) / added
            noise_variance = ss_large / df_large
            return gain_per_column / noise_variance
    """,
    explanation="It compares what each new column removed with what a useless one would remove.",
    hints=[
        "On top goes the fall in the sum of squares, for each added column.",
        "Underneath goes s², from the larger model's sum of squares and degrees of freedom.",
    ],
    mistakes=[
        Mistake(
            "reversed",
            lambda small, large, q, df: (large - small) / q / (large / df),
            "Your subtraction is backwards. The smaller model has the larger sum of squares.",
        ),
        Mistake(
            "total-gain",
            lambda small, large, q, df: (small - large) / (large / df),
            "You used the whole gain. Each added column should get only its share.",
        ),
        Mistake(
            "no-degrees",
            lambda small, large, q, df: (small - large) / large,
            "You compared two totals. Each needs dividing by its own degrees of freedom.",
        ),
        Mistake(
            "sum-for-variance",
            lambda small, large, q, df: (small - large) / q / large,
            "Underneath you have a whole sum of squares. Turn it into an estimate of σ².",
        ),
        Mistake(
            "small-underneath",
            lambda small, large, q, df: (small - large) / q / (small / df),
            "You estimated σ² from the smaller model's sum of squares. If the new columns matter, "
            "that holds their effect as well as the noise.",
        ),
        Mistake(
            "small-variance",
            lambda small, large, q, df: (small - large) / q / (small / (df + q)),
            "You divided by the smaller model's s², which is too large if the new columns matter.",
        ),
        Mistake(
            "brackets",
            lambda small, large, q, df: (small - large) / q / large / df,
            "You divided by the sum of squares, and then by the degrees of freedom too. Put "
            "brackets round the divisor.",
        ),
        Mistake(
            "gain-brackets",
            lambda small, large, q, df: (small - large / q) / (large / df),
            "Only `ss_large` is divided by `added`. Put brackets round the difference.",
        ),
        Mistake(
            "degrees-swapped",
            lambda small, large, q, df: (small - large) / df / (large / q),
            "The two counts have changed places. The gain belongs to the added columns.",
        ),
        Mistake(
            "upside-down",
            lambda small, large, q, df: (large / df) / ((small - large) / q),
            "Your ratio is upside down. A larger gain should give a larger F.",
        ),
        Mistake(
            "ratio-of-variances",
            lambda small, large, q, df: (small / (df + q)) / (large / df),
            "That is one model's s² over the other's. The top should hold only what the new "
            "columns removed.",
        ),
        Mistake(
            "no-difference",
            lambda small, large, q, df: (small / q) / (large / df),
            "On top you have all that the smaller model leaves. It should be only the part that "
            "the new columns remove.",
        ),
        Mistake(
            "intercept-taken-twice",
            lambda small, large, q, df: (small - large) / q / (large / (df - 1)),
            "You took 1 away from `df_large`, which already allows for the intercept.",
        ),
        Mistake(
            "added-taken-twice",
            lambda small, large, q, df: (small - large) / q / (large / (df - q)),
            "You took `added` away from `df_large`, which already allows for the new columns.",
        ),
    ],
    probe=_two_fits,
)

F_DEGREES = Number(
    "f-degrees",
    solution="""
        rows, numeric, regions = 80, 3, 7
        columns = regions - 1
        coefficients = 1 + numeric + columns
        answer = [columns, rows - coefficients]
    """,
    explanation=(
        "One region is the reference, and the rest get a column each. Every coefficient of the "
        "larger model, the intercept too, uses up a degree of freedom."
    ),
    hints=[
        "How many indicator columns does a category need, beside a column of ones?",
        "Count all the larger model's coefficients, and take them from the rows.",
    ],
    mistakes=[
        Mistake("column-each", [7, 69], "You gave every region a column. One is the reference."),
        Mistake(
            "column-each-on-top",
            [7, 70],
            "Your second count is right. For the first, remember that one region is the reference.",
        ),
        Mistake(
            "column-each-no-intercept",
            [7, 73],
            "One region needs no column, and every coefficient uses up a degree of freedom.",
        ),
        Mistake(
            "one-column",
            [1, 75],
            "A category is one term, but it takes several columns, and F counts columns.",
        ),
        Mistake("no-intercept", [6, 71], "The intercept uses up a degree of freedom too."),
        Mistake("smaller-model", [6, 76], "Those are the smaller model's degrees of freedom."),
        Mistake(
            "only-new-columns",
            [6, 74],
            "You took only the new columns from the rows. The larger model has the old ones too.",
        ),
        Mistake(
            "no-numeric", [6, 73], "The larger model still has the numeric features. Count them."
        ),
    ],
)

MAX_LOG_LIKELIHOOD = Function(
    "max-log-likelihood",
    solution="""
        def max_log_likelihood(ss, n):
            variance = ss / n
            return -n / 2 * (np.log(2 * np.pi * variance) + 1)
    """,
    explanation="At the best σ, the sum of squares cancels from the second term, and leaves −n/2.",
    hints=[
        "σ is the square root of ss / n. Put that in both places.",
        "log(σ√(2π)) is half of log(2πσ²). In the other term, ss cancels.",
    ],
    mistakes=[
        Mistake(
            "second-term-lost",
            lambda ss, n: -n / 2 * np.log(2 * np.pi * ss / n),
            "The second term has gone. The sum of squares cancels from it, but something is left.",
        ),
        Mistake(
            "second-term-half",
            lambda ss, n: -n / 2 * np.log(2 * np.pi * ss / n) - 1 / 2,
            "Your second term has lost its n. Dividing by ss / n multiplies by n.",
        ),
        Mistake(
            "second-term-sign",
            lambda ss, n: -n / 2 * (np.log(2 * np.pi * ss / n) - 1),
            "Check the sign of the second term. Both terms are subtracted.",
        ),
        Mistake(
            "brackets",
            lambda ss, n: -n / 2 * np.log(2 * np.pi * ss / n) - ss / 2 * ss / n,
            "In the second term, you divided by 2 and then multiplied by σ². Put brackets round "
            "the divisor.",
        ),
        Mistake(
            "constants-dropped",
            lambda ss, n: -n / 2 * np.log(ss / n),
            "You dropped the constants. On the same rows that ranks models alike, but it is not ℓ.",
        ),
        Mistake(
            "no-root",
            lambda ss, n: -n * np.log(ss / n * np.sqrt(2 * np.pi)) - n / 2,
            "Inside the logarithm you put ss / n for σ. That is σ².",
        ),
        Mistake(
            "variance-for-sigma",
            lambda ss, n: -n * np.log(ss / n * np.sqrt(2 * np.pi)) - n**2 / (2 * ss),
            "You put ss / n for σ in both terms. That is σ².",
        ),
        Mistake(
            "half-lost",
            lambda ss, n: -n * np.log(2 * np.pi * ss / n) - n / 2,
            "You squared what is inside the logarithm, which doubles it. Make up for that.",
        ),
        Mistake(
            "sum-for-variance",
            lambda ss, n: -n / 2 * (np.log(2 * np.pi * ss) + 1),
            "Inside the logarithm you have the sum of squares. σ² is their mean.",
        ),
        Mistake(
            "negative",
            lambda ss, n: n / 2 * (np.log(2 * np.pi * ss / n) + 1),
            "That is minus ℓ. A larger sum of squares should make the data less likely.",
        ),
        Mistake(
            "base-ten",
            lambda ss, n: -n / 2 * (np.log10(2 * np.pi * ss / n) + 1),
            "Your logarithm is to base 10. Ours is natural.",
        ),
    ],
    probe=lambda rng, rows, columns: (round(rng.uniform(20, 90), 1), rows),
)

CRITERIA_CHANGE = Number(
    "criteria-change",
    solution="""
        rows, columns, gain = 50, 3, 4.8
        answer = [-2 * gain + 2 * columns, -2 * gain + np.log(rows) * columns]
    """,
    explanation="AIC falls, so it takes the new columns. BIC charges more for them, and rises.",
    hints=[
        "You need only the changes in ℓ and in k.",
        "Each criterion falls by twice the rise in ℓ, and rises by its charge for each new column.",
    ],
    mistakes=[
        Mistake(
            "reversed",
            [3.6, 9.6 - 3 * np.log(50)],
            "Both signs are flipped. Subtract the smaller model's score from the larger's.",
        ),
        Mistake(
            "sizes-only",
            [3.6, 3 * np.log(50) - 9.6],
            "The sizes are right. Does the AIC rise or fall? A fall counts as negative.",
        ),
        Mistake("not-doubled", [1.2, 3 * np.log(50) - 4.8], "Both criteria double ℓ."),
        Mistake(
            "charged-once",
            [-7.6, np.log(50) - 9.6],
            "You charged for one parameter. Each new column brings one.",
        ),
        Mistake(
            "base-ten",
            [-3.6, 3 * np.log10(50) - 9.6],
            "The AIC is right. The logarithm in the BIC is the natural one, `np.log`.",
        ),
        Mistake(
            "bic-charge-doubled",
            [-3.6, 6 * np.log(50) - 9.6],
            "The AIC is right. In the BIC, log n takes the place of the 2, and does not join it.",
        ),
        Mistake(
            "gain-added",
            [15.6, 9.6 + 3 * np.log(50)],
            "You counted the better fit against the model. A rise in ℓ lowers both criteria.",
        ),
    ],
)

AIC_CLAIM = Choice(
    "aic-claim",
    solution='answer = "c"',
    explanation=(
        "Each row adds a term to ℓ, so a model with fewer rows is scored on other data. Refit "
        "both to the rows that they share."
    ),
    hints=["ℓ is a sum. What is it a sum over?", "Did the two models have the same job to do?"],
    mistakes=[
        Mistake(
            "nothing-wrong",
            "a",
            "Lower is better only between models of the same data. Look at what each was given.",
        ),
        Mistake(
            "must-be-nested",
            "b",
            "It is the F test that needs nested models. AIC does not.",
        ),
        Mistake(
            "higher-is-better",
            "d",
            "A higher ℓ is better, but AIC multiplies it by a negative number.",
        ),
    ],
)

ONE_SE_RULE = Number(
    "one-se-rule",
    solution="""
        lam = np.array([2, 6, 20, 60, 200, 600, 2000])
        mse = np.array([47, 44, 42, 43, 44.5, 46, 55])
        stderr = np.array([4, 3.5, 3, 3, 3.5, 4.5, 5])
        ceiling = mse.min() + stderr[mse.argmin()]
        answer = lam[mse <= ceiling].max()
    """,
    explanation=(
        "The ceiling is the lowest error plus its own standard error. The larger λ is, the "
        "simpler the model, so we take the largest that stays under it."
    ),
    hints=[
        "Add the winner's standard error to its mean. Which candidates are no worse than that?",
        "Does a larger λ leave the model more freedom, or less?",
    ],
    mistakes=[
        Mistake("lowest", 20, "That has the lowest error. The rule starts there, and moves on."),
        Mistake(
            "smallest-lambda",
            6,
            "That is within one standard error, but you went towards the more flexible models.",
        ),
        Mistake(
            "next-door",
            60,
            "That is within one standard error, but it is not the simplest model that is.",
        ),
        Mistake(
            "own-error",
            600,
            "That is above the ceiling. The standard error to use is the winner's, and only one.",
        ),
        Mistake("most-flexible", 2, "That is the most flexible of all, and above the ceiling."),
        Mistake("lowest-error", 42, "That is the lowest error. The rule asks for a λ."),
        Mistake("simplest-of-all", 2000, "That is the simplest of all, but far above the ceiling."),
        Mistake("ceiling", 45, "That is the ceiling on the error. Which λ does it lead you to?"),
        Mistake("its-error", 44.5, "That is the right model's error. Answer with its λ."),
    ],
)

LASSO_ALPHA = Number(
    "lasso-alpha",
    solution="""
        lam, rows, folds = 80, 400, 5
        fitted = rows - rows / folds
        answer = [lam, lam / (2 * fitted)]
    """,
    explanation=(
        "`Ridge` sums the squares, as we do. `Lasso` divides them by twice the number of rows that "
        "it is given, and one fold is held out."
    ),
    hints=[
        "Look at the table. Which of the two divides its sum of squares, and by what?",
        "n is the number of rows that the fit sees. How many is that, with one fold held out?",
    ],
    mistakes=[
        Mistake(
            "all-the-rows",
            [80, 0.1],
            "That would be right for a fit to all the rows. This fit does not see them all.",
        ),
        Mistake(
            "held-out-rows",
            [80, 0.5],
            "For the lasso, count the rows that are fitted, and not those that are held out.",
        ),
        Mistake("no-two", [80, 0.25], "For the lasso, you divided by n and lost the 2."),
        Mistake(
            "no-two-all-the-rows",
            [80, 0.2],
            "For the lasso, you lost the 2, and counted the held-out rows too.",
        ),
        Mistake("both-lambda", [80, 80], "Only one of the two sums the squares as we do."),
        Mistake("both-divided", [0.125, 0.125], "`Ridge` does not divide its sum of squares."),
        Mistake(
            "multiplied",
            [80, 51_200],
            "The lasso's sum of squares was made smaller, so its penalty must shrink to match.",
        ),
    ],
)

STEPWISE_LUCK = Choice(
    "stepwise-luck",
    solution='answer = "d"',
    explanation="Each column has a small chance to look good, and the search keeps those that do.",
    hints=[
        "Of twenty useless columns, how many do you expect to pass a test at this level?",
        "Are the columns that we keep a fair sample of all those on offer?",
    ],
    mistakes=[
        Mistake(
            "noise-never-passes",
            "a",
            "Even a column that is named in advance sometimes passes by luck.",
        ),
        Mistake(
            "as-advertised",
            "b",
            "That is the rate for one column, named before seeing y. How were these chosen?",
        ),
        Mistake(
            "search-ignored",
            "c",
            "That is about the chance that one of five columns passes, if they are picked "
            "blindly. These are the best five of many.",
        ),
    ],
)

TEST_SET_CLAIM = Choice(
    "test-set-claim",
    solution='answer = "a"',
    explanation=(
        "Rows that help to choose a model are no longer new to it. The lowest of many noisy "
        "scores tends to be one that was lucky."
    ),
    hints=[
        "What decided which model was reported?",
        "Suppose that all the models are equally good. Is the lowest of their scores typical?",
    ],
    mistakes=[
        Mistake(
            "only-fitting-leaks",
            "b",
            "No slope was fitted to those rows. But was anything else decided by them?",
        ),
        Mistake(
            "too-pessimistic",
            "c",
            "The models that did badly were thrown away, so they cannot drag the report down.",
        ),
        Mistake(
            "training-error",
            "d",
            "The training error flatters a model, since the slopes were chosen to make it small.",
        ),
    ],
)

DOUBLE_DESCENT_CLAIM = Choice(
    "double-descent-claim",
    solution='answer = "b"',
    explanation=(
        "Beyond the peak the error may fall again, but how far depends on what the features "
        "carry. Only held-out rows can say which side is better."
    ),
    hints=[
        "In the explorer, try both kinds of data, with no penalty.",
        "In each, read off where the curve is lowest.",
    ],
    mistakes=[
        Mistake(
            "bigger-always-wins",
            "a",
            "Switch to the data in which only the first three features are useful.",
        ),
        Mistake(
            "exact-fit-always-fails",
            "c",
            "When every feature is a little useful, the widest fit is exact, and predicts well.",
        ),
        Mistake(
            "stop-at-the-rows",
            "d",
            "With no penalty, that is the top of the peak: the worst place to stop.",
        ),
    ],
)

LESSON = Lesson(
    "17 · Choosing a model",
    [
        F_STATISTIC,
        F_DEGREES,
        MAX_LOG_LIKELIHOOD,
        CRITERIA_CHANGE,
        AIC_CLAIM,
        ONE_SE_RULE,
        LASSO_ALPHA,
        STEPWISE_LUCK,
        TEST_SET_CLAIM,
        DOUBLE_DESCENT_CLAIM,
    ],
)


def _round_fits(rng: Generator) -> Arguments:
    """Sums of squares that divide evenly by their degrees of freedom."""
    added, df_large, variance, gain = rng.integers([2, 10, 2, 3], [6, 31, 7, 31]).tolist()
    return df_large * variance + added * gain, df_large * variance, added, df_large


RECIPES = [
    Recipe(
        "f-statistic",
        "Adding {added} columns lowers the residual sum of squares from {ss_small} to {ss_large}, "
        "and leaves {df_large} degrees of freedom. What is F?",
        _round_fits,
        revisits=["f-degrees"],
    ),
    Recipe(
        "max-log-likelihood",
        "A least-squares fit to {n} rows leaves a sum of squares of {ss}. What is its Gaussian "
        "log-likelihood, at the best σ?",
        lambda rng: ((n := 2 * int(rng.integers(5, 16))) * int(rng.integers(2, 10)), n),
        revisits=["criteria-change", "aic-claim"],
    ),
]
