"""Choose the stops that an explorer keeps in the book, where every frame is made ahead."""

from dataclasses import replace
from functools import cache
from math import prod
from typing import Any

from lessonlib.widgets import Again, Explorer, Slider
from lessonlib.widgets.controls import Control
from lessonlib.widgets.film import Film

FEWEST_SAMPLES, MOST_SAMPLES = 3, 15
MAIN_SHARE, SLIDER_SHARE, SAMPLE_SHARE = 3, 1, 0.4  # the proportions of their numbers of stops


def thinned(explorer: Explorer, frames_each: int) -> tuple[Film, list[int]]:
    """The film with fewer stops, and where its controls stand.

    The controls start with the stops that they must have, however many frames those make. Then
    the one furthest behind its share gains some, while there is room: `frames_each` per control.
    """
    film, shares = explorer.film, _shares(explorer)
    choices = [_choices(explorer, axis) for axis in range(len(film.controls))]
    kept = [options.pop(0) for options in choices]
    while growing := [axis for axis, options in enumerate(choices) if options]:
        axis = min(growing, key=lambda axis: len(choices[axis][0]) / shares[axis])
        finer = [*kept[:axis], choices[axis].pop(0), *kept[axis + 1 :]]
        if prod(map(len, finer)) <= frames_each * len(kept):
            kept = finer
    controls = {
        name: _with_stops(control, stops)
        for (name, control), stops in zip(film.controls.items(), kept, strict=True)
    }
    opening = [stops.index(index) for stops, index in zip(kept, explorer.position, strict=True)]
    return film.with_stops_of(controls), opening


def _shares(explorer: Explorer) -> list[float]:
    """A main slider comes first, is wide, plays, or is dragged together with the first."""
    controls, drag = explorer.film.controls, explorer.frame().scene.drag
    first = next(iter(controls))
    leading = {drag.x, drag.y} if drag and first in {drag.x, drag.y} else {first}

    def share(name: str, control: Control) -> float:
        if not isinstance(control, Slider):
            return SAMPLE_SHARE
        return MAIN_SHARE if name in leading or control.wide or control.plays else SLIDER_SHARE

    return [share(name, control) for name, control in controls.items()]


def _choices(explorer: Explorer, axis: int) -> list[list[int]]:
    """The sets of stops that one control could keep, from the fewest to the most."""
    film, here = explorer.film, explorer.position[axis]
    control, count = list(film.controls.values())[axis], film.describe_controls()[axis]["count"]
    if isinstance(control, Slider):
        start = film.opening()[axis]
        needed = {0, count - 1, start, here}.union(*map(control.named_in, film.settings()))
        # An even stride keeps the labels round, and a drag or a playback steady.
        strides = range(count, 0, -1)
        return sorted((sorted({*needed, *range(start % n, count, n)}) for n in strides), key=len)
    if isinstance(control, Again) and not control.answers:
        fewest = max(FEWEST_SAMPLES, control.named + 1, here + 1)
        return [list(range(min(n, count))) for n in range(fewest, max(fewest, MOST_SAMPLES) + 1)]
    return [list(range(count))]


def _with_stops(control: Control, kept: list[int]) -> Control:
    if isinstance(control, Again):
        return replace(control, count=len(kept))
    if not isinstance(control, Slider):
        return control

    @cache
    def stops(**setting: Any) -> list[Any]:
        every = control.stops_for(setting)
        return [every[index] for index in kept]

    return replace(control, stops=stops)
