"""From a table to a fit, its diagnosis, a held-out score and a forecast."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from lessonlib.data.encoding import text_levels
from lessonlib.models import LinearFit, LogisticFit, fit_linear, fit_logistic
from lessonlib.models.holdout import HeldOut, hold_out
from lessonlib.reports import account, listing
from lessonlib.reports.diagnosis import Report, diagnose
from lessonlib.reports.rows import choose_rows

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
    _steps: str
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
    chosen = choose_rows(table, target, features, ordered)
    rows, missing = chosen.complete, chosen.missing
    fitter = _choose_model(rows[target])
    try:
        fit = fitter(rows[features], rows[target])
        if len(rows) == len(fit.terms):
            raise ValueError(f"{len(rows)} rows fit as many parameters exactly, and test nothing.")
    except ValueError as error:
        lost = f"{account.left_out(len(table), len(rows), missing)} " * bool(missing)
        penalty = f" Only ll.{fitter.__name__} takes ridge=, so here try other features."
        raise ValueError(f"{lost}{error}{penalty * ('ridge=' in str(error))}") from None
    try:
        held_out: HeldOut | str = hold_out(fitter, rows, ordered)
    except ValueError as reason:
        held_out = str(reason)
    return Analysis(
        target=target,
        rows_in_table=len(table),
        rows_used=len(rows),
        missing=missing,
        notes=(*chosen.notes, *_nearly_two_valued(rows[target])),
        _steps=chosen.steps,
        is_never_negative=fitter is fit_linear and bool(rows[target].astype(float).min() >= 0),
        fit=fit,
        report=diagnose(fit, ordered=ordered),
        held_out=held_out,
        new={name: _typical(rows[name]) for name in features},
    ).at(new or {})


def _choose_model(target: "pd.Series[Any]") -> Callable[..., LinearFit | LogisticFit]:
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
            f"({shown}{'; …' * (len(values) > 5)}). Correct or merge the others, or read them as "
            "missing, with missing= in ll.read_table."
        )
    return fit_logistic if len(values) == 2 or is_words else fit_linear


def _nearly_two_valued(target: "pd.Series[Any]") -> list[str]:
    """A stray 2 or 9 among zeros and ones turns a logistic fit into a linear one."""
    if target.head(1000).nunique() > 5:
        return []
    common = target.value_counts().index[:2]
    others = target[~target.isin(common)]
    if not 0 < len(others) <= max(1, len(target) // 50):
        return []
    return [
        f"⚠ {target.name} is {common[0]} or {common[1]} in all but {len(others):,} of the rows: "
        f"row {others.index[0]} is {others.iloc[0]}. If that is a slip or a code for missing, "
        "correct it, and the fit will be logistic."
    ]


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
