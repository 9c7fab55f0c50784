"""Whether a table's rows are in time order, and what to do if its dates say otherwise."""

import re
from collections.abc import Hashable
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from lessonlib.data.encoding import is_text

_PERIOD = re.compile(r"year|yr|jahr|année|an+o|año|jaar|år|rok|week|month|period", re.IGNORECASE)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class TimeOrder(NamedTuple):
    """What was done to rows that are said to be in time order, where a column says otherwise."""

    action: Literal["reversed", "sorted", "left"]
    column: Hashable = None


def find_dates(table: pd.DataFrame, features: list[Hashable]) -> Hashable:
    """A column of dates that is a feature, or along which the rows run, if there is one."""
    for name, column in _times(table).items():
        is_in_order = column.is_monotonic_increasing or column.is_monotonic_decreasing
        if _holds_dates(column) and (name in features or is_in_order):
            return name
    return None


def in_time_order(
    rows: np.ndarray, table: pd.DataFrame, features: list[Hashable]
) -> tuple[np.ndarray, TimeOrder | None]:
    times = _times(table)
    if not times or any(column.is_monotonic_increasing for column in times.values()):
        return rows, None
    if any(column.is_monotonic_decreasing for column in times.values()):
        return rows[::-1], TimeOrder("reversed")
    # Months and weeks start again each year, so they need not be in order.
    names = [name for name, column in times.items() if not _wraps_round(column)]
    # A time that is not a feature may be something else, such as a date of birth.
    if used := [name for name in names if name in features]:
        return rows[table[used[0]].iloc[rows].argsort(kind="stable")], TimeOrder("sorted", used[0])
    return rows, TimeOrder("left", names[0]) if names else None


def _times(table: pd.DataFrame) -> dict[Hashable, pd.Series[Any]]:
    """The columns of dates, or failing those, of numbered periods. The index counts as one."""
    columns = [*table.items(), (table.index.name or "the index", table.index.to_series())]
    times = [(name, column) for name, column in columns if _holds_dates(column)] or [
        (name, column)
        for name, column in columns
        if column.dtype.kind in "iuf" and _PERIOD.fullmatch(str(name))
    ]
    return {name: column.dropna() for name, column in times if column.nunique() > 1}


def _holds_dates(column: pd.Series[Any]) -> bool:
    if is_text(column):  # as pandas reads them, and they sort as text
        first = column.head(100).dropna()
        return not first.empty and all(map(_ISO_DATE.match, first))
    return pd.api.types.infer_dtype(column) in {"datetime64", "datetime", "date", "period"}


def _wraps_round(column: pd.Series[Any]) -> bool:
    return column.dtype.kind in "iuf" and bool(column.max() <= 53)
