"""The picture for choosing a setting by cross-validation."""

from typing import Any

from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lessonlib.maths.selection import mean_and_standard_error, one_standard_error
from lessonlib.maths.types import vector
from lessonlib.plots import style
from lessonlib.plots.panel import drawing, name_of


def validation_curve(
    x: ArrayLike, errors: ArrayLike, *, ax: Axes | None = None, **settings: Any
) -> Axes:
    """The mean error at each x, with the lowest and the one-standard-error rule's choice marked.

    `errors` has a row for each fold, and a column for each x, with the simplest model first.
    """
    with drawing(ax, settings, xlabel=name_of(x), ylabel="MSE") as ax:
        xs, (mean, error) = vector(x), mean_and_standard_error(errors)
        best, simplest = mean.argmin(), one_standard_error(errors)
        ax.plot(xs, mean, color=style.DATA, label="cross-validated, ± 1 SE")
        ax.fill_between(xs, mean - error, mean + error, color=style.DATA, alpha=0.15, linewidth=0)
        ceiling = mean[best] + error[best]
        ax.axhline(ceiling, color=style.INK, linestyle="--", linewidth=1, label="lowest + 1 SE")
        ink: dict[str, Any] = {"color": style.INK, "zorder": 2.5}
        ax.plot(xs[best], mean[best], "*", markersize=14, label="lowest", **ink)
        ax.plot(xs[simplest], mean[simplest], "s", label="simplest within 1 SE", **ink)
    return ax
