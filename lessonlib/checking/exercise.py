"""The kinds of exercise. Their questions are in the notebooks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from inspect import cleandoc, signature
from typing import Any

import numpy as np

from lessonlib.checking.calls import Arguments, Outcome, call
from lessonlib.checking.numbers import agree

# (rows, columns), smallest first. One is square, so that a missing transpose gives a result to
# recognise; 5 rows and 2 columns both recur, so that a size written into the code shows as such.
PROBE_SHAPES = ((3, 2), (4, 2), (3, 3), (5, 2), (5, 3), (7, 4), (12, 3))


@dataclass(frozen=True)
class Mistake:
    """A wrong answer that learners give, and what to tell them without giving the right one."""

    name: str
    answer: Any  # a value, a function or an option's letter
    message: str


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


@dataclass(frozen=True, eq=False)
class Function(Exercise):
    """The answer is a function. `probe(rng, rows, columns)` makes arguments to try it on."""

    probe: Callable[[np.random.Generator, int, int], Arguments]
    _outcomes: dict[Callable[..., Any], list[Outcome]] = field(default_factory=dict, init=False)

    @cached_property
    def parameters(self) -> list[str]:
        return list(signature(self.answer).parameters)

    @cached_property
    def probes(self) -> list[Arguments]:
        return self._draw(seed=1)

    @cached_property
    def spare_probes(self) -> list[Arguments]:
        """Other values in the same shapes, for changing one thing at a time."""
        return self._draw(seed=2)

    def outcomes_of(self, known: Callable[..., Any]) -> list[Outcome]:
        """What the solution or a listed mistake does on each probe. Worked out once."""
        if known not in self._outcomes:
            self._outcomes[known] = [call(known, probe) for probe in self.probes]
        return self._outcomes[known]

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

    def _draw(self, seed: int) -> list[Arguments]:
        rng = np.random.default_rng(seed)
        return [self.probe(rng, *shape) for shape in PROBE_SHAPES]


@dataclass(frozen=True)
class Lesson:
    """A notebook's exercises, in the order that it asks them."""

    title: str
    exercises: Sequence[Exercise]
