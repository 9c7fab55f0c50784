"""Lesson 16's figures, and its claims about them, by other means than its own code."""

import re

import nbformat
import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import lessonlib as ll
from lessonlib import maths
from lessonlib.course import our_course

LESSON = nbformat.read(our_course().chapter("16").notebook, as_version=4)
PRINTED = "".join(out.get("text", "") for cell in LESSON.cells for out in cell.get("outputs", []))
income, food = (column.to_numpy() for column in ll.data.engel())


def engel(copies_of_the_richest):
    copies = np.where(income == income.max(), copies_of_the_richest, 1)
    return sm.OLS(food.repeat(copies), sm.add_constant(income.repeat(copies))).fit()


def test_engels_standard_errors():
    every, others = engel(1), engel(0)
    assert_allclose([every.params[1], every.bse[1]], [0.4852, 0.0144], atol=5e-5)
    assert "slope 0.4852, standard error 0.0144" in PRINTED
    assert "pairs 0.051, residuals 0.014" in PRINTED
    for fit, by_pairs in [(every, 0.051), (others, 0.031)]:
        assert f"slope {fit.params[1]:.4f}, HC3 {fit.HC3_se[1]:.4f}, pairs {by_pairs}" in PRINTED


def test_one_household_is_why_hc3_and_the_pairs_differ():
    changes = engel(1).get_influence().dfbeta[:, 1]
    assert np.linalg.norm(changes) == pytest.approx(0.0664, abs=5e-5)
    assert changes[income.argmax()] ** 2 > 0.8 * np.sum(changes**2)
    drops = -np.diff([engel(copies).params[1] for copies in range(4)])
    assert drops[0] > drops[1] > drops[2] > 0


def test_grunfelds_standard_errors():
    firms = ll.data.grunfeld()
    assert firms.groupby("firm")["year"].nunique().tolist() == [20] * 11
    model = sm.OLS.from_formula("invest ~ value + capital", firms)
    by_firm = {"cov_type": "cluster", "cov_kwds": {"groups": firms["firm"].factorize()[0]}}
    errors = [model.fit(**how).bse["capital"] for how in ({}, {"cov_type": "HC3"}, by_firm)]
    assert_allclose(errors, [0.02423, 0.05828, 0.08548], atol=5e-6)
    assert "classical {:.4f}, HC3 {:.4f}".format(*errors) in PRINTED
    by_firms = re.search(rf"whole firms (\S+), clustered formula {errors[2]:.4f}", PRINTED)[1]
    assert float(by_firms) == pytest.approx(errors[2], rel=0.1)


def test_the_coverages_are_as_the_text_describes_them():
    found = re.findall(r"(\w+), (\d+) rows, \w+: coverage (\d+)%", PRINTED)
    described = [
        ("healthy", "80", 93, 96),
        ("healthy", "80", 93, 96),
        ("funnel", "80", 90, 94),
        ("funnel", "80", 70, 83),
        ("healthy", "10", 85, 91),
        ("healthy", "10", 85, 91),
        ("drifting", "80", 45, 55),
        ("limited", "80", 0, 0),
    ]
    for (*world, covered), (*expected, least, most) in zip(found, described, strict=True):
        assert world == expected
        assert least <= int(covered) <= most


def test_the_interval_for_a_peak_keeps_close_to_its_promise():
    rng, dose, covered = np.random.default_rng(0), np.repeat(np.linspace(0, 175, 8), 5), []
    X = np.vander(dose, 3, increasing=True)
    solve = np.linalg.pinv(X).T
    for crop in 8 - (dose - 120) ** 2 / 4000 + rng.normal(0, 0.6, (500, 40)):
        crops = maths.residual_resample(crop, X @ (crop @ solve), maths.resamples(40, 400, rng))
        low, high = maths.percentile_interval(maths.peak(crops @ solve))
        covered.append(low <= 120 <= high)
    assert 0.9 < np.mean(covered) < 0.97
