"""The explorers of lesson 10."""

import numpy as np

from lessonlib.explore.inputs import OptionalData, Points, rows_to_draw
from lessonlib.explore.parts import STICK, StraightLine, heights, label
from lessonlib.explore.scales import across, counts, growing, rounded, span
from lessonlib.formatting import format_fixed, format_number
from lessonlib.maths import Array
from lessonlib.plots import style
from lessonlib.plots.panel import power_of_ten
from lessonlib.widgets import Explorer, Line, Marker, Scene, Shape, Slider, board

MOST_BELLS = 7
_SDS = np.linspace(-4, 4, 65)
_BELL = np.exp(-(_SDS**2) / 2)


def line_likelihood(X: OptionalData = None, y: OptionalData = None) -> Explorer:
    """Tilt a line about the means, and set σ, to make the data as probable as you can."""
    points = Points.read(X, y)
    bowl, n, tilt = points.bowl, len(points.x), points.steepness
    best, typical = bowl.minimum[1], _typical_miss(points)
    reach = max(0.55 * tilt, 2 * typical / points.x.std())
    slopes, sigmas = across(best - reach, best + reach), growing(typical / 2, 6 * typical)
    rows = rows_to_draw(points.x, most=MOST_BELLS)
    xs, ys, width = points.x[rows], points.y[rows], 0.2 * np.ptp(points.x) * typical

    def line_of(slope: float | Array) -> Array:
        return np.stack([points.mean_y - slope * points.x.mean(), slope], axis=-1)

    def log_likelihood(slope: float | Array, sigma: float) -> Array:
        misfit = bowl.height(line_of(slope)) / (2 * sigma**2)
        return np.asarray(-n * (np.log(sigma * np.sqrt(2 * np.pi)) + misfit))

    highest = float(log_likelihood(best, typical))

    def stage() -> Scene:
        left, right = board(widths=[3, 2])
        limits = {
            "xlim": span(points.x, points.x.max() + 1.2 * width / typical, margin=0.06),
            "ylim": span(points.y, margin=0.4),
        }
        points.draw(left, "A bell of likely targets at each row", **limits)
        view = {"xlim": span(slopes, margin=0.03), "ylim": (highest - 3.5 * n, highest + 0.4 * n)}
        label(right, "The log-likelihood, at this σ", "slope", "log L (no unit)", **view)
        right.axhline(
            highest, color=style.GREY, linestyle=":", linewidth=1.2, label="the highest possible"
        )
        bells = Shape(left, "bells", style.ORANGE, alpha=0.35)
        line = StraightLine(left, "line", label="your line")
        bars = Line(left, "densities", label="density at the point", **STICK | {"linewidth": 2.5})
        curve, now = Line(right, "curve", color=style.DATA), Marker(right, "now")

        def move(slope: float, sigma: float) -> str:
            middles = heights(line_of(slope), xs)
            bells.show(np.add.outer(xs, width / sigma * _BELL), np.add.outer(middles, sigma * _SDS))
            densities = width / sigma * np.exp(-(((ys - middles) / sigma) ** 2) / 2)
            bars.show(np.column_stack([xs, xs + densities]), ys[:, np.newaxis])
            line.place(line_of(slope))
            curve.show(slopes, log_likelihood(slopes, sigma))
            here = float(log_likelihood(slope, sigma))
            now.show_or_point(slope, here)
            times = _times(float(log_likelihood(best, sigma)) - here)
            verdict = (
                "No other slope does noticeably better at this σ."
                if times == _times(0)
                else f"The best slope for this σ makes the data {times} times as probable."
            )
            return (
                f"With slope {format_number(slope, 6)} and σ = {format_number(sigma)}, log L = "
                f"{format_fixed(here, 1)}. {verdict} With the best σ too, log L would reach "
                f"{format_fixed(highest, 1)}."
            )

        return Scene(left, move)

    return Explorer(
        stage,
        slope=Slider("slope θ₁", slopes, best - 0.7 * reach, named=[best]),
        sigma=Slider("noise σ", sigmas, 2 * typical, named=[typical]),
    )


def prior_width(X: OptionalData = None, y: OptionalData = None) -> Explorer:
    """Narrow the prior on a slope, and watch the posterior, λ and the ridge estimate."""
    points = Points.read(X, y)
    n, best = len(points.x), points.bowl.minimum[1]
    sigma = float(rounded(_typical_miss(points) * np.sqrt(n / (n - 2)), 2)[0])
    s_xx = n * points.x.var()
    error = sigma / np.sqrt(s_xx)
    taus = growing(error / 10, max(30 * error, abs(best)), 131)
    lams = np.geomspace((sigma / taus[-1]) ** 2, (sigma / taus[0]) ** 2, 80)

    def stage() -> Scene:
        left, right = board(widths=[3, 2])
        limits, name = (
            span(0, best + error * _SDS, margin=0.2),
            "slope ({1} per {0})".format(*points.units),
        )
        label(
            left,
            "What to believe about the slope",
            name,
            "share of peak",
            xlim=limits,
            ylim=(0, 1.08),
        )
        view = {"xscale": "log", "xlim": (lams[0] / 1.5, lams[-1] * 1.5), "ylim": span(0, best)}
        label(right, "The ridge slope at each λ", "λ = σ² / τ²", "slope", **view)
        right.locator_params(axis="x", numticks=5)
        shade = Shape(left, "shade", alpha=0.15)
        names = zip(["posterior", "likelihood", "prior"], style.LINE_STYLES, strict=False)
        curves = [Line(left, name, label=name, **styling) for name, styling in names]
        path, now = Line(right, "path", color=style.DATA), Marker(right, "now", label="this τ")

        def move(tau: float, copies: int) -> str:
            lam, evidence = (sigma / tau) ** 2, copies * s_xx
            peak, spread = best * evidence / (evidence + lam), sigma / np.sqrt(evidence + lam)
            bells = [(peak, spread), (best, sigma / np.sqrt(evidence)), (0, tau)]
            for curve, (middle, sd) in zip(curves, bells, strict=True):
                at = np.unique(
                    np.clip(np.r_[middle + sd * _SDS, np.linspace(*limits, 40)], *limits)
                )
                curve.show(at, np.exp(-(((at - middle) / sd) ** 2) / 2))
            shade.show_between(peak + spread * _SDS, 0, _BELL)
            path.show(lams, best * evidence / (evidence + lams))
            now.show(lam, peak)
            return (
                f"A prior of 0 ± {format_number(tau)}, with noise σ = {format_number(sigma)}, is "
                f"ridge with λ = {format_number(lam)}. From {copies * n:,} rows the data alone "
                f"says {format_number(best, 4)}, and the posterior peaks at "
                f"{format_number(peak, 4)}: the data has {evidence / (evidence + lam):.0%} of the "
                "say."
            )

        return Scene(left, move)

    return Explorer(
        stage,
        tau=Slider("prior τ", taus, 1.55 * error, named=[2]),
        copies=Slider("data ×", counts(1, 1000, 91)),
    )


def _typical_miss(points: Points) -> float:
    """The best line's RMSE, which these pictures need to be above zero."""
    if points.floor == 0:
        raise ValueError("The points lie exactly on a line, so there is no noise to model.")
    return float(np.sqrt(points.floor))


def _times(log_ratio: float) -> str:
    digits = log_ratio / np.log(10)
    return (
        format_fixed(10**digits, 2 if digits < 1 else 0)
        if digits < 6
        else f"about {power_of_ten(digits)}"
    )
