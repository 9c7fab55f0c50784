import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge

import lessonlib as ll
from tests.oracles import exact_least_squares, problems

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


years = np.arange(2000, 2010, dtype=np.float32)


@pytest.mark.parametrize(
    ("features", "y"),
    [
        (1.7e9 + 60 * np.arange(6), [20.1, 20.9, 22.2, 22.8, 24.1, 25.0]),
        (np.column_stack([years, years**2]), [9, 5, 2, 1, 0, 1, 2, 6, 10, 15]),
        (np.column_stack([np.multiply(x5, 1e9), np.square(x5) / 1e9]), y5),
        ll.data.longley(),
    ],
    ids=["large offset", "float32", "mixed scales", "Longley"],
)
def test_awkward_scales_cost_no_digits(features, y):
    expected = exact_least_squares(ll.maths.design_matrix(features), y)
    assert_allclose(ll.fit_linear(features, y).theta, expected, rtol=1e-9)


@pytest.mark.parametrize("form", [list, tuple, np.array, pd.Series, pd.DataFrame, np.vstack])
def test_any_container_will_do(form):
    fit = ll.fit_linear(form(x5), form(y5))
    assert_allclose(fit.theta, [0.05, 1.99])
    assert fit.residuals.shape == (5,)


def test_pandas_rows_pair_by_label_and_columns_by_name():
    table = pd.DataFrame({"a": x5, "b": [3, 1, 4, 1, 5]})
    y, weights = pd.Series(y5), pd.Series([1, 2, 3, 4, 5])
    expected = ll.fit_linear(table, y, weights=weights)
    fit = ll.fit_linear(table.sort_values("b"), y, weights=weights[::-1])
    assert_allclose(fit.theta, expected.theta)
    assert_allclose(fit.predict(table[["b", "a"]]), expected.fitted)
    with pytest.raises(ValueError, match="'b'"):
        fit.predict(table.rename(columns={"b": "c"}))


def test_a_fit_does_not_change_with_its_input():
    x, y = pd.Series(x5, dtype=float), np.array(y5)
    fit = ll.fit_linear(x, y)
    before = fit.residuals
    x[0], y[1], fit.theta[0] = 50, 50, 50
    assert_allclose(fit.residuals, before)


def test_constant_y():
    fit = ll.fit_linear(range(7), [0.1] * 7)
    assert list(fit.theta) == [0.1, 0]
    assert np.isnan(fit.r_squared)
    assert "undefined, as y is constant" in repr(fit)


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


g = np.array([0, 0, 0, 1, 1])
BAD_DATA = [
    (x5, [2.1, 3.9, np.nan, 8.2, 9.9], "'y' has a missing value in row 2.*dropna"),
    ([1, 2, None, 4, 5], y5, "'x' has a missing value in row 2"),
    (pd.Series([1, 2, None, 4, 5], dtype="Int64"), y5, "missing value in row 2"),
    ([1, 2, 3, np.inf, 5], y5, "infinite value in row 3"),
    ([], [], "X is empty"),
    (x5, y5[:4], "5 rows but y has 4"),
    (x5, np.ones((5, 2)), "one column"),
    ([[1, 2], [3]], [1, 2], "different lengths"),
    (np.ones((5, 1, 1)), y5, "3 dimensions"),
    (
        pd.Series([1, 2, "n/a", 4, 5], name="size"),
        y5,
        "'size' must hold numbers, but row 2 is 'n/a'",
    ),
    (pd.Series(x5, dtype="category"), y5, "get_dummies"),
    (pd.Series(pd.date_range("2020", periods=5)), y5, "its type is datetime"),
    (pd.Series(x5), pd.Series(y5, index=range(1, 6)), "row labels of X and y differ"),
]


@pytest.mark.parametrize("function", [ll.fit_linear, ll.gradient_descent, ll.explore.learning_rate])
@pytest.mark.parametrize(("features", "y", "cause"), BAD_DATA)
def test_bad_data_names_its_cause(function, features, y, cause):
    with pytest.raises(ValueError, match=cause):
        function(features, y)


@pytest.mark.parametrize(
    ("features", "options", "cause"),
    [
        (pd.DataFrame({"g": g, "x": x5, "h": 1 - g}), {}, r"\['g', 'h'\] are redundant.*ridge"),
        (np.column_stack([x5, 1e6 + np.multiply(x5, 0.1)]), {}, "redundant"),
        (ll.maths.design_matrix(x5), {}, "'x1' is constant"),
        (np.eye(5), {}, "Too few rows"),
        (x5, {"ridge": -1}, "ridge must be"),
        (x5, {"weights": [1, 1, 0, 1, 1]}, "must be positive"),
    ],
)
def test_an_impossible_fit_names_its_cause(features, options, cause):
    with pytest.raises(ValueError, match=cause):
        ll.fit_linear(features, y5, **options)


def test_bad_requests_name_their_cause():
    fit = ll.fit_linear(x5, y5, weights=x5)
    with pytest.raises(ValueError, match=r"such as 0\.95"):
        fit.confidence_interval([1], level=95)
    with pytest.raises(ValueError, match="new weights"):
        fit.prediction_interval([1])
    with pytest.raises(ValueError, match="1 feature"):
        fit.predict([[1, 2]])
