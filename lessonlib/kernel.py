"""What the package needs from a Jupyter kernel. It imports none, and works without one."""

import sys
from collections.abc import Callable
from functools import partial, wraps
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from threading import current_thread, main_thread
from typing import Any, NamedTuple

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# In an output's metadata: its widget can be dropped on saving, as the rest stands in for it.
HAS_STILL = {"lessonlib": {"has_still": True}}
# In an empty output's metadata: the stills that widgets should be saved with, by their ids.
LATEST_STILL = "lessonlib_latest_still"

_FOLDER_AT_IMPORT = Path().absolute()
# By browser tab and cell: the latest run, and how to close what it displayed.
_closers: dict[tuple[str, str], tuple[str, list[Callable[[], None]]]] = {}


class Run(NamedTuple):
    """One execution of a cell."""

    cell: str
    id: str


def _shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def _request() -> dict[str, Any]:
    return getattr(_shell(), "parent_header", None) or {}


def current_run() -> Run | None:
    """Where a front end does not name its cells, their code stands for them."""
    request = _request()
    if "code" not in request.get("content", {}):
        return None
    cell = request["metadata"].get("cellId") or digest(request["content"]["code"])
    return Run(cell, request["header"]["msg_id"])


def digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:12]


def starting_folder() -> Path:
    """A kernel starts in its notebook's folder, wherever `os.chdir` takes it later."""
    return Path(getattr(_shell(), "starting_dir", _FOLDER_AT_IMPORT))


def variable_holding(table: object) -> str:
    """Its name in the notebook, for code that we show. If it has none, a name that is not taken."""
    variables = getattr(_shell(), "user_ns", {})
    names = (name for name, value in variables.items() if value is table and name[0] != "_")
    return next(names, "put_your_table_here" if "table" in variables else "table")


def browser_code(package: str, *names: str) -> str:
    """These files as one. A widget's script has no address, so its parts cannot import."""
    return "\n".join((files(package) / "browser" / name).read_text("utf-8") for name in names)


def between_cells[**Arguments](handler: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """Make a widget's handler wait its turn on the thread that runs the cells.

    JupyterLab may have handlers run on a thread beside a running cell. matplotlib's settings are
    global, so one that drew there would restyle that cell's plots, and undo what it set.
    """

    @wraps(handler)
    def in_turn(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> None:
        loop = getattr(getattr(_shell(), "kernel", None), "io_loop", None)
        if loop is None or current_thread() is main_thread():
            handler(*arguments, **keywords)
        else:
            loop.add_callback(partial(handler, *arguments, **keywords))

    return in_turn


def close_on_rerun(close: Callable[[], None]) -> None:
    """Call `close` when a later run of the present cell comes here, as nobody can see it then.

    A run from another browser tab does not count: it leaves this tab's output on display.
    """
    request = _request()
    if (cell := request.get("metadata", {}).get("cellId")) is None:
        return
    place = request["header"].get("session", ""), cell
    run, earlier = _closers.get(place, ("", []))
    if run != request["header"]["msg_id"]:
        while earlier:
            earlier.pop()()
    _closers[place] = request["header"]["msg_id"], [*earlier, close]


def close_all(*widgets: Any) -> None:
    """Close these, with their children, layouts and styles, which are widgets too."""
    for widget in widgets:
        close_all(*getattr(widget, "children", ()))
        for part in filter(None, [widget, widget.layout, getattr(widget, "style", None)]):
            part.close()
