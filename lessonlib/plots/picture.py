"""Show a figure in a notebook: sharp, and with alt text."""

from base64 import b64encode
from html import escape
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from lessonlib.plots.style import DPI, styled

DENSITY = 2  # pixels for each CSS pixel

Bundle = tuple[dict[str, Any], dict[str, Any]]


def new_figure(width: float, height: float, **options: Any) -> Figure:
    """A figure of this size in CSS pixels. pyplot never holds or shows it."""
    return Figure(figsize=(width / DPI, height / DPI), dpi=DPI * DENSITY, **options)


def draw(figure: Figure) -> FigureCanvasAgg:
    canvas = FigureCanvasAgg(figure)
    with styled():
        canvas.draw()
    return canvas


def to_png(canvas: FigureCanvasAgg) -> bytes:
    image = Image.frombuffer("RGBA", canvas.get_width_height(physical=True), canvas.buffer_rgba())
    # A palette makes the file a third of the size, and is quicker to compress.
    image = image.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
    # Quantising averages the white ground with the palest inks, which would tint it.
    palette, ground = np.reshape(image.getpalette() or [], (-1, 3)), np.asarray(image)[0, 0]
    palette[ground] = np.asarray(canvas.buffer_rgba())[0, 0, :3]
    image.putpalette(palette.ravel().tolist())
    png = BytesIO()
    image.save(png, "png")
    return png.getvalue()


def describe(figure: Figure) -> str:
    """Alt text: the title, axes and legend of each panel. Titles say what there is to see."""
    sentences = [figure.get_suptitle()]
    for ax in figure.axes:
        sentences += [ax.get_title(), _describe_contents(ax)]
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
