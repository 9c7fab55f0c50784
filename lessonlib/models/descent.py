"""Gradient descent on the mean squared error, with a record of every step."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from numbers import Integral, Real
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lessonlib import maths
from lessonlib.data.inputs import read_columns, read_observations
from lessonlib.maths import Array

Status = Literal["converged", "diverged", "unfinished"]

MOST_STEPS = 10_000_000


@dataclass(frozen=True, eq=False, repr=False)
class DescentRun:
    """Row k of `thetas` and `losses` is the state after k steps; row 0 is the start.

    A diverging run ends early if its loss is about to overflow.
    """

    thetas: Array
    losses: Array
    status: Status

    def __post_init__(self) -> None:
        self.thetas.flags.writeable = self.losses.flags.writeable = False

    @property
    def theta(self) -> Array:
        """Where the run ended."""
        return np.array(self.thetas[-1])

    def table(self, steps: Iterable[int]) -> pd.DataFrame:
        """θ and J after each of the given numbers of steps."""
        rows = list(steps)
        names = [f"θ{j}" for j in range(self.thetas.shape[1])]
        table = pd.DataFrame(self.thetas[rows], index=pd.Index(rows, name="step"), columns=names)
        return table.assign(J=self.losses[rows])

    def __repr__(self) -> str:
        theta = ", ".join(f"{value:.6g}" for value in self.theta)
        steps = len(self.losses) - 1
        return (
            f"{self.status} after {steps:,} step{'' if steps == 1 else 's'}: "
            f"θ = ({theta}), J = {self.losses[-1]:.6g}"
        )


def gradient_descent(
    X: ArrayLike,
    y: ArrayLike,
    learning_rate: float = 0.001,
    steps: int = 200,
    start: ArrayLike | None = None,
) -> DescentRun:
    """Fit an intercept and one slope for each feature, from `start` or else from zeros."""
    if not isinstance(learning_rate, Real) or not 0 < learning_rate < np.inf:
        raise ValueError(f"learning_rate must be a positive number, not {learning_rate!r}.")
    if not isinstance(steps, Integral) or not 0 <= steps <= MOST_STEPS:
        raise ValueError(f"steps must be a whole number from 0 to {MOST_STEPS:,}, not {steps!r}.")
    observed = read_observations(X, y)
    design, targets = maths.design_matrix(observed.features.values), observed.y
    first = _read_start(start, design.shape[1])

    path = maths.descend(partial(maths.gradient, design, targets), first, float(learning_rate))
    bowl = maths.Bowl.of(design, targets)
    with np.errstate(over="ignore", invalid="ignore"):
        thetas = np.fromiter(islice(path, steps + 1), dtype=(np.float64, (len(first),)))
        losses = bowl.height(thetas)
    finite = np.logical_and.accumulate(np.isfinite(losses))
    thetas, losses = thetas[finite], losses[finite]

    status: Status = "unfinished"
    if not finite.all():
        status = "diverged"
    elif maths.Bowl.of(design, targets, near=thetas[-1]).is_minimum(thetas[-1]):
        status = "converged"
    elif learning_rate > bowl.rate_limit and steps > 0 and losses[-1] > losses[-2] * (1 + 1e-12):
        status = "diverged"
    return DescentRun(thetas, losses, status)


def _read_start(start: ArrayLike | None, parameters: int) -> Array:
    if start is None:
        return np.zeros(parameters)
    first = read_columns(start, "start").values.ravel()
    if len(first) != parameters:
        raise ValueError(f"start needs {parameters} values, intercept first, but has {len(first)}.")
    return first
