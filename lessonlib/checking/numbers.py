"""Read an answer as numbers, whatever holds them, and compare it with others."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lessonlib.formatting import format_number
from lessonlib.maths import Array


def is_blank(answer: Any) -> bool:
    return answer is ... or (isinstance(answer, list | tuple) and any(map(is_blank, answer)))


def as_numbers(answer: Any) -> Array | None:
    """The answer with any axes of length one removed, or None if it is not numbers."""
    if answer is None or isinstance(answer, str | bytes):
        return None
    if isinstance(answer, Iterator):
        answer = list(answer)
    try:
        if (
            isinstance(answer, list | tuple) and answer
        ):  # its items may mix numbers and one-entry arrays
            items = [as_numbers(item) for item in answer]
            return None if any(item is None for item in items) else np.array(items, float).squeeze()
        array = np.real_if_close(np.asarray(answer))
        return (
            None
            if array.dtype.kind in "cUS" or array.size == 0
            else array.astype(np.float64).squeeze()
        )
    except TypeError, ValueError, OverflowError:
        return None


def entries_agree(got: Array, expected: Array, digits: int = 3) -> np.ndarray:
    """Which entries are the expected ones, or those correctly rounded to at least `digits`."""
    with np.errstate(all="ignore"):
        size, miss = np.asarray(np.abs(expected)), np.asarray(np.abs(got - expected))
        agree = miss <= 5e-5 * size + 5e-6 * size.max(initial=0) + 1e-12
        if agree.all() or not np.any(miss[~agree] <= size[~agree] * 10.0 ** (1 - digits)):
            return np.asarray(agree & np.isfinite(expected))  # no rounding could change this
        leading_place = np.floor(np.log10(size))
        for kept in range(digits, 5):
            unit = 10 ** (leading_place - kept + 1)
            is_round = np.abs(got / unit - np.round(got / unit)) < 1e-4
            agree |= is_round & (miss <= 0.500001 * unit)
    return np.asarray(agree & np.isfinite(expected))


def agree(
    got: Array | np.float64 | None, expected: Array | np.float64 | None, digits: int = 3
) -> bool:
    if got is None or expected is None or got.shape != expected.shape:
        return False
    return bool(entries_agree(np.asarray(got), np.asarray(expected), digits).all())


def are_same(one: Array | None, other: Array | None) -> bool:
    """Whether two wrong results agree, for which they may be NaN or infinite in the same places."""
    if one is None or other is None or one.shape != other.shape:
        return False
    is_finite = np.isfinite(other)
    return agree(one[is_finite], other[is_finite]) and not np.isfinite(one[~is_finite]).any()


def as_literal(value: Any) -> str:
    """Numbers as one would type them, to six digits."""
    numbers = as_numbers(value)
    if numbers is None:
        return repr(value)[:200]
    if numbers.ndim == 0:
        return format_number(float(numbers), 6, commas_from=np.inf, minus="-")
    items = [as_literal(item) for item in numbers[:12]]
    return f"[{', '.join(items)}{', …' if len(numbers) > 12 else ''}]"


def describe_shape(numbers: Array) -> str:
    if numbers.ndim == 0:
        return "a single number"
    if numbers.ndim == 1:
        return f"{len(numbers)} numbers"
    return f"an array of shape {numbers.shape}"
