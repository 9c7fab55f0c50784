"""The analysis that `analyse` returns, in words."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from lessonlib import models
from lessonlib.formatting import format_list, format_value
from lessonlib.models.analysis import TableFit, fit_rows, read_features
from lessonlib.models.rows import Rows, choose_rows
from lessonlib.reports.analysis_code import as_code, plain_value
from lessonlib.reports.diagnosis import Report, diagnose
from lessonlib.reports.diagnosis.layout import wrap
from lessonlib.reports.diagnosis.wording import PLAIN_NAMES
from lessonlib.reports.fit import LinearFit, LogisticFit, format_estimate

if TYPE_CHECKING:
    from lessonlib.plots.picture import Bundle

MOST_EXPLAINED, FEW_OF_A_LABEL = 12, 5
_TABLE_COMMENT = "# Here, table is the DataFrame that was analysed."


class Forecast(NamedTuple):
    """For two labels it is a probability. `extrapolation` says why it is one, or is empty."""

    value: float
    low: float
    high: float
    extrapolation: str


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(TableFit):
    fit: LinearFit | LogisticFit
    report: Report
    notes: tuple[str, ...]

    @property
    def rows_in_table(self) -> int:
        return self.rows.total

    @property
    def rows_used(self) -> int:
        return len(self.rows.complete)

    @property
    def missing(self) -> Mapping[Hashable, int]:
        """Each column's count of gaps."""
        return self.rows.missing

    @cached_property
    def forecast(self) -> Forecast:
        return Forecast(*self.prediction, *self.fit.extrapolation(pd.DataFrame([self.new])))

    @property
    def code(self) -> str:
        """A few lines that do the same, given `table`."""
        return as_code(self)

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_mimebundle_(self, **_: Any) -> "Bundle":
        html = findings_html(self) + forecast_html(self)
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
    rows = choose_rows(table, target, read_features(table, target, features), ordered)
    try:
        fitted = fit_rows(rows, ordered)
    except ValueError as error:
        raise ValueError(f"{_left_out(rows)} {error}" if rows.missing else str(error)) from None
    described = LinearFit if isinstance(fitted.fit, models.LinearFit) else LogisticFit
    fit = described(**vars(fitted.fit))
    notes = (*table.attrs.get("notes", ()), *_notes_on(rows))
    report = diagnose(fit, ordered=ordered)
    return Analysis(rows, ordered, fit, fitted.held_out, fitted.new, report, notes).at(new or {})


def _left_out(rows: Rows) -> str:
    total, used = rows.total, len(rows.complete)
    gaps = "; ".join(f"{name}: {count:,}" for name, count in rows.missing.items())
    line = f"{total - used:,} of the {total:,} rows were left out for missing values ({gaps})."
    return f"{line} That leaves {used:,}." if rows.missing else f"All {total:,} rows were used."


def _notes_on(rows: Rows) -> Iterator[str]:
    match rows.time_order:
        case ("reversed", _):
            yield "The dates run from newest to oldest, so the rows were taken in reverse."
        case ("sorted", name):
            yield f"The rows were not in order of {name}, so they were sorted by it."
            if rows.complete[name].duplicated().mean() >= 0.5:
                yield (
                    f"⚠ Several rows share each {name}. If each shop or person has its own series, "
                    "the check of independence cannot see autocorrelation within it."
                )
        case ("left", name):
            yield (
                f"⚠ The rows are not in order of {name}, and were taken as they stand. If that is "
                "their time, sort the table by it."
            )
    for name in rows.codes:
        yield f"{name} is text, so each of its values is a category, and not a number."
    yield from _nearly_two_valued(rows.complete.iloc[:, -1])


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


def rows_in_words(analysis: Analysis) -> list[str]:
    return [*analysis.notes, _left_out(analysis.rows)]


def fit_in_words(analysis: Analysis) -> list[str]:
    """What the coefficients mean, after the first, which the fit's own table explains."""
    fit = analysis.fit
    others = [fit.explain(term) for term in fit.terms[2:MOST_EXPLAINED]]
    unsure = [term for term, p in zip(fit.terms[1:], fit.p_values[1:], strict=True) if p > 0.05]
    if unsure:
        names = ", ".join(unsure[:MOST_EXPLAINED]) + (", …" if len(unsure) > MOST_EXPLAINED else "")
        others.append(f"The data cannot tell these from no effect (p > 0.05): {names}.")
    return others


def score_in_words(analysis: Analysis) -> list[str]:
    score = analysis.held_out
    if isinstance(score, str):
        return [f"There is no score, as part of the rows could not be fitted and tested. {score}"]
    how, rest = ("the first", "later ones") if analysis.ordered else ("a random", "others")
    lines = [
        f"Fitted again to {how} {score.trained:,} rows, and tested on {score.tested:,} {rest}."
    ]
    if score.skipped:
        lines.append(f"It cannot predict {score.skipped:,} more, whose categories it never saw.")
    if score.accuracy is None:
        error = format_estimate(score.error) if score.error > 1e-9 * score.baseline else "0"
        baseline = format_estimate(score.baseline)
        lines.append(f"Its RMSE is {error}. Always predicting the mean gives {baseline}.")
    else:
        lines.append(
            f"Its log loss is {score.error:.3f}, and it labels {score.accuracy:.0%} correctly. "
            f"Always predicting the overall share gives {score.baseline:.3f}, and "
            f"{score.baseline_accuracy:.0%}."
        )
    if score.rarer is not None and score.rarer < FEW_OF_A_LABEL:
        lines.append(
            f"⚠ Only {score.rarer} of those rows had the rarer label, so this says little."
        )
    elif score.error >= score.baseline:
        lines.append("So on these rows the features did not help.")
    return lines


def forecast_in_words(analysis: Analysis) -> list[str]:
    fit, (*numbers, extrapolation) = analysis.fit, analysis.forecast
    # Two digits of the margin are all that mean anything.
    margin = max((numbers[2] - numbers[1]) / 2, 1e-6 * abs(numbers[0]), 1e-9)
    places = 1 - int(np.floor(np.log10(margin)))
    value, low, high = (f"{round(n, places):z,.{max(places, 0)}f}" for n in numbers)
    case = "; ".join(f"{name} = {_shown(value)}" for name, value in analysis.new.items())
    if isinstance(fit, LinearFit):
        claim = f"expect {analysis.target} of {value}. The 95% prediction interval"
    else:
        chance = f"the probability that {analysis.target} is {fit.classes[1]}"
        claim = f"{chance} is {value}. Its 95% confidence interval"
    lines = [f"With {case}, {claim} is {low} to {high}."]
    lines.append(
        f"⚠ Extrapolation: {extrapolation}" if extrapolation else "This is within the data."
    )
    if numbers[1] < 0 and analysis.rows.complete[analysis.target].astype(float).min() >= 0:
        lines.append("⚠ It reaches below zero, and the data never does. Lesson 13 has a remedy.")
    if broken := sorted(PLAIN_NAMES.get(name, name) for name in analysis.report.violations):
        lines.append(f"⚠ The interval assumes {format_list(broken)}, which the diagnosis rejects.")
    return lines


def _shown(value: object) -> str:
    return format_value(value, "number", 7) if isinstance(value, float) else str(plain_value(value))


def as_text(analysis: Analysis) -> str:
    def said(lines: list[str]) -> str:
        return "\n".join(map(wrap, lines))

    parts = {
        "The rows": said(rows_in_words(analysis)),
        "The fit": f"{analysis.fit!r}\n{said(fit_in_words(analysis))}".strip(),
        "The diagnosis": repr(analysis.report),
        "The held-out score": said(score_in_words(analysis)),
        "The forecast": said(forecast_in_words(analysis)),
    }
    return "\n\n".join(f"== {title} ==\n{text}" for title, text in parts.items())


def findings_html(analysis: Analysis) -> str:
    """Everything that does not depend on what is to be forecast."""
    return (
        html_section("The rows", rows_in_words(analysis))
        + html_section("The fit", fit_in_words(analysis), analysis.fit._repr_html_())
        + html_section("The diagnosis", [], analysis.report._repr_mimebundle_()[0]["text/html"])
        + html_section("The held-out score", score_in_words(analysis))
    )


def forecast_html(analysis: Analysis, reading: str = "") -> str:
    """`reading` is the line of code that made the table, if that is known."""
    listing = escape(f"{reading or _TABLE_COMMENT}\n{analysis.code}")
    return html_section("The forecast", forecast_in_words(analysis)) + html_section(
        "The same in code", [], f'<pre style="margin:0;white-space:pre-wrap">{listing}</pre>'
    )


def html_section(title: str, lines: list[str], html: str = "") -> str:
    heading = f'<div style="font-size:1.2em;font-weight:600;margin:14px 0 4px">{title}</div>'
    words = "".join(f"<div>{escape(line)}</div>" for line in lines)
    look = 'class="tex2jax_ignore mathjax_ignore" style="max-width:840px;line-height:1.5"'
    return f"<div {look}>{heading}{html}{words}</div>"
