"""How numbers, dates and missing values are written."""

import re
from collections.abc import Iterable

import numpy as np

NO_VALUE = {"", "NA", "N/A", "n/a", "n.a.", "NaN", "nan", "NULL", "null", "NaT", "<NA>", "\\N"}
NO_VALUE |= {"-", "--", "---", "–", "—", "?", ":", ".", "..", "...", "…", "#N/A", "#NV", "#DIV/0!"}
NO_VALUE |= {"#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#WERT!", "#BEZUG!", "#VALEUR!"}
# Among words, these further ones may mean what they say.
NO_NUMBER = NO_VALUE | {"None", "none", "missing", "Missing", "na", "NAN", "Null", "n.d.", "k.A."}

GROUPERS = " \xa0\u2009\u202f'’"  # besides the point and the comma, these may part the thousands
_UNITS = "USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|NZD|INR|BRL|MXN|ZAR|SEK|NOK|DKK|PLN|CZK|HUF|RON|RUB|TRY"
_UNITS += r"|KRW|SGD|HKD|%|[A-Z]{0,2}\$|[¢£¥฿₠-₿円元]|zł|Kč|Ft|lei|(?:kr|Fr|Rs|руб)\.?"
UNIT, MONEY = re.compile(_UNITS), re.compile(rf"(?<![A-Za-z])(?!%)({_UNITS})(?![A-Za-z])")
_WITH_UNIT = re.compile(rf"([-−+(]?)(?:{_UNITS})\s*([^eEiI]+)|([^eEiI]+?)\s*(?:{_UNITS})(\)?)")
_FIGURES = (  # {0} is the decimal mark, and {1} the other one
    r"(?:[-−–+]\s?|(\())?(?=[{0}]?\d)"  # a sign, or an accountant's bracket
    r"(?:\d*|[1-9]\d?\d?([{1}{2}])(?:\d\d\d\2)*\d\d\d|[1-9]\d?(?:,\d\d)+[{1}]\d\d\d)"  # thousands
    r"(?:[{0}](?:\d*|[-–]))?(?:[eE][-+]?\d+)?(?(1)\))|[-+]?(?i:inf|infinity)"
)
_NUMBER = {marks[0]: re.compile(_FIGURES.format(*marks, GROUPERS)) for marks in (".,", ",.")}
_MONTHS = "january february march april may june july august september october november december"
_MONTHS += " januar februar märz april mai juni juli august september oktober november dezember"
_MONTHS += " janvier février mars avril mai juin juillet août septembre octobre novembre décembre"
MONTH = {name[:n]: str(i % 12 + 1) for i, name in enumerate(_MONTHS.split()) for n in (3, 4, None)}
_BREAK = r"(?:(?:st|nd|rd|th)(?: of)?|er)?(?:[-/.年月] ?|\.?,? +|(?<=\D)|(?=[A-Za-z]{3}))"
DATE = re.compile(
    r"(?![-\d.]*\d [-\d. ]+$)(?:(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"  # a weekday
    rf"(\d{{4}}|\d\d?|[^\W\d]{{3,}}+){_BREAK}(\d\d?|[^\W\d]{{3,}}+){_BREAK}(\d{{4}}|\d\d?)[日.]?"
    r"(?:(?:[T:]|,? +)(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?)\s?([AaPp][Mm])?"  # a time
    r"\s?(Z|UTC|GMT|(?:UTC|GMT)?[-+]\d\d?(?::?\d\d)?)?)?"  # and its zone
)
YEAR_AND_MONTH = re.compile(r"(\d{4})[-/](\d\d)|(\d\d?(?=/)|[^\W\d]{3,})\.?[-/ ](\d{4})")


def shapes(cells: Iterable[str]) -> list[str]:
    """Every digit as 9, bar a leading zero. A million prices have few shapes, such as "$9.99"."""
    data = np.frombuffer("\0".join(["", *cells]).encode(), np.uint8)
    is_digit = data - ord("0") < 10
    is_nine = is_digit & ((data != ord("0")) | np.append(False, is_digit[:-1]))
    return np.where(is_nine, ord("9"), data).tobytes().decode().split("\0")[1:]


def decimal_marks(cell: str) -> str:
    """The decimal marks with which a cell is a number: ".," for 1,234 and "" for a word."""
    if parts := _WITH_UNIT.fullmatch(cell):
        cell = re.sub("^-$", "0", "".join(parts.groups("")))  # in accounts, "$ -" is zero
    return "".join(mark for mark in ".," if _NUMBER[mark].fullmatch(cell))


def to_numbers(cells: Iterable[str], mark: str, unit: str) -> np.ndarray:
    text = "\0".join(cells).replace(unit, "")
    plain = text.translate(str.maketrans(",(−–", ".---", f"{GROUPERS}\t).,".replace(mark, "")))
    power = "e-2" if unit == "%" else ""  # dividing by 100 would round
    return np.array([(c.rstrip("-") or "0") + power for c in plain.split("\0")], float)


def split_date(cell: str) -> tuple[str, ...]:
    """A date's three parts; its hour, the rest of its time, "am" or "pm"; and its zone. Or ()."""
    parts = found.groups("") if (found := DATE.fullmatch(cell)) else ()
    if not parts and (month := YEAR_AND_MONTH.fullmatch(cell)):
        parts = month[1] or month[4], month[2] or month[3], "1", "", "", "", ""
    return parts if all(p.lower() in MONTH for p in parts[:3] if p.isalpha()) else ()


def is_value(cell: str) -> bool:
    return bool(cell.replace(".", "", 1).isdecimal() or decimal_marks(cell) or split_date(cell))
