import csv
import json
import os
import re
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import lessonlib as ll
from lessonlib.cli import main
from tests.classroom.classes import rows, work, write, write_home

PAGE = Path("class-report.html")
SPREAD = """
from lessonlib.checking import Lesson, Mistake, Number
slip = Mistake("reversed", -3, "You took the <larger> from the smaller.")
LESSON = Lesson("Spread", [Number("range", "answer = 3", "Because.", ["Subtract."], [slip])])
"""


def table(file="marks.csv"):
    with Path(file).open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


def snapshot(folder):
    return {path: path.lstat().st_mtime_ns for path in [folder, *folder.rglob("*")]}


@pytest.fixture
def pair(folder):
    write_home(folder / "a", work("mse wrong rmse", "mae correct"))
    write(folder / "b.jsonl", work("mse wrong rmse", "ridge correct"))
    return folder


def test_it_writes_a_page_and_a_table_and_only_reads_the_class(pair, capsys):
    before = snapshot(pair)
    main(["report", "class", "--csv", "marks.csv"])
    assert [row["solved"] for row in table()] == ["1", "1"]
    main(["report", "class", "--csv", "marks.csv", "--lessons", "1", "2-3", "--since=2025-01-01"])
    assert [(row["learner"], row["solved"]) for row in table()] == [("a", "1"), ("b", "0")]
    assert "You took a square root" in PAGE.read_text("utf-8")
    assert "mse: rmse (2 learners)" in capsys.readouterr().out
    assert snapshot(pair) == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--csv", "notes.txt"], "not an earlier report"),
        (["--output", "class/b.jsonl"], "not an earlier report"),
        (["--csv", "marked.csv"], "not an earlier report"),
        (["--csv", "pipe"], "not an earlier report"),
        (["--csv", "class/a/marks.csv"], "in a learner's folder"),
        (["--output", "shortcut/page.html"], "in a learner's folder"),
        (["--csv", "missing/marks.csv"], "Cannot write .* no such file"),
        (["--csv", str(PAGE)], "cannot both be"),
        (["--until", "Friday"], "Cannot read 'Friday'"),
    ],
)
def test_it_writes_nothing_where_it_should_not(pair, options, message):
    Path("notes.txt").write_text("mine")
    ll.class_report(pair).save("earlier.html", csv="marked.csv")
    marked = Path("marked.csv").read_text("utf-8").replace('"stuck_on"', '"my mark","stuck_on"')
    Path("marked.csv").write_text(marked, "utf-8")
    os.mkfifo("pipe")
    Path("shortcut").symlink_to(pair / "a")
    before = snapshot(pair.parent)
    with pytest.raises(SystemExit, match=message):
        main(["report", "class", *options])
    assert snapshot(pair.parent) | {pair.parent: 0} == before | {pair.parent: 0}


def test_it_can_be_run_from_the_class_or_from_a_home_among_the_learners(pair, monkeypatch):
    monkeypatch.chdir(pair)
    main(["report", ".", "--csv", "marks.csv"])
    assert ll.class_report(pair).problems.empty
    (home := pair / "teacher").mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.chdir(home)
    main(["report", ".."])
    assert (home / PAGE).exists()


def test_names_stay_text_in_a_spreadsheet(folder):
    risky = ["=1+1", "+1", "-a", "@a", "＝a", "007", "1e5", "3-4", "True"]
    plain = ["Zoë 李", 'a,"b";c', "20250123"]
    for name in [*risky, *plain, "a\n=b", os.fsdecode(b"\xff")]:
        write(folder / f"{name}.jsonl", work("mse correct"))
    main(["report", "class", "--csv", "marks.csv"])
    assert Path("marks.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    expected = {*(f"'{name}" for name in risky), *plain, "a\ufffd=b", "\ufffd"}
    assert {row["learner"] for row in table()} == expected


def test_with_names_hidden_nothing_written_depends_on_them(folder, capsys):
    records = [work("mse wrong rmse"), work("mse wrong half"), work("mse correct", "mae hint")]
    results = []
    for names in (["aaa", "bbb", "ccc", "ddd", "eee"], ["zzz", "yyy", "xxx", "www", "vvv"]):
        top = folder / names[0]
        for name, events in zip(names, [*records, records[2]], strict=False):
            write(top / f"{name}.jsonl", events)
        write(top / f"{names[0]} (1).jsonl", work(f"{names[0]} correct", start=1.5))
        write(top / names[1] / f"{names[1]}.jsonl", work(f"mae wrong {names[1]}", start=1.5))
        (top / names[4]).mkdir()
        (top / names[4] / f"{names[4]}-progress.jsonl").write_text("{")
        (top / f"{names[4]}.pdf").touch()
        main(["report", str(top), "--hide-names", "--csv", "marks.csv"])
        page = re.sub(r"Made on [^.]+|base64,[^\"]+", "", PAGE.read_text("utf-8"))
        shown = ll.class_report(top, hide_names=True).problems.to_string()
        results.append((page, table(), capsys.readouterr().out, shown))
    assert results[0] == results[1]
    assert [row["learner"] for row in table()] == [f"Learner {n}" for n in range(1, 6)]


def test_a_course_of_ones_own_is_reported_on(folder):
    (course := folder.parent / "mine").mkdir()
    (course / "lessonlib.toml").write_text(
        'name = "mine"\ntitle = "My course"\n'
        'lessons = [{ notebook = "spread.ipynb", exercises = "spread.py" }, "02"]'
    )
    (course / "spread.py").write_text(SPREAD)
    cells = [new_markdown_cell("Take one from the other."), new_code_cell("ll.check('range', ...)")]
    (course / "spread.ipynb").write_text(json.dumps(new_notebook(cells=cells)))
    write(folder / "a.jsonl", work("range wrong reversed", "mse correct"))
    main(["report", "class", "--course", "mine"])
    page = PAGE.read_text("utf-8")
    for words in ("My course", "the &lt;larger&gt; from", "Take one from the other."):
        assert words in page
    report = ll.class_report(folder, course=course, lessons="spread")
    assert rows(report.learners, "solved", "Spread", "stuck_on") == [[0, 0, "range"]]
    (course / "spread.ipynb").write_text("{")
    with pytest.raises(SystemExit, match=r"spread\.ipynb is not a notebook"):
        main(["report", "class", "--course", "mine"])
