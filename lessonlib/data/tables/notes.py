"""Say what a column's numbers mean, where the table alone would mislead."""

import re
from collections.abc import Iterator

import numpy as np

from lessonlib.data.tables.notation import OTHER_MARK
from lessonlib.data.tables.numbers import Numbers

_DATE = re.compile(r"\b(dates?|dato|fecha)\b|datum\b", re.IGNORECASE)
_DAY_ZERO = np.datetime64("1899-12-30")


def note_numbers(numbers: Numbers, values: np.ndarray, mark: str, given: str | None) -> list[str]:
    remarks = [*_on_mark(numbers, mark, given), *_on_scale(numbers), *_on_serials(numbers, values)]
    return [f"Column {numbers.cells.name!r} {remark}." for remark in remarks]


def _on_mark(numbers: Numbers, mark: str, given: str | None) -> Iterator[str]:
    if given and given not in numbers.readings:
        yield f"does not fit decimal={given!r}, so its decimals start at {mark!r}"
    if not given and numbers.is_open and not (mark == "." and numbers.is_plain_csv):
        role = "decimals" if numbers.where(lambda n: mark in n.digits).any() else "thousands"
        yield (
            f"takes its decimal mark {mark!r} from another column: "
            f"{numbers.example(lambda n: n.has_mark)}, read as having {role}. If that is wrong, "
            f'pass decimal="{OTHER_MARK[mark]}"'
        )


def _on_scale(numbers: Numbers) -> Iterator[str]:
    cells = numbers.cells
    line = int(cells.grid.lines[np.argmin(np.isnan(cells.stored))])
    shown = cells.grid.formats.get((line, cells.index))
    if numbers.unit == "%" or shown == "percent":
        yield "was in per cent, so 12% is 0.12"
    if shown == "duration":
        yield "held durations, and is in hours, so 1:30 is 1.5"


def _on_serials(numbers: Numbers, values: np.ndarray) -> Iterator[str]:
    words = re.sub("_|(?<=[a-z])(?=[A-Z])", " ", numbers.cells.name)
    if not _DATE.search(words) or numbers.unit:
        return
    days = values[~np.isnan(values)]
    if len(days) and days.min() >= 10_000 and days.max() < 100_000:
        day = int(days[0])
        date = _DAY_ZERO + np.timedelta64(day, "D")
        yield (
            f"stays as numbers, but seems to hold a spreadsheet's serial dates, in which {day} is "
            f"{date}. For dates, format the column as dates and save the file again"
        )
