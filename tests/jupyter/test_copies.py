"""A learner's copies of the lessons, through upgrades."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest

from lessonlib.cli import main
from lessonlib.course import our_course
from lessonlib.jupyter import lessons

ORIGINALS = our_course().notebooks[:4]
NAMES = [lesson.name for lesson in ORIGINALS]


@pytest.fixture
def package(tmp_path, monkeypatch):
    """Four lessons, which a test may revise."""
    (folder := tmp_path / "package").mkdir()
    copies = [folder / shutil.copy(original, folder) for original in ORIGINALS]
    chapters = [replace(c, notebook=p) for c, p in zip(our_course().chapters, copies, strict=False)]
    monkeypatch.setitem(vars(our_course()), "chapters", chapters)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    return copies


@pytest.fixture
def mine(tmp_path, package):
    lessons.update(our_course(), folder := tmp_path / "mine")
    return [folder / name for name in NAMES]


def change(path, source="", run=False):
    """Add a cell, as JupyterLab would save it."""
    notebook = nbformat.read(path, 4)
    notebook.cells.append(nbformat.v4.new_code_cell(source))
    for cell in notebook.cells * run:
        cell.update({"outputs": [], "execution_count": 99} if "outputs" in cell else {})
    nbformat.write(notebook, path)


def test_a_copy_arrives_unrun_and_otherwise_whole(package, mine):
    original, copy = (nbformat.read(paths[1], 4) for paths in (package, mine))
    nbformat.validate(copy)
    assert any(cell.get("outputs") for cell in original.cells)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in copy.cells)
    assert [(c.source, c.metadata) for c in copy.cells] == [
        (c.source, c.metadata) for c in original.cells
    ]


def test_an_upgrade_refreshes_the_untouched_and_names_the_edited(package, mine, capsys):
    change(mine[0], run=True)
    change(mine[1], "my work")
    change(mine[3], "work on a lesson that has not changed")
    for original in package[:3]:
        change(original, "revised")
    before = [copy.read_bytes() for copy in mine]

    main(["copy", str(mine[0].parent)])
    said = capsys.readouterr().out
    assert [name in said for name in NAMES] == [False, True, False, False]
    assert "2 refreshed" in said
    assert [nbformat.read(copy, 4).cells[-1].source == "revised" for copy in mine] == [1, 0, 1, 0]
    assert [mine[1].read_bytes(), mine[3].read_bytes()] == before[1::2]
    assert sorted(mine[0].parent.iterdir()) == mine
    assert lessons.update(our_course(), mine[0].parent) == lessons.Changes(kept=[mine[1]])


def test_a_copy_with_no_stamp_is_kept(package, mine):
    shutil.copy(package[0], mine[0])
    change(package[0], "revised")
    assert lessons.update(our_course(), mine[0].parent) == lessons.Changes(kept=mine[:1])


@pytest.mark.parametrize("content", ["", "my notes", "[]", '{"cells": [], "metadata": 1}'])
def test_a_file_that_is_no_notebook_is_kept_and_a_missing_one_comes_back(mine, content):
    mine[1].write_text(content)
    mine[2].unlink()
    assert lessons.update(our_course(), mine[0].parent) == lessons.Changes(
        copied=[mine[2]], kept=[mine[1]]
    )
    assert mine[1].read_text() == content


def test_a_full_disk_leaves_no_stump_and_loses_nothing(package, mine, monkeypatch):
    def fail(path, content):
        path.write_text(content[:100].decode())
        raise OSError("No space left on device")

    change(package[0], "revised")
    before = mine[0].read_bytes()
    monkeypatch.setattr(Path, "write_bytes", fail)
    with pytest.raises(OSError, match="No space"):
        lessons.update(our_course(), mine[0].parent)
    assert (sorted(mine[0].parent.iterdir()), mine[0].read_bytes()) == (mine, before)


def test_a_clean_copy_goes_beside_the_learners_own(mine):
    change(mine[1], "my work")
    for lesson in ["1", "01", NAMES[1]]:
        main(["fresh", lesson, str(mine[1].parent)])
    copies = sorted(mine[1].parent.glob("01_*"))
    assert [copy.stem[13:] for copy in copies] == ["", "_clean", "_clean2", "_clean3"]
    assert ["my work" in copy.read_text("utf-8") for copy in copies] == [True, False, False, False]
    with pytest.raises(SystemExit, match=r"no lesson '44'\. Name one of these: 00_start_here, 01"):
        main(["fresh", "44", str(mine[1].parent)])


def test_the_printed_command_works_anywhere_with_nothing_on_path(package, tmp_path, capsys):
    lessons.update(our_course(), folder := tmp_path / "Ann's $5 lessons")
    change(folder / NAMES[1], "my work")
    change(package[1], "revised")
    main(["copy", str(folder)])
    command = capsys.readouterr().out.splitlines()[-1]
    subprocess.run(command, shell=True, check=True, cwd=tmp_path, env=os.environ | {"PATH": ""})
    assert (folder / "01_hypothesis_clean.ipynb").exists()


def test_the_first_lessons_way_to_a_clean_copy_works(tmp_path):
    (line,) = re.findall("`(%run .*?)`", ORIGINALS[0].read_text("utf-8"))
    ipython = sys.executable, "-m", "IPython", f"--ipython-dir={tmp_path}"
    subprocess.run([*ipython, "-c", line], check=True, cwd=tmp_path)
    assert (tmp_path / "04_gradient_descent_clean.ipynb").exists()


def test_the_answer_key_is_solved_and_overwrites_nothing(package, tmp_path, monkeypatch):
    monkeypatch.setitem(vars(our_course()), "chapters", our_course().chapters[:2])
    main(["key", str(tmp_path / "key")])
    solved, _ = sorted((tmp_path / "key").iterdir())
    assert solved.name == "00_start_here_solved.ipynb"
    assert "✓ Correct" in solved.read_text("utf-8")
    assert "(01_hypothesis_solved.ipynb)" in solved.read_text("utf-8")
    with pytest.raises(SystemExit, match="exists already"):
        main(["key", str(tmp_path / "key")])
