"""Descent with a learner's own gradient, which may do anything at all."""

from collections.abc import Callable
from itertools import islice
from typing import Any

import numpy as np

from lessonlib import maths
from lessonlib.checking import crashes
from lessonlib.checking.calls import call, has_empty_body
from lessonlib.checking.numbers import describe_shape
from lessonlib.explore.descent_trials import Trials
from lessonlib.explore.words import parameters
from lessonlib.formatting import format_number
from lessonlib.maths import Array

_OVERFLOW = "(green squares) makes J overflow"


class _NoGradientError(Exception):
    """Its message finishes the sentence "Your gradient…"."""


class LearnersRun:
    """Descent at one rate. Each step is taken once, however many frames show it."""

    def __init__(self, gradient: Callable[..., Any], trials: Trials, rate: float) -> None:
        self._gradient, self._trials, self._rate = _checked(gradient, trials), trials, rate
        self._thetas = np.zeros((1, 2))
        self._problem = ""

    def after(self, steps: int) -> tuple[Array, str]:
        """θ at each step, as far as the gradient allows, and a sentence on how it went."""
        if not self._problem and len(self._thetas) <= steps:
            self._go_on(steps + 1 - len(self._thetas))
        trials, thetas = self._trials, self._thetas[: steps + 1]
        start, end = trials.losses(thetas[[0, -1]])
        if np.isinf(end):
            return thetas, f"Your gradient {_OVERFLOW}."
        if len(thetas) <= steps:
            return thetas, f"Your gradient {self._problem}.".replace("`", "")
        if np.allclose(thetas, trials.run(self._rate, np.arange(steps + 1))[0], rtol=1e-4, atol=0):
            return thetas, "Your gradient (green squares) takes the very same path."
        if end > start:
            return thetas, f"Your gradient (green squares) climbs, to J = {format_number(end)}."
        ending = f"θ = {parameters(thetas[-1], trials.bowl)}, J = {format_number(end)}"
        return thetas, f"Your gradient (green squares) takes another path, to {ending}."

    def _go_on(self, steps: int) -> None:
        descent, further = maths.descend(self._gradient, self._thetas[-1], self._rate), []
        try:
            for theta in islice(descent, 1, steps + 1):
                further.append(theta)
                if np.isinf(self._trials.losses(theta)):
                    raise _NoGradientError(_OVERFLOW)
        except _NoGradientError as problem:
            self._problem = str(problem)
        self._thetas = np.vstack([self._thetas, *further])


def _checked(gradient: Callable[..., Any], trials: Trials) -> Callable[[Array], Array]:
    X = maths.design_matrix(trials.feature)

    def checked(theta: Array) -> Array:
        outcome = call(gradient, (X, trials.y, theta))
        if outcome.is_blank or has_empty_body(gradient):
            raise _NoGradientError("is not written yet")
        if outcome.error:
            guess = crashes.likely_cause(outcome.error)
            stop = f"stops with {crashes.summary(outcome.error).rstrip('.')}"
            raise _NoGradientError(f"{stop}. {guess.message.rstrip('.')}" if guess else stop)
        if outcome.numbers is None:
            raise _NoGradientError("does not return numbers")
        if outcome.numbers.shape != theta.shape:
            raise _NoGradientError(f"returns {describe_shape(outcome.numbers)}, and θ needs 2")
        if not np.isfinite(outcome.numbers).all():
            raise _NoGradientError("returns NaN or infinity")
        return outcome.numbers

    return checked
