"""Lesson 16's exercises take any sound method, and name a mistake however it is written."""

import math
import statistics

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lessonlib as ll
from lessonlib.checking.tutor import judge
from lessonlib.exercises.resampling import PERCENTILE_INTERVAL
from tests.support.audit import false_statements

NUMPY_METHODS = [
    *("inverted_cdf", "averaged_inverted_cdf", "closest_observation", "interpolated_inverted_cdf"),
    *("hazen", "weibull", "linear", "median_unbiased", "normal_unbiased"),
    *("lower", "higher", "nearest", "midpoint"),
]


def by_index(index):
    return lambda e, *shares: [sorted(e)[index(share, len(e))] for share in shares]


# Each takes the estimates, and the shares that lie below the two ends.
METHODS = {
    **{m: lambda e, *shares, m=m: np.quantile(e, shares, method=m) for m in NUMPY_METHODS},
    "pandas": lambda e, *shares: pd.Series(e).quantile(shares),
    "scipy": lambda e, *shares: stats.mstats.mquantiles(e, shares),
    "statistics": lambda e, *shares: [
        statistics.quantiles(e, n=200)[round(200 * share) - 1] for share in shares
    ],
    "index": by_index(lambda p, n: int(p * n)),
    "rank": by_index(lambda p, n: int(p * n) - 1),
    "rounded index": by_index(lambda p, n: round(p * n)),
    "rank rounded up": by_index(lambda p, n: math.ceil(p * n) - 1),
    "rank of B + 1": by_index(lambda p, n: int(p * (n + 1)) - 1),
    "index of B − 1": by_index(lambda p, n: round(p * (n - 1))),
    "trimmed": lambda e, low, high: np.sort(e)[[int(low * len(e)), -1 - int(low * len(e))]],
    "from each end": lambda e, low, high: np.sort(e)[[int(low * len(e)), -int(low * len(e))]],
}


def checked(function):
    verdict = judge(PERCENTILE_INTERVAL, function)
    assert false_statements(PERCENTILE_INTERVAL, function, verdict) == []
    return verdict


@pytest.mark.parametrize("tail", [0.025, (1 - 0.95) / 2])
@pytest.mark.parametrize("method", METHODS)
def test_any_usual_percentile_passes(method, tail):
    assert checked(lambda e: METHODS[method](e, tail, 1 - tail)).status == "correct"


@pytest.mark.parametrize("method", METHODS)
def test_a_wrong_level_is_named_by_any_method(method):
    for tail, mistake in [(0.05, "ninety"), (0.03, "wrong-level"), (0.1, "wrong-level")]:
        assert checked(lambda e, p=tail: METHODS[method](e, p, 1 - p)).mistake == mistake


@pytest.mark.parametrize(
    ("function", "mistake"),
    [
        (lambda e: METHODS["index"](e, 0.975, 0.025), "order"),
        (lambda e: METHODS["index"](e, 0.025, 0.95), "uneven-tails"),
        (lambda e: METHODS["index"](e, 0, 0.95), "one-tail"),
        (lambda e: np.percentile(e, [1, 99]), "wrong-level"),
        (lambda e: (e[int(0.025 * len(e))], e[int(0.975 * len(e))]), "not-sorted"),
        (lambda e: (e.mean() - 2 * e.std(ddof=1), e.mean() + 2 * e.std(ddof=1)), "bell-curve"),
        (
            lambda e: stats.t.interval(0.95, len(e) - 1, e.mean(), stats.sem(e)),
            "interval-for-the-mean",
        ),
        (lambda e: np.percentile(e, 2.5), "first-only"),
        (lambda e: np.sort(e)[[1, -2]], None),
        (lambda e: np.percentile(e, [2.5, 90]), "one-entry"),
        (lambda e: np.percentile(e[1:], [2.5, 97.5]), "ignored-row"),
    ],
)
def test_a_wrong_interval_is_told_apart_truthfully(function, mistake):
    verdict = checked(function)
    assert (verdict.status, verdict.mistake) == ("wrong", mistake)


def test_the_example_is_a_case_that_no_sound_method_explains():
    verdict = checked(lambda e: METHODS["higher"](e, 0.015, 0.98))
    assert "Try it on this case" in verdict.message
    assert "not by that much" in verdict.message


@pytest.mark.parametrize(
    ("name", "answer"),
    [("left-out", 1 / math.e), ("bootstrap-stderr", statistics.pstdev([17, 23, 16, 19, 15]))],
)
def test_a_number_by_another_sound_method_passes(name, answer):
    assert ll.check(name, answer).status == "correct"
