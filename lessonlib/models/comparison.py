"""Set analyses side by side, refitted to the same rows and scored on the same folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import null_space
from scipy.special import chdtrc

from lessonlib.maths import Array
from lessonlib.models.analysis import TableFit
from lessonlib.models.fit import JointTest
from lessonlib.models.holdout import folds, loss, predict_unseen, require_some
from lessonlib.models.model import fit_model
from lessonlib.models.rows import Rows


class NestedTest(NamedTuple):
    """Of the terms that one model adds to another. They are counted from 0."""

    smaller: int
    larger: int
    test: JointTest


class CrossValidation(NamedTuple):
    """`errors` has each model's RMSE or log loss. `margins` are about two standard errors of its
    difference from the first's. `tested` is how many rows every model could predict.
    """

    errors: Array
    margins: Array
    baseline: float
    tested: int


@dataclass(frozen=True, eq=False, repr=False)
class SideBySide:
    """`scores` is the reason, where there are none. `left_out` rows were not in every analysis."""

    results: list[TableFit]
    left_out: int
    scores: CrossValidation | str
    tests: list[NestedTest]


def set_side_by_side(analyses: Sequence[TableFit]) -> SideBySide:
    shared, left_out = _shared_rows(analyses)
    results = [
        TableFit.of(a.table, a.settings, rows) for a, rows in zip(analyses, shared, strict=True)
    ]
    classes = {result.model.fit._observed.classes for result in results}
    if len(classes) > 1:
        raise ValueError("These analyses model different labels. Give each the same positive=.")
    try:
        scores: CrossValidation | str = _cross_validate(results)
    except ValueError as reason:
        scores = str(reason)
    by_size = sorted(range(len(results)), key=lambda j: len(results[j].model.fit.terms))
    tests = [
        NestedTest(j, k, test)
        for j, k in combinations(by_size, 2)
        if (test := _nested_test(results[j], results[k]))
    ]
    return SideBySide(results, left_out, scores, tests)


def _shared_rows(analyses: Sequence[TableFit]) -> tuple[list[Rows], int]:
    """Rows pair by label or, if labels repeat, by position."""
    by_label = all(each.table.index.is_unique for each in analyses)
    keys = [a.rows.complete.index if by_label else pd.Index(a.rows.positions) for a in analyses]
    # One that keeps to time order, or keeps groups whole, sets the order for them all.
    leader = max(range(len(keys)), key=lambda j: analyses[j].rows.ordered)
    shared = keys[leader][np.all([keys[leader].isin(key) for key in keys], axis=0)]
    rows = [a.rows.subset(key.get_indexer(shared)) for a, key in zip(analyses, keys, strict=True)]
    targets = [each.complete[a.formula.target] for a, each in zip(analyses, rows, strict=True)]
    if shared.empty or any(not np.array_equal(target, targets[0]) for target in targets):
        raise ValueError(
            "To be compared, analyses need the same target and label, in rows of the same table. "
            'For a log of the target, use a formula, as in formula="log(y) ~ x".'
        )
    every_key = {*np.concatenate([np.asarray(key, object) for key in keys])}
    return [*map(_with_own_labels, rows)], len(every_key) - len(shared)


def _with_own_labels(rows: Rows) -> Rows:
    """Without any label that only rows left out had, so that all number their labels alike."""
    if not rows.has_several_labels:
        return rows
    complete, target = rows.complete.copy(), rows.complete.columns[-1]
    complete[target] = complete[target].cat.remove_unused_categories()
    return replace(rows, complete=complete)


def _cross_validate(results: list[TableFit]) -> CrossValidation:
    coarsest = min((result.rows for result in results), key=lambda rows: rows.units.max())
    rows = replace(coarsest, ordered=any(result.rows.ordered for result in results))
    targets, guesses, units, known = [], [], [], []
    for split in folds(rows):
        unseen = [predict_unseen(result.settings, result.rows, split) for result in results]
        targets.append(unseen[0].actual)
        guesses.append([unseen[0].baseline, *(each.guesses for each in unseen)])
        units.append(rows.units[split[1]])
        known.append(np.all([each.is_known for each in unseen], axis=0))
    is_known = require_some(np.concatenate(known))
    y, predicted = np.concatenate(targets)[is_known], np.hstack(guesses)[:, is_known]
    baseline, *errors = (loss(y, each, rows) for each in predicted)
    margins = _margins(y, predicted[1:], np.concatenate(units)[is_known], rows)
    if not rows.has_labels:  # from squared errors to their roots
        margins = margins / np.maximum(np.add(errors, errors[0]), 1e-300)
    return CrossValidation(np.array(errors), margins, baseline, len(y))


def _margins(y: Array, predicted: Array, units: np.ndarray, rows: Rows) -> Array:
    """Two standard errors of each model's mean loss less the first's, by group if there are any."""
    with np.errstate(all="ignore"):
        if rows.has_several_labels:
            given = predicted[:, np.arange(len(y)), y.astype(int)]
        else:
            given = np.where(y == 1, predicted, 1 - predicted)
        losses = -np.log(np.maximum(given, 1e-300)) if rows.has_labels else (y - predicted) ** 2
        gaps = losses - losses[0]
        totals = np.array([np.bincount(units, gap - gap.mean()) for gap in gaps])
    return np.asarray(2 * np.linalg.norm(totals, axis=1) / len(y))


def _nested_test(smaller: TableFit, larger: TableFit) -> JointTest | None:
    """One is nested in the other if the larger can make every prediction that the smaller can."""
    small, large = smaller.model.fit, larger.model.fit
    is_alike = np.array_equal(small._observed.y, large._observed.y)
    if not is_alike or len(small.terms) == len(large.terms) or small.ridge or large.ridge:
        return None
    inner, outer = (fit._solution.whiten(fit._observed.features.values).T for fit in (small, large))
    mixtures = np.linalg.lstsq(outer, inner)[0]
    if np.abs(outer @ mixtures - inner).max() > 1e-6 * np.abs(inner).max():
        return None
    if small._sandwich and not large._sandwich:  # the test must allow for what either allows for
        settings = replace(larger.settings, errors=smaller.settings.errors)
        large = fit_model(settings, replace(larger.rows, groups=smaller.rows.groups)).fit
    if larger.rows.has_labels and not large._sandwich:
        gain = max(2 * (larger.model.log_likelihood - smaller.model.log_likelihood), 0)
        df = large.theta.size - small.theta.size
        return JointTest("χ²", gain, df, float(chdtrc(df, gain)))
    # With classical errors and no weights, this is the usual F test.
    return large._wald_test(null_space(mixtures.T).T @ np.linalg.inv(large._solution.factor))
