"""The package behind the regression lessons: `import lessonlib as ll`."""

from lessonlib import kernel as kernel  # it notes the starting folder, so it cannot wait
lazy from lessonlib import data, explore, maths, plots
lazy from lessonlib.classroom import class_report
lazy from lessonlib.course.current import check, drill, exercise_names, hint, progress, solution
lazy from lessonlib.data.tables import read_table
lazy from lessonlib.models import gradient_descent
lazy from lessonlib.reports.analysis import analyse
lazy from lessonlib.reports.comparison import compare
lazy from lessonlib.reports.diagnosis import diagnose
lazy from lessonlib.reports.fit import fit_linear, fit_logistic
lazy from lessonlib.reports.form import picker

__all__ = [
    "analyse",
    "check",
    "class_report",
    "compare",
    "data",
    "diagnose",
    "drill",
    "exercise_names",
    "explore",
    "fit_linear",
    "fit_logistic",
    "gradient_descent",
    "hint",
    "maths",
    "picker",
    "plots",
    "progress",
    "read_table",
    "solution",
]


def __dir__() -> list[str]:
    return __all__
