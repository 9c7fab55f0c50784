"""Lesson 11's explorer of the threshold."""

import numpy as np
import pandas as pd

from lessonlib.explore.inputs import OptionalData, require_variety
from lessonlib.explore.logistic import class_names, read_tumours
from lessonlib.explore.parts import STICK, THIN, label
from lessonlib.explore.scales import evenly
from lessonlib.explore.words import counted
from lessonlib.formatting import format_fixed
from lessonlib.maths import Array
from lessonlib.plots import style
from lessonlib.widgets import Drag, Explorer, Line, Marker, Scene, Shape, Slider, Words, board
lazy from lessonlib.models import fit_logistic

_CELLS = [["TP", "FN"], ["FP", "TN"]]


def threshold(X: OptionalData = None, y: OptionalData = None) -> Explorer:
    """Fit half of the rows, then move the threshold and count hits and misses on the others."""
    observed = read_tumours(X, y, "mean radius", "mean texture", width=None)
    require_variety(observed, 10)
    features, labels, (no, yes) = observed.features.values, observed.y, class_names(observed)
    train, test = np.array_split(np.random.default_rng(11).permutation(len(labels)), 2)
    if np.ptp(labels[train]) == 0 or np.ptp(labels[test]) == 0:
        raise ValueError("One label is too rare: it must occur in each random half of the rows.")
    table = pd.DataFrame(features, columns=observed.features.names)
    p = fit_logistic(table.iloc[train], labels[train]).predict_proba(table.iloc[test])
    groups = [np.sort(p[labels[test] == value]) for value in (1, 0)]
    sizes = np.array([len(group) for group in groups])

    def alarms(at: float | Array) -> Array:
        """How many real cases, and how many others, reach this threshold."""
        return np.array([len(group) - group.searchsorted(at) for group in groups])

    def stage() -> Scene:
        first, second, third = board("abc", widths=[1.35, 1, 1])
        edges = evenly(0, 1, 0.05)
        for group, name, styling, side in zip(
            groups, [yes, no], style.POINT_STYLES[1::-1], [1, -1], strict=True
        ):
            tally = side * np.histogram(group, edges)[0]
            first.bar(edges[:-1], tally, 0.047, align="edge", color=styling["color"], label=name)
        label(
            first,
            "Held-out rows, by probability",
            "predicted probability",
            "rows",
            xlim=(-0.02, 1.02),
        )
        first.yaxis.set_major_formatter(lambda count, _: f"{abs(count):,g}")
        label(second, "The confusion matrix", "we said", "", xlim=(0, 2), ylim=(2, 0))
        second.set_xticks([0.5, 1.5], ["alarm", "all clear"])
        second.set_yticks(
            [0.5, 1.5], [yes[:18], no[:18]], rotation=90, va="center", parse_math=False
        )
        second.plot([1, 1, np.nan, 0, 2], [0, 2, np.nan, 1, 1], **THIN)
        view = {"xlim": (-0.04, 1.04), "ylim": (-0.04, 1.04)}
        label(third, "The ROC curve", "false alarms (share)", "recall (share)", **view)
        recalls, false_alarms = alarms(np.r_[np.unique(p), np.inf]) / sizes[:, np.newaxis]
        third.plot(false_alarms, recalls, color=style.GREEN)
        third.plot([0, 1], [0, 1], linestyle=":", label="guessing", **THIN)
        zone = Shape(first, "zone", style.GREY, alpha=0.15, label="alarm")
        cursor, now = Line(first, "cursor", **STICK), Marker(third, "now", label="this threshold")
        boxes = [
            Shape(second, name, styling["color"], alpha=0.4)
            for name, styling in zip(["real", "others"], style.POINT_STYLES[1::-1], strict=True)
        ]
        words = {
            name: Words(second, name, 0.25 + column / 2, 0.75 - row / 2, fontsize=13)
            for row, names in enumerate(_CELLS)
            for column, name in enumerate(names)
        }

        def move(threshold: float) -> str:
            tp, fp = raised = alarms(threshold)
            matrix = np.column_stack([raised, sizes - raised])
            cursor.show(threshold, first.get_ylim())
            zone.show_boxes(threshold, 1.02, *first.get_ylim())
            now.show(fp / sizes[1], tp / sizes[0])
            for row, (box, tally) in enumerate(zip(boxes, matrix, strict=True)):
                half, middles = 0.48 * np.sqrt(tally / sizes.max()), np.array([0.5, 1.5])
                box.show_boxes(middles - half, middles + half, row + 0.5 - half, row + 0.5 + half)
            for word, (name, count) in zip(
                words.values(), zip(words, matrix.ravel(), strict=True), strict=True
            ):
                word.show(f"{name}\n{count:,}")
            precision = (
                f"{tp:,} / {tp + fp:,} = {format_fixed(tp / (tp + fp))}" if tp + fp else "undefined"
            )
            return (
                f"At a threshold of {threshold:g}, we catch {tp:,} of the {sizes[0]:,} real cases "
                f"and miss {sizes[0] - tp:,}, with {counted(fp, 'false alarm')}. Recall is {tp:,} "
                f"/ {sizes[0]:,} = {format_fixed(tp / sizes[0])}, and precision is {precision}."
            )

        return Scene(first, move, drag=Drag(first, "threshold"))

    stops = evenly(0, 1, 0.01)
    slider = Slider("threshold", stops, 0.5, format=".2f", wide=True, named=stops)
    return Explorer(stage, threshold=slider)
