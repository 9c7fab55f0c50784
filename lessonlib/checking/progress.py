"""Where a learner stands, and what to do next."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from html import escape
from pathlib import Path
from typing import Any, Self

from lessonlib.checking.exercise import Lesson
from lessonlib.checking.notes import Note
from lessonlib.checking.store import Record, Store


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
            return "Every exercise is solved. Keep it fresh with `ll.drill()`."
        title, name = self.next_exercise
        if name in self.stuck:
            return f'Have another go at `{name}`, in {title}. `ll.hint("{name}")` may help.'
        return f"Open {title}, and try `{name}`."

    def __repr__(self) -> str:
        width = max(len(lesson.title) for lesson in self.lessons)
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
        """Write all your progress as one file: to hand in, or to load elsewhere."""
        path = Path(file).expanduser().absolute()
        self.store.export_to(path)
        return Note("Saved.", f"Your progress is in {path}.")

    def load(self, file: str | Path = "progress.jsonl") -> Self:
        """Add the progress in a file, from the book or a notebook, to what you have here."""
        problems = self.store.import_from(Path(file).expanduser())
        loaded = self.of(self.lessons, self.store.read(), store=self.store)
        return replace(loaded, problems=[*loaded.problems, *problems])
