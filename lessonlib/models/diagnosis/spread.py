"""Estimate how the noise's SD changes along a feature."""

import numpy as np

from lessonlib.maths import Array
from lessonlib.models.diagnosis.features import Feature, Rows, sample_of


def spread_along(feature: Feature, sizes: Array, free: Rows) -> Array:
    """Each row's SD, up to a common factor. `sizes` holds the free rows' absolute residuals."""
    # A stray row should neither swamp the estimate, nor drag it to zero.
    sizes = np.minimum(sizes, np.quantile(sizes, 0.999)) + 1e-6 * sizes.mean()
    estimate = _by_group if feature.is_grouping else _by_curve
    return estimate(feature, sizes / sizes.mean(), free)


def spread_ratio(feature: Feature, spread: Array) -> float:
    """The widest SD over the narrowest, leaving out the ends of a curve, which are uncertain."""
    low, high = np.quantile(spread, [0, 1] if feature.is_grouping else [0.01, 0.99])
    return float(high / low)


def _by_group(feature: Feature, sizes: Array, free: Rows) -> Array:
    levels, groups = np.unique(feature.values, return_inverse=True)
    totals, counts = (np.bincount(groups[free], w, len(levels)) for w in (sizes, None))
    # One average row joins each group, so that a tiny group cannot seem noiseless.
    return np.asarray(((totals + 1) / (counts + 1))[groups])


def _by_curve(feature: Feature, sizes: Array, free: Rows) -> Array:
    """The log of the SD is a broken line in the feature, fitted by Poisson's quasi-likelihood."""
    from scipy.optimize import minimize

    pieces = feature.spline(knots=int(np.clip(len(sizes) // 80, 1, 5)), degree=1)
    rows = sample_of(len(sizes))
    # As for groups, each piece gets a sliver of an average row.
    design = np.hstack([pieces[:, free][:, rows], np.eye(len(pieces))])
    target = np.append(sizes[rows], np.ones(len(pieces)))
    weights = np.append(np.ones(len(sizes[rows])), np.full(len(pieces), 0.2))

    def loss_and_gradient(heights: Array) -> tuple[float, Array]:
        logs = heights @ design
        means = np.exp(logs)
        return float(weights @ (means - target * logs)), design @ (weights * (means - target))

    # One wild row can throw a GLM's unbounded steps past what a float holds.
    start, bounds = np.zeros(len(pieces)), [(-20, 20)] * len(pieces)
    heights = minimize(loss_and_gradient, start, jac=True, bounds=bounds, tol=1e-12).x
    return np.asarray(np.exp(heights @ pieces))
