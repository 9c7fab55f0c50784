"""Numbers as the explorers' sentences write them."""

import numpy as np
from numpy.typing import ArrayLike

from lessonlib.formatting import format_number
from lessonlib.maths import Array, Bowl
from lessonlib.maths.types import vector


def pair(theta: ArrayLike) -> str:
    return f"({', '.join(format_number(value, 4).replace(',', '') for value in vector(theta))})"


def parameters(theta: ArrayLike, bowl: Bowl) -> str:
    """θ as a pair. An entry that moves the predictions by next to nothing is shown as 0."""
    effects = np.abs(np.asarray(theta)) * bowl.column_sizes
    return pair(np.where(effects < 1e-6 * bowl.target_spread, 0, theta))


def clean_gradient(theta: ArrayLike, bowl: Bowl) -> Array:
    """∇J, without the rounding noise of an entry that is really 0."""
    gradient = bowl.gradient(theta)
    return np.where(np.abs(gradient) < 1e-9 * bowl.target_spread * bowl.column_sizes, 0, gradient)


def plus(value: float) -> str:
    """A term of a sum, with its sign set apart."""
    return f"{'−' if value < 0 else '+'} {format_number(abs(value), 4)}"


def formula(theta: ArrayLike) -> str:
    intercept, slope = vector(theta)
    return f"ŷ = {format_number(intercept, 4)} {plus(slope)}x"


def least_loss(bowl: Bowl) -> float:
    """J at the minimum, without the rounding noise of a perfect fit."""
    return bowl.floor * (bowl.floor > 1e-16 * bowl.target_spread**2)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
