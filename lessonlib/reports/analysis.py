"""From a table to a fit, its diagnosis, a held-out score and a forecast."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from lessonlib.models import LinearFit, LogisticFit, fit_linear, fit_logistic
from lessonlib.models.holdout import HeldOut, hold_out
from lessonlib.reports import account, listing
from lessonlib.reports.report import Report, diagnose

if TYPE_CHECKING:
    from lessonlib.plots.picture import Bundle

LEVEL = 0.95


class Forecast(NamedTuple):
    """For two labels it is a probability. `extrapolation` says why it is one, or is empty."""

    value: float
    low: float
    high: float
    extrapolation: str


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """`missing` counts each column's gaps. `held_out` is the reason, where there is no score."""

    target: Hashable
    rows_in_table: int
    rows_used: int
    missing: Mapping[Hashable, int]
    notes: tuple[str, ...]
    is_reversed: bool
    is_never_negative: bool
    fit: LinearFit | LogisticFit
    report: Report
    held_out: HeldOut | str
    new: Mapping[Hashable, Any]

    def at(self, new: Mapping[Any, Any]) -> "Analysis":
        """The same, forecasting for these values. Any feature that is left out keeps its own."""
        for name in new:
            require_column(name, list(self.new), "feature")
        moved = replace(self, new={**self.new, **new})
        _ = moved.forecast  # so that a bad value fails here, and not at display
        return moved

    @cached_property
    def forecast(self) -> Forecast:
        fit, row = self.fit, pd.DataFrame([self.new])
        if isinstance(fit, LinearFit):
            value, bounds = fit.predict(row), fit.prediction_interval(row, LEVEL)
        else:
            value, bounds = fit.predict_proba(row), fit.confidence_interval(row, LEVEL)
        low, high = bounds[0].tolist()
        return Forecast(float(value[0]), low, high, fit.extrapolation(row)[0])

    @property
    def code(self) -> str:
        """A few lines that do the same, given `table`."""
        return listing.code(self)

    def __repr__(self) -> str:
        return account.as_text(self)

    def _repr_mimebundle_(self, **_: Any) -> "Bundle":
        html = account.findings_html(self) + account.forecast_html(self)
        return {"text/html": html, "text/plain": repr(self)}, {}


def analyse(
    table: pd.DataFrame,
    target: Hashable,
    features: Iterable[Hashable] | str,
    *,
    new: Mapping[Any, Any] | None = None,
    ordered: bool = False,
) -> Analysis:
    """Fit, diagnose and score a model of one column, and forecast for the values in `new`.

    A target with two values gets logistic regression. Rows with a gap in a chosen column are left
    out. Any feature that `new` lacks takes a typical value. `ordered` means in time order.
    """
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"Give a DataFrame, as ll.read_table returns, not {type(table).__name__}.")
    features = [features] if isinstance(features, str) else list(dict.fromkeys(features))
    for name in [target, *features]:
        require_column(name, list(table.columns), "column")
    if not features:
        raise ValueError("Choose at least one feature.")
    if target in features:
        raise ValueError(f"{target!r} is the target, so it cannot also be a feature.")
    notes = list(table.attrs.get("notes", ()))
    if is_reversed := ordered and _runs_backwards(table):
        notes.append("The dates run from newest to oldest, so the rows were taken in reverse.")
    chosen = table[[*features, target]].iloc[:: -1 if is_reversed else 1]
    missing = {name: int(count) for name, count in chosen.isna().sum().items() if count}
    rows = chosen.dropna()
    if rows.empty:
        raise ValueError(f"No row has all of these columns. The numbers missing are {missing}.")
    fitter = _choose_model(rows[target])
    try:
        fit = fitter(rows[features], rows[target])
        if len(rows) == len(fit.terms):
            raise ValueError(f"{len(rows)} rows fit as many parameters exactly, and test nothing.")
    except ValueError as error:
        lost = f"{account.left_out(len(table), len(rows), missing)} " * bool(missing)
        raise ValueError(f"{lost}{error}") from None
    try:
        held_out: HeldOut | str = hold_out(fitter, rows, ordered)
    except ValueError as reason:
        held_out = str(reason)
    return Analysis(
        target=target,
        rows_in_table=len(table),
        rows_used=len(rows),
        missing=missing,
        notes=tuple(notes),
        is_reversed=is_reversed,
        is_never_negative=fitter is fit_linear and bool(rows[target].astype(float).min() >= 0),
        fit=fit,
        report=diagnose(fit, ordered=ordered),
        held_out=held_out,
        new={name: _typical(rows[name]) for name in features},
    ).at(new or {})


def _runs_backwards(table: pd.DataFrame) -> bool:
    """Whether some column of dates falls from row to row, and none rises."""
    dates = [column.dropna() for _, column in table.items() if column.dtype.kind == "M"]
    dates = [column for column in dates if column.nunique() > 1]
    rises = any(column.is_monotonic_increasing for column in dates)
    return not rises and any(column.is_monotonic_decreasing for column in dates)


def _choose_model(target: "pd.Series[Any]") -> Callable[..., LinearFit | LogisticFit]:
    """Words go to logistic regression even if there are too many, so that it says what is wrong."""
    if target.dtype.kind in "mM":
        raise ValueError(f"The target must be numbers or two labels, but {target.name!r} is times.")
    values = target.drop_duplicates().astype(object)
    is_words = pd.to_numeric(values, errors="coerce").isna().mean() > 0.5
    return fit_logistic if len(values) == 2 or is_words else fit_linear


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
