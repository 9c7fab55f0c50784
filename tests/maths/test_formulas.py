import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize, stats
from sklearn import metrics
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler
from statsmodels.stats.stattools import durbin_watson

from lessonlib import maths
from tests.support.oracles import exact_least_squares, plain_descent, problems


@given(problems())
def test_both_solvers_match_exact_arithmetic(problem):
    X, y = maths.design_matrix(problem[0]), problem[1]
    assert_allclose(maths.least_squares(X, y), exact_least_squares(X, y), rtol=1e-8)
    assert_allclose(maths.normal_equation(X, y), exact_least_squares(X, y), rtol=1e-6)


@given(problems())
def test_gradient_and_hessian_match_finite_differences(problem):
    X, y = maths.design_matrix(problem[0]), problem[1]
    theta = np.linspace(-1, 2, X.shape[1])

    def loss(theta):
        return metrics.mean_squared_error(y, X @ theta)

    expected = optimize.approx_fprime(theta, loss)
    assert_allclose(maths.gradient(X, y, theta), expected, rtol=1e-4, atol=1e-3)
    assert_allclose(maths.numerical_gradient(loss, theta), expected, rtol=1e-4, atol=1e-3)
    curvature = optimize.approx_fprime(theta, lambda at: maths.gradient(X, y, at))
    assert_allclose(maths.hessian(X), curvature, rtol=1e-4, atol=1e-3)


@given(problems(), st.floats(0.01, 100))
def test_ridge_matches_scikit_learn(problem, lam):
    features, y = problem
    model = Ridge(alpha=lam).fit(features, y)
    theta = maths.ridge(maths.design_matrix(features), y, lam)
    assert_allclose(theta, [model.intercept_, *model.coef_], rtol=1e-6)


@given(problems(most_features=1))
def test_least_absolute_beats_every_line_through_two_points(problem):
    x, y = problem[0][:, 0], problem[1]
    X = maths.design_matrix(x)
    pairs = [[i, j] for i in range(len(x)) for j in range(i)]
    best = min(np.mean(np.abs(y - X @ np.linalg.solve(X[pair], y[pair]))) for pair in pairs)
    assert maths.mae(y, X @ maths.least_absolute(X, y)) == pytest.approx(best)


@given(problems(most_features=1))
def test_metrics_match_scikit_learn_even_when_y_is_a_column(problem):
    y_hat, y = problem[0][:, 0], problem[1]
    for given_y in (y, y[:, np.newaxis], list(y)):
        assert_allclose(
            [
                f(given_y, y_hat)
                for f in (maths.mse, maths.rmse, maths.mae, maths.mape, maths.r_squared)
            ],
            [
                metrics.mean_squared_error(y, y_hat),
                metrics.root_mean_squared_error(y, y_hat),
                metrics.mean_absolute_error(y, y_hat),
                100 * metrics.mean_absolute_percentage_error(y, y_hat),
                metrics.r2_score(y, y_hat),
            ],
        )
    assert maths.durbin_watson(y) == pytest.approx(durbin_watson(y))


@given(problems())
def test_standardising_and_converting_back_changes_no_fit(problem):
    features, y = problem
    z = maths.standardise(features)
    assert_allclose(z, StandardScaler().fit_transform(features), atol=1e-10)
    theta = maths.unstandardise(maths.least_squares(maths.design_matrix(z), y), features)
    assert_allclose(theta, exact_least_squares(maths.design_matrix(features), y), rtol=1e-7)


@given(problems(most_features=1), st.floats(0.01, 1.1), st.integers(0, 60))
def test_the_bowl_foretells_descent(problem, share, steps):
    x, y = problem[0][:, 0], problem[1]
    bowl = maths.Bowl.of(maths.design_matrix(x), y)
    theta = bowl.theta_after(steps, share * bowl.rate_limit)
    expected = plain_descent(x, y, share * bowl.rate_limit, steps)
    assert_allclose([*theta, bowl.height(theta)], expected, rtol=1e-7, atol=1e-9)


@given(problems(most_features=1))
def test_a_contour_is_level(problem):
    X, y = maths.design_matrix(problem[0]), problem[1]
    bowl = maths.Bowl.of(X, y)
    assert_allclose(
        [maths.loss(X, y, at) for at in bowl.contour(3 * bowl.floor, 9)], 3 * bowl.floor
    )


def test_normal_quantiles():
    assert_allclose(stats.norm.cdf(maths.normal_quantiles(4)), [0.125, 0.375, 0.625, 0.875])


def test_integer_powers_do_not_wrap():
    assert maths.powers(np.array([2000], dtype=np.int16), 7)[0, -1] == 2000.0**7


def test_r_squared_is_undefined_for_a_constant():
    assert np.isnan(maths.r_squared([0.1] * 7, np.linspace(0, 1, 7)))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: maths.mse([1, 2, 3], [1]), "different lengths, 3 and 1"),
        (lambda: maths.mse(np.eye(2), np.eye(2)), "Expected a vector"),
        (lambda: maths.mse(pd.Series([1, 2]), pd.Series([1, 2])[::-1]), "row labels"),
        (lambda: maths.log_loss([1, 2], [0.5, 0.5]), "targets of 0 or 1"),
        (lambda: maths.mape([0, 1], [1, 1]), "contains a zero"),
        (lambda: maths.standardise(maths.design_matrix([1, 2])), "column of ones"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
