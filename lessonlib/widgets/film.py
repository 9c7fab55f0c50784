"""Every frame that an explorer can show, made on demand. Needs no browser."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from inspect import signature
from itertools import product
from time import perf_counter
from traceback import format_exc
from typing import Any

import numpy as np

from lessonlib.plots.style import styled
from lessonlib.widgets.controls import Again, Control, Setting, Slider, Switch
from lessonlib.widgets.scene import Scene

Position = Sequence[int]  # the index of each control's stop


@dataclass(frozen=True)
class Frame:
    """A scene whose artists are in place for one position, until the next frame is made."""

    scene: Scene
    sentence: str


class Film:
    """`stage` builds a scene, once for each setting of the switches that it takes as arguments."""

    def __init__(self, controls: Mapping[str, Control], stage: Callable[..., Scene]) -> None:
        self.controls, self.stage = dict(controls), stage
        self._staged = list(signature(stage).parameters)
        self._scenes: dict[str, Scene] = {}
        for name in self._staged:
            if not isinstance(controls.get(name), Switch):
                raise ValueError(
                    f"The stage takes {name!r}, which is not a Switch. "
                    "The other controls' values go to the scene's move function."
                )

    def with_stops_of(self, controls: Mapping[str, Control]) -> Film:
        """A film whose sliders and buttons have other stops. It shares this one's scenes."""
        film = Film(controls, self.stage)
        film._scenes = self._scenes
        return film

    def opening(self) -> list[int]:
        setting = self.setting([0] * len(self.controls))
        return [
            (control.index_of(control.start, setting) or 0) if isinstance(control, Slider) else 0
            for control in self.controls.values()
        ]

    def setting(self, position: Position) -> Setting:
        index = dict(zip(self.controls, position, strict=True))
        return {name: self.controls[name].stops_for({})[index[name]] for name in self._staged}

    def settings(self) -> list[Setting]:
        """The setting of each scene."""
        return [self.setting(position) for position in self._scene_positions()]

    def values(self, position: Position) -> dict[str, Any]:
        setting = self.setting(position)
        stops = {
            name: control.stops_for(setting)[index]
            for (name, control), index in zip(self.controls.items(), position, strict=True)
        }
        return {name: v.item() if isinstance(v, np.generic) else v for name, v in stops.items()}

    @styled()
    def frame(self, position: Position) -> Frame:
        return self._move_to(position)

    @property
    def scenes(self) -> Mapping[str, Scene]:
        """Those that have been built, by the keys that their frames give."""
        return self._scenes

    def forget(self) -> None:
        """Let go of the scenes. They are built again if needed."""
        self._scenes.clear()

    def describe(self, position: Position) -> dict[str, Any]:
        """What the browser needs to draw the controls, with their labels in each scene."""
        labels = {
            self._key(place): [c.labels_for(self.setting(place)) for c in self.controls.values()]
            for place in self._scene_positions()
        }
        return {"controls": self.describe_controls(), "labels": labels, "position": list(position)}

    def describe_controls(self) -> list[dict[str, Any]]:
        """What the browser needs to know about each control."""
        names, setting = list(self.controls), self.setting(self.opening())
        return [
            {
                "kind": type(control).__name__,
                "label": control.label,
                "count": len(control.stops_for(setting)),
                "restages": name in self._staged,
                "wide": isinstance(control, Slider) and control.wide,
                "plays": isinstance(control, Slider) and control.plays,
                "resets": names.index(control.resets)
                if isinstance(control, Again) and control.resets
                else None,
                "quiz": self._describe_quiz(control),
            }
            for name, control in self.controls.items()
        ]

    @styled()  # once, since it is a good part of the cost of a frame
    def batch(
        self, wanted: Iterable[Position], known: Sequence[str] = (), seconds: float = np.inf
    ) -> dict[str, Any]:
        """As many of the wanted frames as time allows, with any scenes that are not yet known.

        A frame lists its layers by their places in `parts`, since frames have many in common.
        """
        frames: list[dict[str, Any]] = []
        scenes: dict[str, Any] = {}
        parts: dict[str, int] = {}
        deadline = perf_counter() + seconds
        for position in wanted:
            key = self._key(position)
            try:
                # A new scene takes a few slow steps. In a hurry, each gets a batch to itself.
                if seconds < np.inf and not self._is_ready(position):
                    if not frames:
                        self._prepare(position)
                    break
                frame = self._move_to(position)
                if key not in known and key not in scenes:
                    scenes[key] = self._describe_scene(frame.scene, self.setting(position))
                layers = [parts.setdefault(part, len(parts)) for part in frame.scene.draw_layers()]
                shown = {"scene": key, "layers": layers, "text": str(frame.sentence)}
            except Exception:
                shown = {"error": format_exc()}  # raised here, it would reach only a log
            frames.append({"position": list(position), **shown})
            if perf_counter() > deadline:
                break
        return {"frames": frames, "scenes": scenes, "parts": list(parts)}

    def _scene_positions(self) -> Iterable[Position]:
        stops = [
            range(len(control.stops_for({}))) if name in self._staged else [0]
            for name, control in self.controls.items()
        ]
        return product(*stops)

    def _key(self, position: Position) -> str:
        indices = zip(self.controls, position, strict=True)
        return "scene" + "".join(f"-{index}" for name, index in indices if name in self._staged)

    def _move_to(self, position: Position) -> Frame:
        scene, values = self._scene(position), self.values(position)
        return Frame(scene, scene.move(**{n: values[n] for n in values if n not in self._staged}))

    def _scene(self, position: Position) -> Scene:
        if (key := self._key(position)) not in self._scenes:
            self._scenes[key] = self.stage(**self.setting(position))
        return self._scenes[key]

    def _is_ready(self, position: Position) -> bool:
        return (key := self._key(position)) in self._scenes and self._scenes[key].is_ready

    def _prepare(self, position: Position) -> None:
        if self._key(position) in self._scenes:
            self._scene(position).prepare()
        else:
            self._scene(position)

    def _describe_quiz(self, control: Control) -> dict[str, Any] | None:
        if not isinstance(control, Again) or not control.answers:
            return None
        switch = self.controls.get(control.resets or "")
        answers = [switch and switch.index_of(answer, {}) for answer in control.answers]
        if not all(answers) or len(answers) != control.count or len(answers) % control.round_length:
            raise ValueError(
                "A quiz needs whole rounds, and an answer for each count. Each answer is a value, "
                "other than the first, of the switch that `resets` names."
            )
        return {"answers": answers, "length": control.round_length}

    def _describe_scene(self, scene: Scene, setting: Setting) -> dict[str, Any]:
        described = {"png": scene.background, "alt": scene.alt, "size": scene.size}
        if (drag := scene.drag) is None:
            return described
        # Places are shares of the panel, and the panel's box is in shares of the picture.
        to_panel, sliders = drag.ax.transData + drag.ax.transAxes.inverted(), []
        for side, name in enumerate([drag.x, drag.y]):
            if name is not None:
                stops = self.controls[name].stops_for(setting)
                places = to_panel.transform(np.column_stack([stops, stops]))[:, side]
                axis = list(self.controls).index(name)
                sliders.append({"axis": axis, "side": side, "places": places.round(4).tolist()})
        box = [float(side) for side in drag.ax.get_position().bounds]
        return described | {"drag": {"box": box, "sliders": sliders}}
