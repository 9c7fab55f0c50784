"""Show a figure in a notebook: sharp, and with alt text."""

from base64 import b64encode
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from PIL import Image

from lessonlib.plots.quick_axes import QuickAxes
from lessonlib.plots.style import DPI, styled

DENSITY = 2  # pixels for each CSS pixel

Bundle = tuple[dict[str, Any], dict[str, Any]]

_pixels_for = lru_cache(maxsize=16)(RendererAgg)


class _SharedCanvas(FigureCanvasAgg):
    """IPython keeps every figure that it has shown, so those of one size share their pixels."""

    def get_renderer(self) -> RendererAgg:
        return _pixels_for(*self.get_width_height(physical=True), self.figure.dpi)


class _QuickFigure(Figure):
    def add_subplot(self, *arguments: Any, **options: Any) -> Any:
        if not {"axes_class", "projection", "polar"} & options.keys():
            options["axes_class"] = QuickAxes
        return super().add_subplot(*arguments, **options)


def new_figure(width: float, height: float, **options: Any) -> Figure:
    """A figure of this size in CSS pixels. pyplot never holds or shows it."""
    figure = _QuickFigure(figsize=(width / DPI, height / DPI), dpi=DPI * DENSITY, **options)
    _SharedCanvas(figure)
    return figure


def paint(figure: Figure, *layers: Iterable[Artist]) -> list[Image.Image]:
    """The figure without its animated artists, and then again as each layer of them is added."""
    with styled():
        canvas: FigureCanvasAgg = _SharedCanvas(figure)
        images = []
        canvas.draw()
        for layer in [(), *layers]:
            for artist in layer:
                figure.draw_artist(artist)
            size = canvas.get_width_height(physical=True)
            images.append(Image.frombytes("RGB", size, canvas.buffer_rgba(), "raw", "RGBX"))
        return images


def to_png(image: Image.Image) -> bytes:
    # A palette makes the file a third of the size, and is quicker to compress.
    # One sample for each CSS pixel is enough to choose it, in a quarter of the time.
    samples = image.resize([side // DENSITY for side in image.size], Image.Resampling.NEAREST)
    inks = samples.quantize(method=Image.Quantize.FASTOCTREE)
    small = image.quantize(palette=inks, dither=Image.Dither.NONE)
    # Quantising averages the white ground with the palest inks, which would tint it.
    palette = np.reshape(small.getpalette() or [], (-1, 3))
    palette[np.asarray(small)[0, 0]] = image.getpixel((0, 0))
    small.putpalette(palette.ravel().tolist())
    png = BytesIO()
    small.save(png, "png")
    return png.getvalue()


def describe(figure: Figure) -> str:
    """Alt text: the title, axes and legend of each panel. Titles say what there is to see."""
    sentences = [figure.get_suptitle()]
    for ax in figure.axes:
        titles = [ax.get_title("left"), ax.get_title("center"), ax.get_title("right")]
        sentences += [*titles, _describe_contents(ax)]
    return " ".join(text if text[-1] in ".?!" else f"{text}." for text in sentences if text)


def _describe_contents(ax: Axes) -> str:
    upward = ax.get_zlabel() if hasattr(ax, "get_zlabel") else ""
    names = [name for name in (upward, ax.get_ylabel(), ax.get_xlabel()) if name]
    if not names:
        return ""
    against = f" against {' and '.join(names[1:])}" if names[1:] else ""
    series = "; ".join(ax.get_legend_handles_labels()[1])
    return f"Plot of {names[0]}{against}" + (f", showing: {series}" if series else "")


def picture_bundle(png: bytes, figure: Figure, alt: str, caption: str = "") -> Bundle:
    """A MIME bundle and its metadata. JupyterLab gives a bare PNG no alt text, hence the HTML."""
    encoded = b64encode(png).decode()
    width = round(figure.get_figwidth() * DPI)
    size = f'width="{width}" style="margin-top:8px"'
    html = f'<img alt="{escape(alt)}" {size} src="data:image/png;base64,{encoded}">'
    if caption:
        html += f'<p class="tex2jax_ignore mathjax_ignore">{escape(caption)}</p>'
    data = {"text/html": html, "image/png": encoded, "text/plain": f"{alt} {caption}".strip()}
    return data, {"image/png": {"width": width, "alt": alt}}
