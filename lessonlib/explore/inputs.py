"""The data of an explorer: the course's, or the learner's own."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lessonlib import data, maths, plots
from lessonlib.data import five_houses
from lessonlib.explore.scales import round_step, span
from lessonlib.explore.words import least_loss
from lessonlib.maths import Array
from lessonlib.maths.types import floats
from lessonlib.plots.panel import shorten_ticks, unit_of
lazy from lessonlib.data.inputs import Observations, read_observations

MOST_DOTS = 2000
MOST_MARKS = 40  # sticks, squares and the like
LONGEST_NAME = 28

OptionalData = ArrayLike | None


def read(
    X: OptionalData,
    y: OptionalData,
    usual: Callable[[], tuple[Any, Any]],
    width: int | None = 1,
    reader: Callable[[Any, Any], Observations] | None = None,
) -> Observations:
    """The learner's data, or else the `usual`. It must have `width` features, if that is given."""
    if (X is None) != (y is None):
        raise ValueError("Pass both X and y, or neither to use the lesson's data.")
    observed = (reader or read_observations)(*(usual() if X is None else (X, y)))
    names = observed.features.names
    if width not in {None, len(names)}:
        room = "one feature" if width == 1 else f"exactly {width} features"
        raise ValueError(f"The picture has room for {room}, but X has {len(names)}.")
    for name, column in zip(names, observed.features.values.T, strict=True):
        if np.ptp(column) == 0:
            raise ValueError(f"Column {name!r} is constant, so there is no slope to find.")
    return observed


def require_variety(observed: Observations, rows: int) -> None:
    if len(observed.y) < rows:
        raise ValueError(f"This explorer needs at least {rows} rows, but has {len(observed.y)}.")
    if np.ptp(observed.y) == 0:
        raise ValueError(f"Column {observed.target!r} is constant, so there is nothing to predict.")


def shorten(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"


def _in_units(name: str, unit: float) -> str:
    """In tens, "area (100 sq ft)" becomes "area (1,000 sq ft)"."""
    if unit == 1:
        return name
    if found := re.fullmatch(r"(.*\(\$?)(1[0,]*)(\)| .*\))", name):
        return f"{found[1]}{float(found[2].replace(',', '')) * unit:,.10g}{found[3]}"
    return f"{name} ÷ {unit:,.10g}"


def rows_to_draw(*columns: Array, most: int = MOST_DOTS) -> np.ndarray:
    """Every row, or else a seeded sample of them that includes each column's extremes."""
    rows = len(columns[0])
    if rows <= most:
        return np.arange(rows)
    extremes = [find(column) for column in columns for find in (np.argmin, np.argmax)]
    return np.unique([*np.random.default_rng(0).choice(rows, most - 4, replace=False), *extremes])


def note_sample(ax: Axes, drawn: int, rows: int) -> None:
    if drawn < rows:
        note = f"a sample of the {rows:,} rows"
        ax.text(0.99, 0.01, note, transform=ax.transAxes, ha="right", va="bottom", fontsize=10)


@dataclass(frozen=True, eq=False)
class Points:
    """One feature and a target, with their names."""

    x: Array
    y: Array
    x_name: str
    y_name: str

    @classmethod
    def of(cls, observed: Observations) -> Self:
        (x,), (name,) = observed.features.values.T, observed.features.names
        return cls(x, observed.y, shorten(name), shorten(observed.target))

    @classmethod
    def houses(cls) -> Self:
        (x_name, x), (y_name, y) = five_houses.COLUMNS.items()
        return cls(floats(x), floats(y), x_name, y_name)

    @classmethod
    def read(
        cls,
        X: OptionalData,
        y: OptionalData,
        usual: Callable[[], tuple[Any, Any]] | None = None,
        rows: int | None = 3,
    ) -> Self:
        """The learner's data, or the `usual`, or the houses. With `rows`, y must also vary."""
        if X is None and y is None and usual is None:
            return cls.houses()
        observed = read(X, y, usual or data.houses)
        if rows is not None:
            require_variety(observed, rows)
        return cls.of(observed)

    def near_zero(self) -> Self:
        """With x counted from a round number if it lies so far out that no hand could fit it."""
        if abs(self.x.mean()) < 5 * self.x.std():
            return self
        step = round_step(np.ptp(self.x) / 4)
        origin = step * np.floor(self.x.min() / step)
        name = f"{self.x_name} {'+' if origin < 0 else '−'} {abs(origin):.12g}"
        return replace(self, x=self.x - origin, x_name=name)

    def in_units(self, x_unit: float = 1, y_unit: float = 1) -> Points:
        """With x and y counted in these multiples of their own units."""
        names = _in_units(self.x_name, x_unit), _in_units(self.y_name, y_unit)
        return Points(self.x / x_unit, self.y / y_unit, *names)

    @cached_property
    def design(self) -> Array:
        return maths.design_matrix(self.x)

    @cached_property
    def bowl(self) -> maths.Bowl:
        return maths.Bowl.of(self.design, self.y)

    @property
    def floor(self) -> float:
        return least_loss(self.bowl)

    @cached_property
    def mean_y(self) -> float:
        return float(self.y.mean())

    @cached_property
    def steepness(self) -> float:
        """The scale on which slopes matter. The best one is never steeper."""
        return float(self.y.std() / self.x.std())

    @cached_property
    def marked(self) -> tuple[Array, Array]:
        """The x and y of the rows that get a stick or a square."""
        rows = rows_to_draw(self.x, self.y, most=MOST_MARKS)
        return self.x[rows], self.y[rows]

    @property
    def units(self) -> tuple[str, str]:
        """Of x and of y. A long name would not fit twice in one label."""
        x_unit, y_unit = unit_of(self.x_name), unit_of(self.y_name)
        return (x_unit, y_unit) if len(x_unit + y_unit) <= 26 else ("unit of x", "unit of y")

    def draw(self, ax: Axes, title: str, **limits: Any) -> None:
        rows = rows_to_draw(self.x, self.y)
        settings = {"xlim": span(self.x), "ylim": span(self.y, margin=0.3), **limits}
        labels: dict[str, Any] = {"xlabel": self.x_name, "ylabel": self.y_name, "title": title}
        plots.scatter(self.x[rows], self.y[rows], ax=ax, **labels, **settings)
        note_sample(ax, len(rows), len(self.x))
        shorten_ticks(ax)
