"""The kinds of exercise. Their questions are in the notebooks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from inspect import cleandoc, signature
from typing import Any

import numpy as np

from lessonlib.checking.calls import Answer, Arguments, Outcome, call
from lessonlib.checking.numbers import agree

# (rows, columns), smallest first. One is square, so that a missing transpose gives a result to
# recognise; 5 rows and 2 columns both recur, so that a size written into the code shows as such.
PROBE_SHAPES = ((3, 2), (4, 2), (3, 3), (5, 2), (5, 3), (7, 4), (12, 3))
# Each is drawn twice, so that there are other values in the same shapes. Then come other sizes.
_OTHER_SHAPES = ((6, 2), (8, 3), (9, 2), (10, 2), (10, 3), (11, 4))


@dataclass(frozen=True)
class Mistake:
    """A wrong answer that learners give, and what to tell them without giving the right one."""

    name: str
    answer: Any  # a value, a function or an option's letter
    message: str
    bounds: Answer | None = None  # for a function that is written in many ways: see `Function`


@dataclass(frozen=True, eq=False)
class Exercise:
    """`solution` is code whose last new name is the answer. Running it is the only answer key."""

    name: str
    solution: str
    explanation: str
    hints: Sequence[str]
    mistakes: Sequence[Mistake]

    @property
    def code(self) -> str:
        return cleandoc(self.solution)

    @cached_property
    def workings(self) -> dict[str, Any]:
        """The names that the solution defines, in order."""
        namespace: dict[str, Any] = {"np": np}
        exec(compile(self.code, f"<solution of {self.name}>", "exec"), namespace)
        return {name: namespace[name] for name in namespace if name not in {"np", "__builtins__"}}

    @property
    def answer_name(self) -> str:
        return list(self.workings)[-1]

    @property
    def answer(self) -> Any:
        return self.workings[self.answer_name]


@dataclass(frozen=True, eq=False)
class Number(Exercise):
    """The answer is a number, or a few. `also` lists any others that a sound method gives."""

    also: Sequence[Any] = ()


@dataclass(frozen=True, eq=False)
class Choice(Exercise):
    """The answer is a letter. Every other option is one of the mistakes."""

    @property
    def options(self) -> list[str]:
        return sorted([self.answer, *(mistake.answer for mistake in self.mistakes)])


@dataclass(frozen=True, eq=False)
class Function(Exercise):
    """The answer is a function. `probe(rng, rows, columns)` makes arguments to try it on.

    Where sound methods differ a little, `bounds` takes the same arguments as the answer, and
    returns the lowest and the highest result to accept.
    """

    probe: Callable[[np.random.Generator, int, int], Arguments]
    bounds: Answer | None = None
    _outcomes: dict[tuple[Answer, int], Outcome] = field(default_factory=dict, init=False)

    @cached_property
    def parameters(self) -> list[str]:
        return list(signature(self.answer).parameters)

    @cached_property
    def probes(self) -> list[Arguments]:
        """The inputs that decide whether an answer is right."""
        rng = np.random.default_rng(1)
        return [self.probe(rng, *shape) for shape in (*PROBE_SHAPES * 2, *_OTHER_SHAPES)]

    @cached_property
    def twins(self) -> list[tuple[Arguments, Arguments]]:
        """Pairs of probes of the same shape, for changing one thing at a time."""
        half = len(PROBE_SHAPES)
        return list(zip(self.probes[:half], self.probes[half:], strict=False))

    def inputs(self) -> Iterator[Arguments]:
        """The probes, and then variants made to refute an explanation that fits them by chance.

        A variant may go beyond what the question promises, so none can fail a right answer.
        """
        yield from self.probes
        yield from self._variants

    def outcomes_of(self, known: Answer) -> Iterator[Outcome]:
        """What the solution or a listed mistake does on each input. Worked out once, if needed."""
        for place, arguments in enumerate(self.inputs()):
            if (known, place) not in self._outcomes:
                self._outcomes[known, place] = call(known, arguments)
            yield self._outcomes[known, place]

    def mistakes_on(self, *arguments: Any) -> list[Mistake]:
        """The wrong values that the mistakes give on these arguments, for working them by hand."""
        right = call(self.answer, arguments).numbers
        assert right is not None
        values = [replace(m, answer=call(m.answer, arguments).numbers) for m in self.mistakes]
        values = [m for m in values if m.answer is not None and m.answer.shape == right.shape]
        # A value that two mistakes give is evidence of neither.
        return [
            m
            for m in values
            if not agree(m.answer, right)
            and all(m.name == other.name or not agree(m.answer, other.answer) for other in values)
        ]

    @cached_property
    def _variants(self) -> list[Arguments]:
        results = [(v, call(self.answer, v).numbers) for v in _vary(self.probes[-8:])]
        return [v for v, numbers in results if numbers is not None and np.isfinite(numbers).all()]


def is_labels(value: Any) -> bool:
    return np.ndim(value) == 1 and set(np.ravel(value)) <= {0, 1}


def _vary(probes: Sequence[Arguments]) -> Iterator[Arguments]:
    """Probes with their rows sorted each way, and with one argument much larger or smaller."""
    for turn, probe in enumerate(probes):
        arrays = [value for value in probe if np.ndim(value)]
        vectors = [value for value in arrays if value.shape == arrays[0].shape[:1]]
        if vectors:
            order = np.argsort(vectors[turn // 2 % len(vectors)] * (-1) ** turn)
            yield tuple(v[order] if np.shape(v)[:1] == order.shape else v for v in probe)
        value = probe[place := turn // 2 % len(probe)]
        if np.ndim(value) < 2 and np.asarray(value).dtype == float and not is_labels(value):
            yield *probe[:place], value * (0.13, 7.3)[turn % 2], *probe[place + 1 :]


@dataclass(frozen=True)
class Lesson:
    """A notebook's exercises, in the order that it asks them."""

    title: str
    exercises: Sequence[Exercise]
