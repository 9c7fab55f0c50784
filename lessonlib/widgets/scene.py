"""A figure that is drawn once, with a few artists that move over it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, cast

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL.Image import Image

from lessonlib.plots.picture import DENSITY, describe, paint, to_png
from lessonlib.plots.style import DPI, styled
from lessonlib.widgets.board import gather_key
from lessonlib.widgets.svg import SvgRenderer


@dataclass(frozen=True)
class Drag:
    """Pressing or dragging on this panel moves the sliders that are named for its axes."""

    ax: Axes
    x: str | None = None
    y: str | None = None


class Scene:
    """The figure that holds the panel `ax`, with its layout and limits fixed as they now stand.

    `move` takes the controls' values, updates the artists that are marked as animated, and returns
    a sentence. `alt`, for a screen reader, is by default made from the titles and labels.
    """

    def __init__(
        self, ax: Axes, move: Callable[..., str], *, drag: Drag | None = None, alt: str = ""
    ) -> None:
        self.figure = figure = cast(Figure, ax.figure)
        self.move, self.drag, self.alt = move, drag, alt or describe(figure)
        self.moving: list[Artist] = []
        figure.set_dpi(DPI * DENSITY)
        for panel in figure.axes:
            panel.set(xlim=panel.get_xlim(), ylim=panel.get_ylim())
            animated = filter(Artist.get_animated, panel.get_children())
            self.moving += sorted(animated, key=Artist.get_zorder)
        if layout := figure.get_layout_engine():
            gather_key(figure)
            layout.execute(figure)
            figure.set_layout_engine(None)
        for panel in figure.axes:
            panel.apply_aspect()
        self._renderer = SvgRenderer(figure)
        self.size = self._renderer.size
        self._ground: Image | bytes | None = None

    def __getitem__(self, name: str) -> Any:
        """The moving artist of this name."""
        return {artist.get_gid(): artist for artist in self.moving}[name]

    @property
    def is_ready(self) -> bool:
        return isinstance(self._ground, bytes)

    def prepare(self) -> None:
        """Do the next slow step towards the background: paint it, or compress it."""
        if self._ground is None:
            (self._ground,) = paint(self.figure)
        elif not isinstance(self._ground, bytes):
            self._ground = to_png(self._ground)

    @property
    def background(self) -> bytes:
        """A PNG of everything that holds still."""
        while not self.is_ready:
            self.prepare()
        return cast(bytes, self._ground)

    def still(self) -> bytes:
        """A PNG of the whole picture, as last moved."""
        ground, whole = paint(self.figure, self.moving)
        if self.is_ready:
            return to_png(whole)
        # Drawing is the slow part, so it serves both. Pillow lets them compress side by side.
        with ThreadPoolExecutor() as pool:
            self._ground, png = pool.map(to_png, [ground, whole])
        return png

    @styled()
    def layers(self) -> list[str]:
        """An SVG fragment for each moving artist, as last moved."""
        return self.draw_layers()

    def draw_layers(self) -> list[str]:
        """The same, for a caller that has applied the style once for many frames."""
        return [self._renderer.fragment(artist) for artist in self.moving]
