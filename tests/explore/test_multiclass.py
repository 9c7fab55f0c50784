"""What lesson 18's explorers draw and say, and what its text says of them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import lessonlib as ll
from lessonlib.explore.multiclass import SPECIES
from tests.explore.test_what_is_drawn import about, frames, said
from tests.support.pictures import boxes_of, drawn

birds = ll.data.penguins()
sizes, y = birds[["bill length (mm)", "flipper length (mm)"]].to_numpy(), birds.species.to_numpy()


def test_softmax():
    for values, frame in frames(ll.explore.softmax()):
        z = np.array([values[name.lower()] for name in SPECIES]) + values["shift"]
        p = special.softmax(z)
        for panel, heights in {"score z": z, "exp(z)": np.exp(z), "probability": p}.items():
            for name, height in zip(SPECIES, heights, strict=True):
                assert boxes_of(frame, f"{panel} of {name}")[0, 1::2].sum() == about(height)
                written = frame.scene[f"{panel} of {name}, written"].get_text()
                assert float(written.replace("−", "-")) == about(height)
        assert said(frame, "add up to") == about(np.exp(z).sum())
        assert said(frame, r"\. Adelie is") == about(p[0] / p[1])
        assert ("tie" in frame.sentence) == (np.sum(z == z.max()) > 1)


def probabilities_after(steps):
    """A function from measurements to probabilities, by a loop of its own."""

    def design(points):
        return np.c_[np.ones(len(points)), (points - sizes.mean(axis=0)) / sizes.std(axis=0)]

    X, Y, theta = design(sizes), y[:, np.newaxis] == SPECIES, np.zeros((3, 3))
    for _ in range(steps):
        theta -= X.T @ (special.softmax(X @ theta, axis=1) - Y) / len(X)
    return lambda points: special.softmax(design(points) @ theta, axis=1)


@pytest.mark.parametrize("step", [1, 2, 10, 1000])
def test_regions(step):
    frame, predict = ll.explore.regions().set(step=step).frame(), probabilities_after(step)
    P = predict(sizes)
    named = np.take(SPECIES, P.argmax(axis=1))
    assert said(frame, "cross-entropy is") == pytest.approx(metrics.log_loss(y, P), abs=5e-5)
    assert said(frame, "penguins,") == np.sum(named == y)
    assert said(frame, "region, and") == np.sum(P.max(axis=1) > 0.9)
    assert_allclose(drawn(frame, "wrong"), sizes[named != y])
    assert_allclose(predict(drawn(frame, "cores")).max(axis=1), 0.9)
    assert_allclose(*np.sort(predict(drawn(frame, "borders"))).T[1:])
    points = np.random.default_rng(0).uniform([30, 168], [62, 235], (2000, 2))
    for c, name in enumerate(SPECIES):
        is_shaded = frame.scene[name].get_path().contains_points(points)
        assert (is_shaded == (predict(points).argmax(axis=1) == c)).all()


def test_the_regions_settle_long_before_the_certainty():
    early, late = (probabilities_after(steps)(sizes) for steps in (10, 1000))
    assert np.mean(early.argmax(axis=1) == late.argmax(axis=1)) > 0.95
    assert np.sum(early.max(axis=1) > 0.9) < np.sum(late.max(axis=1) > 0.9) / 2


@pytest.mark.parametrize(
    ("boldness", "verdict"),
    [(0.1, "timid"), (0.3, "timid"), (1, "chance"), (3, "too sure"), (10, "too sure")],
)
def test_calibration(boldness, verdict):
    explorer = ll.explore.calibration().set(boldness=boldness)
    frame, folds = explorer.frame(), PredefinedSplit(np.arange(len(y)) % 5)
    model, x = LogisticRegression(alpha=0, tol=1e-10), ll.maths.standardise(sizes[:, 1:])
    scores = cross_val_predict(model, x, y, cv=folds, method="decision_function")
    P = special.softmax(boldness * scores, axis=1)
    sure, is_right = P.max(axis=1), np.take(SPECIES, P.argmax(axis=1)) == y
    groups = np.maximum(np.minimum(sure, 0.95) // 0.1, 5)
    means = [[sure[groups == g].mean(), is_right[groups == g].mean()] for g in np.unique(groups)]
    assert explorer.values == {"boldness": boldness}
    assert_allclose(drawn(frame, "groups"), means, atol=1e-4)
    assert said(frame, "expects to name") == round(sure.sum())
    assert said(frame, "manages") == is_right.sum() == 278
    own_class = P[y[:, np.newaxis] == SPECIES]
    assert said(frame, "cross-entropy is") == about(-np.log(own_class).mean())
    assert verdict in frame.sentence
