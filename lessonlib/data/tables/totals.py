"""Keep a row of totals from passing for one more observation."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lessonlib.data.tables.body import first_used
from lessonlib.data.tables.columns import read_columns
from lessonlib.data.tables.grid import Grid, Mask, Strings, mask, matches
from lessonlib.data.tables.options import Options, UnclearFile
from lessonlib.data.tables.patterns import NUMBER

_EQUAL, _NEAR = 0.001, 0.02  # allowing for rounding; and near enough to ask

_WORDS = (
    "total|totals|grand total|subtotal|sub-total|sub total|sum|totale|totales|totalt|totaal|totaux"
    "|sous-total|total général|somme|suma|summa|summe|gesamt|insgesamt|gesamtsumme|gesamtergebnis"
    "|zwischensumme|razem|celkem|итого|всего|合計|合计"
)
_CERTAIN = [
    case(word) + end
    for word in _WORDS.split("|")
    for case in (str.lower, str.upper, str.title, str.capitalize)
    for end in ("", ":", " :")
]
# These may as well be a rating or a film, so they count only if the figures bear them out.
_POSSIBLE = (
    rf"(?i)|(.* )?({_WORDS}|all|overall|mean|median|average|avg|count|mittelwert|moyenne)([ :].*)?"
)


def read_without_totals(grid: Grid, names: dict[int, str], options: Options) -> pd.DataFrame:
    """The table, less its totals, whose labels would otherwise spoil a column."""
    if options.totals == "keep" or len(grid) < 2:
        return read_columns(grid, names, options)
    j = first_used(grid)
    is_total, foot = _says_total(grid.columns[j]), max(1, len(grid) - 3)
    for column in grid.columns[j + 1 : j + 3]:  # a label may be set in from the edge
        is_total[foot:] |= _says_total(column[foot:])
    end = len(grid)
    while end > foot and (is_total[end - 1] or _may_be_total(grid.columns[j], end - 1)):
        end -= 1
    errors = {row: _error(grid, end, row, names, options) for row in range(end, len(grid))}
    for row, error in errors.items():
        is_total[row] |= error < (_NEAR if grid.row(row)[j] else _EQUAL)
    is_total[end:] = np.logical_or.accumulate(is_total[end:])  # such as a mean beneath a total
    rows = np.flatnonzero(is_total).tolist()
    if rows and options.totals is None and errors.get(rows[0], np.inf) >= _EQUAL:
        raise UnclearFile(
            f"It is unclear whether {grid.quote(rows[0])} is a total of other rows. Pass "
            'totals="drop" to leave such rows out, or totals="keep" to read them as data.',
            {"totals": "drop"},
            {"totals": "keep"},
        )
    return read_columns(grid.leave_out(rows, "a total"), names, options)


def _says_total(labels: Strings) -> Mask:
    return mask(pc.is_in(labels, pa.array(_CERTAIN)))


def _may_be_total(labels: Strings, row: int) -> bool:
    """Whether a row's label, or its lack of one, is apt and unlike those above."""
    label = labels[row].as_py() or ""
    is_apt = row >= 3 and re.fullmatch(_POSSIBLE, label)
    return bool(is_apt) and not mask(pc.equal(labels[:row], label)).any()


def _error(grid: Grid, end: int, row: int, names: dict[int, str], options: Options) -> float:
    """How far, in proportion, a row's figures are from the sums or means of those above."""
    cells, rows = pa.array(grid.row(row)), np.arange(len(grid))
    is_figure = matches(cells, NUMBER)
    figures = {j: name for j, name in names.items() if is_figure[j]}
    table = read_columns(grid.keep((rows < end) | (rows == row)), figures, options)
    table = table.select_dtypes("number").astype(float)
    if table.empty:
        return np.inf
    above, last = table.iloc[:-1], table.iloc[-1]
    errors = (above.sum() / last - 1).abs().fillna(np.inf)
    if not grid.row(row)[first_used(grid)]:
        return float(errors.quantile(0.5, interpolation="lower"))  # with no label, half must agree
    return float(np.fmin(errors, (above.mean() / last - 1).abs()).min())
