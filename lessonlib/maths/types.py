"""The array type that the formulas work in."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Array = NDArray[np.float64]


def floats(values: ArrayLike) -> Array:
    """Widen to float64, so that integers cannot wrap and float32 cannot lose digits."""
    return np.asarray(values, dtype=np.float64)


def vector(values: ArrayLike) -> Array:
    """Flatten a column: subtracted from a flat vector, it would broadcast to n × n."""
    if (array := floats(values)).ndim != 1:
        array = np.atleast_1d(array.squeeze())
    if array.ndim != 1:
        raise ValueError(f"Expected a vector, but got an array of shape {array.shape}.")
    return array


def vector_or_matrix(values: ArrayLike) -> Array:
    """A matrix keeps its shape. A single row or column is flattened, as by `vector`."""
    array = floats(values)
    return array if array.ndim == 2 and min(array.shape) > 1 else vector(array)


def paired(first: ArrayLike, second: ArrayLike) -> tuple[Array, Array]:
    """Two vectors that pair up by position. A single number pairs with every entry."""
    ours, theirs = getattr(first, "index", ...), getattr(second, "index", ...)
    if hasattr(ours, "equals") and hasattr(theirs, "equals") and not ours.equals(theirs):
        raise ValueError("The row labels of the two Series differ. Put their rows in one order.")
    a, b = vector(first), vector(second)
    if len(a) != len(b) and np.ndim(second) > 0:
        raise ValueError(f"The two vectors have different lengths, {len(a)} and {len(b)}.")
    return a, b
