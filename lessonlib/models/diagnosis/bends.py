"""Linearity: would the model gain from a shape that it lacks?"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from lessonlib.models.diagnosis.echo import find_echo
from lessonlib.models.diagnosis.features import Feature, sample_of
from lessonlib.models.diagnosis.regression import Regression
from lessonlib.models.diagnosis.rules import BEND
from lessonlib.models.diagnosis.shapes import Kind, Shape, shapes_to_try

MOST_BENDS = 5
# How the kinds share the chance of a false alarm. Most real bends are close to a parabola.
SHARES: dict[Kind, float] = {
    "power": 0.5,
    "spline": 0.3,
    "wave": 0.3,
    "step": 0.2,
    "product": 0.2,
    "intercept": 0.3,
}
_DETAILED, _LEAST_PROMISE = {"wave", "step"}, BEND.floor**2 / 4


class Bend(NamedTuple):
    """`p_value` has been multiplied by `looks`, as Bonferroni's correction."""

    shape: Shape
    looks: float
    p_value: float
    size: float
    statistic: str
    is_retested: bool = False

    @property
    def is_real(self) -> bool:
        return BEND.is_broken(self.p_value, self.size)


def find_bends(
    model: Regression, features: tuple[Feature, ...], *, ordered: bool = False, detail: bool = True
) -> tuple[list[Bend], Regression]:
    """The real bends, or else the nearest thing to one; and the model with the real ones added."""
    bends: list[Bend] = []
    while len(bends) < MOST_BENDS and (bend := _likeliest(model, features, ordered, detail)):
        if not bend.is_real:
            return bends or [bend], model
        bends.append(bend)
        model = model.plus(bend.shape.generous_columns(model.spare))
        if bend.size == np.inf:
            break
    return bends, model


def retest(bends: list[Bend], model: Regression) -> list[Bend]:
    """Test each bend again, in a model that allows for a fault in the noise."""
    again = []
    for bend in bends:
        result = _test(bend.shape, bend.looks, model) or bend
        again.append(result._replace(size=bend.size, is_retested=True))
        if again[-1].is_real and bend is not bends[-1]:
            model = model.plus(bend.shape.columns())
    return again


def _likeliest(
    model: Regression, features: tuple[Feature, ...], ordered: bool, detail: bool
) -> Bend | None:
    """Test the most promising shape of each kind, and choose among those."""
    rows = sample_of(len(model.residuals))
    sample = model.at(rows)
    promise: dict[Kind, dict[Shape, float]] = defaultdict(dict)
    for shape in shapes_to_try(features, sample, rows, detail):
        if (score := _promise(shape.at(rows), sample)) is not None:
            promise[shape.kind][shape] = score
    total, tested = sum(SHARES[kind] for kind in promise), []
    most = max((max(scores.values()) for scores in promise.values()), default=0)
    for kind, scores in promise.items():
        best = max(scores, key=scores.__getitem__)
        # On many rows these are slow to test, and one that matters would stand out in the sample.
        if kind in _DETAILED and sample is not model and scores[best] < max(most, _LEAST_PROMISE):
            continue
        if bend := _test(best, best.looks * len(scores) * total / SHARES[kind], model):
            is_doubtful = ordered and bend.is_real and kind in _DETAILED
            tested.append(_despite_echo(bend, model) if is_doubtful else bend)
    if not (real := [bend for bend in tested if bend.is_real]):
        return min(tested, key=lambda bend: bend.p_value, default=None)
    chosen = max(real, key=lambda bend: promise[bend.shape.kind][bend.shape])
    if chosen.shape.kind == "step" and sample is not model:
        # Placed by a sample, it would leave a few rows on the wrong side, to pass for outliers.
        return chosen._replace(shape=Shape.step(chosen.shape.features[0], model) or chosen.shape)
    return chosen


def _despite_echo(bend: Bend, model: Regression) -> Bend:
    """Runs make waves and steps by chance. If they outlast one, it must stand out from them."""
    left = find_echo(model.plus(bend.shape.generous_columns(model.spare)))
    if not (left and left.p_value < 0.01 and left.rho > 0 and (whole := find_echo(model))):
        return bend
    return retest([bend], model.allowing(rho=whole.rho))[0]


def _promise(shape: Shape, model: Regression) -> float | None:
    """The share of the residuals that it explains, less a charge for each column it takes."""
    new, r = model.new_part(shape.columns()), model.residuals
    if not 0 < len(new) <= model.spare - 2:
        return None
    explained = np.sum((new @ r) ** 2) / (r @ r or 1)
    charge = 2 * len(new) + np.log(shape.looks)
    net = explained * (0.98 ** len(new) - shape.handicap) - charge / model.spare
    return round(float(net), 9)  # so that every machine breaks a tie the same way


def _test(shape: Shape, looks: float, model: Regression) -> Bend | None:
    new = model.new_part(shape.columns())
    if not 0 < len(new) < model.spare:
        return None
    p_value, size, statistic = model.gain(new)
    return Bend(shape, looks, min(p_value * looks, 1), size, statistic)
