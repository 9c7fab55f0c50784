"""Judge an answer that is a function, by what it does on the exercise's probes."""

from collections.abc import Iterator
from dataclasses import replace
from inspect import signature
from typing import Any

import numpy as np

from lessonlib.checking import crashes, experiments, patterns
from lessonlib.checking.calls import Answer, Arguments, has_empty_body, locate, silenced
from lessonlib.checking.evidence import Evidence
from lessonlib.checking.exercise import Function, is_labels
from lessonlib.checking.numbers import agree, as_literal, as_numbers
from lessonlib.checking.verdicts import UNATTEMPTED, Diagnosis, Verdict

_USES_A_BLANK = Verdict(
    "unattempted", None, "Your function uses something that still has its dots. Fill that in first."
)
# With any factor at all, a listed mistake would be blamed for its distant relations.
_COMMON_FACTORS = {"−1", "1/2", "2", "n", "0.01"}
_FEW_NUMBERS = 50  # in an argument that is to be worked through by hand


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
    evidence = Evidence(exercise, function)
    if any(outcome.is_blank for outcome in evidence.on_probes):
        has_dots = ... in getattr(getattr(function, "__code__", None), "co_consts", [...])
        return UNATTEMPTED if has_dots or not evidence.crash else _USES_A_BLANK
    if evidence.crash:
        # Labels may be floats or integers, and an answer need only work for one or the other.
        retried = Evidence(exercise, _on_integer_labels(function))
        evidence = evidence if retried.crash else retried
    if all(evidence.passes()):
        return Verdict("correct", None, exercise.explanation)

    verdict = _explain(evidence)
    outside = ", ".join(f"`{name}`" for name in experiments.outside_data(function))
    if outside and verdict.mistake != "notebook-variable":
        aside = f"Your function also takes {outside} from the notebook. Did you mean it to?"
        return replace(verdict, message=f"{verdict.message}\n\n{aside}")
    return verdict


def _on_integer_labels(function: Answer) -> Answer:
    silent = silenced(function)
    return lambda *arguments: silent(*(v.astype(int) if is_labels(v) else v for v in arguments))


def _explain(evidence: Evidence) -> Verdict:
    exercise = evidence.exercise
    diagnosis = next(filter(None, _diagnoses(evidence)), None)
    if evidence.crash:
        probe, error = evidence.crash
        guess = crashes.likely_cause(error) or Diagnosis(None, "")
        if guess.mistake == "shape-mismatch":
            guess = experiments.clashing_arrays(evidence.function) or guess
        diagnosis = diagnosis or guess
        parts = [crashes.report(error, evidence.function), diagnosis.message, "It was called with:"]
        message = "\n\n".join([*filter(None, parts), listing(exercise, probe)])
        return Verdict("error", diagnosis.mistake, message)
    if diagnosis:
        return diagnosis.verdict()
    first = list(evidence.passes()).index(False)
    result = evidence.results(exercise.answer, most=first + 1)[first]
    example = (
        f"{listing(exercise, result.arguments)}\n\nIt gives {as_literal(result.got)}, but should "
        f"give {as_literal(result.expected)}."
    )
    if exercise.bounds:
        example += " Sound methods differ a little here, but not by that much."
    is_small = max(map(np.size, result.arguments)) <= _FEW_NUMBERS
    advice = "Work through this small case by hand:" if is_small else "Try it on this case:"
    return Verdict("wrong", None, f"{advice}\n\n{example}")


def listing(exercise: Function, probe: Arguments) -> str:
    def typed(value: Any) -> str:
        return f"np.array({value.tolist()})" if isinstance(value, np.ndarray) else repr(value)

    return "\n".join(
        f"    {n} = {typed(v)}" for n, v in zip(exercise.parameters, probe, strict=True)
    )


def _diagnoses(evidence: Evidence) -> Iterator[Diagnosis | None]:
    """Each way of explaining the evidence, the surest first. Nothing runs until it is needed."""
    exercise, function, first = (
        evidence.exercise,
        evidence.function,
        evidence.exercise.parameters[0],
    )
    if listed := evidence.listed_mistake():
        observed = "On every input tried, it behaves like a common slip."
        yield Diagnosis(listed.name, observed, listed.message)
    yield experiments.notebook_variables(exercise, function)
    if not exercise.bounds:  # within bounds, it may well pass at one size by chance
        yield experiments.fixed_size(evidence)
    results = evidence.results(exercise.answer)
    yield patterns.wrong_factor(results, first)
    yield experiments.argument_order(exercise, function)
    if evidence.crash:
        return
    yield _not_numbers(evidence)
    yield from patterns.wrong_values(results)
    yield _scaled_slip(evidence)
    yield patterns.wrong_term(results, exercise.parameters)
    on_probes = evidence.results(exercise.answer, most=len(exercise.probes))
    yield patterns.not_finite(on_probes)
    yield experiments.scaled_argument(evidence)
    ignored = experiments.ignored_argument(exercise, function)
    if ignored and ignored.mistake == "notebook-variable":  # the cause of any wrong shape too
        yield ignored
    yield patterns.wrong_shape(results or on_probes, first)
    yield experiments.ignored_rows(exercise, function)
    yield ignored


def _scaled_slip(evidence: Evidence) -> Diagnosis | None:
    """A multiple of a listed mistake. The factor may be part of that slip, so it is not blamed."""
    for mistake in evidence.exercise.mistakes:
        factor = evidence.multiple_of(mistake.answer)
        if factor and factor.text in _COMMON_FACTORS:
            multiple = factor.times("that of a common slip", evidence.exercise.parameters[0])
            cause = f"{mistake.message} Mend that first, and check again."
            return Diagnosis(mistake.name, f"Your result is always {multiple}.", cause)
    return None


def _not_numbers(evidence: Evidence) -> Diagnosis | None:
    exercise, outcomes = evidence.exercise, evidence.on_probes
    outcome = next((outcome for outcome in outcomes if outcome.numbers is None), None)
    if outcome is None:
        return None
    if all(isinstance(other.returned, tuple) for other in outcomes):
        right = exercise.outcomes_of(exercise.answer)
        pairs = [(o.returned, r.numbers) for o, r in zip(outcomes, right, strict=False)]
        for place in range(min(len(returned) for returned, _ in pairs)):
            if all(agree(as_numbers(returned[place]), wanted) for returned, wanted in pairs):
                return Diagnosis("extra-values", f"Item `[{place}]` is right. Return it alone.")
    if outcome.returned is not None:
        observed = f"It should return real numbers, not `{as_literal(outcome.returned)}`."
        uncalled = "A function is not called. Call it, or check it in place of your whole answer."
        return Diagnosis("not-numbers", observed, uncalled if callable(outcome.returned) else "")
    if any(other.returned is not None for other in outcomes):
        observed = "For some inputs, it returns nothing."
        return Diagnosis("no-return", observed, "One branch of an `if` has no `return`.")
    if outcome.printed:
        return Diagnosis("print-for-return", "It prints, but returns nothing. Use `return`.")
    return Diagnosis("no-return", "It returns nothing.", "A `return` is missing.")
