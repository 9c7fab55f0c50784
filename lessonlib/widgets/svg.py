"""A matplotlib renderer for the moving parts of a picture.

matplotlib's own writes a whole document, with an element for every dot. This one writes a fragment
with no ids, which makes a frame several times quicker to draw, to send and to show.
"""

from html import escape
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform

from lessonlib.plots.picture import DENSITY

_POINT = "%.4g %.4g"
_COMMANDS = np.full(Path.CLOSEPOLY + 1, "%.0s%.0s", dtype=object)  # STOP prints nothing
_COMMANDS[[Path.MOVETO, Path.LINETO, Path.CURVE3, Path.CURVE4]] = [c + _POINT for c in "MLQC"]
_COMMANDS[Path.CLOSEPOLY] = "Z%.0s%.0s"
_CAPS = {"butt": "butt", "round": "round", "projecting": "square"}
_BLEED = 20  # a mark is cut off this far outside the page, so that its cut end never shows


class SvgRenderer(RendererBase):
    """Draws lines, patches, collections and plain text, in CSS pixels."""

    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self.size = width, height = figure.bbox.width / DENSITY, figure.bbox.height / DENSITY
        self._to_page = Affine2D().scale(1 / DENSITY, -1 / DENSITY).translate(0, height)
        self._bounds = (-_BLEED, -_BLEED, width + _BLEED, height + _BLEED)
        self._elements: list[str] = []

    def fragment(self, artist: Artist) -> str:
        self._elements = []
        artist.draw(self)
        return "".join(self._elements)

    def flipy(self) -> bool:
        return False

    def points_to_pixels(self, points: Any) -> Any:
        return points * DENSITY

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        is_line = rgbFace is None  # cutting or simplifying an outline would spoil its filling
        on_page = path.cleaned(
            self._on_page(transform),
            remove_nans=True,
            clip=self._bounds if is_line else None,
            simplify=is_line and path.should_simplify,
            curves=True,
        )
        self._add_outline(gc, np.asarray(on_page.vertices), np.asarray(on_page.codes), rgbFace)

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        centres = self._on_page(trans).transform(path.vertices)
        centres = centres[np.all((centres > self._bounds[:2]) & (centres < self._bounds[2:]), 1)]
        if marker_path is Path.unit_circle() and rgbFace is not None and rgbFace[3] > 0:
            # A stroke of no length with round ends is a dot, in a tenth of the characters.
            across, edge = 2 * marker_trans.get_matrix()[0, 0] / DENSITY, gc.get_linewidth()
            d = f"M{_POINT}h0" * len(centres) % tuple(centres.ravel().tolist())
            for color, width in [(gc.get_rgb(), across + edge), (rgbFace, across - edge)][
                not edge :
            ]:
                styling = f'stroke="{to_hex(color, True)}" stroke-width="{width:.3g}"'
                self._add(gc, f'<path d="{d}" {styling} stroke-linecap="round"/>')
        else:
            shape = marker_path.cleaned(marker_trans, curves=True)
            corners = centres[:, np.newaxis] + np.asarray(shape.vertices) * (1, -1) / DENSITY
            self._add_outline(gc, corners, np.tile(np.asarray(shape.codes), len(centres)), rgbFace)

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if ismath:
            return super().draw_text(gc, x, y, s, prop, angle, ismath)
        x, y = self._to_page.transform((x, y))
        # The length holds the text in its place, whichever font the browser finds.
        length = self.get_text_width_height_descent(s, prop, False)[0] / DENSITY
        self._add(
            gc,
            f'<text transform="translate({x:.4g} {y:.4g}) rotate({-angle:g})" '
            f'font-size="{prop.get_size_in_points():g}" font-weight="{prop.get_weight()}" '
            f'textLength="{length:.4g}" fill="{to_hex(gc.get_rgb(), True)}">{escape(s)}</text>',
        )

    def _on_page(self, transform: Transform) -> Affine2D:
        return Affine2D(self._to_page.get_matrix() @ transform.get_matrix())

    def _add_outline(
        self, gc: GraphicsContextBase, vertices: np.ndarray, codes: np.ndarray, face: Any
    ) -> None:
        commands = _COMMANDS[codes]
        carries_on = (codes[1:] == codes[:-1]) & (codes[1:] > 1) & (codes[1:] < Path.CLOSEPOLY)
        commands[1:][carries_on] = f" {_POINT}"
        if face is None:  # a curve's steps are shorter than its points, and compress far better
            steps = 1 + np.flatnonzero(carries_on & (codes[1:] == Path.LINETO))
            vertices = vertices.reshape(-1, 2).round(1)  # first, so that no error builds up
            vertices[steps] -= vertices[steps - 1]
            commands[steps] = f"l{_POINT}"
        d = "".join(commands) % tuple(vertices.ravel().tolist())
        if not d:
            return
        styling = f'fill="{"none" if face is None else to_hex(face, True)}"'
        if width := gc.get_linewidth():
            styling += f' stroke="{to_hex(gc.get_rgb(), True)}" stroke-width="{width:.3g}"'
            styling += f' stroke-linecap="{_CAPS[gc.get_capstyle()]}"'
            if (dashes := gc.get_dashes()[1]) is not None:
                styling += f' stroke-dasharray="{" ".join(f"{d:.3g}" for d in np.ravel(dashes))}"'
        self._add(gc, f'<path d="{d}" {styling}/>')

    def _add(self, gc: GraphicsContextBase, element: str) -> None:
        if (box := gc.get_clip_rectangle()) is not None:  # an inner <svg> clips what it holds
            left, bottom, width, height = (side / DENSITY for side in box.bounds)
            view = tuple(f"{n:.4g}" for n in (left, self.size[1] - bottom - height, width, height))
            place = 'x="{}" y="{}" width="{}" height="{}"'.format(*view)
            element = f'<svg {place} viewBox="{" ".join(view)}">{element}</svg>'
        self._elements.append(element)
