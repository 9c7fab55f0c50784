"""Diagnose a function from how its results relate to the right ones, on every input."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

import numpy as np

from lessonlib.checking.calls import Arguments
from lessonlib.checking.numbers import agree, describe_shape, entries_agree
from lessonlib.checking.verdicts import TOO_FEW_DIGITS, Diagnosis
from lessonlib.maths import Array

# Each gives the learner's result from the right one, then its name, the fact and the guess.
_RELATIONS: list[tuple[Callable[[Array], Array], str, str, str]] = [
    (np.square, "squared", "the square of the right one", "A square root is missing."),
    (np.sqrt, "square-root", "the square root of the right one", "There is a root too many."),
    (np.reciprocal, "upside-down", "one over the right one", "A fraction is upside down."),
    (lambda e: 1 - e, "one-minus", "one minus the right one", "A `1 -` is missing, or extra."),
    (np.abs, "absolute-value", "the right one without its sign", "There is an `abs` too many."),
    (np.flip, "order", "the right one in reverse order", ""),
    (np.trunc, "whole-numbers", "the right one cut to whole numbers", "`//`, or an integer array."),
]
# Each says whether the learner's result `g` is this part or whole of the right one, `e`.
Part = tuple[Callable[[Array, Array], bool], str, str, str]
_MERGED = "A sum, mean or product has merged the entries."
_PARTS: list[Part] = [
    (lambda g, e: agree(g.T, e), "transposed", "Its transpose is right.", ""),
    (lambda g, e: agree(g.mean(), e), "not-averaged", "Their mean is right.", ""),
    (lambda g, e: agree(g.sum(), e), "not-summed", "Their sum is right.", ""),
    (lambda g, e: agree(g, e.sum()), "summed", "It is the sum of the right ones.", _MERGED),
    (lambda g, e: agree(g, e.mean()), "averaged", "It is the mean of the right ones.", _MERGED),
    (
        lambda g, e: agree(g, e[0]),
        "first-only",
        "It is the first of the right ones.",
        "Only the first entry is worked out, or `return` is inside a loop.",
    ),
    (
        lambda g, e: agree(g, e[-1]),
        "last-only",
        "It is the last of the right ones.",
        "Only the last entry is worked out, or each overwrites the one before.",
    ),
    (lambda g, e: agree(g, e[1:].squeeze()), "first-missing", "Only the first is missing.", ""),
    (lambda g, e: agree(g, e[:-1].squeeze()), "last-missing", "Only the last is missing.", ""),
    (lambda g, e: agree(g[-1], e), "extra-values", "Its last item is right. Return it alone.", ""),
    (lambda g, e: agree(g[0], e), "extra-values", "Its first item is right. Return it alone.", ""),
    (
        lambda g, e: agree(g.sum(-1), e),
        "not-summed",
        "The sums of its rows are right.",
        "`*` stands where `@` belongs.",
    ),
    (lambda g, e: g.ndim == 0, "collapsed", "", _MERGED),
    (lambda g, e: agree(g.reshape(e.shape), e), "shape", "Reshaped, it would be right.", ""),
    (
        lambda g, e: e.ndim == 2 and g.ndim == 1 and g.size in e.shape,
        "collapsed",
        "",
        "A sum, a maximum or an index has left one number in place of each row or column.",
    ),
    (
        lambda g, e: g.ndim < e.ndim and g.size != e.size,
        "flattened",
        "",
        "A call with no `axis` has flattened it.",
    ),
    (
        lambda g, e: (
            g.ndim == 2 and e.ndim < 2 and len(g) in {g.shape[1], e.size} and g.shape[1] > 1
        ),
        "broadcast",
        "",
        "numpy has paired every entry with every other. Look for `*` in place of `@`, or a column "
        "combined with a flat vector, and print the shapes.",
    ),
]
_LINES, _ENDS = ("row", "column"), ((0, "first"), (-1, "last"))
_UNDER_A_ROOT = "A sum and a mean are confused under a root."
# How a value may scale with the rows n and the columns p.
_SIZE_FACTORS: list[tuple[Callable[[int, int], float], str, str, str]] = [
    (lambda n, p: 1, "constant-factor", "", "A constant is missing, extra or wrong."),
    (
        lambda n, p: n,
        "factor-of-n",
        "n",
        "A sum stands where a mean belongs, or something else stands where n does.",
    ),
    (lambda n, p: 1 / n, "divided-by-n", "1/n", "There is a division by n too many."),
    (lambda n, p: n / (n - 1), "n-minus-one", "n/(n − 1)", "n and n − 1 are confused."),
    (lambda n, p: (n - 1) / n, "n-minus-one", "(n − 1)/n", "n and n − 1 are confused."),
    (lambda n, p: n / p, "column-count", "n/columns", "The columns are counted, not the rows."),
    (lambda n, p: 1 / p, "column-count", "1/columns", "The entries are counted, not the rows."),
    (lambda n, p: n * n, "factor-of-n", "n × n", "It multiplies by n, as `1 / 2 * n` does."),
    (lambda n, p: n**0.5, "factor-of-n", "√n", _UNDER_A_ROOT),
    (lambda n, p: n**-0.5, "divided-by-n", "1/√n", _UNDER_A_ROOT),
]


@dataclass(frozen=True)
class Result:
    """What a function gave for these arguments, and what it is being compared with."""

    arguments: Arguments
    got: Array
    expected: Array


@dataclass(frozen=True)
class Factor:
    """A constant, times one of the `_SIZE_FACTORS`."""

    constant: float
    of_size: Callable[[int, int], float]
    mistake: str
    size_text: str
    cause: str

    def at(self, arguments: Arguments) -> float:
        rows, columns, *_ = (*np.shape(arguments[0]), 1, 1)
        return self.constant * self.of_size(rows, columns)

    @property
    def text(self) -> str:
        simple = Fraction(self.constant).limit_denominator(12)
        is_simple = np.isclose(float(simple), self.constant, atol=0)
        number = (str(simple) if is_simple else f"{self.constant:.4g}").replace("-", "−")
        if not self.size_text:
            return number
        return self.size_text if number == "1" else f"{number} × {self.size_text}"

    def times(self, what: str, first_parameter: str) -> str:
        """Such as "1/2 × n times the right one, where n is `len(X)`"."""
        has_n = re.search(r"\bn\b", self.size_text)
        where = f", where n is `len({first_parameter})`" if has_n else ""
        return f"{self.text} times {what}{where}"


def factors(constant: float, arguments: Arguments, size_factors: int | None = None) -> list[Factor]:
    """The constant alone, and times each size factor, if the first argument has a size."""
    forms = _SIZE_FACTORS[: size_factors if np.ndim(arguments[0]) else 1]
    return [Factor(constant, *form) for form in forms]


def _always(results: Sequence[Result], holds: Callable[[Array, Array], bool]) -> bool:
    try:
        with np.errstate(all="ignore"):
            return all(holds(result.got, result.expected) for result in results)
    except IndexError, ValueError:  # the pattern does not apply to arrays of this shape
        return False


def _common(values: Sequence[float]) -> float | None:
    is_common = np.isfinite(values[0]) and np.allclose(values, values[0], rtol=1e-4, atol=0)
    return values[0] if is_common and values[0] else None


def common_factor(results: Sequence[Result]) -> Factor | None:
    """The factor by which every result differs: suggested by one, and tried on them all."""
    first = next((result for result in results if result.expected.any()), None)
    if first is None or first.got.shape != first.expected.shape:
        return None
    with np.errstate(all="ignore"):
        ratio = float(np.sum(first.got * first.expected) / np.sum(first.expected**2))
        for unit in factors(1, first.arguments) if np.isfinite(ratio) and ratio else []:
            factor = replace(unit, constant=ratio / unit.at(first.arguments))
            if all(agree(r.got / factor.at(r.arguments), r.expected, digits=5) for r in results):
                return factor
    return None


def wrong_factor(results: Sequence[Result], first_parameter: str) -> Diagnosis | None:
    if (factor := common_factor(results)) is None:
        return None
    if not factor.size_text and np.isclose(factor.constant, -1):
        observed = "Your result always has the right size and the wrong sign."
        return Diagnosis("sign", observed, "A minus is missing, or a subtraction is backwards.")
    observed = f"Your result is always {factor.times('the right one', first_parameter)}."
    sign = " Check the sign too." if factor.constant < 0 else ""
    return Diagnosis(factor.mistake, observed, factor.cause + sign)


def _matrix_parts() -> Iterator[Part]:
    """A row or column at either end, which is all that is there or all that is missing."""
    for (axis, line), (index, end) in product(enumerate(_LINES), _ENDS):

        def is_alone(g: Array, e: Array, index: int = index, axis: int = axis) -> bool:
            return agree(g, np.take(e, index, axis))

        def is_missing(g: Array, e: Array, index: int = index, axis: int = axis) -> bool:
            return agree(g, np.delete(e, index, axis).squeeze())

        cause = f"Only one {line} is worked out, or kept."
        yield is_alone, f"{end}-only", f"It is the {end} {line} of the right one.", cause
        yield is_missing, f"{end}-missing", f"Only the {end} {line} is missing.", ""


def wrong_shape(results: Sequence[Result], first_parameter: str) -> Diagnosis | None:
    misshapen = [result for result in results if result.got.shape != result.expected.shape]
    if not misshapen:
        return None
    first = misshapen[0]
    shape = np.shape(first.arguments[0])
    fact = (
        (f"When `{first_parameter}` has shape {shape}, your" if shape else "Your")
        + f" function returns {describe_shape(first.got)}"
        + f" where it should return {describe_shape(first.expected)}."
    )
    of_matrix = _matrix_parts() if first.expected.ndim == 2 else []
    for holds, name, observed, cause in [*of_matrix, *_PARTS]:
        if _always(misshapen, holds):
            return Diagnosis(name, f"{fact} {observed}".strip(), cause)
    return Diagnosis("shape", f"{fact} Print the shape of each step to see where they part.")


def wrong_term(results: Sequence[Result], parameters: Sequence[str]) -> Diagnosis | None:
    """A formula that is out by a multiple of one of its arguments."""
    if not results or not _always(results, lambda g, e: g.ndim == e.ndim == 0):
        return None
    misses = np.array([result.got - result.expected for result in results])
    for place, name in enumerate(parameters):
        values = [result.arguments[place] for result in results]
        if np.ndim(values[0]) == 0 and all(values) and _common(list(misses / values)):
            observed = f"Your result is always out by the same multiple of `{name}`."
            return Diagnosis("one-term", observed, f"The term in `{name}` is missing or wrong.")
    return None


def not_finite(results: Sequence[Result]) -> Diagnosis | None:
    if _always(results, lambda g, e: bool(np.isfinite(g).all())):
        return None
    return Diagnosis(
        "not-finite",
        "For some inputs, your result holds NaN or infinity.",
        "A division by zero, an overflow, or a root, power or logarithm of a negative number.",
    )


def wrong_values(results: Sequence[Result]) -> Iterator[Diagnosis]:
    """Patterns in results of the right shape, the most telling first."""
    if not _always(results, lambda g, e: g.shape == e.shape) or not any(
        result.got.any()
        for result in results  # zero is a rounding of anything small
    ):
        return
    if _always(results, lambda g, e: agree(g, e, 1) or any(agree(g, e.round(k)) for k in range(4))):
        yield TOO_FEW_DIGITS
    for relation, name, description, cause in _RELATIONS:
        if _always(results, lambda g, e: agree(g, relation(e))):  # noqa: B023 (called at once)
            yield Diagnosis(name, f"Your result is always {description}.", cause)
    stray_term = "A term is missing, or extra."
    if offset := _common([x for r in results for x in np.ravel(r.got - r.expected)]):
        observed = (
            f"Your result is always too {'high' if offset > 0 else 'low'} by {abs(offset):.4g}."
        )
        yield Diagnosis("offset", observed, stray_term)
    if results[0].expected.ndim == 0:
        return
    if _always(results, lambda g, e: agree(np.sort(g, axis=None), np.sort(e, axis=None))):
        yield Diagnosis("order", "Your result has the right numbers in the wrong order.")
    is_matrix = results[0].expected.ndim == 2
    parts = [(1, "column"), (0, "row")] if is_matrix else [(-1, "entry")]
    for (axis, part), (index, place) in product(parts, [*_ENDS, (1, "second")]):
        if _always(results, lambda g, e: bool(np.delete(entries_agree(g, e), index, axis).all())):  # noqa: B023
            yield Diagnosis("one-entry", f"Everything is right except the {place} {part}.")
    if all(result.expected.size > 2 for result in results) and _always(
        results, lambda g, e: agree(g - g.mean(), e - e.mean())
    ):
        yield Diagnosis(
            "offset", "Every entry of your result is out by the same amount.", stray_term
        )
    if is_matrix and _always(results, _has_scaled_rows):
        yield Diagnosis(
            "scaled-rows",
            "Each row of your result is a multiple of the right row.",
            "A row is divided by the wrong number, or not at all.",
        )


def _has_scaled_rows(got: Array, expected: Array) -> bool:
    multiples = np.sum(got * expected, axis=1) / np.sum(expected**2, axis=1)
    return agree(got / multiples[:, np.newaxis], expected, digits=5)
