"""The answer key: each lesson, with its exercises solved and run."""

import re
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from lessonlib.checking.exercise import Exercise
from lessonlib.course import Course
from lessonlib.jupyter import lessons, rerun
from lessonlib.jupyter.links import LINK


def exercises_in(course: Course, notebook: Path) -> dict[int, Exercise]:
    """By the place of the cell that checks each."""
    found = map(course.exercise_in, rerun.read(notebook).cells)
    try:
        return {place: exercise for place, exercise in enumerate(found) if exercise}
    except ValueError as error:
        raise ValueError(
            f"{notebook.name} checks an exercise that the course lacks. {error}"
        ) from None


def solved(course: Course, copy: Path) -> NotebookNode:
    """A learner's copy of a lesson, run in its folder with each worked solution in place."""
    notebook = rerun.read(copy)
    for place, exercise in exercises_in(course, copy).items():
        check = f'll.check("{exercise.name}", {exercise.answer_name})'
        notebook.cells[place].source = f"{exercise.code}\n{check}"
    notebook.metadata.pop("lessonlib", None)
    return rerun.execute(notebook, copy)


def write_key(course: Course, folder: Path) -> Iterator[Path]:
    """Write the notebooks, and yield each one's path. Their names are never those of lessons."""
    names = {original.name: f"{original.stem}_solved.ipynb" for original in course.notebooks}
    if taken := [folder / name for name in names.values() if (folder / name).exists()]:
        raise ValueError(f"{taken[0]} exists already. Delete the old key, or name another folder.")

    def relinked(link: re.Match[str]) -> str:
        return f"[{link[1]}]({names.get(link[2], link[2])}{link[3] or ''})"

    with lessons.scratch_copy(course) as scratch:
        lessons.update_files(course, folder)
        # Nothing is written unless all of them run, so that a second try finds no half a key.
        notebooks = {folder / new: solved(course, scratch / name) for name, new in names.items()}
    for path, notebook in notebooks.items():
        for cell in notebook.cells:
            cell.source = LINK.sub(relinked, cell.source)
        rerun.write(notebook, path)
        yield path
