"""The lessons and dates to which a report is limited."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cached_property
from typing import Self

from lessonlib.checking import Lesson
from lessonlib.checking.exercise import Exercise
from lessonlib.course import Chapter, Course
from lessonlib.formatting import format_list

Lessons = int | str | Iterable[int | str] | None
When = str | date | None


@dataclass(frozen=True)
class Scope:
    """`since` and `until` are both included. Those with no zone are in this computer's."""

    lessons: Sequence[Lesson]
    is_whole_course: bool
    since: date | None
    until: date | None

    @classmethod
    def of(cls, course: Course, lessons: Lessons, since: When, until: When) -> Self:
        chapters = course.chapters if lessons is None else _choose(course, lessons)
        chosen = [each.lesson for each in chapters if each.lesson and each.lesson.exercises]
        if not chosen:
            names = format_list([chapter.notebook.stem for chapter in chapters], "or")
            raise ValueError(f"There are no exercises to report on in {names}.")
        scope = cls(chosen, lessons is None, _read_date(since, "since"), _read_date(until, "until"))
        if scope.start > scope.end:
            raise ValueError(f"The dates are the wrong way round: {since} is after {until}.")
        return scope

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        """By name, in course order."""
        return {exercise.name: exercise for lesson in self.lessons for exercise in lesson.exercises}

    @property
    def has_dates(self) -> bool:
        return bool(self.since or self.until)

    @property
    def start(self) -> float:
        return _timestamp(self.since, time.min) if self.since else -math.inf

    @property
    def end(self) -> float:
        return _timestamp(self.until, time.max) if self.until else math.inf


def _timestamp(when: date, time_of_day: time) -> float:
    return (when if isinstance(when, datetime) else datetime.combine(when, time_of_day)).timestamp()


def _read_date(given: When, limit: str) -> date | None:
    if given is None:
        return None
    text = given.isoformat() if isinstance(given, date) else given
    for kind in (date, datetime):
        with suppress(TypeError, ValueError, OverflowError, OSError):
            when = kind.fromisoformat(text)
            _timestamp(when, time.max)  # some years are beyond the system's clock
            return when
    raise ValueError(
        f"Cannot read {given!r} as the date for {limit}. Write the year, month and day, as in "
        "2027-01-31, with a time if you like, as in 2027-01-31T14:00."
    )


def _choose(course: Course, wanted: Lessons) -> list[Chapter]:
    items = wanted if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
    parts = [part.strip() for item in items for part in str(item).split(",") if part.strip()]
    if not parts:
        raise ValueError("Name at least one lesson, or leave the lessons out to have them all.")
    chosen = set()
    for part in parts:
        ends = found.groups() if (found := re.fullmatch(r"(\d+) ?[-–] ?(\d+)", part)) else [part]
        places = [course.chapters.index(course.chapter(end)) for end in ends]
        if places[0] > places[-1]:
            raise ValueError(f"The lessons {part} are not in the course's order.")
        chosen |= set(range(places[0], places[-1] + 1))
    return [course.chapters[place] for place in sorted(chosen)]
