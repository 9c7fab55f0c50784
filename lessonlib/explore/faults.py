"""Noise that breaks one assumption by degrees, and the plots that show it."""

import numpy as np
from matplotlib.axes import Axes

from lessonlib import maths
from lessonlib.explore.parts import STICK, label
from lessonlib.maths import Array
from lessonlib.widgets import Dots, Line

ROWS = 100
TIME = np.arange(1, ROWS + 1)
ASSUMPTIONS = ("linearity", "independence", "equal variance", "normality")


def spoil(assumption: str, severity: float, healthy: Array, place: Array) -> Array:
    """What to add to a straight line, from standard normal noise whose last axis is time.

    `place` is each row's x, from −1 to 1. A severity of 0 leaves the noise as it was.
    """
    if severity == 0:
        return healthy
    if assumption == "linearity":  # a bend that tilts the overall slope neither way
        return healthy - 4 * severity * (place**2 - np.mean(place**2))
    if assumption == "independence":
        memory, lags = 0.95 * severity, np.subtract.outer(*[np.arange(healthy.shape[-1])] * 2)
        echoes = np.tril((memory ** np.arange(len(lags)))[np.abs(lags)])
        echoes[:, 1:] *= np.sqrt(1 - memory**2)  # which keeps the SD at 1
        return np.asarray(healthy @ echoes.T)
    if assumption == "equal variance":
        spread = 20 ** (severity * place / 2)
        return np.asarray(healthy * spread / np.sqrt(np.mean(spread**2)))
    skew = 0.9 * severity  # a log-normal, brought to a mean of 0 and an SD of 1
    return np.asarray(np.expm1(skew * healthy - skew**2 / 2) / np.sqrt(np.expm1(skew**2)))


def residual_panel(ax: Axes, title: str, xlabel: str, xlim: tuple[float, float]) -> None:
    ax.axhline(0, **STICK)
    label(ax, title, xlabel, "residual (y units)", xlim=xlim, ylim=(-5.9, 5.9))


class QQ:
    def __init__(self, ax: Axes) -> None:
        names = "normal quantile (SDs)", "sorted residual (SDs)"
        label(ax, "Q–Q", *names, xlim=(-3, 3), ylim=(-5.9, 5.9))
        self._dots, self._line = Dots(ax, "qq"), Line(ax, "if normal", **STICK)

    def show(self, r: Array) -> None:
        points, yardstick = maths.qq_points(r)
        self._dots.show(*points)
        self._line.show(*yardstick)


def residuals_of(y: Array, x: Array) -> Array:
    design = maths.design_matrix(x)
    return maths.residuals(y, design @ maths.least_squares(design, y))
