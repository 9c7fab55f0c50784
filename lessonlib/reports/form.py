"""A form for choosing a file, its target and its features, with the analysis below it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from os import PathLike, fspath
from typing import Any

import ipywidgets as w
import pandas as pd

from lessonlib.data.tables import UnclearFile
from lessonlib.kernel import HAS_STILL, close_all, close_on_rerun
from lessonlib.models.analysis import require_column
from lessonlib.plots.picture import Bundle
from lessonlib.reports.analysis import Analysis, analyse, findings_html, forecast_html, html_section
from lessonlib.reports.reading import Reading, as_code

MOST_COLUMNS = 300
_WRAP = {"flex_flow": "row wrap"}


class Picker:
    """`table` and `analysis` are those on display, or None."""

    def __init__(self) -> None:
        self.table: pd.DataFrame | None = None
        self.analysis: Analysis | None = None
        self._reading, self._is_busy = "", False
        self.path = w.Text(
            description="file", placeholder="a path, then Enter", continuous_update=False
        )
        self.upload = w.FileUpload(description="or upload", accept=".csv,.tsv,.txt,.xlsx,.xlsm")
        self.target = w.Dropdown(description="target")
        self.ordered = w.Checkbox(description="in time order (ordered=True)", indent=False)
        self.features, self.choices = w.Box(layout=_WRAP), w.Box(layout=_WRAP)
        self.fields = w.VBox()
        self.problem, self._findings, self._forecast = w.HTML(), w.HTML(), w.HTML()
        for text in self._findings, self._forecast:
            text.add_class("jp-RenderedHTMLCommon")  # which styles its tables as an output's are
        self.undo = w.Box()
        target = w.Box([self.target, self.ordered], layout=_WRAP)
        columns = [target, w.Label("Press each feature to use:"), self.features]
        self._columns = w.VBox(columns, layout={"display": "none"})
        file = w.Box([self.path, self.upload, self.undo], layout=_WRAP)
        below = [self._findings, self.fields, self.problem, self.choices, self._forecast]
        self._box = w.VBox([file, self._columns, *below])
        self._when(self.path, lambda: self.open(Reading(self.path.value.strip().strip("\"'"))))
        self._when(self.upload, self._open_upload)
        self._when(self.target, self._analyse)
        self._when(self.ordered, self._analyse)

    def open(self, source: pd.DataFrame | Reading) -> None:
        """Offer the columns of a table, or of a file, or else the ways to read that file."""
        self._clear()
        self.table, self.target.options, self.ordered.value = None, [], False
        self._columns.layout.display = "none"
        for box in self.features, self.choices, self.undo:
            _replace_children(box, [])
        table = self._read(source) if isinstance(source, Reading) else source
        self._reading = source.code if isinstance(source, Reading) else ""
        if len(table.columns) > MOST_COLUMNS:
            raise ValueError(f"The form has room for {MOST_COLUMNS} columns. Use ll.analyse.")
        self.table, self.target.options = table, [(str(name), name) for name in table.columns]
        self.target.index, self._columns.layout.display = len(table.columns) - 1, None
        buttons = [w.ToggleButton(description=str(n), layout={"width": "auto"}) for n in table]
        _replace_children(self.features, [self._when(b, self._analyse) for b in buttons])
        self._analyse()

    def _read(self, reading: Reading) -> pd.DataFrame:
        if reading.arguments:
            afresh = Reading(reading.name, reading.content)
            self.undo.children = [self._opener("undo my answers", afresh)]
        try:
            return reading.table()
        except UnclearFile as unclear:
            answers = [self._opener(as_code(c), reading.choosing(c)) for c in unclear.choices]
            for button in answers:
                button.style.font_family = "monospace"  # in which "." is easier to tell from ","
            self.choices.children = [w.Label("Press your answer:"), *answers]
            raise

    def _opener(self, label: str, reading: Reading) -> w.Widget:
        button = w.ToggleButton(description=label, layout={"width": "auto"})
        return self._when(button, lambda: self.open(reading))

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        """While the form sets its own widgets, it must not answer them."""
        self._is_busy = True
        try:
            yield
        finally:
            self._is_busy = False

    def _when(self, widget: w.Widget, action: Callable[[], None]) -> w.Widget:
        def on_change(_: object) -> None:
            if self._is_busy:
                return
            with self._quietly():
                try:
                    self.problem.value = ""
                    action()
                except Exception as error:  # raised here, it would reach only a log
                    self._forecast.value = ""
                    self.problem.value = _problem(error)

        widget.observe(on_change, "value")
        return widget

    def _open_upload(self) -> None:
        self.path.value = ""
        for file in self.upload.value:
            self.open(Reading(file.name, file.content))

    def _clear(self) -> None:
        self.analysis, self._findings.value, self._forecast.value = None, "", ""
        _replace_children(self.fields, [])

    def _analyse(self) -> None:
        self._clear()
        if (table := self.table) is None:
            return
        buttons = dict(zip(table.columns, self.features.children, strict=False))
        for name, button in buttons.items():
            button.disabled = name == self.target.value
            button.value &= not button.disabled
            button.icon, button.button_style = ("check", "primary") if button.value else ("", "")
        features = [name for name, button in buttons.items() if button.value]
        if not features:
            notes = table.attrs.get("notes", [])
            ready = f"There are {len(table):,} rows. Choose the target and at least one feature."
            self._findings.value = html_section("", [*notes, ready], table.head().to_html())
            return
        self.analysis = analyse(table, self.target.value, features, ordered=self.ordered.value)
        self._findings.value = findings_html(self.analysis) + html_section("Forecast for", [])
        fields = [_field(table[name], value) for name, value in self.analysis.new.items()]
        _replace_children(self.fields, [self._when(field, self._predict) for field in fields])
        self._forecast.value = forecast_html(self.analysis, self._reading)

    def _predict(self) -> None:
        assert self.analysis is not None
        values = [field.value for field in self.fields.children]
        self.analysis = self.analysis.at(dict(zip(self.analysis.new, values, strict=True)))
        self._forecast.value = forecast_html(self.analysis, self._reading)

    def __repr__(self) -> str:
        return repr(self.analysis) if self.analysis else "A form for choosing a file and columns."

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        still = "<p>This is a still. Run the notebook to get the form.</p>"
        still += self._findings.value + self._forecast.value
        words = {"text/html": still, "text/plain": repr(self)}
        return self._box._repr_mimebundle_() | words, HAS_STILL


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
        assert form.table is not None
        chosen = [features] if isinstance(features, str) else list(features)
        for name in chosen if target is None else [*chosen, target]:
            require_column(name, list(form.table.columns), "column")
        if target is not None:
            form.target.value = target
        for name, button in zip(form.table.columns, form.features.children, strict=True):
            button.value = name in chosen
        form._analyse()
    return form


def _problem(error: Exception) -> str:
    if isinstance(error, UnclearFile):  # whose buttons give the arguments
        return html_section("A question about the file", [str(error)])
    return html_section("✗ That did not work", [str(error), *getattr(error, "__notes__", ())])


def _field(column: "pd.Series[Any]", value: Any) -> w.Widget:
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
    return w.Dropdown(
        options=[(str(v), v) for v in column.dropna().unique()], value=value, **styling
    )


def _replace_children(box: w.Box, children: list[w.Widget]) -> None:
    old, box.children = box.children, children
    close_all(*old)
