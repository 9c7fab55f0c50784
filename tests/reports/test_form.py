import html
import re
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lessonlib as ll
from lessonlib.reports import form as form_module
from tests.support.analyses import curved, run_its_code, words


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The notebook's folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(form_module, "starting_folder", lambda: tmp_path)
    return tmp_path


def upload(form, name, text):
    content = memoryview(text.encode())
    details = {"type": "text/csv", "size": len(content), "last_modified": datetime.now()}
    form.upload.value = [{"name": name, "content": content, **details}]


def press(box, start):
    next(each for each in box.children if each.description.startswith(start)).value = True


def saved(form):
    return html.unescape(form._repr_mimebundle_()[0]["text/html"])


def assert_its_code_gives_its_report(form):
    names = {"ll": ll, "table": "the lesson's own"}
    exec(re.search("<pre[^>]*>(.*?)</pre>", saved(form), re.S)[1], names)
    assert repr(names["my_analysis"]) == repr(form.analysis)
    assert names["table"] == "the lesson's own"


def test_the_form_follows_its_choices_and_never_shows_a_stale_result(tmp_path):
    path = tmp_path / "my data.csv"
    path.write_text(
        "Shop\nx;kind;y\n" + "".join(f"{x};{'ab'[x % 2]};{x * x},5\n" for x in range(12))
    )
    form = ll.picker(path, "y", "x")
    assert_allclose(
        form.analysis.fit.theta[::-1], np.polyfit(range(12), np.arange(12) ** 2 + 0.5, 1)
    )
    assert "above the header" in repr(form)

    form.fields.children[0].value = 99
    assert form.analysis.forecast.extrapolation
    form.features.children[1].value = True
    assert form.analysis.fit.terms == ("intercept", "x", "kind = b")
    form.target.value = "x"
    assert form.analysis.fit.terms == ("intercept", "kind = b")

    path.write_text("x,y\n1,2\n2,oops\n3,5\n4,6\n")
    form.path.value = f'"{path}"'  # as Windows copies a path
    assert (form.table, form.analysis) == (None, None)
    assert "oops" in form.problem.value
    assert "The fit" not in form._repr_mimebundle_()[0]["text/html"]
    form.path.value = str(tmp_path / "absent.csv")
    assert "There is no file" in form.problem.value


def test_the_form_asks_about_an_unclear_file_and_its_code_keeps_the_answers(tmp_path):
    path = tmp_path / "rents.csv"
    path.write_text("area;rent\n40;1,250\n45;ask\n55;1,900\n60;let\n70;2,300\n80;2,450\n")
    form = ll.picker()
    form.path.value = str(path)
    for answer in ["missing=['ask']", "missing=['let']", "decimal='.'"]:
        assert form.table is None
        (button,) = (each for each in form.choices.children if each.description == answer)
        button.value = True
    assert (form.problem.value, form.choices.children) == ("", ())
    assert form.table["rent"].dropna().tolist() == [1250, 1900, 2300, 2450]

    form.features.children[0].value = True
    assert_its_code_gives_its_report(form)

    form.undo.children[0].value = True
    assert (form.table, form.analysis) == (None, None)
    form.choices.children[2].value = True  # skip=[3]
    assert "line 5 is &#x27;let" in form.problem.value

    path.write_text("area;rent\n40;1,25\n55;1,9\n")
    form.path.value = f" {path}"  # a new file starts with no answers
    assert form.table["rent"].tolist() == [1.25, 1.9]


def test_with_no_button_to_press_the_form_says_where_an_argument_goes(tmp_path):
    path = tmp_path / "rents.csv"
    path.write_text("area;rent\n40;1,250\n55;1,900\n")
    with pytest.raises(ValueError, match=r"ll\.picker\(ll\.read_table"):
        ll.picker(path)

    path.write_bytes("town,rent\nKöln,1\n".encode() + "Düren,2\n".encode("cp1252"))
    form = ll.picker()
    form.path.value = str(path)
    assert "ll.picker(ll.read_table" in form.problem.value


def test_an_upload_is_kept_beside_the_notebook_and_never_over_another_file(folder):
    (folder / "sales.csv").write_text("mine")
    form, text = ll.picker(), curved().to_csv(index=False)
    upload(form, "sales.csv", text)
    upload(form, "../sales.csv", text)
    assert {path.name: path.read_text() for path in folder.iterdir()} == {
        "sales.csv": "mine",
        "sales (2).csv": text,
    }
    press(form.features, "x")
    assert "File: sales (2).csv" in saved(form)
    assert_its_code_gives_its_report(form)


def test_an_upload_that_cannot_be_kept_is_still_analysed(folder, monkeypatch):
    monkeypatch.setattr(form_module, "starting_folder", lambda: folder / "gone")
    form = ll.picker()
    upload(form, "sales.csv", curved().to_csv(index=False))
    assert len(form.table) == 200
    assert "could not be saved" in saved(form)


def test_enter_reads_a_corrected_file_and_keeps_the_choices(folder):
    table = curved()
    table.loc[41, "x"] = 4000
    table.to_csv("data.csv", index=False)
    form = ll.picker("data.csv", "y", ["x", "z"])
    assert "Line 43 is 4000" in words(form.analysis)
    assert "Row 41" not in saved(form)
    form.fields.children[1].value = 0.25

    curved().to_csv("data.csv", index=False)
    form.path._handle_custom_msg({"event": "submit"}, [])
    assert not form.analysis.report.strays
    assert (form.analysis.formula, form.analysis.new["z"]) == ("y ~ x + z", 0.25)


def test_remedies_are_buttons_and_survive_a_change_of_features(folder):
    curved().to_csv("data.csv", index=False)
    form = ll.picker("data.csv", "y", "x")
    form.fields.children[0].value = 7
    press(form.remedies, "Add the square of x")
    press(form.features, "z")
    assert (form.analysis.formula, form.analysis.new["x"]) == ("y ~ x + I(x**2) + z", 7)
    assert_its_code_gives_its_report(form)

    for formula in "y ~ x + I(x**2)", "y ~ x":
        press(form.remedies, "Undo")
        assert form.analysis.formula == formula
    assert [button.value for button in form.features.children] == [True, False, False]
    assert form.fields.children[0].value == 7


def test_doubtful_rows_can_be_vouched_for():
    form = ll.picker(pd.concat([curved()] * 2), "y", "x")
    press(form.remedies, "These rows are real")
    assert (form.analysis.rows_used, form.analysis.report.violations >= {"linearity"}) == (
        400,
        True,
    )


def test_the_label_to_model_can_be_chosen():
    survey = ll.data.penguin_survey()
    form = ll.picker(survey, "sex", "body mass (g)")
    male = form.analysis.forecast.value
    form.label.value = "female"
    assert form.analysis.forecast.value == pytest.approx(1 - male)

    form.target.value = "species"
    assert (form.label.label, len(form.analysis.fit.classes)) == ("all of them", 3)
    form.label.value = "Gentoo"
    assert (form.problem.value, form.analysis.fit.classes[1]) == ("", "Gentoo")


def test_separated_labels_are_offered_a_penalty():
    penguins = ll.data.penguins()
    form = ll.picker(penguins, "species", penguins.columns[1:])
    assert "separated" in form.problem.value
    press(form.ways_on, "Fit with a penalty")
    assert (form.problem.value, form.ways_on.children) == ("", ())
    run_its_code(form.analysis, penguins)
    assert form.analysis.fit.ridge == 1
    press(form.remedies, "Drop the penalty")
    assert "separated" in form.problem.value


@pytest.mark.parametrize(
    ("answer", "classes"), [("They are slips", ("no", "yes")), ("Every", ("no", "yes", "yse"))]
)
def test_a_doubtful_label_is_a_question_with_buttons(answer, classes):
    table = curved().assign(y=["yes", "no"] * 97 + ["yse"] * 6)
    form = ll.picker(table, "y", "x")
    assert "A question about the labels" in form.problem.value
    press(form.ways_on, answer)
    form._buttons["z"].value = True
    assert (form.analysis.fit.classes, len(form.analysis.effects)) == (classes, 2)
    run_its_code(form.analysis, table)


@pytest.mark.parametrize("has_steps", [False, True])
def test_numbers_can_be_read_as_labels_and_back(has_steps):
    form = ll.picker(curved().assign(y=np.arange(200) % 4), "y", "x")
    if has_steps:
        press(form.remedies, "Read each value of y as a label")
        assert form.label.label == "all of them"
    for choice, classes in [("2", 2), ("all of them", 4), ("none: it is an amount", 0)]:
        form.label.label = choice
        assert (form.problem.value, len(form.analysis.fit._observed.classes)) == ("", classes)


def test_a_hand_made_column_follows_its_field():
    table = curved().assign(square=lambda t: (t.x - t.x.mean()) ** 2)
    form = ll.picker(table, "y", ["x", "square"])
    (field,) = form.fields.children
    field.value = 9
    expected = np.polyval(np.polyfit(table.x, table.y, 2), 9)
    assert form.analysis.forecast.value == pytest.approx(expected)
