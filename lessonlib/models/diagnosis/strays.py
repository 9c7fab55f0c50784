"""Values far beyond the rest of their column, such as a slip of the finger or −999 for missing.

Several such rows hide one another from Cook's distance, which leaves out only one at a time.
"""

from collections.abc import Iterable

import numpy as np

from lessonlib.data.inputs import Columns
from lessonlib.models.diagnosis.features import Feature, sample_of
from lessonlib.models.diagnosis.influence import labels_of
from lessonlib.models.diagnosis.results import Stray

FAR = 5  # times the width of the middle 90%
FEWEST_ROWS = 20


def far_values(features: Iterable[Feature], columns: Columns) -> tuple[Stray, ...]:
    strays = []
    for feature in features:
        x = feature.values
        if feature.is_grouping or len(x) < FEWEST_ROWS:
            continue
        low, high = np.quantile(x[sample_of(len(x))], [0.05, 0.95], method="nearest")
        if low == high or max(low - x.min(), x.max() - high) <= FAR * (high - low):
            continue
        beyond = np.maximum(low - x, x - high)
        row, count = int(np.argmax(beyond)), int(np.sum(beyond > FAR * (high - low)))
        (label,) = labels_of(np.array([row]), columns)
        digits = 2 + int(np.log10(1 + max(abs(low), abs(high)) / (high - low)))
        bulk = " to ".join(feature.written(end, digits) for end in (low, high))
        strays.append(Stray(feature.name, label, feature.written(x[row], 7), count, bulk))
    return tuple(strays)
