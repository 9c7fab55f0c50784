"""The exact test for classes that a plane divides, in which case no best fit exists."""

import numpy as np

from lessonlib.data.inputs import Observations
from lessonlib.maths import Array
from lessonlib.models.errors import Separated

ROWS_AT_A_TIME = 500
_SLACK = 1e-9


def refuse_separation(observed: Observations, intercept: bool) -> None:
    """Raise if some score is never on the wrong side of zero, and sometimes on the right side."""
    x, is_one = observed.features.values, observed.y == 1
    columns = _single_column(x, is_one) if intercept else []
    if not columns:
        centred = np.column_stack([np.ones(len(x)), x - x.mean(axis=0)]) if intercept else x
        signed = centred / np.sqrt(np.mean(centred**2, axis=0)) * np.where(is_one, 1, -1)[:, None]
        direction = np.abs(_sparsest_direction(signed)[intercept:])
        columns = list(np.flatnonzero(direction > 1e-7 * direction.max()))
    if columns:
        names = [observed.features.names[j] for j in columns]
        listed = f"{names[:8]}" + (f" and {len(names) - 8} more" if names[8:] else "")
        by = repr(names[0]) if len(names) == 1 else f"a mixture of {listed}"
        raise Separated(
            "The classes are separated, wholly or in part. Larger coefficients always fit better, "
            "so there is no finite estimate.",
            advice="Leave out a feature.",
            ridge_advice="A penalty gives one: pass ridge=1.",
            evidence=f"They are separated by {by}.",
        )


def _single_column(x: Array, is_one: np.ndarray) -> list[int]:
    ones, zeros = x[is_one], x[~is_one]
    divides = (ones.min(axis=0) >= zeros.max(axis=0)) | (zeros.min(axis=0) >= ones.max(axis=0))
    return [int(j) for j in np.flatnonzero(divides)[:1]]


def _sparsest_direction(signed: Array) -> Array:
    """A β of least Σ|β| with signed @ β ≥ 0 and averaging 1, or zeros if there is none.

    Few rows decide this linear programme, so it takes in only those that an answer gets wrong.
    """
    from scipy.optimize import linprog

    width = signed.shape[1]
    chosen = np.arange(0, len(signed), len(signed) // ROWS_AT_A_TIME + 1)
    # Scaled by the root of n, a direction that separates only a few rows is of modest size too.
    total = signed.sum(axis=0) / np.sqrt(len(signed))
    while True:
        floors = np.vstack([signed[chosen], total])
        result = linprog(
            np.ones(2 * width),
            A_ub=np.hstack([-floors, floors]),
            b_ub=np.append(np.zeros(len(chosen)), -1),
            options={"primal_feasibility_tolerance": 1e-10},
        )
        if result.x is None:
            return np.zeros(width)
        direction = np.asarray(result.x[:width] - result.x[width:])
        margins = signed @ direction
        wrong = np.setdiff1d(np.flatnonzero(margins < -_SLACK * np.abs(direction).max()), chosen)
        if len(wrong) == 0:
            return direction
        chosen = np.union1d(chosen, wrong[np.argsort(margins[wrong])[:ROWS_AT_A_TIME]])
