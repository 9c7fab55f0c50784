"""Diagnose a function by calling it again with one thing changed."""

from collections.abc import Callable, Iterator, Sequence
from dis import get_instructions
from itertools import islice, permutations, product
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from lessonlib.checking.calls import Answer, Arguments, call, silenced, with_globals
from lessonlib.checking.evidence import Evidence
from lessonlib.checking.exercise import Function
from lessonlib.checking.numbers import agree
from lessonlib.checking.patterns import Factor, factors
from lessonlib.checking.verdicts import Diagnosis
from lessonlib.formatting import format_list

# Makes new arguments from a probe and other values of the same shapes.
Change = Callable[[Arguments, Arguments], Arguments]


def _listed(names: Sequence[str], word: str = "and") -> str:
    return format_list([f"`{name}`" for name in names], word)


def _with(arguments: Arguments, place: int, value: Any) -> Arguments:
    return *arguments[:place], value, *arguments[place + 1 :]


def outside_data(function: Answer) -> list[str]:
    """The notebook's variables that a function reads, other than modules, functions, π and e."""
    if not isinstance(function, FunctionType):
        return []
    names = globals_read(function.__code__) & function.__globals__.keys()
    outside = {name: function.__globals__[name] for name in names}
    return sorted(
        name
        for name, value in outside.items()
        if not (callable(value) or isinstance(value, ModuleType) or _is_constant(value))
    )


def _is_constant(value: Any) -> bool:
    return isinstance(value, float) and value in {np.pi, np.e}


def globals_read(code: CodeType) -> set[str]:
    """Not `co_names`, which would count the `mean` of `np.mean`."""
    own = {step.argval for step in get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    return own.union(*(globals_read(c) for c in code.co_consts if isinstance(c, CodeType)))


def notebook_variables(exercise: Function, function: Answer) -> Diagnosis | None:
    """It reads the notebook's variables, and would make sense if those followed the arguments."""
    names, silent = outside_data(function), silenced(function)

    def stand_ins(arguments: Arguments) -> list[Any]:
        first = np.asarray(arguments[0])
        return [*arguments, *first.shape, *([first.mean()] if first.ndim == 1 else [])]

    rewirings = []
    options = [None, *range(len(stand_ins(exercise.probes[0])))]
    for choice in islice(product(options, repeat=len(names)), 1, 64):
        used = {name: i for name, i in zip(names, choice, strict=True) if i is not None}

        def rewired(*arguments: Any, used: dict[str, int] = used) -> Any:
            values = stand_ins(arguments)
            return with_globals(silent, **{n: values[i] for n, i in used.items()})(*arguments)

        observed = (
            f"Your function takes {_listed(list(used))} from the notebook. Use its arguments "
            "alone, so that it works on other data."
        )
        cause = "".join(
            f"`{name}` stands for the number of rows, which is `len({exercise.parameters[0]})`. "
            for name, i in used.items()
            if i == len(exercise.parameters)
        )
        diagnosis = Diagnosis("notebook-variable", observed, cause.strip())
        rewirings.append((Evidence(exercise, rewired), diagnosis))
    for mended, diagnosis in rewirings:
        if all(mended.passes()):
            return diagnosis
    for mended, diagnosis in rewirings:
        factor = mended.multiple_of(exercise.answer)
        is_multiple = factor is not None and not factor.size_text
        # A wrong stand-in often crashes, and so do some listed mistakes.
        if is_multiple or (mended.results(exercise.answer, most=1) and mended.listed_mistake()):
            return diagnosis._replace(observed=f"{diagnosis.observed} Then check again.")
    return None


def clashing_arrays(function: Answer) -> Diagnosis | None:
    """For a crash over shapes, where an array from the notebook is the likeliest misfit."""
    outside = getattr(function, "__globals__", {})
    arrays = [name for name in outside_data(function) if getattr(outside[name], "ndim", 0)]
    if not arrays:
        return None
    observed = f"Your function takes {_listed(arrays)} from the notebook."
    return Diagnosis("notebook-variable", observed, "That does not fit these arguments' sizes.")


def argument_order(exercise: Function, function: Answer) -> Diagnosis | None:
    silent = silenced(function)
    for order in islice(permutations(range(len(exercise.parameters))), 1, 24):
        swapped = Evidence(exercise, lambda *arguments, o=order: silent(*(arguments[i] for i in o)))
        if swapped.behaves_like(exercise.answer):
            moved = [exercise.parameters[i] for i, j in enumerate(order) if i != j]
            return Diagnosis(
                "swapped-arguments",
                f"It would be right if {_listed(moved)} changed places. The arguments arrive in "
                f"the order `({', '.join(exercise.parameters)})`.",
            )
    return None


def scaled_argument(evidence: Evidence) -> Diagnosis | None:
    """It is the solution with one number, such as a rate or a penalty, on another scale."""
    exercise, first = evidence.exercise, evidence.exercise.probes[0]
    scales = [f for constant in (1, 1 / 2, 2, -1) for f in factors(constant, first, size_factors=3)]
    for place, name in enumerate(exercise.parameters):
        for scale in scales[1:] if isinstance(first[place], float) else []:

            def rescaled(*arguments: Any, place: int = place, scale: Factor = scale) -> Any:
                value = arguments[place] * scale.at(arguments)
                return exercise.answer(*_with(arguments, place, value))

            if evidence.matches(Evidence(exercise, rescaled)):
                scaled = scale.times(f"`{name}`", exercise.parameters[0])
                return Diagnosis(
                    "scaled-argument",
                    f"Your result is always the one that would be right for {scaled}.",
                    f"`{name}` has a stray factor, or the terms beside it have lost one.",
                )
    return None


def _ignores(exercise: Function, function: Answer, change: Change) -> bool:
    """Whether changes that move the right result leave this function's exactly where it was."""

    def others(twin: Arguments) -> Iterator[Arguments]:
        yield twin
        # A largest value, a median or a cut-off ignores only a small change.
        for scale, count_scale in [(40, 3), (-40, 2), (0.02, 0)]:
            yield tuple(v * (count_scale if isinstance(v, int) else scale) for v in twin)
        # No scale moves a zero, and an exponential cancels out only until it overflows.
        yield tuple(v if isinstance(v, int) else 1000 * v + 1 for v in twin)

    for probe, twin in exercise.twins:
        before = call(function, probe).numbers
        for other in others(twin):
            after = call(function, change(probe, other)).numbers
            if before is None or after is None or not np.array_equal(before, after):
                return False
    right = zip(exercise.twins, exercise.outcomes_of(exercise.answer), strict=False)
    return any(
        not agree(call(exercise.answer, change(*pair)).numbers, r.numbers) for pair, r in right
    )


def ignored_argument(exercise: Function, function: Answer) -> Diagnosis | None:
    def replacing(place: int) -> Change:
        return lambda probe, other: _with(probe, place, other[place])

    ignored = [
        name
        for place, name in enumerate(exercise.parameters)
        if _ignores(exercise, function, replacing(place))
    ]
    if not ignored:
        return None
    observed = f"In every trial, changing {_listed(ignored, 'or')} left your result as it was."
    if names := outside_data(function):
        return Diagnosis(
            "notebook-variable", f"{observed} It takes {_listed(names)} from the notebook."
        )
    return Diagnosis("ignored-argument", observed, "It goes unused, or its effect cancels out.")


def ignored_rows(exercise: Function, function: Answer) -> Diagnosis | None:
    def replacing(rows: slice) -> Change:
        def change(probe: Arguments, other: Arguments) -> Arguments:
            changed = [np.copy(value) if np.ndim(value) else value for value in probe]
            for place in by_row:
                changed[place][rows] = other[place][rows]
            return tuple(changed)

        return change

    by_row = [
        place
        for place in range(len(exercise.parameters))
        if all(np.shape(p[place])[:1] == np.shape(p[0])[:1] != () for p in exercise.probes)
    ]
    if not by_row or _ignores(exercise, function, replacing(slice(None))):
        return None  # then it is the argument that is ignored
    for rows, name, which, cause in [
        (
            slice(1, None),
            "first-row-only",
            "Only the first row",
            "An index, or `return` inside a loop.",
        ),
        (slice(-1), "last-row-only", "Only the last row", "An index, or `=` for `+=` in a loop."),
        (
            slice(1),
            "ignored-row",
            "Nothing in the first row",
            "A loop or slice starts at 1, not 0.",
        ),
        (slice(-1, None), "ignored-row", "Nothing in the last row", "A loop or slice ends early."),
    ]:
        if _ignores(exercise, function, replacing(rows)):
            names = _listed([exercise.parameters[place] for place in by_row])
            return Diagnosis(name, f"{which} of {names} affects your result.", cause)
    return None


def fixed_size(evidence: Evidence) -> Diagnosis | None:
    """It is right whenever an argument has one number of rows or columns, and only then."""
    exercise, passed = evidence.exercise, list(evidence.passes())
    for place, name in enumerate(exercise.parameters):
        shapes = [np.shape(probe[place]) for probe in exercise.probes]
        for axis, unit in enumerate(("rows", "columns")[: len(shapes[0])]):
            good = {shape[axis] for shape, ok in zip(shapes, passed, strict=True) if ok}
            bad = {shape[axis] for shape, ok in zip(shapes, passed, strict=True) if not ok}
            if sum(passed) >= 2 and len(good) == 1 and not good & bad:
                size = good.pop()
                count = f"1 {unit[:-1]}" if size == 1 else f"{size} {unit}"
                return Diagnosis(
                    "fixed-size",
                    f"It is right when `{name}` has {count}, and wrong at the other sizes tried.",
                    "A size is written into your code, or taken from the wrong place.",
                )
    return None
