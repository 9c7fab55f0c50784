"""The exact test for classes that planes divide, in which case no best fit exists."""

import numpy as np
lazy from scipy.optimize import linprog

from lessonlib.data.inputs import Observations
from lessonlib.maths import Array
from lessonlib.models.errors import Separated

ROWS_AT_A_TIME = 500
_SLACK = 1e-9


def refuse_separation(observed: Observations, intercept: bool) -> None:
    """Raise if some scores never put a row's own class behind another, and sometimes ahead."""
    x, y, classes = observed.features.values, observed.y.astype(int), observed.classes
    names = observed.features.names
    for k, label in enumerate(classes if intercept else ()):
        if (column := _single_column(x, y == k)) is not None:
            apart = f", which settles whether the label is {label!r}, in some rows or all"
            raise _separated(repr(names[column]) + (apart if classes[2:] else ""))
    centred = np.column_stack([np.ones(len(x)), x - x.mean(axis=0)]) if intercept else x
    scaled = centred / np.sqrt(np.mean(centred**2, axis=0))
    sizes = np.abs(_sparsest_direction(scaled, y, len(classes))).max(axis=0)[intercept:]
    if used := [names[j] for j in np.flatnonzero(sizes > 1e-7 * sizes.max())]:
        listed = f"{used[:8]}" + (f" and {len(used) - 8} more" if used[8:] else "")
        raise _separated(f"a mixture of {listed}" if used[1:] else repr(used[0]))


def _separated(by: str) -> Separated:
    return Separated(
        "The classes are separated, wholly or in part. Larger coefficients always fit better, "
        "so there is no finite estimate.",
        advice="Leave out a feature.",
        ridge_advice="A penalty gives one: pass ridge=1.",
        evidence=f"They are separated by {by}.",
    )


def _single_column(x: Array, is_one: np.ndarray) -> int | None:
    ones, zeros = x[is_one], x[~is_one]
    divides = (ones.min(axis=0) >= zeros.max(axis=0)) | (zeros.min(axis=0) >= ones.max(axis=0))
    return int(divides.argmax()) if divides.any() else None


def _sparsest_direction(x: Array, y: np.ndarray, count: int) -> Array:
    """A β of least Σ|β| whose margins are all ≥ 0 and average 1, or zeros if there is none.

    β has a row for each class but the first. A margin is a row's own score less another class's.
    Few margins decide this linear programme, so it takes in only those that an answer gets wrong.
    """
    signs, shape = np.eye(count)[:, 1:], (count - 1, x.shape[1])
    rows = np.repeat(np.arange(len(y)), count - 1)
    own, rivals = y[rows], np.ravel((y[:, np.newaxis] + np.arange(1, count)) % count)
    chosen = np.arange(0, len(rows), len(rows) // ROWS_AT_A_TIME + 1)
    # Scaled by the root of n, a direction that separates only a few rows is of modest size too.
    total = np.ravel((count * signs[y] - 1).T @ x) / np.sqrt(len(rows))
    while True:
        gaps = signs[own[chosen]] - signs[rivals[chosen]]
        terms = np.einsum("ik,ij->ikj", gaps, x[rows[chosen]]).reshape(len(chosen), -1)
        floors = np.vstack([terms, total])
        result = linprog(
            np.ones(2 * len(total)),
            A_ub=np.hstack([-floors, floors]),
            b_ub=np.append(np.zeros(len(chosen)), -1),
            options={"primal_feasibility_tolerance": 1e-10},
        )
        if result.x is None:
            return np.zeros(shape)
        direction = np.reshape(result.x[: len(total)] - result.x[len(total) :], shape)
        scores = x @ (signs @ direction).T
        margins = scores[rows, own] - scores[rows, rivals]
        wrong = np.setdiff1d(np.flatnonzero(margins < -_SLACK * np.abs(direction).max()), chosen)
        if len(wrong) == 0:
            return direction
        chosen = np.union1d(chosen, wrong[np.argsort(margins[wrong])[:ROWS_AT_A_TIME]])
