"""Call a learner's function without letting it disturb anything."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from traceback import extract_tb
from types import FunctionType
from typing import Any

import numpy as np

from lessonlib.checking.numbers import as_numbers, is_blank
from lessonlib.maths import Array

Answer = Callable[..., Any]
Arguments = tuple[Any, ...]

_EMPTY_BODY = (lambda: None).__code__.co_code


@dataclass(frozen=True)
class Outcome:
    returned: Any = None
    numbers: Array | None = None
    error: BaseException | None = None
    printed: str = ""  # the last line only

    @property
    def is_blank(self) -> bool:
        return is_blank(self.returned) or "'ellipsis'" in str(self.error)


def has_empty_body(function: Answer) -> bool:
    """Whether the body is only `...` or `pass`."""
    code = getattr(function, "__code__", None)
    return code is not None and code.co_code == _EMPTY_BODY and code.co_consts[0] is None


def with_globals(function: Answer, **names: Any) -> Answer:
    """A copy of the function that sees these names in place of the notebook's."""
    if not isinstance(function, FunctionType):
        return function
    seen = function.__globals__ | names
    copy = FunctionType(
        function.__code__, seen, function.__name__, function.__defaults__, function.__closure__
    )
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def silenced(function: Answer) -> Answer:
    """For a function that `call` will reach only through another."""
    return with_globals(function, print=lambda *_, **__: None)


def call(function: Answer, arguments: Arguments) -> Outcome:
    """Call it on copies of the arguments, keeping what it prints. An interrupt passes through."""
    printed = ""

    def keep(*values: Any, **_: Any) -> None:
        nonlocal printed
        printed = " ".join(map(str, values))[:200]

    try:
        with np.errstate(all="ignore"):
            # Redirecting stdout would also silence any cell that runs beside an explorer.
            returned = with_globals(function, print=keep)(*deepcopy(arguments))
            return Outcome(returned, as_numbers(returned), printed=printed)
    except (Exception, SystemExit) as error:
        return Outcome(error=error, printed=printed)


def locate(error: BaseException, function: Answer) -> str:
    """The learner's own line that was running, as an indented block."""
    frames = extract_tb(error.__traceback__)
    file = getattr(getattr(function, "__code__", None), "co_filename", None)
    cells = ("ipykernel_", "<ipython-input")  # a helper may be in another cell
    theirs = [f for f in frames if f.filename == file or any(mark in f.filename for mark in cells)]
    return (
        f"    line {theirs[-1].lineno}: {theirs[-1].line}\n".replace(": \n", "\n") if theirs else ""
    )
