"""The array type that the formulas work in."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[np.float64]


def floats(values: ArrayLike) -> Array:
    """Widen to float64, so that integers cannot wrap and float32 cannot lose digits."""
    return np.asarray(values, dtype=np.float64)


def vector(values: ArrayLike) -> Array:
    """Flatten a column: subtracted from a flat vector, it would broadcast to n × n."""
    array = np.atleast_1d(floats(values).squeeze())
    if array.ndim != 1:
        raise ValueError(f"Expected a vector, but got an array of shape {array.shape}.")
    return array
