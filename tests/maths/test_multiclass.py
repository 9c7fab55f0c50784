"""The softmax model's formulas, against scipy, statsmodels and scikit-learn."""

from functools import partial
from itertools import islice

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import lessonlib as ll
from lessonlib import maths

# nbclient leaves event loops open, which may be collected during any later test.
pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")

birds = ll.data.penguins()
sizes = birds[["bill length (mm)", "flipper length (mm)"]].to_numpy()
X, Y = maths.design_matrix(maths.standardise(sizes)), maths.one_hot(birds.species)


def unpenalised():
    return LogisticRegression(alpha=0, tol=1e-10, max_iter=5000)


@pytest.fixture(params=range(6))
def problem(request):
    """X, Y and a θ whose first column is zero, with 2 to 5 classes and 1 to 3 features."""
    rng = np.random.default_rng(request.param)
    X = maths.design_matrix(rng.normal(size=(200, 1 + request.param % 3)))
    theta = rng.normal(0, 0.6, (X.shape[1], 2 + request.param % 4))
    Y = rng.multinomial(1, special.softmax(X @ theta, axis=1))
    return X, Y, theta - theta[:, :1]


@pytest.mark.parametrize("size", [1, 1000, 1e300])
def test_softmax_at_any_size(size):
    z = size * np.random.default_rng(0).normal(size=(20, 4))
    assert_allclose(maths.softmax(z), special.softmax(z, axis=1))
    assert_allclose(maths.softmax(z[0]), special.softmax(z[0]))
    assert_allclose(maths.softmax(z[:, :2])[:, 0], special.expit(z[:, 0] - z[:, 1]))


def test_the_loss_its_gradient_and_newtons_step(problem):
    X, Y, theta = problem
    model, free = sm.MNLogit(Y.argmax(axis=1), X), theta[:, 1:].ravel("F")

    def loss(theta):
        return maths.cross_entropy(Y, maths.softmax(X @ theta))

    assert loss(theta) == pytest.approx(-model.loglike(free) / len(X))
    gradient = maths.softmax_gradient(X, Y, theta)
    assert_allclose(gradient[:, 1:].ravel("F"), -model.score(free) / len(X))
    assert_allclose(gradient, maths.numerical_gradient(loss, theta), atol=1e-7)
    direction = maths.newton_direction(X, Y, theta)
    step = np.linalg.solve(model.hessian(free), model.score(free))
    assert_allclose(direction.ravel("F"), np.r_[np.zeros(len(theta)), step])


def test_the_fit_and_how_it_is_judged(problem):
    X, Y, _ = problem
    y, theta = Y.argmax(axis=1), maths.fit_softmax(X, Y)
    assert_allclose(theta[:, 1:], sm.MNLogit(y, X).fit(disp=False).params, atol=1e-8)
    folds = PredefinedSplit(np.arange(len(X)) % 5)
    theirs = cross_val_predict(unpenalised(), X[:, 1:], y, cv=folds, method="predict_proba")
    P = maths.held_out_probabilities(X, Y)
    assert_allclose(P, theirs, atol=1e-5)
    assert_array_equal(maths.confusion_matrix(Y, P), metrics.confusion_matrix(y, P.argmax(axis=1)))


def test_calibration_leaves_out_an_empty_group():
    P = [[0.5, 0.3, 0.2], [0.3, 0.4, 0.3], [0.05, 0.05, 0.9]]
    said, right, counts = maths.calibration(np.eye(3)[[0, 0, 2]], P, [0.6, 0.8])
    assert_allclose([said, right, counts], [[0.45, 0.9], [0.5, 1], [2, 1]])


def test_the_penguins_figures():
    P = maths.softmax(X @ maths.fit_softmax(X, Y))
    assert (len(P), np.trace(maths.confusion_matrix(Y, P))) == (342, 328)
    assert maths.cross_entropy(Y, P) == pytest.approx(0.11422, abs=5e-6)
    assert_allclose(
        P, unpenalised().fit(X[:, 1:], birds.species).predict_proba(X[:, 1:]), atol=1e-5
    )


def test_scikit_learns_slopes_add_up_to_zero_across_the_classes():
    slopes = LogisticRegression().fit(X[:, 1:], birds.species).coef_
    assert_allclose(slopes.sum(axis=0), 0, atol=1e-6)


@pytest.mark.parametrize(
    ("rule", "rate"), [(maths.plain, 10), (maths.momentum, 2), (maths.adam, 0.3)]
)
def test_each_rule_descends_on_a_matrix(rule, rate):
    path = maths.descend(partial(maths.softmax_gradient, X, Y), np.zeros((3, 3)), rate, rule())
    theta = next(islice(path, 800, None))
    assert_allclose(theta - theta[:, :1], maths.fit_softmax(X, Y), atol=0.01)


def test_descent_still_flattens_a_column_or_a_row():
    for start in ([[1], [2]], [[1, 2]]):
        assert next(maths.descend(np.negative, start, 1)).shape == (2,)


def test_with_no_features_the_probabilities_are_the_shares():
    theta = maths.fit_softmax(X[:, :1], Y)
    assert_allclose(maths.softmax(theta[0]), Y.mean(axis=0))


@pytest.mark.parametrize(
    ("X", "Y"),
    [
        (maths.design_matrix(birds.iloc[:, 1:]), Y),
        (maths.design_matrix(range(6)), np.eye(3)[[0, 1, 0, 1, 2, 2]]),
        (X[:, [0, 1, 1]], Y),
        (X, np.column_stack([Y, np.zeros(len(Y))])),
    ],
    ids=["separated", "one class separated", "redundant", "empty class"],
)
def test_a_fit_with_no_one_minimum_is_refused(X, Y):
    with pytest.raises(ValueError, match="did not settle"):
        maths.fit_softmax(X, Y)


@pytest.mark.parametrize(
    ("Y", "P", "cause"),
    [
        ([0, 1], [[0.5, 0.5]] * 2, "n × k"),
        ([[1, 1]], [[0.5, 0.5]], "one-hot"),
        ([[1, 0]], [[2, -1]], "Apply softmax"),
    ],
)
def test_cross_entropy_names_what_is_wrong_with_its_input(Y, P, cause):
    with pytest.raises(ValueError, match=cause):
        maths.cross_entropy(Y, P)
