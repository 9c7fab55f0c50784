"""The explorer of 20_braking.ipynb."""

import numpy as np

import lessonlib as ll
from lessonlib.widgets import Explorer, Line, Scene, Slider, board


def braking_curve() -> Explorer:
    tests = ll.read_table("braking.csv")
    speed, distance = tests["speed"].to_numpy(), tests["distance"].to_numpy()
    speeds = np.linspace(0, 120, 61)

    def stage() -> Scene:  # draws what holds still, once
        (ax,) = board("a")
        ax.plot(speed, distance, "o", color="black", label="a test")
        ax.set(title="A curve through the braking tests", xlim=(0, 120), ylim=(0, 150))
        ax.set(xlabel="speed (km/h)", ylabel="distance (m)")
        curve = Line(ax, "curve", label="θ × speed²")

        def move(theta: float) -> str:  # sets what moves, and returns the sentence below it
            curve.show(speeds, theta * speeds**2)
            error = ll.maths.mse(distance, theta * speed**2)
            return f"With θ = {theta:.4f}, the mean squared error is {error:.1f}."

        return Scene(ax, move)

    return Explorer(stage, theta=Slider("θ", np.arange(20, 101) / 10_000, start=0.003))
