"""Diagnose a linear fit."""

import numpy as np

from lessonlib.models.diagnosis.features import features_of, with_fitted
from lessonlib.models.diagnosis.independence import UNORDERED
from lessonlib.models.diagnosis.influence import cooks_distances
from lessonlib.models.diagnosis.regression import Regression
from lessonlib.models.diagnosis.results import ASSUMPTIONS, Residuals, Verdict
from lessonlib.models.diagnosis.rules import TOO_FEW
from lessonlib.models.diagnosis.sequence import judge_all
from lessonlib.models.linear import LinearFit
from lessonlib.models.solver import EPSILON

_CONSTANT = Verdict("not judged", "The target never changes, so there is no noise to judge.")
_EXACT = Verdict("not judged", "The fit is exact, so there is no noise to judge.")


def judge_linear(fit: LinearFit, ordered: bool) -> tuple[dict[str, Verdict], Residuals]:
    y, features = fit._observed.y, features_of(fit._observed.features)
    scale = fit._root_weights / np.sqrt(np.mean(fit._root_weights**2))
    model, is_weighted = Regression.of(fit, scale * fit.residuals, scale), fit._weights is not None
    if model.spare <= 0 or _is_exact(fit, model):
        verdict = TOO_FEW if model.spare <= 0 else _EXACT if np.ptp(y) else _CONSTANT
        verdicts = dict.fromkeys(ASSUMPTIONS, verdict)
        verdicts["independence"] = verdict if ordered else UNORDERED
        return verdicts, Residuals(np.zeros(len(y)), y, features, None, None, is_weighted)
    fitted = y - model.residuals / scale if fit.ridge else fit.fitted
    distances = cooks_distances(model)
    shown = Residuals(model.residuals, fitted, features, distances, model.leverage, is_weighted)
    return judge_all(model, with_fitted(features, fitted), ordered), shown


def _is_exact(fit: LinearFit, model: Regression) -> bool:
    """Whether the residuals are no more than the rounding of the numbers that made them."""
    x, y = fit._observed.features.values, fit._observed.y
    largest = np.maximum(x.max(axis=0), -x.min(axis=0))
    rounding = EPSILON * (np.abs(y).max() + largest @ np.abs(fit.theta[fit.has_intercept :]))
    shrinkage = 1e-9 * fit.rmse if fit.ridge else 0  # taking a penalty's tilt away rounds too
    return bool(np.sqrt(np.mean(model.residuals**2)) <= 16 * rounding + shrinkage)
