"""Rows that are said to be in time order, where the table's own times may say otherwise."""

import re
from collections.abc import Hashable
from typing import Any

import pandas as pd

_PERIOD = re.compile(r"year|yr|jahr|année|an+o|año|jaar|år|rok|week|month|period", re.IGNORECASE)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_REVERSED = "The dates run from newest to oldest, so the rows were taken in reverse."


def in_time_order(rows: pd.DataFrame, table: pd.DataFrame) -> tuple[pd.DataFrame, list[str], str]:
    """The rows, notes on them, and code for what was done."""
    times = _times(table)
    if not times or any(column.is_monotonic_increasing for column in times.values()):
        return rows, [], ""
    if any(column.is_monotonic_decreasing for column in times.values()):
        return rows.iloc[::-1], [_REVERSED], ".iloc[::-1]"
    # Months and weeks start again each year. Any other time may be a date of birth.
    times = {name: column for name, column in times.items() if not _wraps_round(column)}
    if used := [name for name in times if name in rows.columns[:-1]]:
        name = used[0]
        notes = [f"The rows were not in order of {name}, so they were sorted by it."]
        if rows[name].duplicated().mean() >= 0.5:
            notes.append(
                f"⚠ Several rows share each {name}. If each shop or person has its own series, "
                "the check of independence cannot see an echo within it."
            )
        order = rows[name].argsort(kind="stable")
        return rows.iloc[order], notes, f'.sort_values({name!r}, kind="stable")'
    notes = [
        f"⚠ The rows are not in order of {name}, and were taken as they stand. If that is their "
        "time, sort the table by it."
        for name in times
    ]
    return rows, notes[:1], ""


def _times(table: pd.DataFrame) -> dict[Hashable, "pd.Series[Any]"]:
    """The columns of dates, or failing those, of numbered periods. The index counts as one."""
    columns = [*table.items(), (table.index.name or "the index", table.index.to_series())]
    times = [(name, column) for name, column in columns if _holds_dates(column)] or [
        (name, column)
        for name, column in columns
        if column.dtype.kind in "iuf" and _PERIOD.fullmatch(str(name))
    ]
    return {name: column.dropna() for name, column in times if column.nunique() > 1}


def _holds_dates(column: "pd.Series[Any]") -> bool:
    if isinstance(column.dtype, pd.StringDtype):  # as pandas reads them, and they sort as text
        first = column.head(100).dropna()
        return not first.empty and all(map(_ISO_DATE.match, first))
    return column.dtype.kind == "M" or isinstance(column.dtype, pd.PeriodDtype)


def _wraps_round(column: "pd.Series[Any]") -> bool:
    return column.dtype.kind in "iuf" and bool(column.max() <= 53)
