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

MOST_STEPS = 1000  # each one has to be taken, where the right run has a formula


class _NoGradientError(Exception):
    """Its message finishes the sentence "Your gradient…"."""


def learners_run(
    gradient: Callable[..., Any], trials: Trials, rate: float, steps: int
) -> tuple[Array, str]:
    """θ at each step, as far as the gradient allows, and a sentence on how it went."""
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

    thetas = []
    try:
        for theta in islice(maths.descend(checked, np.zeros(2), rate), steps + 1):
            thetas.append(theta)
            if np.isinf(trials.losses(theta)):
                return np.array(thetas), "Your gradient (green squares) makes J overflow."
    except _NoGradientError as problem:
        return np.array(thetas), f"Your gradient {problem}.".replace("`", "")
    if np.allclose(thetas, trials.run(rate, np.arange(steps + 1))[0], rtol=1e-4, atol=0):
        return np.array(thetas), "Your gradient (green squares) takes the very same path."
    start, end = trials.losses(np.array([thetas[0], thetas[-1]]))
    if end > start:
        return np.array(
            thetas
        ), f"Your gradient (green squares) climbs, to J = {format_number(end)}."
    ending = f"θ = {parameters(thetas[-1], trials.bowl)}, J = {format_number(end)}"
    return np.array(thetas), f"Your gradient (green squares) takes another path, to {ending}."
