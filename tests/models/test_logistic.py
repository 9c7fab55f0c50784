import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

import lessonlib as ll
from lessonlib import maths

x8, labels = np.arange(8), np.array([0, 0, 1, 0, 1, 0, 1, 1])


def problem(seed, rows=200, strength=1):
    rng = np.random.default_rng(seed)
    features = rng.standard_t(4, (rows, 3)) + rng.normal(size=3)
    scores = strength * (features - features.mean(axis=0)) @ rng.normal(size=3)
    return features, (rng.uniform(size=rows) < expit(scores + rng.normal())).astype(int)


@given(st.integers(0, 1000), st.booleans())
def test_matches_statsmodels(seed, intercept):
    features, y = problem(seed)
    fit = ll.fit_logistic(features, y, intercept=intercept)
    theirs = sm.Logit(y, sm.add_constant(features) if intercept else features).fit(
        disp=False, tol=1e-12
    )
    for ours, expected in [
        (fit.theta, theirs.params),
        (fit.stderr, theirs.bse),
        (fit.p_values, theirs.pvalues),
        (fit.theta_interval(0.9), theirs.conf_int(0.1)),
        (fit.predict_proba(features), theirs.predict()),
        (fit.log_loss, -theirs.llf / len(y)),
    ]:
        assert_allclose(ours, expected, rtol=1e-5, atol=1e-12)
    assert_allclose(fit.stderr, theirs.bse, rtol=1e-7)


@given(st.integers(0, 1000), st.floats(0.01, 100), st.sampled_from([1, 100]))
def test_ridge_matches_scikit_learn_and_claims_no_errors(seed, lam, strength):
    features, y = problem(seed, strength=strength)
    model = LogisticRegression(alpha=2 * lam, solver="newton-cholesky", tol=1e-12).fit(features, y)
    fit = ll.fit_logistic(features, y, ridge=lam)
    assert_allclose(fit.theta, [*model.intercept_, *model.coef_[0]], rtol=1e-6)
    assert np.isnan(fit.stderr).all()
    assert "No standard errors" in repr(fit)


@pytest.mark.parametrize("seed", range(150))
def test_it_refuses_exactly_the_separated_samples_and_fits_the_rest(seed):
    features, y = problem(seed, rows=14, strength=2)
    features, y[:2] = features.round() if seed % 2 else features, (0, 1)  # ties separate in part
    signed = maths.design_matrix(features) * (2 * y - 1)[:, np.newaxis]
    if linprog(-signed.sum(axis=0), -signed, np.zeros(14), bounds=(-1, 1)).fun < -1e-6:
        with pytest.raises(ValueError, match="separated"):
            ll.fit_logistic(features, y)
    else:
        theta = ll.fit_logistic(features, y).theta
        assert_allclose(
            maths.logistic_gradient(maths.design_matrix(features), y, theta), 0, atol=1e-10
        )


def test_one_separated_row_among_many_is_found_and_one_stray_row_prevents_it():
    features, y = problem(0, rows=50_000)
    with pytest.raises(ValueError, match="separated by 'x4'"):
        ll.fit_logistic(np.column_stack([features, np.arange(len(y)) == 7]), y)
    y = (features[:, 0] + features[:, 1] > 0).astype(int)
    with pytest.raises(ValueError, match=r"a mixture of \['x1', 'x2'"):
        ll.fit_logistic(features, y)
    y[7] = 1 - y[7]
    assert np.isfinite(ll.fit_logistic(features, y).stderr).all()


def test_the_exact_test_runs_only_on_suspicion(monkeypatch):
    monkeypatch.setattr("lessonlib.models.newton.refuse_separation", pytest.fail)
    assert np.isfinite([ll.fit_logistic(*problem(seed)).theta for seed in range(50)]).all()


@pytest.mark.parametrize(
    "classes", [("no", "yes"), ("no", "Yes"), (False, True), (-1, 1), (1.0, 2.0)]
)
@pytest.mark.parametrize("form", [list, np.array, pd.Series, pd.array, np.vstack])
def test_any_two_labels_will_do(classes, form):
    y = [classes[label] for label in labels]
    fit, expected = ll.fit_logistic(x8, form(y)), ll.fit_logistic(x8, labels).theta
    assert fit.classes == classes
    assert_allclose(fit.theta, expected)
    assert fit.predict([0, 7]).tolist() == list(classes)
    assert fit.predict([0], threshold=0.01).tolist() == [classes[1]]
    assert_allclose(ll.fit_logistic(x8, form(y), positive=classes[0]).theta, -expected)


def test_a_categorys_own_order_decides_the_positive_class():
    y = pd.Categorical.from_codes(labels, ["well", "ill"])
    assert "times the odds that y is ill" in ll.fit_logistic(x8, y).explain()


@pytest.mark.parametrize(
    ("y", "options", "cause"),
    [
        ([1] * 8, {}, "has only 1"),
        (["yes"] * 8, {}, "has only 'yes'"),
        (x8 / 7, {}, "two classes, but 'y' has 8"),
        (["yes", "no", "Yes", "no"] * 2, {}, "both 'yes' .* and 'Yes'"),
        (["yes", "no", None, "no"] * 2, {}, "missing value in row 2"),
        (labels, {"positive": "yes"}, "positive must be one of"),
    ],
)
def test_bad_labels_name_their_cause(y, options, cause):
    with pytest.raises(ValueError, match=cause):
        ll.fit_logistic(x8, y, **options)


def test_the_tumours():
    cells, malignant = ll.data.breast_cancer()
    fit = ll.fit_logistic(cells[["mean radius", "mean texture"]], malignant)
    assert fit.theta.round(4).tolist() == [-19.8494, 1.0571, 0.2181]


@given(st.integers(0, 1000))
def test_the_formulas_match_scipy_and_scikit_learn(seed):
    features, y = problem(seed)
    X, theta = maths.design_matrix(features), np.array([0.3, -0.2, 0.1, 0.2])
    assert_allclose(maths.sigmoid(30 * X @ theta), expit(30 * X @ theta), rtol=1e-12)
    assert maths.log_loss(y, expit(X @ theta)) == pytest.approx(log_loss(y, expit(X @ theta)))
    assert maths.log_loss_of_scores(y, X @ theta) == pytest.approx(log_loss(y, expit(X @ theta)))
    nudged = maths.numerical_gradient(lambda at: log_loss(y, expit(X @ at)), theta)
    assert_allclose(maths.logistic_gradient(X, y, theta), nudged, atol=1e-6)


def test_scores_of_a_thousand_stay_finite():
    scores = np.array([-1000, 1000])
    assert maths.sigmoid(scores).tolist() == [0, 1]
    assert maths.log_loss_of_scores([1, 0], scores) == 1000
    assert (
        maths.log_loss_of_scores([0, 1], scores)
        == maths.log_loss([0, 1], maths.sigmoid(scores))
        == 0
    )
    assert np.isfinite(maths.log_loss([1, 0], maths.sigmoid(scores)))
