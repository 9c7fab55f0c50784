"""The controls of an explorer. Each has a finite row of stops, so its frames can be made ahead."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets
import traitlets


class _StopSlider(ipywidgets.SelectionSlider):  # type: ignore[misc]  # ipywidgets has no hints
    # The kernel's echo of one report would pull back a handle that has moved on since.
    index = traitlets.Int(0).tag(sync=True, echo_update=False)


@dataclass(frozen=True)
class Switch:
    """Buttons that choose the scene. `options` maps each button's text to its value."""

    label: str
    options: Mapping[str, Any]
    start: int = 0

    def stops_for(self, switches: Mapping[str, Any]) -> Sequence[Any]:
        return list(self.options.values())

    def widget(self, switches: Mapping[str, Any]) -> ipywidgets.Widget:
        return ipywidgets.ToggleButtons(
            options=list(self.options),
            index=self.start,
            description=self.label,
            style={"button_width": "auto"},
        )


@dataclass(frozen=True)
class Slider:
    """A slider that moves things within a scene. `start` is the index of its opening stop.

    `stops` may be a function of the switches' values; it must always give as many stops.
    """

    label: str
    stops: Sequence[Any] | Callable[..., Sequence[Any]]
    start: int = 0
    format: str = "g"
    wide: bool = False

    def stops_for(self, switches: Mapping[str, Any]) -> Sequence[Any]:
        return self.stops(**switches) if callable(self.stops) else self.stops

    def labels_for(self, switches: Mapping[str, Any]) -> tuple[str, ...]:
        return tuple(format(stop, self.format) for stop in self.stops_for(switches))

    def widget(self, switches: Mapping[str, Any]) -> ipywidgets.Widget:
        return _StopSlider(
            options=[(text, index) for index, text in enumerate(self.labels_for(switches))],
            index=self.start,
            description=self.label,
            layout={"width": "auto", "flex": "1 0 98%" if self.wide else "1 0 300px"},
        )


Control = Slider | Switch
