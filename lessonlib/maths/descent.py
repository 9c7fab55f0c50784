"""Gradient descent on any function whose gradient is known."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from lessonlib.maths.types import Array, vector


def descend(
    gradient: Callable[[Array], Array], start: ArrayLike, learning_rate: float
) -> Iterator[Array]:
    """Yield the start, then θ after each step. The caller decides when to stop."""
    theta = vector(start)
    while True:
        yield theta
        theta = theta - learning_rate * gradient(theta)


def numerical_gradient(f: Callable[[Array], float], theta: ArrayLike, h: float = 1e-4) -> Array:
    """Estimate ∇f with no calculus: nudge each parameter by h both ways, and take the slope."""
    theta = vector(theta)
    nudges = h * np.eye(len(theta))
    return np.array([(f(theta + nudge) - f(theta - nudge)) / (2 * h) for nudge in nudges])
