"""The tutor for a web page, which keeps the record and shows the cards, but decides nothing.

The book's build calls this for all that can be known ahead. In the browser, a Web Worker calls
`reply` for the rest.
"""

import gc
import json
from collections.abc import Callable
from dataclasses import replace
from html import escape
from importlib import import_module
from typing import Any

from lessonlib.checking import typed
from lessonlib.checking.drills import Drill
from lessonlib.checking.exercise import Choice, Function
from lessonlib.checking.notes import Note
from lessonlib.checking.store import Event, MemoryStore
from lessonlib.checking.tutor import Tutor
from lessonlib.checking.verdicts import UNATTEMPTED, Verdict

# What every answer may use, and the code that defines it.
ALWAYS_DEFINED = {"np": "import numpy as np", "maths": "from lessonlib import maths"}
NO_NUMBER = replace(UNATTEMPTED, message="Type your answer, and press Check.")
STANDS_ALONE = (
    "Each box stands alone, with only `np`, `maths` and the names that its question gives. "
    "Copy in any function from elsewhere on the page."
)
SOLVED = Verdict("correct", None, "You have solved this one before.")
STOPPED = Verdict("error", "interrupted", typed.STOPPED)

# numpy imports these on first use: `np.median`, for one, needs the first.
_LAZY_MODULES = "numpy.ma", "numpy.polynomial", "numpy.random"

Json = dict[str, Any]


def warm_up() -> None:
    """Do now the one-off work that would otherwise hold up some later verdict."""
    for name in _LAZY_MODULES:
        import_module(name)
    gc.freeze()  # so that no collection searches the modules' objects


def reply(course: Tutor, request: str) -> str:
    """Answer a request, given the record as it stands. The reply has the events to add to that."""
    asked = json.loads(request)
    tutor = WebTutor(course, asked.pop("record"))
    ways: dict[str, Callable[..., Json]] = {
        "check": tutor.check_text,
        "drill": tutor.new_drill,
        "progress": tutor.progress_html,
    }
    answer = ways[asked.pop("do")](**asked)
    return json.dumps(answer | {"events": [event.fields() for event in tutor.store.added]})


class WebTutor(Tutor):
    store: MemoryStore

    def __init__(self, course: Tutor, record: list[str]) -> None:
        super().__init__(course.lessons, list(course.recipes.values()), others=course.others)
        self.store = MemoryStore(record)

    def card(self, name: str | Drill) -> Json:
        """A card's content, and the events that the page is to record, or to know it again by."""
        card = self.check(name, ...).card
        if not isinstance(card.exercise, Choice | Function):
            card = replace(card, verdict=NO_NUMBER)
        content = card.content()
        hint = self.event_for(name, {"hints": 1})
        options = {o: _untimed(self.event_for(name, {"chose": o})) for o in content["options"]}
        events = {
            "chose": options,
            "hints": _untimed(hint),
            "solution": _untimed(self.event_for(name, {"solution": True})),
            "typed": _untimed(replace(hint, status="typed")),
            "solved": _untimed(replace(hint, status="correct"), "digest"),
        }
        verdicts = {"solved": SOLVED._repr_html_(), "stopped": STOPPED._repr_html_()}
        return {"card": content, "eventFor": events, **verdicts}

    def check_text(
        self, name: str, text: str, definitions: str = "", seed: int | None = None
    ) -> Json:
        """Judge what was typed for an exercise; or, with a seed, for the drill on that topic."""
        question = name if seed is None else self.drill(name, seed)
        exercise, printed = self.find(question), typed.Printed()
        namespace: dict[str, Any] = {"__name__": "__main__"}
        exec("\n".join([*ALWAYS_DEFINED.values(), definitions]), namespace)
        answer, verdict = typed.run(exercise, text, namespace, printed)
        if verdict is None:
            # What a function prints has been shown once, and is not wanted for every probe.
            verdict = typed.Printed().during(lambda: self.check(question, answer)).card.verdict
        if verdict == UNATTEMPTED and not isinstance(exercise, Function):
            verdict = NO_NUMBER
        if verdict.mistake == "undefined-name":
            verdict = replace(verdict, message=f"{verdict.message}\n\n{STANDS_ALONE}")
        return {"verdict": verdict._repr_html_(), "printed": printed.getvalue()}

    def new_drill(self, topic: str | None = None, seed: int | None = None) -> Json:
        drill = self.drill(topic, seed)
        again = (
            f"To get this one again, choose the topic `{drill.topic}` and the seed {drill.seed}."
        )
        question = Note("Drill.", f"{drill.question}\n\n{again}")._repr_html_()
        about = {"name": drill.topic, "seed": drill.seed}
        return {"drill": self.card(drill) | {"question": question, "about": about}}

    def progress_html(self, pages: dict[str, str]) -> Json:
        """`pages` has the address of each exercise's page."""
        progress = self.progress()
        step = "Every exercise is solved. Keep it fresh with the drills."
        if progress.next_exercise:
            title, name = progress.next_exercise
            link = f'<a href="{escape(pages[name])}#{name}">{name}</a>'
            verb = "Have another go at" if name in progress.stuck else "Try"
            step = f"{verb} {link}, in {escape(title)}."
        notes = "".join(f"<p>{escape(problem)}</p>" for problem in progress.problems)
        return {"html": f"{progress.table_html()}<p><strong>Next.</strong> {step}</p>{notes}"}


def _untimed(event: Event, *others: str) -> Json:
    return {key: value for key, value in event.fields().items() if key not in {"time", *others}}
