"""What each of the user's columns goes with, in words."""

from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lessonlib.data.derived import origins
from lessonlib.data.encoding import Encoding
from lessonlib.formatting import ABOVE_ANY_YEAR, format_list, format_number, format_p, format_value
from lessonlib.maths import Array
from lessonlib.models.effects import Effect, Others, free_columns
from lessonlib.models.fit import Fit, JointTest
from lessonlib.models.logistic import LogisticFit
from lessonlib.models.softmax import SoftmaxFit

MOST_LEVELS, MOST_SETTINGS = 6, 4

# With a minus sign that Python can read, since a fit's figures get copied into code.
format_estimate = partial(format_number, digits=4, commas_from=ABOVE_ANY_YEAR, minus="-")


def format_share(share: float, places: int = 0) -> str:
    """A percentage that is never rounded to none or to all. A share of nothing is a dash."""
    if np.isnan(share):
        return "–"
    least = 0.01 / 10**places
    if 0 < share < least / 2:
        return f"under {least:.{places}%}"
    return f"over {1 - least:.{places}%}" if 1 - least / 2 <= share < 1 else f"{share:.{places}%}"


def format_probability(p: float, places: int = 0) -> str:
    """A model is never certain, even where a float cannot hold its doubt."""
    return format_share(np.clip(p, 1e-9, 1 - 1e-9), places)


class _Stretch(NamedTuple):
    """Two values of a column. The change between them, times `scale`, is that for one step."""

    where: str
    ends: Array
    scale: float = 1

    def change(self, effect: Effect, others: Others | None = None) -> float:
        return float(effect.changes(self.ends, others)[0] * self.scale)


def explain_term(fit: Fit, term: str) -> str:
    """A term that shares a column with others has no meaning alone, so the column is explained."""
    columns = fit._observed.features
    names = [encoding.name for encoding in columns.encodings]
    if term not in columns.names and term not in names:
        raise ValueError(f"There is no feature named {term!r}; there are {list(columns.names)}.")
    place = columns.names.index(term) if term in columns.names else None
    own = {names.index(term)} if place is None else columns.uses[place]
    used = origins(columns.recipes, *own)
    effect = Effect(fit, min(used))
    encoding = effect.encoding
    is_shared = effect.partners or columns.design or isinstance(fit, SoftmaxFit)
    if place is None or not encoding.levels or is_shared:
        return " ".join(explain_effect(Effect(fit, column)) for column in sorted(used))
    baseline = f"{encoding.levels[0]}" if encoding.has_baseline else "a score of zero"
    change = fit.theta[fit.has_intercept + place]
    if fit._observed.transform:
        change = effect.changes([0, encoding.terms.index(term) + 1])[0]
    amount = _amounts(fit, {"": change})
    return f"Having {term}, as against {baseline}, goes with {amount}{_rest(effect)}."


def explain_effect(effect: Effect) -> str:
    if isinstance(effect.fit, SoftmaxFit):
        return _explain_for_labels(effect, effect.fit)
    name, partners = effect.encoding.name, [Effect(effect.fit, k) for k in effect.partners]
    subject, stretches = _stretches(effect)
    if partners and len(stretches) == 1:
        first, *others = partners
        changes = {
            f"where {where}": stretches[0].change(effect, {first.column: value})
            for value, where in settings_of(first)
        }
        claim = f"{subject} goes with {_amounts(effect.fit, changes)}"
        return f"The effect of {name} depends on {_names(partners)}. {claim}{_at(others)}."
    changes = {stretch.where: stretch.change(effect) for stretch in stretches}
    claim = f"{subject} goes with {_amounts(effect.fit, changes)}"
    if partners:
        return f"{claim}{_at(partners)}. Its effect depends on {_names(partners)}."
    claim += _rest(effect, is_brief=len(stretches) > 1)
    if len(stretches) == 1 or effect.encoding.levels:
        return f"{claim}."
    return f"The effect of {name} follows a curve. {claim}.{_jump(effect)}"


def _explain_for_labels(effect: Effect, fit: SoftmaxFit) -> str:
    """Odds against one label are hard to picture, so this says which probabilities move most."""
    encoding = effect.encoding
    values = effect.grid if effect.is_grouping else _landmarks(effect.values)
    P = effect.probabilities(values)
    # For a category, the level least like the first. For a number, its other end.
    end = int(np.abs(P - P[0]).sum(axis=1).argmax()) if encoding.levels else len(values) - 1
    moves = np.nan_to_num(P[end] - P[0])
    first, last = (_value(encoding, value) for value in values[[0, end]])
    span = f"{encoding.name} goes from {first} to {last}"
    if encoding.levels[2:]:
        span += f" (the level least like {first})"
    if len(free_columns(fit._observed.features)) > 1:
        span += ", with the other features typical"
    rise, fall = (
        f"{fit.classes[k]} {way} most, from {format_probability(P[0, k])} to "
        f"{format_probability(P[end, k])}"
        for k, way in [(moves.argmax(), "rises"), (moves.argmin(), "falls")]
    )
    text = f"As {span}, the probability of {rise}, and that of {fall}."
    if np.abs(moves).max() < 0.01:
        text = f"As {span}, no label's probability ends up as much as 1% from where it began."
    if not effect.is_grouping and (bulge := P[1] - P[[0, -1]].max(axis=0)).max() > 0.1:
        text += (
            f" That of {fit.classes[bulge.argmax()]} is higher in between: "
            f"{format_probability(P[1, bulge.argmax()])} at {_value(encoding, values[1])}."
        )
    partners = [Effect(fit, k) for k in effect.partners]
    return f"{text} Its effect depends on {_names(partners)}." if partners else text


def _jump(effect: Effect) -> str:
    """A slope would hide a step, so one is told apart."""
    changes = effect.changes(effect.grid)
    place, sizes = int(np.abs(changes).argmax()), np.sort(np.abs(changes))
    if not (0 < place < len(changes) - 1 and sizes[-1] > 10 * sizes[-2]):
        return ""
    jump = _amounts(effect.fit, {"": changes[place] - changes[[place - 1, place + 1]].mean()})
    where = _value(effect.encoding, effect.grid[place : place + 2].mean(), _digits(effect.values))
    return f" That includes a jump near {where}, to {jump}."


def describe_test(test: JointTest) -> str:
    return f"{test.name} = {format_number(round(test.statistic, 2), 5)}, {format_p(test.p_value)}"


def commonest(values: Array, count: int) -> Array:
    """So many of the different values, in their own order."""
    levels, counts = np.unique(values, return_counts=True)
    return np.sort(levels[np.argsort(-counts, kind="stable")[:count]])


def settings_of(partner: Effect) -> list[tuple[float, str]]:
    """A few values at which to show what interacts with this column, each with its wording."""
    name, values = partner.encoding.name, partner.values
    if partner.is_grouping:
        common = commonest(values, MOST_SETTINGS)
        return [(value, f"{name} is {_value(partner.encoding, value)}") for value in common]
    low, _, high = _landmarks(values)
    middle = (
        f"{name} is {_value(partner.encoding, partner.typical, _digits(values) + 1)} (its mean)"
    )
    ends = [(value, f"{name} is {_value(partner.encoding, value)}") for value in (low, high)]
    return sorted([*ends, (partner.typical, middle)])


def _stretches(effect: Effect) -> tuple[str, list[_Stretch]]:
    """The step that the sentence is about, and the places at which to give its effect."""
    encoding, grid = effect.encoding, effect.grid
    if encoding.levels:
        first, *rest = encoding.levels
        if len(rest) == 1:
            return f"Having {encoding.name} = {rest[0]}, as against {first},", [_Stretch("", grid)]
        shown = list(range(1, len(grid)))
        if len(grid) > MOST_LEVELS:  # only the extremes
            heights = np.cumsum(effect.changes(grid))
            shown = sorted({1 + int(heights.argmin()), 1 + int(heights.argmax())})
        note = f" (the extremes of {len(grid)} levels)" if len(grid) > MOST_LEVELS else ""
        levels = [_Stretch(f"for {encoding.levels[k]}", grid[[0, k]]) for k in shown]
        return f"As against {first}, {encoding.name}{note}", levels
    name, ends = encoding.terms[0], grid[[0, -1]]
    is_straight = effect.is_grouping or effect.is_straight()
    if not is_straight and effect.is_straight(in_log=True):
        return f"A rise of 10% in {name}", [
            _Stretch("", ends, np.log(1.1) / np.log(ends[1] / ends[0]))
        ]
    if not np.ptp(ends):  # a constant column, which stands in for the intercept
        ends = ends + np.array([0, 1])
    step = _step(effect, effect.changes(ends)[0] / np.ptp(ends))
    size = format_value(step, "number")
    subject = f"One more unit of {name}" if step == 1 else f"A rise of {size} in {name}"
    if is_straight:
        return subject, [_Stretch("", ends, step / np.ptp(ends))]
    return subject, [
        _Stretch(
            f"between {_value(encoding, a)} and {_value(encoding, b)}",
            np.array([a, b]),
            step / (b - a),
        )
        for a, b in pairwise(np.unique(_landmarks(effect.values)))
    ]


def _landmarks(values: Array) -> Array:
    """Round values near the bottom, middle and top."""
    points = np.quantile(values, [0.05, 0.5, 0.95])
    if points[0] == points[-1]:
        points[[0, -1]] = values.min(), values.max()
    places = 0 if np.all(values % 1 == 0) else 9
    places = min(places, 1 - int(np.floor(np.log10(np.ptp(points) / 3))))
    return np.clip(points.round(places), values.min(), values.max())


def _digits(values: Array) -> int:
    return 2 + int(np.log10(1 + np.abs(values).max() / (np.ptp(values) or 1)))


def _step(effect: Effect, slope: float) -> float:
    """One unit, unless the feature never changes by that much, or its effect is too slight."""
    values, is_logistic = effect.values, isinstance(effect.fit, LogisticFit)
    is_readable = _is_readable_as_odds(slope) or not is_logistic
    if not (sd := values.std()) or (np.ptp(values) >= 1 and is_readable):
        return 1
    if effect.is_grouping:
        return float(f"{np.ptp(values):.4g}")  # the only change that it makes
    return float(10 ** np.floor(np.log10(sd))) if np.ptp(values) < 1 or sd > 1 else 1


def _is_readable_as_odds(change: float) -> bool:
    """Near 1, or past what a float holds, an odds ratio's own digits would say nothing."""
    return bool(0.005 < abs(change) < 20)


def _amounts(fit: Fit, changes: dict[str, float]) -> str:
    """Each change, and where it is. What changes is named only for the first."""
    transform = fit._observed.transform
    what = transform.target if transform else fit.target
    if isinstance(fit, LogisticFit):
        what = f"the odds that {fit.target} is {fit.classes[1]}"
    parts = [
        [_amount(fit, change), "" if place else what, where]
        for place, (where, change) in enumerate(changes.items())
    ]
    return format_list([" ".join(filter(None, words)) for words in parts])


def _amount(fit: Fit, change: float) -> str:
    if not np.isfinite(change):
        return "an unknown change in"
    if isinstance(fit, LogisticFit):
        if _is_readable_as_odds(change):
            return f"{format_estimate(np.exp(change))} times"
        return f"exp({format_estimate(change)}) times"
    way, transform = "less" if change < 0 else "more", fit._observed.transform
    if transform and transform.is_logarithm:
        return f"{format_number(100 * abs(np.expm1(change)))}% {way}"
    return f"{format_estimate(abs(change))} {way}"


def _rest(effect: Effect, *, is_brief: bool = False) -> str:
    """What the other columns do meanwhile."""
    fit, columns = effect.fit, effect.fit._observed.features
    transform = fit._observed.transform
    average = "" if is_brief or transform or isinstance(fit, LogisticFit) else " on average"
    recipes = [r for r in columns.recipes if effect.column in origins(columns.recipes, r.column)]
    if made := [columns.encodings[recipe.column].name for recipe in recipes]:
        return f"{average}, as {format_list(made)} {'change' if made[1:] else 'changes'} with it"
    if len(free_columns(columns)) == 1:
        return average
    is_local = transform and not transform.is_logarithm
    return f"{average}, with the other features {'at typical values' if is_local else 'held fixed'}"


def _at(partners: list[Effect]) -> str:
    settings = [
        f"{each.encoding.name} is "
        + (f"{_value(each.encoding, each.typical)}" if each.encoding.levels else "at its mean")
        for each in partners
    ]
    return f", when {format_list(settings)}" if settings else ""


def _names(effects: list[Effect]) -> str:
    return format_list([effect.encoding.name for effect in effects])


def _value(encoding: Encoding, value: float, digits: int = 10) -> str:
    if encoding.levels:
        return str(encoding.decode(value))
    return format_value(value, encoding.kind, digits)
