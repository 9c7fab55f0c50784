"""Let go of a cell's widgets when it runs again, since nobody can see them after that."""

from collections.abc import Callable

import ipywidgets
from IPython.core.getipython import get_ipython

# In an output's metadata: its widget can be dropped on saving, as the rest stands in for it.
HAS_STILL = {"lessonlib": {"has_still": True}}

_closers: dict[str, tuple[str, list[Callable[[], None]]]] = {}  # by cell, with its latest run


def close_on_rerun(close: Callable[[], None]) -> None:
    """Call `close` when a later run of the present cell comes here."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    if (cell := request.get("metadata", {}).get("cellId")) is None:
        return
    run, earlier = _closers.get(cell, ("", []))
    if run != request["header"]["msg_id"]:
        while earlier:
            earlier.pop()()
    _closers[cell] = request["header"]["msg_id"], [*earlier, close]


def close_all(*widgets: ipywidgets.Widget) -> None:
    """Close these, with their children and their looks, which are widgets too."""
    for widget in widgets:
        close_all(*getattr(widget, "children", ()))
        for part in filter(None, [widget, widget.layout, getattr(widget, "style", None)]):
            part.close()
