"""Panels to draw on, and the chores that every plot shares."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, ClassVar, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator, EngFormatter, FuncFormatter, NullLocator

from lessonlib.plots.picture import Bundle, describe, new_figure, paint, picture_bundle, to_png
from lessonlib.plots.quick_axes import QuickAxes
from lessonlib.plots.style import PAGE_WIDTH, styled

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Panel(QuickAxes):
    """Axes that show their whole figure when they end a cell."""

    # The book sets this, to add to the HTML of each figure's image.
    wrap_image: ClassVar[Callable[[Figure, str], str] | None] = None

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        figure = cast(Figure, self.figure)
        data, metadata = picture_bundle(to_png(*paint(figure)), figure, describe(figure))
        if Panel.wrap_image:
            data["text/html"] = Panel.wrap_image(figure, data["text/html"])
        return data, metadata


def panels(columns: int = 1, rows: int = 1, *, title: str = "", **shared: Any) -> list[Axes]:
    """A grid of empty panels, row by row. `sharex` and `sharey` give them one scale."""
    width = 580 if columns == 1 else PAGE_WIDTH
    height = {1: 340, 2: 320}.get(columns, 270) if rows == 1 else 240 * rows
    with styled():
        figure = new_figure(width, height + (24 if title else 0), layout="constrained")
        if title:
            figure.suptitle(title, parse_math=False)
        grid = figure.subplots(
            rows, columns, squeeze=False, subplot_kw={"axes_class": Panel}, **shared
        )
    for ax in grid.flat:
        ax.tick_params(labelbottom=True, labelleft=True)
    return list(grid.flat)


def each(
    draw: Callable[..., Axes],
    cases: Mapping[str, Any],
    *,
    rows: int = 1,
    sharey: bool = False,
    **settings: Any,
) -> Axes:
    """A panel for each title in `cases`. It maps to the argument of `draw`, or a tuple of them."""
    if not cases or len(cases) % rows:
        raise ValueError(f"{len(cases)} panels cannot be shared equally among {rows} row(s).")
    axes = panels(len(cases) // rows, rows, sharey=sharey)
    for (title, case), ax in zip(cases.items(), axes, strict=True):
        draw(*(case if isinstance(case, tuple) else [case]), title=title, ax=ax, **settings)
    return axes[-1]


@contextmanager
def drawing(ax: Axes | None, settings: Mapping[str, Any], **defaults: str) -> Iterator[Axes]:
    """Yield a styled panel, then label it. `defaults` fill the labels that are still blank."""
    ax = panels()[0] if ax is None else ax
    with styled():
        yield ax
        blank = {name: text for name, text in defaults.items() if not getattr(ax, f"get_{name}")()}
        chosen = {**blank, **settings}
        legend_place = chosen.pop("legend", "best")
        ax.set(**chosen)
        texts = [ax.title, ax.xaxis.label, ax.yaxis.label]
        if ax.get_legend_handles_labels()[0]:
            texts += ax.legend(loc=legend_place).get_texts()
        for text in texts:
            text.set_parse_math(False)  # "$1,000" and "$" are money here
        for axis in ax.xaxis, ax.yaxis:
            if axis.get_scale() in {"log", "symlog"}:
                axis.set_major_formatter(FuncFormatter(lambda value, _: _power_label(value)))
                axis.set_minor_locator(NullLocator())
            elif isinstance(locator := axis.get_major_locator(), AutoLocator):
                locator.set_params(steps=[1, 2, 5, 10])  # no ticks at 12.5


def shorten_ticks(ax: Axes) -> None:
    """Write 500k and 2e-3, for a panel whose margins cannot grow with the user's numbers."""

    def label(axis: Axis, value: float, _: object) -> str:
        if abs(value) >= 1000 and np.abs(axis.get_view_interval()).max() >= 10_000:
            return EngFormatter(sep="")(value)
        if 0 < abs(value) < 0.01:
            return re.sub(r"\.?0*e-0?", "e-", f"{value:.2e}").replace("-", "−")
        return f"{value:g}".replace("-", "−")

    for axis in ax.xaxis, ax.yaxis:
        if axis.get_scale() == "linear":
            axis.set_major_formatter(FuncFormatter(partial(label, axis)))
    # Here even short labels are wide.
    if ax.get_xscale() == "linear" and np.abs(ax.get_xlim()).max() < 0.05:
        ax.locator_params(axis="x", nbins=3)


def name_of(values: object) -> str:
    """The name of a Series, or nothing."""
    return str(getattr(values, "name", None) or "")


def unit_of(name: str) -> str:
    """The unit in a name such as "area (100 sq ft)"."""
    found = re.search(r"\(([^()]+)\)$", name)
    return found[1] if found else f"unit of {name}"


def power_of_ten(exponent: float) -> str:
    return "10" + str(round(exponent)).translate(_SUPERSCRIPTS)


def _power_label(value: float) -> str:
    if value <= 0 or 0.001 <= value < 100_000:
        return f"{value:,g}"
    exponent = np.log10(value)
    if not np.isclose(exponent, round(exponent)):
        return f"{value:.3g}"
    return power_of_ten(exponent)
