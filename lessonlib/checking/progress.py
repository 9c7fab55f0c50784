"""Where a learner stands, and what to do next."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from html import escape
from pathlib import Path
from typing import Any, Self

from lessonlib.checking.exercise import Lesson
from lessonlib.checking.notes import Note
from lessonlib.checking.store import Record, Store

_WHAT_A_FILE_TELLS = (
    "Whoever has the file can see which exercises and drills you tried and when, how each try "
    "went, the name of each mistake, and whether you opened a hint or a solution."
)


@dataclass(frozen=True, repr=False)
class Progress:
    """`solved` holds the exercises ever answered right; `stuck`, those tried but not yet solved.

    `after_solution` holds the solved ones whose solution was seen first.
    """

    lessons: Sequence[Lesson]
    solved: frozenset[str]
    stuck: frozenset[str]
    after_solution: frozenset[str]
    latest: str | None  # the exercise last tried
    problems: Sequence[str]
    tutor_name: str = field(default="ll", kw_only=True)

    @classmethod
    def of(cls, lessons: Sequence[Lesson], record: Record, **more: Any) -> Self:
        events = [event for event in record.events if event.kind == "exercise"]
        tried = [event.name for event in events if event.is_attempt]
        solved, shown = set(), set()
        for event in events:
            if event.status == "correct":
                solved.add(event.name)
            elif event.status == "solution" and event.name not in solved:
                shown.add(event.name)
        return cls(
            lessons,
            solved=frozenset(solved),
            stuck=frozenset({*tried, *shown} - solved),
            after_solution=frozenset(shown & solved),
            latest=tried[-1] if tried else None,
            problems=record.problems,
            **more,
        )

    @property
    def next_exercise(self) -> tuple[str, str] | None:
        """Its lesson's title and its name: from the lesson last worked on, then any skipped."""
        is_latest = [
            any(e.name == self.latest for e in lesson.exercises) for lesson in self.lessons
        ]
        start = is_latest.index(True) if True in is_latest else 0
        lessons = [*self.lessons[start:], *self.lessons[:start]]
        waiting = [(lesson.title, e.name) for lesson in lessons for e in lesson.exercises]
        return next(((title, name) for title, name in waiting if name not in self.solved), None)

    @property
    def next_step(self) -> str:
        if not self.next_exercise:
            return f"Every exercise is solved. Keep it fresh with `{self.tutor_name}.drill()`."
        title, name = self.next_exercise
        if name in self.stuck:
            hint = f'`{self.tutor_name}.hint("{name}")`'
            return f"Have another go at `{name}`, in {title}. {hint} may help."
        return f"Open {title}, and try `{name}`."

    def __repr__(self) -> str:
        width = max((len(lesson.title) for lesson in self.lessons), default=0)
        lines = [f"{title:<{width}}  {count:<8} {state}" for title, count, state in self._rows()]
        return "\n".join([*lines, repr(self._note())])

    def _repr_html_(self) -> str:
        return self.table_html() + self._note()._repr_html_()

    def table_html(self) -> str:
        def row(tag: str, cells: Sequence[str]) -> str:
            html = "".join(f'<{tag} style="text-align:left">{escape(c)}</{tag}>' for c in cells)
            return f"<tr>{html}</tr>"

        rows = "".join(row("td", cells) for cells in self._rows())
        head = row("th", ("Lesson", "Solved", "State"))
        return f'<table style="margin-left:0">{head}{rows}</table>'

    def _note(self) -> Note:
        return Note("Next.", "\n\n".join([self.next_step, *self.problems]))

    def _rows(self) -> list[tuple[str, str, str]]:
        rows = []
        for lesson in self.lessons:
            names = [exercise.name for exercise in lesson.exercises]
            solved, stuck = len(self.solved & set(names)), [n for n in names if n in self.stuck]
            if stuck:
                state = f"to come back to: {', '.join(stuck)}"
            else:
                state = {0: "not started", len(names): "✓ done"}.get(solved, "under way")
            if helped := [name for name in names if name in self.after_solution]:
                state += f"; solved after seeing the solution: {', '.join(helped)}"
            rows.append((lesson.title, f"{solved} of {len(names)}", state))
        return rows


@dataclass(frozen=True, repr=False)
class OwnProgress(Progress):
    """The present learner's, which can go to a file and come back from one."""

    store: Store = field(compare=False)

    def save(self, file: str | Path = "progress.jsonl") -> Note:
        """Write all your progress as one file, to keep or to load elsewhere."""
        return self._write(file, drafts=True)

    def hand_in(self, name: str) -> Note:
        """Write your results for a teacher, in a file that is called by your name."""
        if not isinstance(name, str) or not any(map(str.isalnum, name)):
            raise ValueError(f'Give your name in quotes, as `hand_in("Your Name")`, not {name!r}.')
        words = re.sub(r'[<>:"/\\|?*\x00-\x1f]', " ", name).split()  # what no file's name may hold
        return self._write(f"{' '.join(words).lstrip('.~ ')}.jsonl", drafts=False)

    def _write(self, file: str | Path, drafts: bool) -> Note:
        path = Path(file).expanduser().absolute()
        written = self.store.export_to(path, drafts=drafts)
        if not written:
            contents = "It is empty, since nothing has been recorded here yet."
        elif any(event.is_draft for event in written):
            contents = (
                f"{_WHAT_A_FILE_TELLS} It also holds what you typed in the web book. For a file "
                f'without that, use `{self.tutor_name}.progress().hand_in("Your Name")`.'
            )
        else:
            contents = f"{_WHAT_A_FILE_TELLS} It holds none of your code."
        return Note("Saved.", f"Your progress is in {path}.\n\n{contents}")

    def load(self, file: str | Path = "progress.jsonl") -> Self:
        """Add the progress in a file, from the book or a notebook, to what you have here."""
        problems = self.store.import_from(Path(file).expanduser())
        loaded = self.of(
            self.lessons, self.store.read(), store=self.store, tutor_name=self.tutor_name
        )
        return replace(loaded, problems=[*loaded.problems, *problems])
