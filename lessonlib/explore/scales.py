"""Round stops for sliders, and limits for axes."""

import numpy as np
from numpy.typing import ArrayLike

from lessonlib.maths import Array

_ROUND = np.array([1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10])


def rounded(values: ArrayLike, digits: int = 12) -> Array:
    """To this many significant digits, so that a label shows exactly the value that is used."""
    return np.array([float(f"{value:.{digits}g}") for value in np.ravel(values)])


def round_step(least: float) -> float:
    power = 10 ** np.floor(np.log10(least))
    return float(power * _ROUND[np.searchsorted(_ROUND, least / power - 1e-9)])


def evenly(low: float, high: float, step: float) -> Array:
    return rounded(step * np.arange(round(low / step), round(high / step) + 1))


def across(low: float, high: float, count: int = 101) -> Array:
    """Exactly `count` round stops that reach across this range, and perhaps somewhat beyond."""
    step = round_step((high - low) / (count - 1))
    first = round((low + high) / 2 / step) - count // 2
    if low >= 0:
        first = max(first, 0)
    return rounded(step * (first + np.arange(count)))


def growing(low: float, high: float, count: int = 101) -> Array:
    """Up to `count` stops of two digits, each about the same factor above the last.

    They include every 1, 2 and 5 times a power of ten, since those are what people look for.
    """
    stops = np.geomspace(low, high, count)
    powers = 10 ** np.arange(np.floor(np.log10(low)), np.log10(high))
    for landmark in np.outer(powers, [1, 2, 5]).flat:
        if low < landmark < high:
            stops[np.abs(np.log(stops / landmark)).argmin()] = landmark
    return np.unique(rounded(stops, 2))


def counts(low: int, high: int, count: int = 101) -> list[int]:
    """Whole numbers: every one at first, and then ever fewer."""
    stops = {low, high, *np.round(growing(max(low, 1), high, count)).astype(int).tolist()}
    return sorted(stop for stop in stops if low <= stop <= high)


def span(*values: ArrayLike, margin: float = 0.1) -> tuple[float, float]:
    """Limits that hold all of these values, with a margin."""
    everything = np.concatenate([np.ravel(part) for part in values])
    room = margin * (np.ptp(everything) or 1)
    return float(everything.min() - room), float(everything.max() + room)
