"""The exercises of lesson 16."""

import numpy as np
from numpy.random import Generator

from lessonlib import maths
from lessonlib.checking import Choice, Function, Lesson, Mistake, Number, Recipe
from lessonlib.checking.calls import Answer, Arguments
from lessonlib.exercises import probes
from lessonlib.maths import Array

_MISSED = (234 / 235) ** 235

LEFT_OUT = Number(
    "left-out",
    solution="""
        missed_by_one_draw = 1 - 1 / 235
        answer = missed_by_one_draw**235
    """,
    also=[np.exp(-1)],
    explanation=(
        "As n grows, (1 − 1/n)ⁿ tends to 1/e. So however large the sample, a resample lacks over "
        "a third of its rows, and repeats others in their place."
    ),
    hints=[
        "What is the chance that a single draw picks some other household?",
        "Every draw must miss it. The draws are independent, so their chances multiply.",
    ],
    mistakes=[
        Mistake("one-draw", 234 / 235, "That is the chance that one draw misses it. All must."),
        Mistake("picked-once", 1 / 235, "That is the chance that one draw picks it."),
        *(
            Mistake("drawn", chance, "That is the chance that it is drawn at least once.")
            for chance in (1 - _MISSED, 1 - np.exp(-1))
        ),
        Mistake(
            "not-replaced",
            0,
            "It is well above zero, since each household is put back, and can be drawn again. If "
            "you took a power, take it of the chance that a draw misses, and not that it hits.",
        ),
        Mistake("chances-added", 234, "You added the draws' chances, where they should multiply."),
        Mistake("per-cent", 100 * _MISSED, "That is in per cent. Give it between 0 and 1."),
    ],
)

_FIVE = np.array([17.0, 23, 16, 19, 15])

BOOTSTRAP_STDERR = Number(
    "bootstrap-stderr",
    solution="""
        estimates = np.array([17, 23, 16, 19, 15])
        answer = np.std(estimates, ddof=1)
    """,
    also=[_FIVE.std()],
    explanation=(
        "Each resample's slope stands for a whole new sample's, so their SD is already the "
        "standard error. With a realistic B, it hardly matters whether you divide by B or B − 1."
    ),
    hints=[
        "A standard error is how much an estimate varies from one sample to the next.",
        "Square each slope's distance from their mean, add up, divide by B − 1, and take the root.",
    ],
    mistakes=[
        *(
            mistake
            for sd in (_FIVE.std(), _FIVE.std(ddof=1))
            for mistake in [
                Mistake(
                    "divided-by-root-b",
                    sd / np.sqrt(5),
                    "You divided the SD by √B, as for the mean of B observations. Resamples are "
                    "not new data, and drawing more of them cannot make the slope more certain.",
                ),
                Mistake("variance", sd**2, "That is the variance. Take its square root."),
            ]
        ),
        Mistake("mean", 18, "That is the slopes' mean. A standard error measures their spread."),
        Mistake("mean-distance", 2.4, "That is their mean distance from the mean, not their SD."),
        Mistake("sum-of-squares", 40, "That is the sum of the squares. Two steps remain."),
        Mistake("not-averaged", 40**0.5, "You took the root without averaging the squares."),
    ],
)


def _estimates(rng: Generator, rows: int, columns: int) -> Arguments:
    """Skewed, and from 40 to hundreds: enough to tell a method's habits from a wrong level."""
    values = np.round(rng.gamma(3, 8, 5 * rows**2 - 7) - 3 * rows + 9, 1)
    # The extremes come first and last, so that skipping either one shows.
    return (np.round([values.max() + 2.5, *values, values.min() - 0.5], 1),)


def _any_method(*percents: float) -> Answer:
    """Bounds on these percentiles. Of B estimates, methods put the share p at a rank from pB to
    pB + 1, and then interpolate or round."""

    def bounds(estimates: Array) -> Array:
        rank = np.multiply(percents, len(estimates)) / 100
        ranks = np.clip([np.floor(rank), np.ceil(rank) + 1], 1, len(estimates))
        return np.asarray(np.sort(estimates)[ranks.astype(int) - 1])

    return bounds


def _cut_at(low: float, high: float, name: str, message: str) -> Mistake:
    return Mistake(name, lambda e: np.percentile(e, [low, high]), message, _any_method(low, high))


def _either_side(estimates: Array, margin: float) -> Array:
    return np.asarray(estimates.mean() + np.array([-margin, margin]))


def _by_formula(name: str, divisor: Answer, message: str) -> Mistake:
    """The mean, give or take from 1.96 SDs to a little over two."""

    def ends(e: Array, multiple: float = 1.96) -> Array:
        return _either_side(e, multiple * e.std() / divisor(len(e)))

    return Mistake(name, ends, message, lambda e: np.sort([ends(e, 1.95), ends(e, 2.06)], axis=0))


_UNEVEN = "The two tails that you cut off are not the same size."

PERCENTILE_INTERVAL = Function(
    "percentile-interval",
    solution="""
        def my_interval(estimates):
            return np.percentile(estimates, [2.5, 97.5])
    """,
    bounds=_any_method(2.5, 97.5),
    explanation=(
        "Half of the share that is left out goes to each tail. There are several ways to take a "
        "percentile, and with thousands of estimates they barely differ."
    ),
    hints=[
        "What share of the estimates lies outside the interval? How much of that is on each side?",
        "`np.percentile` takes the values, and a list of the percentages that you want.",
    ],
    mistakes=[
        _cut_at(5, 95, "ninety", "You cut 5% from each end, which leaves a 90% interval."),
        Mistake(
            "whole-range",
            lambda e: (e.min(), e.max()),
            "Those are the smallest and the largest estimate. Cut off the two tails.",
        ),
        Mistake(
            "shares-for-percentages",
            lambda e: np.percentile(e, [0.025, 0.975]),
            "`np.percentile` counts from 0 to 100. It is `np.quantile` that counts from 0 to 1.",
        ),
        Mistake(
            "shares-for-percentages",
            lambda e: np.percentile(e, [0.05, 0.95]),
            "`np.percentile` counts from 0 to 100, not to 1. Check the size of each tail too.",
        ),
        Mistake(
            "percentages-for-shares",
            lambda e: np.quantile(e, [2.5, 97.5]),
            "`np.quantile` counts from 0 to 1. It is `np.percentile` that counts from 0 to 100.",
        ),
        _cut_at(97.5, 2.5, "order", "Those are the right ends. Give the lower one first."),
        *(_cut_at(*ends, "uneven-tails", _UNEVEN) for ends in [(2.5, 95), (5, 97.5)]),
        *(
            _cut_at(*ends, "one-tail", "You cut the whole 5% from one end. Share it between both.")
            for ends in [(0, 95), (5, 100)]
        ),
        *(
            _cut_at(tail, 100 - tail, "wrong-level", "Your ends do not hold 95% between them.")
            for tail in (0.5, 1, 1.25, 2, 3, 10, 25)
        ),
        *(
            Mistake(
                "not-sorted",
                lambda e, cut=cut, back=back: e[[cut(0.025 * len(e)), cut(0.975 * len(e)) - back]],
                "You picked by position, but the estimates are not in order. Sort them first.",
            )
            for cut in (int, round)
            for back in (0, 1)
        ),
        Mistake(
            "one-number",
            lambda e: np.percentile(e, 95),
            "That is the one value with 95% of the estimates below it. An interval has two ends.",
        ),
        Mistake(
            "width",
            lambda e: np.ptp(np.percentile(e, [2.5, 97.5])),
            "That is the interval's width. Return its two ends.",
        ),
        Mistake(
            "share-of-range",
            lambda e: e.min() + np.ptp(e) * np.array([0.025, 0.975]),
            "That is the middle of the distance from the smallest to the largest. A percentile "
            "counts estimates, and they are not evenly spread.",
        ),
        _by_formula(
            "bell-curve",
            lambda count: 1,
            "That is the mean, give or take about two SDs, which supposes a bell curve. A "
            "percentile interval reads its ends from the estimates themselves.",
        ),
        _by_formula(
            "interval-for-the-mean",
            np.sqrt,
            "That is an interval for the mean of the estimates, and more resamples would shrink "
            "it to nothing. Read the ends from the estimates themselves.",
        ),
    ],
    probe=_estimates,
)


def _drawn_rows(rng: Generator, rows: int, columns: int) -> Arguments:
    y, y_hat = probes.predictions(rng, rows, columns)
    while True:
        (drawn,) = maths.resamples(rows, 1, rng)
        if 1 < len(set(drawn)) < rows:
            return y, y_hat, drawn


RESIDUAL_RESAMPLE = Function(
    "residual-resample",
    solution="""
        def my_new_targets(y, y_hat, rows):
            r = y - y_hat
            return y_hat + r[rows]
    """,
    explanation="The fit stands in for the true line, and its residuals stand in for the noise.",
    hints=[
        "Find the residuals first. Which array is drawn from, and which stays in its order?",
        "`a[rows]` has the entries of `a` at those row numbers, repeats and all.",
    ],
    mistakes=[
        Mistake(
            "noise-twice",
            lambda y, p, rows: y + (y - p)[rows],
            "You added the drawn residuals to y, which has its own noise in it already.",
        ),
        Mistake(
            "targets-drawn",
            lambda y, p, rows: y[rows],
            "Those are just the drawn targets. Only the residuals should move, and each "
            "prediction should stay where it is.",
        ),
        Mistake(
            "residuals-alone",
            lambda y, p, rows: (y - p)[rows],
            "Those are the drawn residuals. They still need the line underneath them.",
        ),
        Mistake(
            "sign",
            lambda y, p, rows: p - (y - p)[rows],
            "Your residuals have the wrong sign. A residual is the target less the prediction.",
        ),
        Mistake(
            "predictions-drawn",
            lambda y, p, rows: p[rows] + y - p,
            "You drew the predictions and left the residuals in place. It is the other way round.",
        ),
        Mistake(
            "nothing-drawn",
            lambda y, p, rows: y,
            "That gives each row its own residual back, and so rebuilds y. Use `rows`.",
        ),
    ],
    probe=_drawn_rows,
)

WHICH_SURVIVES = Choice(
    "which-survives",
    solution='answer = "b"',
    explanation=(
        "A pair keeps its noise at its own x, so the funnel is in every resample. Dealing out the "
        "residuals afresh supposes that any of them could have fallen anywhere."
    ),
    hints=[
        "Picture one resample of each kind. Does it still have the funnel?",
        "Where can the large residual of a large house end up, under each method?",
    ],
    mistakes=[
        Mistake(
            "no-assumptions",
            "a",
            "Each way of resampling assumes something. Which one treats the noise as the same "
            "at every x?",
        ),
        Mistake(
            "methods-swapped",
            "c",
            "Keeping x fixed does not keep the funnel. Think of where the large residuals go.",
        ),
        Mistake(
            "equal-variance-needed",
            "d",
            "The classical formula needs equal variance. Does each of these methods?",
        ),
    ],
)

CURVE_PEAK = Function(
    "curve-peak",
    solution="""
        def peak(theta0, theta1, theta2):
            return -theta1 / (2 * theta2)
    """,
    explanation="The curve is level where θ₁ + 2θ₂x = 0. θ₀ lifts it, and cannot move its peak.",
    hints=["What is the curve's slope at its peak?", "Differentiate ŷ, set that to 0, and solve."],
    mistakes=[
        Mistake(
            "sign",
            lambda a, b, c: b / (2 * c),
            "A term changes sign when it crosses to the other side.",
        ),
        Mistake("lost-two", lambda a, b, c: -b / c, "The derivative of x² is not x."),
        Mistake(
            "brackets",
            lambda a, b, c: -b / 2 * c,
            "You multiplied by θ₂. Put the whole of the divisor in brackets.",
        ),
        Mistake(
            "upside-down",
            lambda a, b, c: -2 * c / b,
            "Your fraction is upside down. Divide by what multiplies x.",
        ),
        Mistake(
            "height",
            lambda a, b, c: a - b**2 / (4 * c),
            "That is how high the peak is. The question asks at what x it lies.",
        ),
        Mistake(
            "school-order",
            lambda a, b, c: -b / (2 * a),
            "At school the first coefficient goes with x². Here the first is the intercept.",
        ),
    ],
    probe=probes.numbers((2, 9), (-4, 9), (-3, -0.2)),
)

WHAT_TO_RESAMPLE = Choice(
    "what-to-resample",
    solution='answer = "d"',
    explanation=(
        "Resample what was sampled independently. A new study would have other schools, so the "
        "resamples must too."
    ),
    hints=[
        "If the study were run again, what would be drawn afresh?",
        "Pupils in one school share its teachers, its district and its luck.",
    ],
    mistakes=[
        Mistake(
            "rows-as-independent",
            "a",
            "That treats every pupil as fresh evidence, though those in one school are alike.",
        ),
        Mistake(
            "within-groups",
            "b",
            "Then every resample has the same schools, and the luck of which were picked is "
            "never counted.",
        ),
        Mistake(
            "residuals-as-independent",
            "c",
            "That scatters each school's shared noise over all the others, as if it were "
            "independent.",
        ),
    ],
)


def _shuffled_slopes(rng: Generator, rows: int, columns: int) -> Arguments:
    """The larger probes have a tie, and an observed slope of either sign."""
    if rows in {4, 7}:  # the smallest p-value and the largest, at a size that other probes have
        return probes.distinct(rng, 6, -9, 9), 12.0 if rows == 4 else -0.5
    while True:
        observed, shuffled = probes.signed(rng, rows)[0], probes.distinct(rng, rows + 1, -20, 20)
        if rows >= 5:
            shuffled[rng.integers(rows)] = observed * rng.choice([-1, 1])
        if np.abs(shuffled).min() < abs(observed) < np.abs(shuffled).max():
            return shuffled, float(observed)


def _with_the_real_one(counted: Array) -> float:
    return float((counted.sum() + 1) / (len(counted) + 1))


PERMUTATION_P = Function(
    "permutation-p",
    solution="""
        def my_p_value(shuffled, observed):
            k = np.sum(np.abs(shuffled) >= np.abs(observed))
            return (k + 1) / (len(shuffled) + 1)
    """,
    explanation=(
        "If x and y are unrelated, the real order is one shuffle among B + 1, and p is the share "
        "of them all that are at least as steep as it."
    ),
    hints=[
        "Count the shuffled slopes that are at least as far from zero, on either side.",
        "Compare sizes with `np.abs` and `>=`. Then count the real order, on top and below.",
    ],
    mistakes=[
        Mistake(
            "real-order-left-out",
            lambda s, o: np.mean(abs(s) >= abs(o)),
            "That is the share of the shuffles alone, which could be 0. Count the real order too.",
        ),
        *(
            Mistake(
                "one-sided",
                lambda s, o, share=share, counts=counts: share(counts(s, o)),
                "You counted on one side only. A slope as steep the other way counts too.",
            )
            for share in (_with_the_real_one, np.mean)
            for counts in (np.greater, np.greater_equal, lambda s, o: s >= abs(o))
        ),
        Mistake(
            "one-side-doubled",
            lambda s, o: 2 * _with_the_real_one(s >= abs(o)),
            "You counted on one side and doubled it. Here, count on both sides.",
        ),
        Mistake(
            "all-counted",
            lambda s, o: 1,
            "You counted every shuffle. `len` counts False as well as True, and `np.sum` does not.",
        ),
        Mistake(
            "sign-of-observed",
            lambda s, o: _with_the_real_one(abs(s) >= o),
            "The real slope may be negative too. Compare with its size.",
        ),
        Mistake(
            "ties-left-out",
            lambda s, o: _with_the_real_one(abs(s) > abs(o)),
            "A shuffle that is exactly as steep counts too.",
        ),
        Mistake(
            "ties-left-out",
            lambda s, o: np.mean(abs(s) > abs(o)),
            "A shuffle that is exactly as steep counts too, and so does the real order.",
        ),
        *(
            Mistake(
                "wrong-tail",
                lambda s, o, is_less=is_less: _with_the_real_one(is_less(abs(s), abs(o))),
                "You counted the shuffles that are nearer to zero than the real slope.",
            )
            for is_less in (np.less, np.less_equal)
        ),
        Mistake(
            "top-only",
            lambda s, o: (np.sum(abs(s) >= abs(o)) + 1) / len(s),
            "You counted the real order on top. It adds one to the total as well.",
        ),
        Mistake(
            "bottom-only",
            lambda s, o: np.sum(abs(s) >= abs(o)) / (len(s) + 1),
            "You counted the real order in the total. It is as steep as itself, so it counts on "
            "top too.",
        ),
        Mistake(
            "brackets",
            lambda s, o: (np.sum(abs(s) >= abs(o)) + 1) / len(s) + 1,
            "You added 1 after dividing. Put the whole of the divisor in brackets.",
        ),
    ],
    probe=_shuffled_slopes,
)

MORE_RESAMPLES = Choice(
    "more-resamples",
    solution='answer = "b"',
    explanation=(
        "The width comes from the sample. More resamples only measure that width more precisely."
    ),
    hints=[
        "What happened to the pile's width as you drew more and more resamples?",
        "Does a resample tell you anything about the population that the sample did not?",
    ],
    mistakes=[
        Mistake(
            "resamples-as-data",
            "a",
            "That is what a hundred times the households would do. Resamples add none.",
        ),
        Mistake(
            "range-for-percentiles",
            "c",
            "The most extreme slopes do get further out, but the interval cuts off a fixed share.",
        ),
        Mistake(
            "resamples-remove-luck",
            "d",
            "Every resample comes from the same sample, and shares whatever luck that had.",
        ),
    ],
)

LARGEST_VALUE = Choice(
    "largest-value",
    solution='answer = "a"',
    explanation=(
        "No resample has a value above the sample's largest, and that is below the true limit."
    ),
    hints=[
        "How does the sample's largest area compare with the true limit?",
        "What is the largest area that a resample can hold?",
    ],
    mistakes=[
        Mistake(
            "half-the-time",
            "b",
            "That would need some of the intervals to reach the limit. How high can one go?",
        ),
        Mistake(
            "sample-maximum-as-truth",
            "c",
            "That is how often a resample holds the sample's largest house. Is that house at the "
            "true limit?",
        ),
        Mistake(
            "works-for-anything",
            "d",
            "More rows help a slope. Do they let a resample hold anything that the sample lacks?",
        ),
    ],
)

LESSON = Lesson(
    "16 · Resampling",
    [
        LEFT_OUT,
        BOOTSTRAP_STDERR,
        PERCENTILE_INTERVAL,
        MORE_RESAMPLES,
        RESIDUAL_RESAMPLE,
        WHICH_SURVIVES,
        CURVE_PEAK,
        WHAT_TO_RESAMPLE,
        PERMUTATION_P,
        LARGEST_VALUE,
    ],
)

RECIPES = [
    Recipe(
        "residual-resample",
        "The targets are {y} and the predictions are {y_hat}. A residual bootstrap draws the rows "
        "{rows}, counted from 0. What are the new targets?",
        lambda rng: _drawn_rows(rng, 4, 2),
        revisits=["which-survives"],
    ),
    Recipe(
        "permutation-p",
        "The real slope is {observed}, and nine shuffles give {shuffled}. What is the two-sided "
        "p-value, with the real order counted?",
        lambda rng: _shuffled_slopes(rng, 8, 2),
    ),
]
