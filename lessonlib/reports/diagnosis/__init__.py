"""A diagnosis in words and pictures."""

from lessonlib.reports.diagnosis.report import Report, diagnose

__all__ = ["Report", "diagnose"]
