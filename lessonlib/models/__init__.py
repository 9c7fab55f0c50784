"""Fitting models to a user's data. Here X holds the features alone, with no column of ones."""

from lessonlib.models.descent import DescentRun, gradient_descent
from lessonlib.models.linear import LinearFit, fit_linear
from lessonlib.models.logistic import LogisticFit, fit_logistic
from lessonlib.models.softmax import SoftmaxFit

__all__ = [
    "DescentRun",
    "LinearFit",
    "LogisticFit",
    "SoftmaxFit",
    "fit_linear",
    "fit_logistic",
    "gradient_descent",
]
