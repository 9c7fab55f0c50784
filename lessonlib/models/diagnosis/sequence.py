"""Judge the four assumptions in turn, so that one fault is not blamed on the others."""

from dataclasses import replace

import numpy as np

from lessonlib.maths import Array
from lessonlib.maths.types import floats
from lessonlib.models.diagnosis.bends import Bend, find_bends, retest
from lessonlib.models.diagnosis.features import Feature
from lessonlib.models.diagnosis.independence import UNORDERED, judge_independence
from lessonlib.models.diagnosis.influence import LARGE_DISTANCE, cooks_distances
from lessonlib.models.diagnosis.linearity import judge_linearity
from lessonlib.models.diagnosis.normality import judge_normality
from lessonlib.models.diagnosis.regression import Regression
from lessonlib.models.diagnosis.results import ASSUMPTIONS, Verdict
from lessonlib.models.diagnosis.rules import FEWEST_TO_PASS, listed
from lessonlib.models.diagnosis.variance import judge_variance

SWAMPED = 0.02  # noise this small beside a bend may be just the part of it that a spline missed

_ALL_CURVE = Verdict("not judged", "The residuals are almost all curve. Mend that first.")
_ONE_ROW = "First check the most influential row, below: without it, this shape goes away."
_FAULTS = {
    "linearity": "the curve",
    "independence": "the echo",
    "homoscedasticity": "the unequal spread",
}


def judge_all(
    model: Regression, features: tuple[Feature, ...], ordered: bool
) -> dict[str, Verdict]:
    bends, mended = find_bends(model, features, ordered=ordered)
    if mended.residuals @ mended.residuals < SWAMPED**2 * (model.residuals @ model.residuals):
        later = [_ALL_CURVE if ordered else UNORDERED, _ALL_CURVE, _ALL_CURVE]
        return dict(zip(ASSUMPTIONS, [judge_linearity(bends, model.spare), *later], strict=True))
    later, sd, rho = _judge_noise(mended, features, ordered)
    if mended is not model and (rho or sd is not None):
        # Runs and funnels can also pass for a curve, so it must survive allowing for them.
        bends = retest(bends, model.allowing(sd, rho))
        if not any(bend.is_real for bend in bends):
            later = _judge_noise(model, features, ordered)[0]
    linearity = judge_linearity(bends, model.spare)
    if linearity.is_violated and _rests_on_one_row(bends[0], model):
        linearity = replace(linearity, remedy=f"{_ONE_ROW} {linearity.remedy}")
    verdicts = [linearity, *later]
    return _with_allowances(dict(zip(ASSUMPTIONS, verdicts, strict=True)))


def _rests_on_one_row(bend: Bend, model: Regression) -> bool:
    distances = np.nan_to_num(cooks_distances(model))
    if not bend.is_real or distances.max() <= LARGE_DISTANCE or model.spare < FEWEST_TO_PASS:
        return False
    without_it = model.plus(floats(distances == distances.max())[np.newaxis])
    return retest([bend], without_it)[0].p_value > 0.05


def _judge_noise(
    model: Regression, features: tuple[Feature, ...], ordered: bool
) -> tuple[list[Verdict], Array | None, float]:
    """The last three verdicts, with each row's SD and the correlation between neighbours."""
    independence, rho = judge_independence(model) if ordered else (UNORDERED, 0)
    fresh = model.allowing(rho=rho)
    variance, sd = judge_variance(fresh, features)
    normality = judge_normality(fresh if sd is None else model.allowing(sd, rho))
    return [independence, variance, normality], sd, rho


def _with_allowances(verdicts: dict[str, Verdict]) -> dict[str, Verdict]:
    """Say what each test allowed for, since the plots show the residuals as they are."""
    faults: tuple[str, ...] = ()
    for name, verdict in verdicts.items():
        if faults and verdict.evidence:
            allowance = f"Unlike the plots, this allows for {listed(faults)}."
            verdicts[name] = replace(verdict, evidence=f"{verdict.evidence} {allowance}")
        if verdict.is_violated and name in _FAULTS:
            faults += (_FAULTS[name],)
    return verdicts
