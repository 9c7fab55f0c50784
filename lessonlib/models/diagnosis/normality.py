"""Normality: do the residuals follow a bell curve?"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
lazy from scipy import stats

from lessonlib.maths import Array
from lessonlib.models.diagnosis.findings import THRESHOLDS, Tested, Untested
from lessonlib.models.diagnosis.regression import Regression

THRESHOLD = THRESHOLDS["normality"]
MAX_SHAPIRO_ROWS = 5000  # beyond this its p-value is not reliable

Departure = Literal["right skew", "left skew", "heavy tails", "light tails"]


@dataclass(frozen=True, eq=False)
class NonNormality(Tested):
    test: Literal["Shapiro–Wilk", "Jarque–Bera"]
    skewness: float
    excess_kurtosis: float
    departure: Departure


def check_normality(model: Regression) -> NonNormality | Untested:
    r = model.studentised / np.abs(model.studentised).max()
    if np.ptp(r) < 1e-6:
        return Untested("not judged", "equal residuals")
    is_small = len(r) <= MAX_SHAPIRO_ROWS
    p_value = float((stats.shapiro(r) if is_small else stats.jarque_bera(r)).pvalue)
    skewness, kurtosis = float(stats.skew(r)), float(stats.kurtosis(r))
    size = max(abs(skewness), abs(kurtosis) / 2)  # kurtosis has twice the standard error
    return NonNormality(
        status=THRESHOLD.status(p_value, size, model.df_resid),
        p_value=p_value,
        size=size,
        suspects=(),
        test="Shapiro–Wilk" if is_small else "Jarque–Bera",
        skewness=skewness,
        excess_kurtosis=kurtosis,
        departure=_departure(r, skewness, kurtosis),
    )


def _departure(r: Array, skewness: float, kurtosis: float) -> Departure:
    # One outlier can make any skewness, so the middle 90% must lean the same way.
    low, middle, high = np.quantile(r, [0.05, 0.5, 0.95])
    lean = np.sign(skewness) * (high + low - 2 * middle)
    min_lean = (0.2 if kurtosis > 3 else 0.05) * (high - low)
    if lean > min_lean and abs(skewness) >= THRESHOLD.min_size:
        return "right skew" if skewness > 0 else "left skew"
    return "heavy tails" if kurtosis > 0 else "light tails"
