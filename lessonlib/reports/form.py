"""A form for choosing a file, its target and its features, with the analysis below it."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import ipywidgets as w
import pandas as pd

from lessonlib.channel import Bundle, LatestStill
from lessonlib.data.formula import Formula, require_column
from lessonlib.data.tables import UnclearFile
from lessonlib.kernel import (
    HAS_STILL,
    between_cells,
    close_all,
    close_on_rerun,
    starting_folder,
    variable_holding,
)
from lessonlib.models.errors import Separated
from lessonlib.models.labels import MOST_LABELS, UnclearLabels
from lessonlib.reports.analysis import Analysis, analyse, as_html
from lessonlib.reports.parts import part_as_html
from lessonlib.reports.reading import Reading, as_code, keep_upload
from lessonlib.reports.remedies import what_remains

MOST_COLUMNS = 300
EVERY_LABEL = object()  # the choice to read each of a column's numbers as a label
_WRAP = {"flex_flow": "row wrap"}


class Picker:
    """`table` and `analysis` are those on display, or None."""

    def __init__(self) -> None:
        self.table: pd.DataFrame | None = None
        self.analysis: Analysis | None = None
        self._reading: Reading | None = None
        self._stamp: object = None
        self._source = "table"  # the code that gives the table
        self._typed: dict[Hashable, Any] = {}
        self._fields: dict[Hashable, w.Widget] = {}
        self._chosen_order: bool | None = None
        self._answers: dict[str, Any] = {}  # to questions about this target
        self._is_busy = False
        self._stills: list[LatestStill] = []

        self.path = w.Text(
            description="file", placeholder="a path, then Enter", continuous_update=False
        )
        self.upload = w.FileUpload(
            description="or upload", accept=".csv,.tsv,.txt,.data,.xlsx,.xlsm"
        )
        self.target = w.Dropdown(description="target")
        self.label = w.Dropdown(
            description="label", tooltip="The label whose probability is modelled"
        )
        self.ordered = w.Checkbox(description="in time order (ordered=True)", indent=False)
        self.features, self.choices, self.undo = w.Box(layout=_WRAP), w.Box(layout=_WRAP), w.Box()
        self.remedies, self.fields, self.ways_on = w.VBox(), w.VBox(), w.VBox()
        self.problem, self._file, self._findings, self._scores, self._forecast = map(
            _html, [""] * 5
        )
        target = w.Box([self.target, self.label, self.ordered], layout=_WRAP)
        columns = [target, w.Label("Press each feature to use:"), self.features]
        self._columns = w.VBox(columns, layout={"display": "none"})
        top = [w.Box([self.path, self.upload, self.undo], layout=_WRAP), self._file, self._columns]
        below = [self._findings, self.remedies, self._scores, self.fields, self.problem]
        self._box = w.VBox([*top, *below, self.ways_on, self.choices, self._forecast])

        self._when(self.path, self._open_path)
        self.path.on_msg(lambda *_: self._handle(self._reread))  # its only message is for Enter
        self._when(self.upload, self._open_upload)
        self._when(self.target, self._choose_target)
        self._when(self.label, self._choose_label)
        self._when(self.ordered, self._choose_order)

    # Answering the learner

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        """While the form sets its own widgets, it must not answer them."""
        self._is_busy = True
        try:
            yield
        finally:
            self._is_busy = False

    def _when(self, widget: w.Widget, action: Callable[[], None]) -> w.Widget:
        widget.observe(lambda _: None if self._is_busy else self._handle(action), "value")
        return widget

    def _button(self, label: str, action: Callable[[], None], **style: str) -> w.Widget:
        layout = {"width": "fit-content", "max_width": "100%", "height": "auto"}
        return self._when(
            w.ToggleButton(description=label, tooltip=label, layout=layout, **style), action
        )

    @between_cells
    def _handle(self, action: Callable[[], None]) -> None:
        with self._quietly():
            try:
                action()
            except Exception as error:  # raised here, it would reach only a log
                self._forecast.value, self.problem.value = "", _problem(error)
        for still in self._stills:
            still.update(self._still(), {})

    # The file

    def _open_path(self) -> None:
        self.open(Reading(self.path.value.strip().strip("\"'")))

    def _reread(self) -> None:
        """Enter changes no value if the path is the same, though the file may have changed."""
        if self._reading and self._reading.content is None and self._reading.stamp != self._stamp:
            self.open(Reading(self._reading.name))

    def _open_upload(self) -> None:
        for file in self.upload.value:
            name, content = file["name"], bytes(file["content"])
            try:
                path = keep_upload(name, content, starting_folder())
            except OSError as error:
                self.path.value = ""
                warning = f"⚠ It could not be saved beside this notebook ({error.strerror}), so it "
                self.open(
                    Reading(name, content),
                    f"{warning}lasts only until the kernel stops.",
                )
            else:
                self.path.value = path.name if path.parent == Path.cwd() else str(path)
                self.open(Reading(self.path.value), "It is kept beside this notebook.")

    def open(self, source: pd.DataFrame | Reading, remark: str = "") -> None:
        """Offer the columns of a table, or of a file, or else the ways to read that file."""
        self._clear()
        self.table, self._columns.layout.display, self._answers = None, "none", {}
        for box in self.choices, self.undo:
            _replace_children(box, [])
        if isinstance(source, Reading):
            self._file.value = part_as_html("", [f"File: {source.name}. {remark}".strip()])
            self._reading, self._stamp, self._source = source, source.stamp, source.code
            source = self._read(source, remark)
        else:
            self._reading, self._source = None, variable_holding(source)
        if len(source.columns) > MOST_COLUMNS:
            raise ValueError(f"The form has room for {MOST_COLUMNS} columns. Use ll.analyse.")
        self.table, self._columns.layout.display = source, None
        options = tuple((str(name), name) for name in source.columns)
        if options == self.target.options:  # a corrected file keeps the choices made for it
            self._offer_labels()
            return self._analyse()
        self._typed, self._chosen_order, self.ordered.value = {}, None, False
        self.target.options, self.target.index = options, len(options) - 1
        buttons = [self._button(name, self._choose_features) for name, _ in options]
        _replace_children(self.features, buttons)
        self._choose_target()

    def _read(self, reading: Reading, remark: str) -> pd.DataFrame:
        def opener(label: str, choice: Reading) -> w.Widget:
            return self._button(label, partial(self.open, choice, remark))

        if reading.arguments:
            self.undo.children = [opener("undo my answers", Reading(reading.name, reading.content))]
        try:
            return reading.table()
        except UnclearFile as unclear:
            answers = [opener(as_code(each), reading.choosing(each)) for each in unclear.choices]
            for button in answers:
                button.style.font_family = "monospace"  # in which "." is easier to tell from ","
            self.choices.children = [w.Label("Press your answer:"), *answers]
            raise

    # The model

    @property
    def _buttons(self) -> dict[Hashable, w.Widget]:
        names = (name for _, name in self.target.options)
        return dict(zip(names, self.features.children, strict=True))

    def _choose_target(self) -> None:
        self.label.options, self._answers = [], {}
        self._offer_labels()
        self._analyse()

    def _offer_labels(self) -> None:
        assert self.table is not None
        column, chosen = self.table[self.target.value], self.label.value
        labels = column.dropna().drop_duplicates().head(MOST_LABELS + 1).tolist()
        options = (
            [(str(each), each) for each in sorted(labels, key=str)]
            if len(labels) <= MOST_LABELS
            else []
        )
        wholes: list[tuple[str, object]] = [("all of them", None)]
        is_numbers = pd.to_numeric(pd.Series(labels, dtype=object), errors="coerce").notna()
        if is_numbers.mean() > 0.5 and not isinstance(column.dtype, pd.CategoricalDtype):
            wholes = [("none: it is an amount", None), ("all of them", EVERY_LABEL)]
        self.label.options = options if len(options) == 2 else [*wholes, *options]
        self.label.index = next(
            (j for j, o in enumerate(self.label.options) if o[1] == chosen), None
        )
        self.label.layout.display = None if options else "none"

    @property
    def _positive(self) -> Any:
        return None if self.label.value is EVERY_LABEL else self.label.value

    @property
    def _whole_choice(self) -> object:
        """The choice of label that stands for all of them."""
        return EVERY_LABEL if any(each is EVERY_LABEL for _, each in self.label.options) else None

    def _choose_label(self) -> None:
        self._answers.pop("ridge", None)
        changes = {"positive": self._positive}
        if self.analysis and self._positive is None and self._whole_choice is EVERY_LABEL:
            formula = self.analysis._result.formula
            if self.label.value is EVERY_LABEL:
                changes["formula"] = formula.with_labels()
            else:  # it is an amount again
                plain = replace(formula, response=formula.alias(formula.target))
                changes |= {"formula": plain, "ridge": 0}
        self._change(**changes)

    def _choose_order(self) -> None:
        self._chosen_order = self.ordered.value
        self._change(ordered=self.ordered.value)

    def _choose_features(self) -> None:
        chosen = [name for name, button in self._buttons.items() if button.value]
        if not (self.analysis and chosen):
            return self._analyse()
        settings = self.analysis._result.settings
        dropped = {*settings.formula.features} - {*chosen}
        spread = [name for name in settings.spread if name not in dropped]
        self._change(formula=settings.formula.with_features(chosen), spread=spread)

    def _change(self, **changes: Any) -> None:
        """Once remedies have been applied, a change is one more step, so that they are kept."""
        if not (self.analysis and self.analysis._previous):
            return self._analyse()
        try:
            self._show(self.analysis.revise(**changes))
        except ValueError as error:
            self._show(self.analysis)
            self._offer_ways_on(
                error, partial(self._change, **changes), self.analysis._result.formula
            )
            raise

    def _answer(self, **answers: Any) -> None:
        self._answers |= answers
        self._analyse()

    def _offer_ways_on(
        self, error: ValueError, retry: Callable[..., None], formula: Formula
    ) -> None:
        """A button for each keyword that the error says to pass."""
        ways: dict[str, dict[str, Any]] = {}
        if isinstance(error, Separated):
            ways["Fit with a penalty (ridge=1)."] = {"ridge": 1}
        if isinstance(error, UnclearLabels):
            ways["They are slips: leave those rows out."] = {
                "missing": {formula.target: error.slips}
            }
            if error.may_be_labels:
                ways["Every value is a label of its own."] = {"formula": formula.with_labels()}
        buttons = [self._button(text, partial(retry, **way)) for text, way in ways.items()]
        _replace_children(self.ways_on, buttons)

    def _clear(self) -> None:
        self.analysis = None
        for text in self.problem, self._findings, self._scores, self._forecast:
            text.value = ""
        for box in self.remedies, self.fields, self.ways_on:
            _replace_children(box, [])

    def _analyse(self) -> None:
        self._clear()
        if (table := self.table) is None:
            return
        features = [
            name
            for name, button in self._buttons.items()
            if button.value and name != self.target.value
        ]
        self._press(features)
        if features:
            return self._show(self._analysis_of(table, features))
        ready = f"There are {len(table):,} rows. Choose the target and at least one feature."
        self._findings.value = part_as_html(
            "", [*table.attrs.get("notes", []), ready, table.head()]
        )

    def _analysis_of(self, table: pd.DataFrame, features: list[Hashable]) -> Analysis:
        choices = {"ordered": self._chosen_order, "positive": self._positive, **self._answers}
        formula = Formula.plain(list(table.columns), self.target.value, features)
        if self.label.value is EVERY_LABEL or "formula" in choices:
            choices["formula"] = str(formula.with_labels())
        else:
            choices |= {"target": self.target.value, "features": features}
        try:
            return analyse(table, **choices)
        except ValueError as error:
            self._offer_ways_on(error, self._answer, formula)
            raise

    def _press(self, features: list[Hashable]) -> None:
        for name, button in self._buttons.items():
            button.disabled, button.value = name == self.target.value, name in features
            button.icon, button.button_style = ("check", "primary") if button.value else ("", "")

    def _show(self, analysis: Analysis) -> None:
        assert self.table is not None
        self.analysis, result = analysis, analysis._result
        self._press(result.formula.features)
        self.ordered.value = analysis.ordered
        label = analysis.fit._observed.classes[1] if result.rows.has_labels else None
        label = self._whole_choice if result.rows.has_several_labels else label
        if any(each == label for _, each in self.label.options):  # too many values have no list
            self.label.value = label
        remaining = what_remains(result, analysis._trials)
        self._findings.value = analysis._findings_html + as_html(
            analysis._steps() | {"The remedies": [*remaining]}
        )
        _replace_children(self.remedies, [*self._offers(analysis)])
        self._scores.value = as_html(analysis._scores() | {"Forecast for": []})
        values = {name: self._typed.get(name, analysis.new[name]) for name in analysis._to_be_given}
        fields = {name: _field(result.rows.complete[name], value) for name, value in values.items()}
        for name, field in fields.items():
            self._when(field, partial(self._type, name, field))
        _replace_children(self.fields, [*fields.values()])
        self._fields = fields
        self._predict()

    def _offers(self, analysis: Analysis) -> Iterator[w.Widget]:
        def button(label: str, step: Callable[[], Analysis], **style: str) -> w.Widget:
            return self._button(label, lambda: self._show(step()), **style)

        for place, remedy in enumerate(analysis.remedies):
            yield button(remedy.description, remedy.apply, button_style="" if place else "primary")
            yield _html(part_as_html("", [remedy.outcome]))
        if vouching := analysis._result.vouching:
            yield button("These rows are real: keep them.", partial(analysis.revise, **vouching))
        if analysis._result.settings.ridge and not analysis._previous:
            yield self._button("Drop the penalty.", partial(self._answer, ridge=0))
        if analysis._previous:
            yield button("Undo the last step", analysis.undo, icon="undo")

    # The forecast

    def _type(self, name: Hashable, field: w.Widget) -> None:
        self._typed[name] = field.value
        self._predict()

    def _predict(self) -> None:
        assert self.analysis is not None
        self.problem.value = ""
        _replace_children(self.ways_on, [])
        self.analysis = self.analysis.at(
            {k: f.value for k, f in self._fields.items() if k in self._typed}
        )
        for name, field in self._fields.items():
            if name not in self._typed and name not in self.analysis.effects:
                field.value = self.analysis.new[name]  # it follows from the others
        self._forecast.value = as_html(
            self.analysis._prediction() | self.analysis._listing(self._source)
        )

    # The output

    def _still(self) -> dict[str, str]:
        """What is on screen, for a saved notebook."""
        opening = "<p>This is a still. Run the notebook to get the form.</p>"
        offers = (
            [f"{r.description} {r.outcome}" for r in self.analysis.remedies]
            if self.analysis
            else []
        )
        parts = [self._file.value, self._findings.value, part_as_html("", offers)]
        scores = as_html(self.analysis._scores()) if self.analysis else ""
        html = "".join([opening, *parts, scores, self.problem.value, self._forecast.value])
        return {"text/html": html, "text/plain": repr(self)}

    def __repr__(self) -> str:
        return repr(self.analysis) if self.analysis else "A form for choosing a file and columns."

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        self._stills.append(LatestStill(self._box.model_id))
        return self._box._repr_mimebundle_() | self._still(), HAS_STILL


def picker(
    source: pd.DataFrame | str | PathLike[str] | None = None,
    target: Any = None,
    features: Iterable[Any] | str = (),
) -> Picker:
    """A form that analyses a table, a file at a path, or an upload. Choices may be preset."""
    form = Picker()
    close_on_rerun(lambda: close_all(form._box))
    if source is None:
        return form
    with form._quietly():
        if isinstance(source, pd.DataFrame):
            form.open(source)
        else:
            form.path.value = fspath(source)
            form.open(Reading(form.path.value))
        chosen: list[Hashable] = [features] if isinstance(features, str) else list(features)
        for name in chosen if target is None else [*chosen, target]:
            require_column(name, list(form._buttons), "column")
        if target is not None:
            form.target.value = target
        form._press(chosen)
        try:
            form._choose_target()
        except ValueError as error:
            if not form.ways_on.children:
                raise
            form.problem.value = _problem(error)  # since the form can take the answer
    return form


def _html(value: str) -> w.Widget:
    return w.HTML(value).add_class("jp-RenderedHTMLCommon")  # so that it looks like an output


def _problem(error: Exception) -> str:
    if isinstance(error, UnclearFile):  # whose buttons give the arguments
        return part_as_html("A question about the file", [str(error)])
    if isinstance(error, UnclearLabels):
        return part_as_html("A question about the labels", [str(error)])
    return part_as_html("✗ That did not work", [str(error), *getattr(error, "__notes__", ())])


def _field(column: pd.Series[Any], value: Any) -> w.Widget:
    label = str(column.name).replace("$", r"\$")  # or two of them would enclose a formula
    styling = {
        "description": label,
        "tooltip": str(column.name),
        "style": {"description_width": "220px"},
        "layout": {"width": "440px"},
    }
    if isinstance(value, date):
        return w.DatePicker(value=pd.Timestamp(value).date(), **styling)
    if column.dtype.kind in "iuf":
        return w.FloatText(value, **styling)
    levels = column.drop_duplicates().tolist()
    chosen = value if value in levels else column.mode()[0]
    return w.Dropdown(options=[(str(level), level) for level in levels], value=chosen, **styling)


def _replace_children(box: w.Box, children: list[w.Widget]) -> None:
    old, box.children = box.children, children
    close_all(*old)
