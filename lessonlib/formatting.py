"""Numbers and lists as text, for every part of the package."""

from collections.abc import Sequence
from datetime import date, timedelta

ABOVE_ANY_YEAR = 10_000  # as `commas_from`, for a user's values, which may be years


def format_number(
    value: float, digits: int = 3, *, commas_from: float = 1000, minus: str = "−"
) -> str:
    """To this many significant digits, except that a large whole part is written out in full."""
    commas = "," if abs(value) >= commas_from - 0.5 else ""
    is_whole = 10 ** (digits - 1) <= abs(value) < 10 ** (digits + 6)
    text = format(value + 0.0, f"{commas}.0f" if is_whole else f"{commas}.{digits}g")
    return text.replace("-", minus)


def format_value(value: float, kind: str, digits: int = 10) -> str:
    """One of a user's values. Dates and durations are held as days."""
    if kind == "date":
        return str(date(1970, 1, 1) + timedelta(days=value // 1))
    number = format_number(value, digits, commas_from=ABOVE_ANY_YEAR)
    return f"{number} days" if kind == "duration" else number


def format_p(p_value: float) -> str:
    if p_value < 0.0001:
        return "p < 0.0001"
    return "p > 0.99" if p_value > 0.99 else f"p = {format_number(round(p_value, 4), 2)}"


def format_list(items: Sequence[str], word: str = "and") -> str:
    """Such as "a, b and c"."""
    return f" {word} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
