"""Choose, order and type the rows of an analysis, and write the same steps as code."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from lessonlib.data.encoding import refuse_an_id

_YEAR = re.compile(r"\b(year|yr|jahr|année|an+o|año|jaar|år|rok)\b", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Rows:
    """`complete` ends with the target. `steps` is code for what followed dropping the gaps."""

    complete: pd.DataFrame
    missing: Mapping[Hashable, int]
    notes: tuple[str, ...]
    steps: str


def choose_rows(
    table: pd.DataFrame, target: Hashable, features: Sequence[Hashable], ordered: bool
) -> Rows:
    chosen, notes, steps = table[[*features, target]], [*table.attrs.get("notes", ())], ""
    missing = {name: int(count) for name, count in chosen.isna().sum().items() if count}
    rows = chosen.dropna()
    if rows.empty:
        raise ValueError(f"No row has all of these columns. The numbers missing are {missing}.")
    if ordered:
        rows, note, steps = _in_time_order(rows, table)
        notes += filter(None, [note])
    for name in features:
        if _is_codes(rows[name]):
            refuse_an_id(str(name), rows[name], "If it is a quantity, use pd.to_numeric.")
            rows = rows.astype({name: "category"})
            steps += f".astype({ {name: 'category'}!r})"
            notes.append(f"{name} is text, so each of its values is a category, and not a number.")
    return Rows(rows, missing, tuple(notes), steps)


def _is_codes(column: "pd.Series[str]") -> bool:
    """Figures that were kept as text, such as 007. A fit would turn them back into numbers."""
    if not isinstance(column.dtype, pd.StringDtype):
        return False
    return bool(pd.to_numeric(column.drop_duplicates(), errors="coerce").notna().all())


def _in_time_order(rows: pd.DataFrame, table: pd.DataFrame) -> tuple[pd.DataFrame, str, str]:
    """The rows, a note and the code. The table's dates may contradict its order."""
    dates = [name for name, column in table.items() if column.dtype.kind == "M"]
    dates = [name for name in dates if table[name].nunique() > 1]
    years = [name for name in table.select_dtypes("number") if _YEAR.search(str(name))]
    times = [table[name].dropna() for name in dates or years]
    if any(column.is_monotonic_increasing for column in times):
        return rows, "", ""
    if any(column.is_monotonic_decreasing for column in times):
        note = "The dates run from newest to oldest, so the rows were taken in reverse."
        return rows.iloc[::-1], note, ".iloc[::-1]"
    if used := [name for name in dates if name in rows.columns]:
        note = f"The rows were not in order of {used[0]}, so they were sorted by it."
        steps = f'.sort_values({used[0]!r}, kind="stable")'
        return rows.iloc[rows[used[0]].argsort(kind="stable")], note, steps
    if not dates:
        return rows, "", ""
    # It may be a date of birth, and have nothing to do with when the rows were recorded.
    note = (
        f"⚠ The rows are not in order of {dates[0]}, and were taken as they stand. If that is "
        "their time, sort the table by it, or make it a feature."
    )
    return rows, note, ""
