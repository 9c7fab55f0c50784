"""The recipe in docs/homework.md, followed as it is written."""

import csv
import os
import re
import subprocess
import sys
from getpass import getuser
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from lessonlib.jupyter.rerun import METADATA

PAGE = (Path(__file__).parents[2] / "docs/homework.md").read_text("utf-8")
SETTINGS, EXERCISE, ANSWER, TEST = re.findall(r"```py\n(.*?)```", PAGE, re.DOTALL)
RELEASE, LEARNER, MARK = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)


def marked(source, name, **kind):
    """As the Create Assignment panel marks a cell."""
    about = {"grade_id": name, "schema_version": 3, "grade": False, "solution": False}
    return new_code_cell(source, metadata={"nbgrader": about | {"locked": False} | kind})


def run(script, folder):
    """nbgrader is laid over this environment, since its extensions would reach the other tests."""
    uv = os.environ.get("UV", "uv"), "run", "--no-project", "--python", sys.executable
    command = *uv, "--with", "nbgrader>=0.9,<0.10", "sh", "-ec", script
    variables = os.environ | {"JUPYTER_DATA_DIR": str(folder / "data")}
    subprocess.run(command, cwd=folder, env=variables, check=True)


def test_a_private_exercise_is_released_collected_marked_and_exported(tmp_path):
    (exchange := tmp_path / "exchange").mkdir()
    settings = SETTINGS.replace("/srv/nbgrader/exchange", str(exchange))
    for name in ("marking/private", "marking/source/week1", "learner"):
        (tmp_path / name).mkdir(parents=True)
    marking, learner = tmp_path / "marking", tmp_path / "learner"
    for folder in (marking, learner):
        (folder / "nbgrader_config.py").write_text(settings)
    (marking / "private/homework.py").write_text(EXERCISE)
    cells = [marked(ANSWER, "a", solution=True), marked(TEST, "b", grade=True, points=2)]
    source = new_notebook(cells=cells, metadata=METADATA)
    nbformat.write(source, marking / "source/week1/slope.ipynb")

    fetch, submit = LEARNER.splitlines()
    run(RELEASE, marking)
    run(fetch, learner)
    notebook = nbformat.read(learner / "week1/slope.ipynb", 4)
    assert not re.search("slope = 5|SLOPE|homework", nbformat.writes(notebook))
    # There is only one account here, so a second learner's work is put where `collect` would.
    (collected := marking / "submitted/other/week1").mkdir(parents=True)
    for folder, answer in {learner / "week1": "7 / 35", collected: "35 / 7"}.items():
        notebook.cells[0].source = f"slope = {answer}"
        nbformat.write(notebook, folder / "slope.ipynb")
    run(submit, learner)
    run(MARK, marking)

    with (marking / "grades.csv").open() as file:
        scores = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    assert scores == {getuser(): 0, "other": 2}
    feedback = (marking / "feedback" / getuser() / "week1/slope.html").read_text("utf-8")
    assert re.search("run-over-rise: .*You divided the change in x", feedback, re.DOTALL)
