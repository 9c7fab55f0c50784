"""Diagnose a function by calling it again with one thing changed."""

from collections.abc import Callable, Sequence
from dis import get_instructions
from itertools import islice, permutations, product
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from lessonlib.checking.calls import Arguments, call, with_globals
from lessonlib.checking.cards import Diagnosis
from lessonlib.checking.exercise import Function
from lessonlib.checking.numbers import agree

Answer = Callable[..., Any]


def _is_right(exercise: Function, function: Answer) -> bool:
    cases = list(zip(exercise.probes, exercise.outcomes_of(exercise.answer), strict=True))
    return all(agree(call(function, probe).numbers, right.numbers) for probe, right in cases[::-1])


def _ignores(exercise: Function, function: Answer, change: Callable[..., Arguments]) -> bool:
    """Whether a change that moves the right result leaves this function's exactly where it was."""
    mattered = 0
    for probe, spare in zip(exercise.probes[-3:], exercise.spare_probes[-3:], strict=True):
        changed = change(probe, spare)
        before, after = call(function, probe).numbers, call(function, changed).numbers
        if before is None or after is None or not np.array_equal(before, after):
            return False
        before, after = call(exercise.answer, probe).numbers, call(exercise.answer, changed).numbers
        mattered += not agree(before, after)
    return mattered >= 2


def outside_data(function: Answer) -> list[str]:
    """The notebook's variables that a function reads, other than modules and functions."""
    if not isinstance(function, FunctionType):
        return []
    names = _globals_read(function.__code__) & function.__globals__.keys()
    outside = {name: function.__globals__[name] for name in names}
    return sorted(
        n for n, v in outside.items() if not callable(v) and not isinstance(v, ModuleType)
    )


def _globals_read(code: CodeType) -> set[str]:
    """Not `co_names`, which would count the `mean` of `np.mean`."""
    own = {step.argval for step in get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    return own.union(*(_globals_read(c) for c in code.co_consts if isinstance(c, CodeType)))


def notebook_variables(exercise: Function, function: Answer) -> Diagnosis | None:
    """It reads the notebook's variables, and would be right if those followed the arguments."""
    names = outside_data(function)

    def stand_ins(arguments: Arguments) -> list[Any]:
        first = np.asarray(arguments[0])
        return [*arguments, *first.shape, *([first.mean()] if first.ndim == 1 else [])]

    options = [None, *range(len(stand_ins(exercise.probes[0])))]
    for choice in islice(product(options, repeat=len(names)), 1, 64):
        used = {name: i for name, i in zip(names, choice, strict=True) if i is not None}

        def rewired(*arguments: Any, used: dict[str, int] = used) -> Any:
            values = stand_ins(arguments)
            return with_globals(function, **{n: values[i] for n, i in used.items()})(*arguments)

        if _is_right(exercise, rewired):
            return Diagnosis(
                "notebook-variable",
                f"Your function takes {' and '.join(f'`{name}`' for name in used)} from the "
                "notebook, so it only works on the notebook's data. Use its arguments alone.",
            )
    return None


def argument_order(exercise: Function, function: Answer) -> Diagnosis | None:
    for order in islice(permutations(range(len(exercise.parameters))), 1, 24):
        if _is_right(exercise, lambda *given, order=order: function(*(given[i] for i in order))):
            moved = [f"`{exercise.parameters[i]}`" for i, j in enumerate(order) if i != j]
            return Diagnosis(
                "swapped-arguments",
                f"It would be right if {' and '.join(moved)} changed places. The arguments "
                f"arrive in the order `({', '.join(exercise.parameters)})`.",
            )
    return None


def ignored_argument(exercise: Function, function: Answer) -> Diagnosis | None:
    ignored = [
        f"`{name}`"
        for i, name in enumerate(exercise.parameters)
        if _ignores(exercise, function, lambda p, spare, i=i: (*p[:i], spare[i], *p[i + 1 :]))
    ]
    if not ignored:
        return None
    message = f"Your result does not depend on {' or '.join(ignored)}, and it should."
    if names := " and ".join(f"`{name}`" for name in outside_data(function)):
        return Diagnosis("notebook-variable", f"{message} It takes {names} from the notebook.")
    return Diagnosis("ignored-argument", message)


def ignored_rows(exercise: Function, function: Answer) -> Diagnosis | None:
    def replace_rows(probe: Arguments, spare: Arguments, rows: slice) -> Arguments:
        changed = [np.copy(value) if np.ndim(value) else value for value in probe]
        for value, other in zip(changed, spare, strict=True):
            if np.ndim(value) and len(value) == len(probe[0]):
                value[rows] = other[rows]
        return tuple(changed)

    if np.ndim(exercise.probes[0][0]) == 0:
        return None
    for rows, name, message in [
        (slice(None), None, ""),  # then it is the argument that is ignored
        (slice(1, None), "first-row-only", "Only the first row counts. Is `return` inside a loop?"),
        (slice(-1), "last-row-only", "Only the last row counts. Is there `=` in place of `+=`?"),
        (slice(1), "ignored-row", "The first row is left out. Python counts from 0."),
        (slice(-1, None), "ignored-row", "The last row is left out. Check where your loop ends."),
    ]:
        if _ignores(exercise, function, lambda p, spare, rows=rows: replace_rows(p, spare, rows)):
            return Diagnosis(name, message) if name else None
    return None


def fixed_size(exercise: Function, passed: Sequence[bool]) -> Diagnosis | None:
    """It is right whenever the first argument has one number of rows or columns, and only then."""
    shapes = [np.shape(probe[0]) for probe in exercise.probes]
    for axis, unit in enumerate(("rows", "columns")[: len(shapes[0])]):
        good = {shape[axis] for shape, ok in zip(shapes, passed, strict=True) if ok}
        bad = {shape[axis] for shape, ok in zip(shapes, passed, strict=True) if not ok}
        if sum(passed) >= 2 and len(good) == 1 and not good & bad:
            size = good.pop()
            count = f"one {unit[:-1]}" if size == 1 else f"{size} {unit}"
            return Diagnosis(
                "fixed-size",
                f"It is right when `{exercise.parameters[0]}` has {count}, and at no other size. "
                "Look for a size that is written into your code, or taken from the wrong place.",
            )
    return None
