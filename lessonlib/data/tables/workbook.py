"""Choose a sheet of an xlsx workbook, and take its cells."""

import io
from datetime import datetime, time, timedelta
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile
from zlib import error as UnpackingError

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import python_calamine
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from lessonlib.data.tables.archive import check_archive, check_sheet, find_percentages
from lessonlib.data.tables.grid import Grid, Strings, trim
from lessonlib.data.tables.options import UnclearFile
from lessonlib.maths import Array

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # a zip; and an xls or a locked workbook
# Newer releases must be asked for merged cells; conda-forge's has no such argument.
_MERGES = {"load_merged_cells": True} if hasattr(python_calamine, "MergedCellsNotLoaded") else {}


def read_workbook(content: bytes, wanted: str | int | None) -> Grid:
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            check_archive(archive)
            book = CalamineWorkbook.from_filelike(io.BytesIO(content))
            uncalculated = {name: check_sheet(archive, name) for name in _candidates(book, wanted)}
            sheet = _choose([book.get_sheet_by_name(name, **_MERGES) for name in uncalculated])
            percentages = find_percentages(archive, sheet.name)
    except (BadZipFile, UnpackingError, KeyError, ParseError, CalamineError):
        raise ValueError(
            "The file is damaged, has a password, or is in another format, such as xls, ods or "
            "zip. Open it in a spreadsheet, and save it as xlsx or CSV."
        ) from None
    if cell := uncalculated[sheet.name]:
        raise ValueError(
            f"The formula in {cell} of sheet {sheet.name!r} has no saved value. Open the file in a "
            "spreadsheet, recalculate it and save it."
        )
    grid = _grid(sheet)
    grid.formats.update(dict.fromkeys(percentages, "percent"))
    if others := [name for name in book.sheet_names if name != sheet.name]:
        grid.notes.append(f"Read sheet {sheet.name!r}, and not {others}.")
    return grid


def _candidates(book: CalamineWorkbook, wanted: str | int | None) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    names = [sheet.name for sheet in sheets]
    if chosen := [name for number, name in enumerate(names, 1) if wanted in (name, number)]:
        return chosen
    raise ValueError(f"sheet must be one of {names}, or a number counted from 1, not {wanted!r}.")


def _choose(sheets: list[CalamineSheet]) -> CalamineSheet:
    """The only sheet with a table. A cover or a page of notes has one row, or one column."""
    used = [sheet for sheet in sheets if sheet.height]
    tables = [sheet for sheet in used if min(sheet.height, sheet.width) > 1] or used
    if not tables:
        raise ValueError("The sheet is empty.")
    if tables[1:]:
        names = [sheet.name for sheet in tables]
        raise UnclearFile(
            f"The sheets {names} all hold data. Choose one, as in sheet={names[0]!r}.",
            *({"sheet": name} for name in names),
        )
    return tables[0]


def _grid(sheet: CalamineSheet) -> Grid:
    cells = np.array(sheet.to_python(skip_empty_area=False), dtype=object)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        if top < len(cells) and left < cells.shape[1]:  # it labels every row that it covers
            cells[top : bottom + 1, left] = cells[top, left]
    formats = {(i + 1, j): "duration" for j, each in enumerate(cells.T) for i in _to_hours(each)}
    columns, stored = zip(*map(_column, cells.T), strict=True)
    lines = np.arange(len(cells)) + 1
    return Grid(
        list(columns), lines, sheet=sheet.name, stored=dict(enumerate(stored)), formats=formats
    )


def _to_hours(cells: Any) -> list[int]:
    """Turn a column's durations, and any times of day among them, into hours. Give their rows."""
    if timedelta not in map(type, cells):
        return []
    rows = [i for i, cell in enumerate(cells) if isinstance(cell, timedelta | time)]
    for i in rows:
        if isinstance(span := cells[i], time):
            span = datetime.combine(datetime.min, span) - datetime.min
        cells[i] = span / timedelta(hours=1)
    return rows


def _column(cells: Any) -> tuple[Strings, Array]:
    """Every cell as text, and the true numbers too, whose decimal point is in no doubt."""
    is_number = np.array([type(cell) in (float, int) for cell in cells.tolist()])
    stored = np.where(is_number, cells, np.nan).astype(np.float64)
    is_whole = (stored == np.round(stored)) & (np.abs(stored) < 2.0**63)
    text = pc.coalesce(
        pa.array(np.where(is_whole, stored, 0).astype(np.int64), mask=~is_whole).cast(pa.string()),
        pa.array(stored, mask=is_whole | ~is_number).cast(pa.string()),
    )
    others = trim(pa.array(map(str, cells[~is_number].tolist()), pa.string()))
    return pc.replace_with_mask(text, ~is_number, others), stored
