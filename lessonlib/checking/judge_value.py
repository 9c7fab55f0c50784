"""Judge an answer that is a number, a few numbers, or an option's letter."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lessonlib.checking.cards import Diagnosis, Verdict
from lessonlib.checking.exercise import Choice, Number
from lessonlib.checking.numbers import agree, as_numbers, describe_shape, entries_agree, show
from lessonlib.checking.patterns import TOO_FEW_DIGITS
from lessonlib.maths import Array
from lessonlib.maths.types import floats

# An answer in the wrong form says nothing about what the learner understands.
WRONG_FORM = {"not-an-option", "not-numbers", "not-a-function", TOO_FEW_DIGITS.mistake}


def judge_choice(exercise: Choice, answer: Any) -> Verdict:
    letter = answer.strip("(). ").lower() if isinstance(answer, str) else None
    if letter == exercise.answer:
        return Verdict("correct", None, exercise.explanation)
    for mistake in exercise.mistakes:
        if letter == mistake.answer:
            return Verdict("wrong", mistake.name, mistake.message)
    letters = sorted([exercise.answer, *(mistake.answer for mistake in exercise.mistakes)])
    options = ", ".join(f'`"{letter}"`' for letter in letters)
    return Verdict("wrong", "not-an-option", f"Answer with one of {options}, in its quotes.")


def judge_number(exercise: Number, answer: Any) -> Verdict:
    got, expected = as_numbers(answer), floats(exercise.answer)
    if got is None:
        what = "a function" if callable(answer) else f"`{show(answer)}`"
        advice = " Leave out the quotes." if isinstance(answer, str) else ""
        return Verdict(
            "wrong", "not-numbers", f"This needs {describe_shape(expected)}, not {what}.{advice}"
        )
    if any(agree(got, floats(right)) for right in (expected, *exercise.also)):
        return Verdict("correct", None, exercise.explanation)
    unknown = Diagnosis(None, "That is not the answer. Go over each step.")
    return Verdict("wrong", *next(_diagnoses(exercise, got, expected), unknown))


def _diagnoses(exercise: Number, got: Array, expected: Array) -> Iterator[Diagnosis]:
    def listed(digits: int) -> Iterator[Diagnosis]:
        matches = {m.name: m for m in exercise.mistakes if agree(got, as_numbers(m.answer), digits)}
        if len(matches) == 1:  # a number that two mistakes give is evidence of neither
            yield from (Diagnosis(m.name, m.message) for m in matches.values())

    yield from listed(digits=3)
    is_roundable = np.any(expected % 1) or np.abs(expected).max() >= 100  # 50 is no rounding of 48
    if is_roundable and agree(got, expected, digits=2):
        yield TOO_FEW_DIGITS
    if got.shape != expected.shape or not np.allclose(got, expected, rtol=0.05):
        yield from listed(digits=2)  # any closer, and two digits cannot tell which was meant
    if is_roundable and agree(got, expected, digits=1):
        yield TOO_FEW_DIGITS
    if got.shape != expected.shape:
        yield Diagnosis(
            "shape", f"This needs {describe_shape(expected)}, not {describe_shape(got)}."
        )
    if not np.isfinite(got).all():
        yield Diagnosis("not-finite", "That is NaN or infinite. Look for a division by zero.")
    if got.ndim and agree(np.flip(got), expected):
        yield Diagnosis("order", "The numbers are right, but in the wrong order.")
    yield from _slips(got, expected)
    wrong = np.flatnonzero(~entries_agree(got, expected))
    if got.ndim == 1 and len(wrong) == 1:
        (i,) = wrong
        slip = next(
            _slips(got[i], expected[i]), Diagnosis("one-entry", "Go over how you found it.")
        )
        yield Diagnosis(slip.mistake, f"Only entry {i + 1} of {len(got)} is wrong. {slip.message}")


def _slips(got: Array, expected: Array) -> Iterator[Diagnosis]:
    """One answer is little evidence, so these are the few relations that are rarely chance."""
    if agree(got, -expected):
        yield Diagnosis("sign", "The size is right, but check the sign.")
    if any(agree(got, expected * 10.0**power) for power in (-6, -4, -3, -2, -1, 1, 2, 3, 4, 6)):
        yield Diagnosis(
            "power-of-ten", "The digits are right. Check the units and the decimal point."
        )
    if agree(got, 2 * expected) or agree(got, expected / 2):
        yield Diagnosis("constant-factor", "That is out by a factor of two.")
    if np.allclose(got, expected, rtol=0.005, atol=0):
        advice = (
            "Keep all your digits until the end, then round to the nearest. Recheck the arithmetic."
        )
        yield Diagnosis("slightly-off", f"That is close, but not right. {advice}")
