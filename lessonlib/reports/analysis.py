"""The analysis that `analyse` returns."""

from collections.abc import Hashable, Iterable, Mapping
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from html import escape
from itertools import pairwise
from typing import Any, Literal, cast

import numpy as np
import pandas as pd

from lessonlib.data.formula import require_column
from lessonlib.data.inputs import read_like
from lessonlib.formatting import format_list
from lessonlib.kernel import variable_holding
from lessonlib.models.analysis import TableFit
from lessonlib.models.classification import Classification, Confusion, classify, confuse
from lessonlib.models.effects import Effect, free_columns
from lessonlib.models.holdout import HeldOut
from lessonlib.models.remedies import Trial, find_remedies
from lessonlib.models.settings import Settings, choose_formula
from lessonlib.reports import analysis_wording as words
from lessonlib.reports.analysis_code import as_code
from lessonlib.reports.analysis_wording import Forecast
from lessonlib.reports.diagnosis import Report
from lessonlib.reports.diagnosis.layout import wrap
from lessonlib.reports.fit import LinearFit, LogisticFit, SoftmaxFit, described
from lessonlib.reports.labels import LabelForecast, forecast_labels
from lessonlib.reports.parts import Item, Shown, part_as_html, part_as_text
from lessonlib.reports.remedies import describe_change, describe_outcome, what_remains, why_offered
lazy from lessonlib.plots.panel import Panel
lazy from lessonlib.plots.picture import Bundle
lazy from lessonlib.reports.effect_plots import draw_effects

MOST_COEFFICIENTS_SHOWN = 40  # for several labels, each of which has a whole set


@dataclass(frozen=True, eq=False, repr=False)
class Remedy:
    """A change that has been tried, and helps."""

    _analysis: Analysis
    _trial: Trial

    @property
    def description(self) -> str:
        return describe_change(self._analysis._result, self._trial.result)

    @property
    def outcome(self) -> str:
        """What it does, as before and after."""
        outcome = describe_outcome(self._analysis._result, self._trial.result)
        return f"{why_offered(self._trial)} {outcome}".strip()

    def apply(self) -> Analysis:
        """A new analysis. The old one is left as it was."""
        return self._analysis._followed_by(self._trial.result)

    def __repr__(self) -> str:
        return f"{wrap(self.description)}\n{wrap(self.outcome)}"


class Analysis:
    """`new` is the case to forecast, with a value for every feature."""

    def __init__(
        self, result: TableFit, given: Mapping[Any, Any], previous: Analysis | None, source: str
    ) -> None:
        self._result, self._previous = result, previous
        self._source = source  # the table's name in code
        self._forecast_for(given)

    def _forecast_for(self, given: Mapping[Any, Any]) -> None:
        if not isinstance(given, Mapping):
            raise TypeError(
                "new is one case, as a dict by column. For a table of new rows, use the "
                "analysis's fit.predict or, for probabilities, fit.predict_proba."
            )
        for name in given:
            require_column(name, self._result.formula.features, "feature")
        self._given, self.new = dict(given), self._result.case(given)
        row, model = pd.DataFrame([self.new]), self._result.model
        value, bounds = model.predict(row)[0], model.interval(row)[0]
        if not np.isfinite(value).all():
            raise ValueError(
                f"There is no prediction: for {self.new}, the fit gives a value of "
                f"{self.fit.target} that no value of {self.target} has."
            )
        reasons = [*self.fit.extrapolation(row), *self._disagreements(row)]
        warning = " ".join(filter(None, reasons))
        self.forecast: Forecast | LabelForecast = (
            forecast_labels(self.fit.classes, value, bounds, warning)
            if isinstance(self.fit, SoftmaxFit)
            else Forecast(float(value), float(bounds[0]), float(bounds[1]), warning)
        )

    def _disagreements(self, row: pd.DataFrame) -> Iterable[str]:
        columns, features = self._result.columns, self._result.formula.features
        for recipe in columns.recipes:
            if not recipe.agrees(read_like(row, columns.original).inputs):
                name = features[recipe.column]
                parents = format_list([str(each) for each in self._result.made_from(name)])
                yield f"In the data {name} follows from {parents}, and would not have this value."

    @property
    def target(self) -> Hashable:
        return self._result.formula.target

    @property
    def formula(self) -> str:
        return str(self._result.formula)

    @property
    def ordered(self) -> bool:
        return self._result.rows.ordered

    @property
    def rows_in_table(self) -> int:
        return self._result.rows.total

    @property
    def rows_used(self) -> int:
        return len(self._result.rows.complete)

    @property
    def missing(self) -> Mapping[Hashable, int]:
        """Each column's count of gaps."""
        return self._result.rows.missing

    @property
    def notes(self) -> tuple[str, ...]:
        """What was done to the rows, or is doubtful about them."""
        from_reading = self._result.table.attrs.get("notes", ())
        return (*words.doubts(self._result), *from_reading, *words.notes_on_rows(self._result))

    @cached_property
    def fit(self) -> LinearFit | LogisticFit | SoftmaxFit:
        return described(self._result.model.fit)

    @cached_property
    def effects(self) -> dict[Hashable, Effect]:
        """One for each feature that was not made by hand from others."""
        features = self._result.formula.features
        return {features[j]: Effect(self.fit, j) for j in free_columns(self._result.columns)}

    @property
    def classification(self) -> Classification | Confusion | None:
        """For labels, how well the fitted rows are sorted."""
        fit, y = self.fit, self.fit._observed.y
        if isinstance(fit, SoftmaxFit):
            return confuse(y, fit.fitted, fit.classes)
        return classify(y, fit.fitted) if isinstance(fit, LogisticFit) else None

    @property
    def report(self) -> Report:
        return Report(**vars(self._result.diagnosis), has_remedies=True)

    @property
    def held_out(self) -> HeldOut | str:
        """Where there is no score, it is the reason."""
        return self._result.held_out

    @property
    def remedies(self) -> list[Remedy]:
        """Best first. It is empty when there is nothing to mend, or nothing that would."""
        return [Remedy(self, trial) for trial in self._trials if self._can_forecast(trial.result)]

    def _can_forecast(self, result: TableFit) -> bool:
        """A log is no use to someone who wants a forecast at zero."""
        try:
            return bool(np.isfinite(result.model.predict(pd.DataFrame([self.new]))).all())
        except ValueError:
            return False

    @cached_property
    def _trials(self) -> list[Trial]:
        return find_remedies(self._result)

    @property
    def code(self) -> str:
        """A cell that brings back this report, given the table."""
        return self._code(self._source)

    def at(self, new: Mapping[Any, Any]) -> Analysis:
        """The same, forecasting for these values. Any feature that is left out keeps its own."""
        is_stale = {name for name in self._given if new.keys() & self._result.made_from(name)}
        moved = copy(self)
        moved._forecast_for({k: v for k, v in self._given.items() if k not in is_stale} | dict(new))
        return moved

    def revise(self, **changes: Any) -> Analysis:
        """A new analysis, one step on. The changes are keywords of `analyse`, such as `formula`."""
        return self._followed_by(self._result.changed(**changes))

    def undo(self) -> Analysis:
        """The analysis before the last remedy or revision."""
        if self._previous is None:
            raise ValueError("There is nothing to undo: no remedy or revision has been applied.")
        return self._previous.at(self._given_for(self._previous._result))

    def _followed_by(self, result: TableFit) -> Analysis:
        return Analysis(result, self._given_for(result), self, self._source)

    def _given_for(self, result: TableFit) -> dict[Hashable, Any]:
        return {k: v for k, v in self._given.items() if k in result.formula.features}

    @property
    def _history(self) -> list[TableFit]:
        return [*(self._previous._history if self._previous else []), self._result]

    @property
    def _to_be_given(self) -> list[Hashable]:
        """Each feature, unless it can always be worked out from the others."""
        made = {recipe.column for recipe in self._result.columns.recipes if not recipe.is_traced}
        return [name for j, name in enumerate(self._result.formula.features) if j not in made]

    def _code(self, source: str) -> str:
        return as_code(source, [each.settings for each in self._history], self._given)

    # The report

    def __repr__(self) -> str:
        parts = self._findings(drawn=False) | self._advice() | self._scores() | self._prediction()
        return "\n\n".join(part_as_text(*part) for part in parts.items())

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        return {"text/html": self._as_html(self._source), "text/plain": repr(self)}, {}

    def _as_html(self, source: str) -> str:
        rest = self._advice() | self._scores() | self._prediction() | self._listing(source)
        return self._findings_html + as_html(rest)

    @cached_property
    def _findings_html(self) -> str:
        return as_html(self._findings(drawn=True))

    def _findings(self, *, drawn: bool) -> dict[str, list[Item]]:
        fit, report, effects = self.fit, self.report, [*self.effects.values()]
        table: Item = fit._shown_table()
        if isinstance(fit, SoftmaxFit) and fit.theta.size > MOST_COEFFICIENTS_SHOWN:
            table = (
                f"To see the {fit.theta.size:,} coefficients, call .fit.table() on this analysis."
            )
        fitting = [table, *fit._notes(), *words.penalty_in_words(self._result)]
        fitting += words.effects_in_words(effects)
        if drawn:
            picture = cast(Panel, draw_effects(effects)[0])._repr_mimebundle_()[0]["text/html"]
            fitting.append(Shown("", picture))
        if isinstance(sorting := self.classification, Confusion):
            counts = sorting.confusion_matrix
            fitting.append(
                f"Of the {counts.sum():,} rows that it was fitted to, it labels {counts.trace():,} "
                "correctly. The held-out score is the fairer test."
            )
        elif sorting:
            classes = fit._observed.classes
            fitting.append(words.sorting_in_words(sorting, self.target, classes[1]))
            fitting.append(words.confusion_table(sorting, classes))
        diagnosis = report._repr_mimebundle_()[0]["text/html"] if drawn else ""
        return {
            "The rows": [*self.notes, words.rows_left_out(self._result.rows)],
            "The fit": fitting,
            "The diagnosis": [Shown(repr(report), diagnosis)],
        }

    def _steps(self) -> dict[str, list[Item]]:
        steps: list[Item] = [
            f"{number}. {describe_change(*pair)} {describe_outcome(*pair)}"
            for number, pair in enumerate(pairwise(self._history), 1)
        ]
        return {"The steps so far": [*steps, f"The model is now {self.formula}"]} if steps else {}

    def _advice(self) -> dict[str, list[Item]]:
        offers = [
            f"[{place}] {remedy.description} {remedy.outcome}"
            for place, remedy in enumerate(self.remedies)
        ]
        how = [
            "Each has been tried. To take the first, call .remedies[0].apply() on this analysis."
        ]
        remaining = what_remains(self._result, self._trials)
        return self._steps() | {"The remedies": [*remaining, *offers, *(how if offers else [])]}

    def _scores(self) -> dict[str, list[Item]]:
        models = {(each.formula, each.settings.spread) for each in self._history}
        caveat = [words.FLATTERED] if len(models) > 1 else []
        return {"The held-out score": [*words.score_in_words(self._result), *caveat]}

    def _prediction(self) -> dict[str, list[Item]]:
        unset = [name for name in self.effects if name not in self._given] if self._given else []
        return {
            "The forecast": [*words.forecast_in_words(self._result, self.new, self.forecast, unset)]
        }

    def _listing(self, source: str) -> dict[str, list[Item]]:
        code = f'<pre style="margin:0;white-space:pre-wrap">{escape(self._code(source))}</pre>'
        return {"The same in code": [Shown("", code)]}


def as_html(parts: Mapping[str, list[Item]]) -> str:
    return "".join(part_as_html(*part) for part in parts.items())


def analyse(
    table: pd.DataFrame,
    target: Hashable = None,
    features: Iterable[Hashable] | str | None = None,
    *,
    formula: str | None = None,
    new: Mapping[Any, Any] | None = None,
    ordered: bool | None = None,
    errors: Literal["classical", "robust"] = "classical",
    groups: Hashable = None,
    spread: Iterable[Hashable] | str = (),
    positive: Any = None,
    missing: Mapping[Any, Any] | None = None,
    repeats: Literal["drop", "keep"] | None = None,
    ridge: float = 0,
) -> Analysis:
    """Fit, diagnose and score a model of one column, and forecast for the values in `new`.

    Give a target and features, or a formula such as "log(price) ~ area + I(area**2) + district".
    A target with two values gets logistic regression, and one with 3 to 20 labels gets softmax
    regression. To read numbers as labels, write "C(y) ~ x". Rows with a gap in a chosen column are
    left out. Any feature that `new` lacks takes a typical value.

    ordered: whether the rows are in time order. By default they are if they have dates.
    errors: "robust" for standard errors that do not assume equal variance.
    groups: a column, such as "firm", by which to cluster the errors and to hold rows out.
    spread: features along which to estimate the noise's SD, and so weight the rows.
    positive: the label to model, against any others.
    missing: codes that mean missing, by column, as in {"income": [-999]}.
    repeats: whether to "drop" or "keep" rows that are exact copies of others.
    ridge: for labels, a penalty on the standardised terms, which separated classes need.
    """
    chosen = choose_formula(table, target, features, formula)
    settings = Settings(
        chosen, ordered, errors, groups, positive=positive, repeats=repeats, ridge=ridge
    )
    result = TableFit.of(table.copy(), settings.changed(spread=spread, missing=missing))
    return Analysis(result, {} if new is None else new, None, variable_holding(table))
