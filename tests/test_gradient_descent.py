import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lessonlib as ll
from tests.oracles import plain_descent, problems

area, price = ll.data.houses()
z = ll.maths.standardise(area)


@given(problems(most_features=1), st.integers(0, 30))
def test_matches_a_plain_loop(problem, steps):
    x, y = problem[0][:, 0], problem[1]
    run = ll.gradient_descent(x, y, 0.001, steps)
    assert run.thetas.shape == (steps + 1, 2)
    assert_allclose([*run.theta, run.losses[-1]], plain_descent(x, y, 0.001, steps), rtol=1e-8)


@pytest.mark.parametrize(
    ("x", "y", "rate", "steps", "status"),
    [
        (area, price, 0.001, 200, "unfinished"),
        (area, price, 1e-12, 200, "unfinished"),
        (area, price, 0.001, 20_000, "unfinished"),  # J is within 0.1 of its floor by now
        (area, price, 0.001, 45_000, "converged"),
        (area, price, 0.002347, 200, "unfinished"),
        (area, price, 0.002349, 200, "diverged"),
        (area, price, 1e300, 5, "diverged"),
        (z, price, 0.5, 1, "converged"),
        (z, price, 1, 100, "unfinished"),
        (z, price / 1e9, 0.001, 10, "unfinished"),
        (z, price + 1e6, 0.1, 42, "unfinished"),
        (z, 2 * z, 0.3, 200, "converged"),
        (z, np.full(5, 0.1), 0.3, 200, "converged"),
        (np.column_stack([z, 3 * z]), price, 0.05, 500, "converged"),
        (1.7e9 + area, price, 1e-19, 500, "unfinished"),
    ],
)
def test_status(x, y, rate, steps, status):
    assert ll.gradient_descent(x, y, rate, steps).status == status


def test_a_run_ends_before_it_overflows():
    run = ll.gradient_descent(area, price, 1, 1000)
    assert 1 < len(run.losses) == len(run.thetas) < 1000
    assert np.isfinite(run.losses).all()


def test_a_run_can_carry_on_from_another():
    first = ll.gradient_descent(area, price, steps=5)
    second = ll.gradient_descent(area, price, steps=5, start=first.theta)
    assert_allclose(second.theta, ll.gradient_descent(area, price, steps=10).theta)


@pytest.mark.parametrize(
    "options",
    [
        {"learning_rate": 0},
        {"learning_rate": np.nan},
        {"learning_rate": "0.1"},
        {"steps": -1},
        {"steps": 2.5},
        {"steps": 10**9},
        {"start": [0, 0, 0]},
    ],
)
def test_bad_settings_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        ll.gradient_descent(area, price, **options)
