"""Lay a figure out again for a phone: its panels one above another, and its type at full size."""

from copy import deepcopy
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from lessonlib.plots.picture import DENSITY
from lessonlib.plots.style import DPI, styled

PHONE_WIDTH, SMALLEST_TYPE = 375, 11  # in CSS pixels
_WIDTH, _EDGE, _GAP = (DENSITY * length for length in (PHONE_WIDTH, 6, 12))
_KEY_HANDLE = DENSITY * 42  # what an entry of a key needs beside its words


@styled()
def stacked(wide: Figure, *, keep_shapes: bool = False) -> Figure:
    """A copy of a laid-out figure. Its panels keep their shapes, and shrink if they must.

    A lone panel would become a strip, so it keeps its height instead, unless `keep_shapes`.
    """
    figure = deepcopy(wide)
    figure.set_layout_engine("none")
    figure.set_dpi(DPI * DENSITY)
    FigureCanvasAgg(figure)
    for text in figure.findobj(Text):
        text.set_fontsize(max(SMALLEST_TYPE, float(text.get_fontsize())))
    panels = [ax for ax in figure.axes if ax.get_visible()]
    for earlier, ax in pairwise(panels):
        # A panel can no longer rely on the labels of the one to its left.
        if not ax.get_ylabel() and ax.get_ylim() == earlier.get_ylim():
            ax.set_ylabel(earlier.get_ylabel(), parse_math=False)
            ax.tick_params(labelleft=True)
    boxes = _fit_across(panels, keep_shapes)

    # Words wrap at the figure's edges, so heights are known only once the widths are set.
    _resize(figure, figure.bbox.height)
    for ax, box in zip(panels, boxes, strict=True):
        _place(ax, box)
        ax.title.set_wrap(True)
        ax.xaxis.label.set_wrap(True)
    for title in figure.texts:
        title.set(wrap=True, verticalalignment="top")
    keys = [_narrow_key(figure, key) for key in figure.legends.copy()]
    parts: list[Any] = [*figure.texts, *panels, *keys]
    extents = [part.get_tightbbox().frozen() for part in parts]

    height = sum(extent.height + _GAP for extent in extents)
    _resize(figure, height)
    top = height - _GAP / 2
    for part, extent in zip(parts, extents, strict=True):
        if isinstance(part, Axes):
            _place(part, boxes[panels.index(part)].translated(0, top - extent.y1))
        elif isinstance(part, Text):
            part.set_y(top / height)
        else:
            part.set_bbox_to_anchor((0.5, top / height))
        top -= extent.height + _GAP
    return figure


def _fit_across(panels: list[Axes], keep_shapes: bool) -> list[Bbox]:
    """Each panel's size and left edge, in pixels, leaving room for the labels beside it."""
    margins = []
    for ax in panels:
        extent = ax.get_tightbbox(for_layout_only=True) or ax.bbox
        if hasattr(ax, "zaxis"):  # whose label the layout leaves out
            extent = Bbox.union([extent, ax.zaxis.get_tightbbox()])
        margins.append([_EDGE + ax.bbox.x0 - extent.x0, _EDGE + extent.x1 - ax.bbox.x1])
    if np.ptp([ax.bbox.width for ax in panels]) < 1:  # equal panels stay equal, and line up
        margins = [np.max(margins, axis=0)] * len(panels)
    boxes = []
    for ax, (left, right) in zip(panels, margins, strict=True):
        room = _WIDTH - left - right
        size = ax.bbox.size * min(1, room / ax.bbox.width)
        if len(panels) == 1 and not keep_shapes and ax.get_aspect() == "auto":
            size = room, ax.bbox.height
        boxes.append(Bbox.from_bounds(left + (room - size[0]) / 2, 0, *size))
    return boxes


def _narrow_key(figure: Figure, key: Legend) -> Legend:
    widest = max(text.get_window_extent().width for text in key.get_texts())
    figure.legends.remove(key)  # a copy's own `remove` would look in the original figure
    narrow = figure.legend(
        handles=[handle for handle in key.legend_handles if handle],
        labels=[text.get_text() for text in key.get_texts()],
        loc="upper center",
        ncols=max(1, int(_WIDTH // (widest + _KEY_HANDLE))),
        frameon=False,
        borderaxespad=0,
        borderpad=0,
        columnspacing=key.columnspacing,
        handletextpad=key.handletextpad,
    )
    for text in narrow.get_texts():
        text.set_parse_math(False)
    return narrow


def _resize(figure: Figure, height: float) -> None:
    figure.set_size_inches(_WIDTH / figure.dpi, np.ceil(height / DENSITY) / DPI)


def _place(ax: Axes, box: Bbox) -> None:
    ax.set_position(box.transformed(ax.figure.transSubfigure.inverted()))
