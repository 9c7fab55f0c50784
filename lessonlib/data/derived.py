"""Find the columns that a user has made by hand from others, such as a square or a product.

Such a column cannot be held fixed while the others change, so forecasts and effects remake it.
Throughout, `inputs` has a column for each of the user's, in which a category is its level's number.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lessonlib.data.encoding import Encoding
from lessonlib.maths import Array
from lessonlib.maths.types import floats

Function = Callable[[Array], Array]

SCREENED_ROWS, CHECKED_ROWS = 40, 2000
MOST_PAIRED, MOST_PAIRED_WITH_SHAPES = 40, 12  # columns; the search grows with their square
NEAR, MOST_CHECKED = 0.003, 12  # a share of the variance missed, and how many such fits to check
FEWEST_TO_TRACE = 20  # different values


def _same(x: Array) -> Array:
    return x


# Each with its inverse.
_SHAPES: list[tuple[Function, Function]] = [
    (_same, _same),
    (np.reciprocal, np.reciprocal),
    (np.square, np.sqrt),
    (np.log, np.exp),
    (np.sqrt, np.square),
    (np.exp, np.log),
    (lambda x: x**-2, lambda x: x**-0.5),
    (np.log1p, np.expm1),
]


class Recipe(NamedTuple):
    """`make` gives the `column` from rows of inputs, to within `tolerance`.

    One that `is_traced` only joins up the data's own points, and gives NaN beyond them. One that
    `is_term` is exact, and is not just a sum of its parents or a change of unit.
    """

    column: int
    parents: tuple[int, ...]
    make: Function
    tolerance: float = 0
    is_traced: bool = False
    is_term: bool = False

    def agrees(self, inputs: Array) -> bool:
        """Whether a row has what the recipe gives, near enough, or is beyond what it can say."""
        with np.errstate(all="ignore"):
            made, actual = self.make(inputs)[0], inputs[0, self.column]
        return bool(
            np.isclose(actual, made, 1e-3, self.tolerance) or (self.is_traced and np.isnan(made))
        )


class _Piece(NamedTuple):
    """A function of one column."""

    column: int
    shape: Function


# The columns of a regression, each of which is a product of pieces.
_Basis = list[tuple[_Piece, ...]]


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
        near_fits = _near_fits(_some_rows(rows, SCREENED_ROWS), encodings)
        for j in order:
            usable = (fit for fit in near_fits[j] if recipes.keys().isdisjoint(_parents(fit[0])))
            if recipe := next(filter(None, (_exact(j, *fit, rows) for fit in usable)), None):
                recipes[j] = recipe
        made = [*reversed(recipes.values())]
        for j in (j for j in order if j not in recipes):
            others = [k for k in order[::-1] if k != j and k not in recipes][:MOST_PAIRED]
            traced = (_traced(j, k, rows, inputs) for k in others if not encodings[k].levels)
            if recipe := next(filter(None, traced), None):
                recipes[j], made = recipe, [recipe, *made]
    return tuple(made)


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
    places = np.concatenate([spaced, inputs.argmin(axis=0), inputs.argmax(axis=0)])
    return np.unique(inputs[np.unique(places)], axis=0)


def _parents(basis: _Basis) -> tuple[int, ...]:
    return tuple(sorted({piece.column for product in basis for piece in product}))


def _matrix(basis: _Basis, rows: Array) -> Array:
    products = ([piece.shape(rows[:, piece.column]) for piece in each] for each in basis)
    return np.column_stack([np.ones(len(rows)), *(np.prod(each, axis=0) for each in products)])


def _pieces(rows: Array, encodings: Sequence[Encoding], shapes: int) -> Iterator[_Piece]:
    for j, encoding in enumerate(encodings):
        for level in range(min(len(encoding.levels), 8)):
            yield _Piece(j, partial(np.equal, level))
        for shape, _ in [] if encoding.levels else _SHAPES[:shapes]:
            if np.abs(shape(rows[:, j])).max() < 1e100:
                yield _Piece(j, shape)


def _families(rows: Array, encodings: Sequence[Encoding]) -> Iterator[list[_Basis]]:
    """The simplest first: one shape, powers, two columns and their product, and three logs."""
    numbers = [j for j, encoding in enumerate(encodings) if not encoding.levels]
    yield [[(piece,)] for piece in _pieces(rows, encodings, len(_SHAPES))]
    centred = [_Piece(j, partial(np.subtract, rows[:, j].mean())) for j in numbers]
    for degree in 2, 3, 5:
        yield [[(piece,) * power for power in range(1, degree + 1)] for piece in centred]
    pieces = _pieces(rows, encodings[:MOST_PAIRED], _shapes_for(encodings))
    yield [[(a,), (b,), (a, b)] for a, b in combinations(pieces, 2) if a.column != b.column]
    logs = [_Piece(j, np.log) for j in numbers[:MOST_PAIRED_WITH_SHAPES] if rows[:, j].min() > 0]
    yield [[(a,), (b,), (c,)] for a, b, c in combinations(logs, 3)]


def _shapes_for(encodings: Sequence[Encoding]) -> int:
    """How many of the shapes to combine. The first two give products and ratios."""
    return 7 if len(encodings) <= MOST_PAIRED_WITH_SHAPES else 2


def _near_fits(rows: Array, encodings: Sequence[Encoding]) -> list[list[tuple[_Basis, int]]]:
    """For each column, bases that nearly give it, each with the shape to put it through first."""
    numbers = [j for j, encoding in enumerate(encodings) if not encoding.levels]
    targets = [(j, shape) for j in numbers for shape in range(_shapes_for(encodings))]
    wanted = _unit(np.array([_SHAPES[shape][0](rows[:, j]) for j, shape in targets], ndmin=2))
    found: list[list[tuple[_Basis, int]]] = [[] for _ in encodings]

    @cache
    def values(product: tuple[_Piece, ...]) -> Array:
        own = floats(product[0].shape(rows[:, product[0].column]))
        return values(product[:1]) * values(product[1:]) if product[1:] else own

    for family in (each for each in _families(rows, encodings) if each and targets):
        columns = _unit(np.array([[*map(values, basis)] for basis in family]))
        directions = np.linalg.qr(columns.swapaxes(1, 2)).Q.swapaxes(1, 2)
        missed = 1 - np.square(directions @ wanted.T).sum(axis=1)
        parents = np.array([_parents(basis) for basis in family])
        missed[np.equal.outer(parents, [j for j, _ in targets]).any(axis=1)] = 1
        near, counts = np.argwhere(missed < NEAR), Counter[int]()
        for place, target in near[np.argsort(missed[*near.T].round(12), kind="stable")]:
            j, shape = targets[target]
            counts[j] += 1
            if counts[j] <= MOST_CHECKED:
                found[j].append((family[place], shape))
    return found


def _unit(columns: Array) -> Array:
    """Centred, and of length 1, along the last axis. Any that cannot be are zero."""
    centred = columns - columns.mean(axis=-1, keepdims=True)
    scaled = centred / np.linalg.norm(centred, axis=-1, keepdims=True)
    return np.asarray(np.nan_to_num(scaled, nan=0, posinf=0, neginf=0))


def _exact(column: int, basis: _Basis, shape: int, rows: Array) -> Recipe | None:
    """The recipe, if it misses by no more than rounding, and that could not be chance."""
    (forward, back), actual, matrix = _SHAPES[shape], rows[:, column], _matrix(basis, rows)
    if not (np.isfinite(matrix).all() and np.isfinite(forward(actual)).all()):
        return None
    sizes = np.abs(matrix).max(axis=0) + 1e-300
    weights = np.linalg.lstsq(matrix / sizes, forward(actual))[0] / sizes

    def make(inputs: Array) -> Array:
        return back(_matrix(basis, inputs) @ weights)

    miss, sd, step = np.abs(make(rows) - actual).max(), actual.std(), _rounding(actual)
    # How many rows could have refuted it. Those at the column's commonest value hardly can.
    spare = len(rows) - max(len(weights), np.unique(actual, return_counts=True)[1].max())
    is_exact = miss <= 1e-6 * sd and spare >= 3
    is_rounded = miss <= 0.75 * step <= 0.1 * sd and (step / sd) ** spare < 1e-10
    if not (is_exact or is_rounded):
        return None
    straight = np.column_stack([np.ones(len(rows)), _unit(rows[:, _parents(basis)].T).T])
    bend = np.abs(straight @ np.linalg.lstsq(straight, actual)[0] - actual).max()
    return Recipe(column, _parents(basis), make, 2 * miss, is_term=bend > 2 * miss + 1e-6 * sd)


def _rounding(values: Array) -> float:
    """The last decimal place that is used, such as 0.01."""
    steps = (10.0**-places for places in range(8))
    return next((s for s in steps if np.abs(values / s - np.rint(values / s)).max() < 1e-4), 0)


def _traced(column: int, parent: int, rows: Array, inputs: Array) -> Recipe | None:
    """For any other shape, such as a step or a wave: do its neighbours give each value?"""
    x, first, places = np.unique(rows[:, parent], return_index=True, return_inverse=True)
    y = rows[first, column]
    if len(x) < FEWEST_TO_TRACE or np.any(y[places] != rows[:, column]):
        return None
    between = y[:-2] + (y[2:] - y[:-2]) * (x[1:-1] - x[:-2]) / (x[2:] - x[:-2])
    misses = np.abs(between - y[1:-1]) / y.std()
    is_extreme = (y == y.min()) | (y == y.max())
    is_chance = is_extreme.all() and min(np.sum(y == y.min()), np.sum(y == y.max())) < 5
    if is_chance or not (np.quantile(misses, 0.75) <= 0.005 and np.mean(misses**2) <= 0.1):
        return None
    x, first = np.unique(inputs[:, parent], return_index=True)
    y, is_stepped = inputs[first, column], np.median(np.abs(np.diff(y))) == 0 and len({*y}) <= 20

    def make(new: Array) -> Array:
        places = np.interp(new[:, parent], x, np.arange(len(x)), np.nan, np.nan)
        return floats(np.interp(np.rint(places) if is_stepped else places, np.arange(len(x)), y))

    return Recipe(column, (parent,), make, 0.1 * y.std(), is_traced=True)
