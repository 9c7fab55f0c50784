"""The verdict on equal variance."""

import numpy as np

from lessonlib.maths import Array
from lessonlib.models.diagnosis.features import Feature
from lessonlib.models.diagnosis.funnels import Lead, best_lead
from lessonlib.models.diagnosis.regression import Regression
from lessonlib.models.diagnosis.results import Verdict
from lessonlib.models.diagnosis.rules import FEWEST_TO_TEST, FUNNEL, TOO_FEW, listed, p_text
from lessonlib.models.diagnosis.spread import spread_along, spread_ratio

MOST_FUNNELS = 3
_NOTHING_VARIES = Verdict("does not apply", "No feature varies among the rows that have noise.")
_REMEDY = (
    "If the spread grows with a positive target, fit its log or root. Or pass weights=, in "
    "proportion to 1 / variance. Or keep the line, and use robust standard errors."
)


def judge_variance(
    model: Regression, features: tuple[Feature, ...]
) -> tuple[Verdict, Array | None]:
    """The verdict and, if the spread is unequal, each row's SD for later tests to allow for."""
    if model.spare < FEWEST_TO_TEST:
        return TOO_FEW, None
    if not (lead := best_lead(model.evened, features, model.free)):
        return _NOTHING_VARIES, None
    sd, ratio = _measure(lead, model.evened, model)
    evidence = _evidence(lead, ratio)
    if sd is None:
        return FUNNEL.acquit(lead.p_value, ratio, evidence, model.spare), None
    suspects, sd = _with_further_funnels(model, features, lead.feature.name, sd)
    others = f" It also changes with {listed(suspects[1:])}." if suspects[1:] else ""
    summary = f"The spread of the residuals {lead.course} {suspects[0]}.{others}"
    return Verdict("violated", summary, evidence, _REMEDY, lead.p_value, ratio, suspects), sd


def _measure(lead: Lead, r: Array, model: Regression) -> tuple[Array | None, float | None]:
    """Each row's SD if the funnel is real, and its size if it is at least unlikely to be chance."""
    if lead.p_value >= FUNNEL.alpha:
        return None, None
    sd = spread_along(lead.feature, np.abs(r), model.free)
    ratio = spread_ratio(lead.feature, sd)
    return sd if FUNNEL.is_broken(lead.p_value, ratio) else None, ratio


def _with_further_funnels(
    model: Regression, features: tuple[Feature, ...], first: str, sd: Array
) -> tuple[tuple[str, ...], Array]:
    names = [first]
    while len(names) < MOST_FUNNELS:
        r, rest = model.evened / sd[model.free], tuple(f for f in features if f.name not in names)
        lead = best_lead(r, rest, model.free)
        if not lead or (further := _measure(lead, r, model)[0]) is None:
            break
        names.append(lead.feature.name)
        sd = sd * further
    return tuple(names), sd


def _evidence(lead: Lead, ratio: float | None) -> str:
    result = f"{lead.feature.name} ({lead.test} test, {p_text(lead.p_value)})."
    if ratio is None:
        return f"The nearest thing to a funnel is along {result}"
    times = "over 100" if ratio > 100 else f"about {ratio:.{2 if ratio < 1.5 else 1}f}"
    return f"The widest SD is {times} times the narrowest, along {result}"
