"""Test each statement in a verdict on a function, from its words alone.

This shares no comparison or input with the checker. It reads the message as a learner would, and
tries each claim on inputs of its own. A sentence that it cannot read counts as false. What follows
"Likely cause" is a guess, and is tested only where it names a listed mistake.
"""

import re
import warnings
from copy import deepcopy
from functools import cache
from itertools import permutations

import numpy as np

SHAPES = [(n, p) for n in range(3, 14) for p in (2, 3, 4) if n > p + 1 or p == 2] + [(3, 3)] * 2
CLAIMS = {}


def run(function, arguments):
    """The result as numbers; or the error, or whatever else was returned."""
    with warnings.catch_warnings(action="ignore"):
        try:
            value = function(*deepcopy(arguments))
        except Exception as error:
            return error
        try:
            if isinstance(value, tuple):
                value = [np.squeeze(item) for item in value]
            return np.squeeze(np.array(value).astype(float, casting="same_kind"))
        except TypeError, ValueError:
            return value if not isinstance(value, np.ndarray) else value.tolist()


def same(a, b, rtol=1e-3):
    if not all(isinstance(value, np.ndarray | np.floating) for value in (a, b)):
        return isinstance(a, Exception) and type(a) is type(b)
    if a.shape != b.shape or (np.isfinite(a) != np.isfinite(b)).any():
        return False
    a, b = np.asarray(a)[np.isfinite(a)], np.asarray(b)[np.isfinite(b)]
    return np.allclose(a, b, rtol=rtol, atol=1e-5 * np.abs(b).max(initial=0) + 1e-11)


def is_like(got, known, bounds, arguments, rtol=1e-3):
    """The known function's result or, if it has bounds, any between them."""
    expected = run(known, arguments)
    if bounds and isinstance(got, np.ndarray) and got.shape == expected.shape:
        low, high = bounds(*arguments)
        expected = np.where(got < low, low, np.where(got > high, high, got))
    return same(got, expected, rtol)


@cache
def inputs_for(exercise, seed):
    rng = np.random.default_rng(seed)
    return [exercise.probe(rng, *shape) for shape in SHAPES * 2]


class Case:
    def __init__(self, exercise, function, verdict, seed):
        self.exercise, self.function, self.verdict = exercise, function, verdict
        self.inputs, self.rng = inputs_for(exercise, seed), np.random.default_rng(seed)
        self.results = [(a, run(function, a), run(exercise.answer, a)) for a in self.inputs]

    def always(self, holds):
        with np.errstate(all="ignore"):
            return all(holds(got, right) for _, got, right in self.results)

    def is_right(self, arguments, rtol=1e-3):
        got = run(self.function, arguments)
        return is_like(got, self.exercise.answer, self.exercise.bounds, arguments, rtol)

    def behaves_like(self, other, bounds=None):
        return all(is_like(got, other, bounds, a) for a, got, _ in self.results)

    def slips(self):
        """The listed mistakes whose words the message uses."""
        return [m for m in self.exercise.mistakes if m.message in self.verdict.message]

    def places(self, names):
        return [self.exercise.parameters.index(name) for name in re.findall(r"`(\w+)`", names)]

    def is_unmoved(self, places, rows=...):
        """By noise of any size, in these arguments or in some of their rows."""
        for (arguments, got, _), size in zip(self.results, [1, 10, 300] * 99, strict=False):
            changed = list(deepcopy(arguments))
            for place in places:
                if isinstance(changed[place], int):
                    changed[place] += 1
                elif np.asarray(changed[place]).dtype.kind == "i":  # row numbers stay in range
                    changed[place][rows] = (changed[place][rows] + 1) % len(changed[place])
                else:
                    value = np.array(changed[place])
                    value[rows] += self.rng.normal(0, size, value[rows].shape)
                    changed[place] = value if value.ndim else float(value)
            if not same(run(self.function, changed), got, rtol=1e-9):
                return False
        return True

    def shown_arguments(self):
        names = {"np": np}
        exec("\n".join(re.findall(r"(?m)^    (\w+ = .*)", self.verdict.message)), names)
        return [names[name] for name in self.exercise.parameters]


def claim(pattern):
    return lambda test: CLAIMS.setdefault(pattern, test)


def factor_of(text, arguments):
    n, columns, *_ = (*np.shape(arguments[0]), 1, 1)
    formula = text.replace("−", "-").replace("×", "*").replace("√n", "(n**0.5)")
    return eval(formula, {"n": n, "columns": columns})


def size_of(words):
    found = re.search(r"shape (\(.*\))|(\d+) numbers", words)
    return eval(found[1] or f"({found[2]},)") if found else ()


_WHERE = r"(?:, where n is `len\(\w+\)`)?\."


@claim(r"On every input tried, it behaves like a common slip\.")
def _(case):
    return any(case.behaves_like(slip.answer, slip.bounds) for slip in case.slips())


@claim(rf"Your result is always (.+?) times (the right one|that of a common slip){_WHERE}")
def _(case, factor, what):
    return any(
        all(same(got / factor_of(factor, a), run(model, a)) for a, got, _ in case.results)
        for model in (
            [case.exercise.answer] if "right" in what else [m.answer for m in case.slips()]
        )
    )


@claim(rf"Your result is always the one that would be right for (.+?) times (`\w+`){_WHERE}")
def _(case, factor, name):
    (i,) = case.places(name)
    answer = case.exercise.answer
    return case.behaves_like(lambda *a: answer(*a[:i], a[i] * factor_of(factor, a), *a[i + 1 :]))


for words, relation in {
    "always has the right size and the wrong sign": np.negative,
    "is always the square of the right one": np.square,
    "is always the square root of the right one": np.sqrt,
    "is always one over the right one": lambda right: 1 / right,
    "is always one minus the right one": lambda right: 1 - right,
    "is always the right one without its sign": np.abs,
    "is always the right one in reverse order": np.flip,
    "is always the right one cut to whole numbers": np.trunc,
}.items():
    claim(rf"Your result {words}\.")(
        lambda case, f=relation: case.always(lambda g, r: same(g, f(r)))
    )

for words, holds in {
    "Its transpose is right": lambda g, r: same(g.T, r),
    "Their mean is right": lambda g, r: same(g.mean(), r),
    "Their sum is right": lambda g, r: same(g.sum(), r),
    "It is the sum of the right ones": lambda g, r: same(g, r.sum()),
    "It is the mean of the right ones": lambda g, r: same(g, r.mean()),
    "It is the first of the right ones": lambda g, r: same(g, r[0]),
    "It is the last of the right ones": lambda g, r: same(g, r[-1]),
    "Only the first is missing": lambda g, r: same(g, r[1:].squeeze()),
    "Only the last is missing": lambda g, r: same(g, r[:-1].squeeze()),
    "Its first item is right": lambda g, r: same(g[0], r),
    "Its last item is right": lambda g, r: same(g[-1], r),
    "The sums of its rows are right": lambda g, r: same(g.sum(-1), r),
    "Reshaped, it would be right": lambda g, r: same(g.ravel(), r.ravel()),
    "Your result has the right numbers in the wrong order": lambda g, r: same(
        np.sort(g, None), np.sort(r, None)
    ),
    "Every entry of your result is out by the same amount": lambda g, r: same(
        g - g.flat[0], r - r.flat[0]
    ),
    "That may be the answer rounded, but has too few digits to be sure": lambda g, r: all(
        any(a == round(b, k) for k in range(-3, 9)) for a, b in zip(g.flat, r.flat, strict=True)
    ),
}.items():
    claim(rf"{words}\.")(lambda case, holds=holds: case.always(holds))


@claim(r"Your result is always too (high|low) by (\S+)\.(?=\s|$)")
def _(case, way, amount):
    offset = float(amount) * (1 if way == "high" else -1)
    return case.always(lambda got, right: np.allclose(got - right, offset, rtol=1e-3))


@claim(r"Your result is always out by the same multiple of (`\w+`)\.")
def _(case, name):
    (i,) = case.places(name)
    multiples = [(got - right) / a[i] for a, got, right in case.results if a[i]]
    return np.allclose(multiples, multiples[0])


_INDEX = {"first": 0, "second": 1, "last": -1}
_AXIS = {"entry": -1, "row": 0, "column": 1}


@claim(r"Everything is right except the (first|second|last) (entry|row|column)\.")
def _(case, which, part):
    where = _INDEX[which], _AXIS[part]
    return case.always(lambda got, right: same(np.delete(got, *where), np.delete(right, *where)))


@claim(r"It is the (first|last) (row|column) of the right one\.")
def _(case, which, part):
    return case.always(lambda got, right: same(got, np.take(right, _INDEX[which], _AXIS[part])))


@claim(r"Only the (first|last) (row|column) is missing\.")
def _(case, which, part):
    where = _INDEX[which], _AXIS[part]
    return case.always(lambda got, right: same(got, np.delete(right, *where).squeeze()))


@claim(r"Each row of your result is a multiple of the right row\.")
def _(case):
    def scaled(rows, by):
        return rows / np.take_along_axis(rows, np.abs(by).argmax(axis=1, keepdims=True), axis=1)

    return case.always(lambda got, right: same(scaled(got, right), scaled(right, right)))


@claim(r"For some inputs, your result holds NaN or infinity\.")
def _(case):
    on_probes = [run(case.function, probe) for probe in case.exercise.probes]  # one will do
    return any(not np.isfinite(got).all() for got in on_probes)


@claim(
    r"(?:When `\w+` has shape (\(.*?\)), y|Y)our function returns (.+) "
    r"where it should return (.+?)\."
)
def _(case, shape, returned, wanted):
    inputs = [*case.inputs, *case.exercise.probes]
    fitting = [a for a in inputs if np.shape(a[0]) == (eval(shape) if shape else ())]
    return fitting and all(
        run(case.function, a).shape == size_of(returned)
        and run(case.exercise.answer, a).shape == size_of(wanted)
        for a in fitting
    )


@claim(r"In every trial, changing (.+?) left your result as it was\.")
def _(case, names):
    return all(case.is_unmoved([place]) for place in case.places(names))


@claim(r"(Only|Nothing in) the (first|last) row of (.+?) affects your result\.")
def _(case, how, which, names):
    rows = {"first": (slice(1), slice(1, None)), "last": (slice(-1, None), slice(-1))}[which]
    ignored, others = rows[::-1] if how == "Only" else rows
    places = case.places(names)
    return case.is_unmoved(places, ignored) and not case.is_unmoved(places, others)


@claim(r"It is right when (`\w+`) has (\d+) (row|column)s?, and wrong at the other sizes tried\.")
def _(case, name, size, unit):
    (i,), verdicts = case.places(name), {}
    for arguments, got, right in case.results:
        verdicts.setdefault(np.shape(arguments[i])[unit == "column"], []).append(same(got, right))
    return all(verdicts.pop(int(size))) and not any(map(all, verdicts.values()))


@claim(r"It would be right if (.+?) changed places\. The arguments arrive in the order `.*?`\.")
def _(case, names):
    def is_right_with(order):
        moved = dict(zip(places, order, strict=True))
        return all(
            same(run(case.function, [a[moved.get(i, i)] for i in range(len(a))]), right)
            for a, _, right in case.results
        )

    places = case.places(names)
    return any(map(is_right_with, permutations(places)))


@claim(r"(?:Your function(?: also)?|It) takes (.+?) from the notebook\.")
def _(case, names):
    code, outside = case.function.__code__, case.function.__globals__
    return all(n in code.co_names and n in outside for n in re.findall(r"`(\w+)`", names))


@claim(r"It should return real numbers, not `.*`\.")
def _(case):
    results = [run(case.function, probe) for probe in case.exercise.probes]
    return any(not isinstance(got, np.ndarray) or got.size == 0 for got in results)


@claim(r"Item `\[(\d)\]` is right\.")
def _(case, i):
    return all(same(run(lambda *a: case.function(*a)[int(i)], a), r) for a, _, r in case.results)


@claim(r"Sound methods differ a little here, but not by that much\.")
def _(case):
    return case.exercise.bounds and not case.is_right(case.shown_arguments(), 1e-9)


@claim(r"It gives (.+), but should give (.+)\.")
def _(case, given, wanted):
    def numbers(text):
        return np.array([float(x) for x in re.findall(r"[-+\w.]+", text)])

    got, right = (run(f, case.shown_arguments()) for f in (case.function, case.exercise.answer))
    return (
        given != wanted
        and same(numbers(given), got[:12].ravel() if got.ndim else got.ravel(), 1e-5)
        and same(numbers(wanted), right[:12].ravel() if right.ndim else right.ravel(), 1e-5)
    )


@claim(r"(?m)^    (\w+Error): (.*)")
def _(case, kind, text):
    error = run(case.function, case.shown_arguments())
    if sizes := re.search(r"pairs (\d+) entries on its left with (\d+)", text):
        return f"size {sizes[2]} is different from {sizes[1]}" in str(error)
    return type(error).__name__ == kind and text[:20] in " ".join(str(error).split())


# These ask or advise, and state nothing.
_NO_CLAIMS = [
    r"(?m)^Likely cause: .*|^    line \d+.*|^    \w+ = .*",
    r"It was called with:|Work through this small case by hand:|Did you mean it to\?",
    r"Try it on this case:",
    r"Return it alone\.|Then check again\.|Give at least three significant digits\.",
    r"Use its arguments alone, so that it works on other data\.",
    r"Print the shape of each step to see where they part\.",
]


def false_statements(exercise, function, verdict, seed=0):
    case = Case(exercise, function, verdict, 1000 + seed)
    if verdict.status == "correct":
        return [] if all(case.is_right(a, 6e-3) for a in case.inputs) else ["Correct."]
    if all(case.is_right(a, 1e-9) for a in [*case.inputs, *exercise.probes]):
        return ["Not yet."]
    false, unread = [], verdict.message
    for pattern in _NO_CLAIMS:
        unread = re.sub(pattern, "", unread)
    for pattern, test in CLAIMS.items():
        if found := re.search(pattern, unread):
            unread = unread.replace(found[0], "")
            try:
                is_true = test(case, *found.groups())
            except TypeError, ValueError, IndexError, AttributeError:  # it gave no such numbers
                is_true = False
            false += [] if is_true else [found[0]]
    return [*false, unread.strip()] if unread.strip() else false
