import tracemalloc

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge
from statsmodels.stats.outliers_influence import variance_inflation_factor

import lessonlib as ll
from tests.support.oracles import problems

x5, y5 = [1, 2, 3, 4, 5], [2.1, 3.9, 6.2, 7.8, 10.1]


@given(problems(), st.booleans(), st.booleans())
def test_matches_statsmodels(problem, intercept, weighted):
    features, y = problem
    X = sm.add_constant(features) if intercept else features
    weights = np.linspace(0.5, 4, len(y)) if weighted else np.ones(len(y))
    fit = ll.fit_linear(features, y, intercept=intercept, weights=weights if weighted else None)
    theirs = sm.WLS(y, X, weights).fit()
    root = np.sqrt(weights)
    influence = sm.OLS(root * y, root[:, np.newaxis] * X).fit().get_influence()
    new = theirs.get_prediction(2 * X - X[3], weights=weights)
    rows = 2 * features - features[3]
    pairs = [
        (fit.theta, theirs.params),
        (fit.stderr, theirs.bse),
        (fit.t_values, theirs.tvalues),
        (fit.p_values, theirs.pvalues),
        (fit.theta_interval(0.9), theirs.conf_int(0.1)),
        (fit.residuals, theirs.resid),
        (fit.leverage, influence.hat_matrix_diag),
        (fit.cooks_distance, influence.cooks_distance[0]),
        (fit.confidence_interval(rows), new.conf_int()),
        (fit.prediction_interval(rows, 0.8, weights), new.conf_int(obs=True, alpha=0.2)),
    ]
    if intercept:
        pairs += [(fit.r_squared, theirs.rsquared), (fit.adjusted_r_squared, theirs.rsquared_adj)]
    for ours, expected in pairs:
        assert_allclose(ours, expected, rtol=1e-6, atol=1e-10)


@given(problems(), st.floats(0.01, 100))
def test_ridge_matches_scikit_learn_and_claims_no_errors(problem, lam):
    fit, model = ll.fit_linear(*problem, ridge=lam), Ridge(alpha=lam).fit(*problem)
    assert_allclose(fit.theta, [model.intercept_, *model.coef_], rtol=1e-7)
    assert np.isnan(fit.stderr).all()
    assert list(fit.table()) == ["coefficient"]
    with pytest.raises(ValueError, match="ridge"):
        fit.prediction_interval(problem[0])


def test_a_fit_does_not_change_with_its_input():
    x, y = pd.Series(x5, dtype=float), np.array(y5)
    fit = ll.fit_linear(x, y)
    before = fit.residuals
    x[0], y[1], fit.theta[0] = 50, 50, 50
    assert_allclose(fit.residuals, before)


def test_ridge_fits_more_features_than_rows():
    features, y = np.random.default_rng(0).normal(size=(3, 4)), [1, 2, 4]
    assert_allclose(ll.fit_linear(features, y, ridge=1).theta[1:], Ridge().fit(features, y).coef_)


def test_a_row_that_alone_decides_the_slope_has_no_cooks_distance():
    distances = ll.fit_linear(*ll.data.anscombe()["IV"]).cooks_distance
    assert list(np.flatnonzero(np.isnan(distances))) == [7]


def test_names_stay_text():
    fit = ll.fit_linear(pd.Series(x5, name="<b>$a$"), pd.Series(y5, name="<i>"))
    assert "&lt;b&gt;$a$" in fit._repr_html_()
    assert "<i>" not in fit._repr_html_()


def test_bad_requests_name_their_cause():
    with pytest.raises(ValueError, match="ridge must be"):
        ll.fit_linear(x5, y5, ridge=-1)
    with pytest.raises(ValueError, match="must be positive"):
        ll.fit_linear(x5, y5, weights=[1, 1, 0, 1, 1])
    fit = ll.fit_linear(x5, y5, weights=x5)
    with pytest.raises(ValueError, match=r"such as 0\.95"):
        fit.confidence_interval([1], level=95)
    with pytest.raises(ValueError, match="new weights"):
        fit.prediction_interval([1])
    with pytest.raises(ValueError, match="1 feature"):
        fit.predict([[1, 2]])


@given(problems())
def test_vif_matches_statsmodels(problem):
    X = sm.add_constant(problem[0])
    expected = [variance_inflation_factor(X, j) for j in range(1, X.shape[1])]
    assert_allclose(ll.fit_linear(*problem).vif, expected, rtol=1e-7)


def test_a_fit_says_what_a_coefficient_means():
    sentence = "One more unit of spend ($1,000) goes with 13.61 more sales ($1,000) on average."
    assert sentence in repr(ll.fit_linear(*ll.data.ads()))


def test_extra_memory_stays_within_twice_the_data():
    table = np.random.default_rng(0).normal(size=(100_000, 6))
    features, y = pd.DataFrame(table[:, 1:]).astype({0: "float32"}), table[:, 0]
    features[1] = features[0] + 1e-6 * features[1]  # takes the slower, careful way
    ll.fit_linear(x5, y5)  # imports
    tracemalloc.start()
    ll.fit_linear(features, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * table.nbytes
