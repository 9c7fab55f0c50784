"""Standard errors that do not assume equal variance, or independence within a group."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lessonlib.data.inputs import Columns, read_groups
from lessonlib.maths import Array


class Sandwich(NamedTuple):
    """With the solution's factor F, the coefficients' covariance is (F root)(F root)ᵀ.

    `groups` is how many there are, or 0 if each row stands alone.
    """

    root: Array
    groups: int = 0


def robust(whitened: Array, residuals: Array, noise: float) -> Sandwich:
    """HC3. A row of leverage 1 has no residual to go by, so it is given the usual noise."""
    remaining = 1 - np.sum(whitened**2, axis=0)
    left_out = np.full(len(residuals), noise)
    np.divide(residuals, remaining, out=left_out, where=remaining > 1e-10)
    return Sandwich(_root(whitened * left_out))


def clustered(whitened: Array, residuals: Array, labels: ArrayLike, features: Columns) -> Sandwich:
    """With the correction for small samples that statsmodels and Stata use."""
    groups, names = pd.factorize(read_groups(labels, features))
    (parameters, rows), count = whitened.shape, len(names)
    if count < 2:
        raise ValueError("Clustered errors need at least two groups, but every row is in one.")
    totals = np.array([np.bincount(groups, scores) for scores in whitened * residuals], float)
    correction = count / (count - 1) * (rows - 1) / (rows - parameters)
    return Sandwich(np.sqrt(correction) * _root(totals), count)


def _root(scores: Array) -> Array:
    sizes, directions = np.linalg.eigh(scores @ scores.T)
    return np.asarray(directions * np.sqrt(np.maximum(sizes, 0)))
