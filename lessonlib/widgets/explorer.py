"""Join a film to real controls, and to the screen that shows its frames in the browser."""

from collections.abc import Callable, Mapping
from pathlib import Path
from threading import RLock
from time import perf_counter
from traceback import format_exc
from typing import Any

import anywidget
import ipywidgets
import numpy as np
import traitlets

from lessonlib.plots.picture import Bundle, picture_bundle
from lessonlib.plots.style import PAGE_WIDTH
from lessonlib.widgets.controls import Control, Slider, Switch
from lessonlib.widgets.film import Film, Frame, Position
from lessonlib.widgets.scene import Scene

# A reply takes about this long at most, so that it holds up neither a cell nor a newer request.
REPLY_SECONDS = 0.04


class Screen(anywidget.AnyWidget):
    """Shows the frame for the controls' position, and asks for the frames that it lacks."""

    _esm = Path(__file__).with_name("screen.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("screen.css").read_text(encoding="utf-8")

    controls = traitlets.List(traitlets.Unicode()).tag(sync=True)  # model ids
    opening = traitlets.Dict().tag(sync=True)  # the first reply, sent before it is asked for


class Explorer:
    """Controls above a picture and a sentence. It appears when it ends a notebook cell."""

    def __init__(self, controls: Mapping[str, Control], stage: Callable[..., Scene]) -> None:
        self.film = Film(controls, stage)
        # The kernel may answer the browser on one thread while a cell runs on another.
        self._lock = RLock()
        start = [control.start for control in controls.values()]
        self.film.frame(start)  # so that bad input fails here, and not at display
        switches = self.film.switches(start)
        self.widgets = {name: control.widget(switches) for name, control in controls.items()}
        for name, control in controls.items():
            if isinstance(control, Switch):
                self.widgets[name].observe(self._relabel_sliders, "index")

    @property
    def position(self) -> Position:
        return [widget.index for widget in self.widgets.values()]

    @property
    def values(self) -> dict[str, Any]:
        """The value of each control."""
        return self.film.values(self.position)

    def set(self, **values: Any) -> "Explorer":
        """Move switches to the given values, then sliders to their nearest stops."""
        controls = self.film.controls
        if unknown := values.keys() - controls.keys():
            raise ValueError(f"No control is named {min(unknown)!r}; there are {list(controls)}.")
        for name in sorted(values, key=lambda name: isinstance(controls[name], Slider)):
            stops = controls[name].stops_for(self.film.switches(self.position))
            if isinstance(controls[name], Slider) and np.isfinite(values[name]):
                self.widgets[name].index = int(np.argmin(np.abs(np.subtract(stops, values[name]))))
            elif values[name] in stops:
                self.widgets[name].index = stops.index(values[name])
            else:
                raise ValueError(
                    f"{name} must be one of its stops, such as {stops[0]}, not {values[name]!r}."
                )
        return self

    def frame(self) -> Frame:
        """The picture and sentence for the controls as they stand."""
        with self._lock:
            return self.film.frame(self.position)

    def reply(self, wanted: list[Position], known: list[int]) -> dict[str, Any]:
        """As many of the wanted frames as time allows, with any backgrounds not yet known."""
        frames, scenes, deadline = [], {}, perf_counter() + REPLY_SECONDS
        with self._lock:
            for position in wanted:
                try:
                    frame = self.film.frame(position)
                    number = self.film.scenes.index(frame.scene)
                    if number not in known:
                        scenes[str(number)] = {
                            "png": frame.scene.background,
                            "alt": frame.scene.alt,
                        }
                    shown = {"scene": number, "svg": frame.scene.overlay(), "text": frame.sentence}
                except Exception:
                    shown = {"error": format_exc()}  # raised here, it would reach only a log
                frames.append({"position": position, **shown})
                if perf_counter() > deadline:
                    break
        return {"frames": frames, "scenes": scenes}

    def __repr__(self) -> str:
        return self.frame().sentence

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        with self._lock:
            frame = self.frame()
            caption = f"{frame.sentence} (This is a still. Run the cell to get the controls.)"
            scene = frame.scene
            data, metadata = picture_bundle(scene.still(), scene.figure, scene.alt, caption)
            return self._build_view()._repr_mimebundle_() | data, metadata

    def _build_view(self) -> ipywidgets.Widget:
        widgets = list(self.widgets.values())
        screen = Screen(
            controls=[widget.model_id for widget in widgets],
            opening=self.reply([self.position], known=[]),
        )
        screen.on_msg(self._answer)
        row = ipywidgets.HBox(widgets, layout={"flex_flow": "row wrap"})
        view = ipywidgets.VBox([row, screen], layout={"max_width": f"{PAGE_WIDTH}px"})
        return view.add_class("lessonlib-explorer")

    def _answer(self, screen: Screen, request: dict[str, Any], buffers: object) -> None:
        reply = self.reply(request["wanted"], request["known"])
        screen.send(reply, buffers=[scene.pop("png") for scene in reply["scenes"].values()])

    def _relabel_sliders(self, change: object) -> None:
        switches = self.film.switches(self.position)
        for name, control in self.film.controls.items():
            if isinstance(control, Slider):
                # Setting `options` would throw the handle back to the first stop.
                self.widgets[name].set_trait("_options_labels", control.labels_for(switches))
