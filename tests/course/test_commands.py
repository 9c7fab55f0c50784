"""Handing out, refreshing, solving and publishing a course of one's own."""

import re
import subprocess
from shutil import which
from zipfile import ZipFile

import nbformat
import pytest
from playwright.sync_api import expect

from lessonlib.cli import main
from tests.book.reading import serving, timed_check
from tests.support.courses import EXERCISES, NOTEBOOK, SETTINGS, edit, sample


@pytest.fixture
def course(tmp_path):
    return sample(tmp_path / "road")


@pytest.fixture
def one_lesson(course):
    edit(course / SETTINGS, '    "00",\n    "01",\n    "02",\n', "")
    return course


def run(*words, course):
    main([*map(str, words), "--course", str(course)])


def prose(path):
    return "\n".join(c.source for c in nbformat.read(path, 4).cells if c.cell_type == "markdown")


def test_learners_get_what_is_listed_with_links_that_fit(course, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    listed = {path.name for path in course.iterdir()}
    (course / "exam.py").write_text("private")
    run("copy", course=course)
    mine = tmp_path / "road-lessons"
    names = {path.name for path in mine.glob("[!.]*")}
    assert sorted(name[:2] for name in names - listed) == ["00", "01", "02"]
    assert listed < names
    texts = [prose(path) for path in sorted(mine.glob("*.ipynb"))]
    assert set(re.findall(r"\]\((\w+\.ipynb)", "".join(texts))) <= names
    assert "(not in this course)" in texts[0]
    assert texts[2].endswith(f"\n\nNext: [20 · Braking]({NOTEBOOK})")


def test_a_change_reaches_what_is_untouched_and_spares_what_is_edited(course, tmp_path, capsys):
    run("copy", mine := tmp_path / "mine", course=course)
    edit(mine / "braking.csv", "3.1", "my own")
    edit(mine / NOTEBOOK, "Physics", "My note")
    edit(mine / "braking_explorer.py", "a test", "my label")
    edit(course / "braking.csv", "4.8", "4.9")
    edit(course / NOTEBOOK, "made up", "invented")
    edit(course / EXERCISES, "Only the speed", "Just the speed")
    for refreshed in (1, 0):
        capsys.readouterr()
        run("copy", mine, course=course)
        said = capsys.readouterr().out
        assert f"{refreshed} refreshed" in said
        assert re.findall(r"^  (\S+)$", said, re.MULTILINE) == ["braking.csv", NOTEBOOK]
    assert (mine / EXERCISES).read_bytes() == (course / EXERCISES).read_bytes()
    assert "my own" in (mine / "braking.csv").read_text()
    assert "my label" in (mine / "braking_explorer.py").read_text("utf-8")
    assert "My note" in prose(mine / NOTEBOOK)
    subprocess.run(said.splitlines()[-1], shell=True, check=True)
    assert "invented" in prose(mine / "20_braking_clean.ipynb")


def test_one_course_is_never_handed_out_over_another(course, tmp_path):
    run("copy", mine := tmp_path / "mine", course=course)
    before = sorted(mine.iterdir())
    for option in ([], ["--course", str(sample(tmp_path / "other"))]):
        with pytest.raises(SystemExit, match="holds another course, Regression on the road"):
            main(["copy", str(mine), *option])
    assert sorted(mine.iterdir()) == before
    with pytest.raises(SystemExit, match="add --course"):
        main(["fresh", "20", str(mine)])


def test_a_learners_own_folder_never_passes_for_the_original(course, tmp_path, monkeypatch):
    run("copy", mine := tmp_path / "mine", course=course)
    edit(mine / "braking.csv", "3.1", "my own")
    run("copy", mine, course=mine)
    monkeypatch.chdir(mine)
    main(["fresh", "02", "."])  # as lesson 00 says
    assert prose(mine / "02_mean_squared_error_clean.ipynb").endswith(f"({NOTEBOOK})")
    with pytest.raises(SystemExit, match="Add --course"):
        main(["fresh", "20", "."])
    run("copy", mine, course=course)
    assert "my own" in (mine / "braking.csv").read_text()


def test_the_key_is_solved_and_has_its_files(one_lesson, tmp_path):
    run("key", key := tmp_path / "key", course=one_lesson)
    outputs = [c.get("outputs") for c in nbformat.read(key / "20_braking_solved.ipynb", 4).cells]
    assert sum("✓ Correct" in str(output) for output in outputs) == 3
    assert (key / "braking.csv").exists()


@pytest.mark.parametrize("command", ["key", "book"])
def test_an_unknown_exercise_is_named(one_lesson, tmp_path, command):
    edit(one_lesson / NOTEBOOK, "braking-at-80", "braking-at-90")
    with pytest.raises(
        SystemExit, match=r"20_braking.ipynb checks .* Did you mean 'braking-at-80'"
    ):
        run(command, tmp_path / "out", course=one_lesson)


@pytest.mark.skipif(not which("npm"), reason="npm is not on PATH")
class TestItsBook:
    def test_it_checks_answers_and_moves_its_slider(self, one_lesson, tmp_path, page):
        run("book", book := tmp_path / "book", course=one_lesson)
        with serving(book) as address:
            page.goto(f"{address}20_braking.html")
            assert "Regression on the road" in page.title()
            page.get_by_role("slider", name="θ").press("End")
            expect(page.locator(".lessonlib-explorer")).to_contain_text("θ = 0.0100")
            assert "doubled the speed" in timed_check(page.locator("#braking-at-80"), "0.96")[0]
            download = page.get_by_role("link", name="these files").get_attribute("href")
        assert {SETTINGS, EXERCISES, "braking.csv"} <= set(ZipFile(book / download).namelist())

    def test_exercises_that_cannot_run_in_a_browser_are_refused(self, one_lesson, tmp_path):
        edit(one_lesson / EXERCISES, "DOUBLE_SPEED = ", "import pandas\nDOUBLE_SPEED = ")
        with pytest.raises(SystemExit, match=r"(?s)do not work in a browser.*line 9.*pandas"):
            run("book", tmp_path / "book", course=one_lesson)
