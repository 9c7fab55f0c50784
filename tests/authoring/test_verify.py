"""The sample passes an author's checks, and each check catches what it claims to."""

import pytest

from lessonlib.authoring import verify
from lessonlib.cli import main
from lessonlib.course import load_course
from tests.support.courses import EXERCISES, NOTEBOOK, SETTINGS, edit, sample


@pytest.fixture
def course(tmp_path):
    return sample(tmp_path / "road")


def test_a_new_course_has_no_faults_and_is_never_overwritten(tmp_path, capsys):
    main(["new", str(folder := tmp_path / "Stats 101")])
    assert load_course(folder).name == "Stats-101"
    (folder / "draft.ipynb").write_bytes((folder / NOTEBOOK).read_bytes())
    main(["verify", "--course", str(folder)])
    assert f"✓ {NOTEBOOK}\ndraft.ipynb is not listed" in capsys.readouterr().out
    with pytest.raises(SystemExit, match="exists already"):
        main(["new", str(folder)])


def test_changed_data_shows_in_the_outputs_and_the_prose(course, capsys):
    edit(course / "braking.csv", "73.9", "93.9")
    edit(course / NOTEBOOK, "Physics", "[Physics](gone.ipynb) ![](gone.png) at $2 or $3")
    edit(course / EXERCISES, "{speeds}", "{speed}")
    edit(course / NOTEBOOK, "import lessonlib as ll", "%precision 3\\nimport lessonlib as ll")
    with pytest.raises(SystemExit, match="Faults to mend: 6"):
        main(["verify", "--course", str(course)])
    said = capsys.readouterr().out
    for words in ("+ 8 ", "quotes 0.0060", "links to gone.ipynb", "cannot be made. KeyError"):
        assert words in said
    assert "links to gone.png" in said
    assert "$2 or $ will be shown as a formula" in said


def test_a_file_that_learners_would_lack_fails_the_run(course, capsys):
    edit(course / SETTINGS, '"braking.csv", ', "")
    with pytest.raises(SystemExit):
        main(["verify", "--course", str(course)])
    assert 'tests = ll.read_table("braking.csv")' in capsys.readouterr().out


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("0.006 * 160", "38.4", "braking-at-80: the mistake 'doubled' passes as correct"),
        ("0.006 * 160", "0.48", "braking-at-80: the mistake 'doubled' cannot be told from"),
        ("rng.uniform(0.003, 0.009)", "1.0", "the mistake 'all-squared' passes as correct"),
        ("0.006 * 80**2", "theta * 80**2", "cannot be checked. NameError: name 'theta'"),
        ("theta * speeds**2", "theta * speed**2", "braking-distance: "),
        ('["The model is θ × speed².", "Only the speed is squared."]', "[]", "list of hints"),
        ('"answer = 0.006 * 80**2"', "38.4", "must be code that names the answer"),
        ("answer = 0.006", "0.006", "must be code that names the answer"),
        ("rng, rows, columns:", "rng, rows:", "probe must take"),
        (
            'Mistake("cubed"',
            "# ",
            "offers a, b, c, d, but its solution and mistakes cover a, b, c.",
        ),
        ("[DOUBLE_SPEED, ", "[", "checks 'double-speed', which is not in its LESSON"),
        ('"braking-at-80"', '"other"', "must check 'other' once, and does so 0 times"),
        ("DOUBLE_SPEED, BRAKING_AT_80", "BRAKING_AT_80, DOUBLE_SPEED", "the notebook's order"),
    ],
)
def test_a_faulty_exercise_is_named(course, old, new, fault):
    edit(course / EXERCISES, old, new)
    assert fault in "\n".join(verify.exercise_faults(load_course(course).chapters[-1]))
