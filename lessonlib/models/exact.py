"""Sums and products that keep the digits which plain floating point would round away."""

import numpy as np

from lessonlib.maths import Array


def difference(a: Array, b: Array) -> tuple[Array, Array]:
    """a − b as rounded, and exactly what the rounding lost (Knuth's two-sum)."""
    rounded = a - b
    b_part = a - rounded
    return rounded, (a - (rounded + b_part)) + (b_part - b)


def product(left: Array, right: Array, right_error: Array) -> Array:
    """left @ (right + right_error), with about seven more digits to spare for cancellation.

    Each factor is split into leading bits and a remainder (after Ozaki). The leading parts are so
    short that BLAS multiplies them exactly, and only the small remainders' products are rounded.
    """
    # Powers of two balance the terms of each dot product without rounding anything.
    balance = _power_of_two_above(right, axis=1)
    left, right, right_error = left * balance.T, right / balance, right_error / balance
    bits = (53 - len(right).bit_length()) // 2
    left_head = _leading_bits(left, _power_of_two_above(left, axis=1), bits)
    right_head = _leading_bits(right, 1.0, bits)
    small = (left - left_head) @ right_head + left @ (right - right_head + right_error)
    return np.asarray(left_head @ right_head + small)


def _power_of_two_above(values: Array, axis: int) -> Array:
    return np.asarray(np.ldexp(1.0, np.frexp(np.abs(values).max(axis=axis, keepdims=True))[1]))


def _leading_bits(values: Array, size: Array | float, bits: int) -> Array:
    pivot = 1.5 * size * 2.0 ** (52 - bits)
    return (values + pivot) - pivot
