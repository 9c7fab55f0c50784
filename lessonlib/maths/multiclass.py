"""The softmax model P = softmax(Xθ) for k classes, and its loss.

θ has a column for each class. Y is one-hot: each row has a 1 under its class, and 0 elsewhere.
"""

import numpy as np
from numpy.typing import ArrayLike

from lessonlib.maths.types import Array, floats


def softmax(scores: ArrayLike) -> Array:
    """eᶻ over its row's total. Taking off each row's largest score first prevents overflow."""
    z = floats(scores)
    weights = np.exp(z - z.max(axis=-1, keepdims=True))
    return floats(weights / weights.sum(axis=-1, keepdims=True))


def cross_entropy(Y: ArrayLike, P: ArrayLike) -> float:
    """The mean of −log(the probability given to each row's own class).

    A probability that has rounded to 0 counts as the smallest that a float holds.
    """
    Y, P = floats(Y), floats(P)
    if Y.ndim != 2 or Y.shape != P.shape:
        raise ValueError(f"Y and P must both be n × k, but have shapes {Y.shape} and {P.shape}.")
    if not (np.all((Y == 0) | (Y == 1)) and np.all(Y.sum(axis=1) == 1)):
        raise ValueError("Y must be one-hot: a single 1 in each row, and 0 elsewhere.")
    if not np.all((P >= 0) & (P <= 1)):
        raise ValueError("Cross-entropy needs probabilities from 0 to 1. Apply softmax to scores.")
    return float(-np.mean(np.log(np.maximum(P[Y == 1], np.finfo(float).tiny))))
