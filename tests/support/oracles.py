"""Independent answers, and random problems to ask them about."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st


def exact_least_squares(X, y):
    """Solve the normal equation in exact fractions. X includes its column of ones."""
    X = np.array([[Fraction(float(value)) for value in row] for row in X])
    y = np.array([Fraction(float(value)) for value in y])
    system = np.column_stack([X.T @ X, X.T @ y])
    for i in range(len(system)):
        system[i] /= system[i, i]
        for other in set(range(len(system))) - {i}:
            system[other] -= system[other, i] * system[i]
    return system[:, -1].astype(float)


def plain_descent(x, y, alpha, steps):
    """Descent on one feature in plain Python, sharing no code with the library."""
    intercept = slope = 0.0
    for _ in range(steps):
        errors = [intercept + slope * a - b for a, b in zip(x, y, strict=True)]
        intercept -= alpha * 2 * sum(errors) / len(x)
        slope -= alpha * 2 * sum(e * a for e, a in zip(errors, x, strict=True)) / len(x)
    loss = sum((intercept + slope * a - b) ** 2 for a, b in zip(x, y, strict=True)) / len(x)
    return intercept, slope, loss


@st.composite
def problems(draw, most_features=4):
    """Features of mixed scales and offsets, and noisy targets."""
    rng = np.random.default_rng(draw(st.integers(0, 10_000)))
    d = draw(st.integers(1, most_features))
    n = d + draw(st.integers(4, 30))
    features = (rng.normal(size=(n, d)) + rng.normal(0, 2, d)) * rng.lognormal(size=d)
    return features, 3 + features @ rng.normal(size=d) + rng.normal(size=n)
