"""Softmax regression, for a target with several labels."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import logsumexp

from lessonlib import maths
from lessonlib.data.inputs import Columns, Observations
from lessonlib.maths import Array
from lessonlib.maths.multiclass import cross_entropy, softmax
from lessonlib.maths.types import floats
from lessonlib.models import sandwich
from lessonlib.models.fit import JointTest, LabelFit
from lessonlib.models.newton import Point, minimise
from lessonlib.models.solver import row_blocks, solve

MOST_COEFFICIENTS = 1000  # the time of a step grows with their square


@dataclass(frozen=True, eq=False, repr=False)
class SoftmaxFit(LabelFit):
    """`theta` has a column for each class but the first, and gives its log odds against the first.

    The solution's factor is only a basis for the terms. For `_root` R, the covariance in that basis
    is RRᵀ, with one class's coefficients after another's.
    """

    _root: Array

    @property
    def fitted(self) -> Array:
        """For each row that was fitted, the probability of each class."""
        return softmax(self._scores_at(self._observed.features.values))

    @property
    def log_loss(self) -> float:
        """The mean over the rows that were fitted, with no penalty."""
        return cross_entropy(self._one_hot, self.fitted)

    @property
    def stderr(self) -> Array:
        factor = self._by_class(self._solution.from_origin(self._solution.factor))
        errors = np.linalg.norm(factor @ self._error_root, axis=1)
        return np.reshape(errors, self.theta.shape, order="F")

    def predict_proba(self, X_new: ArrayLike) -> Array:
        """For each new row, the probability of each class."""
        return softmax(self._scores_at(self._new_rows(X_new)))

    def predict(self, X_new: ArrayLike) -> np.ndarray:
        """The likeliest class for each new row."""
        return np.asarray(pd.Series(self.classes).iloc[self.predict_proba(X_new).argmax(axis=1)])

    def confidence_interval(self, X_new: ArrayLike, level: float = 0.95) -> Array:
        """For each new row and each class, a (low, high) pair for its probability."""
        return self._bounds_at(self._new_rows(X_new), level)

    @property
    def _one_hot(self) -> Array:
        return one_hot(self._observed.y, len(self.classes))

    @property
    def _table_index(self) -> pd.Index[Any]:
        pairs = [(label, term) for label in self.classes[1:] for term in self.terms]
        return pd.MultiIndex.from_tuples(pairs)

    def _scores_at(self, rows: Array) -> Array:
        return _with_first(self._solution.predict(rows))

    def _bounds_at(self, rows: Array, level: float) -> Array:
        """By the delta method on each class's log odds against all the rest, as for two labels."""
        scores, whitened, bounds = self._scores_at(rows), self._solution.whiten(rows), []
        root = self._root @ self._error_root
        for is_own in np.eye(len(self.classes), dtype=bool):
            rest = np.where(is_own, -np.inf, scores)
            slopes = _products((is_own - softmax(rest)).T[1:], whitened)
            log_odds = scores[:, is_own][:, 0] - logsumexp(rest, axis=1)
            bounds.append(self._interval(log_odds, np.linalg.norm(root.T @ slopes, axis=0), level))
        return maths.sigmoid(np.stack(bounds, axis=1))

    def _by_class(self, factor: Array) -> Array:
        """From rows of a factor over the terms, to those rows for each class in turn."""
        return np.asarray(np.kron(np.eye(len(self.classes) - 1), factor) @ self._root)

    def _wald_test(self, contrasts: Array) -> JointTest:
        """For every class at once."""
        estimates = np.ravel(contrasts @ self._solution.coefficients, order="F")
        return self._test_of(estimates, self._by_class(contrasts @ self._solution.factor))


def fit_softmax(
    features: Columns,
    target: pd.Series[Any],
    *,
    intercept: bool = True,
    ridge: float = 0,
    groups: ArrayLike | None = None,
) -> SoftmaxFit:
    """Fit the probability of each category that occurs in `target`, by maximum likelihood.

    `ridge` penalises every class's slopes alike, measured from their mean over the classes, so it
    does not matter which comes first.
    """
    labels = target.cat.remove_unused_categories().cat
    y, classes = floats(labels.codes), tuple(labels.categories.tolist())
    observed = Observations(features, y, str(target.name), classes)
    x, others = features.values, len(classes) - 1
    _require_a_fair_size(observed, x.shape[1] + intercept)
    # As for two labels, least squares checks the columns and gives a basis.
    linear = solve(features, 0 * y, None, intercept, 8 * ridge)[0]
    basis, Y = linear.factor, one_hot(y, len(classes))
    blocks = [(linear.whiten(x[rows]), Y[rows]) for rows in row_blocks(len(x), len(basis) * others)]
    slopes = basis[intercept:].T @ basis[intercept:]
    evaluate = partial(
        _evaluate, blocks, ridge * np.kron(np.eye(others) - 1 / len(classes), slopes)
    )

    start = np.zeros((others, len(basis)))
    if intercept:  # each class's share
        start[:, 0] = np.log(Y.sum(axis=0)[1:] / Y[:, 0].sum()) / basis[0, 0]
    theta, root = minimise(evaluate, evaluate(start.ravel()), observed, intercept, ridge)
    solution = replace(linear, coefficients=basis @ theta.reshape(others, -1).T)
    fit = SoftmaxFit(observed, solution, ridge, root)
    if groups is None:
        return fit
    gradients = root.T @ _products((Y - fit.fitted).T[1:], solution.whiten(x))
    return replace(fit, _sandwich=sandwich.clustered(gradients, np.ones(len(y)), groups, features))


def one_hot(y: Array, count: int) -> Array:
    return np.equal.outer(np.arange(count), y).T.astype(np.float64)


def _require_a_fair_size(observed: Observations, terms: int) -> None:
    name, classes = observed.target, observed.classes
    if len(classes) < 2:
        raise ValueError(f"A fit needs two labels or more, but {name!r} has only {classes[0]!r}.")
    if (count := terms * (len(classes) - 1)) > MOST_COEFFICIENTS:
        raise ValueError(
            f"{len(classes)} labels and {terms:,} terms make {count:,} coefficients, and the limit "
            f"is {MOST_COEFFICIENTS:,}. Use fewer features, or merge some labels or levels."
        )


def _with_first(scores: Array) -> Array:
    """From a row of scores for each later class, to a column for every class. The first's is 0."""
    return np.vstack([np.zeros(scores.shape[1]), scores]).T


def _products(by_class: Array, by_term: Array) -> Array:
    """Each row of the first times each row of the second."""
    return (by_class[:, np.newaxis] * by_term).reshape(-1, by_term.shape[1])


def _evaluate(blocks: list[tuple[Array, Array]], penalty: Array, theta: Array) -> Point:
    """Each block has some rows as columns, and their one-hot labels."""
    loss, gradient, hessian = theta @ penalty @ theta, 2 * penalty @ theta, 2 * penalty
    width, worst = len(blocks[0][0]), np.inf
    own = np.zeros((len(theta), width))
    for block, Y in blocks:
        P = softmax(_with_first(theta.reshape(-1, width) @ block))
        given = np.maximum(np.sum(P * Y, axis=1), 1e-300)
        loss -= np.log(given).sum()
        worst = min(worst, given.min() - 0.5)
        gradient += np.ravel((P - Y).T[1:] @ block.T)
        # Classes j and k have the weight −pⱼpₖ, and a class with itself has pₖ more.
        weighted = _products(P.T[1:], block)
        hessian -= weighted @ weighted.T
        own += weighted @ block.T
    for start in range(0, len(theta), width):
        hessian[start : start + width, start : start + width] += own[start : start + width]
    return Point(theta, float(loss), gradient, hessian, worst)
