"""The report as one page, which loads nothing else and has no script."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlsplit

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from lessonlib.checking import Lesson
from lessonlib.classroom import markdown, standing
from lessonlib.classroom.explanations import explain
from lessonlib.classroom.passages import find_passages
from lessonlib.classroom.problems import Kind
from lessonlib.classroom.saving import PAGE_MARK
from lessonlib.classroom.scope import Scope
from lessonlib.classroom.standing import CommonMistake, Standing
from lessonlib.course import Course
from lessonlib.formatting import format_list

MOST_MISTAKES = 15  # each brings its passage, pictures and all


class Square(NamedTuple):
    """One learner in one lesson."""

    title: str
    solved: int
    stuck: int
    total: int

    @classmethod
    def of(cls, learner: Standing, lesson: Lesson) -> Square:
        names, progress = {exercise.name for exercise in lesson.exercises}, learner.progress
        solved, stuck = len(names & progress.solved), len(names & progress.stuck)
        return cls(lesson.title, solved, stuck, len(names))

    @property
    def is_started(self) -> bool:
        return bool(self.solved or self.stuck)

    @property
    def is_done(self) -> bool:
        return self.solved == self.total

    @property
    def shade(self) -> str:
        if self.is_done:
            return "done"
        return "most" if 2 * self.solved >= self.total else "some" if self.solved else "none"


def book_address(given: str | Path) -> str:
    """Where the book's pages are, ending in a slash."""
    address = urlsplit(str(given))
    if address.scheme in {"http", "https"} and address.netloc:
        folder = re.sub(r"[^/]*\.html$", "", address.path).rstrip("/")
        return f"{address.scheme}://{address.netloc}{folder}/"
    path = Path(given).expanduser().resolve()
    path = path.parent if path.suffix == ".html" else path
    if not (path / "index.html").is_file():
        raise ValueError(
            f"There is no book at {given}. Give an address that starts with https://, or the "
            "folder that `lessonlib book` wrote."
        )
    return f"{path.as_uri()}/"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _when(when: date) -> str:
    time = f" at {when:%H:%M %Z}".rstrip() if isinstance(when, datetime) else ""
    return f"{when.day} {when:%B %Y}{time}"


def limits(scope: Scope) -> str:
    """What the report covers, in words."""
    titles = format_list([lesson.title for lesson in scope.lessons])
    words = ["It covers every lesson." if scope.is_whole_course else f"It covers {titles}."]
    if scope.since:
        words.append(
            "It counts only the exercises worked on, and the mistakes recorded, from "
            f"{_when(scope.since)} on."
        )
    if scope.until:
        end = "" if isinstance(scope.until, datetime) else "the end of "
        words.append(f"It shows how things stood at {end}{_when(scope.until)}.")
    return " ".join(words)


def by_kind(problems: pd.DataFrame) -> dict[Kind, list[list[str]]]:
    """The learner and the detail of each problem."""
    cases = {kind: problems[problems["problem"] == kind][["learner", "detail"]] for kind in Kind}
    return {kind: rows.to_numpy().tolist() for kind, rows in cases.items() if len(rows)}


def as_page(
    course: Course,
    scope: Scope,
    standings: Sequence[Standing],
    mistakes: Sequence[CommonMistake],
    problems: pd.DataFrame,
    book: str | None,
    hide_names: bool,
) -> str:
    exercises = scope.exercises
    passages = find_passages(course.notebooks, exercises)
    listed = mistakes[:MOST_MISTAKES]
    columns = [[Square.of(each, lesson) for each in standings] for lesson in scope.lessons]
    if scope.is_whole_course:
        columns = [column for column in columns if any(square.is_started for square in column)]

    def in_book(name: str) -> str | None:
        if book and name in passages:
            return f"{book}{quote(passages[name].notebook.stem)}.html#{quote(name)}"
        return None

    environment = Environment(
        loader=PackageLoader("lessonlib.classroom"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "counted": counted,
        "inline_markdown": lambda text: markdown.as_html(text, inline=True),
    }
    return environment.get_template("report.html").render(
        mark=PAGE_MARK.decode(),
        title=course.title,
        made=_when(datetime.now().astimezone()),
        scope=scope,
        limits=limits(scope),
        hide_names=hide_names,
        standings=standings,
        lesson_of={e.name: lesson.title for lesson in scope.lessons for e in lesson.exercises},
        columns=columns,
        rows=sorted(enumerate(standings), key=lambda row: standing.rank(row[1])),
        mistakes=listed,
        unlisted=len(mistakes) - len(listed),
        explain=lambda m: explain(exercises[m.exercise], m.mistake),
        passages=passages,
        quoted=list(dict.fromkeys(passages[m.exercise] for m in listed if m.exercise in passages)),
        in_book=in_book,
        stuck=standing.by_exercise(standings, exercises, lambda progress: progress.stuck),
        helped=standing.by_exercise(standings, exercises, lambda progress: progress.after_solution),
        problems=by_kind(problems),
    )
