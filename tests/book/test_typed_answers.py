"""What the book's worker runs, tried here without a browser; and progress as one file."""

import json
import re
import subprocess
import sys
from html import unescape

import pytest

from lessonlib.checking import Tutor, web
from lessonlib.checking.store import FOLDER_VARIABLE, read_file
from lessonlib.course.current import tutor

MSE = "def my_mse(y, y_hat):\n    return np.mean((y - y_hat) ** 2)\n"


def ask(do, record=(), **request):
    lines = [json.dumps(event) for event in record]
    return json.loads(web.reply(tutor, json.dumps({"do": do, "record": lines, **request})))


def words(reply):
    return unescape(re.sub("<[^>]+>", "", reply["verdict"]))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("mse-by-hand", " 8.67 "),
        ("mse-by-hand", "total = 1 + 25\ntotal / 3"),
        ("mse-by-hand", "total = 26\ntotal /= 3"),
        ("mse-by-hand", "answer = 26 / 3\nprint(answer)"),
        ("outlier-constants", "1556, 410"),
        ("mse", MSE),
        ("mse", f"{MSE}def helper(): pass\nprint(my_mse(1, 2))\nmy_mse(1, 2)"),
        ("mse", f"def helper(): pass\n{MSE.replace('my_mse', 'loss')}"),
        ("square-derivative", "lambda y, c: -2 * (y - c)"),
        ("square-derivative", "2 * (c - y)"),
    ],
)
def test_the_answer_is_found_however_it_is_set_out(name, text):
    (event,) = ask("check", name=name, text=text)["events"]
    assert (event["name"], event["status"]) == (name, "correct")


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("mse-by-hand", "# later", "Type your answer"),
        ("mse-by-hand", "x = 3\nprint(2 * x)", "End with your answer"),
        ("mse-by-hand", "1\n26 /", "line 2: 26 /\nSyntaxError: invalid syntax"),
        ("first-price", "$451", "no quotes, units or commas"),
        ("first-price", "451,030", "no quotes, units or commas"),
        ("mse-by-hand", "density(3)", "Each box stands alone"),
        ("mse-by-hand", "2.5 ^ 2", "a power is **"),
        ("mse-by-hand", "raise SystemExit", "SystemExit"),
        ("mse-by-hand", "raise KeyboardInterrupt", "It ran for too long"),
        ("mse", "def my_mse(y, y_hat):\n    return ...", "in place of the dots"),
        ("mse", "import math", "End with your function"),
        ("mse", "3", "This needs a function"),
    ],
)
def test_text_with_no_answer_is_explained_and_not_recorded(name, text, said):
    reply = ask("check", name=name, text=text)
    assert said in words(reply)
    assert reply["events"] == []


def test_a_crash_shows_its_line_and_what_one_call_printed():
    text = "print('top')\ndef my_mse(y, y_hat):\n    print('in')\n    return yhat"
    reply = ask("check", name="mse", text=text)
    assert "line 4: return yhat" in words(reply)
    assert re.fullmatch(r"top\nCalled with\ny = .*\ny_hat = .*\nit printed\nin\n", reply["printed"])
    assert len(ask("check", name="mse", text="print('x' * 10**6)")["printed"]) < 6000


def test_once_warm_no_verdict_waits_for_an_import():
    """In a browser, one import can take longer than a verdict may."""
    code = """if True:
        import sys
        from lessonlib.checking import web
        from lessonlib.course.current import tutor
        web.warm_up()
        before, page = set(sys.modules), web.WebTutor(tutor, [])
        for name, exercise in tutor.exercises.items():
            page.check_text(name, exercise.code)
            for mistake in exercise.mistakes:
                page.check(name, mistake.answer)
        for call in "median", "unique", "polynomial.Polynomial", "random.permutation", "nothing":
            page.check_text("mse", f"lambda y, y_hat: np.{call}(y)")
        print(*set(sys.modules) - before)
    """
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []


def test_an_answer_is_recorded_once_and_leaves_no_names_behind():
    record = ask("check", name="mse-by-hand", text="z = 26")["events"]
    assert [event["mistake"] for event in record] == ["sum-for-mean"]
    assert ask("check", record, name="mse-by-hand", text="26")["events"] == []
    assert "NameError" in words(ask("check", name="mse-by-hand", text="z"))
    assert "too new" in ask("progress", [{"version": 9}], pages={"first-price": ""})["html"]


@pytest.fixture
def learner(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "kept"))
    return Tutor(tutor.lessons, list(tutor.recipes.values()))


def test_a_file_with_old_damaged_and_typed_lines_loads_once_and_saves(learner, tmp_path):
    old = {"kind": "exercise", "name": "mse", "status": "correct", "mistake": None, "time": 1.5}
    lines = [
        old | {"version": 1},
        old | {"version": 2, "name": "mae", "seed": None, "cell": None, "digest": None},
        old | {"version": 2, "status": "typed", "time": 2, "text": "θ\u2028\n"},
    ]
    file = tmp_path / "given.jsonl"
    file.write_text("".join(json.dumps(x, ensure_ascii=False) + "\n" for x in lines) + "{", "utf-8")
    for _ in range(2):
        progress = learner.progress().load(file)
    assert progress.solved == {"mse", "mae"}
    assert "damaged" in repr(progress)
    (kept,) = (tmp_path / "kept").iterdir()
    assert len(kept.read_text().splitlines()) == 3
    for _ in range(2):
        progress.save(tmp_path / "out.jsonl")
    assert set(read_file(tmp_path / "out.jsonl").events) == set(read_file(file).events)


def test_saving_loses_nothing_and_loading_names_a_wrong_file(learner, tmp_path):
    newer = '{"version":2,"kind":"exercise","name":"mse","status":"hint","mistake":null,"time":1}'
    for text in (newer, "my notes"):
        (file := tmp_path / "file").write_text(text)
        with pytest.raises(FileExistsError, match="left as it is"):
            learner.progress().save(file)
        assert file.read_text() == text
    with pytest.raises(ValueError, match="holds no progress"):
        learner.progress().load(file)
