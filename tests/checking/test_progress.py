import os
import subprocess
import sys
import time

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

import lessonlib as ll
from lessonlib.checking import Tutor
from lessonlib.checking.drills import owed
from lessonlib.checking.store import FOLDER_NAME, FOLDER_VARIABLE, OFF, Event, Store, read_file
from lessonlib.course.current import tutor
from lessonlib.exercises import review

# As the first release wrote it. Every later one must read this whole.
VERSION_1 = """\
{"version": 1, "kind": "exercise", "name": "mse", "status": "wrong", "mistake": "rmse", "time": 1.5}
{"version": 1, "kind": "exercise", "name": "mae", "status": "correct", "mistake": null, "time": 2.5}
{"version": 1, "kind": "drill", "name": "mse", "status": "drawn", "mistake": null, "time": 3.5}
"""
WRITER = """
import sys
from lessonlib.checking.store import Event, Store, read_file
store = Store()
for number in range(int(sys.argv[2])):
    store.add(Event("exercise", f"{sys.argv[1]}-{number}", "correct"))
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "progress"))
    return tmp_path / "progress"


def kernel():
    return Tutor(tutor.lessons, list(tutor.recipes.values()), called="ll")


def test_the_tests_keep_no_progress():
    assert os.environ[FOLDER_VARIABLE] == OFF
    assert tutor.store.folder is None


def run_all(notebook_folder, *sources):
    """In a new kernel, as Restart and Run All does. Returns what each cell shows."""
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    resources = {"metadata": {"path": notebook_folder}}
    NotebookClient(notebook, kernel_name="python3", resources=resources).execute()
    return [cell.outputs[0].data["text/plain"] if cell.outputs else "" for cell in notebook.cells]


def test_without_start_it_is_kept_beside_the_notebook_wherever_that_goes(tmp_path, monkeypatch):
    monkeypatch.delenv(FOLDER_VARIABLE)
    (tmp_path / "a/b").mkdir(parents=True)
    check = "os.chdir('b'); ll.check('wls-weights', 9); ll.progress().solved"
    shown = run_all(tmp_path, "import os; os.chdir('a'); import lessonlib as ll", check)
    assert shown[-1] == "frozenset({'wls-weights'})"
    assert list(tmp_path.rglob(FOLDER_NAME)) == [tmp_path / FOLDER_NAME]


def test_restart_and_run_all_records_nothing_new(folder, tmp_path):
    cells = [
        "import lessonlib as ll",
        "ll.check('first-price', 84.23 + 18.34 * 2000)",
        "ll.hint('first-price'), ll.solution('first-price'), ll.check('first-price', 451)",
        "drill = ll.drill(); drill.question",
        "ll.check(drill, [1, 2, 3])",
        "[ll.drill('mse').question for _ in range(2)]",
    ]
    first = run_all(tmp_path, *cells)
    kernel().check("ads-slope", 5)
    before = Store().read().events, kernel().progress().next_step
    assert run_all(tmp_path, *cells) == first
    assert (Store().read().events, kernel().progress().next_step) == before


def test_an_answer_left_in_its_cell_is_not_judged_against_a_new_drill(folder):
    learner = kernel()
    old, new = learner.drill("mse"), learner.drill("mse")
    for answer in (-1, -2, -1):
        assert learner.check(old, answer).status == "wrong"
    before = Store().read().events
    assert kernel().check(new, -1).status == "unattempted"
    assert Store().read().events == before
    assert learner.check(new, -3).status == "wrong"


@pytest.mark.parametrize("lapse", [lambda t, drill: t.check(drill, -1), Tutor.solution])
def test_only_a_fresh_drill_pays_off_a_miss(folder, lapse):
    learner = kernel()
    missed = learner.drill("mape")
    lapse(learner, missed)
    assert learner.check(missed, missed.exercise.answer)
    fresh = learner.drill()
    assert (fresh.topic, fresh.question != missed.question) == ("mape", True)
    learner.hint(fresh)
    assert learner.check(fresh, fresh.exercise.answer)
    assert "mape" not in {learner.drill().topic for _ in range(6)}


def test_solving_after_the_solution_is_told_apart_and_drilled(folder):
    learner = kernel()
    learner.solution("mape")
    learner.hint("mae")
    for name in ("mape", "mae", "hinge"):
        assert learner.check(name, learner.exercises[name].answer)
    learner.solution("hinge")  # to compare, once it is solved
    learner.check("hinge", lambda x, knot: x)  # and to see what a wrong one is told
    progress = kernel().progress()
    assert (progress.solved, progress.after_solution) == ({"mape", "mae", "hinge"}, {"mape"})
    assert "solved after seeing the solution: mape" in repr(progress)
    debts = owed(review.RECIPES, tutor.lessons, Store().read().events)
    assert {topic for topic, debt in debts.items() if debt} == {"mape"}


def test_format_1_drills_are_told_apart_by_their_draws():
    events = [Event("drill", "mse", status) for status in ("drawn", "wrong", "correct")]
    assert owed(review.RECIPES, tutor.lessons, events)["mse"] == 1
    assert owed(review.RECIPES, tutor.lessons, [*events, events[0], events[2]])["mse"] == 0


def test_it_survives_a_restart_and_says_what_is_next(folder):
    first = kernel()
    assert "`first-price`" in first.progress().next_step
    first.check("first-price", 451)
    first.check("first-price", 3)  # trying a wrong answer later takes nothing away
    first.check("line-through-two", [1, 2])
    progress = kernel().progress()
    assert (progress.solved, progress.stuck) == ({"first-price"}, {"line-through-two"})
    assert "another go at `line-through-two`" in progress.next_step
    assert [line.split("  ")[-1].strip() for line in repr(progress).splitlines()[:3]] == [
        "✓ done",
        "to come back to: line-through-two",
        "not started",
    ]


def test_the_next_step_follows_a_learner_who_skipped_ahead(folder):
    kernel().check("first-step", [0.88, 18.856])
    assert "`descent`" in kernel().progress().next_step


def test_finishing_leads_to_the_drills(folder):
    learner = kernel()
    for name, exercise in learner.exercises.items():
        learner.check(name, exercise.answer)
    assert "ll.drill()" in learner.progress().next_step


def test_blanks_reruns_and_slips_of_form_are_not_attempts(folder):
    learner = kernel()
    for answer in (..., "13.6", 14):
        learner.check("ads-slope", answer)
    assert not folder.exists()
    for _ in range(3):
        learner.check("ads-slope", 5)
    assert len(Store().read().events) == 1


def test_format_version_1_opens_whole(folder):
    folder.mkdir()
    (folder / "old.jsonl").write_text(VERSION_1)
    progress = kernel().progress()
    assert (progress.solved, progress.stuck, progress.problems) == ({"mae"}, {"mse"}, [])
    assert (kernel().drill().topic, len(Store().read().events)) == ("mse", 4)


def test_two_kernels_at_once_lose_nothing(folder):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, name, "300"]) for name in "ab"]
    assert [writer.wait(60) for writer in writers] == [0, 0]
    record = Store().read()
    assert (len({event.name for event in record.events}), record.problems) == (600, [])


def test_a_kill_during_writing_spoils_nothing_already_written(folder):
    writer = subprocess.Popen([sys.executable, "-c", WRITER, "a", "1000000"])
    deadline = time.monotonic() + 60
    while not Store().read().events and time.monotonic() < deadline:
        time.sleep(0.01)
    writer.kill()
    writer.wait()
    names = {event.name for event in Store().read().events}
    assert names == {f"a-{number}" for number in range(len(names))} != set()


@pytest.mark.parametrize(
    "damage",
    [
        b'{"version": 1, "kind": "exer',
        b"\xff\xfe\x00\x01",
        b"[1, 2]",
        VERSION_1.splitlines()[0].replace('"version": 1', '"version": 3').encode(),
        b"[" * 100_000,
        VERSION_1.splitlines()[0].replace("1.5", "NaN").encode(),
    ],
    ids=["torn", "binary", "other JSON", "newer", "deep", "no time"],
)
def test_a_damaged_file_blocks_nothing_and_is_left_as_it_is(folder, damage):
    folder.mkdir()
    damaged = folder / "old.jsonl"
    damaged.write_bytes(VERSION_1.encode() + damage)
    learner = kernel()
    assert learner.check("wls-weights", 9)
    assert learner.progress().solved == {"mae", "wls-weights"}
    assert "old.jsonl is damaged or too new" in repr(learner.progress())
    assert damaged.read_bytes() == VERSION_1.encode() + damage


def test_an_unwritable_store_blocks_nothing_and_catches_up_later(folder):
    folder.write_text("in the way")  # permissions alone would not stop root
    learner = kernel()
    verdict = learner.check("wls-weights", 9)
    assert verdict.status == "correct"
    assert "not being saved" in verdict.message
    assert learner.progress().solved == {"wls-weights"}
    assert folder.read_text() == "in the way"
    folder.unlink()
    learner.check("first-price", 451)
    assert kernel().progress().solved == {"wls-weights", "first-price"}


def test_a_file_says_whether_it_holds_drafts_and_one_for_a_teacher_has_none(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    learner = kernel()
    assert "It is empty" in learner.progress().save().text
    learner.check("first-price", 451)
    assert "none of your code" in learner.progress().save().text
    learner.store.add(Event("exercise", "mse", "typed", text="my draft"))
    assert "what you typed" in learner.progress().save("Zoë.jsonl").text
    assert "my draft" in (folder.parent / "Zoë.jsonl").read_text()
    assert "none of your code" in learner.progress().hand_in("Zoë").text
    assert [event.status for event in read_file(folder.parent / "Zoë.jsonl").events] == ["correct"]


def test_any_name_gives_a_visible_file_in_the_working_folder(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    for name in ("../A.  N/Other", "~B: C?"):
        kernel().progress().hand_in(name)
    assert {path.name for path in folder.parent.iterdir()} == {"A. N Other.jsonl", "B C.jsonl"}
    for blank in ("", " .. ", ...):
        with pytest.raises(ValueError, match="Give your name"):
            kernel().progress().hand_in(blank)


def test_drills_are_fresh_each_time_and_repeatable_with_a_seed(folder):
    drills = [kernel().drill() for _ in range(2 * len(tutor.recipes))]
    assert len({drill.question for drill in drills}) == len(drills)
    assert {drill.topic for drill in drills} == set(tutor.recipes)
    assert repr(ll.drill(drills[5].topic, seed=drills[5].seed)) == repr(drills[5])
    before = repr(kernel().drill(seed=7))
    kernel().check("mape", lambda y, p: 0)
    assert repr(kernel().drill(seed=7)) == before


@pytest.mark.parametrize(
    ("missed", "answer", "topics"),
    [
        ("ads-rmse", 0.79515, {"mse"}),
        ("leverage", lambda x: x, {"leverage"}),
        ("p-value-claim", "a", {"interaction-slope", "slope-stderr"}),
    ],
)
def test_drills_come_back_to_a_miss_until_it_is_put_right(folder, missed, answer, topics):
    kernel().check(missed, answer)
    learner = kernel()
    first, second = learner.drill(), learner.drill()
    assert {first.topic, second.topic} == topics
    for drill in (first, second):
        assert learner.check(drill, drill.exercise.answer)
    assert not topics & {learner.drill().topic for _ in range(6)}
    assert missed not in learner.progress().solved


@pytest.mark.parametrize("topic", tutor.recipes)
def test_a_drill_can_be_solved_and_knows_its_mistakes(topic):
    assert set(tutor.recipes[topic].revisits) <= set(tutor.exercises)
    own = kernel()  # whose record is short, since every check reads it
    for seed in range(25):
        drill = own.drill(topic, seed)
        assert own.check(drill, drill.exercise.answer).status == "correct"
        assert drill.exercise.mistakes
        for mistake in drill.exercise.mistakes:
            assert own.check(drill, mistake.answer).mistake == mistake.name
    assert "answer = " in repr(ll.solution(drill))
    assert "Hint 1" in repr(ll.hint(drill))
