"""The explorers. Each runs with no arguments, and appears when it ends a notebook cell."""

from lessonlib.explore.gradient_descent import learning_rate

__all__ = ["learning_rate"]
