"""A figure that is drawn once, with a few artists that move over it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from io import StringIO

from matplotlib.artist import Artist
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure

from lessonlib.plots.picture import DENSITY, draw, to_png
from lessonlib.plots.style import DPI

# matplotlib's style sheet has a "*" rule, which would restyle the whole page.
_PREAMBLE = re.compile(r"^.*?</style>\s*</defs>", re.DOTALL)
_LONG_DECIMALS = re.compile(r"(?<=\d\d\.\d\d)\d+")


@dataclass(eq=False)
class Scene:
    """`move` takes the sliders' values, updates the `moving` artists, and returns a sentence.

    The figure needs a fixed layout and fixed limits. `alt` describes it for a screen reader.
    """

    figure: Figure
    moving: Sequence[Artist]
    move: Callable[..., str]
    alt: str

    def __post_init__(self) -> None:
        for artist in self.moving:
            artist.set_animated(True)  # keeps it out of the background

    @cached_property
    def background(self) -> bytes:
        """A PNG of everything that holds still."""
        return self._paint(())

    def still(self) -> bytes:
        """A PNG of the whole picture, as last moved."""
        return self._paint(self.moving)

    def overlay(self) -> str:
        """An SVG of the moving artists alone, as last moved."""
        width, height = self.figure.get_size_inches() * DPI
        text = StringIO()
        renderer = RendererSVG(width, height, text, metadata=dict.fromkeys(_METADATA))
        self._set_dpi(DPI)
        for artist in self.moving:
            artist.draw(renderer)
        renderer.finalize()
        body = _LONG_DECIMALS.sub("", _PREAMBLE.sub("", text.getvalue()))
        return f'<svg viewBox="0 0 {width:g} {height:g}" stroke-linejoin="round">{body}'

    def _paint(self, artists: Sequence[Artist]) -> bytes:
        self._set_dpi(DPI * DENSITY)
        canvas = draw(self.figure)
        if artists and "background" not in vars(self):
            self.background = to_png(canvas)  # drawing is the slow part, so it serves both
        for artist in artists:
            self.figure.draw_artist(artist)
        png = to_png(canvas)
        FigureCanvasBase(self.figure)  # lets go of the megabytes of pixels
        return png

    def _set_dpi(self, dpi: int) -> None:
        if self.figure.dpi != dpi:
            self.figure.set_dpi(dpi)


_METADATA = ("Creator", "Date", "Format", "Type")
