"""Rows with too much say."""

from collections.abc import Hashable

import numpy as np

from lessonlib import maths
from lessonlib.data.inputs import Columns
from lessonlib.maths import Array
from lessonlib.models.diagnosis.regression import Regression
from lessonlib.models.diagnosis.results import InfluentialRow, Residuals

MOST_ROWS = 3
LARGE_DISTANCE = 0.5


def cooks_distances(model: Regression) -> Array:
    """As a plain fit gives them: NaN for a row without which the model could not be fitted."""
    leverage = np.full(len(model.residuals), np.nan)
    leverage[model.free] = model.leverage[model.free]
    return maths.cooks_distance(model.residuals, leverage, max(len(model.basis), 1))


def labels_of(positions: np.ndarray, columns: Columns) -> list[Hashable]:
    return list((positions if columns.rows is None else columns.rows[positions]).tolist())


def most_influential(shown: Residuals, columns: Columns) -> tuple[InfluentialRow, ...]:
    """The few largest distances above 4/n, after any rows of leverage 1."""
    distances, leverage = shown.cooks_distance, shown.leverage
    if distances is None or leverage is None:
        return ()
    alone, above = (
        np.flatnonzero(np.isnan(distances)),
        np.flatnonzero(distances > 4 / len(distances)),
    )
    # Single precision makes ties exact, so that every machine lists the same rows.
    largest = above[np.argsort(-distances[above].astype(np.float32), kind="stable")]
    chosen = np.append(alone[:MOST_ROWS], largest[:MOST_ROWS])
    labels = labels_of(chosen, columns)
    sizes = np.nan_to_num(distances[chosen], nan=np.inf).tolist()
    return tuple(map(InfluentialRow, labels, chosen.tolist(), sizes, leverage[chosen].tolist()))
