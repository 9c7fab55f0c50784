"""An analysis in words, and as code."""

from datetime import date, timedelta
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from lessonlib.models import LinearFit
from lessonlib.reports.layout import wrap

if TYPE_CHECKING:
    from lessonlib.reports.analysis import Analysis

MOST_EXPLAINED = 12
_NAMES = {"homoscedasticity": "equal variance"}


def rows_in_words(analysis: "Analysis") -> list[str]:
    used, total = analysis.rows_used, analysis.rows_in_table
    if used == total:
        return [*analysis.notes, f"All {total:,} rows were used."]
    gaps = "; ".join(f"{name}: {count:,}" for name, count in analysis.missing.items())
    line = f"{total - used:,} of the {total:,} rows were left out for missing values ({gaps})."
    return [*analysis.notes, f"{line} That leaves {used:,}."]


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
        return [f"There is no score, since three quarters of the rows would not do. {score}"]
    how = "the first" if analysis.report.ordered else "a random"
    lines = [
        f"Fitted again to {how} {score.trained:,} rows, and tested on {score.tested:,} others."
    ]
    if score.skipped:
        lines.append(f"It cannot predict {score.skipped:,} more, whose categories it never saw.")
    if score.accuracy is None:
        error = f"{score.error:.4g}" if score.error > 1e-9 * score.baseline else "0"
        lines.append(f"Its RMSE is {error}. Always predicting the mean gives {score.baseline:.4g}.")
    else:
        lines.append(
            f"Its log loss is {score.error:.3f}, and it labels {score.accuracy:.0%} correctly. "
            f"Always predicting the overall share gives {score.baseline:.3f}, and "
            f"{score.baseline_accuracy:.0%}."
        )
    if score.error >= score.baseline:
        lines.append("So on these rows the features did not help.")
    return lines


def forecast_in_words(analysis: "Analysis") -> list[str]:
    fit, (*numbers, extrapolation) = analysis.fit, analysis.forecast
    # Two digits of the margin are all that mean anything.
    margin = max((numbers[2] - numbers[1]) / 2, 1e-6 * abs(numbers[0]), 1e-9)
    places = 1 - int(np.floor(np.log10(margin)))
    value, low, high = (f"{round(n, places):z,.{max(places, 0)}f}" for n in numbers)
    case = "; ".join(f"{name} = {_plain(value)}" for name, value in analysis.new.items())
    if isinstance(fit, LinearFit):
        claim = f"expect {analysis.target} of {value}. The 95% prediction interval"
    else:
        chance = f"the probability that {analysis.target} is {fit.classes[1]}"
        claim = f"{chance} is {value}. Its 95% confidence interval"
    lines = [f"With {case}, {claim} is {low} to {high}."]
    lines.append(
        f"⚠ Extrapolation: {extrapolation}" if extrapolation else "This is within the data."
    )
    if broken := sorted(_NAMES.get(name, name) for name in analysis.report.violations):
        lines.append(f"⚠ The interval assumes {' and '.join(broken)}, which the diagnosis rejects.")
    return lines


def code(analysis: "Analysis") -> str:
    is_linear, ordered = isinstance(analysis.fit, LinearFit), analysis.report.ordered
    fitter = "ll.fit_linear" if is_linear else "ll.fit_logistic"
    if isinstance(analysis.fit, LinearFit):
        score = "ll.maths.rmse(test[target], early.predict(test))"
    else:
        score = "ll.maths.log_loss(test[target] == fit.classes[1], early.predict_proba(test))"
    new = {name: _plain(value) for name, value in analysis.new.items()}
    forecast = "predict(new), fit.prediction" if is_linear else "predict_proba(new), fit.confidence"
    lines = [
        f"target, features = {analysis.target!r}, {list(analysis.new)!r}",
        "rows = table[[*features, target]].dropna()",
        f"fit = {fitter}(rows[features], rows[target])",
        f"report = ll.diagnose(fit{', ordered=True' * ordered})",
    ]
    if not isinstance(analysis.held_out, str):
        cut = analysis.held_out.trained
        lines += ["rows = rows.sample(frac=1, random_state=0)"] * (not ordered)
        lines += [f"train, test = rows.iloc[:{cut}], rows.iloc[{cut}:]"]
        if analysis.held_out.skipped:
            lines += ['for name in train[features].select_dtypes(["str", "category"]):']
            lines += ["    test = test[test[name].isin(train[name])]"]
        lines += [f"early = {fitter}(train[features], train[target])", f"error = {score}"]
    lines += [f"new = {new!r}", f"forecast = fit.{forecast}_interval(new)"]
    return "\n".join(lines)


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
    listing = escape(f"{reading}\n{analysis.code}".strip())
    return part("The forecast", forecast_in_words(analysis)) + part(
        "The same in code", [], f'<pre style="margin:0;white-space:pre-wrap">{listing}</pre>'
    )


def part(title: str, lines: list[str], html: str = "") -> str:
    heading = f'<div style="font-size:1.2em;font-weight:600;margin:14px 0 4px">{title}</div>'
    words = "".join(f"<div>{escape(line)}</div>" for line in lines)
    look = 'class="tex2jax_ignore mathjax_ignore" style="max-width:840px;line-height:1.5"'
    return f"<div {look}>{heading}{html}{words}</div>"


def _plain(value: Any) -> Any:
    """A value whose repr needs no import."""
    if isinstance(value, date | timedelta):
        return str(value).removesuffix(" 00:00:00")
    return value.item() if isinstance(value, np.generic) else value
