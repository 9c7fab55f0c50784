"""The invented housing market of lessons 06 and 07, in which the true line is known."""

import numpy as np
from matplotlib.axes import Axes

from lessonlib.explore.parts import DASHED, heights, label
from lessonlib.maths import Array

TRUTH = np.array([80.0, 18.0])
NOISE = 40


def prices(areas: Array, noise: Array) -> Array:
    return heights(TRUTH, areas) + noise


def draw_market(ax: Axes, title: str, xlim: tuple[float, float], ylim: tuple[float, float]) -> None:
    ax.plot(xlim, heights(TRUTH, xlim), label="the true line", **DASHED)
    label(ax, title, "area (100 sq ft)", "price ($1,000)", xlim=xlim, ylim=ylim)
