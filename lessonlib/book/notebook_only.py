"""Reword what a lesson says to do in a notebook, and gather what can be done only there.

Neither mark shows in a notebook:

- `<span data-book="Try">Run the cell, and try</span>` gives the book other words, or none.
- `<!-- notebook only: Use a file of your own. -->` adds to the page's one box of such tasks.
"""

import re
from html import unescape
from pathlib import Path
from shutil import copy
from zipfile import ZIP_DEFLATED, ZipFile

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from lessonlib.course import Course

FOLDER = "_static/notebooks"
FILES = f"{FOLDER}/files.zip"
_REWORDED = re.compile(r'<span data-book="([^"]*)">(?:<span>.*?</span>|.)*?</span>', re.DOTALL)
_TASK = re.compile(r"<!-- notebook only: (.*?) -->", re.DOTALL)


def write_downloads(course: Course, handed_out: Path, site: Path) -> None:
    (site / FOLDER).mkdir()
    for notebook in course.notebooks:
        copy(handed_out / notebook.name, site / FOLDER)
    if names := course.files():
        with ZipFile(site / FILES, "w", ZIP_DEFLATED) as archive:
            for name in names:
                archive.write(handed_out / name, name)


def reword(cells: list[NotebookNode], original: Path, *, has_files: bool) -> None:
    """The box follows the first cell that has a task, or else ends the page."""
    tasks, places = [], []
    for place, cell in enumerate(cells):
        if cell.cell_type == "markdown":
            if found := _TASK.findall(cell.source):
                tasks += found
                places.append(place)
            cell.source = _REWORDED.sub(lambda m: unescape(m[1]), _TASK.sub("", cell.source))
            if "data-book" in cell.source:
                raise ValueError(f"{original.name} has a faulty data-book mark in:\n{cell.source}")
    box = new_markdown_cell(_box(tasks, original, has_files))
    cells.insert(places[0] + 1 if places else len(cells), box)


def _box(tasks: list[str], original: Path, has_files: bool) -> str:
    files = (
        f', and <a href="{FILES}" download>these files</a> unzipped beside it' if has_files else ""
    )
    link = f'<a href="{FOLDER}/{original.name}" download>Download this lesson’s notebook</a>'
    opening = (
        f"{link} to edit and run the code on this page. It needs "
        f'<a href="index.html#in-jupyter">lessonlib installed</a>{files}.'
    )
    items = "".join(f"\n- {' '.join(task.split())}" for task in tasks)
    body = f"{opening} There you can also:\n{items}" if tasks else opening
    return f"```{{admonition}} In the notebook\n:class: note lessonlib-notebook-only\n\n{body}\n```"
