"""Logistic regression with standard errors."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lessonlib import maths
from lessonlib.data.inputs import Columns, read_labelled
from lessonlib.maths import Array
from lessonlib.models import sandwich
from lessonlib.models.fit import LabelFit, read_ridge
from lessonlib.models.newton import maximise_likelihood


@dataclass(frozen=True, eq=False, repr=False)
class LogisticFit(LabelFit):
    """A fitted logistic model. Its probabilities are those of `classes[1]`."""

    @property
    def fitted(self) -> Array:
        """The probability for each row that was fitted."""
        return maths.sigmoid(self._scores)

    @property
    def log_loss(self) -> float:
        """The mean over the rows that were fitted, with no penalty."""
        return maths.log_loss_of_scores(self._observed.y, self._scores)

    def predict_proba(self, X_new: ArrayLike) -> Array:
        """One probability for each new row."""
        return maths.sigmoid(self._solution.predict(self._new_rows(X_new)))

    def predict(self, X_new: ArrayLike, threshold: float = 0.5) -> np.ndarray:
        """A label for each new row: `classes[1]` where its probability reaches the threshold."""
        if not 0 <= threshold <= 1:
            raise ValueError(f"threshold must lie between 0 and 1, not {threshold!r}.")
        return np.asarray(np.take(self.classes, self.predict_proba(X_new) >= threshold))

    def confidence_interval(self, X_new: ArrayLike, level: float = 0.95) -> Array:
        """A (low, high) row for the probability at each new row, found on the scale of scores."""
        rows = self._new_rows(X_new)
        error = np.sqrt(self._variance_at(rows))
        return maths.sigmoid(self._interval(self._solution.predict(rows), error, level))

    @property
    def _scores(self) -> Array:
        return self._solution.predict(self._observed.features.values)


def fit_logistic(
    X: ArrayLike | Columns,
    y: ArrayLike,
    *,
    intercept: bool = True,
    ridge: float = 0,
    positive: Any = None,
    groups: ArrayLike | None = None,
) -> LogisticFit:
    """Fit the probability of one of y's two classes, by maximum likelihood.

    That class is `positive`, or else the later in order: 1, True or "yes". There is no penalty
    unless `ridge` is given, which is λ in (the summed log loss) + λ‖θ₁…θ_d‖². `groups` has a label
    for each row, and gives clustered standard errors.
    """
    ridge, observed = read_ridge(ridge), read_labelled(X, y, positive, intercept)
    fit = LogisticFit(observed, maximise_likelihood(observed, bool(intercept), ridge), ridge)
    if groups is None:
        return fit
    fit._require_errors("clustered errors")
    parts = fit._solution.whiten(observed.features.values), observed.y - fit.fitted
    return replace(fit, _sandwich=sandwich.clustered(*parts, groups, observed.features))
