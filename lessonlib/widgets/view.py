"""One display of an explorer in a notebook."""

from contextlib import suppress
from typing import Any

from lessonlib.channel import Bundle, LiveWidget, Reply, widget_script
from lessonlib.kernel import browser_code, close_on_rerun
from lessonlib.plots.picture import picture_bundle
from lessonlib.widgets.film import Film, Position

# A reply takes about this long at most, so that it holds up neither a cell nor a moving hand.
RESTING_SECONDS, MOVING_SECONDS = 0.08, 0.03
SHARED_SCRIPTS = ("picture.js", "controls.js", "dragging.js", "fullscreen.js", "screen.js")


class ExplorerWidget(LiveWidget):
    _esm = widget_script("lessonlib.widgets", *SHARED_SCRIPTS, "notebook.js")
    _css = browser_code("lessonlib.widgets", "screen.css")


class ControlState:
    """Where a film's controls stand, shared by every view that is on display."""

    def __init__(self, film: Film) -> None:
        self.film, self.position = film, film.opening()
        self.views: list[View] = []

    def turn(self, axis: int, index: int) -> None:
        """Put one control on one stop."""
        self.move_to([*self.position[:axis], index, *self.position[axis + 1 :]])

    def move_to(self, position: Position, mover: str = "") -> None:
        """Move the controls in every view. `mover` names one in the page that is already there."""
        self.position = list(position)
        for view in self.views:
            view.widget.channel.state = {"position": self.position, "mover": mover}
        if self.views:
            with suppress(Exception):  # the page shows why a setting cannot be drawn
                still = self.still()
                for view in self.views:
                    view.widget.update_still(*still)

    def still(self) -> Bundle:
        """The picture and sentence as an output that needs no kernel."""
        frame = self.film.frame(self.position)
        caption = f"{frame.sentence} (This is a still. Run the notebook to get the controls.)"
        return picture_bundle(frame.scene.still(), frame.scene.figure, frame.scene.alt, caption)


class View:
    """Answers the page's requests. `bundle` is the output that shows it."""

    def __init__(self, state: ControlState) -> None:
        self._state, film = state, state.film
        # The widget comes first, so that the page loads its script while the kernel paints.
        self.widget = ExplorerWidget(self._answer)
        state.views.append(self)
        close_on_rerun(self.close)
        self.widget.reserve_still()
        self.bundle = self.widget.bundle(*state.still())
        opening = {"opening": film.batch([state.position])}
        self.widget.channel.content = film.describe(state.position) | opening

    def close(self) -> None:
        self.widget.discard()
        self._state.views.remove(self)
        if not self._state.views:
            self._state.film.forget()  # IPython's Out keeps the explorer itself for ever

    def _answer(self, request: dict[str, Any]) -> Reply:
        if "position" in request:
            self._state.move_to(request["position"], request["mover"])
            return {}, []
        seconds = RESTING_SECONDS if request["resting"] else MOVING_SECONDS
        batch = self._state.film.batch(request["wanted"], request["known"], seconds)
        return batch, [scene.pop("png") for scene in batch["scenes"].values()]
