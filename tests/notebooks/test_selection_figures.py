"""The figures that lesson 17 is built on."""

import numpy as np
import pytest
import statsmodels.api as sm

import lessonlib as ll
from lessonlib import maths


def test_adding_species_to_flipper_and_sex():
    birds = ll.data.penguin_survey().dropna()
    birds = birds.rename(columns={"body mass (g)": "mass", "flipper length (mm)": "flipper"})
    n, columns = len(birds), ["flipper", "sex", "species"]
    small, large = (
        np.sum(ll.fit_linear(birds[columns[:count]], birds.mass).residuals ** 2) for count in (2, 3)
    )
    before, after = (maths.max_log_likelihood(ss, n) for ss in (small, large))
    ours = [
        maths.f_statistic(small, large, 2, n - 5),
        maths.aic(before, 3) - maths.aic(after, 5),
        maths.bic(before, 3, n) - maths.bic(after, 5, n),
    ]
    assert (n, *map(round, ours, [2, 1, 1], strict=True)) == (333, 75.22, 121.7, 114.1)
    one, other = (
        sm.OLS.from_formula(f"mass ~ flipper + sex{term}", birds).fit()
        for term in ("", " + species")
    )
    theirs = other.compare_f_test(one)[0], one.aic - other.aic, one.bic - other.bic
    assert ours == pytest.approx(theirs)


def test_aic_lets_in_a_useless_column_about_one_time_in_six():
    rng, n = np.random.default_rng(17), 200
    x, y = (values - values.mean(axis=0) for values in rng.normal(size=(2, n, 4000)))
    small = np.sum(y**2, axis=0)
    large = small - np.sum(x * y, axis=0) ** 2 / np.sum(x**2, axis=0)
    is_taken = [
        maths.aic(maths.max_log_likelihood(after, n), 2)
        < maths.aic(maths.max_log_likelihood(before, n), 1)
        for before, after in zip(small, large, strict=True)
    ]
    assert np.mean(is_taken) == pytest.approx(1 / 6, abs=0.02)
