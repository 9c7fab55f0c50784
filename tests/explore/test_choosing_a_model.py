"""What lesson 17's explorers draw and say, against independent fits."""

import re
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import lessonlib as ll
from lessonlib.explore import more_features, penalty_shapes
from tests.support.pictures import drawn


@pytest.fixture(scope="module")
def paths():
    return ll.explore.penalty_path()


@pytest.fixture(scope="module")
def shapes():
    return ll.explore.diamond_and_disc()


@pytest.fixture(scope="module")
def descent():
    return ll.explore.double_descent()


@pytest.mark.parametrize("penalty", ["lasso", "ridge"])
@pytest.mark.parametrize("lam", [1, 50.1, 631, 2818.4, 10_000])
def test_the_slopes_and_their_error_are_a_pipelines(paths, penalty, lam):
    table, progression = ll.data.diabetes()
    rows = np.random.default_rng(17).permutation(len(table))[:100]
    features, y = table.to_numpy()[rows], progression.to_numpy()[rows]

    def pipeline(n):
        lasso = Lasso(lam / (2 * n), tol=1e-10, max_iter=100_000)
        return make_pipeline(StandardScaler(), lasso if penalty == "lasso" else Ridge(lam))

    frame = paths.set(penalty=penalty, lam=lam).frame()
    slopes, expected = drawn(frame, "slopes")[:, 1], pipeline(100).fit(features, y)[-1].coef_
    assert_allclose(slopes, expected, atol=1e-4)
    assert list(slopes == 0) == list(expected == 0)
    split, scoring = PredefinedSplit(np.arange(100) % 10), "neg_mean_squared_error"
    error = -cross_val_score(pipeline(90), features, y, cv=split, scoring=scoring).mean()
    assert_allclose(drawn(frame, "now"), [[lam, error]], rtol=1e-6)
    assert f"MSE is {error:,.0f}," in frame.sentence


@pytest.mark.parametrize(
    ("penalty", "lam", "words"),
    [
        ("lasso", 141.3, "keeps 9 of the 10 features.*the lowest of all"),
        ("lasso", 2511.9, ", within one standard error of"),
        ("lasso", 2818.4, "only bmi, s4 and s5.*4,106, and no larger λ"),
        ("lasso", 3162.3, "more than one standard error above"),
        ("lasso", 10_000, "no feature"),
        ("ridge", 28.2, "all 10 features.*3,559, the lowest of all"),
        ("ridge", 158.5, "all 10 features.*3,947, and no larger λ"),
    ],
)
def test_the_paths_say_what_the_lesson_does(paths, penalty, lam, words):
    assert re.search(words, repr(paths.set(penalty=penalty, lam=lam)))


@pytest.mark.parametrize(("name", "norm"), [("lasso", 1), ("ridge", 2)])
def test_no_affordable_fit_is_better_and_the_contour_passes_through_it(shapes, name, norm):
    turn = np.linspace(0, 2 * np.pi, 4001)
    rim = np.column_stack([np.cos(turn), np.sin(turn)])
    rim /= np.linalg.norm(rim, norm, axis=1, keepdims=True)
    for budget, second in product([0.2, 1, 2.5, 3.5, 5.6], [-2.5, -0.7, 0, 1.5, 2.5]):
        frame, star = shapes.set(budget=budget, second=second).frame(), np.array([3, second])
        (fit,) = drawn(frame, f"{name} fit")
        here, on_rim, on_contour = (
            np.einsum("...i,ij,...j", points - star, penalty_shapes.CURVATURE, points - star)
            for points in (fit, budget * rim, drawn(frame, f"{name} contour"))
        )
        size = min(budget, np.linalg.norm(star, norm))
        assert np.linalg.norm(fit, norm) == pytest.approx(size)
        assert here <= on_rim.min() + 1e-7
        assert_allclose(on_contour, here, atol=1e-9)
        if name == "lasso":
            is_at_zero = fit[1] == 0 and here > 0
            assert ("θ₂ is exactly zero" in frame.sentence) == is_at_zero


def test_the_lasso_holds_a_zero_over_a_range_and_ridge_does_not(shapes):
    seconds = np.arange(-25, 26) / 10
    lasso, ridge = (
        np.array([drawn(shapes.set(budget=1, second=s).frame(), name)[0, 1] for s in seconds])
        for name in ("lasso fit", "ridge fit")
    )
    assert list(lasso == 0) == list(abs(seconds) <= 2)
    assert np.all(np.diff(ridge) > 0)


@pytest.mark.parametrize("useful", more_features.LOADINGS)
@pytest.mark.parametrize(("width", "lam"), [(5, 0), (20, 0), (200, 0), (5, 10), (50, 10)])
def test_double_descent_draws_the_median_of_direct_fits(descent, useful, width, lam):
    loadings = more_features.LOADINGS[useful]
    features, targets = more_features.draw_samples(loadings)
    covariance = np.outer(loadings, loadings)[:width, :width] + np.eye(width)
    results = []
    for X, y in zip(features[..., :width], targets, strict=True):
        theta = Ridge(lam, fit_intercept=False).fit(X, y).coef_ if lam else np.linalg.pinv(X) @ y
        on_new = 1.09 - 2 * theta @ loadings[:width] + theta @ covariance @ theta
        results.append([np.mean((y - X @ theta) ** 2), on_new, np.linalg.norm(theta)])
    frame = descent.set(useful=useful, features=width, lam=lam).frame()
    shown = [dict(drawn(frame, name))[width] for name in ("fitted", "new", "length")]
    assert_allclose(shown, np.median(results, axis=0), rtol=1e-6, atol=1e-9)
    assert f"On new rows the MSE is {shown[1]:.2f}," in frame.sentence


def test_what_the_lesson_says_of_double_descent(descent):
    def curve(useful, lam):
        return drawn(descent.set(useful=useful, features=200, lam=lam).frame(), "new").T

    for useful, best_width in [("all", 200), ("few", 3)]:
        widths, errors = curve(useful, 0)
        assert (widths[errors.argmax()], widths[errors.argmin()]) == (20, best_width)
        assert errors[widths < 20].min() < errors[0]
        penalised = curve(useful, 10)[1]
        assert penalised[widths == 20] < 1.05 * penalised[np.isin(widths, [10, 50])].max()
    assert stats.linregress(widths[widths >= 100], errors[widths >= 100]).slope > 0
