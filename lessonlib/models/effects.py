"""What a fit says of each of the user's columns, allowing for all the terms that it is in."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from lessonlib import maths
from lessonlib.data.derived import remake
from lessonlib.data.encoding import Encoding
from lessonlib.data.inputs import Columns
from lessonlib.maths import Array
from lessonlib.maths.multiclass import softmax
from lessonlib.maths.types import floats
from lessonlib.models.fit import Fit, JointTest
from lessonlib.models.logistic import LogisticFit
from lessonlib.models.softmax import SoftmaxFit

Others = Mapping[int, float]  # values for other columns, by position


@dataclass(frozen=True, eq=False, repr=False)
class Effect:
    """Unless they are given, the other columns are at their means, or their commonest levels.

    Values are as in `Columns.inputs`. A hand-made column changes with those that it is made from.
    """

    fit: Fit
    column: int

    @property
    def encoding(self) -> Encoding:
        return self._columns.encodings[self.column]

    @property
    def values(self) -> Array:
        return self._columns.inputs[:, self.column]

    @cached_property
    def terms(self) -> list[int]:
        """The positions of its terms, not counting the intercept."""
        return [j for j, used in enumerate(self._columns.origins) if self.column in used]

    @property
    def partners(self) -> list[int]:
        """The columns with which it interacts."""
        return sorted({k for j in self.terms for k in self._columns.origins[j]} - {self.column})

    @property
    def typical(self) -> float:
        if self.encoding.levels:
            return float(np.bincount(self.values.astype(int)).argmax())
        return float(self.values.mean())

    @cached_property
    def grid(self) -> Array:
        """Its values if it has only levels or two numbers, and otherwise points along its range."""
        low, high = self.values.min(), self.values.max()
        if self.encoding.levels:
            return floats(range(len(self.encoding.levels)))
        is_binary = np.all((self.values == low) | (self.values == high))
        return np.linspace(low, high, 2 if is_binary else 101)

    @property
    def is_grouping(self) -> bool:
        return bool(self.encoding.levels) or len(self.grid) == 2

    @cached_property
    def test(self) -> JointTest:
        """Of all its terms at once."""
        contrasts = np.eye(len(self.fit.terms))[np.add(self.terms, self.fit.has_intercept)]
        if self.encoding.levels and not self.fit.has_intercept:
            # One indicator for each level stands in for the intercept, so test their differences.
            own = [j for j in self.terms if self._columns.origins[j] == {self.column}]
            if len(own) == len(self.encoding.levels):
                contrasts[np.isin(self.terms, own), own[0]] -= 1
                contrasts = contrasts[contrasts.any(axis=1)]
        return self.fit._wald_test(contrasts)

    def is_straight(self, *, in_log: bool = False) -> bool:
        """Whether equal steps in it, or equal percentages, always go with the same change."""
        if in_log and self.grid[0] <= 0:
            return False
        low, high = self.grid[0], self.grid[-1]
        points = np.geomspace(low, high, 12) if in_log else np.linspace(low, high, 12)
        changes = self.changes(points)
        return bool(np.ptp(changes) <= 1e-4 * np.abs(changes).max())

    def changes(self, values: ArrayLike, others: Others | None = None) -> Array:
        """From each value to the next: in the target or, if fitted, in its log or log odds.

        For several labels, there is a column for each one's log odds against the first.
        """
        rows, transform = self._rows(values, others), self.fit._observed.transform
        if transform and not transform.is_logarithm:
            predictions = transform.back(self.fit._solution.predict(rows))
            return np.diff(np.where(np.isfinite(predictions), predictions, np.nan))
        changes = np.diff(rows, axis=0) @ self.fit.theta[self.fit.has_intercept :]
        return floats(changes * np.log(transform.back(np.ones(1))) if transform else changes)

    def curve(self, others: Others | None = None) -> tuple[Array, Array]:
        """Along the grid: the prediction in own units, and (low, high) pairs of its 95% band.

        For several labels, each has a column. Under a penalty, the band is NaN.
        """
        rows, transform = self._rows(self.grid, others), self.fit._observed.transform
        if isinstance(self.fit, SoftmaxFit):
            P = self.probabilities(self.grid, others)
            with np.errstate(invalid="ignore"):
                if self.fit.ridge:
                    return P, np.full((*P.shape, 2), np.nan)
                return P, self.fit._bounds_at(rows, 0.95)
        scores, bounds = self.fit._solution.predict(rows), np.full((len(rows), 2), np.nan)
        if not self.fit.ridge:
            bounds = self.fit._interval(scores, np.sqrt(self.fit._variance_at(rows)), 0.95)
        if isinstance(self.fit, LogisticFit):
            with np.errstate(invalid="ignore"):
                return maths.sigmoid(scores), maths.sigmoid(bounds)
        return (
            (transform.back(scores), np.sort(transform.back(bounds)))
            if transform
            else (scores, bounds)
        )

    def probabilities(self, values: ArrayLike, others: Others | None = None) -> Array:
        """For several labels: the probability of each, at each value."""
        assert isinstance(self.fit, SoftmaxFit)
        return softmax(self.fit._scores_at(self._rows(values, others)))

    @property
    def _columns(self) -> Columns:
        return self.fit._observed.features

    @cached_property
    def _base(self) -> Array:
        return floats([Effect(self.fit, j).typical for j in range(len(self._columns.encodings))])

    def _rows(self, values: ArrayLike, others: Others | None) -> Array:
        inputs = np.tile(self._base, (np.size(values), 1))
        inputs[:, self.column] = floats(values)
        for column, value in (others or {}).items():
            inputs[:, column] = value
        rows = self._columns.expand(remake(inputs, self._columns.recipes))
        return np.where(np.isfinite(rows), rows, np.nan)


def free_columns(columns: Columns) -> list[int]:
    """The positions of those that were not made by hand from others."""
    made = {recipe.column for recipe in columns.recipes}
    return [j for j in range(len(columns.encodings)) if j not in made]
