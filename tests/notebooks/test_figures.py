"""The figures that the course is built on, each to the digits in which it is quoted."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import lessonlib as ll
from lessonlib import maths

area, price = ll.data.houses()
spend, sales = ll.data.ads()
houses, ads = ll.fit_linear(area, price), ll.fit_linear(spend, sales)
X = maths.design_matrix(area)


def assert_rounds_to(values, quoted):
    figures = [Decimal(figure) for figure in quoted.split()]
    rounded = [
        Decimal(float(v)).quantize(f) for v, f in zip(np.ravel(values), figures, strict=True)
    ]
    assert rounded == figures


def sums(x, y):
    return [x.sum(), y.sum(), x @ y, x @ x, x.mean(), y.mean()]


def test_houses_sums():
    assert_rounds_to(sums(area, price), "97 2200 47140 2125 19.4 440")


def test_houses_line():
    assert_rounds_to(
        [*houses.theta, houses.rmse**2, houses.r_squared], "84.2270 18.3388 241.776 0.98544"
    )


def test_the_misquoted_houses_line_is_far_worse():
    assert_rounds_to(maths.loss(X, price, [17.74, 25.36]), "7501")


@pytest.mark.parametrize(
    ("step", "quoted"),
    [
        (0, "0 0 210200"),
        (1, "0.8800 18.8560 5629.67"),
        (2, "1.0266 21.6503 1134.57"),
        (10, "1.2007 22.1297 1030.70"),
        (200, "4.7273 21.9687 965.10"),
    ],
)
def test_houses_descent(step, quoted):
    run = ll.gradient_descent(area, price, learning_rate=0.001, steps=200)
    assert_rounds_to([*run.thetas[step], run.losses[step]], quoted)


def test_steps_until_within_half_a_cent():
    run = ll.gradient_descent(area, price, learning_rate=0.001, steps=43_000)
    assert np.argmax(np.abs(run.thetas - houses.theta).max(axis=1) < 0.005) == 42_548


def test_houses_curvatures_and_limits():
    bowl = maths.Bowl.of(X, price)
    shallow, steep = np.linalg.eigvalsh(maths.hessian(X))
    assert_rounds_to([shallow, steep, steep / shallow], "0.22842 851.77 3729")
    assert_rounds_to(
        [*bowl.curvatures, bowl.rate_limit / 2, bowl.rate_limit], "0.22842 851.77 0.001174 0.002348"
    )


def test_standardised_houses_take_one_step():
    z = maths.standardise(area)
    assert_rounds_to(np.linalg.eigvalsh(maths.hessian(maths.design_matrix(z))), "2.000000 2.000000")
    assert_rounds_to(ll.gradient_descent(z, price, 0.5, 1).theta, "440.000 127.899")


def test_ads_sums():
    assert_rounds_to(sums(spend, sales), "30.0 578 1913.6 103.2 3.0 57.8")


def test_ads_line():
    assert_rounds_to([*ads.theta, *ads.stderr], "16.9818 13.6061 0.8815 0.2744")


def test_ads_scores():
    squares = [np.sum(ads.residuals**2), 10 * maths.mse(sales, sales.mean())]
    assert_rounds_to(
        [*squares, ads.r_squared, ads.adjusted_r_squared], "7.9515 2451.6 0.99676 0.99635"
    )
    assert_rounds_to([ads.rmse, ads.residual_stderr], "0.8917 0.9970")


def test_ads_forecast():
    assert_rounds_to(ads.predict([5]), "85.012")
    assert_rounds_to(ads.confidence_interval([5]), "83.55 86.47")
    assert_rounds_to(ads.prediction_interval([5]), "82.29 87.74")


def test_ads_residuals_form_an_arch():
    assert "".join(np.where(ads.residuals > 0, "+", "-")) == "--++++++--"
    assert_rounds_to(maths.durbin_watson(ads.residuals), "0.783")
    flagged = ads.cooks_distance > 4 / 10
    assert list(spend.index[flagged]) == [1, 10]
    assert_rounds_to(ads.cooks_distance[flagged], "0.695 0.676")


def test_ads_with_a_square():
    curve = ll.fit_linear(maths.powers(spend, 2), sales)
    assert_rounds_to([curve.theta[2], curve.t_values[2], curve.p_values[2]], "-0.7102 -6.49 0.0003")
    assert_rounds_to(curve.predict([[5, 25], [0, 0]]), "83.11 11.5")


def test_ads_with_the_last_weeks_held_out():
    early = ll.fit_linear(spend.iloc[:8], sales.iloc[:8])
    actual, guess = sales.iloc[8:], early.predict(spend.iloc[8:])
    assert_rounds_to([*early.theta, maths.rmse(actual, guess)], "15.5595 14.2560 2.660")
    scores = [maths.r_squared(actual, guess, mean) for mean in (None, sales.iloc[:8].mean())]
    assert_rounds_to(scores, "-0.132 0.990")


def test_penguins_change_sign():
    penguins = ll.data.penguins()
    depth = penguins["bill depth (mm)"]
    with_species = pd.get_dummies(penguins[["bill length (mm)", "species"]], drop_first=True)
    fits = [
        ll.fit_linear(columns, depth) for columns in (penguins["bill length (mm)"], with_species)
    ]
    assert len(penguins) == 342
    assert_rounds_to([fit.theta[1] for fit in fits], "-0.0850 0.1999")


@pytest.mark.parametrize("name", ["I", "II", "III", "IV"])
def test_anscombe(name):
    assert_rounds_to(ll.fit_linear(*ll.data.anscombe()[name]).theta, "3.00 0.500")


def test_real_data_is_whole():
    sizes = [
        len(load()[1]) for load in (ll.data.engel, ll.data.co2, ll.data.longley, ll.data.diabetes)
    ]
    assert sizes == [235, 2284 - 59, 16, 442]
    assert ll.data.co2().x.is_monotonic_increasing
