import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lessonlib as ll


def problem(seed, rows=80):
    rng = np.random.default_rng(seed)
    X, groups = rng.normal(3, 2, (rows, 2)), rng.integers(0, 12, rows)
    y = X[:, 0] * rng.normal(0.2, 1, rows) + rng.normal(size=12)[groups]
    return X, y, groups, rng.uniform(0.5, 2, rows)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.booleans(), st.booleans(), st.booleans())
def test_linear_errors_agree_with_statsmodels(seed, is_clustered, is_weighted, intercept):
    X, y, groups, weights = problem(seed)
    weights, design = weights if is_weighted else None, sm.add_constant(X) if intercept else X
    ours = {"groups": groups} if is_clustered else {"errors": "robust"}
    fit = ll.fit_linear(X, y, weights=weights, intercept=intercept, **ours)
    kind = ("cluster", {"groups": groups}) if is_clustered else ("HC3", None)
    theirs = sm.WLS(y, design, 1 if weights is None else weights).fit("pinv", *kind, use_t=True)
    assert_allclose(fit.stderr, theirs.bse)
    assert_allclose(fit.p_values, theirs.pvalues, 1e-6)
    assert_allclose(fit.theta_interval(), theirs.conf_int(), 1e-6)
    assert_allclose(
        np.ptp(fit.confidence_interval(X[:1])) / np.ptp(fit.theta_interval()[0]),
        theirs.get_prediction(design[:1]).se_mean / theirs.bse[0],
        1e-6,
    )


def test_clustered_logistic_errors_agree_with_statsmodels():
    X, y, groups, _ = problem(0, 200)
    theirs = sm.Logit(1 * (y > 0), sm.add_constant(X)).fit(
        disp=False, cov_type="cluster", cov_kwds={"groups": groups}
    )
    assert_allclose(ll.fit_logistic(X, y > 0, groups=groups).stderr, theirs.bse, 1e-6)


def test_groups_pair_by_label():
    X, y, groups, _ = problem(0)
    labels = pd.Series([f"site {g}" for g in groups])[::-1]
    fit = ll.fit_linear(pd.DataFrame(X), y, groups=labels)
    assert_allclose(fit.stderr, ll.fit_linear(X, y, groups=groups).stderr)
    assert "clustered, in 12 groups" in repr(fit)


def test_a_row_that_fits_itself_leaves_robust_errors_finite():
    X, y, _, _ = problem(0)
    fit = ll.fit_linear(np.c_[X, np.arange(80) == 0], y, errors="robust")
    assert fit.stderr[-1] >= fit.residual_stderr
    assert_allclose(fit.stderr[:-1], ll.fit_linear(X[1:], y[1:], errors="robust").stderr)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"errors": "HC3"}, '"classical" or "robust"'),
        ({"errors": "robust", "ridge": 1}, "ridge"),
        ({"groups": [1] * 80}, "at least two groups"),
        ({"groups": [1, 2]}, "groups has 2"),
        ({"groups": [None, *range(79)]}, "missing"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        ll.fit_linear(*problem(0)[:2], **options)
