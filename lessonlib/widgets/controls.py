"""The controls of an explorer. Each has a finite row of stops, so its frames can be made ahead."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

Stops = Sequence[Any] | np.ndarray
Setting = Mapping[str, Any]  # the values of the switches that choose the scene


@dataclass(frozen=True)
class Slider:
    """A slider, which opens on the stop nearest to `start`, or else on the first.

    `stops` may be a function of the switches that choose the scene, and must then always give as
    many stops. `wide` gives it a row of its own, and `plays` gives it Play and Step buttons.

    `named` has the values that a lesson's text names or needs, and may be such a function too.
    The web book has room for only some stops, and always keeps the nearest to each of these.
    """

    label: str
    stops: Stops | Callable[..., Stops]
    start: float | None = None
    format: str = ",.10g"
    wide: bool = False
    plays: bool = False
    named: Stops | Callable[..., Stops] = ()

    def stops_for(self, setting: Setting) -> Stops:
        return self.stops(**setting) if callable(self.stops) else self.stops

    def named_in(self, setting: Setting) -> set[int]:
        """The indices of the named stops."""
        values = self.named(**setting) if callable(self.named) else self.named
        return {index for value in values if (index := self.index_of(value, setting)) is not None}

    def labels_for(self, setting: Setting) -> tuple[str, ...]:
        labels = (format(stop, self.format) for stop in self.stops_for(setting))
        return tuple(re.sub("^-", "−", label) for label in labels)

    def index_of(self, value: Any, setting: Setting) -> int | None:
        if not isinstance(value, Real) or not np.isfinite(float(value)):
            return None
        return int(np.argmin(np.abs(np.subtract(self.stops_for(setting), float(value)))))


@dataclass(frozen=True)
class Switch:
    """A row of buttons, which opens on the first. `options` maps each one's text to its value."""

    label: str
    options: Mapping[str, Any]

    def stops_for(self, setting: Setting) -> list[Any]:
        return list(self.options.values())

    def labels_for(self, setting: Setting) -> tuple[str, ...]:
        return tuple(self.options)

    def index_of(self, value: Any, setting: Setting) -> int | None:
        stops = self.stops_for(setting)
        return stops.index(value) if value in stops else None


@dataclass(frozen=True)
class Again:
    """A button that counts its presses, to seed random data. It can put one switch back, too.

    With `answers`, that switch's right value at each count, it is a quiz, and the page keeps the
    score of each round. `named` is how many presses a lesson's text asks for, and the web book has
    a new sample for each.
    """

    label: str = "New sample"
    count: int = 100  # after this many, it starts again from 0
    resets: str | None = None
    answers: Sequence[Any] = ()
    round_length: int = 10
    named: int = 0

    def stops_for(self, setting: Setting) -> range:
        return range(self.count)

    def labels_for(self, setting: Setting) -> tuple[str, ...]:
        return tuple(map(str, range(self.count)))

    def index_of(self, value: Any, setting: Setting) -> int | None:
        return int(value) if value in range(self.count) else None


Control = Slider | Switch | Again
