"""Write each picture to a file, and again stacked for a phone. Runs in a kernel."""

import re
from base64 import b64decode
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from lessonlib.plots.panel import Panel
from lessonlib.plots.picture import DENSITY, paint, to_png
from lessonlib.plots.stacking import stacked
from lessonlib.widgets.scene import Scene

PHONE = "(max-width: 600px)"  # as in book.css and picture.js
_EMBEDDED = re.compile(r'src="data:image/png;base64,([^"]*)"')


def stack_pictures(site: str, lesson: str) -> None:
    """From now on, each picture that this kernel displays loads lazily, in either layout."""
    numbers = count(1)

    def with_stacked(figure: Figure, image: str) -> str:
        name, narrow = f"{lesson}-{next(numbers)}", stacked(figure)
        source = _write(to_png(*paint(narrow)), Path(site), f"{name}-stacked")
        width, height = _size(narrow)
        before, encoded, after = _EMBEDDED.split(image)
        wide = _write(b64decode(encoded), Path(site), name)
        # Given its height, a picture that has yet to load holds its place.
        image = f'{before}loading="lazy" height="{_size(figure)[1]}" src="{wide}"{after}'
        return (
            f'<picture><source media="{PHONE}" srcset="{source}" '
            f'width="{width}" height="{height}">{image}</picture>'
        )

    Panel.wrap_image = with_stacked


def stack_scenes(scenes: Mapping[str, Scene], site: Path, explorer: str) -> dict[str, Any]:
    """Each scene's stacked background, and where its layers go. The frames serve both layouts."""
    return {key: _stack_scene(scene, site, f"{explorer}-{key}") for key, scene in scenes.items()}


def _stack_scene(scene: Scene, site: Path, name: str) -> dict[str, Any]:
    narrow = stacked(scene.figure, keep_shapes=True)
    twins: dict[Any, Axes] = dict(zip(scene.figure.axes, narrow.axes, strict=True))
    return {
        "src": _write(to_png(*paint(narrow)), site, f"{name}-stacked"),
        "size": _size(narrow),
        "transforms": [_transform(artist, twins[artist.axes]) for artist in scene.moving],
        "box": scene.drag and np.round(twins[scene.drag.ax].get_position().bounds, 4).tolist(),
    }


def _transform(artist: Artist, twin: Axes) -> str:
    """The SVG transform that takes a layer to its stacked panel. Words move, but do not shrink."""
    ax: Any = artist.axes
    anchor, scale = np.zeros(2), twin.bbox.width / ax.bbox.width
    if isinstance(artist, Text):
        anchor, scale = (artist.get_transform() - ax.transAxes).transform(artist.get_position()), 1
    x, y = _on_page(twin, anchor) - scale * _on_page(ax, anchor)
    return f"translate({x:.1f} {y:.1f}) scale({scale:.4f})"


def _on_page(ax: Axes, shares: np.ndarray) -> np.ndarray:
    x, y = ax.transAxes.transform(shares)
    return np.array([x / DENSITY, (ax.figure.bbox.height - y) / DENSITY])


def _size(figure: Figure) -> list[int]:
    return [round(side / DENSITY) for side in figure.bbox.size]


def _write(png: bytes, site: Path, name: str) -> str:
    """Returns the file's address."""
    path = Path("_static", "pictures", f"{name}.png")
    (site / path).parent.mkdir(parents=True, exist_ok=True)
    (site / path).write_bytes(png)
    return quote(path.as_posix())
