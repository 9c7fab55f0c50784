"""Judge an answer that is a function, by what it does on the exercise's probes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from inspect import signature
from typing import Any

import numpy as np

from lessonlib.checking import crashes, experiments, patterns
from lessonlib.checking.calls import Arguments, Outcome, call, has_empty_body, locate
from lessonlib.checking.cards import UNATTEMPTED, Diagnosis, Verdict
from lessonlib.checking.exercise import Function
from lessonlib.checking.experiments import Answer
from lessonlib.checking.numbers import agree, as_numbers, show


def judge_function(exercise: Function, answer: Any) -> Verdict:
    wanted = f"`({', '.join(exercise.parameters)})`"
    if not callable(answer):
        advice = "Pass the function itself, with no brackets after its name."
        return Verdict("wrong", "not-a-function", f"This needs a function of {wanted}. {advice}")
    if has_empty_body(answer):
        return UNATTEMPTED
    if not _accepts(answer, exercise.probes[0]):
        return Verdict("error", "signature", f"Your function must take the arguments {wanted}.")
    try:
        return _try_out(exercise, answer)
    except KeyboardInterrupt as interrupt:
        advice = "If it seemed stuck, look for a loop whose condition never changes."
        return Verdict(
            "error", "interrupted", f"{locate(interrupt, answer)}\nInterrupted. {advice}"
        )


def _accepts(function: Answer, arguments: Arguments) -> bool:
    try:
        signature(function).bind(*arguments)
    except TypeError:
        return False
    except ValueError:  # a built-in may not publish its signature
        pass
    return True


def _try_out(exercise: Function, function: Answer) -> Verdict:
    outcomes = [call(function, probe) for probe in exercise.probes]
    if any(outcome.is_blank for outcome in outcomes):
        return UNATTEMPTED
    right = exercise.outcomes_of(exercise.answer)
    passed = [agree(got.numbers, want.numbers) for got, want in zip(outcomes, right, strict=True)]
    if all(passed):
        return Verdict("correct", None, exercise.explanation)

    verdict = _explain(exercise, function, outcomes, passed)
    outside = ", ".join(f"`{name}`" for name in experiments.outside_data(function))
    if outside and verdict.mistake != "notebook-variable":
        aside = f"Your function also takes {outside} from the notebook. Did you mean it to?"
        return replace(verdict, message=f"{verdict.message}\n\n{aside}")
    return verdict


def _explain(
    exercise: Function, function: Answer, outcomes: Sequence[Outcome], passed: Sequence[bool]
) -> Verdict:
    right = exercise.outcomes_of(exercise.answer)
    diagnosis = next(filter(None, _diagnoses(exercise, function, outcomes, passed)), None)
    for probe, outcome in zip(exercise.probes, outcomes, strict=True):
        if outcome.error:
            mistake, advice = diagnosis or crashes.likely_cause(outcome.error) or (None, "")
            parts = [crashes.report(outcome.error, function), advice, "It was called with:"]
            message = "\n\n".join([*filter(None, parts), _listing(exercise, probe)])
            return Verdict("error", mistake, message)
    if diagnosis:
        return Verdict("wrong", *diagnosis)
    first = passed.index(False)
    got, expected = show(outcomes[first].numbers), show(right[first].numbers)
    example = (
        f"{_listing(exercise, exercise.probes[first])}\n\nIt gives {got}, but should give "
        f"{expected}."
    )
    return Verdict("wrong", None, f"Work through this small case by hand:\n\n{example}")


def _listing(exercise: Function, probe: Arguments) -> str:
    def typed(value: Any) -> str:
        return f"np.array({value.tolist()})" if isinstance(value, np.ndarray) else repr(value)

    return "\n".join(
        f"    {n} = {typed(v)}" for n, v in zip(exercise.parameters, probe, strict=True)
    )


def _diagnoses(
    exercise: Function, function: Answer, outcomes: Sequence[Outcome], passed: Sequence[bool]
) -> Iterator[Diagnosis | None]:
    """Each way of explaining the outcomes, the surest first. Nothing runs until it is needed."""
    for mistake in exercise.mistakes:
        if _behave_alike(outcomes, exercise.outcomes_of(mistake.answer)):
            yield Diagnosis(mistake.name, mistake.message)
    yield experiments.notebook_variables(exercise, function)
    yield experiments.fixed_size(exercise, passed)
    results = _results(exercise, outcomes, exercise.answer)
    if results:
        yield patterns.wrong_factor(results)
    yield experiments.argument_order(exercise, function)
    if any(outcome.error for outcome in outcomes):
        return
    if not results:
        yield _not_numbers(outcomes, exercise.outcomes_of(exercise.answer))
    yield from patterns.wrong_values(results)
    yield _two_slips(exercise, outcomes)
    yield patterns.not_finite(results)
    ignored = experiments.ignored_argument(exercise, function)
    if ignored and ignored.mistake == "notebook-variable":  # the cause of any wrong shape too
        yield ignored
    yield patterns.wrong_shape(results)
    yield experiments.ignored_rows(exercise, function)
    yield ignored
    by_name = zip(exercise.parameters, zip(*exercise.probes, strict=True), strict=True)
    yield patterns.wrong_term(results, dict(by_name))


def _two_slips(exercise: Function, outcomes: Sequence[Outcome]) -> Diagnosis | None:
    """A listed mistake, with one of the commonest wrong factors on top."""
    commonest: dict[str, Callable[[int], float]] = {
        "the sign is flipped": lambda n: -1,
        "a factor of 2 is missing": lambda n: 1 / 2,
        "there is a factor of 2 too many": lambda n: 2,
        "a division by n is missing": lambda n: n,
        "a factor of 100 is missing": lambda n: 1 / 100,
    }
    for mistake in exercise.mistakes:
        results = _results(exercise, outcomes, mistake.answer)
        for slip, factor in commonest.items():
            if results and all(agree(r.got, factor(r.rows) * r.expected) for r in results):
                return Diagnosis(mistake.name, f"{mistake.message} On top of that, {slip}.")
    return None


def _results(
    exercise: Function, outcomes: Sequence[Outcome], model: Answer
) -> list[patterns.Result]:
    """The outcomes beside those of `model`; none, unless both gave numbers on every probe."""
    results = []
    for probe, got, want in zip(
        exercise.probes, outcomes, exercise.outcomes_of(model), strict=True
    ):
        if got.numbers is None or want.numbers is None:
            return []
        rows, columns, *_ = (*np.shape(probe[0]), 1, 1)
        results.append(patterns.Result(got.numbers, want.numbers, rows, columns))
    return results


def _behave_alike(ours: Sequence[Outcome], theirs: Sequence[Outcome]) -> bool:
    pairs = list(zip(ours, theirs, strict=True))
    ran = [(a, b) for a, b in pairs if not (a.error and type(a.error) is type(b.error))]
    if not ran:  # many slips crash everywhere, so only the very same error is evidence
        return all(str(a.error) == str(b.error) for a, b in pairs)
    return all(agree(a.numbers, b.numbers) for a, b in ran)


def _not_numbers(outcomes: Sequence[Outcome], right: Sequence[Outcome]) -> Diagnosis:
    outcome, wanted = next(
        pair for pair in zip(outcomes, right, strict=True) if pair[0].numbers is None
    )
    if isinstance(outcome.returned, tuple):
        for place, item in enumerate(outcome.returned):
            if agree(as_numbers(item), wanted.numbers):
                return Diagnosis("extra-values", f"Item `[{place}]` is right. Return it alone.")
    if outcome.returned is not None:
        return Diagnosis(
            "not-numbers", f"It should return numbers, not `{show(outcome.returned)}`."
        )
    if outcome.printed:
        return Diagnosis("print-for-return", "It prints, but returns nothing. Use `return`.")
    return Diagnosis("no-return", "It returns nothing. Is a `return` missing?")
