"""From a table to a fit, a held-out score and a forecast."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Self

import pandas as pd

from lessonlib.data.encoding import text_levels
from lessonlib.models.holdout import HeldOut, hold_out
from lessonlib.models.linear import LinearFit, fit_linear
from lessonlib.models.logistic import LogisticFit, fit_logistic
from lessonlib.models.rows import Rows

LEVEL = 0.95


@dataclass(frozen=True, eq=False, repr=False)
class TableFit:
    """`held_out` is the reason, where there is no score. `new` is the case to forecast."""

    rows: Rows
    ordered: bool
    fit: LinearFit | LogisticFit
    held_out: HeldOut | str
    new: Mapping[Hashable, Any]

    @property
    def target(self) -> Hashable:
        return self.rows.complete.columns[-1]

    def at(self, new: Mapping[Any, Any]) -> Self:
        """The same, forecasting for these values. Any feature that is left out keeps its own."""
        for name in new:
            require_column(name, list(self.new), "feature")
        moved = replace(self, new={**self.new, **new})
        _ = moved.prediction  # so that a bad value fails here, and not at display
        return moved

    @cached_property
    def prediction(self) -> tuple[float, float, float]:
        """The value or probability for the new case, and the ends of its interval."""
        fit, row = self.fit, pd.DataFrame([self.new])
        if isinstance(fit, LinearFit):
            value, bounds = fit.predict(row), fit.prediction_interval(row, LEVEL)
        else:
            value, bounds = fit.predict_proba(row), fit.confidence_interval(row, LEVEL)
        low, high = bounds[0].tolist()
        return float(value[0]), low, high


def read_features(
    table: pd.DataFrame, target: Hashable, features: Iterable[Hashable] | str
) -> list[Hashable]:
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"Give a DataFrame, as ll.read_table returns, not {type(table).__name__}.")
    names = [features] if isinstance(features, str) else list(dict.fromkeys(features))
    for name in [target, *names]:
        require_column(name, list(table.columns), "column")
    if not names:
        raise ValueError("Choose at least one feature.")
    if target in names:
        raise ValueError(f"{target!r} is the target, so it cannot also be a feature.")
    return list(names)


def fit_rows(rows: Rows, ordered: bool) -> TableFit:
    """A target with two values gets logistic regression. The new case is a typical one."""
    features, target = rows.complete.iloc[:, :-1], rows.complete.iloc[:, -1]
    fitter = fit_logistic if _is_labels(target) else fit_linear
    try:
        fit = fitter(features, target)
    except ValueError as error:
        if "ridge=" not in str(error):
            raise
        advice = f"Only ll.{fitter.__name__} takes ridge=, so here try other features."
        raise ValueError(f"{error} {advice}") from None
    if len(target) == len(fit.terms):
        raise ValueError(f"{len(target)} rows fit as many parameters exactly, and test nothing.")
    try:
        held_out: HeldOut | str = hold_out(fitter, rows.complete, ordered)
    except ValueError as reason:
        held_out = str(reason)
    typical = {name: _typical(column) for name, column in features.items()}
    return TableFit(rows, ordered, fit, held_out, typical)


def _is_labels(target: "pd.Series[Any]") -> bool:
    if target.dtype.kind in "mM":
        raise ValueError(f"The target must be numbers or two labels, but {target.name!r} is times.")
    values = target.drop_duplicates().astype(object)
    is_words = pd.to_numeric(values, errors="coerce").isna().mean() > 0.5
    if is_words and len(values) > 2:
        text_levels(str(target.name), target.drop_duplicates())  # which names "Yes" beside "yes"
        counts = target.value_counts()
        shown = "; ".join(f"{value}: {count:,}" for value, count in counts.head(5).items())
        raise ValueError(
            f"The target must be numbers or two labels, but {target.name!r} has {len(values):,} "
            f"({shown}{'; …' if len(values) > 5 else ''}). Correct or merge the others, or read "
            "them as missing, with missing= in ll.read_table."
        )
    return len(values) == 2 or bool(is_words)


def _typical(column: "pd.Series[Any]") -> Any:
    """A value that really occurs: the middle one, or for words the commonest."""
    if column.dtype.kind in "iufmM":
        return column.sort_values().iloc[[len(column) // 2]].tolist()[0]
    return column.mode().tolist()[0]


def require_column(name: Hashable, names: list[Any], kind: str) -> None:
    if names.count(name) > 1:
        raise ValueError(f"The table has more than one column named {name!r}.")
    if name not in names:
        nearest = get_close_matches(str(name), [str(other) for other in names], n=1, cutoff=0)
        raise ValueError(f"There is no {kind} named {name!r}. Did you mean {''.join(nearest)!r}?")
