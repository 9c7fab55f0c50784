"""Diagnose a function from how its results relate to the right ones, on every probe."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from lessonlib.checking.cards import Diagnosis
from lessonlib.checking.numbers import agree, describe_shape, entries_agree
from lessonlib.maths import Array

TOO_FEW_DIGITS = Diagnosis(
    "too-few-digits", "That is rounded too far to be sure. Give at least three significant digits."
)

# Each says what the learner's result is, given the right one.
_RELATIONS: list[tuple[Callable[[Array], Array], str, str]] = [
    (np.square, "squared", "the square of the right one. Is a square root missing?"),
    (np.sqrt, "square-root", "the square root of the right one. Is there a root too many?"),
    (np.reciprocal, "upside-down", "one over the right one. A fraction is upside down."),
    (lambda e: 1 - e, "one-minus", "one minus the right one. Check what is taken from what."),
    (np.abs, "absolute-value", "right except that it is never negative. The signs matter here."),
    (np.flip, "order", "right, but in reverse order."),
    (np.trunc, "whole-numbers", "cut to whole numbers. Look for `//`, or an array of integers."),
]
# Each says whether the learner's result `g` is this part or whole of the right one, `e`.
_SHAPES: list[tuple[Callable[[Array, Array], bool], str, str]] = [
    (lambda g, e: agree(g.T, e), "transposed", "Rows and columns have changed places."),
    (
        lambda g, e: agree(g.mean(), e),
        "not-averaged",
        "They are the right terms, not yet averaged.",
    ),
    (lambda g, e: agree(g.sum(), e), "not-summed", "They are the right terms, not yet added up."),
    (lambda g, e: agree(g, e.sum()), "summed", "You have added up entries that should stay apart."),
    (
        lambda g, e: agree(g, e.mean()),
        "averaged",
        "You have averaged entries that should stay apart.",
    ),
    (lambda g, e: agree(g, e[0]), "first-only", "Only the first is there. Is `return` in a loop?"),
    (lambda g, e: agree(g, e[-1]), "last-only", "Only the last is there. Is each overwritten?"),
    (lambda g, e: agree(g, e[1:].squeeze()), "first-missing", "The first entry is missing."),
    (lambda g, e: agree(g, e[:-1].squeeze()), "last-missing", "The last entry is missing."),
    (lambda g, e: agree(g[-1], e), "extra-values", "The last is right: return it alone."),
    (lambda g, e: agree(g[0], e), "extra-values", "The first is right: return it alone."),
    (
        lambda g, e: agree(g.sum(-1), e),
        "not-summed",
        "Each row still needs adding up, as `@` does.",
    ),
    (lambda g, e: g.ndim == 0, "collapsed", "A sum or a mean with no `axis` collapses everything."),
    (
        lambda g, e: g.ndim < e.ndim and g.size != e.size,
        "flattened",
        "Has a call with no `axis` flattened it?",
    ),
    (lambda g, e: agree(g.reshape(e.shape), e), "shape", "The numbers are right; reshape them."),
    (
        lambda g, e: (
            g.ndim == 2 and e.ndim < 2 and len(g) in {g.shape[1], e.size} and g.shape[1] > 1
        ),
        "broadcast",
        "numpy has paired every entry with every other. Look for `*` in place of `@`, or a column "
        "combined with a flat vector, and print the shapes.",
    ),
]
# How the result may scale with the rows n and the columns p.
_SIZE_FACTORS: list[tuple[Callable[[int, int], float], str, str, str]] = [
    (lambda n, p: n, "factor-of-n", "n", "Is there a sum where a mean belongs?"),
    (lambda n, p: 1 / n, "divided-by-n", "1/n", "Have you divided by n once too often?"),
    (lambda n, p: n / (n - 1), "n-minus-one", "n/(n − 1)", "Do you divide by n − 1?"),
    (lambda n, p: (n - 1) / n, "n-minus-one", "(n − 1)/n", "Check for n against n − 1."),
    (lambda n, p: n / p, "column-count", "rows/columns", "Do you divide by the columns?"),
    (lambda n, p: 1 / p, "column-count", "1/columns", "Do you count entries, not rows?"),
    (lambda n, p: n**0.5, "factor-of-n", "√n", "Check for a sum against a mean under a root."),
    (lambda n, p: n**-0.5, "divided-by-n", "1/√n", "Check for a sum against a mean under a root."),
]


@dataclass(frozen=True)
class Result:
    """What a function gave on one probe, what it should have, and the probe's rows and columns."""

    got: Array
    expected: Array
    rows: int
    columns: int


def _always(results: Sequence[Result], holds: Callable[[Array, Array], bool]) -> bool:
    try:
        with np.errstate(all="ignore"):
            return all(holds(result.got, result.expected) for result in results)
    except (IndexError, ValueError):  # the pattern does not apply to arrays of this shape
        return False


def _common(values: Sequence[float]) -> float | None:
    return values[0] if np.allclose(values, values[0], rtol=1e-4, atol=0) else None


def _as_text(factor: float) -> str:
    simple = Fraction(factor).limit_denominator(12)
    return (str(simple) if np.isclose(float(simple), factor) else f"{factor:.4g}").replace("-", "−")


def wrong_factor(results: Sequence[Result]) -> Diagnosis | None:
    """A result that is the right one times a constant, or times something that follows n."""
    if not _always(results, lambda g, e: g.shape == e.shape):
        return None
    results = [result for result in results if result.expected.any() or result.got.any()]
    with np.errstate(all="ignore"):
        ratios = [float(np.sum(r.got * r.expected) / np.sum(r.expected**2)) for r in results]
    proportional = (
        agree(r.got, ratio * r.expected) for r, ratio in zip(results, ratios, strict=True)
    )
    if len(results) < 3 or not all(ratios) or not all(proportional):
        return None
    if (constant := _common(ratios)) is not None:
        if np.isclose(constant, -1):
            return Diagnosis("sign", "The size is right but the sign is flipped. Check each minus.")
        message = f"Your result is always {_as_text(constant)} times the right one."
        sign = " and the sign" if constant < 0 else ""
        return Diagnosis("constant-factor", f"{message} Check the constants{sign}.")
    for factor, name, text, question in _SIZE_FACTORS:
        if all(result.rows > 1 for result in results):
            rest = _common(
                [x / factor(r.rows, r.columns) for r, x in zip(results, ratios, strict=True)]
            )
            if rest is not None:
                times = text if np.isclose(rest, 1) else f"{_as_text(rest)} × {text}"
                also = "" if np.isclose(rest, 1) else " Check the constants and the sign too."
                message = f"With n rows, your result is always {times} times the right one."
                return Diagnosis(name, f"{message} {question}{also}")
    return None


def wrong_shape(results: Sequence[Result]) -> Diagnosis | None:
    misshapen = [result for result in results if result.got.shape != result.expected.shape]
    if not misshapen:
        return None
    got, expected = describe_shape(misshapen[0].got), describe_shape(misshapen[0].expected)
    fact = f"Your function returns {got} where it should return {expected}."
    for holds, name, advice in _SHAPES:
        if _always(misshapen, holds):
            return Diagnosis(name, f"{fact} {advice}")
    return Diagnosis("shape", f"{fact} Print the shape of each step to see where they part.")


def wrong_term(
    results: Sequence[Result], arguments: Mapping[str, Sequence[Any]]
) -> Diagnosis | None:
    """A formula that is out by a multiple of one of its arguments, given here for each probe."""
    if not _always(results, lambda g, e: g.ndim == e.ndim == 0):
        return None
    misses = np.array([result.got - result.expected for result in results])
    for name, values in arguments.items():
        if np.ndim(values[0]) == 0 and all(values) and _common(list(misses / values)) is not None:
            return Diagnosis("one-term", f"Everything is right except the term in `{name}`.")
    return None


def not_finite(results: Sequence[Result]) -> Diagnosis | None:
    if _always(results, lambda g, e: bool(np.isfinite(g).all())):
        return None
    causes = "Look for a division by zero, or the root or logarithm of a negative number."
    return Diagnosis("not-finite", f"Your result contains NaN or infinity. {causes}")


def wrong_values(results: Sequence[Result]) -> Iterator[Diagnosis]:
    """Patterns in results of the right shape, the most telling first."""
    if not _always(results, lambda g, e: g.shape == e.shape):
        return
    if _always(results, lambda g, e: agree(g, e, 1) or any(agree(g, e.round(k)) for k in range(4))):
        yield TOO_FEW_DIGITS
    for relation, name, description in _RELATIONS:
        if _always(results, lambda g, e: agree(g, relation(e))):  # noqa: B023 (called at once)
            yield Diagnosis(name, f"Your result is {description}")
    if _common([x for r in results for x in np.ravel(r.got - r.expected)]) is not None:
        offset = float(np.ravel(results[0].got - results[0].expected)[0])
        direction = "high" if offset > 0 else "low"
        yield Diagnosis("offset", f"Your result is always too {direction} by {abs(offset):.4g}.")
    if results[0].expected.ndim == 0:
        return
    if _always(results, lambda g, e: agree(np.sort(g, axis=None), np.sort(e, axis=None))):
        yield Diagnosis("order", "The numbers are right, but not in the right order.")
    for index, place in [(0, "first"), (-1, "last"), (1, "second")]:
        if _always(results, lambda g, e: bool(np.delete(entries_agree(g, e), index, -1).all())):  # noqa: B023
            part = "entry" if results[0].expected.ndim == 1 else "column"
            yield Diagnosis("one-entry", f"Everything is right except the {place} {part}.")
    if all(result.expected.size > 2 for result in results) and _always(
        results, lambda g, e: agree(g - g.mean(), e - e.mean())
    ):
        yield Diagnosis(
            "offset", "Every entry is off by the same amount. Is a term missing, or extra?"
        )
