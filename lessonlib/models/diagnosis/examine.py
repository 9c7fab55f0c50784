"""From a fit to its diagnosis."""

import numpy as np

from lessonlib.models.diagnosis.collinearity import collinear_terms
from lessonlib.models.diagnosis.features import Feature
from lessonlib.models.diagnosis.influence import most_influential
from lessonlib.models.diagnosis.linear import judge_linear
from lessonlib.models.diagnosis.logistic import judge_logistic
from lessonlib.models.diagnosis.results import Diagnosis
from lessonlib.models.diagnosis.strays import far_values
from lessonlib.models.linear import LinearFit
from lessonlib.models.logistic import LogisticFit

_RIDGE = "Ridge tilts the residuals on purpose, so the tests use the fit without its penalty."
_WEIGHTS = "Each residual is multiplied by the root of its weight, which should even out the noise."


def examine(fit: LinearFit | LogisticFit, *, ordered: bool = False) -> Diagnosis:
    if not isinstance(fit, LinearFit | LogisticFit):
        raise TypeError(
            "diagnose needs the result of ll.fit_linear(X, y) or ll.fit_logistic(X, y), but it "
            f"was given an object of type {type(fit).__name__}."
        )
    if not isinstance(ordered, bool | np.bool_):
        raise TypeError("ordered must be True or False. Sort the rows by time before you fit.")
    columns, ordered = fit._observed.features, bool(ordered)
    verdicts, shown = (
        judge_linear(fit, ordered) if isinstance(fit, LinearFit) else judge_logistic(fit)
    )
    target = Feature(fit.target, fit._observed.y)
    return Diagnosis(
        model="linear" if isinstance(fit, LinearFit) else "logistic",
        target=fit.target,
        ordered=ordered,
        verdicts=verdicts,
        influential=most_influential(shown, columns),
        strays=far_values([*shown.features, target], columns),
        collinear=collinear_terms(columns),
        notes=(_RIDGE,) * (fit.ridge > 0) + (_WEIGHTS,) * shown.is_weighted,
        residuals=shown,
    )
