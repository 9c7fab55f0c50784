"""The logistic model p = σ(Xθ), and its loss. The targets y are 0 or 1."""

import numpy as np
from numpy.typing import ArrayLike

from lessonlib.maths.linear import predict
from lessonlib.maths.metrics import residuals
from lessonlib.maths.types import Array, floats, paired


def sigmoid(z: ArrayLike) -> Array:
    """1 / (1 + e⁻ᶻ), arranged so that no score overflows."""
    return floats(np.exp(-np.logaddexp(0, -floats(z))))


def log_loss(y: ArrayLike, p: ArrayLike) -> float:
    """The mean of −log(the probability given to what happened).

    A probability that has rounded to 0 counts as the smallest that a float holds.
    """
    y, p = paired(y, p)
    if not np.all(((y == 0) | (y == 1)) & (p >= 0) & (p <= 1)):
        raise ValueError("Log loss needs targets of 0 or 1, and probabilities from 0 to 1.")
    return float(-np.mean(np.log(np.maximum(np.where(y == 1, p, 1 - p), np.finfo(float).tiny))))


def log_loss_of_scores(y: ArrayLike, z: ArrayLike) -> float:
    """The log loss of σ(z), exact for any scores: −log σ(z) is log(1 + e⁻ᶻ)."""
    y, z = paired(y, z)
    return float(np.mean(np.logaddexp(0, np.where(y == 1, -z, z))))


def logistic_gradient(X: ArrayLike, y: ArrayLike, theta: ArrayLike) -> Array:
    """∇J = (1/n) Xᵀ(p − y)."""
    r = residuals(y, sigmoid(predict(X, theta)))
    return -(floats(X).T @ r) / len(r)
