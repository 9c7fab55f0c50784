"""An exercise's card: its verdict, options, hints and solution. It knows no kernel or browser."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from textwrap import indent
from typing import Any

from lessonlib.checking.exercise import Choice, Exercise, Function, Number
from lessonlib.checking.judge_value import judge_choice
from lessonlib.checking.notes import Note
from lessonlib.checking.numbers import as_literal
from lessonlib.checking.verdicts import UNATTEMPTED, Verdict

# What was done on a card: {"chose": "b"}, {"hints": 2} or {"solution": True}.
Action = dict[str, Any]


def worked_solution(exercise: Exercise) -> Note:
    result = [f"That gives {as_literal(exercise.answer)}."] if isinstance(exercise, Number) else []
    if isinstance(exercise, Function) and not (name := exercise.answer_name).startswith("my_"):
        result = [f"In a notebook, run this, and check `{name}` in place of your whole answer."]
    code = indent(exercise.code, "    ", lambda line: True)
    return Note("Solution.", "\n\n".join([code, *result, exercise.explanation]))


@dataclass(frozen=True)
class Card:
    """`record` takes an action, and returns why it could not be saved, if it could not."""

    exercise: Exercise
    verdict: Verdict
    chosen: str | None
    hints_seen: int
    record: Callable[[Action], str | None]

    def content(self) -> dict[str, Any]:
        """All that `browser/card.js` may have to show, so that no click waits for Python."""
        exercise, verdict, options = self.exercise, self.verdict, {}
        if isinstance(exercise, Choice):
            options = {letter: judge_choice(exercise, letter) for letter in exercise.options}
            if verdict == UNATTEMPTED:
                verdict = replace(verdict, message="Click your answer.")
        hints = [
            Note(f"Hint {stage} of {len(exercise.hints)}.", hint)
            for stage, hint in enumerate(exercise.hints, 1)
        ]
        return {
            "name": exercise.name,
            "verdict": verdict._repr_html_(),
            "options": {letter: verdict._repr_html_() for letter, verdict in options.items()},
            "chosen": self.chosen,
            "hints": [hint._repr_html_() for hint in hints],
            "hintsSeen": 0 if verdict else self.hints_seen,
            "solution": worked_solution(exercise)._repr_html_(),
        }

    def after_choosing(self, letter: str) -> Verdict:
        """The verdict on a click. It names the letter, which no code in the cell does."""
        assert isinstance(self.exercise, Choice)
        verdict = judge_choice(self.exercise, letter)
        return replace(verdict, message=f"You chose {letter}. {verdict.message}")
