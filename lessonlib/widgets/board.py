"""The panels of an explorer's picture."""

from collections.abc import Sequence
from typing import Any, cast

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lessonlib.plots.picture import new_figure
from lessonlib.plots.style import PAGE_WIDTH


def board(
    mosaic: str = "ab", *, height: int = 340, widths: Sequence[float] | None = None
) -> list[Axes]:
    """A panel for each letter, in alphabetical order. "ab;ac" has one tall panel beside two."""
    figure = new_figure(PAGE_WIDTH, height)
    figure.set_layout_engine("constrained", h_pad=0.1, w_pad=0.06)
    return [ax for _, ax in sorted(figure.subplot_mosaic(mosaic, width_ratios=widths).items())]


def gather_key(figure: Figure) -> None:
    """Put one key below the panels in place of their legends, which moving parts would cross."""
    entries: dict[str, Artist] = {}
    for ax in figure.axes:
        if legend := ax.get_legend():
            legend.remove()
        for handle, label in zip(*ax.get_legend_handles_labels(), strict=True):
            entries.setdefault(label, handle)
    if entries:
        rows = 1 + sum(len(label) + 6 for label in entries) // 130
        key = figure.legend(
            handles=entries.values(),
            labels=entries,
            loc=cast(Any, "outside lower center"),  # which the hints leave out
            ncols=-(-len(entries) // rows),
            frameon=False,
            columnspacing=1.4,
            handletextpad=0.5,
        )
        for text in key.get_texts():
            text.set_parse_math(False)
