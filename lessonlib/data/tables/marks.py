"""Decide whether a column's decimals start at a point or at a comma."""

import re

from lessonlib.data.tables.grid import matches
from lessonlib.data.tables.notation import OTHER_MARK
from lessonlib.data.tables.numbers import Numbers

_DEGREES = re.compile(r"(?<![a-z])(lat|lon|lng|latitude|longitude)(?![a-z])", re.IGNORECASE)


def choose_mark(numbers: Numbers, given: str | None, elsewhere: set[str]) -> str:
    """The mark that was given, that the column shows, or else that the other columns show."""
    cells, readings = numbers.cells, numbers.readings
    if given and given not in readings:
        found = numbers.example(lambda n: given not in n.marks)
        raise cells.refusal(f"does not fit decimal={given!r}: {found}", "Correct it")
    if not readings:
        point, comma = (numbers.example(lambda n, m=m: n.marks == {m}) for m in ".,")
        problem = f"mixes decimal points and commas: {point} and {comma}"
        raise cells.refusal(problem, "Correct one of them")
    if given or not numbers.is_open:
        return given or max(readings)
    likely = elsewhere if len(elsewhere) == 1 else {"."} if numbers.is_plain_csv else set()
    for mark in likely:
        if _is_plausible(numbers, mark):
            return mark
    raise cells.refusal(
        f"is ambiguous: {numbers.example(lambda n: n.has_mark)}, which may have decimals or "
        "thousands",
        'Pass decimal="." or decimal="," to say which mark starts the decimals',
        *({"decimal": mark} for mark in OTHER_MARK),
    )


def _is_plausible(numbers: Numbers, mark: str) -> bool:
    """No latitude runs to thousands. Money has three decimals throughout, as fuel does, or not."""
    has_decimals = numbers.where(lambda n: mark in n.digits)
    if not has_decimals.any():
        return not _DEGREES.search(numbers.cells.name)
    if not numbers.is_money:
        return True
    is_round = matches(numbers.cells.only(has_decimals).drop_null(), r".*0\D*").all()
    return not (is_round or numbers.where(lambda n: not n.has_mark and n.digits != "0").any())
