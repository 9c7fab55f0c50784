"""Choose, order and type the rows of an analysis, and keep a record of what was done."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from lessonlib.data.encoding import is_text, refuse_an_id
from lessonlib.models.labels import against_the_rest, read_labels
from lessonlib.models.repeats import are_beyond_chance, number_copies
from lessonlib.models.settings import Settings
from lessonlib.models.time_order import TimeOrder, find_dates, in_time_order

MOST_POSSIBLE_LABELS = 5


@dataclass(frozen=True, eq=False)
class Rows:
    """`complete` has the features and then the target, from these `positions` in the table.

    `groups` has each row's group, and `copies` a number that a row shares with its exact copies.
    """

    complete: pd.DataFrame
    positions: np.ndarray
    groups: np.ndarray | None
    copies: np.ndarray | None
    has_labels: bool
    has_several_labels: bool  # more than two, in which case the target is a pandas category
    ordered: bool
    # The rest is the record.
    total: int
    missing: Mapping[Hashable, int]
    incomplete: int
    repeats: int  # rows that repeat an earlier one, and are neither dropped nor vouched for
    dropped_repeats: int
    dated_by: Hashable  # the dates from which the rows were taken to be in time order
    time_order: TimeOrder | None
    text_codes: tuple[Hashable, ...]  # features of figures that are kept as categories

    @cached_property
    def units(self) -> np.ndarray:
        """A number for each row, in order of appearance. No split may part rows that share one."""
        together = self.copies if self.groups is None else self.groups
        return np.arange(len(self.complete)) if together is None else pd.factorize(together)[0]

    @cached_property
    def possible_labels(self) -> list[Any]:
        """The target's values, the commonest first, if they are a few whole numbers."""
        target = self.complete.iloc[:, -1]
        if self.has_labels or len(target) < 20:
            return []
        values = target.value_counts().index
        if not 2 < len(values) <= MOST_POSSIBLE_LABELS or (np.array(values, float) % 1).any():
            return []
        return (values.astype(int) if target.dtype.kind == "f" else values).tolist()

    @property
    def labels(self) -> tuple[Any, ...]:
        """Where there are several. A subset keeps them all, even if it has no row of some."""
        return tuple(self.complete.iloc[:, -1].cat.categories.tolist())

    def subset(self, chosen: np.ndarray) -> Self:
        # Having passed for categories among all the rows, they must not be taken for IDs in a part.
        features = self.complete.iloc[:, :-1]
        words = [name for name, column in features.items() if is_text(column)]
        return replace(
            self,
            complete=self.complete.astype(dict.fromkeys(words, "category")).iloc[chosen],
            positions=self.positions[chosen],
            groups=None if self.groups is None else self.groups[chosen],
            copies=None if self.copies is None else self.copies[chosen],
        )


def choose_rows(table: pd.DataFrame, settings: Settings) -> Rows:
    formula, grouping = settings.formula, settings.groups
    names = [*formula.features, formula.target]
    chosen = table[names if grouping in [None, *names] else [*names, grouping]].copy()
    for name in settings.missing.keys() & set(chosen.columns):
        chosen[name] = chosen[name].mask(chosen[name].isin(settings.missing[name]))
    gaps = chosen.isna()
    missing = {name: int(count) for name, count in gaps.sum().items() if count}
    positions = np.flatnonzero(~gaps.to_numpy().any(axis=1))
    if not (whole := len(positions)):
        raise ValueError(f"No row has all of these columns. The numbers missing are {missing}.")

    dated_by = find_dates(table, formula.features) if settings.ordered is None else None
    ordered, time_order = bool(settings.ordered) or dated_by is not None, None
    if ordered:
        positions, time_order = in_time_order(positions, table, formula.features)
    copies = _copies(table.iloc[positions], names, settings)
    if settings.repeats == "drop" and copies is not None:
        positions, copies = positions[np.unique(copies, return_index=True)[1]], None
    repeats = 0 if copies is None or settings.repeats else len(copies) - copies.max() - 1

    rows = chosen[names].iloc[positions]
    codes = {name: values for name in formula.features if (values := _codes(rows[name]))}
    for name, values in codes.items():
        refuse_an_id(str(name), values, len(rows), "If it is a quantity, use pd.to_numeric.")
    whole_numbers = [name for name in formula.categories if _is_whole(rows[name])]
    rows = rows.astype(dict.fromkeys(whole_numbers, int))  # so that a level is 205, not 205.0
    rows = rows.astype(dict.fromkeys([*codes, *formula.categories], "category"))
    if settings.positive is not None:
        rows[formula.target] = against_the_rest(rows[formula.target], settings.positive)
    if len(labels := read_labels(rows[formula.target], formula)) > 2:
        rows[formula.target] = rows[formula.target].astype("category").cat.set_categories(labels)
    return Rows(
        complete=rows,
        positions=positions,
        groups=None if grouping is None else pd.factorize(chosen[grouping].iloc[positions])[0],
        copies=copies,
        has_labels=bool(labels),
        has_several_labels=len(labels) > 2,
        ordered=ordered,
        total=len(table),
        missing=missing,
        incomplete=len(table) - whole,
        repeats=int(repeats),
        dropped_repeats=whole - len(positions),
        dated_by=dated_by,
        time_order=time_order,
        text_codes=tuple(codes),
    )


def _copies(table: pd.DataFrame, names: list[Hashable], settings: Settings) -> np.ndarray | None:
    copies = number_copies(table, names)
    if copies is None or settings.repeats == "drop" or are_beyond_chance(table, names, copies):
        return copies
    return None


def _is_whole(column: pd.Series[Any]) -> bool:
    return column.dtype.kind == "f" and bool(((column % 1 == 0) & (column.abs() < 1e15)).all())


def _codes(column: pd.Series[str]) -> list[str]:
    """Figures that were kept as text, such as 007. A fit would turn them back into numbers."""
    if not is_text(column):
        return []
    values = column.drop_duplicates()
    return values.tolist() if pd.to_numeric(values, errors="coerce").notna().all() else []
