"""Join a card to a Jupyter kernel."""

from typing import Any

import anywidget
import traitlets
from IPython.display import display

from lessonlib.checking.card import Action, Card
from lessonlib.checking.verdicts import Verdict
from lessonlib.kernel import (
    HAS_STILL,
    LATEST_STILL,
    WIDGET_VIEW,
    browser_code,
    close_all,
    close_on_rerun,
)


class CardWidget(anywidget.AnyWidget):
    _esm = browser_code("lessonlib.checking", "card.js", "notebook.js")
    _css = browser_code("lessonlib.checking", "card.css")

    content = traitlets.Dict().tag(sync=True)


def _still(verdict: Verdict) -> dict[str, str]:
    return {"text/plain": repr(verdict), "text/html": verdict._repr_html_()}


def display_card(card: Card, verdict: Verdict) -> None:
    """The output holds the verdict as text too, for where there is no widget or no kernel."""
    widget = CardWidget(content=card.content())
    close_on_rerun(lambda: close_all(widget))
    if card.chosen and verdict.status == "unattempted":
        verdict = card.after_choosing(card.chosen)
    view = {WIDGET_VIEW: {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}}
    display(view | _still(verdict), raw=True, metadata=HAS_STILL)
    # Updating that output would rebuild the card under the learner's hand. So a click's verdict
    # goes in a second, empty output, and saving moves it across.
    latest = None
    if widget.content["options"]:
        latest = display({}, raw=True, metadata={LATEST_STILL: {}}, display_id=True)

    def on_action(_: CardWidget, action: Action, buffers: Any) -> None:
        if latest and "chose" in action:
            widget.content = widget.content | {"chosen": action["chose"]}  # if its cell is moved
            still = _still(card.after_choosing(action["chose"]))
            latest.update({}, raw=True, metadata={LATEST_STILL: still})
        widget.send({"problem": card.record(action)})

    widget.on_msg(on_action)
