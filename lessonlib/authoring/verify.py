"""The checks on a lesson. Each yields its faults, as sentences for the author."""

import re
from collections.abc import Iterator
from copy import deepcopy
from difflib import ndiff
from inspect import signature
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

from lessonlib.authoring.prose import DOLLAR, formulas, printed_text, unsupported_figures
from lessonlib.checking import Choice, Function, Recipe, Tutor
from lessonlib.checking.exercise import Exercise
from lessonlib.checking.tutor import judge
from lessonlib.course import FILE_NAME, Chapter, Course
from lessonlib.course.definition import names_asked
from lessonlib.jupyter import key, lessons, rerun

DRILLS_TRIED = 5
_OPTION = re.compile(r"- \*\*(\w)\.\*\*")
_LOCAL_LINK = re.compile(r"\]\((?!\w+:)([^)#\s]+)")
_TWO_PRICES = re.compile(r"\$\d[^$]*\s\$")  # a real formula does not end in a space


def verify(course: Course) -> Iterator[tuple[Path, list[str]]]:
    """Each of the course's own notebooks, with its faults. They run as a learner's copies do."""
    with lessons.scratch_copy(course) as scratch:
        for chapter in course.chapters:
            if chapter.notebook.parent == course.folder:
                yield chapter.notebook, list(faults_of(course, chapter, scratch))


def faults_of(course: Course, chapter: Chapter, scratch: Path) -> Iterator[str]:
    copy = scratch / chapter.notebook.name
    yield from text_faults(copy)
    if faults := list(exercise_faults(chapter)):
        yield from faults
        return  # the notebook would only fail for the same reasons
    saved = rerun.read(chapter.notebook)
    try:
        fresh = rerun.execute(deepcopy(saved), copy)
    except ValueError as error:
        yield f"{error}\nIf it needs a file, list that under `files` in {FILE_NAME}."
        return
    yield from changed_outputs(saved, fresh)
    for figure in unsupported_figures(fresh):
        yield (
            f"The text quotes {figure}, which agrees with no output. Correct it, or print it. If "
            "it is not computed, mark its digits in that cell, like this: <!-- given: 1973 -->"
        )
    for recipe in chapter.recipes:
        yield from drill_faults(course.tutor, recipe)
    yield from solved_faults(course, copy)


def exercise_faults(chapter: Chapter) -> Iterator[str]:
    """All that can be told without running the notebook."""
    exercises = chapter.lesson.exercises if chapter.lesson else []
    cells = rerun.read(chapter.notebook).cells
    by_cell = [names_asked(cell) for cell in cells]
    questions = {n: c.source for c, names in zip(cells, by_cell[1:], strict=False) for n in names}
    asked = [name for names in by_cell for name in names]
    listed = [exercise.name for exercise in exercises]
    for names in (names for names in by_cell if len(names) > 1):
        yield f"One cell checks {' and '.join(names)}. Give each a cell of its own."
    for name in (name for name in asked if name not in listed):
        yield f"The notebook checks {name!r}, which is not in its LESSON."
    for name in (name for name in listed if asked.count(name) != 1):
        yield f"The notebook must check {name!r} once, and does so {asked.count(name)} times."
    if asked != listed and sorted(asked) == sorted(listed):
        yield f"Its LESSON must list the exercises in the notebook's order: {', '.join(asked)}."
    for exercise in exercises:
        yield from (faults := list(answer_faults(exercise)))
        offered = _OPTION.findall(questions.get(exercise.name, ""))
        if isinstance(exercise, Choice) and offered and not faults and offered != exercise.options:
            yield (
                f"{exercise.name}: its question offers {', '.join(offered)}, but its solution and "
                f"mistakes cover {', '.join(exercise.options)}."
            )


def answer_faults(exercise: Exercise) -> Iterator[str]:
    name = exercise.name
    if not exercise.hints or isinstance(exercise.hints, str):
        yield f"{name}: it needs a list of hints."
    try:
        if not isinstance(exercise.solution, str) or not exercise.workings:
            yield f'{name}: its solution must be code that names the answer, as "answer = 3" does.'
            return
        if isinstance(exercise, Function) and len(signature(exercise.probe).parameters) < 3:
            yield f"{name}: its probe must take (rng, rows, columns)."
            return
        if not (verdict := judge(exercise, exercise.answer)):
            yield f"{name}: its own solution does not pass. {verdict.message}"
            return
        for mistake in exercise.mistakes:
            if verdict := judge(exercise, mistake.answer):
                yield f"{name}: the mistake {mistake.name!r} passes as correct."
            elif verdict.mistake != mistake.name:
                rival = repr(verdict.mistake) if verdict.mistake else "another wrong answer"
                yield f"{name}: the mistake {mistake.name!r} cannot be told from {rival}."
    except Exception as error:  # in the author's solution or probe
        yield f"{name}: it cannot be checked. {type(error).__name__}: {error}"


def drill_faults(tutor: Tutor, recipe: Recipe) -> Iterator[str]:
    try:
        drills = [tutor.drill(recipe.topic, seed) for seed in range(DRILLS_TRIED)]
    except Exception as error:
        yield f"The drill {recipe.topic!r} cannot be made. {type(error).__name__}: {error}"
    else:
        faults = (fault for drill in drills for fault in answer_faults(drill.exercise))
        yield from dict.fromkeys(f"The drill on {fault}" for fault in faults)


def text_faults(copy: Path) -> Iterator[str]:
    for cell in (cell for cell in rerun.read(copy).cells if cell.cell_type == "markdown"):
        text = re.sub(r"(`+).*?\1", "", cell.source, flags=re.DOTALL)
        for target in _LOCAL_LINK.findall(text):
            if not (copy.parent / unquote(target)).exists():
                yield f"It links to {target}, which learners are not given."
        for formula in filter(_TWO_PRICES.fullmatch, formulas(text)):
            yield f"{formula} will be shown as a formula. Write a dollar sign as {DOLLAR}."


def changed_outputs(saved: NotebookNode, fresh: NotebookNode) -> Iterator[str]:
    """Only the first, as the rest usually follow from it."""
    for old, new in zip(saved.cells, fresh.cells, strict=True):
        before, after = (printed_text([cell]).splitlines() for cell in (old, new))
        if old.get("execution_count") and before != after:
            changes = "\n".join([line for line in ndiff(before, after) if line[0] in "+-"][:6])
            yield (
                f"A cell's saved output (-) is not what it gives now (+):\n{changes}\n"
                'Seed any random numbers, and bring it up to date with "lessonlib rerun".'
            )
            return


def solved_faults(course: Course, copy: Path) -> Iterator[str]:
    try:
        key.solved(course, copy)
    except ValueError as error:
        yield f"With the solutions in place, which may reuse one of the lesson's names:\n{error}"
