import os
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lessonlib as ll
from lessonlib.checking.store import FOLDER_NAME
from lessonlib.classroom import files
from lessonlib.classroom.names import owner_of
from lessonlib.classroom.problems import Kind
from tests.classroom.classes import rows, work, write, write_home

SLIP = "mse wrong rmse"


def problems(report):
    return {tuple(row) for row in rows(report.problems)}


@pytest.mark.parametrize(
    ("entry", "name"),
    [
        ("A. N. Other", "A. N. Other"),
        ("A Learner (1).jsonl", "A Learner"),
        ("A Learner - Copy.JSONL", "A Learner"),
        ("progress_a12.jsonl.txt", "a12"),
        ("a12-progress.jsonl", "a12"),
        ("progressive.jsonl", "progressive"),
        ("progress-20250123.jsonl", "20250123"),
        ("A Learner_123_assignsubmission_file", "A Learner"),
        ("A Learner_123_assignsubmission_file_progress.jsonl", "A Learner"),
        ("learnera_LATE_12_3456_progress-1.jsonl", "learnera"),
        ("progress.jsonl", ""),
        ("progress(2).jsonl", ""),
        ("progress-2.jsonl", ""),
    ],
)
def test_whose_a_file_is(entry, name):
    assert owner_of(entry).name == name


def test_every_way_of_collecting_is_read_together(folder):
    write_home(folder / "hub", work(SLIP, "mae correct"))
    write(folder / "hub/old/copy of lessons" / FOLDER_NAME / "1.jsonl", work("ridge correct"))
    write(folder / "lessons" / FOLDER_NAME / "1.jsonl", kept := work(SLIP))
    write(folder / "lessons/progress.jsonl", kept)
    (folder / "lessons/data.jsonl").write_text('{"x": 1}')
    for number in (7, 8):
        write(folder / f"Namesake_{number}_assignsubmission_file/mine.jsonl", work(SLIP))
    for name in ("progress.jsonl", "progress (1).jsonl", "renamed.txt"):
        write(folder / name, work(SLIP))
    (folder / "absent").mkdir()
    for name in ("notes.txt", ".DS_Store"):
        (folder / name).write_text("other")
    report = ll.class_report(folder)
    assert rows(report.learners, "learner", "solved", "problems") == [
        ["absent", 0, Kind.NO_RECORD],
        ["hub", 2, Kind.SEPARATE],
        ["lessons", 0, ""],
        ["Namesake (7)", 0, ""],
        ["Namesake (8)", 0, ""],
        ["progress (1).jsonl", 0, Kind.NAMELESS],
        ["progress.jsonl", 0, Kind.NAMELESS],
        ["renamed", 0, ""],
    ]
    assert rows(report.mistakes) == [["mse", "rmse", 7]]
    assert rows(report.problems)[-1] == ["", Kind.NOT_A_RECORD, "notes.txt"]


@pytest.mark.parametrize(
    ("early", "late", "expected"),
    [
        ("a.jsonl", "a (1).jsonl", [["a", 1, Kind.TWICE]]),
        ("a/progress.jsonl", "a/progress (1).jsonl", [["a", 1, Kind.TWICE]]),
        (f"a/{FOLDER_NAME}/1.jsonl", "a.jsonl", [["a", 1, Kind.TWICE]]),
        ("a.jsonl", "progress.jsonl", [["a", 1, Kind.TWICE]]),
        ("a.jsonl", "b.jsonl", [["a", 0, Kind.SHARED], ["b", 1, Kind.SHARED]]),
    ],
)
def test_a_record_handed_in_twice_is_named_and_counts_once(folder, early, late, expected):
    events = work(SLIP, "mse correct")
    write(folder / early, events[:1])
    write(folder / late, events)
    report = ll.class_report(folder)
    assert rows(report.learners, "learner", "solved", "problems") == expected
    assert rows(report.mistakes) == [["mse", "rmse", 1]]


def test_a_shared_start_or_one_coincidence_hides_nobodys_own_mistake(folder):
    start = work(SLIP, "mse hint", "mse correct")
    for name in "abc":
        write(folder / f"{name}.jsonl", [*start, *work("mae wrong median")])
    write(folder / "d.jsonl", [start[0], *work("mae wrong median")])
    report = ll.class_report(folder)
    assert rows(report.mistakes) == [["mae", "median", 4], ["mse", "rmse", 2]]
    assert set(report.problems["learner"]) == {"a", "b", "c"}


def test_what_cannot_be_used_is_named_and_spoils_nothing(folder):
    write_home(folder / "a", work(SLIP))
    kept = folder / "a/regression-lessons" / FOLDER_NAME
    os.mkfifo(kept / "pipe.jsonl")
    (kept / "deep.jsonl").write_text("[" * 200_000)
    (kept / "lines.jsonl").write_text("x\n" * 500_000)
    (kept / "empty.jsonl").touch()
    with (kept / "huge.jsonl").open("wb") as sparse:
        sparse.truncate(2**36)
    with write(folder / "b.jsonl", work(SLIP)).open("ab") as torn:
        torn.write(b'{"version": 2, "ki\xff')
    os.mkfifo(folder / "c.jsonl")
    report = ll.class_report(folder)
    assert rows(report.mistakes) == [["mse", "rmse", 2]]
    assert {(kind, detail.split("/")[-1]) for _, kind, detail in problems(report)} == {
        (Kind.NOT_A_FILE, "pipe.jsonl"),
        (Kind.DAMAGED, "deep.jsonl"),
        (Kind.TOO_LARGE, "lines.jsonl"),
        (Kind.EMPTY, "empty.jsonl"),
        (Kind.TOO_LARGE, "huge.jsonl"),
        (Kind.DAMAGED, "b.jsonl"),
        (Kind.NOT_A_FILE, "c.jsonl"),
        (Kind.NO_RECORD, ""),
    }


@pytest.mark.parametrize("call", ["open", "scandir"])
def test_a_refusal_is_named(folder, monkeypatch, call):
    for name in ("open", "shut"):
        write(folder / name / "progress.jsonl", work(SLIP))
    real = getattr(os, call)

    def refusing(path, *arguments):  # permissions alone would not stop root
        if "shut" in str(path):
            raise PermissionError(13, "Permission denied")
        return real(path, *arguments)

    monkeypatch.setattr(os, call, refusing)
    assert rows(ll.class_report(folder).learners, "stuck", "problems") == [
        [1, ""],
        [0, f"{Kind.UNREADABLE} {Kind.NO_RECORD}"],
    ]


@pytest.mark.parametrize(
    "link", ["a", "a/lessons", f"a/lessons/{FOLDER_NAME}", f"a/lessons/{FOLDER_NAME}/1.jsonl"]
)
def test_no_link_is_followed(folder, link):
    outside = folder.parent / "outside"
    write(outside / "a/lessons" / FOLDER_NAME / "1.jsonl", work(SLIP))
    (folder / link).parent.mkdir(parents=True, exist_ok=True)
    (folder / link).symlink_to(outside / link)
    assert problems(ll.class_report(folder)) == {("a", Kind.LINK, link), ("a", Kind.NO_RECORD, "")}


def test_a_large_tree_is_not_searched_in_full_and_hides_no_lessons(folder, monkeypatch):
    monkeypatch.setattr(files, "MOST_BELOW", 20)
    write_home(folder / "a", work(SLIP))
    for number in range(200):
        (folder / "a/data" / str(number % 15) / str(number)).mkdir(parents=True)
    (folder / "a/data/loop").symlink_to(folder)
    real, listed = os.scandir, []
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(path) or real(path))
    report = ll.class_report(folder)
    assert rows(report.learners, "stuck", "problems") == [[1, Kind.CUT_SHORT]]
    assert len(listed) < 20


def test_any_line_leaves_the_rest_as_it_was(folder):
    sound = write(folder / "a.jsonl", work(SLIP)).read_bytes()

    @given(st.integers(0, len(sound)), st.integers(0, 9), st.binary(max_size=9))
    def check(place, cut, noise):
        (folder / "b.jsonl").write_bytes(sound[:place] + noise + sound[place + cut :])
        assert rows(ll.class_report(folder).learners, "learner", "stuck_on")[0] == ["a", "mse"]

    check()


def test_a_folder_that_holds_no_class_is_explained(folder):
    (folder / "all.zip").touch()
    with pytest.raises(ValueError, match=r"no learners in .* Unpack any zip file"):
        ll.class_report(folder)
    with pytest.raises(NotADirectoryError, match="as a folder of learners"):
        ll.class_report(folder / "all.zip")
    shutil.rmtree(folder)
    with pytest.raises(FileNotFoundError, match="no such file"):
        ll.class_report(folder)
