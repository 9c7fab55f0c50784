"""The answer key: each lesson, with its exercises solved and run."""

import re
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from lessonlib.checking.exercise import Exercise
from lessonlib.exercises import tutor
from lessonlib.jupyter import rerun
from lessonlib.jupyter.lessons import originals

_ASKED = re.compile(r'll\.check\(\s*"([\w-]+)"')


def exercise_in(cell: NotebookNode) -> Exercise | None:
    """The exercise whose answer this cell checks."""
    found = _ASKED.search(cell.source) if cell.cell_type == "code" else None
    return tutor.exercises[found[1]] if found else None


def solved(original: Path) -> NotebookNode:
    notebook = rerun.read(original)
    for cell in notebook.cells:
        if exercise := exercise_in(cell):
            cell.source = f'{exercise.code}\nll.check("{exercise.name}", {exercise.answer_name})'
    return rerun.execute(notebook, original.parent)


def write_key(folder: Path) -> Iterator[Path]:
    """Write the notebooks, and yield each one's path. Their names are never those of lessons."""
    paths = {original: folder / f"{original.stem}_solved.ipynb" for original in originals()}
    if taken := [path for path in paths.values() if path.exists()]:
        raise ValueError(f"{taken[0]} exists already. Delete the old key, or name another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for original, path in paths.items():
        notebook = solved(original)
        for cell in notebook.cells:
            cell.source = re.sub(r"(\]\(\d\d_\w+)\.ipynb", r"\1_solved.ipynb", cell.source)
        rerun.write(notebook, path)
        yield path
