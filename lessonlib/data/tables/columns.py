"""Decide what each column holds, and let the clear columns settle the doubtful ones."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lessonlib.data.tables import patterns
from lessonlib.data.tables.cells import Cells
from lessonlib.data.tables.dates import Dates, find_dates
from lessonlib.data.tables.flags import require_unflagged
from lessonlib.data.tables.grid import Grid, Mask, each, mask, matches, without
from lessonlib.data.tables.marks import choose_mark
from lessonlib.data.tables.notation import find_notations
from lessonlib.data.tables.notes import note_numbers
from lessonlib.data.tables.numbers import Numbers
from lessonlib.data.tables.options import Options
from lessonlib.data.tables.periods import only_look_like_dates, with_dotted_months
from lessonlib.data.tables.units import require_one_unit
from lessonlib.data.tables.words import as_text, read_words
from lessonlib.maths import Array

_CODE = r"0\d+|\+\d{10,}|-?\d{16,}"  # as a number, it would lose its start or its last digits


def read_columns(grid: Grid, names: dict[int, str], options: Options) -> pd.DataFrame:
    """The table, with the notes on its columns."""
    columns = each(lambda j: _classify(grid, j, names[j], options), names)
    marks, orders = _evidence(columns, Numbers), _evidence(columns, Dates)
    is_open = any(column.is_open for column in columns if isinstance(column, Numbers))

    def finish(column: Any) -> tuple[Any, list[str]]:
        if not isinstance(column, Numbers):
            return column.read(orders).copy() if isinstance(column, Dates) else column, []
        # Where decimal= answers a question about one column, the clear ones keep their own mark.
        mark = choose_mark(
            column, None if is_open and not column.is_open else options.decimal, marks
        )
        require_one_unit(column)
        values = _complete(column.cells, column.read(mark), options)
        return values, note_numbers(column, values, mark, options.decimal)

    finished = dict(zip(names.values(), each(finish, columns), strict=True))
    values = {name: column for name, (column, _) in finished.items()}
    table = pd.DataFrame(values, index=pd.RangeIndex(len(grid)), copy=False)
    table.attrs["notes"] = [note for _, notes in finished.values() for note in notes]
    return table


def read_figures(grid: Grid, names: dict[int, str], options: Options) -> Array:
    """Whatever passes for a number, and NaN for the rest. Nothing is asked."""

    def read(j: int) -> Array:
        whole, written, _ = _cells(grid, j, names[j], options)
        numbers = Numbers(written, find_notations(written.shapes))
        # A total is apt to be the one figure with thousands.
        marks = sorted(numbers.readings, key=lambda m: numbers.where(lambda n: m in n.digits).sum())
        if not marks:
            return np.full(len(grid), np.nan)
        mark = options.decimal if options.decimal in marks else marks[0]
        return _complete(whole, numbers.read(mark), options).astype(float)

    return np.column_stack(each(read, names))


def _evidence(columns: list[Any], kind: type[Numbers | Dates]) -> set[str]:
    readings = (column.evidence for column in columns if isinstance(column, kind))
    return set().union(*(reading for reading in readings if len(reading) == 1))


def _cells(grid: Grid, j: int, name: str, options: Options) -> tuple[Cells, Cells, Mask]:
    """All the cells; those that were written as text, respelt; and which are true numbers."""
    text = grid.columns[j]
    text = text.fill_null("") if text.null_count else text
    if options.missing:
        text = without(text, mask(pc.is_in(text, pa.array(map(str, options.missing))))).fill_null(
            ""
        )
    is_stored = np.zeros(len(grid), dtype=bool)
    if j in grid.stored:
        is_stored = ~np.isnan(grid.stored[j]) & mask(pc.not_equal(text, ""))
    whole = written = Cells.of(grid, j, name, text)
    if is_stored.any():
        written = Cells.of(grid, j, name, without(text, is_stored).fill_null(""))
    return whole, written.narrowed().with_zeros(), is_stored


def _classify(grid: Grid, j: int, name: str, options: Options) -> Any:
    """Numbers or Dates, still to be read, or else the finished column."""
    whole, written, is_stored = _cells(grid, j, name, options)
    if name in options.text:
        return as_text(whole, ~matches(whole.shapes, ""))
    if not is_stored.any():
        written = with_dotted_months(written, options)
    numbers = Numbers(written, find_notations(written.shapes))
    is_given, is_number = ~matches(written.shapes, patterns.MISSING), numbers.where(bool)
    is_digits = matches(written.shapes, r"[-+]?\d+")
    if matches(written.shapes, _CODE).any() and is_digits[is_given].all():
        return as_text(whole, ~matches(whole.shapes, patterns.MISSING))
    if (is_number == is_given).all() and (is_number.any() or is_stored.any() or _is_blank(written)):
        return numbers
    is_date = find_dates(written.shapes) & ~is_number
    is_value = is_number | is_date
    if not (is_value.any() or is_stored.any()) or _is_wordy(whole, written, is_given & ~is_value):
        require_unflagged(written, is_given & ~is_value)
        return read_words(whole)
    is_figure = is_number[written.codes] | is_stored
    if is_figure.sum() >= is_date[written.codes].sum():
        raise whole.stray(written.first(is_given & ~is_number), "numbers")
    if not options.date_order and only_look_like_dates(written):
        return read_words(whole)
    dates = Dates.of(written, is_date, options.date_order)
    if dates.failures(dates.best).sum() > dates.is_given.sum() / 2 and not options.date_order:
        return read_words(whole)  # codes, such as 20-45-77
    if (is_stray := (is_given & ~is_date)[written.codes] | is_stored).any():
        raise whole.stray(int(np.argmax(is_stray)), "dates")
    return dates


def _is_blank(cells: Cells) -> bool:
    return bool(matches(cells.shapes, patterns.MISSING_WORD).all())


def _is_wordy(whole: Cells, written: Cells, is_word: Mask) -> bool:
    """Whether words outnumber values, both cell by cell and counting each spelling once."""
    words = is_word[written.codes]
    values = ~words & ~matches(whole.shapes, patterns.MISSING)[whole.codes]
    if words.sum() <= values.sum():
        return False
    spellings = [len(whole.text.filter(rows).unique()) for rows in (words, values)]
    return spellings[0] >= max(spellings[1], 2)


def _complete(cells: Cells, values: np.ndarray, options: Options) -> np.ndarray:
    """Add a sheet's true numbers to those read from text, and blank any that mean missing."""
    if not np.isnan(stored := cells.stored).all():
        values = np.where(np.isnan(stored), values, stored)
        if (np.abs(values) < 2.0**53).all() and (values == np.round(values)).all():
            values = values.astype(np.int64)
    codes = [
        float(code)
        for code in options.missing
        if matches(pa.array([str(code)]), r"-?\d+(\.\d+)?")[0]
    ]
    if codes and (is_missing := np.isin(values, codes)).any():
        values = np.where(is_missing, np.nan, values)
    return np.require(values, requirements="W")  # Arrow lends its memory read-only
