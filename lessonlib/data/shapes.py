"""The ways in which people make one column from others, for `derived.py` to try."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np

from lessonlib.data.encoding import Encoding
from lessonlib.maths import Array
from lessonlib.maths.types import floats

Shape = Callable[[Array], Array]

MOST_PAIRED, MOST_PAIRED_WITH_SHAPES = 40, 12  # columns; the search grows with their square
MOST_LEVELS = 8
PERIODS = [1, 4, 7, 12, 24, 52, 365, 365.25]  # of the calendar and the clock

# Each with its inverse.
SHAPES: list[tuple[Shape, Shape]] = [
    (np.positive, np.positive),
    (np.reciprocal, np.reciprocal),
    (np.square, np.sqrt),
    (np.log, np.exp),
    (np.sqrt, np.square),
    (np.exp, np.log),
    (lambda x: x**-2, lambda x: x**-0.5),
    (np.log1p, np.expm1),
]


class Piece(NamedTuple):
    """A function of one or two columns."""

    function: Callable[..., Any]
    columns: tuple[int, ...]

    def of(self, rows: Array) -> Array:
        return floats(self.function(*(rows[:, j] for j in self.columns)))


# The columns of a regression, each of which is a product of pieces.
Basis = list[tuple[Piece, ...]]


def shapes_for(encodings: Sequence[Encoding]) -> list[tuple[Shape, Shape]]:
    """Those that there is time to combine. The first two give products and ratios."""
    return SHAPES if len(encodings) <= MOST_PAIRED_WITH_SHAPES else SHAPES[:2]


def families(rows: Array, encodings: Sequence[Encoding]) -> Iterator[list[Basis]]:
    """The simplest first. The bases of one family are all of one size."""
    numbers = [j for j, encoding in enumerate(encodings) if not encoding.levels]
    steps = [*_steps(rows, numbers[:MOST_PAIRED])]
    yield [[(piece,)] for piece in [*_pieces(rows, encodings, SHAPES), *steps]]
    centred = [Piece(partial(np.subtract, rows[:, j].mean()), (j,)) for j in numbers]
    for degree in 2, 3, 5:
        yield [[(piece,) * power for power in range(1, degree + 1)] for piece in centred]
    yield [
        [(Piece(partial(_wave, wave, period / harmonic), (j,)),) for wave in (np.sin, np.cos)]
        for j, period, harmonic in product(numbers[:MOST_PAIRED_WITH_SHAPES], PERIODS, (1, 2))
        if np.ptp(rows[:, j]) > period / 2
    ]
    pieces = [*_pieces(rows, encodings[:MOST_PAIRED], shapes_for(encodings))]
    pairs = [(a, b) for a, b in combinations(pieces, 2) if a.columns != b.columns]
    yield [[(a,), (b,), (a, b)] for a, b in [*pairs, *product(steps, pieces)]]
    few = numbers[:MOST_PAIRED_WITH_SHAPES]
    yield [
        [(Piece(np.positive, (j,)),), (Piece(np.positive, (k,)),), (Piece(function, (j, k)),)]
        for j, k in combinations(few, 2)
        for function in (np.maximum, np.greater, np.less)
    ]
    logs = [Piece(np.log, (j,)) for j in few if rows[:, j].min() > 0]
    yield [[(a,), (b,), (c,)] for a, b, c in combinations(logs, 3)]


def _wave(wave: Shape, period: float, x: Array) -> Array:
    return wave(2 * np.pi * x / period).round(12)  # so that a zero is not left as rounding noise


def _pieces(
    rows: Array, encodings: Sequence[Encoding], shapes: list[tuple[Shape, Shape]]
) -> Iterator[Piece]:
    for j, encoding in enumerate(encodings):
        for level in range(min(len(encoding.levels), MOST_LEVELS)):
            yield Piece(partial(np.equal, level), (j,))
        for shape, _ in [] if encoding.levels else shapes:
            if np.abs(shape(rows[:, j])).max() < 1e100:
                yield Piece(shape, (j,))


def _steps(rows: Array, numbers: list[int]) -> Iterator[Piece]:
    """Where one column is zero in just the rows on one side of a cut in another, that cut."""
    for k in numbers:
        is_zero = rows[:, k] == 0
        if not 3 <= is_zero.sum() <= len(rows) - 3:
            continue
        for j in (j for j in numbers if j != k):
            for low, high in (is_zero, ~is_zero), (~is_zero, is_zero):
                if (top := rows[low, j].max()) < (bottom := rows[high, j].min()):
                    yield Piece(partial(np.less, (top + bottom) / 2), (j,))
