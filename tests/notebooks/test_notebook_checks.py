"""The checks on the notebooks must themselves catch what they claim to."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from lessonlib.authoring.prose import unsupported_figures
from lessonlib.cli import main
from lessonlib.course import our_course
from lessonlib.jupyter.rerun import METADATA
from lessonlib.jupyter.saving import pre_save_hook
from lessonlib.kernel import HAS_STILL, WIDGET_VIEW
from tests.support.lab import write_notebook

ROOT = Path(__file__).parents[2]


def test_nbval_fails_on_a_changed_digit(tmp_path):
    """In printed text, in a table, in a picture's alt text and in an explorer's sentence."""
    text = our_course().notebooks[0].read_text(encoding="utf-8")
    for old, new in [
        ("0 of 7", "1 of 7"),
        ("<td>540", "<td>541"),
        ("= 84.23", "= 84.24"),
        ("J = 965", "J = 966"),
    ]:
        assert old in text
        text = text.replace(old, new)
    (tmp_path / "changed.ipynb").write_text(text, encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "-c", "pyproject.toml", "-p", "no:cacheprovider"]
    result = subprocess.run([*command, tmp_path], cwd=ROOT, capture_output=True, timeout=300)
    assert b"4 failed" in result.stdout


@pytest.mark.parametrize(
    ("prose", "unsupported"),
    [
        ("The slope is 18.34, or 18.3, or 18.3388.", []),
        ("The slope is 18.33.", ["18.33"]),
        ("The slope is 18.33881.", ["18.33881"]),
        (r"$\hat y = 84.21 + 18.34\,x$", ["84.21"]),
        (r"$\frac{42{,}549}{2}$ and 42,548", ["42,549"]),
        ("It takes about 43,000 steps, not 43,000 or about 42,000.", ["43,000", "about 42,000"]),
        (r"That is \$18,339, and not \$18,338.", [r"\$18,338"]),
        ("It removes 98.5%, not 98.6%.", ["98.6%"]),
        ("$-0.085$ and $5 - 0.085x$, but not 0.085 or −18.34", ["0.085", "-18.34"]),
        (r"$4.9 \times 10^9$, not $4.9 \times 10^8$", ["4.9e8"]),
        ("With α = 0.001, lesson 04 takes 45 minutes and 3 steps.", []),
        ("In 1973, not 1974. <!-- given: 1973 -->", ["1974"]),
    ],
)
def test_the_prose_check(prose, unsupported):
    printed = new_output("stream", text="[84.2270 18.3388] 42,548 0.98544 -0.0850 4.9e+09")
    cells = [new_code_cell("alpha = 0.001", outputs=[printed]), new_markdown_cell(prose)]
    assert unsupported_figures(new_notebook(cells=cells)) == unsupported


def test_a_short_figure_needs_an_output_in_its_own_section():
    cell = new_code_cell("memory = 0.8", outputs=[new_output("stream", text="0.2718")])
    prose = [new_markdown_cell(text) for text in ("0.27 and 0.80", "## Later\n0.27, 0.272, 0.8")]
    assert unsupported_figures(new_notebook(cells=[cell, *prose])) == ["0.80", "0.27"]


def test_a_second_rerun_changes_nothing(tmp_path, capsys):
    notebook = nbformat.read(our_course().notebooks[0], as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    path = tmp_path / "lesson.ipynb"
    nbformat.write(notebook, path)
    main(["rerun", str(tmp_path)])
    first = path.read_bytes()
    main(["rerun", str(path)])
    assert path.read_bytes() == first
    assert b"image/png" in first
    assert b"widget" not in first
    assert capsys.readouterr().out == f"{path} updated\n{path} unchanged\n"


def test_a_failed_rerun_loses_nothing(tmp_path):
    path = tmp_path / "broken.ipynb"
    write_notebook(path, "print(1)", "1 / 0")
    before = path.read_bytes()
    with pytest.raises(SystemExit, match="ZeroDivisionError"):
        main(["rerun", str(path)])
    assert path.read_bytes() == before


def test_a_rerun_keeps_the_metadata_and_survives_a_failed_write(tmp_path):
    resource = pytest.importorskip("resource")
    path = tmp_path / "mine.ipynb"
    authors = {"authors": [{"name": "the instructor"}]}
    nbformat.write(new_notebook(cells=[new_code_cell("'x' * 99_000")], metadata=authors), path)
    path.chmod(0o640)
    before = path.read_bytes()
    failed = subprocess.run(
        [sys.executable, "-B", "-m", "lessonlib", "rerun", path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (64_000, 64_000)),
        capture_output=True,
    )
    assert b"left as it was" in failed.stderr
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)
    main(["rerun", str(path)])
    assert nbformat.read(path, 4).metadata == METADATA | authors
    assert path.stat().st_mode & 0o777 == 0o640


def test_saving_drops_our_widgets_and_no_others():
    ours = {"data": {WIDGET_VIEW: {}, "image/png": ""}, "metadata": HAS_STILL}
    theirs = {"data": {WIDGET_VIEW: {}, "image/png": ""}, "metadata": {}}
    content = {
        "cells": [{"outputs": [ours, theirs, {"text": "hello"}]}, {}],
        "metadata": {"widgets": "their state"},
    }
    pre_save_hook({"type": "notebook", "content": content})
    assert (list(ours["data"]), list(theirs["data"])) == (["image/png"], [WIDGET_VIEW, "image/png"])
    assert content["metadata"] == {"widgets": "their state"}


def test_a_traceback_shows_the_learners_line_as_it_was_typed():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell('int.absent(1, "a")')])
    (error,) = NotebookClient(notebook, allow_errors=True).execute().cells[0].outputs
    assert 'int.absent(1, "a")' in re.sub(r"\x1b\[[\d;]*m", "", "".join(error.traceback))
