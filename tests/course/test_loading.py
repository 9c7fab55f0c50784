"""Reading a course's folder, and what its tutor knows."""

import json
import subprocess
import sys

import pytest

from lessonlib.checking import Lesson, Tutor, require_correct
from lessonlib.cli import main
from lessonlib.course import load_course, our_course
from lessonlib.jupyter.links import linked
from tests.support.courses import EXERCISES, NOTEBOOK, SETTINGS, edit, sample


@pytest.fixture
def folder(tmp_path):
    return sample(tmp_path / "road")


def test_ours_lists_every_notebook_and_is_handed_out_as_written():
    ours = our_course()
    assert ours.notebooks == sorted(ours.folder.glob("*.ipynb"))
    assert load_course(ours.folder) is ours
    assert all(linked(ours, path) == json.loads(path.read_bytes()) for path in ours.notebooks)


def test_a_course_has_its_own_order_exercises_and_drills(folder):
    edit(folder / SETTINGS, '    "01",\n', "")
    edit(folder / SETTINGS, '.py" },', '.py" }, 1')
    course = load_course(folder)
    assert [lesson.title[:2] for lesson in course.tutor.lessons] == ["00", "02", "20", "01"]
    assert {"mse", "braking-distance"} <= set(course.tutor.recipes)
    assert "gradient" not in [*course.tutor.recipes, *course.tutor.exercise_names()]
    assert course.tutor.check("braking-at-80", 0.48).mistake == "not-squared"
    assert course.tutor.check("ads-slope", 13.606)  # a lesson that it once had still runs


def test_an_exercise_may_take_the_name_of_one_of_ours_that_is_left_out(folder):
    edit(folder / EXERCISES, '"braking-at-80"', '"ads-slope"')
    assert load_course(folder).tutor.check("ads-slope", 38.4)


def test_a_module_can_import_its_neighbour(folder):
    (folder / "road_constants.py").write_text("WRONG = 7")
    edit(folder / EXERCISES, "0.006 * 160", "__import__('road_constants').WRONG")
    assert load_course(folder).tutor.check("braking-at-80", 7).mistake == "doubled"
    assert str(folder) not in sys.path


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (EXERCISES, '"braking-at-80"', '"mse"', "named 'mse', in 02_mean.* and in 20_braking"),
        (EXERCISES, '"braking-at-80"', '"at 80"', "'at 80', may have only letters"),
        (EXERCISES, "0.006 * 160", "oops", r"exercises.py fails at line \d+: NameError: .*'oops'"),
        (EXERCISES, "0.006 * 160", "(", r"exercises.py fails: SyntaxError: .*line \d+"),
        (EXERCISES, "LESSON = Lesson(", "LESSON = (", "must define LESSON"),
        (EXERCISES, "[DOUBLE_SPEED,", "['double-speed',", "must define LESSON"),
        (EXERCISES, '        "braking-distance",\n        "With', '"x", "With', "drill 'x' is not"),
        (SETTINGS, '"02"', '"44"', "no lesson '44'. Name one of these: 00_start_here"),
        (SETTINGS, '"02"', '"01"', "Two of its lessons are named 01_hypothesis"),
        (SETTINGS, '"02"', '"mine.ipynb"', "A lesson of your own is listed as"),
        (SETTINGS, "exercises =", "exercise =", "Each must be the number of one of ours"),
        (SETTINGS, "braking_exercises.py", "gone.py", "gone.py fails: FileNotFoundError"),
        (SETTINGS, "20_braking", "21_gone", "21_gone.ipynb, which cannot be read: no such file"),
        (SETTINGS, '"braking.csv"', '"gone.csv"', "lists 'gone.csv', which is missing"),
        (SETTINGS, '"braking.csv"', '"../a.csv"', "not a file inside its folder"),
        (SETTINGS, '"braking.csv"', '"random.py"', "would hide Python's own module"),
        (SETTINGS, "title =", "tilte =", "sets 'tilte'. The settings are name, title"),
        (SETTINGS, "title =", "# title =", "gives no title"),
        (SETTINGS, '"road"', "road", r"lessonlib.toml cannot be read: .*line 2"),
        (SETTINGS, '"road"', '"../road"', "The course's name"),
        (NOTEBOOK, '"cells"', "cells", "20_braking.ipynb is damaged"),
    ],
)
def test_a_fault_gets_a_plain_message_and_nothing_is_handed_out(folder, file, old, new, message):
    edit(folder / file, old, new)
    with pytest.raises(SystemExit, match=message):
        main(["copy", str(folder / "out"), "--course", str(folder)])
    assert not (folder / "out").exists()


def test_a_folder_that_is_no_course_is_named(tmp_path):
    with pytest.raises(SystemExit, match="is not a course's folder"):
        main(["key", "--course", str(tmp_path)])


def test_the_learners_calls_use_the_course_in_their_folder(folder, tmp_path, monkeypatch):
    main(["copy", str(mine := tmp_path / "mine"), "--course", str(folder)])
    folder.rename(tmp_path / "gone")
    (mine / NOTEBOOK).unlink()
    code = """
import lessonlib as ll
assert ll.check("braking-at-80", 38.4) and "Only" not in repr(ll.hint("braking-at-80"))
assert "1 of 3" in repr(ll.progress()) and "braking" in repr(ll.drill("braking-distance"))
"""
    subprocess.run([sys.executable, "-c", code], cwd=mine, check=True)
    monkeypatch.setenv("LESSONLIB_COURSE", str(mine))
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


def test_a_tutor_of_ones_own_advises_only_calls_that_work(folder):
    exercise = load_course(folder).tutor.find("braking-at-80")
    tutor = Tutor([Lesson("Mine", [exercise])])
    said = [tutor.check(exercise.name, 1).message, *(tutor.hint(exercise.name) for _ in "ab")]
    assert "`tutor.hint(" in said[0]
    assert "ll." not in repr([*said, tutor.progress()])
    with pytest.raises(ValueError, match="no drills"):
        tutor.drill()
    require_correct(exercise, 38.4)
    with pytest.raises(AssertionError, match=r"^doubled: "):
        require_correct(exercise, 0.96)
