"""Independence: is each residual correlated with the one before?"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
lazy from scipy.stats import norm

from lessonlib import maths
from lessonlib.models.diagnosis.findings import THRESHOLDS, TOO_FEW_ROWS, Tested, Untested
from lessonlib.models.diagnosis.regression import Regression

MAX_BIAS = 0.5  # in standard errors of the correlation; beyond it, Breusch–Godfrey is misled


@dataclass(frozen=True, eq=False)
class Autocorrelation(Tested):
    """`bias` is the part of `correlation` that fitting causes, or 0 if that is slight.

    `rho` is the rest: the estimate for the noise itself.
    """

    test: Literal["Breusch–Godfrey", "Durbin–Watson"]
    durbin_watson: float
    correlation: float
    bias: float
    rho: float


def check_autocorrelation(model: Regression) -> Autocorrelation | Untested:
    r, basis = model.residuals, model.basis
    lagged = model.orthogonalise(np.append(0, r[:-1])[np.newaxis] / model.root_weights)
    if not len(lagged):
        return TOO_FEW_ROWS
    correlation = float(r[1:] @ r[:-1]) / model.sum_of_squares
    # Neighbours that share a parameter, as weeks share their month's, tend to opposite signs.
    bias = -float(np.einsum("ij,ij", basis[:, 1:], basis[:, :-1])) / model.df_resid
    if abs(bias) * np.sqrt(len(r)) > MAX_BIAS:
        p_value = _durbin_watson_p_value(correlation, bias, model)
    else:
        p_value, bias = model.f_test(lagged)[0].p_value, 0
    rho = float(np.clip(correlation - bias, -0.999, 0.999))
    return Autocorrelation(
        status=THRESHOLDS["independence"].status(p_value, abs(rho), model.df_resid),
        p_value=p_value,
        size=abs(rho),
        suspects=(),
        test="Durbin–Watson" if bias else "Breusch–Godfrey",
        durbin_watson=maths.durbin_watson(r),
        correlation=correlation,
        bias=bias,
        rho=rho,
    )


def _durbin_watson_p_value(correlation: float, mean: float, model: Regression) -> float:
    """From the correlation's exact mean and variance under independent noise."""
    padded, df = np.pad(model.basis, [(0, 0), (1, 1)]), model.df_resid
    neighbours = (padded[:, 2:] + padded[:, :-2]) / 2
    trace = (len(model.residuals) - 1) / 2 - 2 * np.sum(neighbours**2)
    trace += np.sum((neighbours @ model.basis.T) ** 2)
    variance = 2 * (trace - df * mean**2) / (df * (df + 2))
    return float(2 * norm.sf(abs(correlation - mean) / np.sqrt(max(variance, 1e-12))))
