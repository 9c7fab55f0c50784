"""The class report: what a folder of learners' records says about a class."""

from lessonlib.classroom.report import ClassReport, class_report

__all__ = ["ClassReport", "class_report"]
