"""The explorers of lesson 16."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lessonlib import data, maths
from lessonlib.explore.market import NOISE, TRUTH, draw_market, prices
from lessonlib.explore.parts import DASHED, STICK, StraightLine, label
from lessonlib.explore.scales import evenly, span
from lessonlib.explore.words import counted
from lessonlib.formatting import format_fixed
from lessonlib.maths import Array
from lessonlib.maths.types import floats
from lessonlib.plots import style
from lessonlib.widgets import (
    Again,
    Dots,
    Explorer,
    Line,
    Marker,
    Scene,
    Shape,
    Slider,
    Switch,
    Words,
    board,
)

DRAWS, FAINT_LINES = 500, 20
FEWEST_FOR_AN_INTERVAL = 40  # with fewer, 2.5% of them is less than one
SMALLEST, LARGEST, MEMORY = 10, 30, 0.8  # the market's areas, and what drifting noise keeps


class _Pile:
    """A histogram with fixed bins."""

    def __init__(self, edges: Array) -> None:
        self.edges, self._gap = edges, 0.06 * (edges[1] - edges[0])

    def tally(self, values: ArrayLike) -> Array:
        return np.histogram(np.asarray(values), self.edges)[0].astype(float)

    def draw(self, bars: Shape, heights: Array, base: Array | float = 0) -> None:
        boxes = self.edges[:-1] + self._gap, self.edges[1:] - self._gap, base, base + heights
        bars.show_boxes(*np.array(np.broadcast_arrays(*boxes))[:, heights > 0])


class _GrowingPile(_Pile):
    """Slopes that pile up in two colours, the flagged ones on top, with the latest marked."""

    def __init__(
        self, ax: Axes, edges: Array, slopes: Array, flagged: Any, names: tuple[str, str]
    ) -> None:
        super().__init__(edges)
        self._slopes, self._flagged, tallest = slopes, flagged, self.tally(slopes).max()
        ax.set(xlim=edges[[0, -1]], ylim=(0, 1.15 * tallest))
        self._plain = Shape(ax, "plain", style.DATA, alpha=0.45, label=names[0])
        self._marked = Shape(ax, "flagged", style.ORANGE, alpha=1, label=names[1])
        self._latest, self._lift = Marker(ax, "latest", marker="v"), 0.05 * tallest

    def show(self, count: int) -> None:
        slopes, flagged = self._slopes[:count], self._flagged[:count]
        below, above = self.tally(slopes[~flagged]), self.tally(slopes[flagged])
        self.draw(self._plain, below)
        self.draw(self._marked, above, below)
        self._latest.show(slopes[-1:], (below + above) @ self.tally(slopes[-1:]) + self._lift)


def _lines(x: Array, y: Array) -> Array:
    """The intercept and slope for each row of x and y."""
    slopes = maths.slopes(x, y)
    return np.stack([y.mean(axis=-1) - slopes * x.mean(axis=-1), slopes], axis=-1)


def _ends(interval: Array, places: int) -> str:
    return " to ".join(format_fixed(end, places) for end in interval)


def bootstrap() -> Explorer:
    """Resample Engel's households again and again, and watch the slopes pile up."""
    income, food = data.engel()
    x, y = floats(income), floats(food)
    rows = maths.resamples(len(x), DRAWS, np.random.default_rng(16))
    thetas, whole, richest = _lines(x[rows], y[rows]), _lines(x, y), x.argmax()
    slopes, lacks_richest = thetas[:, 1], ~(rows == richest).any(axis=1)

    def stage() -> Scene:
        sample, pile = board(widths=[5, 4])
        sample.plot(x, y, "o", color=style.PALE, markersize=3, label="left out")
        view = {"xlim": (0, 5600), "ylim": (0, 3300)}
        label(sample, "Each resample has its own line", str(income.name), str(food.name), **view)
        label(pile, "The slopes so far", "slope (francs per franc)", "resamples")
        pile.axvline(whole[1], label="the sample's slope", **DASHED)
        once = Dots(sample, "once", markersize=4, label="drawn once")
        again = Dots(sample, "again", markersize=7.5, alpha=0.6, label="drawn more than once")
        faint = StraightLine(sample, "earlier", linewidth=0.7, alpha=0.3, label="earlier lines")
        line = StraightLine(sample, "line", linewidth=2.5, label="this resample's line")
        note = Words(sample, "richest", 0.87, 0.44)
        names = "with the richest", "without the richest"
        bars = _GrowingPile(pile, evenly(0.36, 0.66, 0.01), slopes, lacks_richest, names)

        def move(resamples: int) -> str:
            copies, so_far = np.bincount(rows[resamples - 1], minlength=len(x)), slopes[:resamples]
            once.show(x[copies == 1], y[copies == 1])
            again.show(x[copies > 1], y[copies > 1])
            line.place(thetas[resamples - 1])
            faint.place(thetas[: resamples - 1][-FAINT_LINES:])
            note.show(f"the richest\n× {copies[richest]}")
            bars.show(resamples)
            now = (
                f"Resample {resamples} leaves out {np.sum(copies == 0)} of the {len(x)} "
                f"households, and has a slope of {format_fixed(so_far[-1], 3)}."
            )
            if resamples == 1:
                return f"{now} The sample's own is {format_fixed(whole[1], 3)}."
            spread = f"The slopes so far have an SD of {format_fixed(so_far.std(ddof=1), 3)}"
            if resamples < FEWEST_FOR_AN_INTERVAL:
                return f"{now} {spread}."
            middle = _ends(maths.percentile_interval(so_far), 3)
            return f"{now} {spread}, and their middle 95% runs from {middle}."

        return Scene(sample, move)

    draws = range(1, DRAWS + 1)
    return Explorer(stage, resamples=Slider("resamples", draws, wide=True, plays=True, named=draws))


def permutation() -> Explorer:
    """Shuffle the depths of male penguins' bills, and see how often luck beats the real slope."""
    males = data.penguin_survey().query("sex == 'male'")
    columns = "bill length (mm)", "bill depth (mm)"

    def stage(species: str) -> Scene:
        x, y = (males.loc[males["species"] == species, name].to_numpy() for name in columns)
        orders = maths.shuffles(len(x), DRAWS, np.random.default_rng(16))
        depths = np.vstack([y, y[orders]])  # the real order comes first
        thetas = _lines(x, depths)
        real, slopes = thetas[0, 1], thetas[1:, 1]
        extreme = maths.as_extreme(slopes, real)

        sample, pile = board()
        label(sample, f"{len(x)} male {species} penguins", *columns, xlim=span(x), ylim=span(y))
        label(pile, "The slopes that luck gives", "slope (mm per mm)", "shuffles")
        ends = np.array(span(x))
        sample.plot(ends, thetas[0, 0] + real * ends, label="the real slope", **DASHED)
        pile.axvline(real, **DASHED)
        pile.axvline(-real, label="as steep the other way", linestyle=":", **STICK)
        dots = Dots(sample, "penguins", markersize=6)
        line = StraightLine(sample, "line", linewidth=2.5, label="the line of these points")
        # The real slope lies on an edge, so that no bar is of both colours.
        reach = 1.1 * np.abs(thetas[:, 1]).max()
        width = abs(real) / np.ceil(16 * abs(real) / reach)
        edges = width * np.arange(-np.ceil(reach / width), np.ceil(reach / width) + 1)
        bars = _GrowingPile(pile, edges, slopes, extreme, ("less steep", "at least as steep"))

        def move(shuffles: int) -> str:
            dots.show(x, depths[shuffles])
            line.place(thetas[shuffles])
            bars.show(shuffles)
            if shuffles == 0:
                return (
                    f"Each penguin has its own bill depth, and the slope is "
                    f"{format_fixed(real, 3)}. Nothing has been shuffled yet."
                )
            p = maths.permutation_p_value(slopes[:shuffles], real)
            return (
                f"Shuffle {shuffles} has a slope of {format_fixed(slopes[shuffles - 1], 3)}, "
                f"against the real {format_fixed(real, 3)}. Luck has been at least as steep in "
                f"{extreme[:shuffles].sum()} of {counted(shuffles, 'shuffle')}, so the p-value so "
                f"far is {format_fixed(p, 3)}."
            )

        return Scene(sample, move)

    return Explorer(
        stage,
        shuffles=Slider("shuffles", range(DRAWS + 1), wide=True, plays=True, named=range(11)),
        species=Switch("species", {name: name for name in ("Gentoo", "Chinstrap", "Adelie")}),
    )


def stand_in() -> Explorer:
    """One sample's bootstrap beside what new samples would give, where it works and where not."""
    sizes, count = range(10, 101), 1000
    cases = {"a slope": "slope", "a slope, with drifting noise": "drift", "a maximum": "maximum"}

    def stage(case: str) -> Scene:
        is_maximum, luck = case == "maximum", np.random.default_rng(16)
        noise = luck.normal(0, NOISE, (10 * count, sizes[-1]))
        scattered = luck.uniform(SMALLEST, LARGEST, noise.shape)
        for t in range(1, sizes[-1]) if case == "drift" else []:
            noise[:, t] = MEMORY * noise[:, t - 1] + np.sqrt(1 - MEMORY**2) * noise[:, t]
        largest_so_far = np.maximum.accumulate(scattered, axis=1)

        houses, pile = board()
        draw_market(houses, "The one sample that we have", (8, 32), (100, 780))
        truth: float
        if is_maximum:
            name, unit, truth, edges = "largest area", "100 sq ft", LARGEST, evenly(24, 30.5, 0.1)
            houses.axvline(LARGEST, **DASHED)
        else:
            name, unit, truth = "slope", "$1,000 per 100 sq ft", TRUTH[1]
            edges = evenly(6, 30, 0.5)
        bins, top = _Pile(edges), 110 if is_maximum else 50
        view = {"xlim": edges[[0, -1]], "ylim": (0, top)}
        label(pile, "Resamples against new samples", f"{name} ({unit})", "share (%)", **view)
        pile.axvline(truth, **DASHED)
        dots = Dots(houses, "houses", markersize=5)
        bars = Shape(pile, "resamples", style.DATA, alpha=0.5, label="resamples of this sample")
        outline = Line(pile, "new samples", color=style.GREEN, label="new samples")
        interval = Line(pile, "interval", linewidth=4, solid_capstyle="butt", label="95% interval")

        def move(rows: int, sample: int) -> str:
            x = scattered[sample, :rows] if is_maximum else np.linspace(SMALLEST, LARGEST, rows)
            y = prices(x, noise[sample, :rows])
            drawn = maths.resamples(rows, count, np.random.default_rng([16, sample]))
            if is_maximum:
                resampled, fresh = x[drawn].max(axis=1), largest_so_far[:, rows - 1]
            else:
                resampled = maths.slopes(x[drawn], y[drawn])
                fresh = truth + maths.slopes(x, noise[:, :rows])
            ends = maths.percentile_interval(resampled)
            dots.show(x, y)
            bins.draw(bars, 100 * bins.tally(resampled) / len(resampled))
            outline.show(edges.repeat(2)[1:-1], 100 * bins.tally(fresh).repeat(2) / len(fresh))
            interval.show(ends, 0.95 * top)
            # An end that rounded to the truth would hide whether the interval holds it.
            places = next((k for k in range(2, 6) if truth not in ends.round(k)), 6)
            return (
                f"With {rows} houses, the {name} has an SD of {format_fixed(fresh.std())} over "
                f"new samples, and {format_fixed(resampled.std())} over resamples of this one. "
                f"The bootstrap's interval is {_ends(ends, places)}, which "
                f"{'contains' if ends[0] <= truth <= ends[1] else 'misses'} the true {truth:g}."
            )

        return Scene(houses, move)

    return Explorer(
        stage,
        rows=Slider("houses", sizes, 50, wide=True),
        case=Switch("estimate", cases),
        sample=Again(named=10),
    )
