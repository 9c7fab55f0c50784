"""What a learner's function does on an exercise's inputs, beside what known functions do."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

import numpy as np

from lessonlib.checking import crashes
from lessonlib.checking.calls import Answer, Arguments, Outcome, call
from lessonlib.checking.exercise import Function, Mistake
from lessonlib.checking.numbers import agree, are_same
from lessonlib.checking.patterns import Factor, Result, common_factor


class Evidence:
    """The function is called on each input once at most, and only when that is needed."""

    def __init__(self, exercise: Function, function: Answer) -> None:
        self.exercise, self.function = exercise, function
        self._outcomes: list[Outcome] = []

    def __iter__(self) -> Iterator[Outcome]:
        for place, arguments in enumerate(self.exercise.inputs()):
            if place == len(self._outcomes):
                self._outcomes.append(call(self.function, arguments))
            yield self._outcomes[place]

    @cached_property
    def on_probes(self) -> list[Outcome]:
        return [outcome for _, outcome in zip(self.exercise.probes, self, strict=False)]

    @cached_property
    def crash(self) -> tuple[Arguments, BaseException] | None:
        """The first probe on which it stops, and why."""
        cases = zip(self.exercise.probes, self, strict=False)
        return next(((probe, outcome.error) for probe, outcome in cases if outcome.error), None)

    def passes(self) -> Iterator[bool]:
        """Whether it is right on each probe."""
        if self.exercise.bounds:
            results = self._is_within(self.exercise.bounds)
        else:
            pairs = zip(self, self.exercise.outcomes_of(self.exercise.answer), strict=True)
            results = (agree(got.numbers, expected.numbers) for got, expected in pairs)
        return islice(results, len(self.exercise.probes))

    def _is_within(self, bounds: Answer) -> Iterator[bool]:
        for got, limits in zip(self, self.exercise.outcomes_of(bounds), strict=True):
            low, high = limits.returned
            if got.numbers is None or got.numbers.shape != np.shape(low):
                yield False
            else:
                yield agree(got.numbers, np.clip(got.numbers, low, high))

    def behaves_like(self, known: Answer) -> bool:
        return self.matches(self.exercise.outcomes_of(known))

    def matches(self, outcomes: Iterable[Outcome]) -> bool:
        """On every input, it gives the same numbers or stops with the same error."""
        return all(
            crashes.are_alike(ours.error, theirs.error)
            if ours.error and theirs.error
            else are_same(ours.numbers, theirs.numbers)
            for ours, theirs in zip(self, outcomes, strict=True)
        )

    def listed_mistake(self) -> Mistake | None:
        mistakes = self.exercise.mistakes
        same = (m for m in mistakes if self.behaves_like(m.answer))
        alike = (m for m in mistakes if m.bounds and all(self._is_within(m.bounds)))
        return next(same, None) or next(alike, None)

    def results(self, known: Answer, most: int | None = None) -> list[Result]:
        """Its numbers beside those of `known`; none, unless both gave numbers every time."""
        results = []
        cases = zip(self.exercise.inputs(), self, self.exercise.outcomes_of(known), strict=True)
        for arguments, got, expected in islice(cases, most):
            if got.numbers is None or expected.numbers is None:
                return []
            results.append(Result(arguments, got.numbers, expected.numbers))
        return results

    def multiple_of(self, known: Answer) -> Factor | None:
        """Two inputs rule out most functions, and at little cost."""
        return common_factor(self.results(known, most=2)) and common_factor(self.results(known))
