"""What descent minimises, for each model, and how to tell where a run has got to."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lessonlib import maths
from lessonlib.data.inputs import Observations, read_labelled, read_observations
from lessonlib.maths import Array
from lessonlib.models.newton import maximise_likelihood
from lessonlib.models.solver import Solution, solve

SHORTEST_TREND = 20  # steps


class Objective(ABC):
    """A mean loss, plus ridge's penalty divided by n, so that its minimum is the fit's.

    It solves the problem exactly first. That refuses data with no single minimum, as the fits do.
    """

    def __init__(self, observed: Observations, best: Solution, ridge: float, spread: float) -> None:
        self.design, self.y = maths.design_matrix(observed.features.values), observed.y
        self.terms = ("intercept", *observed.features.names)
        self.minimum = best.from_origin(best.coefficients)
        self._penalties = ridge / len(self.y) * (np.arange(len(self.minimum)) > 0)
        self._sizes, self._spread = np.sqrt(np.mean(self.design**2, axis=0)), spread

    def gradient(self, theta: Array, rows: Any) -> Array:
        return np.asarray(
            self._gradient(self.design[rows], self.y[rows], theta) + 2 * self._penalties * theta
        )

    def losses(self, thetas: Array) -> Array:
        return np.asarray(self._losses(thetas) + thetas**2 @ self._penalties)

    def is_in_range(self, theta: Array) -> bool:
        """Whether the loss at θ is sure to fit in a float."""
        return bool(np.abs(theta) @ (self._sizes + 1) < 1e140)

    def is_minimum(self, theta: Array) -> bool:
        here, floor = self.losses(np.array([theta, self.minimum]))
        return maths.has_arrived(theta, self.minimum, here - floor, self._sizes, self._spread)

    def is_growing(self, thetas: Array, is_steady: bool) -> bool:
        """Whether the run ends ten times worse than it began, and is not on its way back.

        Momentum, Adam, sampling and log loss can each raise it for a while in a run that ends well.
        """
        if len(thetas) <= SHORTEST_TREND:
            return False
        moments = np.linspace(0, len(thetas) - 1, SHORTEST_TREND + 1).astype(int)
        at_zero, at_start, *losses = self.losses(np.vstack([0 * thetas[0], thetas[moments]]))
        earlier, late = np.reshape(losses, (4, -1)).mean(axis=1)[2:]
        return bool(late > 10 * max(at_zero, at_start) and late > 0.9 * earlier)

    @abstractmethod
    def _gradient(self, X: Array, y: Array, theta: Array) -> Array: ...

    @abstractmethod
    def _losses(self, thetas: Array) -> Array: ...


class SquaredError(Objective):
    def __init__(self, X: ArrayLike, y: ArrayLike, ridge: float) -> None:
        observed = read_observations(X, y)
        best, _ = solve(observed.features, observed.y, None, True, ridge)
        super().__init__(observed, best, ridge, maths.spread(observed.y))
        self._bowl = maths.Bowl.of(self.design, self.y, near=self.minimum)

    def is_growing(self, thetas: Array, is_steady: bool) -> bool:
        if not is_steady or len(thetas) < 2:
            return super().is_growing(thetas, is_steady)
        # On a bowl, plain descent that is not diverging never raises the loss at all.
        before, after = self.losses(thetas[-2:])
        return bool(after > before * (1 + 1e-12))

    def _gradient(self, X: Array, y: Array, theta: Array) -> Array:
        # Not `maths.gradient`: checking its arguments again would add a third to each step.
        return np.asarray(2 / len(y) * (X.T @ (X @ theta - y)))

    def _losses(self, thetas: Array) -> Array:
        return self._bowl.height(thetas)


class LogLoss(Objective):
    def __init__(self, X: ArrayLike, y: ArrayLike, ridge: float) -> None:
        observed = read_labelled(X, y)
        super().__init__(observed, maximise_likelihood(observed, True, ridge), ridge, spread=1)

    def _gradient(self, X: Array, y: Array, theta: Array) -> Array:
        return maths.logistic_gradient(X, y, theta)

    def _losses(self, thetas: Array) -> Array:
        return np.array([maths.log_loss_of_scores(self.y, self.design @ theta) for theta in thetas])


OBJECTIVES = {"linear": SquaredError, "logistic": LogLoss}
