"""The exercises of lesson 14."""

import numpy as np

from lessonlib import maths
from lessonlib.checking import Choice, Function, Lesson, Mistake, Number
from lessonlib.checking.calls import Arguments
from lessonlib.exercises import probes


def _two_parts(rng: np.random.Generator, rows: int, columns: int) -> Arguments:
    """Training values, and fewer test values that lie higher."""
    return probes.distinct(rng, rows + 2, 1, 25), probes.distinct(rng, rows, 9, 35)


def _log_and_margin(rng: np.random.Generator, rows: int, columns: int) -> Arguments:
    return round(rng.uniform(1.5, 6), 2), round(rng.uniform(0.15, 0.9), 2)


ROWS_LEFT = Number(
    "rows-left",
    solution="""
        incomplete = 30 + 50 - 10
        answer = 200 - incomplete
    """,
    explanation=(
        "The 10 rows that lack both are among the 30 and among the 50, so 70 rows have a gap. "
        "A column that is not in the model costs nothing."
    ),
    hints=[
        "Only the columns that the model uses can cost you a row.",
        "A row with two gaps is dropped only once.",
    ],
    mistakes=[
        Mistake("counted-twice", 120, "You dropped the rows that lack both columns twice over."),
        Mistake("counted-three-times", 110, "The rows that lack both are not a further group."),
        Mistake("unused-column", 105, "The third column is not in the model, so it costs nothing."),
        Mistake("every-gap", 95, "You dropped a row for every gap, even in the unused column."),
        Mistake("overlap-twice", 140, "You allowed for the rows that lack both twice over."),
        Mistake("rows-dropped", 70, "That is how many are dropped. How many are left?"),
        Mistake("only-both", 190, "One gap is enough to lose a row."),
        Mistake("largest-gap", 150, "Some rows lack only the other column, and they go too."),
    ],
)

BASELINE = Function(
    "baseline-rmse",
    solution="""
        def my_baseline(y_train, y_test):
            return np.sqrt(np.mean((y_test - np.mean(y_train)) ** 2))
    """,
    explanation="Like any model, the baseline learns from one part and is scored on the other.",
    hints=[
        "The baseline predicts one number for every row. Which rows may it learn that from?",
        "Take the RMSE between y_test and the mean of y_train.",
    ],
    mistakes=[
        Mistake(
            "test-mean",
            lambda train, test: test.std(),
            "Your baseline uses the mean of the test rows, which it could not have known.",
        ),
        Mistake(
            "scored-on-training",
            lambda train, test: train.std(),
            "You scored the baseline on the rows that it learned from.",
        ),
        Mistake(
            "pooled-mean",
            lambda train, test: maths.rmse(test, np.r_[train, test].mean()),
            "Your mean includes the test rows, so they have leaked into the baseline.",
        ),
        Mistake(
            "swapped-arguments",
            lambda train, test: maths.rmse(train, test.mean()),
            "You learned from the test rows, and scored on the training rows.",
        ),
        Mistake(
            "no-root",
            lambda train, test: maths.mse(test, train.mean()),
            "That is the MSE. Take its root.",
        ),
        Mistake(
            "squared-after-averaging",
            lambda train, test: abs(test.mean() - train.mean()),
            "You averaged the errors before squaring them, so they cancel. Square first.",
        ),
        Mistake(
            "absolute-errors",
            lambda train, test: maths.mae(test, train.mean()),
            "That is the MAE. Square, then average, then take the root.",
        ),
        Mistake(
            "median",
            lambda train, test: maths.rmse(test, np.median(train)),
            "You predicted the median. For squared error, the best constant is the mean.",
        ),
    ],
    probe=_two_parts,
)

HIDDEN_EXTRAPOLATION = Choice(
    "hidden-extrapolation",
    solution='answer = "a"',
    explanation=(
        "The data fills a narrow diagonal band, and this house is far off it. There the forecast "
        "depends on how the credit is split between two features that hardly ever moved apart."
    ),
    hints=[
        "Sketch the houses, with area along one axis and rooms along the other.",
        "Is any house in the data like this one?",
    ],
    mistakes=[
        Mistake(
            "each-in-range", "b", "Each value has been seen, but have they been seen together?"
        ),
        Mistake("trusts-r-squared", "c", "R² describes the houses that you have, and no others."),
        Mistake(
            "only-the-ends",
            "d",
            "With several features, the edge of the data is not only at the ends of each range.",
        ),
    ],
)

SEX_GAP = Number(
    "sex-gap",
    solution="answer = 580.085 - 335.824",
    explanation=(
        "Being male switches on two columns for a Chinstrap: the one for every male, and the one "
        "for male Chinstraps. Flippers and species are the same for both birds, so they cancel."
    ),
    hints=[
        "Write out the prediction for each bird. Which columns are 1 for him, and 0 for her?",
        "Two coefficients count, and one of them is negative.",
    ],
    mistakes=[
        Mistake(
            "adelie-gap", 580.085, "That is the gap for Adelies, who have no column of their own."
        ),
        Mistake(
            "interaction-alone",
            -335.824,
            "That is how far the Chinstraps' gap differs from the Adelies'. It is not the gap.",
        ),
        Mistake(
            "species-counted",
            580.085 + 77.639 - 335.824,
            "That compares him with a female Adelie. Both birds here are Chinstraps.",
        ),
        Mistake(
            "no-interaction",
            580.085 + 77.639,
            "You added the species' own term, and not its interaction.",
        ),
        Mistake("sign", 580.085 + 335.824, "The interaction is negative, so it narrows the gap."),
        Mistake("gentoo-gap", 580.085 + 44.034, "That is the gap for Gentoos."),
        Mistake("old-model", 530.381, "That is the first model's one gap for all three species."),
    ],
)

WHICH_FORMULA = Choice(
    "which-formula",
    solution='answer = "c"',
    explanation=(
        "The star gives flipper, species and their product, and it is the product that lets each "
        "species have its own slope."
    ),
    hints=[
        "You want the effect of one feature to depend on another. Which two are they?",
        "A plus sign only ever adds a separate effect.",
    ],
    mistakes=[
        Mistake("parallel-lines", "a", "That gives each species its own height, but one slope."),
        Mistake("square", "b", "That bends the line, in the same way for every species."),
        Mistake("wrong-pair", "d", "That lets the gap between the sexes vary, and not the slope."),
    ],
)

LOG_INTERVAL = Function(
    "log-interval",
    solution="""
        def my_interval(z, margin):
            return np.exp(z - margin), np.exp(z + margin)
    """,
    explanation=(
        "The exponential keeps values in order, so y lies between these ends exactly when its log "
        "lies between the old ones. The interval is lopsided, and can never reach below zero."
    ),
    hints=[
        "Find the two ends while you are still on the scale of logs.",
        "Then undo the logarithm for each end separately.",
    ],
    mistakes=[
        Mistake("still-logs", lambda z, m: (z - m, z + m), "Those ends are still logarithms."),
        Mistake(
            "logged-again",
            lambda z, m: (np.log(z - m), np.log(z + m)),
            "You took logarithms of what are logarithms already. `np.exp` undoes them.",
        ),
        Mistake(
            "margin-still-a-log",
            lambda z, m: (np.exp(z) - m, np.exp(z) + m),
            "Your middle is in the target's units, but your margin is still on the scale of logs.",
        ),
        Mistake(
            "margin-turned-back",
            lambda z, m: (np.exp(z) - np.exp(m), np.exp(z) + np.exp(m)),
            "The exponential of the margin is a factor. Divide and multiply by it.",
        ),
        Mistake(
            "margin-as-a-share",
            lambda z, m: (np.exp(z) * (1 - m), np.exp(z) * (1 + m)),
            "Reading the margin as a percentage is close only when it is small.",
        ),
        Mistake(
            "base-ten",
            lambda z, m: (10 ** (z - m), 10 ** (z + m)),
            "You undid a logarithm to base 10. This one is natural, so use np.exp.",
        ),
        Mistake(
            "high-end-first",
            lambda z, m: (np.exp(z + m), np.exp(z - m)),
            "Those are the right ends, in the wrong order. Give the low one first.",
        ),
    ],
    probe=_log_and_margin,
)

SCALE_THE_TEST = Function(
    "scale-test-rows",
    solution="""
        def my_scale(x_train, x_test):
            return (x_test - np.mean(x_train)) / np.std(x_train)
    """,
    explanation=(
        "The coefficients were learned in the training rows' units, so new rows must be put in "
        "those same units."
    ),
    hints=[
        "A new case may arrive alone. What would its own mean and SD be?",
        "Take the mean and the SD from x_train, and apply them to x_test.",
    ],
    mistakes=[
        Mistake(
            "own-statistics",
            lambda train, test: maths.standardise(test),
            "You used the test rows' own mean and SD, so the same x no longer means the same z.",
        ),
        Mistake(
            "pooled-statistics",
            lambda train, test: maths.standardise(np.r_[train, test])[len(train) :],
            "Your mean and SD come from all the rows, so the test rows have leaked in.",
        ),
        Mistake(
            "test-sd",
            lambda train, test: (test - train.mean()) / test.std(),
            "Your mean is the training rows', but your SD is not.",
        ),
        Mistake(
            "test-mean",
            lambda train, test: (test - test.mean()) / train.std(),
            "Your SD is the training rows', but your mean is not.",
        ),
        Mistake(
            "sample-sd",
            lambda train, test: (test - train.mean()) / train.std(ddof=1),
            "Your SD divides by n − 1. Lesson 04 and scikit-learn both divide by n.",
        ),
        Mistake(
            "variance",
            lambda train, test: (test - train.mean()) / train.var(),
            "You divided by the variance. Divide by its root.",
        ),
        Mistake(
            "brackets",
            lambda train, test: test - train.mean() / train.std(),
            "You divided only the mean by the SD. Check your brackets.",
        ),
        Mistake(
            "scaled-training",
            lambda train, test: maths.standardise(train),
            "You returned the training values. Return the test values.",
        ),
    ],
    probe=_two_parts,
)

CHOOSING_LEAK = Choice(
    "choosing-leak",
    solution='answer = "d"',
    explanation=(
        "The columns were picked for agreeing with y on every row, the held-out ones included. So "
        "they agree with it there too, though only by luck."
    ),
    hints=[
        "Which rows had a say in choosing the columns?",
        "Among so many columns, some will follow y closely by chance.",
    ],
    mistakes=[
        Mistake("trusts-the-folds", "a", "The folds guard only what is done inside them."),
        Mistake(
            "honest-score",
            "b",
            "That is what new rows would give. But are the held-out rows really new here?",
        ),
        Mistake("perfect", "c", "Ten columns cannot follow the noise of that many rows exactly."),
    ],
)

FUTURE_FEATURE = Choice(
    "future-feature",
    solution='answer = "a"',
    explanation=(
        "It is recorded after the stay, and is largely a result of it. No way of splitting the "
        "rows can reveal that."
    ),
    hints=[
        "Picture the moment at which the forecast is needed.",
        "Which of these is still blank at that moment?",
    ],
    mistakes=[
        Mistake("age", "b", "That is known on arrival."),
        Mistake("earlier-stays", "c", "Those are in the past when the patient arrives."),
        Mistake("weekday", "d", "That may be of little use, but it is known in time."),
    ],
)

LESSON = Lesson(
    "14 · Your own data",
    [
        ROWS_LEFT,
        BASELINE,
        HIDDEN_EXTRAPOLATION,
        SEX_GAP,
        WHICH_FORMULA,
        LOG_INTERVAL,
        SCALE_THE_TEST,
        CHOOSING_LEAK,
        FUTURE_FEATURE,
    ],
)
