"""`read_table`: from a file to a DataFrame."""

from collections.abc import Iterable
from typing import Literal

import pandas as pd

from lessonlib.data.tables.body import require_even, without_blanks, without_furniture
from lessonlib.data.tables.delimited import read_delimited
from lessonlib.data.tables.grid import Grid, is_filled
from lessonlib.data.tables.names import align_headings, split_header, unique_names
from lessonlib.data.tables.options import Options, several
from lessonlib.data.tables.source import Source, read_bytes
from lessonlib.data.tables.totals import read_without_totals
from lessonlib.data.tables.workbook import SIGNATURES, read_workbook


def read_table(
    source: Source,
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: int | Iterable[int] | Literal["auto"] | None = "auto",
    skip: int | Iterable[int] = (),
    totals: Literal["drop", "keep"] | None = None,
    pad: bool = False,
    row_names: bool | None = None,
    decimal: Literal[".", ","] | None = None,
    date_order: Literal["dmy", "mdy", "ymd"] | None = None,
    missing: str | float | Iterable[str | float] = (),
    text: str | Iterable[str] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file from a path, bytes or a binary file object.

    Most files need no other argument. Where one can be read in two ways, a ValueError names the
    place and the argument that settles it. Lines and sheets count from 1. What was left out, such
    as titles and totals, or inferred is listed in `table.attrs["notes"]`.

    sheet: the name or number of a workbook's sheet.
    encoding, separator: those of a text file, such as "cp1250" and ";".
    header: the line or lines with the column names, or None if there are none.
    skip: lines to leave out.
    totals: whether to "drop" or "keep" rows that are labelled as totals.
    pad: whether a short line ends in missing values.
    row_names: whether a header that is one cell short lacks its first name, or else its last.
    decimal: the mark before the decimals.
    date_order: how to read 01/02/03.
    missing: further values that mean missing, such as ["unknown", -999].
    text: columns to keep as they are written.
    """
    options = Options(
        header=None if isinstance(header, str) and header == "auto" else several(header),
        skip=several(skip),
        totals=totals,
        pad=pad,
        row_names=row_names,
        decimal=decimal,
        date_order=date_order,
        missing=several(missing),
        text=several(text),
    )
    grid = without_blanks(_read_cells(source, sheet, encoding, separator), options.skip)
    headings, grid = split_header(grid, options.header)
    grid = without_furniture(grid, headings)
    if not len(grid):
        raise ValueError(f"The file has the names {[*filter(None, headings)][:10]}, but no rows.")
    headings = align_headings(grid, headings, options.row_names)
    require_even(grid, headings, options.pad)
    table = read_without_totals(grid, _name_columns(grid, headings, options), options)
    if table.shape[1] == 1 and (gaps := grid.lines[-1] - grid.lines[0] + 1 - len(grid)):
        grid.notes.append(f"{gaps:,} of the lines had no value, and gave no row.")
    table.attrs["notes"] = grid.notes + table.attrs["notes"]
    return table


def _read_cells(
    source: Source, sheet: str | int | None, encoding: str | None, separator: str | None
) -> Grid:
    content = read_bytes(source)
    if content.startswith(SIGNATURES):
        return read_workbook(content, sheet)
    return read_delimited(content, encoding, separator)


def _name_columns(grid: Grid, headings: list[str | None], options: Options) -> dict[int, str]:
    """The name of each column that has a heading or a value, by its position."""
    used = [j for j, name in enumerate(headings) if name or is_filled(grid.columns[j]).any()]
    names = unique_names([headings[j] or "" for j in used])
    if unknown := [name for name in options.text if name not in names]:
        raise ValueError(f"text names {unknown}, but the columns are {names}.")
    return dict(zip(used, names, strict=True))
