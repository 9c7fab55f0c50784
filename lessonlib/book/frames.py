"""Write an explorer's frames to files, and give the HTML that plays them. Runs in a kernel."""

import json
from dataclasses import replace
from functools import partial
from html import escape
from itertools import count, product
from pathlib import Path
from typing import Any

import numpy as np
from IPython.core.getipython import get_ipython

from lessonlib.book.phone import stack_scenes
from lessonlib.widgets import Again, Explorer, Slider
from lessonlib.widgets.controls import Control
from lessonlib.widgets.film import Film

FEWEST_STOPS, MOST_SAMPLES = 3, 15
_NOTE = "Here the later controls have fewer settings than they do in the notebook."


def film_explorers(site: str, lesson: str, frames_each: int) -> None:
    """From now on, this kernel displays each explorer as part of a web page."""
    numbers = count(1)

    def display(explorer: Explorer) -> dict[str, str]:
        folder = Path("_static", "frames", f"{lesson[:2]}-{next(numbers)}")
        return {"text/html": publish(explorer, Path(site), folder, frames_each)}

    shell: Any = get_ipython()
    shell.display_formatter.mimebundle_formatter.for_type(Explorer, display)


def publish(explorer: Explorer, site: Path, folder: Path, frames_each: int) -> str:
    """One file holds the whole of the first control, for one setting of the others."""
    (site / folder).mkdir(parents=True)
    frame = explorer.frame()
    (site / folder / "still.png").write_bytes(frame.scene.still())
    film, opening = thinned(explorer, frames_each)
    controls = film.describe_controls()
    for others in product(*(range(control["count"]) for control in controls[1:])):
        batch = film.batch([(index, *others) for index in range(controls[0]["count"])])
        if failures := [shown["error"] for shown in batch["frames"] if "error" in shown]:
            raise RuntimeError(failures[0])
        for key, scene in batch["scenes"].items():
            (site / folder / f"{key}.png").write_bytes(scene.pop("png"))
            scene["src"] = f"{folder.as_posix()}/{key}.png"
        # A script, since a page that is opened from a disk may not fetch data.
        script = f"document.currentScript.deliver({json.dumps(batch, separators=(',', ':'))})"
        (site / folder / f"batch-{'-'.join(map(str, others))}.js").write_text(script, "ascii")
    about = film.describe(opening) | {"folder": folder.as_posix()}
    about["stacked"] = stack_scenes(film.scenes, site, folder.name)
    is_thinned = controls != explorer.film.describe_controls()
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


def thinned(explorer: Explorer, frames_each: int) -> tuple[Film, list[int]]:
    """The film with few enough stops to make every frame, and where its controls stand.

    The first control, the switches and a quiz keep theirs. The others share what room is left, in
    order.
    """
    controls, opening = dict(explorer.film.controls), list(explorer.position)
    described = explorer.film.describe_controls()
    counts = [about["count"] for about in described]
    whole = [i == 0 or c["kind"] == "Switch" or bool(c["quiz"]) for i, c in enumerate(described)]
    room = frames_each // int(np.prod(counts, where=whole))
    for axis, (name, control) in enumerate(controls.items()):
        if whole[axis]:
            continue
        has_others = not all(whole[axis + 1 :])
        share = room // FEWEST_STOPS if has_others and room >= FEWEST_STOPS**2 else room
        if isinstance(control, Again):
            kept = max(min(share, MOST_SAMPLES), opening[axis] + 1)
            controls[name] = replace(control, count=kept)
        else:
            stops = _spread(counts[axis], share, opening[axis])
            controls[name], kept = _with_stops(control, stops), len(stops)
            opening[axis] = stops.index(opening[axis])
        room //= kept
    return Film(controls, explorer.film.stage), opening


def _spread(stops: int, wanted: int, opening: int) -> list[int]:
    """Evenly spaced stops, one of which is the opening one."""
    if wanted < FEWEST_STOPS:
        return [opening]
    kept = np.linspace(0, stops - 1, min(wanted, stops)).round().astype(int)
    inner = slice(None) if opening in kept else slice(1, -1)  # the ends are worth keeping
    kept[inner][np.abs(kept[inner] - opening).argmin()] = opening
    return sorted(kept.tolist())


def _with_stops(slider: Control, kept: list[int]) -> Slider:
    assert isinstance(slider, Slider)

    def stops(indices: list[int], /, **setting: Any) -> list[Any]:
        return [slider.stops_for(setting)[index] for index in indices]

    return replace(slider, stops=partial(stops, kept), plays=False)
