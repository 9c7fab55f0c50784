"""Where each learner stands, and what the class has in common."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, NamedTuple

from lessonlib.checking.progress import Progress
from lessonlib.checking.store import Event, Record
from lessonlib.classroom.explanations import explain
from lessonlib.classroom.names import printable
from lessonlib.classroom.problems import Kind, Problem
from lessonlib.classroom.roster import Learner
from lessonlib.classroom.scope import Scope

EARLIEST = datetime(2000, 1, 1, tzinfo=UTC).timestamp()
CLOCK_SLACK = 24 * 60 * 60  # how far ahead a learner's clock may be


@dataclass(frozen=True)
class Standing:
    """One learner, within the report's limits."""

    name: str
    has_record: bool
    progress: Progress
    # By exercise and mistake, its first occurrence. That is the same in two copies of a record.
    mistakes: dict[tuple[str, str], tuple[Learner, float]]
    last_mistake: dict[str, str | None]  # by exercise
    last_active: float | None
    problems: list[Problem]


class CommonMistake(NamedTuple):
    exercise: str
    mistake: str
    learners: int
    still_stuck: int


def standing_of(learner: Learner, known: Set[str], scope: Scope) -> Standing:
    """`known` has the exercises of the whole course."""
    start, end, latest = scope.start, scope.end, time.time() + CLOCK_SLACK
    events = sorted((e for e in learner.events if e.name in scope.exercises), key=_order)
    dated = [event for event in events if EARLIEST <= event.time <= latest]
    problems = [Problem(Kind.IMPOSSIBLE_TIME)] if len(dated) < len(events) else []
    problems += _listing(Kind.UNKNOWN_EXERCISE, {e.name for e in learner.events} - known)

    history = _until_solved(e for e in (dated if scope.has_dates else events) if e.time <= end)
    recent = [event for event in history if event.time >= start]
    worked_on = {event.name for event in recent}
    history = [event for event in history if event.name in worked_on]

    mistakes: dict[tuple[str, str], tuple[Learner, float]] = {}
    last_mistake: dict[str, str | None] = {}
    unknown = set()
    for event in history:
        if not event.is_attempt or event.status == "correct":
            continue
        last_mistake[event.name] = None
        if not event.mistake:
            continue
        if not explain(scope.exercises[event.name], event.mistake):
            unknown.add(event.mistake)
            continue
        last_mistake[event.name] = event.mistake
        if event.time >= start:
            occurrence = learner.original or learner, event.time
            mistakes.setdefault((event.name, event.mistake), occurrence)
    problems += _listing(Kind.UNKNOWN_MISTAKE, unknown)
    return Standing(
        learner.name,
        bool(learner.events),
        Progress.of(scope.lessons, Record(history, [])),
        mistakes,
        last_mistake,
        max((event.time for event in dated if start <= event.time <= end), default=None),
        list(dict.fromkeys([*learner.problems, *problems])),
    )


def without_names(standings: Iterable[Standing]) -> list[Standing]:
    """Numbered in an order that depends only on what will be shown."""
    plain = [replace(each, problems=without_details(each.problems)) for each in standings]
    ordered = sorted(plain, key=rank)
    return [replace(each, name=f"Learner {number}") for number, each in enumerate(ordered, 1)]


def without_details(problems: Iterable[Problem]) -> list[Problem]:
    return sorted({Problem(problem.kind) for problem in problems})


def rank(standing: Standing) -> tuple[Any, ...]:
    """Those who have solved least come first, and those with no record last."""
    progress = standing.progress
    return (
        not standing.has_record,
        len(progress.solved),
        *map(sorted, [progress.solved, progress.stuck, progress.after_solution]),
        sorted((name, mistake or "") for name, mistake in standing.last_mistake.items()),
        standing.last_active or 0,
        standing.problems,
    )


def common_mistakes(standings: Iterable[Standing], scope: Scope) -> list[CommonMistake]:
    """Commonest first. Of equals, that with more learners still stuck, and then the earlier."""
    made, stuck, order = defaultdict(set), defaultdict(set), list(scope.exercises)
    for standing in standings:
        for key, occurrence in standing.mistakes.items():
            made[key].add(occurrence)
            if key[0] in standing.progress.stuck:
                stuck[key].add(occurrence)
    counts = [CommonMistake(*key, len(made[key]), len(stuck[key])) for key in made]
    return sorted(
        counts, key=lambda c: (-c.learners, -c.still_stuck, order.index(c.exercise), c.mistake)
    )


def by_exercise(
    standings: Sequence[Standing], order: Iterable[str], names: Callable[[Progress], frozenset[str]]
) -> list[tuple[str, list[Standing]]]:
    """Each exercise that is among somebody's `names`, with those learners. The largest first."""
    groups = [(name, [s for s in standings if name in names(s.progress)]) for name in order]
    return sorted((group for group in groups if group[1]), key=lambda group: -len(group[1]))


def _order(event: Event) -> tuple[float, bool, str, str]:
    """A coarse clock can give several events one time. The right answer then came last."""
    return event.time, event.status == "correct", event.status, event.mistake or ""


def _until_solved(events: Iterable[Event]) -> list[Event]:
    """The work on each exercise. A wrong answer after the right one is only curiosity."""
    solved, work = set(), []
    for event in events:
        if event.kind == "exercise" and event.name not in solved:
            work.append(event)
            if event.status == "correct":
                solved.add(event.name)
    return work


def _listing(kind: Kind, names: set[str]) -> list[Problem]:
    shown = [printable(name, 40) for name in sorted(names)[:5]]
    more = " and others" if len(names) > len(shown) else ""
    return [Problem(kind, ", ".join(shown) + more)] if names else []
