"""A fit reduced to what the tests need, so that it can cheaply be extended or reweighted.

Throughout, a set of columns is an array with one *row* for each column.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np
lazy from statsmodels.regression.linear_model import OLS

from lessonlib.maths import Array
from lessonlib.models.diagnosis.features import Rows
from lessonlib.models.fit import Fit

REDUNDANT = 1e-11  # a column with less than this share of its sum of squares left adds nothing


class Statistic(NamedTuple):
    """`value` is infinite if the larger model fits perfectly."""

    name: Literal["t", "F", "χ²"]
    value: float
    p_value: float


@dataclass(frozen=True, eq=False)
class Regression:
    """`basis` is an orthonormal basis of the model's columns.

    It and `residuals` have been multiplied by `root_weights`, and then freed of AR(1) noise with
    correlation `rho`.
    """

    basis: Array
    residuals: Array
    root_weights: Array
    rho: float = 0

    @classmethod
    def of(cls, fit: Fit, residuals: Array, root_weights: Array) -> Self:
        """The fit's columns, without any penalty. `residuals` have been weighted already."""
        columns = fit._solution.whiten(fit._observed.features.values) * root_weights
        return cls(columns, residuals, np.broadcast_to(root_weights, len(residuals)))._refitted()

    @property
    def df_resid(self) -> int:
        """The residual degrees of freedom: rows less parameters."""
        return len(self.residuals) - len(self.basis)

    @property
    def sum_of_squares(self) -> float:
        return float(self.residuals @ self.residuals)

    @cached_property
    def leverage(self) -> Array:
        return np.asarray(np.einsum("ij,ij->j", self.basis, self.basis))

    @cached_property
    def informative(self) -> Rows:
        """The rows whose residuals say something: one of leverage 1 is always fitted exactly."""
        is_informative = self.leverage < 1 - 1e-6
        return slice(None) if is_informative.all() else np.flatnonzero(is_informative)

    @cached_property
    def studentised(self) -> Array:
        """The informative rows' studentised residuals, up to a common factor."""
        rows = self.informative
        return np.asarray(self.residuals[rows] / np.sqrt(1 - self.leverage[rows]))

    def orthogonalise(self, columns: Array) -> Array:
        """Orthonormal directions for whatever these unweighted columns add to the model."""
        return _orthonormal(_prais_winsten(columns * self.root_weights, self.rho), self.basis)

    def f_test(self, directions: Array) -> tuple[Statistic, float]:
        """Test adding orthogonalised columns. Also give the SD that they explain, over the noise's.

        By the Frisch–Waugh–Lovell theorem, it is enough to regress the residuals on them.
        """
        model = OLS(self.residuals, directions.T, hasconst=False)
        model.df_model, model.df_resid = len(directions), self.df_resid - len(directions)
        result = model.fit()
        if result.ssr <= 1e-14 * result.uncentered_tss:  # the statistic would be rounding noise
            return Statistic("F", np.inf, 0), np.inf
        explained = max(result.ess, 0) / (self.root_weights @ self.root_weights)
        size, p_value = float(np.sqrt(explained / result.scale)), float(result.f_pvalue)
        if len(directions) == 1:
            return Statistic("t", float(result.tvalues[0]), p_value), size
        return Statistic("F", float(result.fvalue), p_value), size

    def with_columns(self, columns: Array) -> Self:
        new = self.orthogonalise(columns)
        residuals = self.residuals - (new @ self.residuals) @ new
        return replace(self, basis=np.vstack([self.basis, new]), residuals=residuals)

    def gls(self, sd: Array | None = None, rho: float = 0) -> Self:
        """Refit by generalised least squares, for noise with these SDs and this autocorrelation."""
        if sd is None and rho == 0:
            return self
        factor = 1 if sd is None else 1 / sd
        basis, residuals = (_prais_winsten(a * factor, rho) for a in (self.basis, self.residuals))
        return type(self)(basis, residuals, self.root_weights * factor, rho)._refitted()

    def subset(self, rows: Rows) -> Self:
        """Refit to some of the rows."""
        if isinstance(rows, slice):
            return self
        parts = self.basis[:, rows], self.residuals[rows], self.root_weights[rows]
        return type(self)(*parts)._refitted()

    def _refitted(self) -> Self:
        basis = _orthonormal(self.basis, self.basis[:0])
        residuals = self.residuals - (basis @ self.residuals) @ basis
        return replace(self, basis=basis, residuals=residuals)


def _orthonormal(columns: Array, known: Array) -> Array:
    """An orthonormal basis for the part of `columns` that is outside the span of `known`."""
    lengths = np.sqrt(np.einsum("ij,ij->i", columns, columns))
    lengths[lengths == 0] = 1
    if len(known):
        columns = columns - (columns @ known.T) @ known
    shares, mixtures = np.linalg.eigh(columns @ columns.T / np.outer(lengths, lengths))
    is_new = shares > REDUNDANT
    return np.asarray((mixtures[:, is_new] / np.sqrt(shares[is_new])).T / lengths @ columns)


def _prais_winsten(values: Array, rho: float) -> Array:
    """Take `rho` times each value from the next, which makes AR(1) noise independent."""
    if rho == 0:
        return values
    first = np.sqrt(1 - rho**2) * values[..., :1]
    return np.concatenate([first, values[..., 1:] - rho * values[..., :-1]], axis=-1)
