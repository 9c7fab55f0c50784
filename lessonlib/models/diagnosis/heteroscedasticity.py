"""Equal variance: does the size of the residuals change along any feature?"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
lazy from scipy.optimize import minimize
lazy from scipy.special import ndtri
lazy from scipy.stats import bartlett, chi2, pearsonr

from lessonlib.maths import Array
from lessonlib.models.diagnosis.features import FITTED, Feature, Rows, ranks_of, sample_of
from lessonlib.models.diagnosis.findings import THRESHOLDS, Tested, Untested
from lessonlib.models.diagnosis.regression import Regression

THRESHOLD = THRESHOLDS["homoscedasticity"]
MAX_SUSPECTS = 3
TREND_SHARE = 0.9  # of a feature's alpha: a spread that rises or falls is the usual fault

Pattern = Literal["rising", "falling", "wide ends", "wide middle", "by group"]


@dataclass(frozen=True, eq=False)
class Heteroscedasticity(Tested):
    """`pattern` is how the spread changes along `feature`, where the change is clearest.

    `size` is the widest SD over the narrowest. It is estimated only if the test is significant.
    """

    test: Literal["Breusch–Pagan", "Bartlett"]
    feature: str
    pattern: Pattern


class SpreadTest(NamedTuple):
    """`strength` is on the scale of a correlation, to compare tests whose p-values underflow."""

    feature: Feature
    pattern: Pattern
    p_value: float
    strength: float


def check_heteroscedasticity(
    model: Regression, features: tuple[Feature, ...]
) -> tuple[Heteroscedasticity | Untested, Array | None]:
    """The finding and, if the spread is unequal, each row's SD for later tests to allow for."""
    rows = model.informative
    remaining = [feature for feature in features if np.ptp(feature.values[rows]) > 0]
    if not remaining:
        return Untested("does not apply", "constant features"), None
    first = test = _clearest_change(model.studentised, remaining, rows)
    sd, suspects, ratios = np.ones(len(model.residuals)), [], []
    while test.p_value < THRESHOLD.alpha:
        sizes = np.abs(model.studentised) / sd[rows]
        factor, ratio = estimate_sd(test.feature, sizes, rows, int(np.clip(len(sizes) // 80, 1, 5)))
        ratios.append(ratio)
        if ratio < THRESHOLD.min_size:
            break
        sd *= factor
        suspects.append(test.feature.name)
        remaining.remove(test.feature)
        if not remaining or len(suspects) == MAX_SUSPECTS:
            break
        test = _clearest_change(model.studentised / sd[rows], remaining, rows)
    size = ratios[0] if ratios else None
    finding = Heteroscedasticity(
        status=THRESHOLD.status(first.p_value, size, model.df_resid),
        p_value=first.p_value,
        size=size,
        suspects=tuple(suspects),
        test="Bartlett" if first.pattern == "by group" else "Breusch–Pagan",
        feature=first.feature.name,
        pattern=first.pattern,
    )
    return finding, sd if suspects else None


def _clearest_change(r: Array, features: list[Feature], rows: Rows) -> SpreadTest:
    """The most significant test, with Bonferroni's correction for the number of features."""
    scores, squares = _normal_scores(r)
    if np.ptp(squares) < 1e-6:  # every residual has the same size
        return SpreadTest(features[0], "rising", 1, 0)
    tests: list[SpreadTest] = []
    for feature in features:
        if feature.is_grouping:
            tests.append(_bartlett(scores, squares, feature, rows))
        else:
            tests.extend(_breusch_pagan(squares, feature, rows))
    # Single precision makes ties exact, so that every machine chooses the same test.
    best = min(tests, key=lambda test: (np.float32(test.p_value), -test.strength))
    p_value = min(best.p_value * len(features), 1)
    if best.feature.name == FITTED:
        # The fitted values often just stand in for a feature, which is more useful to name.
        rivals = [t for t in tests if t.feature.name != FITTED and t.strength > 0.9 * best.strength]
        best = max(rivals, key=lambda test: test.strength, default=best)
    return best._replace(p_value=p_value)


def _normal_scores(r: Array) -> tuple[Array, Array]:
    """The residuals with the sizes that normal noise would have, and the squares of those.

    Testing these keeps long tails from passing for a change in spread.
    """
    r = (r / np.abs(r).max()).round(9)  # rounding error must not break ties
    sizes = ndtri((1 + ranks_of(np.abs(r)) / (len(r) + 1)) / 2)
    signs = np.sign(r)
    # Zeros get a sign too, or a group with no noise would have no variance to compare.
    signs[r == 0] = np.random.default_rng(0).choice([-1, 1], np.sum(r == 0))
    # If the noise is skewed, a chance error in the fitted slope tilts the squares as well. So find
    # how fast their mean changes when all the residuals shift, and take that part away.
    ordered, shift = np.sort(r), 0.3 * np.abs(r).mean()
    curve = np.sort(np.abs(r)), np.sort(sizes) ** 2
    up, down = (np.interp(np.abs(ordered + move), *curve).mean() for move in (shift, -shift))
    return signs * sizes, sizes**2 - (up - down) / (2 * shift) * r


def _breusch_pagan(squares: Array, feature: Feature, rows: Rows) -> Iterator[SpreadTest]:
    """Koenker's form, along the feature and then outwards from its middle.

    For one column it is a test of correlation. Ranks keep a far-off row from deciding it.
    """
    ranks = feature.ranks[rows]
    if np.ptp(ranks):
        r, p_value = map(float, pearsonr(ranks, squares))
        yield SpreadTest(feature, "rising" if r > 0 else "falling", p_value / TREND_SHARE, abs(r))
    outwards = np.abs(ranks - ranks.mean())
    if np.ptp(outwards):
        r, p_value = map(float, pearsonr(outwards, squares))
        pattern: Pattern = "wide ends" if r > 0 else "wide middle"
        yield SpreadTest(feature, pattern, p_value / (1 - TREND_SHARE), abs(r))


def _bartlett(scores: Array, squares: Array, feature: Feature, rows: Rows) -> SpreadTest:
    """Unlike Breusch–Pagan, it allows for a small group's residuals mirroring one another."""
    order = np.argsort(levels := feature.values[rows], kind="stable")
    groups = np.split(scores[order], np.flatnonzero(np.diff(levels[order])) + 1)
    # Studentising enlarged the residuals of small groups, which the test would do a second time.
    groups = [group * np.sqrt(1 - 1 / len(group)) for group in groups if np.ptp(group) > 1e-6]
    if (df := len(groups) - 1) < 1:
        return SpreadTest(feature, "by group", 1, 0)
    dispersion = squares.var() / squares.mean() ** 2 / 2  # Box's correction; 1 for normal noise
    statistic = max(bartlett(*groups).statistic, 0) / max(dispersion, 1)
    strength = np.sqrt(statistic / len(order) / df)
    return SpreadTest(feature, "by group", float(chi2.sf(statistic, df)), float(strength))


def estimate_sd(feature: Feature, sizes: Array, rows: Rows, knots: int) -> tuple[Array, float]:
    """Each row's SD up to a common factor, and the widest over the narrowest.

    `sizes` holds the absolute residuals of `rows`.
    """
    # An outlier should not swamp the estimate, nor a zero drag it to nothing.
    sizes = np.minimum(sizes, np.quantile(sizes, 0.999)) + 1e-6 * sizes.mean()
    estimate = _sd_by_group if feature.is_grouping else partial(_sd_by_curve, knots=knots)
    sd = estimate(feature, sizes / sizes.mean(), rows)
    # The ends of a curve are too uncertain to count.
    low, high = np.quantile(sd, [0, 1] if feature.is_grouping else [0.01, 0.99])
    return sd, float(high / low)


def _sd_by_group(feature: Feature, sizes: Array, rows: Rows) -> Array:
    levels, groups = np.unique(feature.values, return_inverse=True)
    totals, counts = (np.bincount(groups[rows], w, len(levels)) for w in (sizes, None))
    # One average row joins each group, so that a tiny group cannot seem noiseless.
    return np.asarray(((totals + 1) / (counts + 1))[groups])


def _sd_by_curve(feature: Feature, sizes: Array, rows: Rows, knots: int) -> Array:
    """The log of the SD is a linear spline in the feature, fitted by Poisson's quasi-likelihood."""
    pieces = feature.spline(knots, degree=1)
    sample = sample_of(len(sizes))
    # A fifth of an average row joins each piece, so that one with few rows cannot seem noiseless.
    design = np.hstack([pieces[:, rows][:, sample], np.eye(len(pieces))])
    target = np.append(sizes[sample], np.ones(len(pieces)))
    weights = np.append(np.ones(len(sizes[sample])), np.full(len(pieces), 0.2))

    def loss_and_gradient(heights: Array) -> tuple[float, Array]:
        logs = heights @ design
        means = np.exp(logs)
        return float(weights @ (means - target * logs)), design @ (weights * (means - target))

    # statsmodels' GLM takes unbounded steps, which one outlier can make overflow.
    start, bounds = np.zeros(len(pieces)), [(-20, 20)] * len(pieces)
    heights = minimize(loss_and_gradient, start, jac=True, bounds=bounds, tol=1e-12).x
    return np.asarray(np.exp(heights @ pieces))
