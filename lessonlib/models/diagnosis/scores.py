"""What the residuals would be if the noise were normal, so that long tails cannot fool a test."""

from typing import NamedTuple, Self

import numpy as np

from lessonlib.maths import Array


class Scores(NamedTuple):
    signed: Array
    squares: Array

    @classmethod
    def of(cls, r: Array) -> Self:
        from scipy.special import ndtri
        from scipy.stats import rankdata

        r = (r / np.abs(r).max()).round(9)  # rounding error must not break ties
        sizes = ndtri((1 + rankdata(np.abs(r)) / (len(r) + 1)) / 2)
        # With skewed noise, a chance tilt of the fit changes the squares too. Take that part away.
        ordered, step = np.sort(r), 0.3 * np.abs(r).mean()
        curve = np.sort(np.abs(r)), np.sort(sizes) ** 2
        higher, lower = (np.interp(np.abs(ordered + move), *curve).mean() for move in (step, -step))
        # A group with no noise at all still needs a spread, however small, to be compared.
        signs = np.sign(r)
        signs[r == 0] = np.random.default_rng(0).choice([-1, 1], np.sum(r == 0))
        return cls(signs * sizes, sizes**2 - (higher - lower) / (2 * step) * r)

    @property
    def dispersion(self) -> float:
        """How much the squares vary, beside those of normal noise."""
        return float(self.squares.var() / self.squares.mean() ** 2 / 2)
