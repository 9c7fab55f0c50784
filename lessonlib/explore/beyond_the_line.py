"""The explorer of lesson 13."""

from typing import Any

import numpy as np
from numpy.polynomial.legendre import legvander

from lessonlib.explore.parts import DASHED, STICK, label
from lessonlib.formatting import format_fixed
from lessonlib.maths import Array
from lessonlib.plots import style
from lessonlib.widgets import Again, Dots, Explorer, Line, Marker, Scene, Shape, Slider, board

DAYS, REFITS, HOTTEST, TOP = 30, 20, 36, 15_000


def bias_variance() -> Explorer:
    """Turn up a polynomial's degree, and watch its bias fall and its variance rise."""
    degrees, heat, grid = np.arange(15), np.linspace(0, HOTTEST, DAYS), np.linspace(0, HOTTEST, 109)
    truth = _true_hires(heat)
    # In an orthonormal basis, a fit of any degree keeps the first few coordinates of y.
    basis, triangle = np.linalg.qr(legvander(2 * heat / HOTTEST - 1, degrees[-1]))
    on_grid = legvander(2 * grid / HOTTEST - 1, degrees[-1]) @ np.linalg.inv(triangle)
    squared_biases = (truth @ truth - np.cumsum((truth @ basis) ** 2)) / DAYS

    def stage() -> Scene:
        left, right = board()
        left.plot(grid, _true_hires(grid), label="the truth", **DASHED)
        view: dict[str, Any] = {"xlim": (-1, HOTTEST + 1), "ylim": (0, 1000)}
        label(
            left,
            f"Fits to {REFITS} samples of {DAYS} days",
            "temperature (°C)",
            "hires (a day)",
            **view,
        )
        view = {"xlim": (-0.7, 14.7), "ylim": (0, TOP), "xticks": degrees[::2]}
        label(
            right,
            "Expected error: bias² + variance + noise",
            "degree",
            "squared error, in hires²",
            **view,
        )
        fits = Line(left, "fits", linewidth=0.8, alpha=0.45, label="one fit")
        average = Line(left, "average", color=style.DATA, linewidth=2.5, label="the average fit")
        colors = {"noise": style.PALE, "variance": style.MODEL, "bias²": style.DATA}
        stacks = [
            Shape(right, name, color, alpha=0.85, label=name) for name, color in colors.items()
        ]
        best = Marker(right, "best", color=style.INK, marker="*", markersize=15, label="least")
        taller = Dots(right, "taller", color="white", marker="^")
        outline = Line(right, "outline", **STICK | {"linewidth": 2})

        def move(degree: int, noise: float, sample: int) -> str:
            kept = slice(degree + 1)
            samples = truth + np.random.default_rng([13, sample]).normal(0, noise, (REFITS, DAYS))
            fits.show(grid, samples @ basis[:, kept] @ on_grid[:, kept].T)
            average.show(grid, truth @ basis[:, kept] @ on_grid[:, kept].T)
            parts = np.broadcast_arrays(noise**2, noise**2 * (degrees + 1) / DAYS, squared_biases)
            tops = np.cumsum(parts, axis=0)
            for stack, top, part in zip(stacks, tops, parts, strict=True):
                stack.show_boxes(degrees - 0.38, degrees + 0.38, top - part, top)
            outline.show(
                degree + 0.42 * np.array([-1, -1, 1, 1]), tops[-1, degree] * np.array([0, 1, 1, 0])
            )
            best.show(tops[-1].argmin(), tops[-1].min() + 600)
            taller.show(degrees[tops[-1] > TOP], 0.97 * TOP)
            terms = [round(part[degree]) for part in parts]  # so that the sum holds as it is shown
            floor, variance, bias, total = (format_fixed(term, 0) for term in [*terms, sum(terms)])
            return (
                f"At degree {degree}: bias² {bias} + variance {variance} + noise {floor} = "
                f"{total}. With this much noise, the best degree is {tops[-1].argmin()}."
            )

        return Scene(left, move)

    return Explorer(
        stage,
        degree=Slider("degree", degrees, 3, named=degrees),
        noise=Slider("noise σ", range(10, 96), 50),
        sample=Again("New samples"),
    )


def _true_hires(degrees: Array) -> Array:
    return np.asarray(250 + 500 * np.exp(-(((degrees - 23) / 8) ** 2)))
