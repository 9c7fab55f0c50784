import ast
import json
from collections import Counter
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

import lessonlib as ll
from lessonlib import checking
from lessonlib.checking import crashes, patterns
from lessonlib.checking.judge_value import WRONG_FORM
from lessonlib.checking.store import Event, MemoryStore
from lessonlib.classroom.explanations import GENERAL
from lessonlib.classroom.problems import Kind
from lessonlib.course.current import tutor
from tests.classroom.classes import DAY, MONDAY, new_learner, rows, simulate, work, write


def test_real_checks_handed_in_are_counted_by_learner(folder, monkeypatch):
    monkeypatch.chdir(folder)
    a, b, c = (new_learner() for _ in range(3))
    for learner in (a, b, c):
        learner.check("mse", lambda y, p: sum((y - p) ** 2))
    for letter in "aba":  # a card records each click
        a.store.add(a.event_for("mse-units", {"chose": letter}))
    b.solution("mse")
    for learner in (b, c):
        learner.check("mse", tutor.exercises["mse"].answer)
    c.check("mse", lambda y, p: ((y - p) ** 2).mean() / 2)  # to see what that is told
    c.check("mae", lambda y, p: -abs(y - p).mean())
    c.solution("ridge")
    for name, learner in zip("ABC", (a, b, c), strict=True):
        learner.progress().hand_in(name)

    report = ll.class_report(folder)
    assert list(report.mistakes) == ["exercise", "mistake", "learners"]
    assert rows(report.mistakes) == [
        ["mse", "sum-for-mean", 3],
        ["mse-units", "averaged-twice", 1],
        ["mse-units", "mse-as-typical-miss", 1],
        ["mae", "sign", 1],
    ]
    assert rows(report.learners, "learner", "solved", "after_solution", "stuck_on") == [
        ["A", 0, 0, "mse, mse-units"],
        ["B", 1, 1, ""],
        ["C", 1, 0, "mae, ridge"],
    ]
    assert report.problems.empty


def test_a_class_agrees_with_what_each_learner_sees_and_with_a_plain_count(folder):
    counts, seen = Counter(), []
    for seed in range(20):
        events = simulate(seed, tutor.lessons[:4])
        file = write(folder / f"{seed:02}.jsonl", events)
        counts.update({(event.name, event.mistake) for event in events if event.mistake})
        learner = new_learner()
        learner.store = MemoryStore(file.read_text().splitlines())
        own = learner.progress()
        seen.append([len(own.solved), len(own.after_solution), len(own.stuck)])
    report = ll.class_report(folder)
    assert rows(report.learners, "solved", "after_solution", "stuck") == seen
    assert {(name, mistake): n for name, mistake, n in rows(report.mistakes)} == counts
    assert report.mistakes["learners"].is_monotonic_decreasing
    by_lesson = report.learners[[lesson.title for lesson in tutor.lessons]]
    assert by_lesson.sum(axis=1).tolist() == report.learners["solved"].tolist()


def test_format_1_counts_and_drafts_do_not(folder):
    old = {"version": 1, "kind": "exercise", "name": "mse", "status": "wrong", "mistake": "rmse"}
    (folder / "old.jsonl").write_text(json.dumps(old | {"time": MONDAY}))
    draft = Event("exercise", "mae", "typed", "median", MONDAY + DAY, text="private words")
    write(folder / "book.jsonl", [*work("mse correct", start=MONDAY), draft])
    write(folder / "drafts.jsonl", [draft])
    report = ll.class_report(folder)
    assert rows(report.mistakes) == [["mse", "rmse", 1]]
    assert rows(report.learners, "has_record", "stuck") == [[True, 0], [False, 0], [True, 1]]
    assert report.learners["last_active"][0] == datetime.fromtimestamp(MONDAY)
    assert "private words" not in report.html


def test_unknown_names_and_impossible_times_are_named(folder):
    events = work("mse wrong invented", "gone correct")
    for name, time in [("mae", 1e300), ("ridge", -(10**400)), ("hinge", 1.5)]:
        events.append(Event("exercise", name, "correct", time=time))
    write(folder / "a.jsonl", events)
    report = ll.class_report(folder)
    assert rows(report.learners, "solved", "stuck_on") == [[3, "mse"]]
    assert report.mistakes.empty
    assert rows(report.problems, "problem", "detail") == [
        [Kind.IMPOSSIBLE_TIME, ""],
        [Kind.UNKNOWN_EXERCISE, "gone"],
        [Kind.UNKNOWN_MISTAKE, "invented"],
    ]
    assert "not recognised" in report.html
    assert rows(ll.class_report(folder, since="2001-01-01").learners, "solved") == [[0]]


def test_every_mistake_that_the_checker_can_name_has_an_explanation():
    tables = [*crashes._CAUSES, *patterns._RELATIONS, *patterns._PARTS, *patterns._SIZE_FACTORS]
    names, texts = {row[1] for row in tables}, set()
    for path in Path(checking.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case (
                    ast.Call(ast.Name("Diagnosis"), [ast.Constant(str(name)), *_])
                    | ast.Call(ast.Name("Verdict"), [_, ast.Constant(str(name)), *_])
                    | ast.Tuple([ast.Call(ast.Name("slice")), ast.Constant(str(name)), *_])
                ):
                    names.add(name)
                case ast.Constant(str(text)):
                    texts.add(text)
    assert names - WRONG_FORM <= set(GENERAL) <= texts


@pytest.fixture
def week(folder):
    """Monday to Wednesday."""
    days = [
        ["first-price correct", "mse wrong rmse", "mse solution", "ridge wrong sign"],
        ["mae wrong median", "first-price wrong sign"],
        ["mse correct"],
    ]
    events = [e for day, steps in enumerate(days) for e in work(*steps, start=MONDAY + day * DAY)]
    write(folder / "a.jsonl", events)
    return folder


@pytest.mark.parametrize(
    ("limits", "standing", "mistakes", "said"),
    [
        ({}, [2, 1, "mae, ridge"], {"rmse", "median", "sign"}, "every lesson"),
        ({"until": "2025-09-01"}, [1, 0, "mse, ridge"], {"rmse", "sign"}, "end of 1 September"),
        ({"until": "2025-09-01T09:00"}, [1, 0, ""], set(), "1 September 2025 at 09:00"),
        ({"since": date(2025, 9, 2)}, [1, 1, "mae"], {"median"}, "from 2 September 2025"),
        ({"since": "2025-09-02", "until": "2025-09-02"}, [0, 0, "mae"], {"median"}, "end of 2 "),
        ({"since": datetime(2025, 9, 9, tzinfo=UTC)}, [0, 0, ""], set(), "00:00 UTC"),
        ({"lessons": 2}, [1, 1, "mae"], {"rmse", "median"}, "covers 02 · Mean squared error."),
        ({"lessons": "0,3-5"}, [1, 0, "ridge"], {"sign"}, "04 · Gradient descent and 05"),
        ({"lessons": ["05_normal_equation", "15"]}, [0, 0, "ridge"], {"sign"}, "covers 05"),
    ],
)
def test_limits_have_the_meaning_that_the_page_states(week, limits, standing, mistakes, said):
    report = ll.class_report(week, **limits)
    assert rows(report.learners, "solved", "after_solution", "stuck_on") == [standing]
    assert set(report.mistakes["mistake"]) == mistakes
    assert said in report.html
    assert report.problems.empty


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"lessons": "99"}, "no lesson '99'"),
        ({"lessons": "4-2"}, "not in the course's order"),
        ({"lessons": 15}, "no exercises to report on in 15_review"),
        ({"lessons": []}, "at least one lesson"),
        ({"since": "01/02/2025"}, "Cannot read '01/02/2025' as the date for since"),
        ({"until": 2025}, "Cannot read 2025 as the date for until"),
        ({"since": "2025-09-02", "until": "2025-09-01"}, "wrong way round"),
        ({"book": "javascript:alert(1)"}, "There is no book at"),
        ({"course": "."}, "not a course's folder"),
    ],
)
def test_a_bad_option_is_explained(week, options, message):
    with pytest.raises(ValueError, match=message):
        ll.class_report(week, **options)
