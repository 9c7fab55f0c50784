"""Every frame that an explorer can show, made on demand. Needs no browser."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from lessonlib.plots.style import styled
from lessonlib.widgets.controls import Control, Switch
from lessonlib.widgets.scene import Scene

Position = Sequence[int]  # the index of each control's stop


@dataclass(frozen=True)
class Frame:
    """A scene whose artists are in place for one position, until the next frame is made."""

    scene: Scene
    sentence: str


class Film:
    """`stage` takes the switches' values and builds the scene for them, once for each setting."""

    def __init__(self, controls: Mapping[str, Control], stage: Callable[..., Scene]) -> None:
        self.controls = dict(controls)
        self.scenes: list[Scene] = []
        self._stage = stage
        self._scene_for: dict[tuple[int, ...], Scene] = {}

    def switches(self, position: Position) -> dict[str, Any]:
        return {
            name: control.stops_for({})[index]
            for (name, control), index in zip(self.controls.items(), position, strict=True)
            if isinstance(control, Switch)
        }

    def values(self, position: Position) -> dict[str, Any]:
        switches = self.switches(position)
        return {
            name: control.stops_for(switches)[index]
            for (name, control), index in zip(self.controls.items(), position, strict=True)
        }

    def frame(self, position: Position) -> Frame:
        switches = self.switches(position)
        setting = tuple(
            i for name, i in zip(self.controls, position, strict=True) if name in switches
        )
        if setting not in self._scene_for:
            with styled():
                self.scenes.append(self._stage(**switches))
            self._scene_for[setting] = self.scenes[-1]
        scene = self._scene_for[setting]
        sliders = {name: v for name, v in self.values(position).items() if name not in switches}
        return Frame(scene, scene.move(**sliders))
