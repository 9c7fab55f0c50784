import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from scipy.special import expit, logit, softmax
from sklearn.linear_model import LogisticRegression
from statsmodels.tools.numdiff import approx_fprime

import lessonlib as ll
from lessonlib.data.inputs import read_features
from lessonlib.models.softmax import fit_softmax


def sample(seed, rows=400, features=3, classes=4, strength=1):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, features))
    scores = strength * X @ rng.normal(size=(features, classes))
    return X, np.argmax(scores + rng.gumbel(size=scores.shape), axis=1)


def fit(X, y, **options):
    return fit_softmax(read_features(X), pd.Series(y, dtype="category", name="y"), **options)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_it_agrees_with_statsmodels(seed, intercept):
    X, y = sample(seed, features=1 + seed, classes=3 + seed)
    ours = fit(X, y, intercept=intercept)
    theirs = sm.MNLogit(y, sm.add_constant(X) if intercept else X).fit(disp=False)
    assert_allclose(ours.theta, theirs.params, atol=1e-8)
    assert_allclose(ours.stderr, theirs.bse, rtol=1e-6)
    assert_allclose(ours.table()["p"], theirs.pvalues.T.ravel(), atol=1e-7)
    assert_allclose(ours.theta_interval().swapaxes(0, 1), theirs.conf_int(), atol=1e-6)
    assert_allclose(ours.predict_proba(X), theirs.predict(), atol=1e-8)
    assert ours.log_loss == pytest.approx(-theirs.llf / len(y))


def test_clustered_errors_agree_with_statsmodels():
    (X, y), groups = sample(0), np.arange(400) % 40
    theirs = sm.MNLogit(y, sm.add_constant(X)).fit(disp=False)
    scores = pd.DataFrame(theirs.model.score_obs(theirs.params.ravel("F"))).groupby(groups).sum()
    spread = scores.to_numpy() @ theirs.cov_params()
    expected = np.sqrt(40 / 39 * 399 / (400 - 12) * np.sum(spread**2, axis=0))
    assert_allclose(fit(X, y, groups=groups).stderr.ravel("F"), expected, rtol=1e-6)


def test_intervals_follow_the_delta_method_on_the_log_odds():
    X, y = sample(1)
    theirs = sm.MNLogit(y, sm.add_constant(X)).fit(disp=False)

    def log_odds(theta):
        return logit(softmax(np.append(0, theta.reshape(3, 4) @ np.append(1, X[0]))))

    theta = theirs.params.ravel("F")
    slopes = approx_fprime(theta, log_odds, centered=True)
    margin = 1.959964 * np.sqrt(np.diag(slopes @ theirs.cov_params() @ slopes.T))
    expected = expit(log_odds(theta)[:, None] + np.outer(margin, [-1, 1]))
    assert_allclose(fit(X, y).confidence_interval(X[:2])[0], expected, rtol=1e-5)


def test_two_classes_give_logistic_regression():
    X, y = sample(2, classes=2)
    ours, logistic = fit(X, y), ll.fit_logistic(X, y)
    assert_allclose(ours.theta[:, 0], logistic.theta)
    assert_allclose(ours.confidence_interval(X)[:, 1], logistic.confidence_interval(X), rtol=1e-6)


@pytest.mark.parametrize("ridge", [0.01, 1, 100])
def test_a_penalty_agrees_with_scikit_learn(ridge):
    X, y = sample(3, strength=50)
    theirs = LogisticRegression(alpha=2 * ridge, solver="newton-cg", tol=1e-10).fit(X, y)
    assert_allclose(fit(X, y, ridge=ridge).fitted, theirs.predict_proba(X), atol=1e-6)


def test_units_offsets_and_the_order_of_the_classes_do_not_matter():
    X, y = sample(4)
    moved = fit(X * [1e-9, 1, 1e9] + [0, 1e6, 0], 3 - y)
    assert_allclose(moved.fitted[:, ::-1], fit(X, y).fitted, atol=1e-8)


def is_separated(X, y):
    """By Stiemke's lemma, unless some positive weights on the margins cancel out."""
    signs, design = np.eye(y.max() + 1), sm.add_constant(X)
    margins = [
        np.kron(signs[k] - other, x) for x, k in zip(design, y, strict=True) for other in signs
    ]
    A = np.transpose(margins)
    return not linprog(
        np.zeros(len(margins)), A_eq=A, b_eq=np.zeros(len(A)), bounds=(1, None)
    ).success


def test_it_refuses_exactly_the_separated_samples():
    outcomes = []
    for seed in range(60):
        X, y = sample(seed, rows=25, features=2, classes=3 + seed % 2, strength=2)
        X, y = X.round(seed % 3), np.unique(y, return_inverse=True)[1]  # ties separate in part
        outcomes.append(is_separated(X, y))
        if outcomes[-1]:
            with pytest.raises(ValueError, match="separated"):
                fit(X, y)
        else:
            residuals = np.eye(y.max() + 1)[y] - fit(X, y).fitted
            assert_allclose(sm.add_constant(X).T @ residuals, 0, atol=1e-8)
    assert 15 < sum(outcomes) < 45


def test_too_many_coefficients_are_refused():
    with pytest.raises(ValueError, match="20 labels and 61 terms make 1,159 coefficients"):
        fit(np.random.default_rng(0).normal(size=(200, 60)), np.arange(200) % 20)
