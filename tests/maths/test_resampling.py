"""The resampling formulas, against scipy and statsmodels."""

from itertools import permutations

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, stats

import lessonlib as ll
from lessonlib import maths

income, food = (column.to_numpy() for column in ll.data.engel())


@pytest.fixture(params=range(4))
def rng(request):
    return np.random.default_rng(request.param)


def test_slopes_agree_with_scipy_for_one_sample_or_many(rng):
    x, y = rng.normal(1000, 5, (2, 6, rng.integers(3, 30)))
    assert_allclose(maths.slopes(x[0], y[0]), stats.linregress(x[0], y[0]).slope)
    for xs in (x, x[0]):
        samples = zip(np.broadcast_to(xs, y.shape), y, strict=True)
        assert_allclose(maths.slopes(xs, y), [stats.linregress(*s).slope for s in samples])


def test_the_pairs_bootstrap_agrees_with_scipys(rng):
    rows = maths.resamples(len(food), 3000, rng)
    ours = maths.slopes(income[rows], food[rows])
    theirs = stats.bootstrap(
        (income, food),
        lambda x, y, axis: stats.pearsonr(x, y, axis=axis).statistic * y.std(axis) / x.std(axis),
        n_resamples=3000,
        paired=True,
        method="percentile",
        rng=rng,
    )
    assert_allclose(ours.std(), theirs.standard_error, rtol=0.05)
    assert_allclose(maths.percentile_interval(ours), theirs.confidence_interval, rtol=0.02)
    assert_allclose(
        maths.percentile_interval(theirs.bootstrap_distribution), theirs.confidence_interval
    )


def test_the_residual_bootstrap_tends_to_the_classical_error_with_n_for_its_divisor(rng):
    fit, n = sm.OLS(food, sm.add_constant(income)).fit(), len(food)
    targets = maths.residual_resample(food, fit.fittedvalues, maths.resamples(n, 4000, rng))
    slopes = maths.slopes(income, targets)
    assert_allclose(slopes.mean(), fit.params[1], atol=0.001)
    assert_allclose(slopes.std(), fit.bse[1] * np.sqrt((n - 2) / n), rtol=0.05)


def test_groups_are_drawn_whole_and_evenly_whatever_their_size(rng):
    groups = rng.permutation(np.repeat(list("abcd"), [1, 2, 5, 9]))
    draws = maths.group_resamples(groups, 400, rng)
    copies = np.array([np.bincount(rows, minlength=len(groups)) for rows in draws])
    _, first, group = np.unique(groups, return_index=True, return_inverse=True)
    assert_array_equal(copies, copies[:, first][:, group])
    assert set(copies[:, first].sum(axis=1)) == {4}
    assert_allclose(copies.mean(axis=0), 1, atol=0.15)
    assert copies.max() > 1


def test_every_order_is_as_likely(rng):
    orders, counts = np.unique(maths.shuffles(4, 2400, rng), axis=0, return_counts=True)
    assert_array_equal(orders, list(permutations(range(4))))
    assert stats.chisquare(counts).pvalue > 0.001


def test_every_other_order_gives_scipys_exact_p_value_ties_and_all(rng):
    x, y = np.arange(6) / 10, rng.permutation([1, 1, 2, 3, 5, 5]) / 10
    _, *others = permutations(y)
    exact = stats.permutation_test(
        (y,),
        lambda y, axis: np.abs(y @ (x - x.mean())),
        permutation_type="pairings",
        alternative="greater",
    )
    p = maths.permutation_p_value(maths.slopes(x, others), maths.slopes(x, y))
    assert_allclose(p, exact.pvalue)


def test_with_no_link_one_p_value_in_twenty_is_small_even_from_few_shuffles():
    rng, p_values = np.random.default_rng(0), []
    for x, y in rng.exponential(size=(2000, 2, 8)):
        shuffled = maths.slopes(x, y[maths.shuffles(8, 19, rng)])
        p_values.append(maths.permutation_p_value(shuffled, maths.slopes(x, y)))
    assert np.mean(np.less_equal(p_values, 0.05)) == pytest.approx(0.05, abs=0.015)


def test_the_peak_is_where_a_search_finds_it(rng):
    thetas = rng.uniform([-5, -5, -3], [5, 5, -0.5], (4, 3))
    found = [optimize.minimize_scalar(-np.polynomial.Polynomial(theta)).x for theta in thetas]
    assert_allclose(maths.peak(thetas), found, atol=1e-6)
    assert_allclose(maths.peak(thetas[0]), found[0], atol=1e-6)


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (maths.slopes, ([[1, 2, 3], [0.1, 0.1, 0.1]], [4, 5, 7]), "only one value of x"),
        (maths.percentile_interval, (range(100), 95), "between 0 and 1"),
        (maths.permutation_p_value, ([1, 2], np.nan), "NaN"),
        (maths.residual_resample, ([1, 2, 3], [1, 2], [0, 1]), "different lengths"),
    ],
)
def test_bad_input_is_refused_with_its_cause(function, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        function(*arguments)
