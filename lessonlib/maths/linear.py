"""The linear model ŷ = Xθ, its loss, and the θ that minimises it."""

import numpy as np
from numpy.typing import ArrayLike

from lessonlib.maths.metrics import mse, residuals
from lessonlib.maths.types import Array, floats, vector


def design_matrix(*features: ArrayLike) -> Array:
    """A column of ones, then the features. Each argument is one column or several."""
    columns = np.column_stack([floats(feature) for feature in features])
    return np.column_stack([np.ones(len(columns)), columns])


def powers(x: ArrayLike, degree: int) -> Array:
    """The columns x, x², … up to the given degree."""
    return vector(x)[:, np.newaxis] ** np.arange(1, degree + 1)


def predict(X: ArrayLike, theta: ArrayLike) -> Array:
    """ŷ = Xθ."""
    return floats(X) @ vector(theta)


def loss(X: ArrayLike, y: ArrayLike, theta: ArrayLike) -> float:
    """J(θ) = (1/n)‖Xθ − y‖²."""
    return mse(y, predict(X, theta))


def gradient(X: ArrayLike, y: ArrayLike, theta: ArrayLike) -> Array:
    """∇J = −(2/n) Xᵀr."""
    r = residuals(y, predict(X, theta))
    return -2 / len(r) * (floats(X).T @ r)


def hessian(X: ArrayLike) -> Array:
    """H = (2/n) XᵀX, the curvature of J. It is the same at every θ."""
    X = floats(X)
    return 2 / len(X) * (X.T @ X)


def normal_equation(X: ArrayLike, y: ArrayLike) -> Array:
    """Solve XᵀXθ = Xᵀy as written. Loses twice the digits that `least_squares` does."""
    X = floats(X)
    return floats(np.linalg.solve(X.T @ X, X.T @ vector(y)))


def least_squares(X: ArrayLike, y: ArrayLike) -> Array:
    """A θ that minimises J, found by SVD."""
    # With columns of equal length, no feature is mistaken for rounding noise for its unit alone.
    lengths = np.linalg.norm(floats(X), axis=0)
    lengths[lengths == 0] = 1
    return floats(np.linalg.lstsq(floats(X) / lengths, vector(y))[0] / lengths)


def ridge(X: ArrayLike, y: ArrayLike, lam: float) -> Array:
    """Minimise ‖y − Xθ‖² + λ‖θ₁…θ_d‖². The intercept is not penalised."""
    X = floats(X)
    penalty = lam * np.eye(X.shape[1])
    penalty[0, 0] = 0
    return floats(np.linalg.solve(X.T @ X + penalty, X.T @ vector(y)))


def least_absolute(X: ArrayLike, y: ArrayLike) -> Array:
    """A θ that minimises the mean absolute error. It has no formula, so this searches."""
    from sklearn.linear_model import QuantileRegressor

    median_line = QuantileRegressor(quantile=0.5, alpha=0, fit_intercept=False)
    return floats(median_line.fit(floats(X), vector(y)).coef_)
