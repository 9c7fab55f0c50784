"""Linearity: would the model gain from a term that it lacks, such as a square or a step?

`find_missing_terms` searches for such terms, and `check_nonlinearity` sums up what it found.
"""

import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal, NamedTuple, Self

import numpy as np
lazy from scipy.stats import chi2
lazy from statsmodels.genmod.families import Binomial
lazy from statsmodels.genmod.generalized_linear_model import GLM

from lessonlib.maths import Array
from lessonlib.maths.types import floats
from lessonlib.models.diagnosis.autocorrelation import Autocorrelation, check_autocorrelation
from lessonlib.models.diagnosis.features import FITTED, Feature, Rows, sample_of
from lessonlib.models.diagnosis.findings import (
    MIN_DF_TO_PASS,
    MIN_DF_TO_TEST,
    THRESHOLDS,
    TOO_FEW_ROWS,
    Tested,
    Untested,
)
from lessonlib.models.diagnosis.influence import LARGE_DISTANCE, cooks_distances
from lessonlib.models.diagnosis.regression import Regression, Statistic

Kind = Literal["power", "spline", "fine spline", "step", "interaction", "intercept"]

THRESHOLD = THRESHOLDS["linearity"]
FINE_KINDS = {"fine spline", "step"}  # they follow fine detail, so they need more rows
MIN_DF_FOR_SPLINES, MIN_DF_FOR_FINE_KINDS = 15, 60
MAX_MISSING_TERMS = 5
SHORTLIST = 3  # how many of the best-scoring candidates are tested
MAX_INTERACTING_FEATURES, MAX_INTERACTION_COLUMNS = 6, 12
MIN_ROWS_BESIDE_STEP = 10  # on each side, so that a few outliers cannot make a step
MAX_STEP_COMPARISONS = 150  # neighbouring cuts give nearly the same test, so more add no risk


@dataclass(frozen=True, eq=False)
class Term:
    """Something that could be added to the model.

    `order` is a power's exponent, or a spline's number of knots. A step is at `cut`, which was
    chosen as the best of `comparisons` places.
    """

    kind: Kind
    features: tuple[Feature, ...]
    order: int = 0
    cut: float = 0
    comparisons: int = 1

    @property
    def names(self) -> tuple[str, ...]:
        return () if self.kind == "intercept" else tuple(f.name for f in self.features)

    def columns(self) -> Array:
        first = self.features[0]
        match self.kind:
            case "intercept":
                return np.ones((1, len(first.values)))
            case "power":
                return first.standardised[np.newaxis] ** self.order
            case "spline" | "fine spline":
                return first.spline(self.order)
            case "step":
                return floats(first.values[np.newaxis] > self.cut)
            case "interaction":
                left, right = map(_main_effect, self.features)
                return np.asarray((left[:, np.newaxis] * right).reshape(-1, len(first.values)))

    def subset(self, rows: Rows) -> Self:
        return replace(self, features=tuple(feature.subset(rows) for feature in self.features))


class TermTest(NamedTuple):
    """The test for adding a term, which counts as one of `comparisons` tests.

    `size` is the SD that it explains: over the noise's or, for a logistic fit, in log odds.
    """

    term: Term
    comparisons: int
    statistic: Statistic
    size: float
    allows_for_noise: bool = False

    @property
    def p_value(self) -> float:
        """With Bonferroni's correction."""
        return min(self.statistic.p_value * self.comparisons, 1)

    @property
    def is_missing(self) -> bool:
        return THRESHOLD.is_exceeded(self.p_value, self.size)


@dataclass(frozen=True, eq=False)
class Nonlinearity(Tested):
    """`tests` has the missing terms in the order found or, if there is none, the nearest to one."""

    tests: tuple[TermTest, ...]
    rests_on_one_row: bool


def check_nonlinearity(
    tests: list[TermTest], df_resid: int, *, rests_on_one_row: bool = False
) -> Nonlinearity | Untested:
    if not tests:
        is_small = df_resid < MIN_DF_TO_TEST
        return TOO_FEW_ROWS if is_small else Untested("does not apply", "only groups")
    missing = [test for test in tests if test.is_missing]
    first = (missing or tests)[0]
    return Nonlinearity(
        status=THRESHOLD.status(first.p_value, first.size, df_resid),
        p_value=first.p_value,
        size=first.size,
        suspects=tuple(dict.fromkeys(name for test in missing for name in test.term.names)),
        tests=tuple(missing or [first]),
        rests_on_one_row=rests_on_one_row,
    )


# The search


def find_missing_terms(
    model: Regression, features: tuple[Feature, ...], *, ordered: bool = False, fine: bool = True
) -> tuple[list[TermTest], Regression]:
    """The missing terms, or else the nearest thing to one; and the model with the missing added."""
    found: list[TermTest] = []
    while len(found) < MAX_MISSING_TERMS and (test := _best_test(model, features, ordered, fine)):
        if not test.is_missing:
            return found or [test], model
        found.append(test)
        model = _mended(model, test.term)
        if test.size == np.inf:
            break
    return found, model


def _best_test(
    model: Regression, features: tuple[Feature, ...], ordered: bool, fine: bool
) -> TermTest | None:
    """Score every candidate on a sample of the rows, and test the best few on them all."""
    rows = sample_of(len(model.residuals))
    sample = model.subset(rows)
    scores = {
        term: score
        for term in _candidates(features, sample, rows, fine)
        if (score := _score(term.subset(rows), sample)) is not None
    }
    ranked, is_sampled = sorted(scores, key=lambda term: -scores[term]), sample is not model
    if is_sampled:  # the fine kinds are slow to test, and one that matters would come first
        ranked[1:] = [term for term in ranked[1:] if term.kind not in FINE_KINDS]
    tests, kinds = [], Counter(term.kind for term in scores)
    for term in ranked[:SHORTLIST]:
        # The kinds share alpha equally, and so do the terms of each kind.
        test = _test(term, len(kinds) * kinds[term.kind] * term.comparisons, model)
        if test and test.is_missing and ordered and term.kind in FINE_KINDS:
            test = _despite_autocorrelation(test, model)
        if test and test.is_missing:
            if is_sampled and term.kind == "step":
                # Placed by a sample, it would leave some rows on the wrong side, as outliers.
                return test._replace(term=best_step(term.features[0], model) or term)
            return test
        tests.append(test)
    return min(filter(None, tests), key=lambda test: test.p_value, default=None)


def _score(term: Term, model: Regression) -> float | None:
    """The share of the residuals that a term explains, less charges for being complex.

    It only chooses between terms: of two that fit alike, the easier to act on should be named.
    """
    new = model.orthogonalise(term.columns())
    if not 0 < len(new) <= model.df_resid - 2:
        return None
    explained = np.sum((new @ model.residuals) ** 2) / (model.sum_of_squares or 1)
    handicap = 0.2 if FITTED in term.names else 0.05 if term.kind in {"interaction", "step"} else 0
    by_chance = (2 * len(new) + np.log(term.comparisons)) / model.df_resid  # as in the AIC
    score = explained * (0.98 ** len(new) - handicap) - by_chance
    return round(float(score), 9)  # so that every machine breaks a tie the same way


def _test(term: Term, comparisons: int, model: Regression) -> TermTest | None:
    new = model.orthogonalise(term.columns())
    if not 0 < len(new) < model.df_resid:
        return None
    return TermTest(term, comparisons, *model.f_test(new))


def _mended(model: Regression, term: Term) -> Regression:
    """Add the term, and a spline so that no remnant of the curve is blamed on another fault."""
    df = model.df_resid
    if term.kind in {"interaction", "intercept"} or df < 2 * MIN_DF_FOR_SPLINES:
        return model.with_columns(term.columns())
    knots = min(df // 8, 24) if term.kind == "fine spline" else min(df // 20, 10)
    return model.with_columns(np.vstack([term.columns(), term.features[0].spline(knots)]))


# The candidates


def _candidates(
    features: tuple[Feature, ...], model: Regression, rows: Rows, fine: bool
) -> Iterator[Term]:
    """`model` has been fitted to `rows`. Some of these may prove to be in it already."""
    yield Term("intercept", features[:1])
    for feature in features:
        if feature.is_grouping:
            continue
        for power in (Term("power", (feature,), order) for order in range(2, 7)):
            if len(model.orthogonalise(power.subset(rows).columns())):
                yield power  # the lowest that the model lacks
                break
        if model.df_resid >= MIN_DF_FOR_SPLINES:
            yield Term("spline", (feature,), order=2)
        if fine and model.df_resid >= MIN_DF_FOR_FINE_KINDS and feature.name != FITTED:
            yield Term("fine spline", (feature,), order=8)
            if step := best_step(feature, model, rows):
                yield step
    for pair in combinations(_leading_features(features, rows), 2):
        if np.prod([max(len(f.levels) - 1, 1) for f in pair]) <= MAX_INTERACTION_COLUMNS:
            yield Term("interaction", pair)


def _leading_features(features: tuple[Feature, ...], rows: Rows) -> list[Feature]:
    """Those most correlated with the fitted values, as they are the likeliest to interact."""
    own = [feature for feature in features if feature.name != FITTED]
    if len(own) > MAX_INTERACTING_FEATURES and features[-1].name == FITTED:
        fitted = features[-1].subset(rows).standardised
        own.sort(key=lambda feature: -abs(feature.subset(rows).standardised @ fitted))
    return own[:MAX_INTERACTING_FEATURES]


def _main_effect(feature: Feature) -> Array:
    if not feature.levels:
        return feature.standardised[np.newaxis]
    return floats(np.equal.outer(np.arange(1, len(feature.levels)), feature.values))


def best_step(feature: Feature, model: Regression, rows: Rows = slice(None)) -> Term | None:
    """The step that would explain most. Running sums try every cut in one pass."""
    order = np.argsort(feature.values[rows], kind="stable")
    x, root_weights = feature.values[rows][order], model.root_weights[order]
    ends = np.flatnonzero(x[1:] > x[:-1])  # the last row below each cut
    ends = ends[(ends >= MIN_ROWS_BESIDE_STEP - 1) & (ends < len(x) - MIN_ROWS_BESIDE_STEP)]

    def sum_below(values: Array) -> Array:
        return np.asarray(np.cumsum(values[order] * root_weights)[ends])

    # The squared length of each cut's indicator column, and of its part that the model lacks.
    whole = sum_below(model.root_weights)
    lacking = whole - sum(sum_below(direction) ** 2 for direction in model.basis)
    is_new = lacking > 1e-6 * whole
    if not is_new.any():
        return None
    gains = sum_below(model.residuals)[is_new] ** 2 / lacking[is_new]
    end = ends[is_new][np.argmax((gains / (gains.max() or 1)).round(9))]
    cut, comparisons = _roundest(x[end], x[end + 1]), min(len(gains), MAX_STEP_COMPARISONS)
    return Term("step", (feature,), cut=cut, comparisons=comparisons)


def _roundest(low: float, high: float) -> float:
    """A number from `low` up to, but not at, `high`, with as few digits as will do."""
    middles = (float(f"{low / 2 + high / 2:.{digits}g}") for digits in range(1, 17))
    return next((cut for cut in middles if low <= cut < high), float(low))


# Other things that can pass for a missing term


def retest(tests: list[TermTest], model: Regression) -> list[TermTest]:
    """Test each term again, in a model that allows for a fault in the noise."""
    results = []
    for test in tests:
        again = _test(test.term, test.comparisons, model) or test
        results.append(test._replace(statistic=again.statistic, allows_for_noise=True))
        if results[-1].is_missing and test is not tests[-1]:
            model = model.with_columns(test.term.columns())
    return results


def _despite_autocorrelation(test: TermTest, model: Regression) -> TermTest:
    """Runs make waves and steps by chance. If runs remain once the term is in, allow for them."""
    after = check_autocorrelation(_mended(model, test.term))
    if isinstance(after, Autocorrelation) and after.p_value < 0.01 and after.rho > 0:
        before = check_autocorrelation(model)
        if isinstance(before, Autocorrelation):
            return retest([test], model.gls(rho=before.rho))[0]
    return test


def rests_on_one_row(test: TermTest, model: Regression) -> bool:
    """Whether a missing term would lose all significance without the most influential row."""
    if not test.is_missing or model.df_resid < MIN_DF_TO_PASS:
        return False
    distances = np.nan_to_num(cooks_distances(model))
    if distances.max() <= LARGE_DISTANCE:
        return False
    without_it = model.with_columns(floats(distances == distances.max())[np.newaxis])
    return retest([test], without_it)[0].p_value > 0.05


def retest_by_likelihood(test: TermTest, model: Regression, labels: Array) -> TermTest:
    """For a logistic fit, where one surprising label can sway a test on Pearson's residuals."""
    new = model.orthogonalise(test.term.columns())
    designs = (basis / model.root_weights for basis in (model.basis, np.vstack([model.basis, new])))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the larger model may separate the classes, harmlessly
        before, after = (GLM(labels, design.T, Binomial()).fit().deviance for design in designs)
    if not after <= before:  # the refit did not converge
        return test
    gain = float(before - after)
    return test._replace(statistic=Statistic("χ²", gain, float(chi2.sf(gain, len(new)))))
