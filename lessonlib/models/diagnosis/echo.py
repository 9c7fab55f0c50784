"""How much each residual repeats the one before."""

from typing import NamedTuple

import numpy as np

from lessonlib.models.diagnosis.regression import Regression

MOST_BIAS = 0.5  # standard errors


class Echo(NamedTuple):
    """`expected` is the correlation that fitting would leave by itself, where that matters."""

    p_value: float
    correlation: float
    expected: float
    test: str

    @property
    def rho(self) -> float:
        return float(np.clip(self.correlation - self.expected, -0.999, 0.999))


def find_echo(model: Regression) -> Echo | None:
    r, basis = model.residuals, model.basis
    previous = model.new_part(np.append(0, r[:-1])[np.newaxis] / model.scale)
    if model.spare < 2 or not len(previous):
        return None
    correlation = float(r[1:] @ r[:-1] / (r @ r))
    expected = -float(np.einsum("ij,ij", basis[:, 1:], basis[:, :-1])) / model.spare
    if abs(expected) * np.sqrt(len(r)) <= MOST_BIAS:
        return Echo(model.gain(previous).p_value, correlation, 0, "Breusch–Godfrey")
    return Echo(_beyond(expected, correlation, model), correlation, expected, "Durbin–Watson")


def _beyond(expected: float, correlation: float, model: Regression) -> float:
    """Where neighbours share a parameter, as weeks share a month's, they tend to opposite sides.

    Breusch–Godfrey would call that dependence. This uses the correlation's exact mean and variance.
    """
    from scipy.stats import norm

    padded, spare = np.pad(model.basis, [(0, 0), (1, 1)]), model.spare
    beside = (padded[:, 2:] + padded[:, :-2]) / 2
    trace = (len(model.residuals) - 1) / 2 - 2 * np.sum(beside**2)
    trace += np.sum((beside @ model.basis.T) ** 2)
    variance = 2 * (trace - spare * expected**2) / (spare * (spare + 2))
    return float(2 * norm.sf(abs(correlation - expected) / np.sqrt(max(variance, 1e-12))))
