"""The course's pictures. They draw what they are given, and fit nothing.

Each function draws on `ax`, or on a new panel, and returns it. Other keywords, such as `title`,
`xlabel` and `yscale`, go to matplotlib's `Axes.set`, and `legend` places the legend.
A Series lends its name to its axis. `each` repeats one of them over a row of panels.
"""

from lessonlib.plots.charts import curves, histogram, intervals
from lessonlib.plots.fits import band, bells, groups, lines, misses, refits, scatter, squares
from lessonlib.plots.geometry import plane, projection
from lessonlib.plots.landscape import arrows, contours, marks, path
from lessonlib.plots.panel import each, panels
from lessonlib.plots.residual_checks import five_steps, influence, qq, residuals
from lessonlib.plots.validation import validation_curve

__all__ = [
    "arrows",
    "band",
    "bells",
    "contours",
    "curves",
    "each",
    "five_steps",
    "groups",
    "histogram",
    "influence",
    "intervals",
    "lines",
    "marks",
    "misses",
    "panels",
    "path",
    "plane",
    "projection",
    "qq",
    "refits",
    "residuals",
    "scatter",
    "squares",
    "validation_curve",
]
