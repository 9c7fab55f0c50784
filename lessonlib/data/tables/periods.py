"""Months, quarters and other short spellings of a date."""

import re

import pyarrow.compute as pc

from lessonlib.data.tables.cells import Cells
from lessonlib.data.tables.grid import Strings, matches
from lessonlib.data.tables.options import Options
from lessonlib.data.tables.patterns import LETTER, MISSING

_YEAR, _MONTH = r"(?:1[89]|20)\d\d", "(?:0?[1-9]|1[0-2])"
# Each spelling, and how to write it out. The first that fits applies.
_SPELLINGS = {
    r"(\d{4})[-/](\d\d)": r"\1-\2-01",
    r"(\d\d?)/(\d{4})": r"\2-\1-01",
    rf"({LETTER}{{3,}}\.?[- ]\d{{4}})": r"1 \1",
    r"(\d\d?)([A-Za-z]{3})(\d{4}|\d\d)(?:[: ](\d\d?:\d\d.*))?": r"\1 \2 \3 \4",
    rf"({_YEAR})[- ]?M(\d\d?)": r"\1-\2-01",
    **{
        rf"({_YEAR})[-/ ]?[Qq]{quarter}|[Qq]{quarter}[-/ ]?({_YEAR})": rf"\1\2-{month}-01"
        for quarter, month in enumerate(["01", "04", "07", "10"], 1)
    },
    # The shape of one of those, or a code that only looks like one: there is no month 0.
    r"\d{4}[- ]?M\d\d?|\d{4}[-/ ]?[Qq]\d|[Qq]\d[-/ ]?\d{4}": "2000-00-01",
}
SHORT_DATE = "|".join(_SPELLINGS)
_WEEK = re.compile(r"(?<![a-z])(weeks?|wk|[kc]w|woche|kalenderwoche|semaine|semana)(?![a-z])", re.I)
_VERSION = re.compile(r"(.*[ _])?version", re.IGNORECASE)


def only_look_like_dates(cells: Cells) -> bool:
    """Week 2024-03, the season 2008-09, lot 4711-01 and version 1.2.10 are labels."""
    if _VERSION.fullmatch(cells.name):
        return bool(matches(cells.shapes, rf"\d\d?\.\d\d?\.\d\d?|{MISSING}").all())
    is_pair = matches(cells.shapes, r"\d{4}[-/]\d\d|\d\d?/\d{4}")
    if not (is_pair | matches(cells.shapes, MISSING)).all():
        return False
    written = cells.only(is_pair).drop_null().unique().to_pylist()
    pairs = [sorted(map(int, re.split("[-/]", each))) for each in written]
    are_seasons = len(pairs) > 1 and all(part == (year + 1) % 100 for part, year in pairs)
    are_codes = 2 * sum(1500 < year < 2200 for _, year in pairs) < len(pairs)
    return are_seasons or are_codes or bool(_WEEK.search(cells.name))


def in_full(dates: Strings) -> Strings:
    """With a day, a month and a year apart. A month or a quarter is its first day."""
    for spelling, full in _SPELLINGS.items():
        if not matches(dates, SHORT_DATE).any():
            break
        dates = pc.replace_substring_regex(dates, f"^(?:{spelling})$", full)
    return pc.utf8_rtrim(dates, " ")


def with_dotted_months(cells: Cells, options: Options) -> Cells:
    """With 01.2024 as 01/2024, where it is a month and not a number."""
    is_dotted = matches(cells.shapes, r"\d\d?\.\d{4}|\d{4}\.\d\d")
    if not is_dotted.any() or not (is_dotted | matches(cells.shapes, MISSING)).all():
        return cells
    month = rf"{_MONTH}\.{_YEAR}|{_YEAR}\.{_MONTH}"
    if matches(cells.text[:100], f"{month}|{MISSING}").mean() <= 0.5:
        return cells
    if not matches(cells.shapes, r"0\d\..*").any():  # no number starts with a spare zero
        written = cells.only(is_dotted).drop_null().unique()
        months = pc.replace_substring_regex(written, r"\d{4}", "").unique()
        if len(months) < 2 or not matches(written, month).all():
            return cells
        if not options.date_order and options.decimal:
            return cells
        if not options.date_order:
            raise cells.refusal(
                f"is ambiguous: {cells.quote(cells.first(is_dotted))}, a month or a number",
                'Pass date_order="dmy" for months or decimal="." for numbers',
                {"date_order": "dmy"},
                {"decimal": "."},
            )
    return cells.rewritten(r"(\d)\.(\d)", r"\1/\2", ".*")
