"""How well probabilities sort rows into labels."""

from typing import Any, NamedTuple

import numpy as np
lazy from scipy.stats import rankdata

from lessonlib.maths import Array

THRESHOLD = 0.5


class Classification(NamedTuple):
    """The confusion matrix at a threshold of 0.5, and the AUC. A share of nothing is NaN."""

    true_negatives: int
    false_positives: int
    false_negatives: int
    true_positives: int
    auc: float

    @property
    def confusion_matrix(self) -> np.ndarray:
        """A row for each true label, and a column for each prediction, the positive one last."""
        return np.reshape(self[:4], (2, 2))

    @property
    def accuracy(self) -> float:
        return _share(self.true_negatives + self.true_positives, int(sum(self[:4])))

    @property
    def recall(self) -> float:
        return _share(self.true_positives, self.true_positives + self.false_negatives)

    @property
    def precision(self) -> float:
        return _share(self.true_positives, self.true_positives + self.false_positives)


class Confusion(NamedTuple):
    """For several labels: how many rows of each were given each, as their likeliest."""

    classes: tuple[Any, ...]
    counts: tuple[tuple[int, ...], ...]

    @property
    def confusion_matrix(self) -> np.ndarray:
        """A row for each true label, and a column for each prediction."""
        return np.array(self.counts)

    @property
    def accuracy(self) -> float:
        return _share(self.confusion_matrix.trace(), self.confusion_matrix.sum())

    @property
    def recall(self) -> Array:
        """For each label, the share of its rows that were found."""
        return self._right_of(self.confusion_matrix.sum(axis=1))

    @property
    def precision(self) -> Array:
        """For each label, the share of the rows given it that really have it."""
        return self._right_of(self.confusion_matrix.sum(axis=0))

    def _right_of(self, totals: np.ndarray) -> Array:
        return np.array([*map(_share, self.confusion_matrix.diagonal(), totals, strict=True)])


def confuse(y: Array, P: Array, classes: tuple[Any, ...]) -> Confusion:
    """y is each row's place in `classes`."""
    size = len(classes)
    counts = np.bincount(size * y.astype(int) + P.argmax(axis=1), minlength=size**2)
    return Confusion(classes, tuple(map(tuple, counts.reshape(size, size).tolist())))


def classify(y: Array, p: Array) -> Classification:
    counts = np.bincount((2 * y + (p >= THRESHOLD)).astype(int), minlength=4).tolist()
    ones = int(y.sum())
    # The AUC is the share of pairs, one row of each label, that are put in the right order.
    right_pairs = rankdata(p)[y == 1].sum() - ones * (ones + 1) / 2
    return Classification(*counts, auc=_share(right_pairs, ones * (len(y) - ones)))  # type: ignore[misc]


def _share(part: float, whole: int) -> float:
    return float(part / whole) if whole else np.nan
