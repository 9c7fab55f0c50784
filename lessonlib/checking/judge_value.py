"""Judge an answer that is a number, a few numbers, or an option's letter."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lessonlib.checking.exercise import Choice, Number
from lessonlib.checking.numbers import agree, as_literal, as_numbers, describe_shape, entries_agree
from lessonlib.checking.verdicts import TOO_FEW_DIGITS, Diagnosis, Verdict
from lessonlib.maths import Array
from lessonlib.maths.types import floats

PLAIN_NUMBER = "Write numbers as in `1500` or `2.5 * 4`, with no quotes, units or commas in them."
# An answer in the wrong form says nothing about what the learner understands.
WRONG_FORM = {"not-an-option", "not-numbers", "not-a-function", TOO_FEW_DIGITS.mistake}


def judge_choice(exercise: Choice, answer: Any) -> Verdict:
    letter = answer.strip("(). ").lower() if isinstance(answer, str) else None
    if letter == exercise.answer:
        return Verdict("correct", None, exercise.explanation)
    for mistake in exercise.mistakes:
        if letter == mistake.answer:
            return Verdict("wrong", mistake.name, mistake.message)
    options = ", ".join(f'`"{letter}"`' for letter in exercise.options)
    return Verdict("wrong", "not-an-option", f"Answer with one of {options}, in its quotes.")


def judge_number(exercise: Number, answer: Any) -> Verdict:
    got, expected = as_numbers(answer), floats(exercise.answer)
    if got is None:
        what = "a function" if callable(answer) else f"`{as_literal(answer)}`"
        advice = f" {PLAIN_NUMBER}" if isinstance(answer, str) else ""
        return Verdict(
            "wrong", "not-numbers", f"This needs {describe_shape(expected)}, not {what}.{advice}"
        )
    if any(agree(got, floats(right)) for right in (expected, *exercise.also)):
        return Verdict("correct", None, exercise.explanation)
    unknown = Diagnosis(None, "That is not the answer. Go over each step.")
    return next(_diagnoses(exercise, got, expected), unknown).verdict()


def _diagnoses(exercise: Number, got: Array, expected: Array) -> Iterator[Diagnosis]:
    def listed(digits: int) -> Iterator[Diagnosis]:
        matches = {m.name: m for m in exercise.mistakes if agree(got, as_numbers(m.answer), digits)}
        if len(matches) == 1:  # a number that two mistakes give is evidence of neither
            observed = "That is what a common slip gives."
            yield from (Diagnosis(m.name, observed, m.message) for m in matches.values())

    yield from listed(digits=3)
    is_count = np.asarray(exercise.answer).dtype.kind == "i"
    # 50 is no rounding of 48, and a count is not rounded at all.
    is_roundable = not is_count and (np.any(expected % 1) or np.abs(expected).max() >= 100)
    if is_roundable and agree(got, expected, digits=2):
        yield TOO_FEW_DIGITS
    if got.shape != expected.shape or not np.allclose(got, expected, rtol=0.05):
        yield from listed(digits=2)  # any closer, and two digits cannot tell which was meant
    if is_roundable and agree(got, expected, digits=1):
        yield TOO_FEW_DIGITS
    if got.shape != expected.shape:
        observed = f"This needs {describe_shape(expected)}, not {describe_shape(got)}."
        is_split = expected.ndim == 0 and got.shape == (2,) and all(n.is_integer() for n in got)
        cause = "A comma, which starts a new number. Write 1,500 as `1500`, and 2,5 as `2.5`."
        yield Diagnosis("shape", observed, cause if is_split else "")
    if not np.isfinite(got).all():
        yield Diagnosis("not-finite", "That holds NaN or infinity.", "A division by zero.")
    if got.ndim and agree(np.flip(got), expected):
        yield Diagnosis("order", "The numbers are right, but in the wrong order.")
    wrong = np.flatnonzero(~entries_agree(got, expected))
    if got.ndim == 1 and len(wrong) == 1:
        (i,) = wrong
        slip = next(
            _slips(got[i], expected[i]), Diagnosis("one-entry", "Go over how you found it.")
        )
        yield slip._replace(observed=f"Only entry {i + 1} of {len(got)} is wrong. {slip.observed}")
    yield from _slips(got, expected)


def _slips(got: Array, expected: Array) -> Iterator[Diagnosis]:
    """One answer is little evidence, so these are the few relations that are rarely chance."""
    if agree(got, -expected):
        yield Diagnosis("sign", "The size is right, and the sign is wrong.")
    if any(agree(got, expected * 10.0**power) for power in (-6, -4, -3, -2, -1, 1, 2, 3, 4, 6)):
        cause = "The units, or the place of the decimal point."
        yield Diagnosis("power-of-ten", "That is out by a power of ten.", cause)
    if agree(got, 2 * expected) or agree(got, expected / 2):
        yield Diagnosis("constant-factor", "That is out by a factor of two.")
    if np.any(expected % 1) and np.allclose(got, expected, rtol=0.005, atol=0):
        cause = "Rounding along the way. Keep all your digits until the end."
        yield Diagnosis("slightly-off", "That is within half a per cent, but not right.", cause)
