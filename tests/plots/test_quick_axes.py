"""Quick axes against matplotlib's own, pixel for pixel."""

from io import BytesIO

import numpy as np
import pytest
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator
from numpy.testing import assert_array_equal

from lessonlib import plots
from lessonlib.plots.picture import new_figure, paint
from lessonlib.plots.quick_axes import QuickAxes
from lessonlib.plots.style import styled


def on_a_log_scale(ax):
    ax.set(yscale="log", ylim=(1e-3, 1e6))
    ax.yaxis.set_minor_locator(NullLocator())


CHANGES = {
    "none": lambda ax: None,
    "no labels": lambda ax: ax.set(xlabel="", ylabel="", title=""),
    "no ticks": lambda ax: ax.set(xticks=[], yticks=[]),
    "no tick labels": lambda ax: ax.tick_params(labelleft=False, labelbottom=False),
    "a long label": lambda ax: ax.set_ylabel("a label that is far too long for the panel " * 2),
    "inverted": lambda ax: ax.set(xlim=(5, -5), ylim=(2000, -2000)),
    "a log scale": on_a_log_scale,
    "minor ticks": lambda ax: ax.minorticks_on(),
    "an offset": lambda ax: ax.set_ylim(0, 5e9),
    "a grid": lambda ax: ax.grid(),
    "large and turned": lambda ax: ax.tick_params(labelsize=18, labelrotation=40, length=9),
    "named ticks": lambda ax: ax.set_xticks([0, 1], ["one", "and\nanother"]),
    "one red tick": lambda ax: ax.get_xticklabels()[2].set_color("red"),
    "ticks on the right": lambda ax: ax.yaxis.tick_right(),
    "a label on top": lambda ax: ax.xaxis.set_label_position("top"),
    "a pinned label": lambda ax: ax.yaxis.set_label_coords(0.5, 0.5),
    "a hidden axis": lambda ax: ax.xaxis.set_visible(False),
    "a twin": lambda ax: ax.twinx().set_ylabel("more"),
}


def drawn(axes_class, change, seed=0):
    rng = np.random.default_rng(seed)
    with styled():
        figure = new_figure(360, 240, layout="constrained")
        ax = figure.add_subplot(axes_class=axes_class, title="Title", xlabel="x", ylabel="y")
        ax.plot(*rng.normal(size=(2, 9)) * 10 ** rng.uniform(-3, 5, (2, 1)))
        paint(figure)  # so that anything remembered from this picture would spoil the next
        change(ax)
    return np.asarray(paint(figure)[0])


@pytest.mark.parametrize(("seed", "name"), list(enumerate(CHANGES)))
def test_they_draw_what_matplotlibs_own_do(seed, name):
    assert_array_equal(drawn(QuickAxes, CHANGES[name], seed), drawn(Axes, CHANGES[name], seed))


def test_an_ordinary_picture_builds_one_tick_for_each_axis():
    ax = plots.scatter([1, 2, 3], [4, 6, 5], title="Three points")
    paint(ax.figure)
    assert len(ax.xaxis.majorTicks) == len(ax.yaxis.majorTicks) == 1


def test_a_saved_drawing_has_every_tick():
    ax, file = plots.scatter([1, 2], [4, 6], xlim=(0, 100), ylim=(0, 1)), BytesIO()
    ax.figure.savefig(file, format="svg", bbox_inches="tight")
    assert all(f"<!-- {tick} -->".encode() in file.getvalue() for tick in range(0, 101, 20))
