"""The shapes that a model might have missed."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal, Self

import numpy as np

from lessonlib.maths import Array
from lessonlib.maths.types import floats
from lessonlib.models.diagnosis.features import FITTED, Feature, Rows
from lessonlib.models.diagnosis.regression import Regression
from lessonlib.models.diagnosis.steps import best_cut

Kind = Literal["power", "spline", "wave", "step", "product", "intercept"]

MOST_IN_PRODUCTS = 6  # features, which make 15 pairs
MOST_PRODUCT_COLUMNS = 12
FEWEST_FOR_SPLINES, FEWEST_FOR_DETAIL = 15, 60  # spare rows
KNOTS = {"spline": 2, "wave": 8}


@dataclass(frozen=True, eq=False)
class Shape:
    """`order` is a power's exponent, or a curve's knots. A step took `looks` to find its `cut`."""

    kind: Kind
    features: tuple[Feature, ...]
    order: int = 0
    cut: float = 0
    looks: int = 1

    @classmethod
    def step(cls, feature: Feature, model: Regression, rows: Rows = slice(None)) -> Self | None:
        """The likeliest one. `model` has been fitted to `rows`."""
        found = best_cut(feature.values[rows], model)
        return cls("step", (feature,), 0, *found) if found else None

    @property
    def names(self) -> tuple[str, ...]:
        return () if self.kind == "intercept" else tuple(f.name for f in self.features)

    @property
    def handicap(self) -> float:
        """When it is close, the account that is easiest to act on should win."""
        return 0.2 if FITTED in self.names else 0.05 if self.kind in {"product", "step"} else 0

    def columns(self) -> Array:
        first = self.features[0]
        if self.kind == "intercept":
            return np.ones((1, len(first.values)))
        if self.kind == "power":
            return first.standardised[np.newaxis] ** self.order
        if self.kind in KNOTS:
            return first.spline(self.order)
        if self.kind == "step":
            return floats(first.values[np.newaxis] > self.cut)
        left, right = map(_terms, self.features)
        return np.asarray((left[:, np.newaxis] * right).reshape(-1, len(first.values)))

    def generous_columns(self, spare: int) -> Array:
        """Enough to take the whole bend away, so that what is left is not blamed elsewhere."""
        if self.kind in {"product", "intercept"} or spare < 2 * FEWEST_FOR_SPLINES:
            return self.columns()
        knots = min(spare // 8, 24) if self.kind == "wave" else min(spare // 20, 10)
        return np.vstack([self.columns(), self.features[0].spline(knots)])

    def at(self, rows: Rows) -> Self:
        return replace(self, features=tuple(feature.at(rows) for feature in self.features))

    def __str__(self) -> str:
        if self.kind == "intercept":
            return "an intercept"
        if self.kind == "product":
            return f"the interaction of {' and '.join(self.names)}"
        if self.kind == "step":
            return f"a step where {self.names[0]} passes {self.features[0].written(self.cut, 15)}"
        power = {2: "the square", 3: "the cube"}.get(self.order, f"the {self.order}th power")
        return f"{power if self.kind == 'power' else 'a flexible curve'} of {self.names[0]}"


def shapes_to_try(
    features: tuple[Feature, ...], model: Regression, rows: Rows, detail: bool
) -> list[Shape]:
    """`model` has been fitted to `rows`. Some of these may prove to be in it already."""
    shapes = [Shape("intercept", features[:1])]
    for feature in features:
        if feature.is_grouping:
            continue
        powers = (Shape("power", (feature,), order) for order in range(2, 7))
        missing = (s for s in powers if len(model.new_part(s.at(rows).columns())))
        if lowest := next(missing, None):
            shapes.append(lowest)
        if model.spare >= FEWEST_FOR_SPLINES:
            shapes.append(Shape("spline", (feature,), KNOTS["spline"]))
        if detail and model.spare >= FEWEST_FOR_DETAIL and feature.name != FITTED:
            wave, step = Shape("wave", (feature,), KNOTS["wave"]), Shape.step(feature, model, rows)
            shapes += filter(None, [wave, step])
    pairs = combinations(_strongest(features, rows), 2)
    return shapes + [Shape("product", pair) for pair in pairs if _is_narrow(pair)]


def _strongest(features: tuple[Feature, ...], rows: Rows) -> list[Feature]:
    """The features that go most closely with the fitted values: they tend to interact most."""
    *own, last = features
    if last.name != FITTED or len(own) <= MOST_IN_PRODUCTS:
        return [feature for feature in features if feature.name != FITTED][:MOST_IN_PRODUCTS]
    fitted = last.at(rows).standardised
    return sorted(own, key=lambda f: -abs(f.at(rows).standardised @ fitted))[:MOST_IN_PRODUCTS]


def _is_narrow(pair: tuple[Feature, ...]) -> bool:
    return bool(np.prod([max(len(f.levels) - 1, 1) for f in pair]) <= MOST_PRODUCT_COLUMNS)


def _terms(feature: Feature) -> Array:
    if not feature.levels:
        return feature.standardised[np.newaxis]
    return np.equal.outer(np.arange(1, len(feature.levels)), feature.values).astype(np.float64)
