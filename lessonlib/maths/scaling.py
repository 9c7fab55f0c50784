"""Standardising features, and converting θ back to their own units."""

import numpy as np
from numpy.typing import ArrayLike

from lessonlib.maths.types import Array, floats, vector


def standardise(features: ArrayLike) -> Array:
    """(x − mean) / SD for each feature, with the population SD. Leave out the column of ones."""
    x = floats(features)
    if np.any(np.ptp(x, axis=0) == 0):
        raise ValueError("A constant column, such as the column of ones, cannot be standardised.")
    return floats((x - x.mean(axis=0)) / x.std(axis=0))


def unstandardise(theta: ArrayLike, features: ArrayLike) -> Array:
    """The θ for the raw features that predicts what `theta` does from the standardised ones."""
    theta, x = vector(theta), floats(features)
    slopes = theta[1:] / x.std(axis=0)
    intercept = theta[0] - np.sum(slopes * x.mean(axis=0))
    return np.concatenate([[intercept], slopes])
