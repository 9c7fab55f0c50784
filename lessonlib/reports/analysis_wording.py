"""The sentences of an analysis, on its rows, its effects, its scores and its forecast."""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lessonlib.data.encoding import name_row
from lessonlib.formatting import format_list, format_value
from lessonlib.models.analysis import TableFit
from lessonlib.models.classification import THRESHOLD, Classification, Confusion
from lessonlib.models.effects import Effect
from lessonlib.models.labels import FEW_OF_A_LABEL, strays_from_two
from lessonlib.models.rows import Rows
from lessonlib.models.time_order import find_dates
from lessonlib.reports.analysis_code import plain_value
from lessonlib.reports.diagnosis.wording import PLAIN_NAMES
from lessonlib.reports.effects import (
    describe_test,
    explain_effect,
    format_estimate,
    format_probability,
)
from lessonlib.reports.labels import (
    LabelForecast,
    count_labels,
    probabilities_in_words,
    scores_for_labels,
)
from lessonlib.reports.parts import Item
from lessonlib.reports.remedies import format_error

MOST_EXPLAINED = 12
FLATTERED = (
    "⚠ These same rows helped to choose the model, which flatters this score and the p-values. "
    "Only new rows can test it cleanly."
)


class Forecast(NamedTuple):
    """For two labels it is a probability. `extrapolation` says why it is one, or is empty."""

    value: float
    low: float
    high: float
    extrapolation: str


# The rows


def doubts(result: TableFit) -> Iterator[str]:
    """What must be settled before the fit means anything."""
    for name, codes in result.codes.items():
        column = result.rows.complete[name]
        for code in codes:
            value, low, high = (format_value(v, "number", 5) for v in (code.value, *code[2:]))
            first = name_row(column.index, np.argmax(column == code.value))
            where = f"{code.rows:,} rows, starting at {first}" if code.rows > 1 else first
            yield (
                f"⚠ {name} is {value} in {where}, and otherwise lies from {low} to {high}. That "
                "looks like a code for missing, or a slip. Settle it before you read on: take the "
                f"remedy or, if the value is real, pass missing={ {name: []}!r}."
            )
    if (repeats := result.rows.repeats) and result.rows.copies is not None:
        is_repeat = pd.Index(result.rows.copies).duplicated()
        first = name_row(result.rows.complete.index, np.argmax(is_repeat))
        yield (
            f"⚠ {repeats:,} of the rows {'repeat' if repeats > 1 else 'repeats'} an earlier one "
            f"exactly, starting at {first}. Copies make a fit look surer than it is. Take the "
            'remedy or, if they really are separate cases, pass repeats="keep".'
        )


def notes_on_rows(result: TableFit) -> Iterator[str]:
    rows, target = result.rows, result.formula.target
    if rows.dated_by is not None:
        yield (
            f"The rows have dates, in {rows.dated_by}, so they are taken in time order, and the "
            "model is tested on the latest. If the dates are not when the rows arose, pass "
            "ordered=False."
        )
    elif (
        result.settings.ordered is None
        and (name := find_dates(result.table, [*result.table])) is not None
    ):
        yield (
            f"{name} holds dates, but the rows are not in its order, so the model is not tested on "
            f"the latest. If it is to forecast, sort the table by {name} first."
        )
    yield from _time_order(rows)
    for name in rows.text_codes:
        yield f"{name} is text, so each of its values is a category, and not a number."
    for name in result.formula.features:
        if parents := [str(parent) for parent in result.made_from(name)]:
            yield f"{name} follows from {format_list(parents)}, so forecasts and effects remake it."
    if rows.has_several_labels:
        yield from count_labels(rows.complete[target])
    elif not result.codes and (stray := [*_nearly_two_valued(rows.complete[target])]):
        yield from stray
    elif labels := [str(label) for label in sorted(rows.possible_labels)]:
        yield (
            f"⚠ {target} is always {format_list(labels, 'or')}, so these may be labels and not "
            "amounts. If so, a prediction between them means nothing: pass "
            f"formula={str(result.formula.with_labels())!r}, or model one label against the rest, "
            f"as with positive={rows.possible_labels[0]!r}."
        )


def _time_order(rows: Rows) -> Iterator[str]:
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


def _nearly_two_valued(target: pd.Series[Any]) -> Iterator[str]:
    """A stray 2 among zeros and ones turns a logistic fit into a linear one."""
    if target.head(1000).nunique() > 5:
        return
    counts = target.value_counts()
    common, others = counts.index[:2], target[target.isin(strays_from_two(counts))]
    if len(others):
        yield (
            f"⚠ {target.name} is {common[0]} or {common[1]} in all but {len(others):,} of the "
            f"rows: {name_row(others.index, 0)} is {others.iloc[0]}. If that is a slip or a code "
            "for missing, correct it, and the fit will be logistic."
        )


def rows_left_out(rows: Rows) -> str:
    gaps = "; ".join(f"{name}: {count:,}" for name, count in rows.missing.items())
    lost = f"{rows.incomplete:,} of the {rows.total:,} rows were left out for missing values"
    reasons = [f"{lost} ({gaps})."] if gaps else []
    if rows.dropped_repeats:
        reasons.append(f"Rows that repeat an earlier one were left out ({rows.dropped_repeats:,}).")
    if not reasons:
        return f"All {rows.total:,} rows were used."
    return " ".join([*reasons, f"That leaves {len(rows.complete):,}."])


# The fit


def penalty_in_words(result: TableFit) -> list[str]:
    if not (ridge := result.settings.ridge):
        return []
    return [
        f"⚠ The fit has a penalty (ridge={ridge:g}), which pulls each coefficient towards zero. So "
        "how sure it is depends on the penalty as well as the data, and there are no intervals or "
        "p-values. Judge it by the held-out score."
    ]


def effects_in_words(effects: list[Effect]) -> list[str]:
    lines = []
    for effect in effects[:MOST_EXPLAINED]:
        test = effect.test
        parts = "coefficients" if effect.fit.theta.ndim > 1 else "terms"
        joint = f" One test of its {test.df} {parts} gives {describe_test(test)}."
        is_tested = test.df > 1 and not np.isnan(test.p_value)
        lines.append(explain_effect(effect) + (joint if is_tested else ""))
    if unsure := [effect.encoding.name for effect in effects if effect.test.p_value > 0.05]:
        names = ", ".join(unsure[:MOST_EXPLAINED]) + (", …" if len(unsure) > MOST_EXPLAINED else "")
        lines.append(f"The data cannot tell these from no effect (p > 0.05): {names}.")
    return lines


def confusion_table(sorting: Classification, classes: tuple[Any, ...]) -> pd.DataFrame:
    cells = [[f"{count:,}" for count in row] for row in sorting.confusion_matrix]
    actual, predicted = ([f"{way} {label}" for label in classes] for way in ("really", "predicted"))
    return pd.DataFrame(cells, actual, predicted)


def sorting_in_words(sorting: Classification, target: Hashable, label: object) -> str:
    _, false_alarms, missed, found, auc = sorting
    if not found + missed:
        return f"None of these rows has {target} = {label}."
    text = (
        f"At a threshold of {THRESHOLD}, it finds {found:,} of the {found + missed:,} rows where "
        f"{target} is {label} (recall {sorting.recall:.0%}), and misses {missed:,}, or "
        f"{1 - sorting.recall:.0%}."
    )
    if flagged := found + false_alarms:
        text += f" Of the {flagged:,} that it flags, {sorting.precision:.0%} are right (precision)."
    return text if np.isnan(auc) else f"{text} Its AUC is {auc:.4f}."


# The held-out score


def score_in_words(result: TableFit) -> list[Item]:
    score, rows, grouping = result.held_out, result.rows, result.settings.groups
    if isinstance(score, str):
        return [f"There is no score, as part of the rows could not be fitted and tested. {score}"]
    is_by_time = rows.ordered and grouping is None
    how, rest = ("the first ", "later ones") if is_by_time else ("a random ", "others")
    if grouping is not None:
        how, rest = "", f"others, with no {grouping} on both sides"
    lines: list[Item] = [
        f"Fitted again to {how}{score.trained:,} rows, and tested on {score.tested:,} {rest}."
    ]
    if rows.copies is not None:
        lines.append("Each row was kept on the same side as its copies.")
    if score.skipped:
        lines.append(f"It cannot predict {score.skipped:,} more, whose categories it never saw.")
    if score.classification is None:
        error = format_error(score)
        unit = f", in the units of {result.formula.target} itself" if result.model.transform else ""
        baseline = format_estimate(score.baseline)
        lines.append(f"Its RMSE is {error}{unit}. Always predicting the mean gives {baseline}.")
    elif isinstance(score.classification, Confusion):
        lines += scores_for_labels(score, score.classification)
    else:
        label = result.model.fit._observed.classes[1]
        lines += [
            f"Its log loss is {score.error:.3f}, and it labels {score.accuracy:.0%} correctly. "
            f"Always predicting the overall share gives {score.baseline:.3f}, and "
            f"{score.baseline_accuracy:.0%}.",
            sorting_in_words(score.classification, result.formula.target, label),
        ]
    if isinstance(score.classification, Classification) and (score.rarer or 0) < FEW_OF_A_LABEL:
        lines.append(
            f"⚠ Only {score.rarer} of those rows had the rarer label, so this says little."
        )
    elif score.error >= score.baseline:
        lines.append("So on these rows the features did not help.")
    return lines


# The forecast


def forecast_in_words(
    result: TableFit,
    new: Mapping[Hashable, Any],
    forecast: Forecast | LabelForecast,
    unset: list[Hashable],
) -> list[Item]:
    target, extrapolation = result.formula.target, forecast.extrapolation
    case = "; ".join(f"{name} = {_shown(value)}" for name, value in new.items())
    lines: list[Item] = (
        probabilities_in_words(target, case, forecast)
        if isinstance(forecast, LabelForecast)
        else [f"With {case}, {_value_in_words(result, forecast)}."]
    )
    if names := [str(name) for name in unset[:MOST_EXPLAINED]]:
        listed = format_list([*names, "others"] if len(unset) > len(names) else names, "or")
        lines.append(f"No value was given for {listed}, so a typical one is used.")
    if result.model.transform:
        lines.append(
            "That is a median, and not a mean, since it was turned back from "
            f"{result.model.fit.target}: half of such cases should lie on each side."
        )
    lines.append(
        f"⚠ Extrapolation: {extrapolation}" if extrapolation else "This is within the data."
    )
    if forecast.low < 0 and result.rows.complete[target].astype(float).min() >= 0:
        lines.append("⚠ It reaches below zero, and the data never does. Lesson 13 has a remedy.")
    if result.has_doubtful_rows:
        lines.append("⚠ Do not use this until the doubt about the rows is settled.")
    if broken := sorted(PLAIN_NAMES.get(name, name) for name in result.diagnosis.violations):
        lines.append(f"⚠ The interval assumes {format_list(broken)}, which the diagnosis rejects.")
    return lines


def _value_in_words(result: TableFit, forecast: Forecast) -> str:
    target, numbers = result.formula.target, forecast[:3]
    # Two digits of the margin are all that mean anything.
    margins = [gap for gap in np.abs(np.subtract(numbers[1:], numbers[0])) if np.isfinite(gap)]
    margin = max(np.mean(margins or [0]), 1e-6 * np.nan_to_num(abs(numbers[0])), 1e-9)
    places = 1 - int(np.floor(np.log10(margin)))
    value, low, high = (
        f"{round(n, places):z,.{max(places, 0) if any(numbers) else 0}f}".replace("inf", "∞")
        for n in numbers
    )
    if not result.rows.has_labels:
        return f"expect {target} of {value}. The 95% prediction interval is {low} to {high}"
    chance = f"the probability that {target} is {result.model.fit._observed.classes[1]}"
    if result.settings.ridge:
        return f"{chance} is {format_probability(forecast.value, 1)}"
    return f"{chance} is {value}. Its 95% confidence interval is {low} to {high}"


def _shown(value: object) -> str:
    return format_value(value, "number", 7) if isinstance(value, float) else str(plain_value(value))
