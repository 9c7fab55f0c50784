"""Keep a row of totals from passing for one more observation."""

import numpy as np
import pandas as pd

from lessonlib.data.tables.body import first_used
from lessonlib.data.tables.columns import read_columns, read_figures
from lessonlib.data.tables.foot import Foot, Verdict
from lessonlib.data.tables.grid import Grid, Mask
from lessonlib.data.tables.labels import says_total
from lessonlib.data.tables.options import Options, UnclearFile
from lessonlib.data.tables.subtotals import find_subtotals
from lessonlib.maths import Array


def read_without_totals(grid: Grid, names: dict[int, str], options: Options) -> pd.DataFrame:
    """The table, less its totals. Most have none, and are read only once."""
    if options.totals == "keep" or len(grid) < 2:
        return read_columns(grid, names, options)
    try:
        table = read_columns(grid, names, options)
        figures = table.select_dtypes("number").to_numpy(float)
    except UnclearFile:  # a total's label may be what spoils a column
        table, figures = None, read_figures(grid, names, options)
    with np.errstate(all="ignore"):
        is_sure, is_possible = _find_totals(grid, figures)
    if options.totals is None and (is_unclear := is_possible & ~is_sure).any():
        raise UnclearFile(
            f"It is unclear whether {grid.quote(int(is_unclear.argmax()))} is a total or a summary "
            'of other rows. Pass totals="drop" to leave such rows out, or totals="keep" to read '
            "them as data.",
            {"totals": "drop"},
            {"totals": "keep"},
        )
    rows = np.flatnonzero(is_sure | is_possible).tolist()
    if table is None or rows:
        return read_columns(grid.leave_out(rows, "a total or a summary"), names, options)
    return table


def _find_totals(grid: Grid, figures: Array) -> tuple[Mask, Mask]:
    """The rows that surely summarise others, and those that may."""
    is_sure, is_possible = find_subtotals(grid, figures)
    if has_subtotals := bool(is_sure.any()):
        figures = np.where(is_sure[:, None], np.nan, figures)
    rows, verdict = Foot(grid, figures, has_subtotals).summary()
    is_sure[rows.start : rows.stop] |= verdict == Verdict.SUMMARY
    is_possible[rows.start : rows.stop] |= verdict == Verdict.UNCLEAR
    return is_sure, is_possible | _is_labelled(grid)


def _is_labelled(grid: Grid) -> Mask:
    """Rows that say "Total" at the edge, or set in from it in a column that ends with one."""
    j, foot = first_used(grid), max(1, len(grid) - 3)
    inset = (column for column in grid.columns[j + 1 : j + 3] if says_total(column[foot:]).any())
    return np.asarray(np.any([says_total(column) for column in (grid.columns[j], *inset)], axis=0))
