"""The user's columns, along which the residuals might curve or change their spread."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
lazy from scipy.interpolate import BSpline

from lessonlib.data.inputs import Columns
from lessonlib.maths import Array

FITTED = "the fitted values"
SAMPLE_ROWS = 30_000

Rows = slice | NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Feature:
    """For a category, `values` holds each row's place in `levels`. Dates are days since 1970."""

    name: str
    values: Array
    levels: tuple[str, ...] = ()
    is_date: bool = False

    @cached_property
    def is_grouping(self) -> bool:
        """Whether it only sorts the rows into groups: a category, or at most two values."""
        x = self.values
        return bool(self.levels) or bool(np.all((x == x.min()) | (x == x.max())))

    @cached_property
    def standardised(self) -> Array:
        return np.asarray((self.values - self.values.mean()) / (self.values.std() or 1))

    @cached_property
    def ranks(self) -> Array:
        return ranks_of(self.standardised)

    def subset(self, rows: Rows) -> Self:
        return self if isinstance(rows, slice) else replace(self, values=self.values[rows])

    def spline(self, knots: int, degree: int = 3) -> Array:
        """A B-spline basis, one function in each row, with knots at evenly spaced quantiles."""
        z = self.standardised
        edges = np.unique(np.quantile(z, np.linspace(0, 1, knots + 2)))
        pieces = BSpline.design_matrix(z, np.pad(edges, degree, "edge"), degree, extrapolate=True)
        return np.asarray(pieces.toarray(order="F").T)


def features_of(columns: Columns) -> tuple[Feature, ...]:
    """One for each of the user's columns, whatever terms it is in."""
    return tuple(
        Feature(
            encoding.terms[0] if encoding.kind == "duration" else encoding.name,
            np.ascontiguousarray(values),
            tuple(map(str, encoding.levels)),
            encoding.kind == "date",
        )
        for encoding, values in zip(columns.encodings, columns.inputs.T, strict=True)
    )


def with_fitted(features: tuple[Feature, ...], fitted: Array) -> tuple[Feature, ...]:
    """Add the fitted values, unless they only repeat a lone feature or are flat."""
    is_flat = np.ptp(fitted) <= 1e-12 * np.abs(fitted).max()
    return features if len(features) == 1 or is_flat else (*features, Feature(FITTED, fitted))


def ranks_of(values: Array) -> Array:
    """Like scipy's `rankdata`, but faster, and differences below 1e-9 count as ties."""
    _, places, counts = np.unique(values.round(9), return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - (counts - 1) / 2)[places])


def sample_of(count: int) -> Rows:
    """All the rows, or a fixed random sample of many. Taking every kth could hide a cycle."""
    if count <= SAMPLE_ROWS:
        return slice(None)
    return np.sort(np.random.default_rng(0).choice(count, SAMPLE_ROWS, replace=False))
