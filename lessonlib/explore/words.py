"""Numbers as the explorers' sentences write them."""

from numpy.typing import ArrayLike

from lessonlib.formatting import format_number
from lessonlib.maths import Bowl
from lessonlib.maths.types import vector


def fixed(value: float, places: int = 2) -> str:
    return f"{value:z,.{places}f}".replace("-", "−")


def pair(theta: ArrayLike) -> str:
    return f"({', '.join(format_number(value, 4).replace(',', '') for value in vector(theta))})"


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
