"""Join a card to a Jupyter kernel."""

from IPython.display import display

from lessonlib.channel import LiveWidget, Reply, widget_script
from lessonlib.checking.card import Action, Card
from lessonlib.checking.verdicts import Verdict
from lessonlib.kernel import browser_code, close_on_rerun


class CardWidget(LiveWidget):
    _esm = widget_script("lessonlib.checking", "card.js", "notebook.js")
    _css = browser_code("lessonlib.checking", "card.css")


def _still(verdict: Verdict) -> dict[str, str]:
    return {"text/plain": repr(verdict), "text/html": verdict._repr_html_()}


def display_card(card: Card, verdict: Verdict) -> None:
    """The output holds the verdict as text too, for where there is no widget or no kernel."""

    def answer(action: Action) -> Reply:
        if "chose" in action:
            widget.channel.state = {"chosen": action["chose"]}  # in case its cell is moved
            widget.update_still(_still(card.after_choosing(action["chose"])), {})
        return {"problem": card.record(action)}, []

    widget = CardWidget(answer)
    widget.channel.content = card.content()
    close_on_rerun(widget.discard)
    if card.chosen and verdict.status == "unattempted":
        verdict = card.after_choosing(card.chosen)
    data, metadata = widget.bundle(_still(verdict), {})
    display(data, raw=True, metadata=metadata)
    if widget.channel.content["options"]:
        widget.reserve_still()
