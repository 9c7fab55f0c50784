"""Newton's method for logistic regression. Softmax regression shares its loop."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from lessonlib.data.inputs import Observations
from lessonlib.maths import Array
from lessonlib.models.errors import FitError
from lessonlib.models.separation import refuse_separation
from lessonlib.models.solver import Solution, inverse_cholesky, row_blocks, solve

MOST_STEPS = 200
USUAL_STEPS = 15


class Point(NamedTuple):
    """`worst_margin` is positive only if every row is labelled correctly."""

    theta: Array
    loss: float
    gradient: Array
    hessian: Array
    worst_margin: float


def maximise_likelihood(observed: Observations, intercept: bool, ridge: float) -> Solution:
    """Minimise the summed log loss + ridge · ‖slopes‖²."""
    x, y = observed.features.values, observed.y
    # Least squares checks the columns, and gives a basis in which units and offsets do no harm.
    # At p = ½, log loss curves an eighth as much as squared error, hence the larger penalty.
    linear, unexplained = solve(observed.features, y, None, intercept, 8 * ridge)
    basis = linear.factor
    blocks = []
    for rows in row_blocks(len(x), len(basis)):
        blocks.append(linear.whiten(x[rows]))
        blocks[-1] *= 2 * y[rows] - 1
    evaluate = partial(_evaluate, blocks, ridge * basis[intercept:].T @ basis[intercept:])

    here = evaluate(_first_guess(linear, unexplained, y))
    if here.loss > len(y) * np.log(2):  # worse than a coin
        here = evaluate(np.zeros(len(basis)))
    theta, root = minimise(evaluate, here, observed, intercept, ridge)
    return replace(linear, coefficients=basis @ theta, factor=basis @ root)


def minimise(
    evaluate: Callable[[Array], Point],
    here: Point,
    observed: Observations,
    intercept: bool,
    ridge: float,
) -> tuple[Array, Array]:
    """The best θ in an orthonormal basis, and R such that RRᵀ is the inverse of the Hessian."""
    x, y = observed.features.values, observed.y
    may_be_separated = ridge == 0
    for number in range(MOST_STEPS):
        # A little damping keeps the Hessian invertible when some rows' weights have underflowed.
        damping = (1e-15 * here.hessian.trace() + 1e-300) * np.eye(len(here.theta))
        step = np.linalg.solve(here.hessian + damping, here.gradient)
        gain, length = step @ here.gradient, np.linalg.norm(step)
        # Under separation the loss levels off while the steps stay long.
        is_suspect = here.worst_margin > 0 or (gain < 1e-4 and length > 0.3) or number > USUAL_STEPS
        if may_be_separated and is_suspect:
            refuse_separation(observed, intercept)
            may_be_separated = False
        # The basis is orthonormal, so this length is that of the step's change in the scores.
        if length <= 1e-8 * (np.sqrt(len(y)) + np.linalg.norm(here.theta)):
            return here.theta - step, inverse_cholesky(here.hessian)[0]
        allowed = here.loss + 1e-13 * (here.loss + len(y))  # rounding, not a real rise
        while (there := evaluate(here.theta - step)).loss > allowed:
            step /= 2
        here = there
    widest = observed.features.names[int(np.argmax(np.ptp(x, axis=0)))]
    raise FitError(
        "The classes are too nearly separated to fit, and a penalty barely touches the slope of a "
        f"feature with large values, such as {widest!r}.",
        advice="Leave out a feature.",
        ridge_advice="Standardise, and pass ridge=1 or more.",
    )


def _first_guess(linear: Solution, unexplained: float, y: Array) -> Array:
    """Linear discriminant analysis, which is least squares rescaled. It saves about two steps."""
    theta = np.linalg.solve(linear.factor, linear.coefficients)
    if not linear.has_intercept:
        return 0 * theta
    ones, explained = float(y.sum()), float(theta[1:] @ theta[1:])
    scale = len(y) / max(unexplained, explained / 10)
    score_at_mean = (
        np.log(ones / (len(y) - ones)) - scale * explained * (1 / ones - 1 / (len(y) - ones)) / 2
    )
    return np.append(score_at_mean / linear.factor[0, 0], scale * theta[1:])


def _evaluate(blocks: list[Array], penalty: Array, theta: Array) -> Point:
    """Blocks hold rows as columns, negated where y = 0, so a positive margin is a right one."""
    loss, gradient, hessian = theta @ penalty @ theta, 2 * penalty @ theta, 2 * penalty
    worst = np.inf
    for block in blocks:
        halves = theta / 2 @ block
        worst = min(worst, halves.min())
        # One exponential serves all three sums. The clip keeps its square from overflowing.
        root_odds = np.exp(np.clip(halves, -345, 345, out=halves), out=halves)
        miss = 1 / (1 + root_odds**2)
        root_weight = miss * root_odds
        loss -= np.log(root_weight * root_odds).sum()
        gradient -= block @ miss
        weighted = block * root_weight
        hessian += weighted @ weighted.T
    return Point(theta, float(loss), gradient, hessian, worst)
