"""What would mend an analysis. Each remedy is tried, and offered only if it helps.

A change to the model must lower its AIC, and any other change is made only once. So a learner who
keeps taking remedies never comes back to where they were.
"""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd
lazy from scipy.special import fdtrc

from lessonlib.data.formula import Formula
from lessonlib.models.analysis import TableFit
from lessonlib.models.diagnosis.features import FITTED, Feature, sample_of
from lessonlib.models.diagnosis.findings import THRESHOLDS, Tested
from lessonlib.models.diagnosis.heteroscedasticity import Heteroscedasticity
from lessonlib.models.diagnosis.nonlinearity import Nonlinearity, Term
from lessonlib.models.labels import strays_from_two

LEAST_GAIN = 4  # in AIC
MOST_DIAGNOSED = 5  # candidates for each fault
MOST_VALUES_AS_LEVELS = 6
LEAST_CORRECTION = 0.05  # of a standard error, by robust ones
SMALLER = 0.8  # a fault that remains must shrink to this share of its size
FEWEST_GROUPS, LEAST_LIKENESS, LEAST_WIDENING = 8, 0.1, 1.25

Changes = Mapping[str, Any]


class Trial(NamedTuple):
    """`fault` is an assumption's name, or "codes", "repeats", "labels", "groups" or "score"."""

    fault: str
    result: TableFit


def find_remedies(now: TableFit) -> list[Trial]:
    """Best first. Doubtful rows come alone, as nothing else can be judged until they are gone."""
    if now.has_doubtful_rows:
        return [*_settling_the_rows(now)]
    tried: dict[str, TableFit | None] = {}
    chosen: dict[TableFit, str] = {}
    for fault in (name for name in THRESHOLDS if name in now.diagnosis.violations):
        if any(not result.diagnosis.violations for result in chosen):
            break  # one remedy mends them all
        candidates = {str(now.settings.changed(**each)): each for each in _candidates(now, fault)}
        tried |= {key: _attempt(now, each) for key, each in candidates.items() if key not in tried}
        results = [result for key in candidates if (result := tried[key])]
        # The first fault is the one to mend, so only it is given a second choice.
        for result in _helpful(now, results, fault, 1 if chosen else 2):
            chosen.setdefault(result, fault)
    models = [Trial(fault, result) for result, fault in chosen.items()]
    penalty = (
        _trial(now, "score", ridge=1)
        if now.rows.has_labels and now.needs_penalty_for_a_score
        else []
    )
    return [*models, *_robust_errors(now), *_clustered_errors(now), *_as_labels(now), *penalty]


def _attempt(now: TableFit, changes: Changes) -> TableFit | None:
    try:
        return now.changed(**changes)
    except ValueError:  # such as a term that the model has already, or the log of zero
        return None


def _trial(now: TableFit, fault: str, **changes: Any) -> list[Trial]:
    return [Trial(fault, result)] if (result := _attempt(now, changes)) else []


def _settling_the_rows(now: TableFit) -> Iterator[Trial]:
    if now.codes:
        found = {name: [code.value for code in codes] for name, codes in now.codes.items()}
        yield from _trial(now, "codes", missing={**now.settings.missing, **found})
    if now.rows.repeats:
        yield from _trial(now, "repeats", repeats="drop")


def _as_labels(now: TableFit) -> list[Trial]:
    if not (labels := now.rows.possible_labels) or not now.formula.has_plain_target:
        return []
    ways: list[Changes] = [{"positive": labels[0]}]
    if not strays_from_two(now.rows.complete[now.formula.target].value_counts()):
        ways.insert(0, {"formula": now.formula.with_labels()})
    return [t for way in ways for t in _trial(now, "labels", **way, spread=(), errors="classical")]


# Changes to the model


def _candidates(now: TableFit, fault: str) -> Iterator[Changes]:
    formula, finding = now.formula, now.diagnosis.findings[fault]
    if isinstance(finding, Nonlinearity):
        if finding.rests_on_one_row:
            return
        for test in finding.tests[:3]:
            yield from ({"formula": each} for each in _with_term(now, test.term))
    if isinstance(finding, Heteroscedasticity):
        suspects = [_column_of(now, name) for name in finding.suspects]
        for count in range(1, len(suspects) + 1):
            yield {"spread": [*dict.fromkeys([*now.settings.spread, *suspects[:count]])]}
    if fault == "independence" or now.rows.has_labels or now.diagnosis.pile_up:
        return
    if formula.has_plain_target:
        y = formula.response
        for response in f"log({y})", f"log(-{y})", f"sqrt({y})", f"I({y}**2)":
            yield {"formula": replace(formula, response=response), "spread": ()}
        for logged in _with_logs(now):
            yield {"formula": replace(logged, response=f"log({y})"), "spread": ()}


def _with_logs(now: TableFit) -> Iterator[Formula]:
    """A power law needs logs on both sides: of one feature, and then of more."""
    formula = now.formula
    for feature in _strongest(now)[:3]:
        name = _column_of(now, feature.name)
        if feature.values.min() > 0 and not feature.is_date and (own := _own_terms(formula, name)):
            formula = formula.with_terms([f"log({formula.alias(name)})"], own)
            yield formula


def _with_term(now: TableFit, term: Term) -> Iterator[Formula]:
    """Ways to give the model the shape that it lacks."""
    formula, names = now.formula, [_column_of(now, name) for name in term.names]
    if term.kind == "intercept":
        yield replace(formula, has_intercept=True)
    elif FITTED in names:
        for feature in _strongest(now)[:2]:
            yield from _with_curve(now, feature)
    elif term.kind == "interaction":
        a, b = map(formula.alias, names)
        yield formula.with_terms([f"{a}:{b}"])
        left, right = (_own_terms(formula, name) for name in names)
        yield formula.with_terms([f"{a}:{b}" for a in left for b in right])
    elif term.kind == "step":
        yield formula.with_terms([f"I({formula.alias(names[0])} > {term.cut:.15g})"])
    else:
        yield from _with_curve(now, term.features[0])


def _with_curve(now: TableFit, feature: Feature) -> Iterator[Formula]:
    formula, name = now.formula, _column_of(now, feature.name)
    x, own = formula.alias(name), _own_terms(formula, name)
    # Far from zero, as a year is, a feature is almost a multiple of its square.
    base = f"center({x})" if abs(feature.values.mean()) > 10 * feature.values.std() else x
    powers = (f"I({base}**{power})" for power in (2, 3))
    if power := next((each for each in powers if each not in own), None):
        yield formula.with_terms([power])
    distinct = len(np.unique(feature.values))
    if feature.values.min() >= 0 and not feature.is_date:
        for shape in f"log({x})", f"sqrt({x})":
            if distinct > 3:  # through three values, any added curve gives the square's fit
                yield formula.with_terms([shape])
            yield formula.with_terms([shape], own)
    if distinct <= MOST_VALUES_AS_LEVELS and not feature.is_date:
        yield formula.with_terms([f"C({x})"], own)
    steps = [term for term in own if ">" in term]
    for df in 4, 7, 12:
        if df * 8 <= len(feature.values):
            yield formula.with_terms([f"cr({x}, df={df})", *steps], own)


def _own_terms(formula: Formula, name: Hashable) -> list[str]:
    return [term for term in formula.terms if formula.columns_in(term) == [name]]


def _strongest(now: TableFit) -> list[Feature]:
    """The features that are numbers, those most like the fitted values first."""
    residuals = now.diagnosis.residuals
    numbers = [feature for feature in residuals.features if not feature.is_grouping]
    return sorted(numbers, key=lambda feature: -abs(feature.standardised @ residuals.fitted))


def _column_of(now: TableFit, name: str) -> Hashable:
    """The diagnosis knows a column by its name as text."""
    names = [feature.name for feature in now.diagnosis.residuals.features]
    return now.formula.features[names.index(name)] if name in names else name


def _helpful(now: TableFit, results: list[TableFit], fault: str, most: int) -> list[TableFit]:
    """Of those that fit best for their size, the first few that really lessen the fault."""
    better = [result for result in results if result.model.aic < now.model.aic - LEAST_GAIN]
    better.sort(key=lambda result: np.float32(result.model.bic - now.model.bic))
    whole, partial = list[TableFit](), list[TableFit]()
    # Transforms seldom mend a shape wholly, so they must not crowd out the terms.
    transforms = [each for each in better if each.formula.response != now.formula.response]
    for result in [each for each in better if each not in transforms[2:]][:MOST_DIAGNOSED]:
        gains = [now.model.aic - each.model.aic for each in [result, *whole]]
        if len(whole) == most or gains[0] < max(gains) / 2:
            break
        if _lessens(now, result, fault):
            # For the shape, the best first step may well leave a second to take.
            is_whole = fault == "linearity" or fault not in result.diagnosis.violations
            (whole if is_whole else partial).append(result)
    return [*whole, *partial][:most]


def _lessens(now: TableFit, result: TableFit, fault: str) -> bool:
    before, after = now.diagnosis, result.diagnosis
    is_transformed = result.formula.response != now.formula.response
    earlier = list(THRESHOLDS)[: list(THRESHOLDS).index(fault)]
    # A term or weights can only uncover another fault, but a transform can cause one.
    if is_transformed and fault != "linearity" and after.violations - before.violations:
        return False
    if fault not in after.violations:
        found = after.findings[fault]
        return isinstance(found, Tested) or found.reason in {"exact fit", "only groups"}
    # A part of a cure is worth having only where it leads towards a whole one.
    if before.pile_up or after.violations.intersection(earlier):
        return False
    old, new = before.findings[fault], after.findings[fault]
    if isinstance(old, Nonlinearity):  # another missing term may now stand out, so go by the error
        first, second = now.held_out, result.held_out
        is_better = isinstance(first, str) or (
            not isinstance(second, str) and second.error < first.error
        )
        return is_better and not is_transformed
    least = 1 if isinstance(old, Heteroscedasticity) else 0  # whose size is a ratio
    old_size, new_size = (cast(float, cast(Tested, each).size) - least for each in (old, new))
    return new_size < SMALLER * old_size


# Changes to the standard errors


def _robust_errors(now: TableFit) -> list[Trial]:
    is_classical = now.settings.errors == "classical" and now.settings.groups is None
    if not is_classical or "homoscedasticity" not in now.diagnosis.violations:
        return []
    trials = _trial(now, "homoscedasticity", errors="robust")
    return [t for t in trials if np.abs(_widening(now, t.result) - 1).max() > LEAST_CORRECTION]


def _widening(now: TableFit, result: TableFit) -> np.ndarray:
    with np.errstate(all="ignore"):
        return np.asarray(result.model.fit.stderr / now.model.fit.stderr)


def _clustered_errors(now: TableFit) -> list[Trial]:
    """By the unused column whose groups have the most alike residuals, if it widens the errors."""
    used = {now.formula.target, *now.formula.features}
    if now.settings.groups is not None or now.settings.ridge:
        return []
    sample = sample_of(len(now.rows.complete))
    table = now.table.iloc[now.rows.positions[sample]]
    residuals = now.diagnosis.residuals.values[sample].reshape(len(table), -1).T  # by label
    likeness = {
        name: max(_likeness(each, column) for each in residuals)
        for name, column in table.items()
        if name not in used
    }
    best = max(likeness, key=likeness.__getitem__, default=None)
    if best is None or likeness[best] < LEAST_LIKENESS:
        return []
    target = now.rows.complete[now.formula.target].iloc[sample]
    if not now.rows.has_labels and _are_bands(table[best], target):
        return []
    trials = _trial(now, "groups", groups=best)
    return [t for t in trials if _widening(now, t.result).max() > LEAST_WIDENING]


def _are_bands(groups: pd.Series[Any], target: pd.Series[Any]) -> bool:
    """Groups that were cut from the target itself are bound to have similar residuals."""
    in_order = pd.factorize(groups)[0][np.argsort(target.to_numpy(float))]
    return bool(np.count_nonzero(np.diff(in_order)) == in_order.max())


def _likeness(residuals: np.ndarray, column: pd.Series[Any]) -> float:
    """The correlation of residuals within this column's groups, or 0 if it may be chance."""
    is_words = pd.api.types.is_string_dtype(column) or isinstance(column.dtype, pd.CategoricalDtype)
    if not (is_words or column.dtype.kind in "iu") or column.hasnans:
        return 0
    groups, labels = pd.factorize(column)
    count, rows = len(labels), len(groups)
    if not FEWEST_GROUPS <= count <= rows / 2:
        return 0
    if not is_words and np.median(np.diff(np.sort(labels))) > 1:
        return 0  # whole numbers that name groups run on, where measurements are scattered
    sizes = np.bincount(groups)
    means = np.bincount(groups, residuals) / sizes
    between = sizes @ (means - residuals.mean()) ** 2 / (count - 1)
    within = np.sum((residuals - means[groups]) ** 2) / (rows - count)
    if not within or fdtrc(count - 1, rows - count, between / within) > 1e-4:
        return 0
    return float((between - within) / (between + (rows / count - 1) * within))
