"""Run the notebooks, and hand them to Sphinx."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from html import escape
from importlib.util import find_spec
from pathlib import Path
from shutil import copytree
from string import Template
from tempfile import TemporaryDirectory

lazy from sphinx.cmd.build import build_main

from lessonlib.book import notebook_only
from lessonlib.book.downloads import UnavailableError
from lessonlib.book.pages import as_page
from lessonlib.book.runtime import write_runtime
from lessonlib.course import Course
from lessonlib.jupyter import lessons, rerun
from lessonlib.jupyter.key import exercises_in
from lessonlib.kernel import browser_code
from lessonlib.widgets.view import SHARED_SCRIPTS

FRAMES_EACH = 800  # for each of an explorer's controls
SCRIPT = Path("_static", "explorers.js")
EXERCISE_SCRIPTS = "elements.js", "storage.js", "checker.js", "exercise.js", "progress.js"


def build(course: Course, folder: Path) -> Path:
    """Write the book to an empty folder, or over an earlier book. Returns its front page."""
    if not all(map(find_spec, ["myst_nb", "furo", "py_mini_racer", "sphinx-mathjax-offline"])):
        raise ValueError('The book needs more packages. Install lessonlib with its "book" extra.')
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()) and not (folder / SCRIPT).exists():
        raise ValueError(f"{folder} holds other files, which a book might overwrite. Name another.")
    with TemporaryDirectory() as temporary, lessons.scratch_copy(course) as scratch:
        source, html = Path(temporary, "source"), Path(temporary, "html")
        copytree(Path(__file__).with_name("site"), source)
        _describe(course, source)
        _write_static(source)
        notebook_only.write_downloads(course, scratch, source)
        warning = _write_exercise_script(course, source)

        def write_page(original: Path) -> str:
            page = as_page(course, scratch / original.name, source, FRAMES_EACH)
            rerun.write(page, source / original.name)
            return original.stem

        with ThreadPoolExecutor(2) as pool:  # each waits on a kernel of its own
            for name in pool.map(write_page, course.notebooks):
                print("Ran", name)
        options = ["--quiet", "--fail-on-warning", "--doctree-dir", str(Path(temporary, "trees"))]
        if build_main([*options, str(source), str(html)]):
            raise ValueError("Sphinx could not build the book. Its messages are above.")
        copytree(html, folder, dirs_exist_ok=True)
    if warning:
        print(warning, file=sys.stderr)
    return folder / "index.html"


def _describe(course: Course, source: Path) -> None:
    """Fill in the front page, and tell `conf.py` what it needs to know."""
    pages = [notebook.stem for notebook in course.notebooks]
    if taken := {"index", "search"} & set(pages):
        raise ValueError(f"The book has a page of its own named {taken.pop()}. Rename that lesson.")
    front = Template((source / "index.md").read_text("utf-8")).substitute(
        title=escape(course.title), description=course.description, pages="\n".join(pages)
    )
    (source / "index.md").write_text(front, encoding="utf-8")
    about = {"title": course.title, "exercises": course.tutor.exercise_names()}
    (source / "course.json").write_text(json.dumps(about), encoding="utf-8")


def _write_static(source: Path) -> None:
    (source / SCRIPT).parent.mkdir()
    script = browser_code("lessonlib.widgets", *SHARED_SCRIPTS, "page.js")
    (source / SCRIPT).write_text(f"(() => {{\n{script}}})();\n", encoding="utf-8")
    styles = browser_code("lessonlib.widgets", "screen.css", "page.css")
    styles += browser_code("lessonlib.checking", "card.css")
    styles += browser_code("lessonlib.book", "exercise.css")
    styles += (source / "book.css").read_text("utf-8")
    (source / "_static/book.css").write_text(styles, encoding="utf-8")
    search = browser_code("lessonlib.book", "search.js")
    (source / "_static/search.js").write_text(f"(() => {{\n{search}}})();\n", encoding="utf-8")


def _write_exercise_script(course: Course, source: Path) -> str | None:
    """Also write the runtime that it loads. Returns a warning if that could not be had."""
    pages = {
        exercise.name: f"{original.stem}.html"
        for original in course.notebooks
        for exercise in exercises_in(course, original).values()
    }
    runtime, warning = None, None
    try:
        runtime = write_runtime(course, source)
    except UnavailableError as error:
        warning = (
            f"{error}\nSo this book cannot check typed answers. Mend that, and build it again."
        )
    script = f"const BOOK = {json.dumps({'runtime': runtime, 'pages': pages})};\n"
    script += browser_code("lessonlib.checking", "card.js")
    script += browser_code("lessonlib.book", *EXERCISE_SCRIPTS)
    (source / "_static/exercises.js").write_text(f"(() => {{\n{script}}})();\n", encoding="utf-8")
    return warning
