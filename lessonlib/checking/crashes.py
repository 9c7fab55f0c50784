"""Explain the errors that numpy and Python give for common slips."""

import re
from textwrap import shorten

from lessonlib.checking.calls import Answer, locate
from lessonlib.checking.verdicts import Diagnosis

_CAUSES = [
    (r"for \^|bitwise_xor", "caret", "In Python a power is `**`, not `^`."),
    (r"name 'e' is not defined", "undefined-name", "Python has no `e`. For eˣ, write `np.exp(x)`."),
    (
        r"name '(log|exp|sqrt|pi|mean|array|dot|ones|zeros)' is not defined",
        "undefined-name",
        "That name lives in numpy, so put `np.` in front of it.",
    ),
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
    (
        r"integer scalar arrays can be converted|cannot be interpreted as an integer",
        "not-a-whole-number",
        "A whole number belongs there, such as a count, an index or an axis. The second argument "
        "of `np.max` is an axis: to compare entry by entry, use `np.maximum`.",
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


def summary(error: BaseException) -> str:
    """The error on one line, with numpy's account of a failed product in plain words."""
    text = str(error)
    if sizes := _inner_sizes(error):
        text = "a matrix product pairs {} entries on its left with {} on its right".format(*sizes)
    return shorten(f"{type(error).__name__}: {text}", 400, placeholder=" …")


def report(error: BaseException, function: Answer) -> str:
    """The learner's line and the error, as an indented block."""
    return f"{locate(error, function)}    {summary(error)}"


def are_alike(one: BaseException, other: BaseException) -> bool:
    """Many slips raise the same kind of error, so the sizes that clash must be the same too."""
    if all("could not be broadcast together" in str(error) for error in (one, other)):
        return sorted(str(one).split()) == sorted(str(other).split())  # `a - b` is like `b - a`
    return summary(one) == summary(other)


def _inner_sizes(error: BaseException) -> tuple[str, str] | None:
    """As `@` or `np.dot` reports them."""
    for pattern in [
        r"matmul: .*\(size (?P<right>\d+) is different from (?P<left>\d+)\)",
        r"not aligned: (?P<left>\d+) \(dim \d\) != (?P<right>\d+)",
    ]:
        if found := re.search(pattern, str(error)):
            return found["left"], found["right"]
    return None


def likely_cause(error: BaseException) -> Diagnosis | None:
    for pattern, name, advice in _CAUSES:
        if re.search(pattern, f"{type(error).__name__}: {error}"):
            return Diagnosis(name, "", advice)
    return None
