"""Score a model on rows that it has not seen, beside a model with no features."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lessonlib import maths
from lessonlib.maths import Array
from lessonlib.models.classification import THRESHOLD, Classification, classify
from lessonlib.models.logistic import LogisticFit
from lessonlib.models.model import fit_model
from lessonlib.models.rows import Rows
from lessonlib.models.settings import Settings

FEWEST_ROWS, FOLDS = 8, 5

Split = tuple[np.ndarray, np.ndarray]  # whether each row is for training, and for testing


@dataclass(frozen=True)
class HeldOut:
    """`error` and `baseline` are RMSEs in the target's own units, or log losses for two labels.

    The baseline predicts the training rows' mean. `skipped` rows had a category that those lacked.
    """

    trained: int
    tested: int
    skipped: int
    error: float
    baseline: float
    accuracy: float | None = None
    baseline_accuracy: float | None = None
    rarer: int | None = None  # how many tested rows have the rarer label
    classification: Classification | None = None


def hold_out(settings: Settings, rows: Rows) -> HeldOut:
    """Test on a quarter of the rows. In time order, they are the latest."""
    turns = _turns(rows)
    is_training = turns < (turns.max() + 1) * 3 // 4
    actual, guesses, baseline = predict_unseen(settings, rows, (is_training, ~is_training))
    if not (is_known := ~np.isnan(guesses)).any():
        raise ValueError("Each row held out has a category that the other rows lack.")
    y, guesses = actual[is_known], guesses[is_known]
    counts = int(is_training.sum()), len(y), int(np.sum(~is_known))
    errors = loss(y, guesses, rows), loss(y, np.full(len(y), baseline), rows)
    if not rows.has_labels:
        return HeldOut(*counts, *errors)
    sorting, guessed = classify(y, guesses), float(np.mean((baseline >= THRESHOLD) == y))
    rarer = int(min(y.sum(), (1 - y).sum()))
    return HeldOut(*counts, *errors, sorting.accuracy, guessed, rarer, sorting)


def folds(rows: Rows) -> Iterator[Split]:
    """In time order, each fold is a stretch of the later half, predicted from all before it."""
    turns = _turns(rows)
    count = turns.max() + 1
    edges = np.unique(np.linspace(count // 2 if rows.ordered else 0, count, FOLDS + 1).astype(int))
    for start, stop in pairwise(edges):
        is_tested = (start <= turns) & (turns < stop)
        yield (turns < start if rows.ordered else ~is_tested), is_tested


def predict_unseen(settings: Settings, rows: Rows, split: Split) -> tuple[Array, Array, float]:
    """The tested rows' targets, their predictions, and the training rows' mean.

    A row with a category that the training rows lack is predicted as NaN.
    """
    train, test = (rows.subset(part) for part in split)
    model, target = fit_model(settings, train), settings.formula.target
    is_known, guesses = np.ones(len(test.complete), bool), np.full(len(test.complete), np.nan)
    encodings = model.fit._observed.features.encodings
    for name, encoding in zip(settings.formula.features, encodings, strict=True):
        if encoding.levels:
            is_known &= test.complete[name].isin(encoding.levels).to_numpy()
    if is_known.any():
        guesses[is_known] = model.predict(test.complete[is_known])
    known, actual = train.complete[target], test.complete[target]
    if isinstance(model.fit, LogisticFit):
        known, actual = known == model.fit.classes[1], actual == model.fit.classes[1]
    return actual.to_numpy(float), guesses, float(known.to_numpy(float).mean())


def loss(y: Array, guesses: Array, rows: Rows) -> float:
    return maths.log_loss(y, guesses) if rows.has_labels else maths.rmse(y, guesses)


def _turns(rows: Rows) -> np.ndarray:
    """Each row's place in the queue to be split. A group, or a row and its copies, share one."""
    if len(rows.complete) < FEWEST_ROWS:
        raise ValueError(f"A split takes at least {FEWEST_ROWS} rows.")
    units = rows.units
    if rows.ordered:
        return units
    return np.asarray(np.argsort(np.random.RandomState(0).permutation(units.max() + 1))[units])
