"""The package behind the regression lessons: `import lessonlib as ll`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lessonlib import data, explore, maths, plots
    from lessonlib.models import fit_linear, gradient_descent

__all__ = ["data", "explore", "fit_linear", "gradient_descent", "maths", "plots"]

_FROM_MODELS = {"fit_linear", "gradient_descent"}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that a fit does not wait for matplotlib or ipywidgets.
    if name in _FROM_MODELS:
        return getattr(import_module("lessonlib.models"), name)
    if name in __all__:
        return import_module(f"lessonlib.{name}")
    raise AttributeError(f"module 'lessonlib' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
