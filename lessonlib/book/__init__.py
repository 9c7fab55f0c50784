"""The course as a static web site, whose explorers need no kernel."""

from lessonlib.book.building import build

__all__ = ["build"]
