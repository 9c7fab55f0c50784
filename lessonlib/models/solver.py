"""Least squares that is quick when the problem is easy, and accurate when it is not.

A pass over the rows forms the Gram matrix of the columns, whose Cholesky factor gives the fit. If
that is ill conditioned it still gives a rough change of basis, in which the columns are nearer
orthonormal and y is nearer its residual. The next pass works in that basis, with extra precision
if it needs it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri

from lessonlib.data.inputs import Columns
from lessonlib.maths import Array
from lessonlib.models import exact
from lessonlib.models.errors import FitError

EPSILON = float(np.finfo(np.float64).eps)
MOST_INFLATION = 1e5  # a pass that magnifies rounding by more than this is not the last
MOST_PASSES = 8
BLOCK_NUMBERS = 2**16  # a block of rows stays in the processor's cache


@dataclass(frozen=True)
class Solution:
    """A plane over the columns [1, x − centre], where the 1 is a 0 if there is no intercept.

    For `factor` F, FFᵀ is the covariance of the `coefficients`, over the noise's variance.
    """

    centre: Array
    has_intercept: bool
    coefficients: Array
    factor: Array

    def predict(self, features: Array) -> Array:
        return np.asarray(self._times(features, self.coefficients))

    def whiten(self, features: Array) -> Array:
        """The rows, as columns, in a basis where the fitted columns are orthonormal."""
        return self._times(features, self.factor)

    def variance_at(self, features: Array) -> Array:
        """xᵀ(XᵀX)⁻¹x for each row: the variance of its prediction, over that of the noise."""
        return np.asarray(np.sum(self.whiten(features) ** 2, axis=0))

    def from_origin(self, by_column: Array) -> Array:
        """Coefficients, or rows of the factor, with the intercept moved from the centre to zero."""
        moved = by_column.copy()
        if self.has_intercept:
            moved[0] -= self.centre @ by_column[1:]
        return moved

    def for_columns_times(self, scales: Array) -> Solution:
        """The same plane, over columns that are so many times larger."""
        units = np.append(np.ones(int(self.has_intercept)), scales)
        coefficients, factor = ((each.T / units).T for each in (self.coefficients, self.factor))
        return Solution(self.centre * scales, self.has_intercept, coefficients, factor)

    def _times(self, features: Array, by_column: Array) -> Array:
        columns = np.empty((len(by_column), len(features)))
        columns[0] = 1
        np.subtract(features.T, self.centre[:, np.newaxis], out=columns[self.has_intercept :])
        return np.asarray(by_column.T @ columns)


def row_blocks(rows: int, width: int, copies: int = 1) -> Iterator[slice]:
    """Runs of rows so short that `copies` of one are small beside the cache and the data."""
    size = max(min(BLOCK_NUMBERS // width, rows // 4) // copies, 512)
    return (slice(start, min(start + size, rows)) for start in range(0, rows, size))


def solve(
    features: Columns, y: Array, weights: Array | None, intercept: bool, ridge: float
) -> tuple[Solution, float]:
    """Minimise Σ wᵢrᵢ² + ridge · ‖slopes‖², and give that minimum too."""
    x = features.values
    count = x.shape[1] + intercept
    if ridge == 0 and len(x) < count:
        raise FitError(
            f"Too few rows: {len(x)} cannot determine {count} parameters.",
            advice="Use more rows or fewer features.",
            ridge_advice="Use more rows or fewer features, or pass ridge=.",
        )
    centre = _rough_centre(x, y) if intercept else np.zeros(x.shape[1] + 1)
    # Each column of the basis is a mixture of [1, x, y]. The last is y less its current fit.
    basis, needs_care = np.eye(count + 1), False
    for number in range(MOST_PASSES):
        gram = _gram(x, y, weights, centre, intercept, basis if number else None, needs_care)
        if ridge:
            gram += ridge * basis[intercept:-1].T @ basis[intercept:-1]
        if number == 0:
            rounding = _rounding_of_columns(gram, centre, intercept, features)
        inverse, inflation = inverse_cholesky(gram[:-1, :-1])
        explained = gram[-1, :-1] @ inverse
        basis[:-1, :-1] = basis[:-1, :-1] @ inverse
        basis[:-1, -1] -= basis[:-1, :-1] @ explained
        minimum = max(float(gram[-1, -1] - explained @ explained), 0.0)
        if ridge == 0:
            _refuse_redundant(basis[intercept:-1, :-1] * rounding[:, np.newaxis], features)
        # A minimum far below where the pass began has lost digits, unless the fit is perfect.
        is_settled = number >= 2 or gram[-1, -1] <= MOST_INFLATION * minimum
        if inflation <= MOST_INFLATION and is_settled:
            coefficients = 0.0 - basis[:-1, -1]
            coefficients[0] += centre[-1]
            return Solution(centre[:-1], intercept, coefficients, basis[:-1, :-1]), minimum
        needs_care = number > 0 or _needs_care(basis, inflation, gram[-1, -1], minimum, len(x))
    raise FitError(
        "The columns are too nearly redundant.",
        advice="Drop one.",
        ridge_advice="Drop one, or pass a larger ridge=.",
    )


def _needs_care(basis: Array, inflation: float, total: float, minimum: float, rows: int) -> bool:
    """Whether a second pass in plain arithmetic could leave some result short of ten digits.

    It would misplace each coefficient by a sliver of its standard error, which matters when that
    is far larger than the coefficient, or when the residuals are a tiny part of y.
    """
    errors = np.sqrt(minimum / rows * np.sum(basis[:-1, :-1] ** 2, axis=1))
    allowed = 1e-10 / EPSILON / np.sqrt(inflation)
    return bool(total >= allowed**2 * minimum or np.any(errors > allowed * np.abs(basis[:-1, -1])))


def _rough_centre(x: Array, y: Array) -> Array:
    stride = len(x) // 64 + 1
    sample = np.concatenate([x[::stride], y[::stride, np.newaxis]], axis=1)
    # Measured from one row, the centre of a constant column is that constant exactly.
    return np.asarray(sample[0] + (sample - sample[0]).sum(axis=0) / len(sample))


def _gram(
    x: Array,
    y: Array,
    weights: Array | None,
    centre: Array,
    intercept: bool,
    basis: Array | None,
    with_care: bool,
) -> Array:
    """The dot products of the columns [1, x, y], less their centres, in the given basis."""
    width = len(centre) + intercept
    gram, shift = np.zeros((width, width)), centre[:, np.newaxis]
    for rows in row_blocks(len(x), width, copies=8 if with_care else 2 if basis is not None else 1):
        block = np.empty((width, rows.stop - rows.start))
        block[0], block[intercept:-1], block[-1] = 1, x[rows].T, y[rows]
        if basis is not None and with_care:
            lost = np.zeros_like(block)
            block[intercept:], lost[intercept:] = exact.difference(block[intercept:], shift)
            block = exact.product(basis.T, block, lost)
        else:
            block[intercept:] -= shift
            block = block if basis is None else basis.T @ block
        if weights is not None:
            block *= np.sqrt(weights[rows])
        with np.errstate(over="ignore", invalid="ignore"):  # reported by the caller
            gram += block @ block.T
    return gram


def _rounding_of_columns(gram: Array, centre: Array, intercept: bool, features: Columns) -> Array:
    """The length of the rounding error in each feature as stored, after checking its size."""
    lengths = np.sqrt(gram.diagonal()[intercept:])
    if not (lengths[:-1].all() and np.isfinite(lengths).all()):
        column = int(np.argmin((lengths > 0) & np.isfinite(lengths)))
        name = (*features.names, "y")[column]
        if lengths[column] == 0 and np.ptp(features.values[:, column]) == 0:
            raise ValueError(
                f"Column {name!r} is constant, so it has no slope to estimate. Drop it: X holds "
                "the features alone, and the intercept is added for you."
            )
        raise ValueError(f"The values of {name!r} are too extreme to square. Change their unit.")
    return np.asarray(EPSILON * (lengths + np.sqrt(gram[0, 0]) * np.abs(centre))[:-1])


def inverse_cholesky(gram: Array) -> tuple[Array, float]:
    """W such that WᵀGW = I, and how far that magnifies rounding in G."""
    scale = np.sqrt(gram.diagonal())
    scale[scale == 0] = 1
    scaled, nudge = gram / scale / scale[:, np.newaxis], 1e-12
    triangle, failed = dpotrf(scaled)
    while failed:  # singular as rounded, so settle for a rough basis
        triangle, failed = dpotrf(scaled + nudge * np.eye(len(gram)))
        nudge *= 10
    inverse = dtrtri(triangle)[0]
    return inverse / scale[:, np.newaxis], float(np.vdot(inverse, inverse))


def _refuse_redundant(noise: Array, features: Columns) -> None:
    """Raise if a basis column, of length one, could be made of nothing but rounding errors."""
    totals = np.abs(noise).sum(axis=0)
    if totals.max() > 1 / 30:
        shares = np.abs(noise[:, np.argmax(totals > 1 / 30)])
        involved = [
            n
            for n, share in zip(features.names, shares, strict=True)
            if share > 1e-10 * shares.max()
        ]
        if len(involved) == 1:
            raise ValueError(f"Column {involved[0]!r} is constant but for rounding. Drop it.")
        raise FitError(
            f"Columns {involved} are redundant: one follows from the rest, so many fits are "
            "equally good.",
            advice="Drop one of them.",
            ridge_advice="Drop one of them, or pass ridge=.",
        )
