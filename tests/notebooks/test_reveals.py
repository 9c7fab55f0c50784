"""No lesson shows an exercise's answer until the learner opens a reveal."""

import ast
import re
from contextlib import suppress
from decimal import Decimal

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

import lessonlib as ll
from lessonlib.authoring import prose
from lessonlib.checking import Choice, Function, Number
from lessonlib.checking.exercise import Exercise
from lessonlib.course import our_course
from lessonlib.jupyter import reveals
from tests.support.names import names_needed_and_bound

LESSONS = {
    path.name[:2]: nbformat.read(path, as_version=4).cells for path in our_course().notebooks
}


@pytest.fixture(params=LESSONS)
def cells(request):
    return LESSONS[request.param]


def in_view(cells):
    hidden = {i for reveal in reveals.find(cells) for i in reveal.hidden}
    return {i: cell for i, cell in enumerate(cells) if i not in hidden}


def asked(cells, kind):
    return {
        i: e
        for i, cell in enumerate(cells)
        if isinstance(e := our_course().exercise_in(cell), kind)
    }


def figures_in(cell):
    """Each number that the cell shows, with the digits that it shows, and without its sign."""
    if cell.cell_type == "code":
        return {abs(n) for n in prose.printed_numbers([cell]) | prose.input_numbers([cell])}
    found = prose.quoted_figures(cell.source)
    return {
        Decimal(m["digits"].replace(",", "")) / (1000 if m["dollars"] else 1) for m in found
    } | {Decimal(m["digits"].replace(",", "")) for m in found}


def would_pass(figure, value):
    is_exact = np.isclose(float(figure), abs(value), rtol=1e-9)
    _, digits, last_place = figure.as_tuple()
    return is_exact or (
        len(digits) >= 3 and abs(float(figure) - abs(value)) <= 10.0**last_place / 2
    )


def numbers_given_away(cells):
    """An answer of two digits or fewer recurs by chance, so only the next few cells count."""
    shown = {i: figures_in(cell) for i, cell in in_view(cells).items()}
    for place, exercise in asked(cells, Number).items():
        values = np.ravel(exercise.answer)
        is_short = all(float(f"{value:.2g}") == value for value in values)
        for i in [i for i in shown if i > place][:3] if is_short else shown:
            if all(any(would_pass(figure, value) for figure in shown[i]) for value in values):
                yield exercise.name, i


def functions_given_away(cells):
    """Functions in view that would pass an exercise, and lines in view that are its solution's."""
    for i, cell in in_view(cells).items():
        if cell.cell_type != "code" or our_course().exercise_in(cell):
            continue
        names, tree = {"np": np, "maths": ll.maths}, ast.parse(cell.source)
        for definition in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
            with suppress(NameError):  # a default value may need the rest of the lesson
                exec(ast.unparse(definition), names)
        for exercise in asked(cells, Function).values():
            formulas = [
                ast.unparse(node.value)
                for node in ast.walk(ast.parse(exercise.code))
                if isinstance(node, ast.Return)
            ]
            is_quoted = any(len(f) > 8 and f in ast.unparse(tree) for f in formulas)
            if is_quoted or any(ll.check(exercise.name, f) for f in names.values() if callable(f)):
                yield exercise.name, i


def names_taken_from_reveals(cells):
    reveal_of = {i: reveal.label for reveal in reveals.find(cells) for i in reveal.hidden}
    home = {}
    for i, cell in enumerate(cells):
        if cell.cell_type == "code":
            needed, bound = names_needed_and_bound(cell.source)
            yield from ((n, i) for n in needed if home.get(n) not in {None, reveal_of.get(i)})
            home |= dict.fromkeys(bound, reveal_of.get(i))


def test_no_number_that_answers_an_exercise_is_in_view(cells):
    assert list(numbers_given_away(cells)) == []


def test_no_code_that_answers_an_exercise_is_in_view(cells):
    assert list(functions_given_away(cells)) == []


def test_no_open_text_comments_on_a_choice_prediction_or_derivation(cells):
    """Words cannot be matched, so what follows must be a reveal, a new topic or a new question."""
    for i, exercise in asked(cells, Exercise).items():
        if isinstance(exercise, Choice) or "**Your turn.**" not in cells[i - 1].source:
            assert cells[i + 1].cell_type == "markdown", exercise.name
            assert cells[i + 1].source.startswith(("#", "> **")), exercise.name


def test_each_reveal_is_closed_and_hides_no_exercise_or_topic(cells):
    for label, hidden in reveals.find(cells):
        assert cells[label].metadata == {reveals.COLLAPSED: True}
        assert re.fullmatch(rf"{reveals.LABEL}[^\n$`]+", cells[label].source)
        assert hidden
        assert not any(our_course().exercise_in(cells[i]) for i in hidden)
        assert re.match(rf"###? |{reveals.LABEL}", cells[hidden.stop].source)


def test_a_lesson_runs_whichever_reveals_are_left_closed(cells):
    assert list(names_taken_from_reveals(cells)) == []


def test_the_checks_catch_what_they_claim_to():
    questions = [new_code_cell(f'll.check("{name}", ...)') for name in ("ads-slope", "mse")]
    answers = [
        new_markdown_cell("The slope is 13.6."),
        new_code_cell("slope = 1", outputs=[new_output("stream", text="13.6061")]),
        new_code_cell("def score(a, b):\n    return sum((a - b) ** 2) / len(a)"),
    ]
    after = [new_markdown_cell("### Onward"), new_code_cell("print(slope)")]
    spoiled = [*questions, *answers, *after]
    assert list(numbers_given_away(spoiled)) == [("ads-slope", 2), ("ads-slope", 3)]
    assert list(functions_given_away(spoiled)) == [("mse", 4)]
    folded = [*questions, new_markdown_cell(f"{reveals.LABEL}the working"), *answers, *after]
    assert [*numbers_given_away(folded), *functions_given_away(folded)] == []
    assert list(names_taken_from_reveals(folded)) == [("slope", 7)]
