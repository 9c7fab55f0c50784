"""The course as a static web site, whose explorers need no kernel."""

# Each lesson's kernel imports this package, and would wait seconds for nbformat.
lazy from lessonlib.book.building import build

__all__ = ["build"]
