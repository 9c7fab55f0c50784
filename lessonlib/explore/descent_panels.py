"""The parts of the learning-rate picture that hold still."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FixedFormatter, FixedLocator

from lessonlib import plots
from lessonlib.explore.descent_trials import EARLY_STEPS, STEP_STOPS, TOO_SMALL, Trials
from lessonlib.explore.inputs import Points
from lessonlib.explore.parts import DASHED
from lessonlib.explore.scales import span
from lessonlib.formatting import format_number
from lessonlib.maths import Array
from lessonlib.plots import style
from lessonlib.plots.panel import drawing, shorten_ticks
from lessonlib.plots.picture import new_figure
from lessonlib.plots.quick_axes import QuickAxes

HEIGHT = 400
NOTE_STYLE: dict[str, Any] = {"fontsize": 11, "ha": "center", "va": "center", "parse_math": False}


class Panels(NamedTuple):
    ruler: Axes
    map: Axes
    loss: Axes
    data: Axes
    slope: Axes


def descent_panels(trials: Trials, points: Points) -> Panels:
    """The ruler of α, above the contours, the loss, the data and the slope."""
    picture, page = new_figure(style.PAGE_WIDTH, HEIGHT), style.PAGE_WIDTH
    boxes = [
        (94, 374, 652, 20),  # lines up with the slider above it
        (66, 42, 224, 282),
        (368, 42, 200, 282),
        (640, 192, 190, 132),
        (640, 42, 190, 78),
    ]
    shares = [(x / page, y / HEIGHT, w / page, h / HEIGHT) for x, y, w, h in boxes]
    axes = [picture.add_axes(box, axes_class=QuickAxes) for box in shares]
    panels = Panels(*axes)
    _ruler(panels.ruler, trials)
    x_unit, y_unit = points.units
    _map(panels.map, trials, ("SD" if trials.standardised else x_unit, y_unit))
    _loss(panels.loss, trials, y_unit)
    _data(panels.data, trials, points)
    _slope(panels.slope, trials)
    for ax in axes[1:]:
        shorten_ticks(ax)
    return panels


def _landmarks(trials: Trials) -> Array:
    """The start, the minimum and the widest bounce: what must be in view."""
    bounce = trials.run(trials.bowl.rate_limit, 1)[0]
    return np.array([np.zeros(2), trials.bowl.minimum, bounce])


def _ruler(ax: Axes, trials: Trials) -> None:
    rates, limit = trials.rates, trials.bowl.rate_limit
    edges = np.interp(
        [0, TOO_SMALL * limit, limit / 2, limit, np.inf], rates, np.arange(len(rates))
    )
    zones = {
        "too small": style.GREY,
        "smooth": style.BLUE,
        "zigzag": style.ORANGE,
        "diverges": style.PURPLE,
    }
    for (name, color), left, right in zip(zones.items(), edges, edges[1:], strict=False):
        ax.axvspan(left, right, color=color, alpha=0.25, linewidth=0)
        ax.text((left + right) / 2, 0.47, name, **NOTE_STYLE)
    labels = [f"α = {rates[0]:g}", "", f"{limit / 2:.4g}", f"{limit:.4g}", f"{rates[-1]:g}"]
    ax.xaxis.set(major_locator=FixedLocator(edges.tolist()), major_formatter=FixedFormatter(labels))
    ax.set(xlim=edges[[0, -1]], ylim=(0, 1), yticks=[], frame_on=False)


def _map(ax: Axes, trials: Trials, units: tuple[str, str]) -> None:
    xlim, ylim = (span(values, margin=0.14) for values in _landmarks(trials).T)
    if trials.standardised:  # one scale for both axes, so that a round bowl looks round
        shape = ax.bbox.height / ax.bbox.width
        reach = np.array([-0.5, 0.5]) * max(np.ptp(xlim), np.ptp(ylim) / shape)
        xlim, ylim = (
            span(np.mean(xlim) + reach, margin=0),
            span(np.mean(ylim) + shape * reach, margin=0),
        )
    plots.contours(
        trials.bowl, xlim, ylim, units=units, label="", ax=ax, title="The path on the contours of J"
    )
    ax.locator_params(nbins=5)
    for name, (x, y) in [("start", np.zeros(2)), ("minimum", trials.bowl.minimum)]:
        inward = 44 * (np.mean(xlim) - x) / np.ptp(xlim)
        ax.annotate(name, (x, y), (inward, -16), textcoords="offset points", **NOTE_STYLE)


def _loss(ax: Axes, trials: Trials, unit: str) -> None:
    steps = np.unique(np.r_[0, np.geomspace(1, STEP_STOPS[-1], 80).astype(int)])
    lowest = trials.lowest_losses(steps)
    floor = max(trials.bowl.floor, 1e-9 * lowest[0])
    decades = np.log10(lowest[0] / floor)
    ax.set_xscale("symlog", linthresh=1, linscale=0.4)
    settings = {
        "yscale": "log",
        "xlim": (0, 1.3 * STEP_STOPS[-1]),
        "ylim": (floor / 10 ** (0.02 + decades / 7), lowest[0] * 10 ** (0.2 + decades / 3)),
    }
    ax.xaxis.set_major_locator(FixedLocator([0, 10, 200, 10_000]))
    with drawing(
        ax, settings, title="The loss at each step", xlabel="step", ylabel=f"loss J, in ({unit})²"
    ):
        ax.axhline(floor, **DASHED)
        if floor == trials.bowl.floor:
            place: dict[str, Any] = {
                "xycoords": ("axes fraction", "data"),
                "textcoords": "offset points",
            }
            ax.annotate(
                f"minimum: {format_number(floor)}", (0.5, floor), (0, -12), **place, **NOTE_STYLE
            )
        ax.fill_between(steps, floor, np.maximum(lowest, floor), color=style.PALE, alpha=0.6, lw=0)
        gap = np.interp(200, steps, lowest) / floor
        if np.log10(gap) > 0.1 * decades + 0.05:
            ax.text(14, floor * np.sqrt(gap), "no α gets\ndown here", **NOTE_STYLE)


def _data(ax: Axes, trials: Trials, points: Points) -> None:
    x_ends, best = [trials.x.min(), trials.x.max()], trials.line_ends(trials.bowl.minimum)
    limits: dict[str, Any] = {
        "xlim": span(x_ends, margin=0.05),
        "ylim": span(0, trials.y, 1.5 * best),
    }
    points.draw(ax, "The line (dashed: the best)", **limits)
    ax.plot(x_ends, best, **DASHED)
    ax.locator_params(nbins=4)


def _slope(ax: Axes, trials: Trials) -> None:
    limits = {
        "xlim": span(EARLY_STEPS, margin=0.02),
        "ylim": span(_landmarks(trials)[:, 1], margin=0.3),
    }
    with drawing(ax, limits, title="The slope, early on", xlabel="step", ylabel="slope θ₁"):
        ax.axhline(trials.bowl.minimum[1], **DASHED)
        ax.locator_params(axis="y", nbins=3)
