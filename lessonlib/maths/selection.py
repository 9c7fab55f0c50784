"""Ways to choose among models: the F test, AIC and BIC, cross-validation and forward selection."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from lessonlib.maths.types import Array, floats, vector


def f_statistic(ss_small: float, ss_large: float, added: int, df_large: int) -> float:
    """What each added column takes off the sum of squares, over the larger model's s²."""
    return ((ss_small - ss_large) / added) / (ss_large / df_large)


def max_log_likelihood(ss: float, n: int) -> float:
    """The Gaussian log-likelihood of n residuals whose squares sum to `ss`, at σ² = ss / n."""
    return float(-n / 2 * (np.log(2 * np.pi * ss / n) + 1))


def aic(log_likelihood: float, k: int) -> float:
    """−2ℓ + 2k. The course's k counts the coefficients, intercept included, and leaves out σ."""
    return -2 * log_likelihood + 2 * k


def bic(log_likelihood: float, k: int, n: int) -> float:
    """−2ℓ + k log n, with k as for `aic`."""
    return float(-2 * log_likelihood + k * np.log(n))


def cross_validate(
    predict: Callable[[Array, Array, Array], ArrayLike],
    features: ArrayLike,
    y: ArrayLike,
    folds: int = 10,
) -> Array:
    """The held-out MSEs, with a row for each fold and a column for each candidate model.

    `predict(features, y, new)` fits the candidates, and gives a column of predictions for each.
    The rows are dealt to the folds in turn, like cards, so they should be in random order.
    """
    features, y = floats(features), vector(y)
    if len(features) != len(y):
        raise ValueError(f"The features have {len(features)} rows, but y has {len(y)}.")
    if not 2 <= folds <= len(y):
        raise ValueError(f"With {len(y)} rows, folds must be from 2 to {len(y)}, not {folds}.")
    errors = []
    for fold in range(folds):
        out = np.arange(len(y)) % folds == fold
        y_hat = np.column_stack([floats(predict(features[~out], y[~out], features[out]))])
        if len(y_hat) != out.sum():
            raise ValueError("predict must give one row of predictions for each new row.")
        errors.append(np.mean((y[out, np.newaxis] - y_hat) ** 2, axis=0))
    return np.array(errors)


def mean_and_standard_error(errors: ArrayLike) -> tuple[Array, Array]:
    """Of each candidate's error, over the folds. They share training rows, so the SE is rough."""
    errors = floats(errors)
    return errors.mean(axis=0), errors.std(axis=0, ddof=1) / np.sqrt(len(errors))


def one_standard_error(errors: ArrayLike) -> int:
    """The first column within one standard error of the best. Put the simplest model first."""
    mean, standard_error = mean_and_standard_error(errors)
    best = mean.argmin()
    return int(np.flatnonzero(mean <= mean[best] + standard_error[best])[0])


def forward_selection(features: ArrayLike, y: ArrayLike, steps: int) -> list[int]:
    """From the intercept alone, add the column that most lowers SS_res, `steps` times over."""
    # Of each column, keep only what the model so far cannot predict. At first that is its spread.
    left = floats(features) - floats(features).mean(axis=0)
    y, negligible = vector(y) - vector(y).mean(), 1e-20 * np.sum(floats(features) ** 2, axis=0)
    chosen: list[int] = []
    for _ in range(steps):
        sizes = np.sum(left**2, axis=0)
        useful = np.flatnonzero(sizes > negligible)
        if not len(useful):
            raise ValueError(f"Only {len(chosen)} of the columns can be added. Take fewer steps.")
        best = useful[np.argmax((y @ left)[useful] ** 2 / sizes[useful])]
        left = left - np.outer(left[:, best], left[:, best] @ left / sizes[best])
        chosen.append(int(best))
    return chosen
