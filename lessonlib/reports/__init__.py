"""Results that display as words and pictures together."""

from lessonlib.reports.diagnosis import Report, diagnose

__all__ = ["Report", "diagnose"]
