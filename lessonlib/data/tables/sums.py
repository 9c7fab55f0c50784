"""How well a row's figures agree with the sums, means and so on of the rows above it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lessonlib.maths import Array

EQUAL, NEAR = 0.001, 0.02  # allowing for rounding; and near enough to ask

_STATISTICS: dict[str, Callable[[Array], Any]] = {
    "sum": np.sum,
    "sum or mean": lambda x: [x.sum(), x.mean()],
    "spread": lambda x: [x.std(ddof=1), x.std()],
    "error": lambda x: x.std(ddof=1) / np.sqrt(len(x)),
    "variance": lambda x: [x.var(ddof=1), x.var()],
    "median": np.median,
    "least": np.min,
    "most": np.max,
    "count": len,
}


def errors(statistic: str, above: Array, row: Array) -> Array:
    """How far, in proportion, each figure in a row is from that statistic of its column."""
    return np.array([_error(_STATISTICS[statistic](x), figure) for x, figure in _pairs(above, row)])


def odds_of_sum(above: Array, row: Array) -> float:
    """Roughly, the odds against a row of data being the sum of the others by chance."""
    odds = [_odds(x[x != 0], figure) for x, figure in _pairs(above, row)]
    # Each column that does not add up was another chance of a coincidence.
    return float(np.prod(np.sort(odds)[-5:]) / (1 + odds.count(1)) ** 2)


def _pairs(above: Array, row: Array) -> list[tuple[Array, float]]:
    columns = ((above[:, j], float(row[j])) for j in np.flatnonzero(np.isfinite(row)))
    return [(x, figure) for each, figure in columns if len(x := each[np.isfinite(each)]) > 1]


def _error(expected: Any, figure: float) -> float:
    miss = np.abs(np.asarray(expected) - figure).min()
    places = len(np.format_float_positional(figure).partition(".")[2])
    if not figure:
        return np.inf  # which a column of zeros would always match
    is_rounded = miss <= 0.51 * 10.0**-places and abs(figure) >= 10.0 ** (1 - places)
    return 0 if is_rounded else float(miss / abs(figure))


def _odds(terms: Array, figure: float) -> float:
    miss = abs(terms.sum() - figure)
    if len(terms) < 2 or miss >= EQUAL * abs(figure):
        return 1
    if abs(terms[:-1].sum() - terms[-1]) < 10 * EQUAL * abs(terms[-1]) and len(terms) > 4:
        return 1  # a series that doubles
    scale = min(1e6, 1e15 / np.abs(terms).max())
    step = max(1, np.gcd.reduce(np.round(terms * scale).astype(np.int64))) / scale
    if miss > step * np.sqrt(len(terms)):  # more than rounding explains
        return 1
    # A sum could have had this many values, and with one sign it is seldom as small as a term.
    values = np.linalg.norm(terms) / (step + 2 * miss)
    is_one_sign = (terms > 0).all() or (terms < 0).all()
    return float(values * 2.0 ** (min(len(terms) - 1, 30) * is_one_sign))
