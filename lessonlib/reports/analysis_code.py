"""An analysis as a few lines of code, which go on working as the table grows."""

from datetime import date, timedelta
from typing import Any

import numpy as np

from lessonlib.models import LinearFit
from lessonlib.models.analysis import TableFit
from lessonlib.models.rows import Rows

_SKIP_NEW_CATEGORIES = [
    'for name in train[features].select_dtypes(["str", "category"]):',
    "    test = test[test[name].isin(train[name])]",
]
_LINEAR_SCORES = [
    "early = ll.fit_linear(train[features], train[target])",
    "error = ll.maths.rmse(test[target], early.predict(test))",
    "baseline = ll.maths.rmse(test[target], train[target].mean())",
]
_LOGISTIC_SCORES = [
    "early, yes = ll.fit_logistic(train[features], train[target]), fit.classes[1]",
    "error = ll.maths.log_loss(test[target] == yes, early.predict_proba(test))",
    "baseline = ll.maths.log_loss(test[target] == yes, (train[target] == yes).mean())",
]


def as_code(analysis: TableFit) -> str:
    is_linear, ordered = isinstance(analysis.fit, LinearFit), analysis.ordered
    new = {name: plain_value(value) for name, value in analysis.new.items()}
    forecast = "predict(new), fit.prediction" if is_linear else "predict_proba(new), fit.confidence"
    lines = [
        f"target, features = {analysis.target!r}, {list(new)!r}",
        f"rows = table[[*features, target]].dropna(){_steps(analysis.rows)}",
        f"fit = ll.fit_{'linear' if is_linear else 'logistic'}(rows[features], rows[target])",
        f"report = ll.diagnose(fit{', ordered=True' if ordered else ''})",
        f"new = {new!r}",
        f"forecast = fit.{forecast}_interval(new)",
        'print(fit, report, forecast, fit.extrapolation(new), sep="\\n\\n")',
    ]
    if not isinstance(analysis.held_out, str):
        lines += [
            "",
            *([] if ordered else ["rows = rows.sample(frac=1, random_state=0)"]),
            "cut = len(rows) * 3 // 4",
            "train, test = rows.iloc[:cut], rows.iloc[cut:]",
            *(_SKIP_NEW_CATEGORIES if analysis.held_out.skipped else []),
            *(_LINEAR_SCORES if is_linear else _LOGISTIC_SCORES),
            'print("held out:", error, "against", baseline)',
        ]
    return "\n".join(lines)


def _steps(rows: Rows) -> str:
    """What was done to the rows once those with gaps were dropped."""
    match rows.time_order:
        case ("reversed", _):
            ordering = ".iloc[::-1]"
        case ("sorted", name):
            ordering = f'.sort_values({name!r}, kind="stable")'
        case _:
            ordering = ""
    return ordering + "".join(f".astype({ {name: 'category'}!r})" for name in rows.codes)


def plain_value(value: Any) -> Any:
    """A value whose repr needs no import."""
    if isinstance(value, date | timedelta):
        return str(value).removesuffix(" 00:00:00")
    return value.item() if isinstance(value, np.generic) else value
