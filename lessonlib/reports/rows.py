"""Choose, order and type the rows of an analysis, and write the same steps as code."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from lessonlib.data.encoding import refuse_an_id
from lessonlib.reports.order import in_time_order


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
        rows, remarks, steps = in_time_order(rows, table)
        notes += remarks
    for name in features:
        if codes := _codes(rows[name]):
            refuse_an_id(str(name), codes, len(rows), "If it is a quantity, use pd.to_numeric.")
            rows = rows.astype({name: "category"})
            steps += f".astype({ {name: 'category'}!r})"
            notes.append(f"{name} is text, so each of its values is a category, and not a number.")
    return Rows(rows, missing, tuple(notes), steps)


def _codes(column: "pd.Series[str]") -> list[str]:
    """Figures that were kept as text, such as 007. A fit would turn them back into numbers."""
    if not isinstance(column.dtype, pd.StringDtype):
        return []
    values = column.drop_duplicates()
    return values.tolist() if pd.to_numeric(values, errors="coerce").notna().all() else []
