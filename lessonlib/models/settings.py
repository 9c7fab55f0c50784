"""What an analysis was asked to do, checked against its table."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from lessonlib.data.formula import Formula, read_formula, require_column
from lessonlib.models.diagnosis.features import FITTED
from lessonlib.models.fit import read_ridge


@dataclass(frozen=True)
class Settings:
    """`analyse` describes each of these."""

    formula: Formula
    ordered: bool | None = None
    errors: Literal["classical", "robust"] = "classical"
    groups: Hashable = None
    spread: tuple[Hashable, ...] = ()
    positive: Any = None
    missing: Mapping[Hashable, tuple[Any, ...]] = field(default_factory=dict)
    repeats: Literal["drop", "keep"] | None = None
    ridge: float = 0

    def __post_init__(self) -> None:
        columns = list(self.formula.columns)
        if not isinstance(self.ordered, bool | np.bool_ | None):
            raise TypeError("ordered must be True or False. Sort the rows by time before you fit.")
        if self.errors not in ("classical", "robust"):
            raise ValueError(f'errors must be "classical" or "robust", not {self.errors!r}.')
        if self.repeats not in (None, "drop", "keep"):
            raise ValueError(f'repeats must be "drop" or "keep", not {self.repeats!r}.')
        read_ridge(self.ridge)
        if pd.api.types.is_list_like(self.groups) and not isinstance(self.groups, tuple):
            raise TypeError("Here groups is the name of a column of the table.")
        for name in [*self.missing, *([] if self.groups is None else [self.groups])]:
            require_column(name, columns, "column")
        for name in self.spread:
            require_column(name, [*self.formula.features, FITTED], "feature")

    def changed(self, **changes: Any) -> Self:
        """Each change is written as a user would pass it to `analyse`."""
        if unknown := [name for name in changes if name not in vars(self)]:
            raise TypeError(f"There is no setting {unknown[0]!r}. There are {list(vars(self))}.")
        if "formula" in changes and not isinstance(changes["formula"], Formula):
            changes["formula"] = read_formula(changes["formula"], self.formula.columns)
        if "spread" in changes:
            changes["spread"] = _as_tuple(changes["spread"])
        if "missing" in changes:
            if not isinstance(changes["missing"], Mapping | None):
                raise TypeError('missing gives codes by column, as in {"income": [-999]}.')
            changes["missing"] = {k: _as_tuple(v) for k, v in (changes["missing"] or {}).items()}
        return replace(self, **changes)


def choose_formula(
    table: pd.DataFrame,
    target: Hashable,
    features: Iterable[Hashable] | str | None,
    formula: str | None,
) -> Formula:
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"Give a DataFrame, as ll.read_table returns, not {type(table).__name__}.")
    columns = list(table.columns)
    if formula is not None and (target is not None or features is not None):
        raise TypeError("Give either a formula, or a target and features, but not both.")
    if formula is not None:
        return read_formula(formula, columns)
    if target is None or features is None:
        raise TypeError('Give a target and features, or a formula, as in formula="y ~ x".')
    return Formula.plain(columns, target, list(dict.fromkeys(_as_tuple(features))))


def _as_tuple(value: Any) -> tuple[Any, ...]:
    return (*value,) if pd.api.types.is_list_like(value) else () if value is None else (value,)
