"""A fit reduced to what the tests need, so that it can cheaply be extended or reweighted."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from lessonlib.maths import Array
from lessonlib.models.diagnosis.features import Rows
from lessonlib.models.fit import Fit

REDUNDANT = 1e-11  # a column with less than this share of its square left adds nothing new


class Gain(NamedTuple):
    """What further columns explain. `size` is that part's SD, over the noise's or in log odds."""

    p_value: float
    size: float
    statistic: str


@dataclass(frozen=True, eq=False)
class Regression:
    """`basis` has a row for each of the model's directions, and they are orthonormal.

    It and `residuals` have been multiplied by `scale`, and then lost `rho` times the previous row.
    """

    basis: Array
    residuals: Array
    scale: Array
    rho: float = 0

    @classmethod
    def of(cls, fit: Fit, residuals: Array, scale: Array) -> Self:
        """The fit's columns, without any penalty. `residuals` have been scaled already."""
        columns = fit._solution.whiten(fit._observed.features.values) * scale
        return cls(columns, residuals, np.broadcast_to(scale, len(residuals)))._refitted()

    @property
    def spare(self) -> int:
        """Rows less parameters."""
        return len(self.residuals) - len(self.basis)

    @cached_property
    def leverage(self) -> Array:
        return np.asarray(np.einsum("ij,ij->j", self.basis, self.basis))

    @cached_property
    def free(self) -> Rows:
        """The rows whose residuals say something: one of leverage 1 is always fitted exactly."""
        is_free = self.leverage < 1 - 1e-6
        return slice(None) if is_free.all() else np.flatnonzero(is_free)

    @cached_property
    def evened(self) -> Array:
        """The free rows' residuals, enlarged where leverage has pulled the fit towards them."""
        return np.asarray(self.residuals[self.free] / np.sqrt(1 - self.leverage[self.free]))

    def new_part(self, columns: Array) -> Array:
        """Orthonormal directions for whatever these columns of raw values add to the model."""
        return _orthonormal(_without_echo(columns * self.scale, self.rho), self.basis)

    def gain(self, directions: Array) -> Gain:
        """The F test for adding directions that `new_part` gave."""
        from statsmodels.regression.linear_model import OLS

        model = OLS(self.residuals, directions.T, hasconst=False)
        model.df_model, model.df_resid = len(directions), self.spare - len(directions)
        result = model.fit()
        if result.ssr <= 1e-14 * result.uncentered_tss:  # the statistic would be rounding noise
            return Gain(0, np.inf, "a perfect fit")
        size = np.sqrt(max(result.ess, 0) / (self.scale @ self.scale) / result.scale)
        name, value = ("t", result.tvalues[0]) if len(directions) == 1 else ("F", result.fvalue)
        statistic = f"{name} = {value:z,.{2 if abs(value) < 100 else 0}f}".replace("-", "−")
        return Gain(float(result.f_pvalue), float(size), statistic)

    def plus(self, columns: Array) -> Self:
        new = self.new_part(columns)
        residuals = self.residuals - (new @ self.residuals) @ new
        return replace(self, basis=np.vstack([self.basis, new]), residuals=residuals)

    def allowing(self, sd: Array | None = None, rho: float = 0) -> Self:
        """Refit by generalised least squares, for noise with these SDs and this memory."""
        if sd is None and rho == 0:
            return self
        factor = 1 if sd is None else 1 / sd
        basis, residuals = (_without_echo(a * factor, rho) for a in (self.basis, self.residuals))
        return type(self)(basis, residuals, self.scale * factor, rho)._refitted()

    def at(self, rows: Rows) -> Self:
        """Refit to some of the rows."""
        if isinstance(rows, slice):
            return self
        return type(self)(self.basis[:, rows], self.residuals[rows], self.scale[rows])._refitted()

    def _refitted(self) -> Self:
        basis = _orthonormal(self.basis, self.basis[:0])
        residuals = self.residuals - (basis @ self.residuals) @ basis
        return replace(self, basis=basis, residuals=residuals)


def _orthonormal(columns: Array, known: Array) -> Array:
    lengths = np.sqrt(np.einsum("ij,ij->i", columns, columns))
    lengths[lengths == 0] = 1
    if len(known):
        columns = columns - (columns @ known.T) @ known
    shares, mixtures = np.linalg.eigh(columns @ columns.T / np.outer(lengths, lengths))
    is_new = shares > REDUNDANT
    return np.asarray((mixtures[:, is_new] / np.sqrt(shares[is_new])).T / lengths @ columns)


def _without_echo(values: Array, rho: float) -> Array:
    """The Prais–Winsten transform, which leaves the fresh part of AR(1) noise."""
    if rho == 0:
        return values
    first = np.sqrt(1 - rho**2) * values[..., :1]
    return np.concatenate([first, values[..., 1:] - rho * values[..., :-1]], axis=-1)
