"""An analysis as a few lines of code, which go on working as the table grows."""

from datetime import date, timedelta
from typing import TYPE_CHECKING, Any

import numpy as np

from lessonlib.models import LinearFit

if TYPE_CHECKING:
    from lessonlib.reports.analysis import Analysis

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


def code(analysis: "Analysis") -> str:
    is_linear, ordered = isinstance(analysis.fit, LinearFit), analysis.report.ordered
    new = {name: plain_value(value) for name, value in analysis.new.items()}
    forecast = "predict(new), fit.prediction" if is_linear else "predict_proba(new), fit.confidence"
    lines = [
        f"target, features = {analysis.target!r}, {list(new)!r}",
        f"rows = table[[*features, target]].dropna(){analysis._steps}",
        f"fit = ll.fit_{'linear' if is_linear else 'logistic'}(rows[features], rows[target])",
        f"report = ll.diagnose(fit{', ordered=True' * ordered})",
        f"new = {new!r}",
        f"forecast = fit.{forecast}_interval(new)",
        'print(fit, report, forecast, fit.extrapolation(new), sep="\\n\\n")',
    ]
    if not isinstance(analysis.held_out, str):
        lines += [
            "",
            *["rows = rows.sample(frac=1, random_state=0)"] * (not ordered),
            "cut = len(rows) * 3 // 4",
            "train, test = rows.iloc[:cut], rows.iloc[cut:]",
            *_SKIP_NEW_CATEGORIES * bool(analysis.held_out.skipped),
            *(_LINEAR_SCORES if is_linear else _LOGISTIC_SCORES),
            'print("held out:", error, "against", baseline)',
        ]
    return "\n".join(lines)


def plain_value(value: Any) -> Any:
    """A value whose repr needs no import."""
    if isinstance(value, date | timedelta):
        return str(value).removesuffix(" 00:00:00")
    return value.item() if isinstance(value, np.generic) else value
