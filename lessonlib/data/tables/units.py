"""Refuse a column whose figures may not all be in the same unit."""

import re

import numpy as np

from lessonlib.data.tables.grid import Mask, matches
from lessonlib.data.tables.numbers import Numbers

_SCALES = ("%", "m")  # beside 5% or 5m, even one bare figure's scale is in doubt


def require_one_unit(numbers: Numbers) -> None:
    cells, unit = numbers.cells, numbers.unit
    if not unit:
        return
    if others := sorted({n.unit for n in numbers.notations.values()} - {unit, ""}):
        raise _mixed(numbers, numbers.example(lambda n: n.unit == others[0]))
    is_bare = _is_bare(numbers)
    if unit in _SCALES and is_bare.any():
        raise _mixed(numbers, cells.quote(int(is_bare.argmax())))
    if unit == "%" or unit in re.split(r"[\s()\[\]_,]", cells.name):
        return  # a sheet stores 5% as 0.05; and "weight (kg)" speaks for every cell
    is_bare |= np.abs(cells.stored) > 0
    has_unit = numbers.where(lambda n: n.unit)[cells.codes]
    if is_bare.any() and not _is_usual(has_unit, is_bare, numbers.is_money):
        bare = cells.grid.place(int(is_bare.argmax()), cells.index)
        raise cells.oddities(has_unit, f"holds numbers with no unit, such as {bare}")


def _mixed(numbers: Numbers, odd: str) -> ValueError:
    found = numbers.example(lambda n: n.unit == numbers.unit)
    return numbers.cells.refusal(f"mixes units: {odd} and {found}", "Use one unit")


def _is_bare(numbers: Numbers) -> Mask:
    """The cells that lack a unit and need one, which zero does not."""
    is_bare = numbers.where(lambda n: not n.unit)[numbers.cells.codes]
    if is_bare.any():
        is_bare[is_bare] = ~matches(numbers.cells.text.filter(is_bare), "[0.,]+")
    return is_bare


def _is_usual(has_unit: Mask, is_bare: Mask, is_money: bool) -> bool:
    """Whoever writes a unit on only a few cells means that the others have another."""
    if not is_money:
        return bool(has_unit.sum() >= 3 * is_bare.sum())
    # Accountants put the sign on the first figure, and on a total at the foot.
    first = has_unit.argmax()
    is_ledger = first < is_bare.argmax() and not has_unit[first + 1 : -1].any()
    return bool(is_ledger or 2 * has_unit.sum() > is_bare.sum())
