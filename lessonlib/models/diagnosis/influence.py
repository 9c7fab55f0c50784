"""Rows with too much say in the fit, and outlying values."""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from lessonlib import maths
from lessonlib.data.inputs import Columns
from lessonlib.maths import Array
from lessonlib.models.diagnosis.features import Feature, sample_of
from lessonlib.models.diagnosis.odd_values import find_codes
from lessonlib.models.diagnosis.regression import Regression

MAX_INFLUENTIAL_ROWS = 3
LARGE_DISTANCE = 0.5
OUTLIER_WIDTHS = 5  # how far beyond a column's middle 90%, in widths of that middle
MIN_ROWS_FOR_OUTLIERS = 20


class InfluentialRow(NamedTuple):
    """`cooks_distance` is infinite for a row without which the model could not be fitted."""

    label: Hashable
    position: int
    cooks_distance: float
    leverage: float


class Outliers(NamedTuple):
    """`label` and `value` are the furthest of `rows` outliers. `middle` bounds the middle 90%.

    If the value `is_code`, all those rows have it, and `middle` bounds the ordinary values.
    """

    feature: Feature
    label: Hashable
    value: float
    rows: int
    middle: tuple[float, float]
    is_code: bool = False


def cooks_distances(model: Regression) -> Array:
    """As a plain fit gives them: NaN for a row without which the model could not be fitted."""
    leverage = np.full(len(model.residuals), np.nan)
    leverage[model.informative] = model.leverage[model.informative]
    return maths.cooks_distance(model.residuals, leverage, max(len(model.basis), 1))


def most_influential(
    distances: Array | None, leverage: Array | None, columns: Columns
) -> Iterator[InfluentialRow]:
    """The first few rows of leverage 1, and then the few largest distances above 4/n."""
    if distances is None or leverage is None:
        return
    for row in np.flatnonzero(np.isnan(distances))[:MAX_INFLUENTIAL_ROWS]:
        yield InfluentialRow(_label(row, columns), int(row), np.inf, float(leverage[row]))
    above = np.flatnonzero(distances > 4 / len(distances))
    # Single precision makes ties exact, so that every machine lists the same rows.
    largest = above[np.argsort(-distances[above].astype(np.float32), kind="stable")]
    for row in largest[:MAX_INFLUENTIAL_ROWS]:
        distance = float(distances[row])
        yield InfluentialRow(_label(row, columns), int(row), distance, float(leverage[row]))


def find_outliers(features: Iterable[Feature], columns: Columns) -> Iterator[Outliers]:
    """Values far beyond the rest of their column, such as a typing slip or −999 for missing.

    Several such rows hide one another from Cook's distance, which leaves out only one at a time.
    """
    for feature in features:
        x = feature.values
        if feature.is_grouping or len(x) < MIN_ROWS_FOR_OUTLIERS:
            continue
        if not feature.is_date and (codes := find_codes(x)):
            for value, count, *rest in codes:
                label = _label(np.argmax(x == value), columns)
                yield Outliers(feature, label, value, count, (rest[0], rest[1]), is_code=True)
            continue
        low, high = np.quantile(x[sample_of(len(x))], [0.05, 0.95], method="nearest").tolist()
        limit = OUTLIER_WIDTHS * (high - low)
        if 0 < limit < max(low - x.min(), x.max() - high):
            beyond = np.maximum(low - x, x - high)
            row, count = np.argmax(beyond), int(np.sum(beyond > limit))
            yield Outliers(feature, _label(row, columns), float(x[row]), count, (low, high))


def _label(row: np.intp, columns: Columns) -> Hashable:
    label: Hashable = int(row) if columns.rows is None else columns.rows[[int(row)]].tolist()[0]
    return label
