"""Score a model on a quarter of the rows that it has not seen, beside a model with no features."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lessonlib import maths
from lessonlib.models.linear import LinearFit
from lessonlib.models.logistic import LogisticFit

FEWEST_ROWS = 8


@dataclass(frozen=True)
class HeldOut:
    """`error` and `baseline` are RMSEs, or log losses for a target with two labels.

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


def hold_out(
    fitter: Callable[..., LinearFit | LogisticFit], rows: pd.DataFrame, ordered: bool
) -> HeldOut:
    """The target is the last column of `rows`. In time order, the latest rows are tested."""
    if len(rows) < FEWEST_ROWS:
        raise ValueError(f"A split takes at least {FEWEST_ROWS} rows.")
    shuffled = rows if ordered else rows.sample(frac=1, random_state=0)
    # Having passed for categories among all the rows, they must not be taken for IDs in a part.
    words = shuffled.iloc[:, :-1].select_dtypes(["str", "category"]).columns
    shuffled = shuffled.astype(dict.fromkeys(words, "category"))
    cut = len(rows) * 3 // 4
    train, test = shuffled.iloc[:cut], shuffled.iloc[cut:]
    for name in words:
        test = test[test[name].isin(train[name].unique())]
    if test.empty:
        raise ValueError("Each row held out has a category that the other rows lack.")
    fit, counts = (
        fitter(train.iloc[:, :-1], train.iloc[:, -1]),
        (cut, len(test), len(rows) - cut - len(test)),
    )
    features, known, actual = test.iloc[:, :-1], train.iloc[:, -1], test.iloc[:, -1]
    if isinstance(fit, LinearFit):
        guesses = fit.predict(features), known.to_numpy(float).mean()
        error, baseline = (maths.rmse(actual.to_numpy(float), guess) for guess in guesses)
        return HeldOut(*counts, error, baseline)
    y = (actual == fit.classes[1]).to_numpy(float)
    chances = fit.predict_proba(features), np.full(len(y), (known == fit.classes[1]).mean())
    error, baseline = (maths.log_loss(y, p) for p in chances)
    right, guessed = (float(np.mean((p >= 0.5) == y)) for p in chances)
    return HeldOut(*counts, error, baseline, right, guessed, int(min(y.sum(), (1 - y).sum())))
