"""Lesson 17's explorer of fits with more features than rows."""

from functools import cache

import numpy as np

from lessonlib.explore.parts import DASHED, THIN, label
from lessonlib.explore.scales import counts, growing
from lessonlib.explore.words import counted
from lessonlib.formatting import format_fixed, format_number
from lessonlib.maths import Array
from lessonlib.plots import style
from lessonlib.widgets import Explorer, Line, Marker, Scene, Slider, Switch, board

ROWS, SAMPLES, MOST, NOISE_SD = 20, 31, 200, 0.3
WIDTHS = np.array(sorted({*counts(1, MOST, 41), *range(ROWS - 3, ROWS + 4)}))
# The target is a hidden quantity plus noise. A feature is this multiple of it, plus its own noise.
LOADINGS = {"all": np.full(MOST, 0.5), "few": np.where(np.arange(MOST) < 3, 1.5, 0)}
GUESSING = 1 + NOISE_SD**2  # the MSE of always predicting the true mean, zero


def double_descent() -> Explorer:
    """Add features until they outnumber the rows, and watch the error on new rows peak and fall."""

    def stage(useful: str) -> Scene:
        curves = cache(_Fits(LOADINGS[useful]).medians)
        errors, lengths = board(widths=[3, 2])
        view = {"xscale": "log", "xlim": (0.9, 1.1 * MOST), "xticks": [1, 5, ROWS, MOST]}
        title = f"Fits to {ROWS} rows: the median of {SAMPLES} samples"
        label(errors, title, "features", "MSE (no unit)", ylim=(-0.08, 3), **view)
        label(lengths, "The length of θ", "features", "‖θ‖ (no unit)", ylim=(0, 2), **view)
        errors.axhline(GUESSING, label="guessing the mean", **DASHED)
        for ax in errors, lengths:
            ax.axvline(ROWS, linestyle=":", label="as many features as rows", **THIN)
        new = Line(errors, "new", label="on new rows")
        fitted = Line(errors, "fitted", color=style.DATA, linestyle="-.", label="on fitted rows")
        length = Line(lengths, "length", color=style.GREEN)
        now, length_now = Marker(errors, "now"), Marker(lengths, "length now", color=style.GREEN)

        def move(features: int, lam: float) -> str:
            # The curves stop at the slider, so that the learner can guess what comes next.
            widths = WIDTHS[: np.searchsorted(WIDTHS, features) + 1]
            on_fitted, on_new, sizes = curves(lam)[:, : len(widths)]
            new.show(widths, on_new)
            fitted.show(widths, on_fitted)
            length.show(widths, sizes)
            now.show_or_point(features, on_new[-1])
            length_now.show_or_point(features, sizes[-1])
            if lam or features < ROWS:
                fit = f"the MSE is {format_fixed(on_fitted[-1])} on the fitted rows"
            elif features == ROWS:
                fit = "just one θ fits every row exactly"
            else:
                fit = "many θ fit every row exactly, and we take the shortest"
            return (
                f"With {counted(features, 'feature')} and λ = {format_number(lam)}, {fit}. On new "
                f"rows the MSE is {format_fixed(on_new[-1])}, against {format_fixed(GUESSING)} "
                f"for guessing. The lowest so far is {format_fixed(on_new.min())}, with "
                f"{counted(widths[on_new.argmin()], 'feature')}."
            )

        return Scene(errors, move)

    return Explorer(
        stage,
        features=Slider("features", WIDTHS.tolist(), 10, named=[ROWS]),
        lam=Slider("ridge λ", np.r_[0, growing(0.1, 50, 28)], named=[10]),
        useful=Switch("useful", {"all": "all", "only three": "few"}),
    )


def draw_samples(loadings: Array) -> tuple[Array, Array]:
    """The features and the targets of every sample. All have mean zero, so no fit needs ones."""
    rng = np.random.default_rng(17)
    hidden = rng.normal(size=(SAMPLES, ROWS))
    features = hidden[..., np.newaxis] * loadings + rng.normal(size=(SAMPLES, ROWS, MOST))
    return features, hidden + rng.normal(0, NOISE_SD, hidden.shape)


class _Fits:
    """Every sample at every width, decomposed once so that any λ is quick."""

    def __init__(self, loadings: Array) -> None:
        features, y = draw_samples(loadings)
        firsts = [features[..., :width] for width in WIDTHS]
        # With XXᵀ = U diag(s) Uᵀ, the fit is θ = XᵀU w, where w = Uᵀy / (s + λ).
        s, U = np.linalg.eigh([X @ X.mT for X in firsts])
        self._is_spanned = np.arange(ROWS)[::-1] < WIDTHS[:, np.newaxis, np.newaxis]
        self._s = np.where(self._is_spanned, s, 1)
        self._y = np.einsum("wsij,si->wsj", U, y)
        self._signal = np.einsum("wsij,wsi->wsj", U, [X @ loadings[: X.shape[-1]] for X in firsts])

    def medians(self, lam: float) -> Array:
        """At each width: the MSE on the fitted rows, the exact MSE on new ones, and ‖θ‖."""
        w = self._is_spanned * self._y / (self._s + lam)
        on_fitted = np.mean((self._y - self._s * w) ** 2, axis=-1)
        squared_length = np.sum(self._s * w**2, axis=-1)
        # A new row misses by the hidden part that θ leaves, its features' noise, and its own.
        on_new = (1 - np.sum(self._signal * w, axis=-1)) ** 2 + squared_length + NOISE_SD**2
        return np.asarray(np.median([on_fitted, on_new, np.sqrt(squared_length)], axis=-1))
