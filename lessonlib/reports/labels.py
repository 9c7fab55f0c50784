"""What an analysis says of a target with several labels."""

from collections.abc import Hashable, Iterator
from html import escape
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lessonlib.formatting import format_list
from lessonlib.models.classification import Confusion
from lessonlib.models.holdout import HeldOut
from lessonlib.models.labels import FEW_OF_A_LABEL
from lessonlib.reports.effects import format_probability, format_share
from lessonlib.reports.parts import Item, Shown


class LabelForecast(NamedTuple):
    """`label` is the likeliest, and `value`, `low` and `high` are its probability and interval.

    `probabilities` and `intervals` have those of every label.
    """

    value: float
    low: float
    high: float
    extrapolation: str
    label: Any
    probabilities: dict[Any, float]
    intervals: dict[Any, tuple[float, float]]


def forecast_labels(
    classes: tuple[Any, ...], p: np.ndarray, bounds: np.ndarray, extrapolation: str
) -> LabelForecast:
    probabilities = dict(zip(classes, p.tolist(), strict=True))
    intervals = dict(zip(classes, map(tuple, bounds.tolist()), strict=True))
    best = classes[p.argmax()]
    low, high = intervals[best]
    return LabelForecast(
        probabilities[best], low, high, extrapolation, best, probabilities, intervals
    )


def count_labels(target: pd.Series[Any]) -> Iterator[str]:
    counts = target.value_counts(sort=False)
    listed = format_list([f"{label} ({count:,})" for label, count in counts.items()])
    yield (
        f"{target.name} has {len(counts)} labels, so the fit is softmax regression, which gives "
        f"each a probability and takes no account of any order among them. By rows: {listed}."
    )
    if rare := [str(label) for label in counts.index[counts < FEW_OF_A_LABEL]]:
        yield (
            f"⚠ Fewer than {FEW_OF_A_LABEL} rows have {format_list(rare, 'or')}, which is too few "
            "to learn from. Merge such a label with another, or leave it out with missing=."
        )


def _mistakes_in_words(confusion: Confusion) -> Iterator[str]:
    counts, labels = confusion.confusion_matrix, confusion.classes
    mistakes = counts - np.diag(counts.diagonal())
    if mistakes.any():
        real, given = np.unravel_index(mistakes.argmax(), mistakes.shape)
        is_tied = np.sum(mistakes == mistakes.max()) > 1
        yield (
            f"{'One of its commonest mistakes' if is_tied else 'Its commonest mistake'} is to take "
            f"{labels[real]} for {labels[given]}, in {mistakes.max():,} of the "
            f"{counts[real].sum():,} such rows."
        )
    is_ignored = counts.any(axis=1) & ~counts.any(axis=0)
    if ignored := [str(labels[k]) for k in np.flatnonzero(is_ignored)]:
        yield f"It never predicts {format_list(ignored, 'or')}."


def _confusion_table(confusion: Confusion) -> Shown:
    """In a notebook, a cell's shade is its share of its row."""
    counts, labels = confusion.confusion_matrix, [*map(str, confusion.classes)]
    found, right = ([*map(format_share, s)] for s in (confusion.recall, confusion.precision))
    cells = [[*(f"{n:,}" for n in row), share] for row, share in zip(counts, found, strict=True)]
    table = pd.DataFrame(
        [*cells, [*right, ""]],
        [*(f"really {label}" for label in labels), "right (precision)"],
        [*(f"predicted {label}" for label in labels), "found (recall)"],
    )
    shares = np.pad(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1), (0, 1))
    lines = ["".join(f"<th>{escape(name)}</th>" for name in ["", *table.columns])]
    for j, (name, *row) in enumerate(table.itertuples()):
        shaded = (_shaded(text, shares[j, k], is_right=j == k) for k, text in enumerate(row))
        lines.append(f"<th>{escape(name)}</th>{''.join(shaded)}")
    head, *body = (f"<tr>{line}</tr>" for line in lines)
    html = (
        f'<table style="margin:6px 0"><thead>{head}</thead><tbody>{"".join(body)}</tbody></table>'
    )
    return Shown(table.to_string(), f'<div style="overflow-x:auto" tabindex="0">{html}</div>')


def _shaded(text: str, share: float, *, is_right: bool) -> str:
    """See-through, so that the text reads in a light theme and a dark one."""
    colour = "0,114,178" if is_right else "213,94,0"
    return f'<td style="background-color:rgba({colour},{0.55 * np.sqrt(share):.2f})">{text}</td>'


def scores_for_labels(score: HeldOut, confusion: Confusion) -> list[Item]:
    counts = confusion.confusion_matrix
    lines: list[Item] = [
        f"Giving each row its likeliest label gets {counts.trace():,} right, or "
        f"{format_share(confusion.accuracy)}. Always guessing the commonest label gets "
        f"{format_share(score.baseline_accuracy or 0)}.",
        f"Its log loss, for which lower is better, is {score.error:.3f}. Always giving each label "
        f"its overall share gets {score.baseline:.3f}.",
        *_mistakes_in_words(confusion),
        _confusion_table(confusion),
    ]
    if unseen := [*map(str, score.unseen_labels)]:
        lines.append(
            f"⚠ None of the rows that it was fitted to has {format_list(unseen, 'or')}. It would "
            "get every such row wrong, so leaving them out flatters the score."
        )
    tested = zip(confusion.classes, counts.sum(axis=1), strict=True)
    if few := [
        f"{label} ({count})"
        for label, count in tested
        if count < FEW_OF_A_LABEL and label not in score.unseen_labels
    ]:
        lines.append(
            f"⚠ So few of those rows had {format_list(few, 'or')} that this says little of them."
        )
    return lines


def probabilities_in_words(target: Hashable, case: str, forecast: LabelForecast) -> list[Item]:
    """The likeliest first."""
    labels = sorted(forecast.probabilities, key=lambda label: -forecast.probabilities[label])
    table = pd.DataFrame(index=[*map(str, labels)])
    table["probability"] = [
        format_probability(forecast.probabilities[label], 1) for label in labels
    ]
    if not np.isnan(forecast.low):
        table["95% confidence interval"] = [
            " to ".join(format_probability(end, 1) for end in forecast.intervals[label])
            for label in labels
        ]
    doubt = " Even so, it is more likely to be one of the others." if forecast.value < 0.5 else ""
    return [f"With {case}, the likeliest {target} is {forecast.label}.{doubt}", table]
