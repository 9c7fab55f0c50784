"""Diagnose a logistic fit. Near its best, it is a weighted regression on Pearson's residuals."""

import warnings
from dataclasses import replace

import numpy as np

from lessonlib.maths import Array
from lessonlib.models.diagnosis.bends import Bend, find_bends
from lessonlib.models.diagnosis.features import SAMPLE_ROWS, features_of, with_fitted
from lessonlib.models.diagnosis.influence import cooks_distances
from lessonlib.models.diagnosis.linearity import judge_linearity
from lessonlib.models.diagnosis.regression import Regression
from lessonlib.models.diagnosis.results import Residuals, Verdict
from lessonlib.models.logistic import LogisticFit
from lessonlib.models.newton import maximise_likelihood

_NO_BEST_FIT = Verdict(
    "not judged",
    "The test needs the fit without its penalty, and there is none: the classes are separated, or "
    "some columns are redundant.",
)
_NOT_FOR_LABELS = {
    "independence": Verdict(
        "does not apply",
        "The rows must still be independent, but this test is not for labels. Ask how the data "
        "was collected.",
    ),
    "homoscedasticity": Verdict(
        "does not apply", "A label's variance follows from its probability."
    ),
    "normality": Verdict("does not apply", "A label has two values, so no bell curve is expected."),
}


def judge_logistic(given: LogisticFit) -> tuple[dict[str, Verdict], Residuals]:
    fit = _without_penalty(given)
    y, p, features = fit._observed.y, fit.fitted, features_of(fit._observed.features)
    scores, signs = np.clip(fit._scores, -30, 30), 2 * y - 1
    # (y − p) / √(p(1 − p)) and its denominator, in forms that stay accurate in the tails.
    pearson, scale = signs * np.exp(-signs * scores / 2), 0.5 / np.cosh(scores / 2)
    model = Regression.of(fit, pearson, scale)
    if fit.ridge:
        return {"linearity": _NO_BEST_FIT, **_NOT_FOR_LABELS}, Residuals(
            y - p, p, features, None, None
        )
    # In a search for fine detail, a few surprising labels would always seem to show some.
    bends = find_bends(model, with_fitted(features, fit._scores), detail=False)[0]
    if len(y) <= SAMPLE_ROWS:  # with more, the first test is accurate, and refitting is slow
        bends = [_confirmed(bend, model, y) if bend.is_real else bend for bend in bends]
    rarer = int(min(y.sum(), len(y) - y.sum()))  # the rarer class limits what can be learnt
    linearity = judge_linearity(bends, rarer - len(model.basis), logistic=True)
    shown = Residuals(y - p, p, features, _distances(model, pearson), model.leverage)
    return {"linearity": linearity, **_NOT_FOR_LABELS}, shown


def _confirmed(bend: Bend, model: Regression, y: Array) -> Bend:
    """Use the likelihood ratio, as one surprising label can sway a test on Pearson's residuals."""
    from scipy.stats import chi2
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    new = model.new_part(bend.shape.columns())
    designs = (model.basis / model.scale, np.vstack([model.basis, new]) / model.scale)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the larger model may separate the classes, harmlessly
        before, after = (GLM(y, design.T, Binomial()).fit().deviance for design in designs)
    if not after <= before:  # the refit did not settle
        return bend
    p_value = min(float(chi2.sf(before - after, len(new))) * bend.looks, 1)
    return bend._replace(p_value=p_value, statistic=f"χ² = {before - after:,.1f}")


def _distances(model: Regression, pearson: Array) -> Array:
    """A label's noise is known, so undo the linear formula's estimate of it."""
    estimate = pearson @ pearson / model.spare
    return np.asarray(cooks_distances(replace(model, residuals=pearson)) * estimate)


def _without_penalty(fit: LogisticFit) -> LogisticFit:
    """The same fit if it has no penalty, or cannot do without one."""
    if not fit.ridge:
        return fit
    try:
        solution = maximise_likelihood(fit._observed, fit.has_intercept, 0)
    except ValueError:
        return fit
    return LogisticFit(fit._observed, solution, 0)
