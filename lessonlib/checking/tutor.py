"""What a learner calls: check, hint, solution, progress and drill."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from difflib import get_close_matches
from textwrap import indent
from typing import Any

from lessonlib.checking import drills
from lessonlib.checking.cards import UNATTEMPTED, Card, Verdict
from lessonlib.checking.drills import Drill, Recipe
from lessonlib.checking.exercise import Choice, Exercise, Function, Lesson, Number
from lessonlib.checking.judge_function import judge_function
from lessonlib.checking.judge_value import WRONG_FORM, judge_choice, judge_number
from lessonlib.checking.numbers import is_blank, show
from lessonlib.checking.progress import Progress
from lessonlib.checking.store import Event, Store


def judge(exercise: Exercise, answer: Any) -> Verdict:
    if is_blank(answer):
        return UNATTEMPTED
    if isinstance(exercise, Function):
        return judge_function(exercise, answer)
    if isinstance(exercise, Choice):
        return judge_choice(exercise, answer)
    assert isinstance(exercise, Number)
    return judge_number(exercise, answer)


class Tutor:
    def __init__(self, lessons: Sequence[Lesson], recipes: Sequence[Recipe]) -> None:
        self.lessons = lessons
        self.exercises = {e.name: e for lesson in lessons for e in lesson.exercises}
        self.recipes = {recipe.topic: recipe for recipe in recipes}
        self.store = Store()
        self._hints_given: Counter[Exercise] = Counter()
        self._last_outcome: dict[Exercise, tuple[str, str | None]] = {}

    def exercise_names(self) -> list[str]:
        """The name of every exercise, in course order."""
        return list(self.exercises)

    def check(self, name: str | Drill, answer: Any = ...) -> Verdict:
        """Judge an answer to an exercise or a drill, and record how it went."""
        exercise = self._find(name)
        verdict = judge(exercise, answer)
        outcome, message = (verdict.status, verdict.mistake), verdict.message
        if not verdict and verdict.mistake is None:
            gap = "\n\n" if "\n" in message else " "
            message += f"{gap}For help, run `ll.hint({_as_typed(name)})`."
        is_attempt = verdict.status != "unattempted" and verdict.mistake not in WRONG_FORM
        # Running a cell again is not another attempt.
        if is_attempt and self._last_outcome.get(exercise) != outcome:
            event = Event(
                "drill" if isinstance(name, Drill) else "exercise", exercise.name, *outcome
            )
            if problem := self.store.add(event):
                message += f"\n\n{problem}"
            else:
                self._last_outcome[exercise] = outcome
        return replace(verdict, message=message)

    def hint(self, name: str | Drill) -> Card:
        """The next hint, after any that you have already seen."""
        exercise = self._find(name)
        stage = self._hints_given[exercise] = min(
            self._hints_given[exercise] + 1, len(exercise.hints)
        )
        more = (
            "Run this again for another hint."
            if stage < len(exercise.hints)
            else f"For the whole answer, run `ll.solution({_as_typed(name)})`."
        )
        hints = " ".join(exercise.hints[:stage])
        return Card(f"Hint {stage} of {len(exercise.hints)}.", f"{hints}\n\n{more}")

    def solution(self, name: str | Drill) -> Card:
        """The worked solution, with the code that the checker itself runs."""
        exercise = self._find(name)
        result = [f"That gives {show(exercise.answer)}."] if isinstance(exercise, Number) else []
        code = indent(exercise.code, "    ", lambda line: True)
        return Card("Solution.", "\n\n".join([code, *result, exercise.explanation]))

    def progress(self) -> Progress:
        """Each lesson's state, and what to do next."""
        return Progress.of(self.lessons, self.store.read())

    def drill(self, topic: str | None = None, seed: int | None = None) -> Drill:
        """A question to work by hand, with new numbers, and by preference on what you got wrong.

        With a seed, the question is the same for everyone, every time.
        """
        topics, events = list(self.recipes), self.store.read().events
        drawn = [event.name for event in events if event.status == "drawn"]
        if seed is not None and (not isinstance(seed, int) or seed < 0):
            raise ValueError(f"seed must be a whole number from 0 up, not {seed!r}.")
        if topic is not None:
            _require_known(topic, topics, "drill")
        elif seed is not None:
            topic = topics[seed % len(topics)]
        else:
            debts = drills.owed(list(self.recipes.values()), self.lessons, events)
            topic = drills.next_topic(debts, drawn)
        if seed is None:
            seed = len(drawn)  # new to this learner, yet the same whenever the lessons are tested
            self.store.add(Event("drill", topic, "drawn"))
        source = self.exercises[topic]
        assert isinstance(source, Function)
        return drills.make_drill(self.recipes[topic], source, seed)

    def _find(self, name: str | Drill) -> Exercise:
        if isinstance(name, Drill):
            return name.exercise
        _require_known(name, self.exercises, "exercise")
        return self.exercises[name]


def _as_typed(name: str | Drill) -> str:
    return "drill" if isinstance(name, Drill) else f'"{name}"'


def _require_known(name: object, names: Collection[str], kind: str) -> None:
    if not isinstance(name, str):
        raise TypeError(f"The {kind}'s name comes first, in quotes; got {type(name).__name__}.")
    if name not in names:
        (nearest,) = get_close_matches(name.lower().replace("_", "-"), names, n=1, cutoff=0)
        raise ValueError(f"There is no {kind} named {name!r}. Did you mean {nearest!r}?")
