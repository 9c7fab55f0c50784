"""The formulas for choosing a model, against statsmodels and scikit-learn."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.linear_model import Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_score

from lessonlib import maths


@pytest.fixture(params=range(5))
def problem(request):
    """Correlated features of unlike sizes, away from zero."""
    rng = np.random.default_rng(request.param)
    features = rng.normal(size=(rng.integers(20, 60), 6)) @ rng.normal(size=(6, 6))
    y = features @ rng.normal(size=6) + 3 * rng.normal(size=len(features))
    return (features + 5) * 10.0 ** rng.integers(-2, 3, 6), y


def ols(features, y):
    return sm.OLS(y, maths.design_matrix(features)).fit()


def test_f_agrees_with_statsmodels_and_is_t_squared_for_one_column(problem):
    features, y = problem
    large, without_three, without_one = (ols(features[:, :d], y) for d in (6, 3, 5))
    assert maths.f_statistic(without_three.ssr, large.ssr, 3, large.df_resid) == pytest.approx(
        large.compare_f_test(without_three)[0]
    )
    assert maths.f_statistic(without_one.ssr, large.ssr, 1, large.df_resid) == pytest.approx(
        large.tvalues[-1] ** 2
    )


def test_the_criteria_agree_with_statsmodels(problem):
    fit, n = ols(*problem), len(problem[1])
    log_likelihood = maths.max_log_likelihood(fit.ssr, n)
    ours = log_likelihood, maths.aic(log_likelihood, 7), maths.bic(log_likelihood, 7, n)
    assert_allclose(ours, [fit.llf, fit.aic, fit.bic])


@pytest.mark.parametrize("folds", [2, 7])
def test_cross_validation_agrees_with_scikit_learn(problem, folds):
    features, y = problem
    models, split = [Ridge(100), Ridge(1)], PredefinedSplit(np.arange(len(y)) % folds)
    scoring = "neg_mean_squared_error"
    expected = np.transpose(
        [-cross_val_score(model, features, y, cv=split, scoring=scoring) for model in models]
    )

    def predict(kept, targets, new):
        return np.column_stack([model.fit(kept, targets).predict(new) for model in models])

    assert_allclose(maths.cross_validate(predict, features, y, folds), expected)
    alone = maths.cross_validate(lambda *rows: predict(*rows)[:, 0], features, y, folds)
    assert_allclose(alone, expected[:, :1])
    assert_allclose(maths.mean_and_standard_error(expected)[1], stats.sem(expected))


@pytest.mark.parametrize(
    ("predict", "rows", "folds", "cause"),
    [
        (lambda x, y, new: new, 6, 1, "from 2 to 6"),
        (lambda x, y, new: new, 6, 7, "from 2 to 6"),
        (lambda x, y, new: new, 5, 2, "5 rows, but y has 6"),
        (lambda x, y, new: [new], 6, 2, "one row of predictions for each new row"),
    ],
)
def test_cross_validation_names_what_it_cannot_use(predict, rows, folds, cause):
    with pytest.raises(ValueError, match=cause):
        maths.cross_validate(predict, range(rows), range(6), folds)


def test_the_rule_takes_the_first_within_the_winners_standard_error():
    means, standard_errors = np.array([20, 13, 11.5, 10, 11]), np.array([1, 9, 0.1, 2, 1])
    assert maths.one_standard_error([means - standard_errors, means + standard_errors]) == 2
    assert maths.one_standard_error([means, means]) == 3


def test_forward_selection_agrees_with_refitting_every_candidate(problem):
    features, y = problem
    chosen = []
    for _ in range(6):
        others = set(range(6)) - set(chosen)
        chosen.append(min(others, key=lambda j: ols(features[:, [*chosen, j]], y).ssr))
    assert maths.forward_selection(features, y, 6) == chosen


def test_forward_selection_passes_over_redundant_columns(problem):
    x, y = problem[0][:, 0], problem[1]
    features = np.column_stack([np.full(len(y), 0.1), x, 3 * x + 1])
    assert maths.forward_selection(features, y, 1) in ([1], [2])
    with pytest.raises(ValueError, match="Only 1 of the columns"):
        maths.forward_selection(features, y, 2)
