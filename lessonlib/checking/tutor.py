"""What a learner calls: check, hint, solution, progress and drill."""

from collections import ChainMap, Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import partial
from importlib import import_module
from itertools import count
from typing import Any

from lessonlib import kernel
from lessonlib.checking import drills
from lessonlib.checking.card import Action, Card, worked_solution
from lessonlib.checking.drills import Drill, Recipe
from lessonlib.checking.exercise import Choice, Exercise, Function, Lesson, Number
from lessonlib.checking.judge_function import judge_function
from lessonlib.checking.judge_value import WRONG_FORM, judge_choice, judge_number
from lessonlib.checking.notes import Note
from lessonlib.checking.numbers import as_literal, is_blank
from lessonlib.checking.progress import OwnProgress
from lessonlib.checking.store import Event, Store
from lessonlib.checking.verdicts import UNATTEMPTED, Verdict

LEFT_OVER = Verdict(
    "unattempted", None, "That is the answer that you gave to an earlier drill. Put in a new one."
)


@dataclass(frozen=True, repr=False)
class VerdictWithCard(Verdict):
    card: Card = field(compare=False)

    def __reduce__(self) -> tuple[type[Verdict], tuple[Any, ...]]:
        return Verdict, (self.status, self.mistake, self.message)  # the card belongs to this kernel

    def _ipython_display_(self) -> None:
        from lessonlib.checking.card_widget import display_card  # only a notebook has ipywidgets

        display_card(self.card, self)


def judge(exercise: Exercise, answer: Any) -> Verdict:
    if is_blank(answer):
        return UNATTEMPTED
    if isinstance(exercise, Function):
        return judge_function(exercise, answer)
    if isinstance(exercise, Choice):
        return judge_choice(exercise, answer)
    assert isinstance(exercise, Number)
    return judge_number(exercise, answer)


def require_correct(exercise: Exercise, answer: Any) -> None:
    """For an autograder's test: fail with the mistake named, and record nothing."""
    if not (verdict := judge(exercise, answer)):
        raise AssertionError(f"{verdict.mistake or verdict.status}: {verdict.message}")


class Tutor:
    """`called` is its name in the learner's code. It checks `others` too, but never sets them."""

    def __init__(
        self,
        lessons: Sequence[Lesson],
        recipes: Sequence[Recipe] = (),
        *,
        called: str = "tutor",
        others: Mapping[str, Exercise] | None = None,
    ) -> None:
        self.lessons, self.called, self.others = lessons, called, dict(others or {})
        self.exercises = {e.name: e for lesson in lessons for e in lesson.exercises}
        self.recipes = {recipe.topic: recipe for recipe in recipes}
        self.store = Store()
        self._hints_given: Counter[Exercise] = Counter()
        self._draws: Counter[kernel.Run] = Counter()
        self._drawn_at: set[str] = set()
        if kernel.current_run():
            import_module("lessonlib.checking.card_widget")  # so that the first check is quick

    def exercise_names(self) -> list[str]:
        """The name of every exercise, in course order."""
        return list(self.exercises)

    def check(self, name: str | Drill, answer: Any = ..., *more: Any) -> VerdictWithCard:
        """Judge an answer to an exercise or a drill, and record how it went."""
        answer = (answer, *more) if more else answer  # several numbers, without their brackets
        exercise = self.find(name)
        verdict, problem = judge(exercise, answer), None
        if verdict.status != "unattempted":
            verdict, problem = self._record_attempt(name, answer, verdict)
        advice = ""
        if not verdict and verdict.mistake is None:
            gap = "\n\n" if "\n" in verdict.message else " "
            advice = f"{gap}For help, run `{self.called}.hint({_as_argument(name)})`."
        warning = f"\n\n{problem}" if problem else ""
        card = Card(
            exercise,
            replace(verdict, message=verdict.message + warning),  # its buttons are the advice
            None if problem else self._option_chosen(exercise, verdict),
            self._hints_given[exercise],
            partial(self._record_action, name),
        )
        message = verdict.message + advice + warning
        return VerdictWithCard(verdict.status, verdict.mistake, message, card)

    def hint(self, name: str | Drill) -> Note:
        """The next hint, after any that you have already seen."""
        exercise = self.find(name)
        stage = min(self._hints_given[exercise] + 1, len(exercise.hints))
        self._record_action(name, {"hints": stage})
        more = (
            "Run this again for another hint."
            if stage < len(exercise.hints)
            else f"For the whole answer, run `{self.called}.solution({_as_argument(name)})`."
        )
        hints = " ".join(exercise.hints[:stage])
        return Note(f"Hint {stage} of {len(exercise.hints)}.", f"{hints}\n\n{more}")

    def solution(self, name: str | Drill) -> Note:
        """The worked solution, with the code that the checker itself runs."""
        exercise = self.find(name)
        self._record_action(name, {"solution": True})
        return worked_solution(exercise)

    def progress(self) -> OwnProgress:
        """Each lesson's state, and what to do next. Its `save` and `load` take a file's name."""
        return OwnProgress.of(
            self.lessons, self.store.read(), store=self.store, tutor_name=self.called
        )

    def drill(self, topic: str | None = None, seed: int | None = None) -> Drill:
        """A question to work by hand, with new numbers, and by preference on what you got wrong.

        With a seed, the question is the same for everyone, every time. After a restart, a cell
        first gives the drill that it gave last, since its answer may still be in the notebook.
        """
        if not (topics := list(self.recipes)):
            raise ValueError("This course has no drills.")
        if seed is not None and (not isinstance(seed, int) or seed < 0):
            raise ValueError(f"seed must be a whole number from 0 up, not {seed!r}.")
        if topic is not None:
            _require_known(topic, topics, "drill")
        if seed is not None:
            return self._make_drill(topic or topics[seed % len(topics)], seed)

        events, place = self.store.read().events, self._place_of_draw()
        drawn = [event for event in events if event.status == "drawn"]
        if place and place not in self._drawn_at:
            self._drawn_at.add(place)
            last = next((event for event in reversed(drawn) if event.cell == place), None)
            if last and last.seed is not None and last.name in ([topic] if topic else topics):
                return replace(self._make_drill(last.name, last.seed), is_resumed=True)
        if topic is None:
            debts = drills.owed(list(self.recipes.values()), self.lessons, events)
            topic = drills.next_topic(debts, [event.name for event in drawn])
        # New to this learner, yet the same whenever the lessons are tested.
        used = {event.seed for event in events if event.name == topic}
        seed = next(seed for seed in count(len(drawn)) if seed not in used)
        self.store.add(Event("drill", topic, "drawn", seed=seed, cell=place))
        return self._make_drill(topic, seed)

    def event_for(self, name: str | Drill, action: Action) -> Event:
        """How an action on a card stands in the record."""
        if "chose" in action:
            verdict = judge(self.find(name), action["chose"])
            return _event(name, verdict.status, verdict.mistake)
        return _event(name, "hint" if "hints" in action else "solution")

    def _make_drill(self, topic: str, seed: int) -> Drill:
        source = self.exercises[topic]
        assert isinstance(source, Function)
        return drills.make_drill(self.recipes[topic], source, seed, self.called)

    def _place_of_draw(self) -> str | None:
        """The running cell, and which of its drills this is."""
        if (run := kernel.current_run()) is None:
            return None
        self._draws[run] += 1
        return f"{run.cell}/{self._draws[run]}"

    def _record_attempt(
        self, name: str | Drill, answer: Any, verdict: Verdict
    ) -> tuple[Verdict, str | None]:
        """The verdict as it stands in the light of the record, and any problem in saving it."""
        status = "unattempted" if verdict.mistake in WRONG_FORM else verdict.status
        event = _event(name, status, verdict.mistake)
        if isinstance(name, Drill):
            run = kernel.current_run()
            event = replace(
                event, cell=run.cell if run else None, digest=kernel.digest(as_literal(answer))
            )
            if not verdict and drills.is_left_over(event, self.store.read().events):
                return LEFT_OVER, None
        elif not event.is_attempt:
            return verdict, None
        return verdict, self._record_once(event)

    def _record_action(self, name: str | Drill, action: Action) -> str | None:
        if "hints" in action:
            self._hints_given[self.find(name)] = action["hints"]
        event = self.event_for(name, action)
        return self.store.add(event) if "chose" in action else self._record_once(event)

    def _record_once(self, event: Event) -> str | None:
        """Running a cell again, today or next week, is not news."""
        is_news = not any(map(event.repeats, self.store.read().events))
        return self.store.add(event) if is_news else self.store.save()

    def _option_chosen(self, exercise: Exercise, verdict: Verdict) -> str | None:
        """The option behind this verdict; or, if none was typed, the one that was tried last."""
        if not isinstance(exercise, Choice):
            return None
        options = {None: exercise.answer} | {m.name: m.answer for m in exercise.mistakes}
        if verdict.status != "unattempted":
            return options.get(verdict.mistake)
        tried = [e for e in self.store.read().events if e.name == exercise.name and e.is_attempt]
        return options.get(tried[-1].mistake) if tried else None

    def find(self, name: str | Drill) -> Exercise:
        if isinstance(name, Drill):
            return name.exercise
        known = ChainMap(self.exercises, self.others)
        _require_known(name, known, "exercise")
        return known[name]


def _event(name: str | Drill, status: str, mistake: str | None = None) -> Event:
    if isinstance(name, Drill):
        return Event("drill", name.topic, status, mistake, seed=name.seed)
    return Event("exercise", name, status, mistake)


def _as_argument(name: str | Drill) -> str:
    return "drill" if isinstance(name, Drill) else f'"{name}"'


def _require_known(name: object, names: Collection[str], kind: str) -> None:
    if not isinstance(name, str):
        raise TypeError(f"The {kind}'s name comes first, in quotes; got {type(name).__name__}.")
    if name not in names:
        nearest = get_close_matches(name.lower().replace("_", "-"), names, n=1, cutoff=0)
        guess = f" Did you mean {nearest[0]!r}?" if nearest else ""
        raise ValueError(f"There is no {kind} named {name!r}.{guess}")
