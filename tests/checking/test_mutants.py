"""Nothing that the checker says about a small edit to a solution is false.

This tries a seeded sample of the edits, and `benchmarks.mutants` tries them all.
"""

from random import Random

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
def test_every_statement_about_a_mutant_is_borne_out(name):
    exercise, named = tutor.exercises[name], 0
    edits = mutants(exercise)
    for mutant in Random(0).sample(edits, min(len(edits), 25)):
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


@pytest.mark.parametrize(
    ("percents", "status", "statement", "false"),
    [
        ([2, 98], "correct", "", "Correct."),
        ([2.5, 97.5], "wrong", "", "Not yet."),
        ([1, 99], "wrong", "On every input tried, it behaves like a common slip.", None),
    ],
)
def test_the_audit_holds_a_verdict_to_the_bounds(percents, status, statement, false):
    exercise = tutor.exercises["percentile-interval"]
    verdict = Verdict(status, None, f"{statement}\nLikely cause: {exercise.mistakes[0].message}")

    def interval(estimates):
        return np.percentile(estimates, percents, method="nearest")

    assert false_statements(exercise, interval, verdict) == [false or statement]
