"""What an instructor calls."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from html import escape
from pathlib import Path

import pandas as pd

from lessonlib.checking.notes import Note
from lessonlib.classroom import page, saving, standing
from lessonlib.classroom.names import printable
from lessonlib.classroom.problems import Problem
from lessonlib.classroom.roster import read_roster
from lessonlib.classroom.scope import Lessons, Scope, When
from lessonlib.classroom.standing import CommonMistake, Standing
from lessonlib.course import Course, current_course, load_course

PAGE_NAME = "class-report.html"


def class_report(
    folder: str | Path,
    *,
    lessons: Lessons = None,
    since: When = None,
    until: When = None,
    hide_names: bool = False,
    book: str | Path | None = None,
    course: Course | str | Path | None = None,
) -> ClassReport:
    """Who is stuck and why, from a folder with one subfolder or handed-in file for each learner.

    `lessons` are numbers or ranges, such as "2,4-6". `since` and `until` are dates, such as
    "2027-01-31", and both are included. `book` is the address of the web book, to link to.
    """
    if not isinstance(course, Course):
        course = current_course() if course is None else load_course(course)
    scope = Scope.of(course, lessons, since, until)
    address = None if book is None else page.book_address(book)
    path = Path(folder).expanduser().resolve()
    learners, strays = read_roster(path)
    known = set(course.tutor.exercises)
    standings = [standing.standing_of(each, known, scope) for each in learners]
    if hide_names:
        standings, strays = standing.without_names(standings), standing.without_details(strays)
    else:
        standings.sort(key=lambda each: each.name.casefold())
    return ClassReport(course, path, scope, standings, strays, address, hide_names)


@dataclass(frozen=True, repr=False, eq=False)
class ClassReport:
    """It displays as a page. `learners`, `mistakes` and `problems` are its tables."""

    course: Course
    folder: Path
    scope: Scope
    standings: Sequence[Standing]
    strays: Sequence[Problem]  # the problems that are no learner's
    book: str | None
    hide_names: bool

    @property
    def learners(self) -> pd.DataFrame:
        """One row for each. A lesson's column has the number of its exercises that were solved."""
        titles = [lesson.title for lesson in self.scope.lessons]
        columns = [*saving.FIRST_COLUMNS, *titles, *saving.LAST_COLUMNS]
        table = pd.DataFrame(map(self._row, self.standings), columns=columns)
        return table.astype({"last_active": "datetime64[s]"})

    @property
    def mistakes(self) -> pd.DataFrame:
        """How many learners made each mistake, commonest first."""
        table = pd.DataFrame(self._mistakes, columns=list(CommonMistake._fields))
        return table[["exercise", "mistake", "learners"]].astype({"learners": int})

    @property
    def problems(self) -> pd.DataFrame:
        """What could not be used, or was used with a doubt."""
        owned = [*((each.name, each.problems) for each in self.standings), ("", self.strays)]
        rows = [(name, str(p.kind), printable(p.detail)) for name, each in owned for p in each]
        return pd.DataFrame(rows, columns=["learner", "problem", "detail"])

    @cached_property
    def html(self) -> str:
        """The whole page."""
        return page.as_page(
            self.course,
            self.scope,
            self.standings,
            self._mistakes,
            self.problems,
            self.book,
            self.hide_names,
        )

    def save(self, file: str | Path = PAGE_NAME, *, csv: str | Path | None = None) -> Note:
        """Write the page, and with `csv` the learners' table too. Only a report is replaced."""
        path = Path(file).expanduser().resolve()
        texts, words = {path: self.html}, f"The page is {path}"
        if csv is not None:
            if (table := Path(csv).expanduser().resolve()) == path:
                raise ValueError(f"The page and the table cannot both be {path}.")
            texts[table] = saving.as_csv(self.learners)
            words += f"\n\nThe table is {table}"
        saving.write_all(texts, self.folder, [each.title for each in self.course.tutor.lessons])
        return Note("Saved.", words)

    def __repr__(self) -> str:
        stuck = sum(bool(each.progress.stuck) for each in self.standings)
        learners = page.counted(len(self.standings), "learner")
        lines = [f"{learners}, {stuck:,} stuck on something. {page.limits(self.scope)}"]
        if self._mistakes:
            lines.append("The commonest mistakes:")
        for exercise, mistake, count, _ in self._mistakes[:5]:
            lines.append(f"  {exercise}: {mistake} ({page.counted(count, 'learner')})")
        for problem, cases in page.by_kind(self.problems).items():
            names = list(dict.fromkeys(name or detail for name, detail in cases))
            more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
            lines.append(f"{problem}\n  {', '.join(names[:5])}{more}".rstrip())
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles from the notebook, and MathJax from the learners' names.
        # Without the base, a link within the page would load the notebook's own address.
        inner = self.html.replace("<title>", '<base href="about:srcdoc"><title>', 1)
        return (
            '<iframe title="Class report" style="width:100%;height:75vh;border:1px solid #ccc" '
            f'sandbox="allow-popups allow-popups-to-escape-sandbox" srcdoc="{escape(inner)}">'
            "</iframe>"
        )

    @cached_property
    def _mistakes(self) -> list[CommonMistake]:
        return standing.common_mistakes(self.standings, self.scope)

    def _row(self, learner: Standing) -> list[object]:
        progress, last = learner.progress, learner.last_active
        return [
            learner.name,
            learner.has_record,
            *map(len, [progress.solved, progress.after_solution, progress.stuck]),
            *(page.Square.of(learner, lesson).solved for lesson in self.scope.lessons),
            ", ".join(name for name in self.scope.exercises if name in progress.stuck),
            datetime.fromtimestamp(int(last)) if last else None,
            " ".join(dict.fromkeys(problem.kind for problem in learner.problems)),
        ]
