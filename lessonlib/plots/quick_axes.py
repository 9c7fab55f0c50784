"""Axes that look like matplotlib's own, and are laid out and drawn in about half the time.

matplotlib builds five artists for every tick, and measures them all a dozen times for one picture.
A plain axis can do with one tick, stamped at each place, and with measuring each label once.
"""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis, Tick, XAxis, YAxis
from matplotlib.backend_bases import RendererBase
from matplotlib.ticker import NullLocator
from matplotlib.transforms import Bbox

from lessonlib.maths import Array
from lessonlib.maths.types import floats

Marks = list[tuple[float, str]]  # the place and label of each tick that is in view


class _StampedAxis(Axis):
    """Leaves to matplotlib any axis that is not plain, such as one with its labels on the right."""

    along: int  # 0 for x, and 1 for y

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._is_label_pinned = False
        self._extents: dict[tuple[Any, ...], Array] = {}

    def set_label_coords(self, *arguments: Any, **options: Any) -> None:
        super().set_label_coords(*arguments, **options)
        self._is_label_pinned = True

    def get_tightbbox(
        self, renderer: RendererBase | None = None, *, for_layout_only: bool = False
    ) -> Bbox | None:
        if renderer is None or (marks := self._plain_marks()) is None:
            return super().get_tightbbox(renderer, for_layout_only=for_layout_only)
        corners = self._place_label(marks, renderer)
        label = self.label.get_window_extent(renderer).get_points().copy()
        if np.ptp(label, axis=0).all():
            if for_layout_only:  # no margin could make room for a label that is too long
                label[:, self.along] = label[:, self.along].mean()
            corners = np.vstack([corners, label])
        return Bbox([corners.min(axis=0), corners.max(axis=0)])

    def draw(self, renderer: RendererBase) -> None:
        if (marks := self._plain_marks()) is None:
            return super().draw(renderer)
        self._place_label(marks, renderer)
        for place, text in marks:
            self._stamp(place, text).draw(renderer)
        self.label.draw(renderer)
        self.stale = False

    def _plain_marks(self) -> Marks | None:
        is_plain = (
            len(self.majorTicks) == 1  # once there are more, each may have a look of its own
            and not self.majorTicks[0].label2.get_visible()
            and isinstance(self.get_minor_locator(), NullLocator)
            and self.get_label_position() in {"bottom", "left"}
            and not self._is_label_pinned
            and all([self.get_visible(), self.get_in_layout(), self.label.get_visible()])
        )
        if not is_plain:
            return None
        places, formatter = self.get_majorticklocs(), self.get_major_formatter()
        texts = formatter.format_ticks(list(places))
        if formatter.get_offset():
            return None
        self.offsetText.set_text("")
        scaled = self.get_transform().transform(np.append(self.get_view_interval(), places))
        (low, high), scaled = sorted(scaled[:2]), scaled[2:]
        slack = 1e-10 * (high - low)
        marks = zip(places, texts, scaled, strict=True)
        return [(place, text) for place, text, at in marks if low - slack <= at <= high + slack]

    def _stamp(self, place: float, text: str) -> Tick:
        tick = self.majorTicks[0]
        tick.update_position(place)
        tick.label1.set_text(text)
        return tick

    def _place_label(self, marks: Marks, renderer: RendererBase) -> Array:
        """Put the axis's label beyond the ticks, and return the corners of what they cover."""
        tick, across = self.majorTicks[0], 1 - self.along
        pixels = self.axes.figure.dpi / 72
        corners = np.array([self.axes.bbox.min])
        if marks and tick.tick1line.get_visible():
            corners[0, across] -= tick.get_tick_padding() * pixels
        if marks and tick.label1.get_visible():
            corners = np.vstack([corners, *self._label_corners(marks, renderer)])
        position = list(self.label.get_position())
        position[across] = corners[:, across].min() - self.labelpad * pixels
        self.label.set_position((position[0], position[1]))
        return corners

    def _label_corners(self, marks: Marks, renderer: RendererBase) -> list[Array]:
        label = self.majorTicks[0].label1
        points = np.tile(floats(label.get_position()), (len(marks), 1))
        points[:, self.along] = [place for place, _ in marks]
        look = (
            *(hash(label.get_fontproperties()), label.get_rotation(), self.axes.figure.dpi),
            *(label.get_horizontalalignment(), label.get_verticalalignment(), type(renderer)),
        )
        anchors, corners = label.get_transform().transform(points), []
        for (place, text), anchor in zip(marks, anchors, strict=True):
            if (text, look) not in self._extents:
                box = self._stamp(place, text).label1.get_window_extent(renderer)
                self._extents[text, look] = box.get_points() - anchor
            corners.append(anchor + self._extents[text, look])
        return corners


class _XAxis(_StampedAxis, XAxis):
    along = 0


class _YAxis(_StampedAxis, YAxis):
    along = 1


class QuickAxes(Axes):
    def _init_axis(self) -> None:  # the hook that matplotlib's guide to projections gives
        self.xaxis, self.yaxis = _XAxis(self, clear=False), _YAxis(self, clear=False)
        for side, spine in self.spines.items():
            spine.register_axis(self.xaxis if side in {"bottom", "top"} else self.yaxis)
            spine.set_in_layout(False)  # measuring one would build every tick
