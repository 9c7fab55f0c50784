"""Look for a feature along which the size of the residuals changes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lessonlib.maths import Array
from lessonlib.maths.types import floats
from lessonlib.models.diagnosis.close_calls import likelihood_ratio
from lessonlib.models.diagnosis.features import FITTED, SAMPLE_ROWS, Feature, Rows
from lessonlib.models.diagnosis.scores import Scores

# How the chance of a false alarm is shared, beside a feature's 1.
FITTED_SHARE = 0.3
BULGE_SHARE = 0.07  # the part of each share that goes to a spread that differs in the middle
# No one far-off row may decide the test: a feature is clipped or, with few rows, ranked.
CLIP = 2.5  # SDs
FEWEST_FOR_VALUES = 150
CLOSE_CALL = (1e-5, 0.05)  # p-values, before any correction

_TRENDS = ("shrinks with", "grows with")
_BULGES = ("is widest in the middle of", "is widest at the extremes of")


class Lead(NamedTuple):
    """`strength` is a correlation, or its like, and `course` says how the spread changes."""

    uncorrected: float
    looks: float
    strength: float
    feature: Feature
    course: str
    test: str = "Breusch–Pagan"

    @property
    def p_value(self) -> float:
        """With Bonferroni's correction."""
        return min(self.uncorrected * self.looks, 1)


def best_lead(r: Array, features: tuple[Feature, ...], free: Rows) -> Lead | None:
    """The likeliest funnel. `r` holds the free rows' residuals."""
    shares = {
        feature: FITTED_SHARE if feature.name == FITTED else 1
        for feature in features
        if np.ptp(feature.values[free]) > 0
    }
    if not shares:
        return None
    scores, total = Scores.of(r), sum(shares.values())
    leads = [
        lead._replace(looks=lead.looks * total / share)
        for feature, share in shares.items()
        for lead in _leads(scores, feature, free)
    ]
    best = min(leads, key=lambda lead: (np.float32(lead.uncorrected * lead.looks), -lead.strength))
    # The fitted values often just stand in for a feature, which is the more useful thing to name.
    own = max(leads, key=lambda lead: lead.strength * (lead.feature.name != FITTED))
    named = own if best.feature.name == FITTED and own.strength > 0.9 * best.strength else best
    return _settled(best, r, free)._replace(feature=named.feature, course=named.course)


def _settled(lead: Lead, r: Array, free: Rows) -> Lead:
    """With few rows the sharper test is not accurate, and with many it is not needed."""
    is_close = CLOSE_CALL[0] < lead.uncorrected < CLOSE_CALL[1]
    if not (is_close and lead.course in _TRENDS and FEWEST_FOR_VALUES <= len(r) <= SAMPLE_ROWS):
        return lead
    p_value = likelihood_ratio(r, _clipped(lead.feature.at(free)))
    return lead if p_value is None else lead._replace(uncorrected=p_value, test="likelihood-ratio")


def _clipped(feature: Feature) -> Array:
    return np.clip(feature.standardised, -CLIP, CLIP)


def _leads(scores: Scores, feature: Feature, free: Rows) -> list[Lead]:
    kept = feature.at(free)
    if np.ptp(scores.squares) < 1e-6:
        return [Lead(1, 1, 0, feature, "")]
    leads = [_between_groups(scores, kept)] if kept.is_grouping else _along(scores.squares, kept)
    return [lead._replace(feature=feature) for lead in leads]


def _between_groups(scores: Scores, feature: Feature) -> Lead:
    """Bartlett's test, which allows for a small group's residuals mirroring one another."""
    from scipy.stats import bartlett, chi2

    order = np.argsort(feature.values, kind="stable")
    groups = np.split(scores.signed[order], np.flatnonzero(np.diff(feature.values[order])) + 1)
    # The residuals were enlarged for leverage, which the test would do a second time.
    groups = [group * np.sqrt(1 - 1 / len(group)) for group in groups if np.ptp(group) > 1e-6]
    if len(groups) < 2:
        return Lead(1, 1, 0, feature, "", "Bartlett")
    statistic = max(bartlett(*groups).statistic, 0) / max(scores.dispersion, 1)
    degrees = len(groups) - 1
    p_value, strength = chi2.sf(statistic, degrees), np.sqrt(statistic / len(order) / degrees)
    return Lead(float(p_value), 1, float(strength), feature, "differs with", "Bartlett")


def _along(scores: Array, feature: Feature) -> Iterator[Lead]:
    """Koenker's form of the Breusch–Pagan test, which for one column tests a correlation."""
    from scipy.stats import pearsonr, rankdata

    if len(scores) < FEWEST_FOR_VALUES:
        feature = Feature(feature.name, floats(rankdata(feature.values)))
    z = _clipped(feature)
    directions = [each for each in (z, np.abs(z)) if np.ptp(each) > 1e-6]
    tests = pearsonr(np.array(directions), scores, axis=1)
    results = np.column_stack([tests.statistic, tests.pvalue])
    courses = (1 - BULGE_SHARE, _TRENDS), (BULGE_SHARE, _BULGES)
    for (r, p_value), (share, (down, up)) in zip(results, courses, strict=False):
        yield Lead(float(p_value), 1 / share, float(abs(r)), feature, up if r > 0 else down)
