"""Explain the errors that numpy and Python give for common slips."""

import re
from collections.abc import Callable
from typing import Any

from lessonlib.checking.calls import locate
from lessonlib.checking.cards import Diagnosis

_CAUSES = [
    (r"for \^|bitwise_xor", "caret", "In Python a power is `**`, not `^`."),
    (
        r"^(Name|UnboundLocal)Error",
        "undefined-name",
        "That name has no value here. Check its spelling.",
    ),
    (
        r"(int|float|float64|ndarray)' object is not callable",
        "missing-operator",
        "A number or array is followed by round brackets. Multiply with `*`, and index with `[]`.",
    ),
    (
        r"can be converted to Python scalars",
        "one-number-function",
        "That function takes a single number. Use numpy's, which take whole arrays.",
    ),
    (
        r"'(builtin_function_or_method|method|function)'",
        "not-called",
        "A function is used as if it were its result. Put `()` after its name to call it.",
    ),
    (r"as a data type", "shape-argument", "A shape is one argument: write `((rows, columns))`."),
    (
        r"values to unpack|tuple index out of range|too many indices|axis \d is out of bounds",
        "dimensions",
        "That array does not have the number of dimensions that you expect. Vectors here are flat.",
    ),
    (
        r"truth value of an array",
        "array-as-condition",
        "`if`, `max` and `min` take single numbers. For arrays, use `np.where` or `np.maximum`.",
    ),
    (r"Cannot cast ufunc", "integer-array", "That array holds integers. Start it with floats."),
    (
        r"could not (be )?broadcast|non-broadcastable",
        "shape-mismatch",
        "Those shapes do not pair up entry by entry. Did you mean `@`, or are the lengths unequal?",
    ),
    (
        r"matmul|not aligned|must be square|at least two-dimensional|core dimension",
        "shape-mismatch",
        "The shapes do not fit. Write down each one, and check the order and the transposes.",
    ),
    (
        r"same number of dimensions|concatenation axis|inhomogeneous|must have the same shape",
        "shape-mismatch",
        "The pieces that you are joining have shapes that do not line up. Print each one's shape.",
    ),
    (
        r"^AttributeError",
        "no-such-name",
        "That does not exist there. Check where it lives, and its spelling.",
    ),
    (r"^IndexError", "index-out-of-range", "For n items, the indices run from 0 to n − 1."),
]


def report(error: BaseException, function: Callable[..., Any]) -> str:
    """The learner's line and the error, as an indented block."""
    text = f"{type(error).__name__}: {error}"[:400].strip()
    return f"{locate(error, function)}    " + re.sub(r"\s*\n\s*", " ", text)


def likely_cause(error: BaseException) -> Diagnosis | None:
    for pattern, name, advice in _CAUSES:
        if re.search(pattern, f"{type(error).__name__}: {error}"):
            return Diagnosis(name, advice)
    return None
