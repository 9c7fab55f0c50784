"""The softmax model P = softmax(Xθ) for k classes, and its loss.

θ has a column for each class. Y is one-hot: each row has a 1 under its class, and 0 elsewhere.
"""

from contextlib import suppress
from functools import partial
from itertools import islice, pairwise

import numpy as np
from numpy.typing import ArrayLike

from lessonlib.maths.descent import descend
from lessonlib.maths.types import Array, floats


def one_hot(labels: ArrayLike) -> Array:
    """Y, with a column for each different label, in sorted order."""
    classes, numbers = np.unique(np.ravel(labels), return_inverse=True)
    return np.eye(len(classes))[numbers]


def softmax(scores: ArrayLike) -> Array:
    """eᶻ over its row's total. Taking off each row's largest score first prevents overflow."""
    z = floats(scores)
    weights = np.exp(z - z.max(axis=-1, keepdims=True))
    return floats(weights / weights.sum(axis=-1, keepdims=True))


def cross_entropy(Y: ArrayLike, P: ArrayLike) -> float:
    """The mean of −log(the probability given to each row's own class).

    A probability that has rounded to 0 counts as the smallest that a float holds.
    """
    Y, P = _matched(Y, P)
    if not np.all((P >= 0) & (P <= 1)):
        raise ValueError("Cross-entropy needs probabilities from 0 to 1. Apply softmax to scores.")
    return float(-np.mean(np.log(np.maximum(P[Y == 1], np.finfo(float).tiny))))


def softmax_gradient(X: ArrayLike, Y: ArrayLike, theta: ArrayLike) -> Array:
    """∇J = (1/n) Xᵀ(P − Y), which has the shape of θ."""
    X = floats(X)
    Y, P = _matched(Y, softmax(X @ np.atleast_2d(floats(theta))))
    return X.T @ (P - Y) / len(X)


def newton_direction(X: ArrayLike, Y: ArrayLike, theta: ArrayLike) -> Array:
    """H⁻¹∇J, which Newton's method subtracts from θ. The first class's column is held still."""
    X, gradient = floats(X), softmax_gradient(X, Y, theta)
    P, free = softmax(X @ np.atleast_2d(floats(theta))), range(1, gradient.shape[1])

    def block(c: int, m: int) -> Array:
        weights = P[:, c] * ((c == m) - P[:, m])
        return floats(X.T * weights @ X / len(X))

    H = np.block([[block(c, m) for m in free] for c in free])
    # H takes the free columns end to end, as one long vector.
    columns = np.linalg.solve(H, gradient.T[1:].ravel()).reshape(len(free), -1)
    return np.column_stack([np.zeros(X.shape[1]), *columns])


def fit_softmax(X: ArrayLike, Y: ArrayLike) -> Array:
    """The θ with the least cross-entropy and a first column of zeros, by Newton's method."""
    X, Y = floats(X), floats(Y)
    path = descend(partial(newton_direction, X, Y), np.zeros((X.shape[1], Y.shape[-1])), 1)
    with suppress(np.linalg.LinAlgError):
        for before, theta in islice(pairwise(path), 25):
            if np.abs(X @ (theta - before)).max() < 1e-6:
                return theta
    raise ValueError(
        "Newton's method did not settle. Look for a class that is separated from another, a class "
        "with no rows, or redundant columns."
    )


def held_out_probabilities(X: ArrayLike, Y: ArrayLike, folds: int = 5) -> Array:
    """P, with each row predicted by a fit to the other folds. Rows are dealt out in turn."""
    X, Y = floats(X), floats(Y)
    P = np.empty_like(Y)
    for fold in range(folds):
        test = np.arange(len(X)) % folds == fold
        P[test] = softmax(X[test] @ fit_softmax(X[~test], Y[~test]))
    return P


def confusion_matrix(Y: ArrayLike, P: ArrayLike) -> np.ndarray:
    """Counts, with a row for each true class and a column for each class found most probable."""
    Y, P = _matched(Y, P)
    said = np.eye(P.shape[1])[P.argmax(axis=1)]
    return np.asarray(Y.T @ said, dtype=int)


def calibration(Y: ArrayLike, P: ArrayLike, edges: ArrayLike) -> tuple[Array, Array, np.ndarray]:
    """Group the rows by their largest probability, cutting at the `edges`.

    For each group with any rows: the mean of that probability, the share right, and the count.
    """
    Y, P = _matched(Y, P)
    sure, is_right = P.max(axis=1), P.argmax(axis=1) == Y.argmax(axis=1)
    _, group = np.unique(np.digitize(sure, floats(edges)), return_inverse=True)
    counts = np.bincount(group)
    return np.bincount(group, sure) / counts, np.bincount(group, is_right) / counts, counts


def _matched(Y: ArrayLike, P: ArrayLike) -> tuple[Array, Array]:
    Y, P = floats(Y), floats(P)
    if Y.ndim != 2 or Y.shape != P.shape:
        raise ValueError(f"Y and P must both be n × k, but have shapes {Y.shape} and {P.shape}.")
    if not (np.all((Y == 0) | (Y == 1)) and np.all(Y.sum(axis=1) == 1)):
        raise ValueError("Y must be one-hot: a single 1 in each row, and 0 elsewhere.")
    return Y, P
