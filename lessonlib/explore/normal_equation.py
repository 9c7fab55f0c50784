"""The explorer of lesson 05."""

import numpy as np

from lessonlib import maths
from lessonlib.explore.parts import THIN, label
from lessonlib.explore.scales import evenly, growing, rounded
from lessonlib.formatting import format_fixed
from lessonlib.plots import style
from lessonlib.widgets import Dots, Explorer, Marker, Scene, Slider, board

ROWS, REFITS = 50, 300
TRUTH = np.array([1.0, 2.0, 3.0])


def collinearity() -> Explorer:
    """Make two features ever more alike, watch the refitted slopes scatter, and apply ridge."""
    rng = np.random.default_rng(5)
    # Columns at right angles to the ones and to each other, so that the correlation is exact.
    basis = np.linalg.qr(maths.design_matrix(rng.normal(size=(ROWS, 2))))[0]
    first, wobble = np.sqrt(ROWS) * basis[:, 1:].T
    noise = rng.normal(0, 2, (ROWS, REFITS))
    correlations = np.r_[evenly(0, 0.89, 0.02), rounded(1 - growing(0.005, 0.1, 61)[::-1])]

    def stage() -> Scene:
        left, right = board(height=360)
        view = {"xlim": (-3.2, 3.2), "ylim": (-3.2, 3.2)}
        label(left, "Two features grow collinear", "x₁ (SDs)", "x₂ (SDs)", **view)
        view = {"xlim": (-6, 10), "ylim": (-5, 11)}
        title = f"Their slopes, refitted to {REFITS} samples"
        label(right, title, "θ₁ (y per x₁)", "θ₂ (y per x₂)", **view)
        right.axhline(0, **THIN)
        right.axvline(0, **THIN)
        rows = Dots(left, "rows", label="a row of data")
        fits = Dots(right, "fits", color=style.MODEL, markersize=3.5, label="one fit")
        truth = Marker(
            right,
            "truth",
            color=style.INK,
            marker="+",
            markeredgecolor=style.INK,
            markersize=14,
            markeredgewidth=2,
            label="the true slopes",
        )
        truth.show(*TRUTH[1:])

        def move(correlation: float, lam: float) -> str:
            second = correlation * first + np.sqrt(1 - correlation**2) * wobble
            X = maths.design_matrix(first, second)
            # A fit is linear in y, and blind to any part of y outside the basis.
            responses = np.column_stack([maths.ridge(X, column, lam) for column in basis.T])
            slopes = responses[1:] @ basis.T @ ((X @ TRUTH)[:, np.newaxis] + noise)
            rows.show(first, second)
            fits.show(*slopes)
            miss = np.sqrt(np.mean(np.sum((slopes.T - TRUTH[1:]) ** 2, axis=1)))
            return (
                f"With correlation {correlation:g} and λ = {lam:g}, θ₁ averages "
                f"{format_fixed(slopes[0].mean())} (the truth is {TRUTH[1]:g}) with SD "
                f"{format_fixed(slopes[0].std())}, and θ₁ + θ₂ has SD "
                f"{format_fixed(slopes.sum(axis=0).std())}. A fit typically lies "
                f"{format_fixed(miss)} from the cross, and {np.mean((slopes < 0).any(axis=0)):.0%} "
                "of them give a slope the wrong sign."
            )

        return Scene(left, move)

    return Explorer(
        stage,
        correlation=Slider("correlation", correlations, 0.5, named=[0.995]),
        lam=Slider("ridge λ", np.r_[0, growing(0.01, 300, 91)], named=[1, 4, 5]),
    )
