"""Write an explorer's frames to files, and give the HTML that plays them. Runs in a kernel."""

import gzip
import json
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from html import escape
from itertools import count, product
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

from lessonlib.book.phone import stack_scenes
from lessonlib.book.thinning import thinned
from lessonlib.widgets import Explorer
from lessonlib.widgets.film import Film

# A longer reel shares more between its frames, but keeps the reader waiting for the first.
REEL_CHARACTERS, REEL_FRAMES = 500_000, 400
_NOTE = "Here the controls have fewer settings than they do in the notebook."

Frames = list[dict[str, Any]]


def film_explorers(site: str, lesson: str, frames_each: int) -> None:
    """From now on, this kernel displays each explorer as part of a web page."""
    numbers = count(1)

    def display(explorer: Explorer) -> dict[str, str]:
        folder = Path("_static", "frames", f"{lesson}-{next(numbers)}")
        return {"text/html": publish(explorer, Path(site), folder, frames_each)}

    shell: Any = get_ipython()
    shell.display_formatter.mimebundle_formatter.for_type(Explorer, display)


def publish(explorer: Explorer, site: Path, folder: Path, frames_each: int) -> str:
    """Its still goes in `folder`. Its scenes and reels go beside that, for any explorer to use."""
    (site / folder).mkdir(parents=True, exist_ok=True)

    def write(kind: str, content: bytes, suffix: str) -> str:
        """A file is named for its content, so an explorer that is shown twice is stored once."""
        path = folder.parent / f"{kind}-{sha256(content).hexdigest()[:12]}.{suffix}"
        (site / path).write_bytes(content)
        return path.as_posix()

    frame = explorer.frame()
    (site / folder / "still.png").write_bytes(frame.scene.still())
    film, opening = thinned(explorer, frames_each)
    counts = [control["count"] for control in film.describe_controls()]
    batch = _every_frame(film, counts)
    for scene in batch["scenes"].values():
        scene["src"] = write("scene", scene.pop("png"), "png")
    reels = [
        {"first": first, "src": write("reel", _script(frames, batch), "js")}
        for first, frames in _reels(batch, counts[0])
    ]
    about = film.describe(opening) | {"reels": reels}
    about["stacked"] = stack_scenes(film.scenes, site, folder.name)
    is_thinned = about["controls"] != explorer.film.describe_controls()
    width, height = map(round, frame.scene.size)
    return (
        f'<div class="lessonlib-explorer" data-about="{escape(json.dumps(about))}">'
        f'<div class="lessonlib-still tex2jax_ignore mathjax_ignore">'
        f'<img alt="{escape(frame.scene.alt)}" src="{folder.as_posix()}/still.png" loading="lazy" '
        f'width="{width}" height="{height}">'
        f'<p class="lessonlib-sentence">{escape(frame.sentence)}</p></div>'
        + (f'<p class="lessonlib-note">{_NOTE}</p>' if is_thinned else "")
        + "</div>"
    )


def _every_frame(film: Film, counts: list[int]) -> dict[str, Any]:
    """One batch, in which the first control changes fastest. page.js counts in the same order."""
    batch = film.batch(position[::-1] for position in product(*map(range, counts[::-1])))
    if failures := [shown["error"] for shown in batch["frames"] if "error" in shown]:
        raise RuntimeError(failures[0])
    return batch


def _reels(batch: dict[str, Any], sweep: int) -> Iterator[tuple[int, Frames]]:
    """Runs of frames, cut only between sweeps of the first control, so that it never waits."""
    frames, first = batch["frames"], 0
    for end in range(sweep, len(frames) + 1, sweep):
        reel = frames[first:end]
        size = sum(len(batch["parts"][part]) for part in _parts_in(reel))
        if size >= REEL_CHARACTERS or len(reel) >= REEL_FRAMES or end == len(frames):
            yield first, reel
            first = end


def _parts_in(frames: Frames) -> list[int]:
    """Each once, and layer by layer, since gzip finds a likeness only if it is close by."""
    layered = {(layer, part) for frame in frames for layer, part in enumerate(frame["layers"])}
    return list(dict.fromkeys(part for _, part in sorted(layered)))


def _script(frames: Frames, batch: dict[str, Any]) -> bytes:
    """These frames as a batch of their own. A page opened from a disk may load only a script."""
    places = {part: place for place, part in enumerate(_parts_in(frames))}
    reel = {
        "frames": [frame | {"layers": [places[p] for p in frame["layers"]]} for frame in frames],
        "scenes": {frame["scene"]: batch["scenes"][frame["scene"]] for frame in frames},
        "parts": [batch["parts"][part] for part in places],
    }
    packed = gzip.compress(json.dumps(reel, separators=(",", ":")).encode(), 5, mtime=0)
    return b'document.currentScript.deliver("%s")' % b64encode(packed)
