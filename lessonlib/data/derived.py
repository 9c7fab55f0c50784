"""Find the columns that a user has made by hand from others, such as a square or a product.

Such a column cannot be held fixed while the others change, so forecasts and effects remake it.
Throughout, `inputs` has a column for each of the user's, in which a category is its level's number.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from lessonlib.data.encoding import Encoding
from lessonlib.data.shapes import MOST_PAIRED, SHAPES, Basis, Piece, families, shapes_for
from lessonlib.maths import Array
from lessonlib.maths.types import floats

SCREENED_ROWS, CHECKED_ROWS = 40, 2000
NEAR, MOST_CHECKED = 0.003, 12  # a share of the variance missed, and how many such fits to check
FEWEST_TO_TRACE = 20  # different values


class Recipe(NamedTuple):
    """`make` gives the `column` from rows of inputs, to within `tolerance`.

    One that `is_traced` only joins up the data's own points, and gives NaN beyond them. One that
    `is_term` is exact, and is not just a sum of its parents or a change of unit.
    """

    column: int
    parents: tuple[int, ...]
    make: Callable[[Array], Array]
    tolerance: float = 0
    is_traced: bool = False
    is_term: bool = False

    def agrees(self, inputs: Array) -> bool:
        """Whether a row has what the recipe gives, near enough, or is beyond what it can say."""
        with np.errstate(all="ignore"):
            made, actual = self.make(inputs)[0], inputs[0, self.column]
        is_beyond = self.is_traced and np.isnan(made)
        return bool(is_beyond or np.isclose(actual, made, 1e-3, self.tolerance))


def find_recipes(
    inputs: Array, encodings: Sequence[Encoding], places: Sequence[int]
) -> tuple[Recipe, ...]:
    """In an order in which they can be applied, since one may use the result of another.

    `places` says where each column stood in the user's table.
    """
    if len(encodings) < 2:
        return ()
    names = [encoding.name.casefold() for encoding in encodings]
    # a × b and a give b too, so the likeliest to be made goes first: "log area" before "area",
    # and otherwise the column that was added later.
    signs = [
        (sum(other in name for other in names), j) for name, j in zip(names, places, strict=True)
    ]
    order = sorted(range(len(names)), key=signs.__getitem__, reverse=True)
    rows, recipes = _some_rows(inputs, CHECKED_ROWS), dict[int, Recipe]()
    with np.errstate(all="ignore"):
        screens = [*_screen(rows, encodings)]
        for j in order:
            near = (
                fit for each in screens for fit in islice(each.near(j, [*recipes]), MOST_CHECKED)
            )
            if recipe := next(filter(None, (_exact(j, *fit, rows) for fit in near)), None):
                recipes[j] = recipe
        for j in (j for j in order if j not in recipes):
            others = [k for k in order[::-1] if k != j and k not in recipes][:MOST_PAIRED]
            traced = (_traced(j, k, rows, inputs) for k in others if not encodings[k].levels)
            if recipe := next(filter(None, traced), None):
                recipes[j] = recipe
    return tuple(reversed(recipes.values()))


def remake(inputs: Array, recipes: Sequence[Recipe]) -> Array:
    remade = inputs.copy()
    with np.errstate(all="ignore"):
        for recipe in recipes:
            remade[:, recipe.column] = recipe.make(remade)
    return remade


def origins(recipes: Sequence[Recipe], *columns: int) -> frozenset[int]:
    """The columns from which these are made in the end. One that is not made stands for itself."""
    parents = {recipe.column: recipe.parents for recipe in recipes}
    each = (origins(recipes, *parents[j]) if j in parents else {j} for j in columns)
    return frozenset().union(*each)


def _some_rows(inputs: Array, count: int) -> Array:
    """Rows from all through the table, and each column's extremes, so that no column is flat."""
    spaced = np.linspace(0, len(inputs) - 1, count).astype(int)
    return floats(inputs[np.unique([*spaced, *inputs.argmin(axis=0), *inputs.argmax(axis=0)])])


# Exact recipes: screen many bases on a few rows, and check those that come near on many.


class _Screen(NamedTuple):
    """For each basis of a family: the columns that it uses, and how much it misses of each column,
    when that has been put through each of the shapes.
    """

    family: list[Basis]
    uses: np.ndarray
    missed: Array

    def near(self, column: int, barred: list[int]) -> Iterator[tuple[Basis, int]]:
        is_usable = ~self.uses[:, [column, *barred]].any(axis=1, keepdims=True)
        places, shapes = np.nonzero(is_usable & (self.missed[:, column] < NEAR))
        for k in np.argsort(self.missed[places, column, shapes].round(12), kind="stable"):
            yield self.family[places[k]], shapes[k]


def _screen(rows: Array, encodings: Sequence[Encoding]) -> Iterator[_Screen]:
    few = _some_rows(np.unique(rows, axis=0), SCREENED_ROWS)
    wanted = _unit(np.stack([shape(few.T) for shape, _ in shapes_for(encodings)], axis=1))
    wanted[[bool(encoding.levels) for encoding in encodings]] = 0

    @cache
    def values(product: tuple[Piece, ...]) -> Array:
        return values(product[:1]) * values(product[1:]) if product[1:] else product[0].of(few)

    for family in filter(None, families(rows, encodings)):
        columns = _unit(np.array([[*map(values, basis)] for basis in family]))
        directions = np.linalg.qr(columns.swapaxes(1, 2)).Q.swapaxes(1, 2)
        explained = np.square(directions @ wanted.reshape(-1, len(few)).T).sum(axis=1)
        uses = np.zeros((len(family), len(encodings)), bool)
        for used, basis in zip(uses, family, strict=True):
            used[[*_parents(basis)]] = True
        yield _Screen(family, uses, 1 - explained.reshape(len(family), len(encodings), -1))


def _parents(basis: Basis) -> tuple[int, ...]:
    return tuple(sorted({j for product in basis for piece in product for j in piece.columns}))


def _matrix(basis: Basis, rows: Array) -> Array:
    products = (np.prod([piece.of(rows) for piece in product], axis=0) for product in basis)
    return np.column_stack([np.ones(len(rows)), *products])


def _unit(columns: Array) -> Array:
    """Centred, and of length 1, along the last axis. Any that cannot be are zero."""
    centred = columns - columns.mean(axis=-1, keepdims=True)
    scaled = centred / np.linalg.norm(centred, axis=-1, keepdims=True)
    return np.asarray(np.nan_to_num(scaled, nan=0, posinf=0, neginf=0))


def _exact(column: int, basis: Basis, shape: int, rows: Array) -> Recipe | None:
    """The recipe, if it misses by no more than rounding, and that could not be chance."""
    (forward, back), actual, matrix = SHAPES[shape], rows[:, column], _matrix(basis, rows)
    if not (np.isfinite(matrix).all() and np.isfinite(forward(actual)).all()):
        return None
    sizes, parents = np.abs(matrix).max(axis=0) + 1e-300, _parents(basis)
    weights = np.linalg.lstsq(matrix / sizes, forward(actual))[0] / sizes

    def make(inputs: Array) -> Array:
        return back(_matrix(basis, inputs) @ weights)

    miss, sd, step = np.abs(make(rows) - actual).max(), actual.std(), _rounding(actual)
    if not miss <= max(0.75 * step, 1e-6 * sd):
        return None
    values, counts = np.unique(actual, return_counts=True)
    # How many cases could have refuted it. Rows at the column's commonest value hardly can.
    spare = len(np.unique(rows[:, parents], axis=0)) - len(weights)
    is_tested = len(rows) - max(len(weights), int(counts.max())) >= 3 and (spare > 0 or parents[1:])
    # A count of years is within 1 of many a smooth trend, but was not rounded from it.
    is_counter = len(values) == len(rows) and np.ptp(np.diff(values)) < 1e-6 * step
    is_rounded = step <= 0.1 * sd and (step / sd) ** spare < 1e-10 and not is_counter
    if not (is_tested and (miss <= 1e-6 * sd or is_rounded)):
        return None
    straight = np.column_stack([np.ones(len(rows)), _unit(rows[:, parents].T).T])
    bend = np.abs(straight @ np.linalg.lstsq(straight, actual)[0] - actual).max()
    return Recipe(column, parents, make, 2 * miss + 1e-9 * sd, is_term=bend > 2 * miss + 1e-6 * sd)


def _rounding(values: Array) -> float:
    """The last decimal place that is used, such as 0.01."""
    steps = (10.0**-places for places in range(8))
    return next((s for s in steps if np.abs(values / s - np.rint(values / s)).max() < 1e-4), 0)


# Any other shape of one column


def _traced(column: int, parent: int, rows: Array, inputs: Array) -> Recipe | None:
    x, first, places = np.unique(rows[:, parent], return_index=True, return_inverse=True)
    y = rows[first, column]
    if len(x) < FEWEST_TO_TRACE or np.any(y[places] != rows[:, column]) or not _is_a_curve(x, y):
        return None
    is_stepped = np.mean(np.diff(y) == 0) > 0.5 and len({*y}) <= FEWEST_TO_TRACE
    x, first = np.unique(inputs[:, parent], return_index=True)
    y = inputs[first, column]

    def make(new: Array) -> Array:
        places = np.interp(new[:, parent], x, np.arange(len(x)), np.nan, np.nan)
        return floats(np.interp(np.rint(places) if is_stepped else places, np.arange(len(x)), y))

    return Recipe(column, (parent,), make, 0.1 * y.std(), is_traced=True)


def _is_a_curve(x: Array, y: Array) -> bool:
    """Whether its neighbours give nearly every value.

    A measured trend can be close to that, but a cubic does no better for it than a line does.
    """
    by_line, by_cubic = (_misses(x, y, near) / y.std() for near in ([-1, 1], [-2, -1, 1, 2]))
    if len(y) - np.unique(y, return_counts=True)[1].max() < 5 or not np.mean(by_line**2) <= 0.1:
        return False
    rounding = min(_rounding(y) / y.std(), 0.002)
    is_straight = np.quantile(by_line, 0.75) <= max(rounding, 1e-9)
    return bool(is_straight or np.median(by_cubic) <= 0.1 * np.median(by_line) <= 0.005)


def _misses(x: Array, y: Array, offsets: list[int]) -> Array:
    """Of Lagrange's polynomial through the points at these offsets from each one."""
    at = np.arange(2, len(x) - 2)
    guesses = sum(
        y[at + j]
        * np.prod(
            [(x[at] - x[at + k]) / (x[at + j] - x[at + k]) for k in offsets if k != j], axis=0
        )
        for j in offsets
    )
    return floats(np.abs(guesses - y[at]))
