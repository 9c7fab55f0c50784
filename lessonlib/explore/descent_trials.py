"""The numbers and words of the learning-rate explorer: descent from zeros at each α on offer."""

from functools import cached_property

import numpy as np

from lessonlib import maths
from lessonlib.explore.scales import growing, rounded
from lessonlib.explore.words import counted, least_loss, parameters
from lessonlib.formatting import format_number
from lessonlib.maths import Array

STEP_STOPS = (
    *(1, 2, 3, 4, 5, 7),
    *(first * 10**power for power in (1, 2, 3) for first in (1, 2, 3, 5, 7)),
    *(10_000, 20_000, 30_000, 40_000, 50_000),
)
MOST_STEPS = 1000  # with a learner's gradient: each has to be taken, where ours has a formula
EARLY_STEPS = np.arange(21)

# α as a share of the divergence limit. The last smooth share is 0.001 on the raw houses.
_LEAST_SHARE, _LAST_SMOOTH_SHARE, _SMOOTH_STOPS = 0.002, 0.426, 40
_LIVELY_SHARES = np.r_[450:500:17, 500:950:10, 950:1050:5, 1050:1180:10] / 1000
OPENING_RATE = _SMOOTH_STOPS - 1

TOO_SMALL = 0.1  # of the limit
_DOTTED_STEPS = 200  # further steps are too close together to draw one by one


def steps_to_draw(steps: int) -> np.ndarray:
    """Every early step, then ever rarer pairs of neighbours, so that a zigzag still shows."""
    early = np.arange(min(steps, _DOTTED_STEPS) + 1)
    if steps <= _DOTTED_STEPS:
        return early
    evens = np.geomspace(_DOTTED_STEPS, steps - 1, 60).astype(int) // 2 * 2
    return np.unique(np.concatenate([early, evens, evens + 1, [steps]]))


class Trials:
    """Descent on one feature, raw or standardised."""

    def __init__(self, x: Array, y: Array, standardised: bool) -> None:
        self.x, self.y, self.standardised = x, y, standardised
        self.feature = maths.standardise(x) if standardised else x
        self.bowl = maths.Bowl.of(maths.design_matrix(self.feature), y)
        self._outlooks: dict[int, str] = {}

    @cached_property
    def rates(self) -> list[float]:
        """The α slider's stops, rounded so that the label shows exactly the α that is used."""
        limit = self.bowl.rate_limit
        smooth = growing(_LEAST_SHARE * limit, _LAST_SMOOTH_SHARE * limit, _SMOOTH_STOPS)
        return [*smooth.tolist(), *rounded(_LIVELY_SHARES * limit, 4).tolist()]

    def run(self, rate: float, steps: np.ndarray | int) -> tuple[Array, Array]:
        """θ and J after each number of steps."""
        with np.errstate(over="ignore", invalid="ignore"):
            thetas = self.bowl.theta_after(steps, rate)
        return thetas, self.losses(thetas)

    def losses(self, thetas: Array) -> Array:
        """J at each θ, which is infinite once it overflows."""
        with np.errstate(over="ignore", invalid="ignore"):
            losses = self.bowl.height(thetas)
        return np.where(np.isfinite(losses), losses, np.inf)

    def lowest_losses(self, steps: np.ndarray | int) -> Array:
        """The lowest J that any α on the slider has reached after each number of steps."""
        return np.asarray(np.min([self.run(rate, steps)[1] for rate in self.rates], axis=0))

    def line_ends(self, thetas: Array) -> Array:
        """The predictions of each θ at the smallest and largest x."""
        return np.asarray(thetas @ self._end_rows.T)

    def sentence(self, rate: float, steps: int, with_advice: bool) -> str:
        """Name the regime, say where descent ends, and say what would do better."""
        theta, loss = self.run(rate, steps)
        after = f"After {counted(steps, 'step')}"
        floor = format_number(least_loss(self.bowl))
        arrived = bool(np.isfinite(loss)) and self.bowl.is_minimum(theta)
        regime = self._regime(rate, arrived)
        if not np.isfinite(loss):
            return (
                f"{regime} {after}, J is too large for a computer to hold; the minimum is {floor}."
            )
        state = f"{after}, θ = {parameters(theta, self.bowl)}"
        if arrived:
            return f"{regime} {state} and J = {floor}: it has arrived at the minimum."
        against = f"against {floor} at the minimum"
        if (
            format_number(float(loss)) == floor
        ):  # far along the valley, the loss no longer shows the gap
            against = f"but the minimum is at {parameters(self.bowl.minimum, self.bowl)}"
        state = f"{regime} {state} and J = {format_number(float(loss))}, {against}."
        advise = with_advice and self._share(rate) <= 1
        return f"{state} {self._outlook(steps)}" if advise else state

    @cached_property
    def _end_rows(self) -> Array:
        return maths.design_matrix([self.feature.min(), self.feature.max()])

    def _share(self, rate: float) -> float:
        """Of the limit. Rounded, or rounding noise would choose the regime of α = 0.1 or 1."""
        return round(rate / self.bowl.rate_limit, 9)

    def _regime(self, rate: float, arrived: bool) -> str:
        share, limit = self._share(rate), f"{self.bowl.rate_limit:.4g}"
        alpha = f"α = {rate:g}"
        if abs(share - 1) < 0.001:
            return (
                f"At the limit: with {alpha}, each step only trades one wall of the valley for "
                "the other."
            )
        if share > 1:
            return (
                f"Diverging: {alpha} is above {limit}, so each overshoot is larger than the last."
            )
        if share > 0.501:
            return (
                f"Zigzag: with {alpha}, each step overshoots the bottom, but by less than the last."
            )
        if share < TOO_SMALL and not arrived:
            return f"Too small: with {alpha}, descent creeps downhill."
        return f"Smooth: with {alpha}, no step overshoots the bottom of the valley."

    def _outlook(self, steps: int) -> str:
        if steps not in self._outlooks:
            ends = (self.run(rate, steps) for rate in self.rates)
            if any(np.isfinite(loss) and self.bowl.is_minimum(theta) for theta, loss in ends):
                self._outlooks[steps] = "Not there yet: another α would arrive."
            else:
                best = format_number(float(self.lowest_losses(steps)))
                aside = (
                    f" (the best leaves J at {best})"
                    if best != format_number(self.bowl.floor)
                    else ""
                )
                self._outlooks[steps] = (
                    f"No α arrives this soon{aside}. Try switching the feature to standardised."
                )
        return self._outlooks[steps]
