"""Normality: do the residuals follow a bell curve?"""

import numpy as np

from lessonlib.models.diagnosis.regression import Regression
from lessonlib.models.diagnosis.results import Verdict
from lessonlib.models.diagnosis.rules import FEWEST_TO_TEST, TAILS, TOO_FEW, p_text

MOST_FOR_SHAPIRO = 5000  # beyond this its p-value is not reliable

_SKEWED = "Transform the target: a log or a root shortens a long upper tail, and a square a lower."
_HEAVY = (
    "Check the rows with the largest residuals for mistakes. If they are real, try a transform "
    "of the target, or a fit that minimises the MAE."
)
_LIGHT = "Look for a missing category, or for a target that is bounded or takes few values."


def judge_normality(model: Regression) -> Verdict:
    from scipy import stats

    if model.spare < FEWEST_TO_TEST:
        return TOO_FEW
    r = model.evened / np.abs(model.evened).max()
    if np.ptp(r) < 1e-6:
        return Verdict("not judged", "The residuals are all the same.")
    is_small = len(r) <= MOST_FOR_SHAPIRO
    name, test = (
        ("Shapiro–Wilk", stats.shapiro(r)) if is_small else ("Jarque–Bera", stats.jarque_bera(r))
    )
    p_value, skew, kurtosis = float(test.pvalue), float(stats.skew(r)), float(stats.kurtosis(r))
    size = max(abs(skew), abs(kurtosis) / 2)  # by chance, kurtosis strays twice as far as skew
    evidence = (
        f"Skewness is {skew:z,.2f} and excess kurtosis (the weight of the tails) is "
        f"{kurtosis:z,.2f}; a bell curve has 0 for both ({name} test, {p_text(p_value)})."
    ).replace("-", "−")
    if not TAILS.is_broken(p_value, size):
        return TAILS.acquit(p_value, size, evidence, model.spare)
    shape, remedy = _fault(r, skew, kurtosis)
    return Verdict("violated", f"The residuals {shape}.", evidence, remedy, p_value, size)


def _fault(r: np.ndarray, skew: float, kurtosis: float) -> tuple[str, str]:
    # One wild row can make any skewness, so the bulk must lean too.
    low, middle, high = np.quantile(r, [0.05, 0.5, 0.95])
    leans = np.sign(skew) * (high + low - 2 * middle) > (0.2 if kurtosis > 3 else 0.05) * (
        high - low
    )
    if leans and abs(skew) >= TAILS.floor:
        return f"are skewed, with a long {'upper' if skew > 0 else 'lower'} tail", _SKEWED
    if kurtosis > 0:
        return "have heavy tails: the largest misses are too large for a bell curve", _HEAVY
    return "are flatter than a bell curve, or fall into clumps", _LIGHT
