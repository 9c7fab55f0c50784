"""Nothing that the checker says about a small edit to a solution is false."""

import numpy as np
import pytest

from lessonlib.checking import Function
from lessonlib.checking.tutor import judge
from lessonlib.checking.verdicts import Verdict
from lessonlib.course.current import tutor
from tests.support.audit import false_statements
from tests.support.mutants import mutants

FUNCTIONS = [name for name, exercise in tutor.exercises.items() if isinstance(exercise, Function)]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_statement_about_every_mutant_is_borne_out(name):
    exercise, named = tutor.exercises[name], 0
    for mutant in mutants(exercise):
        function = mutant.function()
        verdict = judge(exercise, function)
        assert false_statements(exercise, function, verdict) == [], mutant.code
        named += verdict.mistake is not None
    assert named >= 3


@pytest.mark.parametrize(
    "statement",
    [
        "Only the last row of `y` and `y_hat` affects your result.",
        "Nothing in the first row of `y` and `y_hat` affects your result.",
        "In every trial, changing `y` left your result as it was.",
        "Your result is always 2 times the right one.",
        "Your result is always too high by 1.5.",
        "It is right when `y` has 3 rows, and wrong at the other sizes tried.",
        "On every input tried, it behaves like a common slip.",
        "A sentence that the audit cannot read.",
    ],
)
def test_the_audit_catches_a_false_statement(statement):
    largest, verdict = lambda y, p: np.max(np.abs(y - p)), Verdict("wrong", None, statement)
    assert false_statements(tutor.exercises["mae"], largest, verdict) == [statement]
