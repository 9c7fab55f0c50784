"""The report that `diagnose` returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, cast

lazy from matplotlib.figure import Figure

from lessonlib.models import LinearFit, LogisticFit
from lessonlib.models.diagnosis import Diagnosis, examine
from lessonlib.reports.diagnosis.layout import as_html, as_text
from lessonlib.reports.diagnosis.wording import (
    Assessment,
    WordedOutliers,
    assessments,
    notes,
    word_outliers,
)
lazy from lessonlib.plots.panel import Panel
lazy from lessonlib.plots.picture import Bundle
lazy from lessonlib.reports.diagnosis.pictures import draw_steps


@dataclass(frozen=True, eq=False, repr=False)
class Report(Diagnosis):
    """A diagnosis that shows itself. It neither draws nor loads matplotlib until then."""

    has_remedies: bool = False  # whether it is part of an analysis, which offers them

    @property
    def verdicts(self) -> Mapping[str, Assessment]:
        """For each assumption, its finding in words."""
        return assessments(self, self.has_remedies)

    @property
    def strays(self) -> tuple[WordedOutliers, ...]:
        """Each column that has values far beyond the rest."""
        return tuple(map(word_outliers, self.outliers))

    @property
    def notes(self) -> tuple[str, ...]:
        """Remarks on ridge, weights, and a target that piles up at a limit."""
        return notes(self)

    def figure(self) -> Figure:
        """The plots, drawn afresh. Outside a notebook, use `report.figure().savefig(path)`."""
        return cast(Figure, draw_steps(self)[0].figure)

    def __repr__(self) -> str:
        return as_text(self, self.has_remedies)

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        data, metadata = cast(Panel, self.figure().axes[0])._repr_mimebundle_()
        words = {
            "text/html": as_html(self, self.has_remedies, data["text/html"]),
            "text/plain": repr(self),
        }
        return data | words, metadata


def diagnose(fit: LinearFit | LogisticFit, *, ordered: bool = False) -> Report:
    """Check a fit's assumptions by the five-step routine, and say what to do about any that fail.

    Pass `ordered=True` when the rows are in time order, so that independence can be judged.
    """
    return Report(**vars(examine(fit, ordered=ordered)))
