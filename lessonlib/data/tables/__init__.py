"""Read CSV, TSV and xlsx files as people save them: source, cells, layout and columns in turn."""

import os
import sys
from collections import Counter
from collections.abc import Iterable
from typing import IO, Any, Literal

import numpy as np
import pandas as pd

from lessonlib.data.tables import cells, layout
from lessonlib.data.tables.columns import Column
from lessonlib.data.tables.source import UnclearFile as UnclearFile
from lessonlib.data.tables.source import decode, read_bytes, sheet_as_csv
from lessonlib.formatting import format_list
from lessonlib.kernel import current_run

_ALLOWED = {"totals": ["drop", "keep"], "decimal": [".", ","], "date_order": ["dmy", "mdy", "ymd"]}


def read_table(
    source: str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes],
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
    first_year: int | None = None,
    missing: str | float | Iterable[str | float] = (),
    text: str | Iterable[str] = (),
    line_numbers: bool = False,
    quiet: bool = False,
) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file from a path, bytes or a binary file object.

    Where a file can be read in two ways, an `UnclearFile` names the argument that settles it. What
    was left out or read as missing is in `table.attrs["notes"]`, and is printed unless `quiet`.
    With `line_numbers`, the index is each row's line in the file, or its number in the sheet.
    """
    for name, value in [("totals", totals), ("decimal", decimal), ("date_order", date_order)]:
        if value not in (None, *_ALLOWED[name]):
            raise ValueError(f"{name} must be one of {_ALLOWED[name]}, not {value!r}.")
    skipped, lines = _as_list(skip), [] if str(header) == "auto" else _as_list(header)
    if odd := [n for n in skipped + lines if not hasattr(n, "__index__") or n < 1]:
        raise ValueError(f"header and skip take line numbers, counted from 1, not {odd[0]!r}.")
    content, notes = read_bytes(source), list[str]()
    is_sheet = content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))  # xlsx, or xls
    written = sheet_as_csv(content, sheet, notes) if is_sheet else decode(content, encoding, notes)
    grid = cells.Grid(written, "," if is_sheet else separator, is_sheet, notes)
    grid.leave_out(np.flatnonzero(np.isin(grid.lines, skipped)), "named in skip=")
    lines = [layout.find_header(grid)] if str(header) == "auto" else lines
    layout.name_columns(grid, layout.take_header(grid, lines), row_names, pad)
    kept, codes = _as_list(text), {*map(str, _as_list(missing))}
    columns = grid.columns(decimal, kept, codes)
    is_summary = layout.find_summaries([*columns.values()][:3]) & (totals != "keep")
    rows, gaps = grid.rows[~is_summary], []
    for name, values in columns.items():
        if (values := values[~is_summary]).dtype == object:  # pandas left it as written
            column = Column(grid, name, values, rows, codes)
            values = column.text() if name in kept else column.read(decimal, date_order, first_year)
        if found := Counter(grid.filled(rows[pd.isna(values)], grid.names[name])):
            gaps.append(f"{format_list([*map(repr, found)])} in {name!r} ({found.total()})")
        columns[name] = values
    if totals != "keep":
        layout.settle_totals(grid, columns, grid.rows[is_summary], totals == "drop")
    index = pd.Index(grid.lines[grid.rows], name="line") if line_numbers else None
    table = pd.DataFrame({n: c[: len(grid.rows)] for n, c in columns.items()}, index, copy=False)
    notes += [f"Read as missing: {'; '.join(gaps)}."] if gaps else []
    table.attrs["notes"] = notes
    if notes and not quiet:  # a script's own output may be data, and a notebook shows errors in red
        print(*notes, sep="\n", file=sys.stdout if current_run() else sys.stderr)
    return table


def _as_list(value: Any) -> list[Any]:
    return [*value] if pd.api.types.is_list_like(value) else [] if value is None else [value]
