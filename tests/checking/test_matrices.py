"""What the checker says of functions that take and return matrices, and of overflow."""

import numpy as np
import pytest
from scipy import special

import lessonlib as ll
from lessonlib.course.current import tutor
from lessonlib.exercises import more_than_two_classes
from lessonlib.maths import softmax, softmax_gradient
from tests.support.audit import false_statements


def after_taking_off(amount):
    return lambda z: (e := np.exp(z - amount(z))) / e.sum(axis=1, keepdims=True)


@pytest.mark.parametrize(
    ("function", "when_wild"),
    [
        (after_taking_off(lambda z: 0), "overflows"),
        (after_taking_off(np.max), "largest-of-all"),
        (after_taking_off(lambda z: z.mean(axis=1, keepdims=True)), "not-the-largest"),
        (after_taking_off(lambda z: z[:, -1:]), "not-finite"),
        (lambda z: np.exp(z - special.logsumexp(z, axis=1, keepdims=True)), None),
        (lambda z: [special.softmax(row) for row in z], None),
        (lambda z: 1 / np.exp(z[:, np.newaxis] - z[..., np.newaxis]).sum(axis=2), None),
    ],
)
def test_overflow_counts_only_where_the_question_warns_of_it(function, when_wild):
    assert ll.check("softmax", function)
    verdict = ll.check("safe-softmax", function)
    assert (bool(verdict), verdict.mistake) == (when_wild is None, when_wild)


def three_classes(X, Y, theta):
    return np.column_stack([softmax_gradient(X, Y, theta)[:, c] for c in range(3)])


@pytest.mark.parametrize(
    ("name", "function", "words"),
    [
        ("softmax", lambda z: softmax(z)[0], "the first row of the right one"),
        ("softmax", lambda z: softmax(z)[:, -1], "the last column of the right one"),
        ("softmax", lambda z: softmax(z).argmax(axis=1), "in place of each row or column"),
        ("softmax", lambda z: np.exp(z - z.max()), "a multiple of the right row"),
        ("softmax", lambda z: np.r_[softmax(z)[:-1], 0 * z[-1:]], "except the last row"),
        ("softmax-gradient", lambda *a: softmax_gradient(*a)[:, 1:], "first column is missing"),
        ("softmax-gradient", lambda *a: softmax_gradient(*a)[1:], "first row is missing"),
        ("softmax-gradient", lambda *a: softmax_gradient(*a).T, "Its transpose is right"),
        ("softmax-gradient", three_classes, "right when `Y` has 3 columns"),
    ],
)
def test_a_wrong_matrix_is_described_by_its_rows_and_columns(name, function, words):
    verdict = ll.check(name, function)
    assert words in verdict.message
    assert false_statements(tutor.exercises[name], function, verdict) == []


@pytest.mark.parametrize("topic", [recipe.topic for recipe in more_than_two_classes.RECIPES])
@pytest.mark.parametrize("seed", range(5))
def test_a_drill_takes_a_matrix_to_three_digits_and_names_its_slips(topic, seed):
    drill = ll.drill(topic, seed=seed)
    rounded = np.vectorize(lambda value: float(f"{value:.3g}"))
    assert ll.check(drill, rounded(drill.exercise.answer).tolist())
    assert len(drill.exercise.mistakes) >= 3
    for mistake in drill.exercise.mistakes:
        assert ll.check(drill, mistake.answer.tolist()).mistake == mistake.name
