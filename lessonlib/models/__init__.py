"""Fitting models to a user's data. Here X holds the features alone, with no column of ones."""

from lessonlib.models.descent import DescentRun, gradient_descent
from lessonlib.models.linear import LinearFit, fit_linear

__all__ = ["DescentRun", "LinearFit", "fit_linear", "gradient_descent"]
