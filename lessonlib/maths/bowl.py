"""The loss as a surface: J(θ) = floor + ½ (θ − minimum)ᵀ H (θ − minimum)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from lessonlib.maths.linear import least_squares, loss
from lessonlib.maths.metrics import residuals
from lessonlib.maths.types import Array, floats, vector


def spread(y: Array) -> float:
    """The scale on which errors in y matter: its SD, or a sliver of its size if it is constant."""
    return float(max(y.std(), 1e-8 * np.abs(y).max())) or 1.0


def has_arrived(theta: Array, minimum: Array, excess: float, sizes: Array, scale: float) -> bool:
    """Four right digits in each parameter, whose columns have these `sizes`, and no excess loss.

    The loss alone would not do, since it is nearly level far along a narrow valley.
    """
    close = np.abs(theta - minimum) * sizes <= 1e-4 * np.abs(minimum) * sizes + 1e-6 * scale
    return bool(close.all() and excess <= 1e-6 * scale**2)


@dataclass(frozen=True)
class Bowl:
    """All that gradient descent can feel of a data set, however many rows it has."""

    minimum: Array
    floor: float
    curvatures: Array  # the eigenvalues of H, smallest first
    directions: Array  # the matching eigenvectors, as columns
    column_sizes: Array  # the root mean square of each column of X
    target_spread: float

    @classmethod
    def of(cls, X: ArrayLike, y: ArrayLike, near: ArrayLike | None = None) -> Self:
        """The bowl of a design matrix and targets. Of tied minima, one close to `near`."""
        X, y = floats(X), vector(y)
        near = np.zeros(X.shape[1]) if near is None else vector(near)
        minimum = near + least_squares(X, residuals(y, X @ near))
        # The SVD of X keeps the smallest curvature, which forming XᵀX can round away.
        _, singular_values, rows = np.linalg.svd(X, full_matrices=False)
        return cls(
            minimum=minimum,
            floor=loss(X, y, minimum),
            curvatures=2 / len(y) * singular_values[::-1] ** 2,
            directions=rows[::-1].T,
            column_sizes=np.sqrt(np.mean(X**2, axis=0)),
            target_spread=spread(y),
        )

    @property
    def rate_limit(self) -> float:
        """2/λmax. Descent diverges above this learning rate, and zigzags above half of it."""
        return float(2 / self.curvatures[-1])

    def height(self, thetas: ArrayLike) -> Array:
        """J at one θ, or at each row of several."""
        offsets = (floats(thetas) - self.minimum) @ self.directions
        return floats(self.floor + offsets**2 @ self.curvatures / 2)

    def gradient(self, theta: ArrayLike) -> Array:
        """∇J = H(θ − minimum)."""
        offset = (vector(theta) - self.minimum) @ self.directions
        return floats(self.directions @ (self.curvatures * offset))

    def theta_after(self, steps: ArrayLike, learning_rate: float, start: ArrayLike = 0) -> Array:
        """Where descent from `start` is after each number of steps, without taking them.

        A step multiplies the distance left along each direction by 1 − αλ.
        """
        factors = (1 - learning_rate * self.curvatures) ** np.asarray(steps)[..., np.newaxis]
        journey = (self.minimum - floats(start)) @ self.directions
        return floats(floats(start) + ((1 - factors) * journey) @ self.directions.T)

    def is_minimum(self, theta: ArrayLike) -> bool:
        excess = float(self.height(theta)) - self.floor
        return has_arrived(
            vector(theta), self.minimum, excess, self.column_sizes, self.target_spread
        )

    def contour(self, level: float, points: int = 361) -> Array:
        """The ellipse on which J equals `level`, for a model with two parameters."""
        angles = np.linspace(0, 2 * np.pi, points)
        radii = np.sqrt(2 * (level - self.floor) / self.curvatures)
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        return floats(self.minimum + (circle * radii) @ self.directions.T)
