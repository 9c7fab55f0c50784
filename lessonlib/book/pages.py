"""A lesson as a web page: its explorers filmed, its exercises as cards, and its answers folded."""

import json
from html import escape
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from lessonlib.book import cards, notebook_only
from lessonlib.checking import Tutor
from lessonlib.course import Course
from lessonlib.jupyter import rerun, reveals
from lessonlib.jupyter.key import exercises_in


def as_page(course: Course, copy: Path, site: Path, frames_each: int) -> NotebookNode:
    """`copy` is a lesson in a folder like a learner's."""
    notebook = rerun.read(copy)
    written = [cell.source for cell in notebook.cells]
    exercises = exercises_in(course, copy)
    for place, exercise in exercises.items():  # no other cell depends on these
        names = cards.names_mentioned(exercise, question=written[place - 1])
        notebook.cells[place].source = _call(
            "definitions", f"print_definitions(globals(), {names})"
        )
    arguments = str(site), copy.stem, frames_each
    notebook.cells.insert(0, new_code_cell(_call("frames", f"film_explorers{arguments!r}")))
    notebook.cells[0].source += "\n" + _call("phone", f"stack_pictures{arguments[:2]!r}")
    cells = rerun.execute(notebook, copy).cells[1:]

    for place, cell in enumerate(cells):
        if place in exercises:
            definitions = json.loads(cell.outputs[0].text)
            html = cards.exercise_html(course.tutor, exercises[place], written[place], definitions)
            _replace(cell, html)
        elif cell.cell_type == "code":
            _replace_tutor_call(course.tutor, cell)
    notebook_only.reword(cells, copy, has_files=bool(course.files()))
    for label, hidden in reversed(reveals.find(cells)):
        summary = escape(cells[label].source.lstrip("# "), quote=False)
        cells[label].source = f'<details class="lessonlib-reveal"><summary>{summary}</summary>'
        cells.insert(hidden.stop, new_markdown_cell("</details>"))
    notebook.cells = cells
    return notebook


def _call(module: str, call: str) -> str:
    """Code for the kernel that leaves no name behind."""
    return f'__import__("importlib").import_module("lessonlib.book.{module}").{call}'


def _replace_tutor_call(tutor: Tutor, cell: NotebookNode) -> None:
    if cell.source.endswith("ll.progress()"):
        _replace(cell, cards.PROGRESS)
    elif "ll.drill(" in cell.source:
        _replace(cell, cards.drills_html(tutor))
    elif cell.source.startswith("ll.check(drill"):  # the drill's card has its own box
        cell.metadata.tags = ["remove-cell"]


def _replace(cell: NotebookNode, html: str) -> None:
    cell.outputs = [new_output("display_data", {"text/html": html})]
    cell.metadata.tags = ["remove-input"]
