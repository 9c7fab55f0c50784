"""The base of our widgets: a script in the page, and its channel to the kernel."""

from collections.abc import Callable
from typing import Any

import anywidget
import ipywidgets
import traitlets
from IPython.display import DisplayHandle, display

from lessonlib.kernel import (
    HAS_STILL,
    LATEST_STILL,
    WIDGET_VIEW,
    between_cells,
    browser_code,
    close_all,
    current_run,
)

Bundle = tuple[dict[str, Any], dict[str, Any]]  # an output's data and metadata
Reply = tuple[dict[str, Any], list[bytes]]  # a message and its binary attachments


def widget_script(package: str, *names: str) -> str:
    """A package's scripts, after the one that gives them `connect`."""
    return "\n".join([browser_code("lessonlib", "channel.js"), browser_code(package, *names)])


class Channel(ipywidgets.Widget):  # type: ignore[misc]  # ipywidgets has no hints
    """A widget with no view, which carries everything that passes between script and kernel.

    If the page stalls for two seconds while anywidget loads a script, anywidget drops every later
    message to that widget. A plain widget has no such limit.
    """

    content = traitlets.Dict().tag(sync=True)  # what there is to show
    state = traitlets.Dict().tag(sync=True)  # what the learner has done with it


class LatestStill:
    """An empty output in the running cell, which holds a widget's still until it is saved.

    Updating the widget's own output would rebuild it under the learner's hand.
    """

    def __init__(self, model_id: str) -> None:
        self._model_id = model_id
        self._output: DisplayHandle | None = None
        if current_run():
            self._output = display({}, raw=True, metadata={LATEST_STILL: {}}, display_id=True)

    def update(self, data: dict[str, Any], metadata: dict[str, Any]) -> None:
        if self._output:
            still = {self._model_id: {"data": data, "metadata": metadata}}
            self._output.update({}, raw=True, metadata={LATEST_STILL: still})


class LiveWidget(anywidget.AnyWidget):
    """Gives each of its script's requests to `answer`. It is saved as a still."""

    channel_id = traitlets.Unicode().tag(sync=True)

    def __init__(self, answer: Callable[[Any], Reply]) -> None:
        self.channel = channel = Channel()
        self._latest: LatestStill | None = None
        super().__init__(channel_id=channel.model_id)

        @between_cells
        def reply(_: Channel, message: dict[str, Any], attachments: object) -> None:
            body, buffers = answer(message["body"])
            channel.send({"id": message["id"], "body": body}, buffers)

        channel.on_msg(reply)

    def bundle(self, data: dict[str, Any], metadata: dict[str, Any]) -> Bundle:
        """An output that shows this widget, or else the still that is given."""
        own_data, own_metadata = self._repr_mimebundle_() or ({}, {})
        return {WIDGET_VIEW: own_data[WIDGET_VIEW]} | data, own_metadata | metadata | HAS_STILL

    def reserve_still(self) -> None:
        self._latest = LatestStill(self.model_id)

    def update_still(self, data: dict[str, Any], metadata: dict[str, Any]) -> None:
        if self._latest:
            self._latest.update(data, metadata)

    def discard(self) -> None:
        close_all(self)
        self.channel.close()
