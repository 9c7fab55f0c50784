"""Score a model on rows that it has not seen, beside a model with no features."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from lessonlib import maths
from lessonlib.maths import Array
from lessonlib.maths.multiclass import cross_entropy
from lessonlib.models.classification import THRESHOLD, Classification, Confusion, classify, confuse
from lessonlib.models.logistic import LogisticFit
from lessonlib.models.model import fit_model
from lessonlib.models.rows import Rows
from lessonlib.models.settings import Settings
from lessonlib.models.softmax import SoftmaxFit, one_hot

FEWEST_ROWS, FOLDS = 8, 5

Split = tuple[np.ndarray, np.ndarray]  # whether each row is for training, and for testing


@dataclass(frozen=True)
class HeldOut:
    """`error` and `baseline` are RMSEs in the target's own units, or log losses for labels.

    The baseline predicts the training rows' mean, or each label's share of them. `skipped` rows had
    a category or a label that those lacked.
    """

    trained: int
    tested: int
    skipped: int
    error: float
    baseline: float
    accuracy: float | None = None
    baseline_accuracy: float | None = None
    rarer: int | None = None  # how many tested rows have the rarest label
    classification: Classification | Confusion | None = None
    unseen_labels: tuple[Any, ...] = ()  # which no training row has


class Unseen(NamedTuple):
    """The tested rows' targets, and two predictions of them. A label is its place in the classes.

    The model's is NaN for a row with a category or a label that the training rows lack.
    """

    actual: Array
    guesses: Array
    baseline: Array

    @property
    def is_known(self) -> np.ndarray:
        return ~np.isnan(self.guesses.reshape(len(self.actual), -1)[:, 0])


def hold_out(settings: Settings, rows: Rows) -> HeldOut:
    """Test on a quarter of the rows. In time order, they are the latest."""
    turns = _turns(rows)
    is_training = turns < (turns.max() + 1) * 3 // 4
    unseen = predict_unseen(settings, rows, (is_training, ~is_training))
    y, guesses, baseline = (each[require_some(unseen.is_known)] for each in unseen)
    counts = int(is_training.sum()), len(y), len(unseen.actual) - len(y)
    errors = loss(y, guesses, rows), loss(y, baseline, rows)
    if not rows.has_labels:
        return HeldOut(*counts, *errors)
    if rows.has_several_labels:
        classes = rows.labels
        confusion, guessed = confuse(y, guesses, classes), confuse(y, baseline, classes).accuracy
        rarest = int(confusion.confusion_matrix.sum(axis=1).min())
        lacked = tuple(classes[k] for k in np.flatnonzero(baseline[0] == 0))
        return HeldOut(*counts, *errors, confusion.accuracy, guessed, rarest, confusion, lacked)
    sorting, guessed = classify(y, guesses), float(np.mean((baseline >= THRESHOLD) == y))
    rarer = int(min(y.sum(), (1 - y).sum()))
    return HeldOut(*counts, *errors, sorting.accuracy, guessed, rarer, sorting)


def require_some(is_known: np.ndarray) -> np.ndarray:
    if not is_known.any():
        raise ValueError("Each row held out has a category that the other rows lack.")
    return is_known


def folds(rows: Rows) -> Iterator[Split]:
    """In time order, each fold is a stretch of the later half, predicted from all before it."""
    turns = _turns(rows)
    count = turns.max() + 1
    edges = np.unique(np.linspace(count // 2 if rows.ordered else 0, count, FOLDS + 1).astype(int))
    for start, stop in pairwise(edges):
        is_tested = (start <= turns) & (turns < stop)
        yield (turns < start if rows.ordered else ~is_tested), is_tested


def predict_unseen(settings: Settings, rows: Rows, split: Split) -> Unseen:
    train, test = (rows.subset(part) for part in split)
    model, target = fit_model(settings, train), settings.formula.target
    is_known = np.ones(len(test.complete), bool)
    encodings = model.fit._observed.features.encodings
    for name, encoding in zip(settings.formula.features, encodings, strict=True):
        if encoding.levels:
            is_known &= test.complete[name].isin(encoding.levels).to_numpy()
    known, actual = train.complete[target], test.complete[target]
    if isinstance(model.fit, SoftmaxFit):
        is_known &= actual.isin(model.fit.classes).to_numpy()
        known, actual = known.cat.codes, actual.cat.codes
        mean = np.bincount(known, minlength=len(rows.labels)) / len(known)
    else:
        if isinstance(model.fit, LogisticFit):
            known, actual = known == model.fit.classes[1], actual == model.fit.classes[1]
        mean = known.to_numpy(float).mean()
    baseline = np.full((len(actual), *mean.shape), mean)
    guesses = np.zeros_like(baseline)
    guesses[~is_known] = np.nan
    if is_known.any():
        # A label that the training rows lack keeps its probability of 0.
        cells = np.outer(is_known, mean > 0) if rows.has_several_labels else is_known
        guesses[cells] = model.predict(test.complete[is_known]).ravel()
    return Unseen(actual.to_numpy(float), guesses, baseline)


def loss(y: Array, guesses: Array, rows: Rows) -> float:
    if rows.has_several_labels:
        return cross_entropy(one_hot(y, guesses.shape[1]), guesses)
    return maths.log_loss(y, guesses) if rows.has_labels else maths.rmse(y, guesses)


def _turns(rows: Rows) -> np.ndarray:
    """Each row's place in the queue to be split. A group, or a row and its copies, share one."""
    if len(rows.complete) < FEWEST_ROWS:
        raise ValueError(f"A split takes at least {FEWEST_ROWS} rows.")
    units = rows.units
    if rows.ordered:
        return units
    return np.asarray(np.argsort(np.random.RandomState(0).permutation(units.max() + 1))[units])
