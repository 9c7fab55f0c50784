import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

import lessonlib as ll
from tests.support.analyses import curved, real, words

table = curved()


def compare(rows, *formulas, **options):
    return ll.compare(*(ll.analyse(rows, formula=each, **options) for each in formulas))


def test_nested_lines_get_the_f_test_on_the_rows_that_they_share():
    gappy = table.assign(z=table.z.where(table.index >= 30))
    comparison = compare(gappy, "y ~ poly(x, 2) + z", "y ~ x")
    large, small = (smf.ols(f, gappy.dropna()).fit() for f in ("y ~ x + I(x**2) + z", "y ~ x"))
    ((smaller, larger, test),) = comparison.tests
    assert (smaller, larger) == (1, 0)
    assert_allclose([test.statistic, test.p_value, test.df], large.compare_f_test(small))
    assert_allclose(comparison.table["AIC"], [large.aic, small.aic])
    assert "same 170 rows. That leaves out 30" in words(comparison)


def test_scores_are_on_the_same_folds_and_in_the_targets_own_units():
    comparison = compare(table, "y ~ x", "log(y) ~ x")
    shuffled, misses = table.sample(frac=1, random_state=0), []
    for start in range(0, 200, 40):
        test = shuffled[start : start + 40]
        guesses = np.exp(smf.ols("np.log(y) ~ x", shuffled.drop(test.index)).fit().predict(test))
        misses += [*(test.y - guesses)]
    assert comparison.table.loc["B", "error"] == pytest.approx(np.sqrt(np.mean(np.square(misses))))
    on_logs = smf.ols("np.log(y) ~ x", table).fit().aic
    assert comparison.table.loc["B", "AIC"] == pytest.approx(on_logs + 2 * np.log(table.y).sum())
    assert not comparison.tests


def test_nested_logistic_models_get_the_likelihood_ratio_test():
    labelled = table.assign(y=1 * (table.y > 22))
    small, large = (smf.logit(f, labelled).fit(disp=False) for f in ("y ~ x", "y ~ x * z"))
    comparison = compare(labelled, "y ~ x", "y ~ x * z")
    gain, test = 2 * (large.llf - small.llf), comparison.tests[0].test
    assert_allclose([test.statistic, test.p_value], [gain, stats.chi2.sf(gain, 2)])
    assert "likelihood-ratio" in words(comparison)


def test_with_clustered_errors_the_test_allows_for_them():
    sites = table.assign(site=table.index % 25)
    theirs = smf.ols("y ~ x * z", sites).fit("pinv", "cluster", {"groups": sites.site}, True)
    expected = theirs.f_test("z = 0, x:z = 0")
    test = compare(sites, "y ~ x", "y ~ x * z", groups="site").tests[0].test
    assert_allclose([test.statistic, test.p_value], [expected.fvalue, expected.pvalue])


def test_in_time_order_each_fold_is_predicted_from_the_past():
    error = compare(table, "y ~ x", "y ~ z", ordered=True).table["error"]["A"]
    guesses = [
        smf.ols("y ~ x", table[:start]).fit().predict(table[start : start + 20])
        for start in range(100, 200, 20)
    ]
    assert error == pytest.approx(np.sqrt(np.mean((table.y[100:] - pd.concat(guesses)) ** 2)))


def test_what_cannot_be_compared_is_named():
    first = ll.analyse(table, "y", "x")
    with pytest.raises(ValueError, match="same target"):
        ll.compare(first, ll.analyse(table.assign(y=np.log(table.y)), "y", "x"))
    with pytest.raises(TypeError, match=r"ll\.analyse"):
        ll.compare(first, first.fit)
    with pytest.raises(ValueError, match="from 2"):
        ll.compare(first)


def test_the_figure_for_auto():
    comparison = compare(real("Auto"), "mpg ~ horsepower", "mpg ~ horsepower + I(horsepower**2)")
    assert "F = 101.61" in words(comparison)
