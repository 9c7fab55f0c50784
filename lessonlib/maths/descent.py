"""Gradient descent on any function whose gradient is known: one loop, and rules for the step."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from lessonlib.maths.types import Array, vector_or_matrix

Rule = Callable[[Array], Array]  # from each gradient in turn, the direction to step against


def plain() -> Rule:
    """The gradient itself."""
    return lambda gradient: gradient


def momentum(beta: float = 0.9) -> Rule:
    """A velocity that keeps `beta` of itself, and gains the gradient."""
    velocity = np.zeros(1)

    def rule(gradient: Array) -> Array:
        nonlocal velocity
        velocity = beta * velocity + gradient
        return velocity

    return rule


def adam(beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-8) -> Rule:
    """A running mean of the gradient, over the root of a running mean of its square."""
    mean, mean_square, t = np.zeros(1), np.zeros(1), 0

    def rule(gradient: Array) -> Array:
        nonlocal mean, mean_square, t
        t += 1
        mean = beta1 * mean + (1 - beta1) * gradient
        mean_square = beta2 * mean_square + (1 - beta2) * gradient**2
        # Both began at zero, so their weights so far add up to 1 − βᵗ, and not to 1.
        return (mean / (1 - beta1**t)) / (np.sqrt(mean_square / (1 - beta2**t)) + epsilon)

    return rule


def descend(
    gradient: Callable[[Array], Array],
    start: ArrayLike,
    learning_rate: float | Array,
    rule: Rule | None = None,
) -> Iterator[Array]:
    """Yield the start, then θ after each step, as a vector or a matrix. The caller stops it."""
    theta, rule = vector_or_matrix(start), rule or plain()
    while True:
        yield theta
        theta = theta - learning_rate * rule(gradient(theta))


def batches(rows: int, size: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Row numbers, `size` at a time, for ever. Each epoch is a fresh shuffle of all the rows."""
    while True:
        order = rng.permutation(rows)
        for start in range(0, rows, size):
            yield order[start : start + size]


def numerical_gradient(f: Callable[[Array], float], theta: ArrayLike, h: float = 1e-4) -> Array:
    """Estimate ∇f with no calculus: nudge each parameter by h both ways, and take the slope."""
    theta = vector_or_matrix(theta)
    nudges = h * np.eye(theta.size).reshape(theta.size, *theta.shape)
    slopes = [(f(theta + nudge) - f(theta - nudge)) / (2 * h) for nudge in nudges]
    return np.reshape(slopes, theta.shape)
