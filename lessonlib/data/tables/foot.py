"""Find the totals, means and other summaries at the foot of a table."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lessonlib.data.tables import patterns
from lessonlib.data.tables.body import first_used
from lessonlib.data.tables.grid import Grid, Mask, mask, matches
from lessonlib.data.tables.labels import named_statistic, says_total
from lessonlib.data.tables.sums import EQUAL, NEAR, errors, odds_of_sum
from lessonlib.maths import Array

_ROWS = 10  # the most that a summary takes
_LIKELY, _SURE = 100, 1000  # odds against a coincidence


class Verdict(IntEnum):
    DATA = 0
    UNCLEAR = 1
    SUMMARY = 2


@dataclass(frozen=True)
class Foot:
    """A table's last rows, with the figures that they may summarise."""

    grid: Grid
    figures: Array  # NaN for a subtotal, which must not count twice
    has_subtotals: bool

    def summary(self) -> tuple[int, Verdict]:
        """The row at which a summary starts, if there is one."""
        finds = [self._labelled(), self._set_apart(), self._summed()]
        return max(finds, key=lambda find: (find[1], -find[0]))

    def _labelled(self) -> tuple[int, Verdict]:
        """The last rows are labelled as summaries, or have no label. Their figures decide."""
        start = end = len(self.grid)
        while start > max(1, end - _ROWS) and self._is_apt(start - 1):
            start -= 1
        # Max and Min, at the end of a list of names, may still be data.
        for first in range(start, end):
            verdicts = [self._bears_out(first, row) for row in range(first, end)]
            is_alone = sum(map(bool, verdicts)) < 2 and not self._follows_gap(first)
            if is_alone and self._statistic(first) in ("least", "most", "count"):
                continue
            if is_alone and verdicts[0] and self._statistic(first) == "error":
                return first, Verdict.UNCLEAR  # SE is also Sweden
            if verdicts[0]:
                return first, Verdict.SUMMARY if Verdict.SUMMARY in verdicts else verdicts[0]
            if self._statistic(first) and end - first > 1 and self._follows_gap(first):
                return first, max(Verdict.UNCLEAR, *verdicts)
        return end, Verdict.DATA

    def _set_apart(self) -> tuple[int, Verdict]:
        """Beneath the table's only blank row, a mean or a spread may have any label."""
        end = len(self.grid)
        rows = range(max(3, end - _ROWS), end)
        start = next((row for row in rows if self._follows_gap(row)), end)
        agreements = [self._is_unnamed_summary(start, row) for row in range(start, end)]
        if not any(agreements) or not all(map(self._has_own_label, range(start, end))):
            return end, Verdict.DATA
        return start, Verdict.SUMMARY if sum(agreements) > 1 and agreements[0] else Verdict.UNCLEAR

    def _summed(self) -> tuple[int, Verdict]:
        """Whatever its label, a row is a total if it adds up too well for chance."""
        end = len(self.grid)
        rows = np.arange(max(2, end - 4), end)
        sums = np.nansum(self.figures[: rows[0]], axis=0) if len(rows) else 0
        for row in rows.tolist():
            figures = self.figures[row]
            adds_up = abs(sums - figures) < EQUAL * abs(figures)
            sums = sums + np.nan_to_num(figures)
            if adds_up.any() and (verdict := self._judge_sum(row, adds_up)):
                return row, verdict
        return end, Verdict.DATA

    def _judge_sum(self, row: int, adds_up: Mask) -> Verdict:
        odds, is_last = (
            odds_of_sum(self.figures[:row], self.figures[row]),
            row == len(self.grid) - 1,
        )
        if not self._has_own_label(row):  # a row like the others needs more
            return Verdict.UNCLEAR if is_last and odds >= _SURE**2 else Verdict.DATA
        is_ample = row >= 5 or (row >= 3 and adds_up.sum() > 1)
        if is_last and (self.has_subtotals or (odds >= _SURE and is_ample)):
            return Verdict.SUMMARY
        return Verdict.UNCLEAR if odds >= (_LIKELY if is_last else _SURE**2) else Verdict.DATA

    def _bears_out(self, start: int, row: int) -> Verdict:
        """Whether a row's figures are what its label says of the rows above `start`."""
        statistic = self._statistic(row)
        found = np.sort(errors(statistic or "sum", self.figures[:start], self.figures[row]))
        if not len(found):
            return Verdict.DATA
        if statistic == "sum or mean":  # a total may be given for only one column
            return Verdict(int(found[0] < NEAR) + int(found[0] < EQUAL))
        # Otherwise half the figures must agree.
        return Verdict.SUMMARY if found[(len(found) - 1) // 2] < EQUAL else Verdict.DATA

    def _is_unnamed_summary(self, start: int, row: int) -> bool:
        above, figures = self.figures[:start], self.figures[row]
        found = (errors(name, above, figures) for name in ("sum or mean", "spread"))
        # One whole number may well be the mean by chance.
        is_telling = np.isfinite(figures).sum() > 1 or (figures % 1 > 0).any()
        return bool(is_telling) and any(len(each) and each.max() < EQUAL for each in found)

    def _follows_gap(self, row: int) -> bool:
        """Whether the first blank row of the table is just above."""
        lines = self.grid.lines
        return bool(lines[row] > lines[row - 1] + 1 and lines[row - 1] - lines[0] == row - 1)

    def _label(self, row: int) -> tuple[int, str]:
        """A row's first cell and its column. A label may be set in from the edge."""
        j = first_used(self.grid)
        cells = [(k, cell) for k, cell in enumerate(self.grid.row(row)[: j + 3]) if cell]
        is_named = cells and (named_statistic(cells[0][1]) or cells[0][0] == j)
        return cells[0] if is_named else (j, "")

    def _statistic(self, row: int) -> str | None:
        return "sum or mean" if self._says_total(row) else named_statistic(self._label(row)[1])

    def _says_total(self, row: int) -> bool:
        return bool(says_total(pa.array(self.grid.row(row)[: first_used(self.grid) + 3])).any())

    def _has_own_label(self, row: int) -> bool:
        """Whether a row's label, or its lack of one, is no figure and unlike those above."""
        j, label = self._label(row)
        if mask(pc.equal(self.grid.columns[j][:row], label)).any():
            return False
        return not matches(pa.array([label]), patterns.VALUE)[0]

    def _is_apt(self, row: int) -> bool:
        is_named = row >= 3 and (self._statistic(row) or not self._label(row)[1])
        return self._says_total(row) or bool(is_named and self._has_own_label(row))
