"""Choose, order and type the rows of an analysis, and keep a record of what was done."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import pandas as pd

from lessonlib.data.encoding import refuse_an_id

_PERIOD = re.compile(r"year|yr|jahr|année|an+o|año|jaar|år|rok|week|month|period", re.IGNORECASE)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class TimeOrder(NamedTuple):
    """What was done to rows that are said to be in time order, where a column says otherwise."""

    action: Literal["reversed", "sorted", "left"]
    column: Hashable = None


@dataclass(frozen=True, eq=False)
class Rows:
    """`complete` ends with the target. `codes` are the features of figures kept as categories."""

    complete: pd.DataFrame
    total: int
    missing: Mapping[Hashable, int]
    time_order: TimeOrder | None
    codes: tuple[Hashable, ...]


def choose_rows(
    table: pd.DataFrame, target: Hashable, features: Sequence[Hashable], ordered: bool
) -> Rows:
    chosen = table[[*features, target]]
    missing = {name: int(count) for name, count in chosen.isna().sum().items() if count}
    rows = chosen.dropna()
    if rows.empty:
        raise ValueError(f"No row has all of these columns. The numbers missing are {missing}.")
    rows, time_order = _in_time_order(rows, table) if ordered else (rows, None)
    codes = {name: values for name in features if (values := _codes(rows[name]))}
    for name, values in codes.items():
        refuse_an_id(str(name), values, len(rows), "If it is a quantity, use pd.to_numeric.")
        rows = rows.astype({name: "category"})
    return Rows(rows, len(table), missing, time_order, tuple(codes))


def _codes(column: "pd.Series[str]") -> list[str]:
    """Figures that were kept as text, such as 007. A fit would turn them back into numbers."""
    if not isinstance(column.dtype, pd.StringDtype):
        return []
    values = column.drop_duplicates()
    return values.tolist() if pd.to_numeric(values, errors="coerce").notna().all() else []


def _in_time_order(
    rows: pd.DataFrame, table: pd.DataFrame
) -> tuple[pd.DataFrame, TimeOrder | None]:
    times = _times(table)
    if not times or any(column.is_monotonic_increasing for column in times.values()):
        return rows, None
    if any(column.is_monotonic_decreasing for column in times.values()):
        return rows.iloc[::-1], TimeOrder("reversed")
    # Months and weeks start again each year, so they need not be in order.
    names = [name for name, column in times.items() if not _wraps_round(column)]
    # A time that is not a feature may be something else, such as a date of birth.
    if used := [name for name in names if name in rows.columns[:-1]]:
        return rows.iloc[rows[used[0]].argsort(kind="stable")], TimeOrder("sorted", used[0])
    return rows, TimeOrder("left", names[0]) if names else None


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
