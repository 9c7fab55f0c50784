"""Arguments to try functions on: small enough to follow by hand, and never a special case.

A θ of zeros, standardised columns, or residuals that sum to zero would each hide some mistake.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from lessonlib import maths
from lessonlib.checking.calls import Arguments
from lessonlib.maths import Array

# `data.houses` would bring in pandas, which a check should not have to wait for.
AREA, PRICE = np.array([10.0, 15, 18, 24, 30]), np.array([250.0, 380, 410, 540, 620])


def distinct(rng: Generator, count: int, low: int = 1, high: int = 20) -> Array:
    """Different whole numbers, none of them zero."""
    pool = [value for value in range(low, high + 1) if value]
    return rng.choice(pool, count, replace=False).astype(np.float64)


def signed(rng: Generator, rows: int) -> Array:
    """Only the larger probes have negative values, so that a first example is easy to follow."""
    return distinct(rng, rows, 1 if rows < 6 else -9)


def design(rng: Generator, rows: int, columns: int) -> Array:
    """Well conditioned, so that any sound method, iterative ones too, gets the answer."""
    while True:
        features = rng.integers(-3, 6, (rows, columns - 1))
        X = maths.design_matrix(features)
        if np.linalg.cond(X) < 9 and np.all(np.abs(features.mean(axis=0)) > 0.3):
            return X


def data(rng: Generator, rows: int, columns: int) -> tuple[Array, Array]:
    return design(rng, rows, columns), signed(rng, rows)


def theta(rng: Generator, columns: int) -> Array:
    return distinct(rng, columns, -3, 5) + 0.5


def feature(rng: Generator, rows: int, columns: int) -> Arguments:
    return (signed(rng, rows),)


def positive_predictions(rng: Generator, rows: int, columns: int) -> Arguments:
    """Positive targets, and predictions that miss on both sides and are no least-squares fit."""
    y = distinct(rng, rows, 7, 25)
    while True:
        misses = distinct(rng, rows, -12, 12) / 2
        if misses.min() < 0 < misses.max() and misses.sum():
            return y, y + misses


def predictions(rng: Generator, rows: int, columns: int) -> Arguments:
    y, y_hat = positive_predictions(rng, rows, columns)
    return (y, y_hat) if rows < 6 else (y - 15.25, y_hat - 15.25)


def numbers(*ranges: tuple[float, float]) -> Callable[[Generator, int, int], Arguments]:
    """One number of two decimals from each range, for a step of a derivation."""
    return lambda rng, rows, columns: tuple(round(rng.uniform(*ends), 2) for ends in ranges)
