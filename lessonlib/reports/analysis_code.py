"""An analysis as a cell of code that brings back the same report."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from lessonlib.models.settings import Settings

NAME = "my_analysis"  # which no lesson uses, so that pasting the code overwrites nothing
WIDTH = 80


def as_code(source: str, steps: Sequence[Settings], new: Mapping[Hashable, Any]) -> str:
    """`source` is the code that gives the table. Each of the settings after the first is a step."""
    first, formula = steps[0], steps[0].formula
    arguments = _changes(Settings(formula), first)
    if formula.has_plain_terms and formula.has_plain_target:
        arguments = [repr(formula.target), repr(formula.features), *arguments]
    else:
        arguments = [f"formula={str(formula)!r}", *arguments]
    case = {name: plain_value(value) for name, value in new.items()}
    lines = [_call(f"{NAME} = ll.analyse", [source, *arguments])]
    lines += [_call(f"{NAME} = {NAME}.revise", _changes(*pair)) for pair in pairwise(steps)]
    lines += [_call(f"{NAME} = {NAME}.at", [repr(case)])] if case else []
    return "\n".join([*lines, NAME])


def _changes(before: Settings, after: Settings) -> list[str]:
    written = vars(after) | {
        "formula": str(after.formula),
        "spread": [*after.spread],
        "ridge": plain_value(after.ridge),
        "positive": plain_value(after.positive),
        "missing": {name: [*map(plain_value, codes)] for name, codes in after.missing.items()},
    }
    return [
        f"{key}={written[key]!r}" for key, old in vars(before).items() if old != vars(after)[key]
    ]


def _call(opening: str, arguments: list[str]) -> str:
    line = f"{opening}({', '.join(arguments)})"
    return (
        line
        if len(line) <= WIDTH
        else "\n    ".join([f"{opening}(", *(f"{a}," for a in arguments)]) + "\n)"
    )


def plain_value(value: Any) -> Any:
    """A value whose repr needs no import."""
    value = value.start_time if isinstance(value, pd.Period) else value
    value = value.item() if isinstance(value, np.number | np.bool_ | np.str_) else value
    is_plain = isinstance(value, str | int | float | None)
    return value if is_plain else str(value).removesuffix(" 00:00:00")
