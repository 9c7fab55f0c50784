"""The package behind the regression lessons: `import lessonlib as ll`."""

from typing import TYPE_CHECKING, Any

from lessonlib import kernel as kernel  # it notes the starting folder, so it cannot wait

if TYPE_CHECKING:
    from lessonlib import data, explore, maths, plots
    from lessonlib.classroom import class_report
    from lessonlib.course.current import check, drill, exercise_names, hint, progress, solution
    from lessonlib.data.tables import read_table
    from lessonlib.models import gradient_descent
    from lessonlib.reports.analysis import analyse
    from lessonlib.reports.comparison import compare
    from lessonlib.reports.diagnosis import diagnose
    from lessonlib.reports.fit import fit_linear, fit_logistic
    from lessonlib.reports.form import picker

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

_MODULES = {"data", "explore", "maths", "plots"}
_HOMES = {
    "analyse": "reports.analysis",
    "check": "course.current",
    "class_report": "classroom",
    "compare": "reports.comparison",
    "diagnose": "reports.diagnosis",
    "drill": "course.current",
    "exercise_names": "course.current",
    "fit_linear": "reports.fit",
    "fit_logistic": "reports.fit",
    "gradient_descent": "models",
    "hint": "course.current",
    "picker": "reports.form",
    "progress": "course.current",
    "read_table": "data.tables",
    "solution": "course.current",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that a fit does not wait for matplotlib or ipywidgets.
    if name in _MODULES:
        return kernel.load(name)
    if name in _HOMES:
        return globals().setdefault(name, getattr(kernel.load(_HOMES[name]), name))
    raise AttributeError(f"module 'lessonlib' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
