from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer
from tqdm import tqdm

import lessonlib as ll
from lessonlib import maths
from tests.support.oracles import plain_descent, problems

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
        {"batch_size": 0},
        {"optimiser": "Newton"},
        {"model": "cubic"},
        {"ridge": -1},
    ],
)
def test_bad_settings_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        ll.gradient_descent(area, price, **options)


cells, malignant = ll.data.breast_cancer()
MODELS = {
    "linear": (z, price, maths.gradient, ll.fit_linear),
    "logistic": (
        maths.standardise(cells.iloc[:, :2]),
        malignant,
        maths.logistic_gradient,
        ll.fit_logistic,
    ),
}
PEERS = {
    "plain": lambda theta: SGDOptimizer([theta], 0.05, momentum=0, nesterov=False),
    "momentum": lambda theta: SGDOptimizer([theta], 0.05, momentum=0.9, nesterov=False),
    "adam": lambda theta: AdamOptimizer([theta], 0.05),
}


@pytest.mark.parametrize("batch_size", [None, 1, 3])
@pytest.mark.parametrize("optimiser", PEERS)
@pytest.mark.parametrize("model", MODELS)
def test_each_optimiser_takes_scikit_learns_steps(model, optimiser, batch_size):
    features, y, gradient, _ = MODELS[model]
    run = ll.gradient_descent(
        features, y, 0.05, 40, model=model, optimiser=optimiser, batch_size=batch_size, seed=3
    )
    X, y, theta = maths.design_matrix(features), y.to_numpy(), np.zeros(run.thetas.shape[1])
    peer, batches = (
        PEERS[optimiser](theta),
        maths.batches(len(y), batch_size or len(y), np.random.default_rng(3)),
    )
    for ours, rows in zip(run.thetas[1:], batches, strict=False):
        peer.update_params([theta], [gradient(X[rows], y[rows], theta)])
        assert_allclose(ours, theta, rtol=1e-6, atol=1e-5)  # its Adam places ε a little differently


def test_an_epoch_uses_each_row_once_in_a_new_order():
    batches = maths.batches(50, 16, np.random.default_rng(0))
    first, second = (np.concatenate([next(batches) for _ in range(4)]) for _ in range(2))
    assert sorted(first) == sorted(second) == list(range(50))
    assert list(first) != list(second)


def test_the_seed_decides_a_stochastic_run():
    ends = [
        tuple(ll.gradient_descent(z, price, 0.1, 7, batch_size=1, seed=s).theta) for s in (0, 0, 1)
    ]
    assert ends[0] == ends[1] != ends[2]


@pytest.mark.parametrize("ridge", [0, 3])
@pytest.mark.parametrize("model", MODELS)
def test_it_converges_to_the_fit(model, ridge):
    features, y, _, fit = MODELS[model]
    run = ll.gradient_descent(
        features, y, 0.3, 1500, model=model, optimiser="momentum", ridge=ridge
    )
    assert run.status == "converged"
    assert_allclose(run.theta, fit(features, y, ridge=ridge).theta, rtol=1e-6)


@pytest.mark.parametrize(
    ("x", "rate", "steps", "options", "status"),
    [
        (area, 0.001, 6, {"optimiser": "momentum"}, "unfinished"),  # swinging, but not growing
        (area, 0.005, 50, {"optimiser": "momentum"}, "diverged"),
        (z, 0.05, 500, {"batch_size": 1}, "unfinished"),
        (z, 0.05, 500, {"batch_size": 1, "start": [440, 127.899]}, "unfinished"),
        (area, 0.01, 30, {"batch_size": 1}, "diverged"),
        (area, 5, 0, {"optimiser": "adam"}, "unfinished"),
    ],
)
def test_status_allows_for_swings_and_noise(x, rate, steps, options, status):
    assert ll.gradient_descent(x, price, rate, steps, **options).status == status


@pytest.mark.parametrize(
    ("x", "y", "rate", "options"),
    [
        (area, price, 0.004, {"optimiser": "momentum"}),
        (area, price, 50, {"optimiser": "adam"}),
        (range(1, 7), [0, 0, 1, 0, 1, 1], 1, {"model": "logistic"}),
        ([-1, 0, 1], [0, 0, 0], 0.1, {"start": [1, 1]}),
    ],
)
def test_a_run_that_converges_is_never_called_diverged_on_the_way(x, y, rate, options):
    statuses = [
        ll.gradient_descent(x, y, rate, steps, **options).status for steps in (*range(40), 3000)
    ]
    assert "diverged" not in statuses
    assert statuses[-1] == "converged"


def test_a_labelled_start_pairs_by_term():
    start = ll.fit_linear(area, price).table()["coefficient"]
    assert_allclose(ll.gradient_descent(area, price, steps=0, start=start[::-1]).theta, start)
    with pytest.raises(ValueError, match="one value for each of"):
        ll.gradient_descent(area, price, start=start.add_prefix("my "))
    with pytest.raises(ValueError, match="ended at step 200"):
        ll.gradient_descent(area, price).table([0, 500])


def test_only_a_long_run_shows_a_progress_bar(capsys, monkeypatch):
    monkeypatch.setattr("lessonlib.models.descent.tqdm", partial(tqdm, disable=False))
    ll.gradient_descent(area, price)
    assert capsys.readouterr().out == ""
    monkeypatch.setattr("lessonlib.models.descent.BAR_AFTER_SECONDS", 0)
    ll.gradient_descent(area, price)
    assert "100%" in capsys.readouterr().out
