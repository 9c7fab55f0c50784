"""One display of an explorer in a notebook: real ipywidgets controls, and a screen for frames."""

from functools import partial
from threading import RLock
from typing import Any

import anywidget
import ipywidgets
import traitlets

from lessonlib.kernel import browser_code, close_all, close_on_rerun
from lessonlib.plots.style import PAGE_WIDTH
from lessonlib.widgets.controls import Again, Control, Slider, Switch
from lessonlib.widgets.film import Film

# A reply takes about this long at most, so that it holds up neither a cell nor a moving hand.
RESTING_SECONDS, MOVING_SECONDS = 0.08, 0.03
SHARED_SCRIPTS = ("picture.js", "interaction.js", "screen.js")


class _StopSlider(ipywidgets.SelectionSlider):  # type: ignore[misc]  # ipywidgets has no hints
    # The kernel's echo of one report would pull back a handle that has moved on since.
    index = traitlets.Int(0).tag(sync=True, echo_update=False)


class Screen(anywidget.AnyWidget):
    """Shows the frame for the controls' position, and asks for the frames that it lacks."""

    _esm = browser_code(__package__, *SHARED_SCRIPTS, "notebook.js")
    _css = browser_code(__package__, "screen.css", "notebook.css")

    controls = traitlets.List(traitlets.Dict()).tag(sync=True)
    opening = traitlets.Dict().tag(sync=True)  # the first batch, sent before it is asked for


class ControlState:
    """Where a film's controls stand, shared by every view that is on display."""

    def __init__(self, film: Film) -> None:
        self.film, self.position = film, film.opening()
        self.views: list[View] = []
        # The kernel may answer the browser on one thread while a cell runs on another.
        self.lock = RLock()

    def turn(self, axis: int, index: int) -> None:
        """Put one control on one stop, in every view."""
        self.position[axis] = index
        for view in self.views:
            view.follow(axis)


class View:
    def __init__(self, state: ControlState) -> None:
        self._state, film = state, state.film
        controls, setting = film.controls.values(), film.setting(state.position)
        self.widgets = [
            _widget(control, control.labels_for(setting), index)
            for control, index in zip(controls, state.position, strict=True)
        ]
        for axis, widget in enumerate(self.widgets):
            widget.observe(partial(self._on_move, axis), "index")
        described = zip(film.describe_controls(), self.widgets, strict=True)
        self.screen = Screen(
            controls=[control | {"id": widget.model_id} for control, widget in described],
            opening=film.batch([state.position]),
        )
        self.screen.on_msg(self._answer)
        # The screen draws the button of an Again, whose slider only keeps the count.
        shown = [w for w, c in zip(self.widgets, controls, strict=True) if not isinstance(c, Again)]
        row = ipywidgets.HBox(shown, layout={"flex_flow": "row wrap"})
        self.box = ipywidgets.VBox([row, self.screen], layout={"max_width": f"{PAGE_WIDTH}px"})
        self.box.add_class("lessonlib-explorer")
        state.views.append(self)
        close_on_rerun(self.close)

    def follow(self, axis: int) -> None:
        """Catch up with a control that has moved."""
        film, position = self._state.film, self._state.position
        self.widgets[axis].index = position[axis]
        for control, widget in zip(film.controls.values(), self.widgets, strict=True):
            if isinstance(control, Slider) and callable(control.stops):
                # Setting `options` would throw the handle back to the first stop.
                widget.set_trait("_options_labels", control.labels_for(film.setting(position)))

    def close(self) -> None:
        close_all(self.box, *self.widgets)
        self._state.views.remove(self)
        if not self._state.views:
            self._state.film.forget()  # IPython's Out keeps the explorer itself for ever

    def _on_move(self, axis: int, change: traitlets.Bunch) -> None:
        self._state.turn(axis, change.new)

    def _answer(self, screen: Screen, request: dict[str, Any], buffers: object) -> None:
        seconds = RESTING_SECONDS if request["resting"] else MOVING_SECONDS
        with self._state.lock:
            batch = self._state.film.batch(request["wanted"], request["known"], seconds)
        screen.send(batch, buffers=[scene.pop("png") for scene in batch["scenes"].values()])


def _widget(control: Control, labels: tuple[str, ...], index: int) -> ipywidgets.Widget:
    shared = {"options": [(text, i) for i, text in enumerate(labels)], "index": index}
    if isinstance(control, Switch):
        style = {"button_width": "auto"}
        return ipywidgets.ToggleButtons(**shared, description=control.label, style=style)
    share = "98%" if isinstance(control, Slider) and control.wide else "380px"
    layout = {"width": "auto", "flex": f"1 0 {share}"}
    return _StopSlider(**shared, description=control.label, layout=layout)
