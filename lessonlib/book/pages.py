"""A lesson as a web page: its explorers filmed, and its answers folded away."""

import re
from html import escape
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from lessonlib.checking.card import worked_solution
from lessonlib.checking.exercise import Exercise
from lessonlib.checking.notes import Note
from lessonlib.jupyter import rerun, reveals
from lessonlib.jupyter.key import exercise_in

# What the reader would only fill in, or what only a learner's own record could answer.
_OF_NO_USE = re.compile(r"ll\.check\([^,]+, \.\.\.\)( +#.*)?|ll\.progress\(\)")


def as_page(original: Path, site: Path, frames_each: int) -> NotebookNode:
    notebook = rerun.read(original)
    arguments = str(site), original.stem, frames_each
    setup = f"import lessonlib.book.frames as f; f.film_explorers{arguments!r}"
    notebook.cells.insert(0, new_code_cell(f"{setup}; del f"))
    cells = rerun.execute(notebook, original.parent).cells[1:]
    for cell in (cell for cell in cells if cell.cell_type == "code"):
        exercise, is_of_no_use = exercise_in(cell), _OF_NO_USE.fullmatch(cell.source)
        if exercise:
            cell.outputs = [new_output("display_data", {"text/html": _folded_help(exercise)})]
        if is_of_no_use:
            cell.metadata.tags = ["remove-input" if exercise else "remove-cell"]
    for label, hidden in reversed(reveals.find(cells)):
        summary = escape(cells[label].source.lstrip("# "), quote=False)
        cells[label].source = f'<details class="lessonlib-reveal"><summary>{summary}</summary>'
        cells.insert(hidden.stop, new_markdown_cell("</details>"))
    notebook.cells = cells
    return notebook


def _folded_help(exercise: Exercise) -> str:
    notes = {f"Hint {n}": Note("", hint) for n, hint in enumerate(exercise.hints, 1)}
    solution = worked_solution(exercise)
    notes["Solution"] = Note("", solution.text, solution.color)
    return "".join(
        f'<details class="lessonlib-help"><summary>{title}</summary>{note._repr_html_()}</details>'
        for title, note in notes.items()
    )
