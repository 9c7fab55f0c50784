"""Collinearity: which features nearly follow from the others?

A feature is judged as a whole, since its own terms, such as x and x², or a category's indicators,
may resemble each other harmlessly. For the same reason, products of features are left out.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

import numpy as np

from lessonlib import maths
from lessonlib.data.derived import origins
from lessonlib.data.inputs import Columns
from lessonlib.maths import Array
from lessonlib.models.fit import inflation_factors

LARGE_VIF = 10


def collinear_features(columns: Columns) -> dict[str, float]:
    """Each feature whose VIF is large, the largest first."""
    if not _large_vifs(columns, columns.uses):  # which spares the search for hand-made columns
        return {}
    terms = [recipe for recipe in columns.recipes if recipe.is_term]
    vifs = _large_vifs(columns, [origins(terms, *used) for used in columns.uses])
    return dict(sorted(vifs.items(), key=lambda item: -np.float32(item[1])))


def _large_vifs(columns: Columns, uses: Sequence[frozenset[int]]) -> dict[str, float]:
    """For several terms, it is the largest VIF of any mixture of them, whatever their coding."""
    kept = np.array([len(used) == 1 for used in uses]) & (np.ptp(columns.values, axis=0) > 0)
    owners = np.array([min(used) for used in uses])[kept]
    if len(set(owners)) < 2:
        return {}
    vifs = None
    if len(set(owners)) == len(uses):
        with suppress(ValueError):  # some are infinite
            vifs = inflation_factors(columns)  # which stays accurate when they are huge
    if vifs is None:
        vifs = _by_owner(maths.standardise(columns.values[:, kept]), owners)
    names = [columns.encodings[owner].name for owner in dict.fromkeys(owners)]
    return {name: float(vif) for name, vif in zip(names, vifs, strict=True) if vif > LARGE_VIF}


def _by_owner(z: Array, owners: np.ndarray) -> Array:
    correlations, bases = z.T @ z / len(z), []
    for owner in dict.fromkeys(owners):
        sizes, mixtures = np.linalg.eigh(correlations[np.ix_(owners == owner, owners == owner)])
        basis = np.zeros((len(owners), int(np.sum(sizes > 1e-10))))
        basis[owners == owner] = mixtures[:, sizes > 1e-10] / np.sqrt(sizes[sizes > 1e-10])
        bases.append(basis)
    whole, ends = np.hstack(bases), np.cumsum([0, *(basis.shape[1] for basis in bases)])
    inverse = np.linalg.inv(whole.T @ correlations @ whole + 1e-12 * np.eye(ends[-1]))
    blocks = (inverse[a:b, a:b] for a, b in pairwise(ends))
    vifs = np.array([np.linalg.eigvalsh(block)[-1] for block in blocks])
    return np.where(vifs > 1e7, np.inf, vifs)
