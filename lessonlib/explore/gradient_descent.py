"""The explorers of lesson 04."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.text import Text
from numpy.typing import ArrayLike

from lessonlib import data, plots
from lessonlib.data.inputs import read_observations
from lessonlib.explore.descent_trials import (
    EARLY_STEPS,
    OPENING_RATE,
    STEP_STOPS,
    Trials,
    figure,
    steps_to_draw,
)
from lessonlib.maths import Array
from lessonlib.plots import style
from lessonlib.plots.landscape import PATH_LOOK, until_out_of_view
from lessonlib.plots.panel import drawing, shorten_ticks, unit_of
from lessonlib.plots.picture import new_figure
from lessonlib.widgets import Explorer, Scene, Slider, Switch

HEIGHT = 400
_BEST_LOOK: dict[str, Any] = {"color": style.INK, "linestyle": "--", "linewidth": 1.1}
_END_LOOK: dict[str, Any] = {"marker": "o", "color": style.MODEL, "markeredgecolor": style.INK}
_NOTE_LOOK: dict[str, Any] = {"fontsize": 11, "ha": "center", "va": "center", "parse_math": False}


def learning_rate(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Explorer:
    """Drag α and watch gradient descent, on the houses or on one feature X and a target y."""
    if (X is None) != (y is None):
        raise ValueError("Pass both X and y, or neither to use the houses.")
    observed = read_observations(*(data.houses() if X is None or y is None else (X, y)))
    names = (*observed.features.names, observed.target)
    if len(names) != 2:
        raise ValueError(f"The picture has room for one feature, but X has {len(names) - 1}.")
    x = observed.features.values[:, 0]
    for name, values in zip(names, (x, observed.y), strict=True):
        if np.ptp(values) == 0:
            raise ValueError(f"Column {name!r} is constant, so there is no slope to find.")
    trials = {scaled: Trials(x, observed.y, scaled) for scaled in (False, True)}
    controls: dict[str, Slider | Switch] = {
        "alpha": Slider(
            "α", lambda standardised: trials[standardised].rates, OPENING_RATE, wide=True
        ),
        "standardised": Switch("feature", {"raw": False, "standardised": True}),
        "steps": Slider("steps", STEP_STOPS, STEP_STOPS.index(200), format=","),
    }
    return Explorer(controls, lambda standardised: descent_scene(trials[standardised], *names))


def descent_scene(trials: Trials, x_name: str, y_name: str) -> Scene:
    """The ruler of α, above the path, the loss, the line and the slope."""
    picture = new_figure(style.PAGE_WIDTH, HEIGHT)

    def panel(left: float, bottom: float, width: float, height: float) -> Axes:
        page = style.PAGE_WIDTH
        return picture.add_axes((left / page, bottom / HEIGHT, width / page, height / HEIGHT))

    units = "SD" if trials.standardised else unit_of(x_name), unit_of(y_name)
    pointer = _ruler(panel(94, 374, 652, 20), trials)  # lines up with the slider above
    path, path_end = _map(panel(66, 42, 224, 282), trials, units)
    loss, loss_end = _loss(panel(368, 42, 200, 282), trials, units[1])
    earlier, line = _data(panel(640, 192, 190, 132), trials, x_name, y_name)
    slope = _slope(panel(640, 42, 190, 78), trials)
    for ax in picture.axes[1:]:
        shorten_ticks(ax)
    path_note = _note(path, "descent has left the map")
    line_note = _note(line, "the line is off the chart")

    def move(alpha: float, steps: int) -> str:
        drawn = steps_to_draw(steps)
        thetas, losses = trials.run(alpha, drawn)
        pointer.set_xdata([trials.rates.index(alpha)])
        path_is_whole = _follow(path, thetas, path_end)
        path.set_markevery(slice(0, 40))
        _follow(loss, np.column_stack([drawn, losses]), loss_end)
        _follow(slope, np.column_stack([drawn, thetas[:, 1]])[: len(EARLY_STEPS)])
        with np.errstate(over="ignore", invalid="ignore"):
            ends = trials.line_ends(thetas)
        first_lines = ends[: min(steps, 9)]
        gaps = np.full((len(first_lines), 1), np.nan)
        earlier.set_data(
            np.tile([*np.asarray(line.get_xdata()), np.nan], len(first_lines)),
            np.hstack([first_lines, gaps]).ravel(),
        )
        line.set_visible(_crosses_view(ends[-1], line))
        line.set_ydata(ends[-1])
        path_note.set_visible(not path_is_whole)
        line_note.set_visible(not line.get_visible())
        return trials.sentence(alpha, steps)

    moving: list[Artist] = [pointer, path, path_end, loss, loss_end, earlier, line, slope]
    alt = (
        "Gradient descent at one learning rate, in four panels: its path on the contours of the "
        f"loss, the loss at each step, the fitted line of {y_name} against {x_name}, and the slope "
        "over the first steps."
    )
    return Scene(picture, [*moving, path_note, line_note], move, alt)


def _note(mark: Line2D, text: str) -> Text:
    assert isinstance(mark.axes, Axes)
    place = mark.axes.transAxes
    return mark.axes.text(0.5, 0.9, text, transform=place, backgroundcolor="white", **_NOTE_LOOK)


def _follow(line: Line2D, points: Array, end: Line2D | None = None) -> bool:
    """Draw points for as long as they stay in view, and say whether that was to the last."""
    assert isinstance(line.axes, Axes)
    shown = until_out_of_view(points, line.axes)
    line.set_data(*shown.T)
    whole = len(shown) == len(points) and len(until_out_of_view(points[[-1, -1]], line.axes)) == 2
    if end:
        end.set_data(*shown[-1:].T)
        end.set_visible(whole)
    return whole


def _crosses_view(ends: Array, line: Line2D) -> bool:
    assert isinstance(line.axes, Axes)
    low, high = line.axes.get_ylim()
    drawable = np.all(np.abs(ends - low) < 1e3 * (high - low))
    return bool(drawable and ends.max() >= low and ends.min() <= high)


def _span(*values: ArrayLike, margin: float = 0.1) -> tuple[float, float]:
    everything = np.concatenate([np.ravel(part) for part in values])
    room = margin * (np.ptp(everything) or 1)
    return float(everything.min() - room), float(everything.max() + room)


def _landmarks(trials: Trials) -> Array:
    """The start, the minimum and the widest bounce: what must be in view."""
    bounce = trials.run(trials.bowl.rate_limit, 1)[0]
    return np.array([np.zeros(2), trials.bowl.minimum, bounce])


def _ruler(ax: Axes, trials: Trials) -> Line2D:
    rates, limit = trials.rates, trials.bowl.rate_limit
    edges = np.interp([0, limit / 2, limit, np.inf], rates, np.arange(len(rates)))
    zones = {"smooth": style.BLUE, "zigzag": style.ORANGE, "diverges": style.PURPLE}
    for (name, color), left, right in zip(zones.items(), edges, edges[1:], strict=False):
        ax.axvspan(left, right, color=color, alpha=0.25, linewidth=0)
        ax.text((left + right) / 2, 0.47, name, **_NOTE_LOOK)
    labels = [f"α = {rates[0]:g}", f"{limit / 2:.4g}", f"{limit:.4g}", f"{rates[-1]:g}"]
    ax.set_xticks(edges, labels)
    ax.set(xlim=edges[[0, -1]], ylim=(0, 1), yticks=[], frame_on=False)
    return ax.plot([0], [1.0], "v", color=style.INK, markersize=10, clip_on=False)[0]


def _map(ax: Axes, trials: Trials, units: tuple[str, str]) -> tuple[Line2D, Line2D]:
    xlim, ylim = (_span(values, margin=0.14) for values in _landmarks(trials).T)
    if trials.standardised:  # one scale for both axes, so that a round bowl looks round
        shape = ax.bbox.height / ax.bbox.width
        reach = np.array([-0.5, 0.5]) * max(np.ptp(xlim), np.ptp(ylim) / shape)
        xlim, ylim = (
            _span(np.mean(xlim) + reach, margin=0),
            _span(np.mean(ylim) + shape * reach, margin=0),
        )
    plots.contours(
        trials.bowl, xlim, ylim, units=units, label="", ax=ax, title="The path on the contours of J"
    )
    ax.locator_params(nbins=5)
    for name, (x, y) in [("start", np.zeros(2)), ("minimum", trials.bowl.minimum)]:
        inward = 44 * (np.mean(xlim) - x) / np.ptp(xlim)
        ax.annotate(name, (x, y), (inward, -16), textcoords="offset points", **_NOTE_LOOK)
    return ax.plot([], [], **PATH_LOOK)[0], ax.plot([], [], **_END_LOOK)[0]


def _loss(ax: Axes, trials: Trials, unit: str) -> tuple[Line2D, Line2D]:
    steps = np.unique(np.r_[0, np.geomspace(1, STEP_STOPS[-1], 80).astype(int)])
    lowest = trials.lowest_losses(steps)
    floor = max(trials.bowl.floor, 1e-9 * lowest[0])
    decades = np.log10(lowest[0] / floor)
    ax.set_xscale("symlog", linthresh=1, linscale=0.4)
    settings = {
        "yscale": "log",
        "xlim": (0, 1.3 * STEP_STOPS[-1]),
        "ylim": (floor / 10 ** (0.02 + decades / 7), lowest[0] * 10 ** (0.2 + decades / 3)),
        "xticks": [0, 10, 200, 10_000],
    }
    with drawing(
        ax, settings, title="The loss at each step", xlabel="step", ylabel=f"loss J, in ({unit})²"
    ):
        ax.axhline(floor, **_BEST_LOOK)
        if floor == trials.bowl.floor:
            place: dict[str, Any] = {
                "xycoords": ("axes fraction", "data"),
                "textcoords": "offset points",
            }
            ax.annotate(f"minimum: {figure(floor)}", (0.5, floor), (0, -12), **place, **_NOTE_LOOK)
        ax.fill_between(steps, floor, np.maximum(lowest, floor), color=style.PALE, alpha=0.6, lw=0)
        gap = np.interp(200, steps, lowest) / floor
        if np.log10(gap) > 0.1 * decades + 0.05:
            ax.text(14, floor * np.sqrt(gap), "no α gets\ndown here", **_NOTE_LOOK)
    return ax.plot([], [], color=style.MODEL)[0], ax.plot([], [], **_END_LOOK)[0]


def _data(ax: Axes, trials: Trials, x_name: str, y_name: str) -> tuple[Line2D, Line2D]:
    x_ends, best = [trials.x.min(), trials.x.max()], trials.line_ends(trials.bowl.minimum)
    labels = {"title": "The line (dashed: the best)", "xlabel": x_name, "ylabel": y_name}
    limits: dict[str, Any] = {
        "xlim": _span(x_ends, margin=0.05),
        "ylim": _span(0, trials.y, 1.5 * best),
    }
    plots.scatter(trials.x, trials.y, ax=ax, **labels, **limits)
    ax.plot(x_ends, best, **_BEST_LOOK)
    ax.locator_params(nbins=4)
    earlier = ax.plot([], [], color=style.MODEL, alpha=0.35, linewidth=0.8)[0]
    return earlier, ax.plot(x_ends, best, color=style.MODEL)[0]


def _slope(ax: Axes, trials: Trials) -> Line2D:
    limits = {
        "xlim": _span(EARLY_STEPS, margin=0.02),
        "ylim": _span(_landmarks(trials)[:, 1], margin=0.3),
    }
    with drawing(ax, limits, title="The slope, early on", xlabel="step", ylabel="slope θ₁"):
        ax.axhline(trials.bowl.minimum[1], **_BEST_LOOK)
        ax.locator_params(axis="y", nbins=3)
    (line,) = ax.plot([], [], **PATH_LOOK)
    line.set_markersize(3)
    return line
