"""Find the totals, means and other summaries at the foot of a table."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lessonlib.data.tables import patterns
from lessonlib.data.tables.body import first_used
from lessonlib.data.tables.grid import Grid, mask, matches
from lessonlib.data.tables.labels import CERTAIN, named_statistic
from lessonlib.data.tables.sums import EQUAL, NEAR, errors, odds_of_sum
from lessonlib.maths import Array

_ROWS = 10  # the most that a summary takes
_LIKELY, _SURE = 100, 1000  # odds against a coincidence


class Verdict(IntEnum):
    DATA = 0
    UNCLEAR = 1
    SUMMARY = 2


Find: TypeAlias = tuple[range, Verdict]


@dataclass(frozen=True)
class Foot:
    """A table's last rows, with the figures that they may summarise."""

    grid: Grid
    figures: Array  # NaN for a subtotal, which must not count twice
    has_subtotals: bool

    def summary(self) -> Find:
        finds = [*self._labelled(), *self._set_apart(), *self._summed()]
        return max(
            finds, key=lambda find: (find[1], len(find[0])), default=(range(0), Verdict.DATA)
        )

    def _labelled(self) -> Iterator[Find]:
        """Rows near the end are labelled as summaries, or have no label. Their figures decide."""
        end = len(self.grid)
        apt = [row for row in range(max(1, end - _ROWS), end) if self._is_apt(row)]
        for i, start in enumerate(apt):
            if verdict := self._judge_labelled(apt[i:]):
                yield range(start, end), verdict
                return

    def _judge_labelled(self, apt: list[int]) -> Verdict:
        start, end = apt[0], len(self.grid)
        verdicts = [self._bears_out(start, row) for row in apt]
        statistic, is_apart = self._statistic(start), self._follows_gap(start)
        is_backed = is_apart or sum(map(bool, verdicts)) > 1
        if len(apt) < end - start:  # some labels are unknown, such as "CV"
            is_block = is_backed and all(map(self._has_own_label, range(start, end)))
            if not (is_block and statistic and verdicts[0]):
                return Verdict.DATA
            return max(verdicts) if is_apart else Verdict.UNCLEAR
        if not verdicts[0]:
            is_suspect = statistic and is_apart and len(apt) > 1
            return max(Verdict.UNCLEAR, *verdicts) if is_suspect else Verdict.DATA
        if not is_backed and statistic in ("least", "most", "count"):
            return Verdict.DATA  # Max may well have the best mark
        if not is_backed and len(self._label(start)[1]) == 2 and not self._says_total(start):
            return Verdict.UNCLEAR  # SE is also Sweden
        return max(verdicts)

    def _set_apart(self) -> Iterator[Find]:
        """Beneath the table's only blank row, a mean or a spread may have any label."""
        end = len(self.grid)
        for start in filter(self._follows_gap, range(max(3, end - _ROWS), end)):
            rows = range(start, end)
            agrees = [self._is_unnamed_summary(start, row) for row in rows]
            if any(agrees) and all(map(self._has_own_label, rows)):
                yield rows, Verdict.SUMMARY if agrees[0] and sum(agrees) > 1 else Verdict.UNCLEAR

    def _summed(self) -> Iterator[Find]:
        """Whatever its label, a row is a total if it adds up too well for chance."""
        end = len(self.grid)
        first = max(2, end - 4)
        sums = np.nansum(self.figures[:first], axis=0)
        for row in range(first, end):
            figures = self.figures[row]
            agreeing = int((abs(sums - figures) < EQUAL * abs(figures)).sum())
            sums += np.nan_to_num(figures)
            if agreeing:
                is_last = all(self._is_unnamed_summary(row, i) for i in range(row + 1, end))
                yield (
                    range(row, end if is_last else row + 1),
                    self._judge_sum(row, agreeing, is_last),
                )

    def _judge_sum(self, row: int, agreeing: int, is_last: bool) -> Verdict:
        odds = odds_of_sum(self.figures[:row], self.figures[row])
        if not (is_last and self._has_own_label(row)):  # a row like the others needs more
            return Verdict.UNCLEAR if odds >= _SURE**2 else Verdict.DATA
        is_ample = row >= 5 or (row >= 3 and agreeing > 1)
        # Among skewed counts, one column matches by chance far more often than the odds suggest.
        # So it needs a second, or a label that stands beneath dates or numbers.
        above = self.grid.columns[self._edge][max(0, row - 5) : row]
        is_backed = agreeing > 1 or matches(above, patterns.VALUE).all()
        if self.has_subtotals or (is_ample and odds >= _SURE ** (1 if is_backed else 2)):
            return Verdict.SUMMARY
        return Verdict.UNCLEAR if odds >= _LIKELY else Verdict.DATA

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

    @cached_property
    def _edge(self) -> int:
        return first_used(self.grid)

    def _lead(self, row: int) -> list[str]:
        """The cells that may hold a row's label, which can be set in from the edge."""
        return [
            cells[row].as_py() or "" for cells in self.grid.columns[self._edge : self._edge + 3]
        ]

    def _label(self, row: int) -> tuple[int, str]:
        """The column and text of a row's label."""
        inset, cell = next(((k, cell) for k, cell in enumerate(self._lead(row)) if cell), (0, ""))
        return (
            (self._edge + inset, cell) if not inset or named_statistic(cell) else (self._edge, "")
        )

    def _statistic(self, row: int) -> str | None:
        return "sum or mean" if self._says_total(row) else named_statistic(self._label(row)[1])

    def _says_total(self, row: int) -> bool:
        return not CERTAIN.isdisjoint(self._lead(row))

    def _has_own_label(self, row: int) -> bool:
        """Whether a row's label, or its lack of one, is no figure and unlike those above."""
        j, label = self._label(row)
        if mask(pc.equal(self.grid.columns[j][:row], label)).any():
            return False
        return not matches(pa.array([label]), patterns.VALUE)[0]

    def _is_apt(self, row: int) -> bool:
        is_named = row >= 3 and (self._statistic(row) or not self._label(row)[1])
        return self._says_total(row) or bool(is_named and self._has_own_label(row))
