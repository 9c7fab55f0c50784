"""Drills: a function exercise worked by hand, on fresh numbers, with its mistakes recognised."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lessonlib.checking.calls import Arguments
from lessonlib.checking.exercise import Function, Lesson, Number
from lessonlib.checking.notes import Note
from lessonlib.checking.numbers import as_literal
from lessonlib.checking.store import Event

MOST_OWED = 2  # right drills needed to clear a topic, however often it went wrong


@dataclass(frozen=True)
class Recipe:
    """`question` has a {field} for each parameter. `revisits` names kindred exercises."""

    topic: str
    question: str
    numbers: Callable[[np.random.Generator], Arguments]
    revisits: Sequence[str] = ()


@dataclass(frozen=True, repr=False)
class Drill:
    """Pass it to `check`, `hint` or `solution` in place of an exercise's name."""

    topic: str
    seed: int
    question: str
    exercise: Number
    tutor_name: str
    is_resumed: bool = False

    def __repr__(self) -> str:
        return repr(self._note())

    def _repr_html_(self) -> str:
        return self._note()._repr_html_()

    def _note(self) -> Note:
        again = (
            f'To get this one again: `{self.tutor_name}.drill("{self.topic}", seed={self.seed})`'
        )
        resumed = "This is the drill that you had last. Run the cell again for a new one. "
        return Note("Drill.", f"{self.question}\n\n{resumed if self.is_resumed else ''}{again}")


def make_drill(recipe: Recipe, source: Function, seed: int, tutor_name: str) -> Drill:
    rng = np.random.default_rng(seed)
    # Of a few draws, the one that tells the most mistakes apart.
    draws = [recipe.numbers(rng) for _ in range(3)]
    arguments, mistakes = max(((d, source.mistakes_on(*d)) for d in draws), key=lambda x: len(x[1]))
    mistakes = [m for m in mistakes if np.isfinite(m.answer).all()]  # nobody writes NaN by hand
    texts = [as_literal(value) for value in arguments]
    typed = [f"np.array({text})" if text.startswith("[") else text for text in texts]
    exercise = Number(
        name=source.name,
        solution=f"\n{source.code}\n\n\nanswer = {source.answer_name}({', '.join(typed)})",
        explanation=source.explanation,
        hints=source.hints,
        mistakes=mistakes,
    )
    question = recipe.question.format(**dict(zip(source.parameters, texts, strict=True)))
    return Drill(recipe.topic, seed, question, exercise, tutor_name)


def owed(
    recipes: Sequence[Recipe], lessons: Sequence[Lesson], events: Sequence[Event]
) -> dict[str, float]:
    """How much practice each topic is due.

    A miss or a solution seen adds to it, unless the exercise was solved already. Only a drill that
    is right at the first try pays it off.
    """
    lesson_of = {exercise.name: lesson.title for lesson in lessons for exercise in lesson.exercises}
    debts = dict.fromkeys((recipe.topic for recipe in recipes), 0.0)
    solved, tried = set(), set()
    for event in events:
        question = event.question
        if event.status == "drawn":
            tried.discard(question)  # format 1 has no seeds, so this alone marks a new drill
        if not (event.is_attempt or event.status == "solution"):
            continue
        if event.kind == "drill" and question in tried:
            continue
        tried.add(question)
        if event.status == "correct" and event.kind == "exercise":
            solved.add(question)
        elif event.status == "correct" and event.name in debts:
            debts[event.name] = max(debts[event.name] - 1, 0)
        elif question not in solved:
            direct = [r.topic for r in recipes if event.name in (r.topic, *r.revisits)]
            # A concept question has no drill of its own, so its lesson's drills share the miss.
            topics = direct or [t for t in debts if lesson_of[t] == lesson_of.get(event.name)]
            for topic in topics:
                debts[topic] = min(debts[topic] + (1 if direct else 0.5), MOST_OWED)
    return debts


def next_topic(debts: dict[str, float], drawn: Sequence[str]) -> str:
    """The topic most owed; but with none owed, and every third time, the longest unseen."""
    last_seen = {topic: turn for turn, topic in enumerate(drawn)}
    weight = 0 if len(drawn) % 3 == 2 else 1
    return min(debts, key=lambda topic: (-weight * debts[topic], last_seen.get(topic, -1)))


def is_left_over(attempt: Event, events: Sequence[Event]) -> bool:
    """Whether the cell still holds an answer to the drill that was last answered there."""
    answers = [event for event in events if event.digest and event.cell == attempt.cell]
    if not answers or answers[-1].question == attempt.question:
        return False
    return any(e.digest == attempt.digest for e in answers if e.question == answers[-1].question)
