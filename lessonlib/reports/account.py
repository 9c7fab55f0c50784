"""An analysis in words, and as code."""

from collections.abc import Hashable, Mapping
from html import escape
from typing import TYPE_CHECKING

import numpy as np

from lessonlib.formatting import format_list, format_value
from lessonlib.models import LinearFit
from lessonlib.models.fit import plainly
from lessonlib.reports.diagnosis.layout import wrap
from lessonlib.reports.diagnosis.wording import PLAIN_NAMES
from lessonlib.reports.listing import plain_value

if TYPE_CHECKING:
    from lessonlib.reports.analysis import Analysis

MOST_EXPLAINED, FEW_OF_A_LABEL = 12, 5
_GIVEN = "# Here, table is the DataFrame that was analysed."


def left_out(total: int, used: int, missing: Mapping[Hashable, int]) -> str:
    gaps = "; ".join(f"{name}: {count:,}" for name, count in missing.items())
    line = f"{total - used:,} of the {total:,} rows were left out for missing values ({gaps})."
    return f"{line} That leaves {used:,}." if missing else f"All {total:,} rows were used."


def rows_in_words(analysis: "Analysis") -> list[str]:
    return [*analysis.notes, left_out(analysis.rows_in_table, analysis.rows_used, analysis.missing)]


def fit_in_words(analysis: "Analysis") -> list[str]:
    """What the coefficients mean, after the first, which the fit's own table explains."""
    fit = analysis.fit
    others = [fit.explain(term) for term in fit.terms[2:MOST_EXPLAINED]]
    unsure = [term for term, p in zip(fit.terms[1:], fit.p_values[1:], strict=True) if p > 0.05]
    if unsure:
        names = ", ".join(unsure[:MOST_EXPLAINED]) + ", …" * (len(unsure) > MOST_EXPLAINED)
        others.append(f"The data cannot tell these from no effect (p > 0.05): {names}.")
    return others


def score_in_words(analysis: "Analysis") -> list[str]:
    score = analysis.held_out
    if isinstance(score, str):
        return [f"There is no score, as part of the rows could not be fitted and tested. {score}"]
    how, rest = ("the first", "later ones") if analysis.report.ordered else ("a random", "others")
    lines = [
        f"Fitted again to {how} {score.trained:,} rows, and tested on {score.tested:,} {rest}."
    ]
    if score.skipped:
        lines.append(f"It cannot predict {score.skipped:,} more, whose categories it never saw.")
    if score.accuracy is None:
        error = plainly(score.error) if score.error > 1e-9 * score.baseline else "0"
        baseline = plainly(score.baseline)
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


def forecast_in_words(analysis: "Analysis") -> list[str]:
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
    if analysis.is_never_negative and numbers[1] < 0:
        lines.append("⚠ It reaches below zero, and the data never does. Lesson 13 has a remedy.")
    if broken := sorted(PLAIN_NAMES.get(name, name) for name in analysis.report.violations):
        lines.append(f"⚠ The interval assumes {format_list(broken)}, which the diagnosis rejects.")
    return lines


def _shown(value: object) -> str:
    return format_value(value, "number", 7) if isinstance(value, float) else str(plain_value(value))


def as_text(analysis: "Analysis") -> str:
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


def findings_html(analysis: "Analysis") -> str:
    """Everything that does not depend on what is to be forecast."""
    return (
        part("The rows", rows_in_words(analysis))
        + part("The fit", fit_in_words(analysis), analysis.fit._repr_html_())
        + part("The diagnosis", [], analysis.report._repr_mimebundle_()[0]["text/html"])
        + part("The held-out score", score_in_words(analysis))
    )


def forecast_html(analysis: "Analysis", reading: str = "") -> str:
    """`reading` is the line of code that made the table, if that is known."""
    listing = escape(f"{reading or _GIVEN}\n{analysis.code}")
    return part("The forecast", forecast_in_words(analysis)) + part(
        "The same in code", [], f'<pre style="margin:0;white-space:pre-wrap">{listing}</pre>'
    )


def part(title: str, lines: list[str], html: str = "") -> str:
    heading = f'<div style="font-size:1.2em;font-weight:600;margin:14px 0 4px">{title}</div>'
    words = "".join(f"<div>{escape(line)}</div>" for line in lines)
    look = 'class="tex2jax_ignore mathjax_ignore" style="max-width:840px;line-height:1.5"'
    return f"<div {look}>{heading}{html}{words}</div>"
