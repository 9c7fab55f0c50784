"""The course as a static web site, whose explorers need no kernel."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lessonlib.book.building import build

__all__ = ["build"]


def __getattr__(name: str) -> Any:
    # Each lesson's kernel imports this package, and would wait seconds for nbformat.
    if name == "build":
        return import_module("lessonlib.book.building").build
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
