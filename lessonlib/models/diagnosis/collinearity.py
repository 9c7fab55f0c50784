"""Collinearity: which columns nearly follow from the others?"""

from dataclasses import replace

import numpy as np

from lessonlib import maths
from lessonlib.data.inputs import Columns
from lessonlib.maths import Array
from lessonlib.models.fit import inflation_factors

LARGE_VIF = 10


def collinear_terms(columns: Columns) -> dict[str, float]:
    """Each term whose VIF is large, the largest first."""
    # With no intercept, one category keeps all its indicators. They add up to 1, harmlessly.
    baselines = {e.terms[0] for e in columns.encodings if not e.has_baseline}
    if baselines:
        kept = [j for j, name in enumerate(columns.names) if name not in baselines]
        names = tuple(columns.names[j] for j in kept)
        columns = replace(columns, values=columns.values[:, kept], names=names)
    try:
        vif = inflation_factors(columns)
    except ValueError:
        vif = _inflation_with_redundancy(columns.values)
    order = np.argsort(-vif.astype(np.float32), kind="stable")
    return {columns.names[j]: float(vif[j]) for j in order if vif[j] > LARGE_VIF}


def _inflation_with_redundancy(x: Array) -> Array:
    """Infinite for the columns that follow exactly from the others, and 1 for a constant one."""
    vif, varies = np.ones(x.shape[1]), np.ptp(x, axis=0) > 0
    if varies.any():
        z = maths.standardise(x[:, varies])
        vif[varies] = np.linalg.inv(z.T @ z / len(z) + 1e-12 * np.eye(z.shape[1])).diagonal()
    return np.where(vif > 1e7, np.inf, vif)
