"""Descent on either model's loss, by any optimiser, with a record of every step."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, repeat, takewhile
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from tqdm import tqdm

from lessonlib import maths
from lessonlib.data.inputs import read_numbers
from lessonlib.maths import Array
from lessonlib.models.fit import read_ridge
from lessonlib.models.objective import OBJECTIVES, Objective

Status = Literal["converged", "diverged", "unfinished"]

MOST_STEPS = 10_000_000
BAR_AFTER_SECONDS = 3
OPTIMISERS: dict[str, Callable[[], maths.Rule]] = {
    "plain": maths.plain,
    "momentum": maths.momentum,
    "adam": maths.adam,
}


@dataclass(frozen=True, eq=False, repr=False)
class DescentRun:
    """Row k of `thetas` and `losses` is the state after k steps; row 0 is the start.

    A diverging run ends early if its loss is about to overflow.
    """

    thetas: Array
    status: Status
    _objective: Objective

    def __post_init__(self) -> None:
        self.thetas.flags.writeable = False

    @property
    def theta(self) -> Array:
        """Where the run ended."""
        return np.array(self.thetas[-1])

    @cached_property
    def losses(self) -> Array:
        """The loss on all of the rows. Found on request, as it can cost more than the run did."""
        losses = self._objective.losses(self.thetas)
        losses.flags.writeable = False
        return losses

    def table(self, steps: Iterable[int]) -> pd.DataFrame:
        """θ and J after each of the given numbers of steps."""
        rows = list(steps)
        if max(rows, default=0) >= len(self.thetas):
            raise ValueError(f"This run ended at step {len(self.thetas) - 1:,}.")
        names = [f"θ{j}" for j in range(self.thetas.shape[1])]
        table = pd.DataFrame(self.thetas[rows], index=pd.Index(rows, name="step"), columns=names)
        return table.assign(J=self._objective.losses(self.thetas[rows]))

    def __repr__(self) -> str:
        theta = ", ".join(f"{value:.6g}" for value in self.theta)
        steps, (loss,) = len(self.thetas) - 1, self._objective.losses(self.thetas[-1:])
        return (
            f"{self.status} after {steps:,} step{'' if steps == 1 else 's'}: θ = ({theta}), J = "
            f"{loss:.6g}"
        )


def gradient_descent(
    X: ArrayLike,
    y: ArrayLike,
    learning_rate: float = 0.001,
    steps: int = 200,
    start: ArrayLike | None = None,
    *,
    model: str = "linear",
    optimiser: str = "plain",
    batch_size: int | None = None,
    seed: int = 0,
    ridge: float = 0,
) -> DescentRun:
    """Fit an intercept and one slope for each feature, from `start` or else from zeros.

    `model` is "linear" or "logistic", and `optimiser` is "plain", "momentum" or "adam". Each step
    uses `batch_size` rows, shuffled by `seed`, or else all of them. Long runs show their progress.
    """
    if not isinstance(learning_rate, Real) or not 0 < learning_rate < np.inf:
        raise ValueError(f"learning_rate must be a positive number, not {learning_rate!r}.")
    if not isinstance(steps, Integral) or not 0 <= steps <= MOST_STEPS:
        raise ValueError(f"steps must be a whole number from 0 to {MOST_STEPS:,}, not {steps!r}.")
    if batch_size is not None and (not isinstance(batch_size, Integral) or batch_size < 1):
        raise ValueError(f"batch_size must be a whole number from 1 up, not {batch_size!r}.")
    rule = _choose("optimiser", optimiser, OPTIMISERS)()
    objective: Objective = _choose("model", model, OBJECTIVES)(X, y, read_ridge(ridge))
    (rows, parameters), first = objective.design.shape, _read_start(start, objective.terms)

    batches: Iterator[Any] = repeat(slice(None))
    if is_sampled := batch_size is not None and batch_size < rows:
        batches = maths.batches(rows, batch_size or rows, np.random.default_rng(seed))
    path = maths.descend(
        lambda at: objective.gradient(at, next(batches)), first, float(learning_rate), rule
    )
    bar = {"total": steps + 1, "unit": "step", "delay": BAR_AFTER_SECONDS, "file": sys.stdout}
    with (
        np.errstate(over="ignore", invalid="ignore"),
        tqdm(islice(path, steps + 1), **bar) as shown,
    ):
        thetas = np.fromiter(takewhile(objective.is_in_range, shown), (np.float64, (parameters,)))
    if len(thetas) == 0:
        raise ValueError("start is so large that the loss there overflows.")

    if len(thetas) <= steps:  # it was about to overflow
        return DescentRun(thetas, "diverged", objective)
    if objective.is_minimum(thetas[-1]):
        return DescentRun(thetas, "converged", objective)
    is_growing = objective.is_growing(thetas, is_steady=optimiser == "plain" and not is_sampled)
    return DescentRun(thetas, "diverged" if is_growing else "unfinished", objective)


def _read_start(start: ArrayLike | None, terms: tuple[str, ...]) -> Array:
    if start is None:
        return np.zeros(len(terms))
    values, _, labels = read_numbers(start, "start")
    places = list(terms if labels is None or isinstance(labels, pd.RangeIndex) else labels)
    if len(values) != len(terms) or set(places) != set(terms):
        raise ValueError(f"start needs one value for each of {list(terms)}.")
    return values[[places.index(term) for term in terms]]


def _choose(setting: str, name: str, options: Mapping[str, Any]) -> Any:
    if name not in options:
        raise ValueError(f"{setting} must be one of {list(options)}, not {name!r}.")
    return options[name]
