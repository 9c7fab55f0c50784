"""Tell cells that are separated by spaces from one column whose values have spaces in them."""

from collections import Counter

import pyarrow as pa

from lessonlib.data.tables import patterns
from lessonlib.data.tables.dates import find_dates
from lessonlib.data.tables.grid import Strings, matches
from lessonlib.data.tables.notation import find_notations
from lessonlib.data.tables.options import UnclearFile

_GROUPED = r"-?\d{1,3}( \d{3})+([.,]\d+)?"  # one number, or several
_MORE_THAN_A_DATE = r"[\d .]+|.*:\d\d +-?[\d.]+( .*)?"  # "1 2 30", or a time and then figures
_EVEN = 0.8  # the share of lines that must agree, allowing for titles and notes


def is_spaced(lines: list[str], is_quoted: bool) -> bool:
    """Whether spaces split these lines, in which each quoted cell is one word."""
    names, *rows = (line.split() for line in lines)
    width = Counter(map(len, rows)).most_common(1)[0][0]
    body = [row for row in rows if len(row) == width]
    has_row_names = len(names) == width - 1
    is_even = len(body) == len(rows) and (len(names) == width or has_row_names)
    if is_quoted and width > 1:
        return True
    if width < 2 or len(body) < _EVEN * len(rows) or (len(names) == 1 and is_even):
        return False
    figures = _count_figures([row[has_row_names:] for row in body])
    whole = pa.array([line.strip() for line in lines[1:]])
    if _is_one_column(whole):
        is_open = is_even and bool(matches(whole, _GROUPED).all())
    elif figures > 1 and is_even:
        return True
    else:
        is_open = figures > 0 and (len(names) == width or is_even or _has_names(body[0]))
    if is_open:
        raise UnclearFile(
            f"It is unclear whether {lines[-1].strip()[:80]!r} is one cell or several. Pass "
            'separator=" " if spaces separate the cells, or separator="" if there is one column.',
            {"separator": " "},
            {"separator": ""},
        )
    return False


def _is_one_column(lines: Strings) -> bool:
    """Whether most lines are one value each, such as "5 kg" or "25 Mar 2024"."""
    is_value = find_dates(lines) & ~matches(lines, _MORE_THAN_A_DATE)
    is_value[list(find_notations(lines))] = True
    return bool((is_value | matches(lines, patterns.MISSING)).mean() >= _EVEN)


def _count_figures(rows: list[list[str]]) -> int:
    """How many columns hold values beneath the first row, which may be names."""
    cells = pa.array([cell for row in rows[1:] or rows for cell in row])
    is_value, is_missing = (
        matches(cells, pattern).reshape(-1, len(rows[0]))
        for pattern in (patterns.VALUE, patterns.MISSING)
    )
    return int((is_value.sum(axis=0) > (~is_missing).sum(axis=0) * _EVEN).sum())


def _has_names(row: list[str]) -> bool:
    return not matches(pa.array(row), patterns.VALUE).any()
