"""Quick, seeded guards on how often the verdicts are right.

They catch a test that has broken, not one that has lost a few points. For that, run
`python -m benchmarks.diagnosis`.
"""

import numpy as np
import pytest

import lessonlib as ll
from benchmarks.diagnosis import (
    FEATURES,
    GROUPS,
    autocorrelated,
    false_alarms,
    named_and_alone,
    nonlinear_part,
    simulate,
)

SEED = 11


def pooled(fault, sizes, runs, kinds=FEATURES, model="linear"):
    cells = [(kind, n, d) for kind in kinds for n, d in sizes]
    return [each for cell in cells for each in simulate(fault, *cell, runs, SEED, model)]


def share_with(assumption, found):
    return np.mean([assumption in violations for violations in found])


def test_sound_data_seldom_raises_an_alarm():
    assert false_alarms(pooled("none", [(12, 1), (40, 3), (200, 1), (1000, 2)], 7)) <= 0.07


def test_small_groups_seldom_raise_an_alarm():
    assert false_alarms(pooled("none", [(40, 1), (120, 1)], 10, GROUPS)) <= 0.07


def test_sound_labels_seldom_raise_an_alarm():
    assert false_alarms(pooled("none", [(80, 1), (400, 3)], 4, model="logistic")) <= 0.07


def test_one_surprising_label_is_not_a_curve():
    rng = np.random.default_rng(SEED)
    x = rng.normal(size=500)
    labels = rng.uniform(size=500) < ll.maths.sigmoid(4 * x)
    labels[np.argmin(x)] = True
    assert not ll.diagnose(ll.fit_logistic(x, labels)).violations


@pytest.mark.parametrize(
    "fault", ["parabola", "three waves", "step", "funnel", "AR(1)", "exponential", "t(3)"]
)
def test_a_fault_is_named_and_usually_alone(fault):
    named, alone = named_and_alone(fault, pooled(fault, [(200, 1), (200, 5)], 2))
    assert named >= 0.9
    assert alone >= 0.75


def test_the_hardest_funnels_are_named():
    found = pooled("funnel", [(200, 5)], 30, ["normal", "correlated"])
    assert share_with("homoscedasticity", found) >= 0.8


@pytest.mark.parametrize(
    ("fault", "features", "innocent"),
    [
        ("AR(1)", "trend", "linearity"),
        ("logarithm", "trend", "independence"),
        ("three waves", "trend", "independence"),
        ("step", "trend", "independence"),
        ("funnel", "uniform", "normality"),
        ("exponential", "uniform", "homoscedasticity"),
        ("t(3)", "skewed", "homoscedasticity"),
    ],
)
def test_one_fault_is_seldom_taken_for_another(fault, features, innocent):
    assert share_with(innocent, simulate(fault, features, 200, 1, 30, SEED)) <= 0.1


def test_very_many_rows_raise_no_alarm_over_trifles():
    rng = np.random.default_rng(SEED)
    x = rng.uniform(size=200_000)
    noise = rng.standard_t(40, len(x))
    noise = (noise + 0.05 * autocorrelated(noise)) * (1 + 0.05 * x)
    report = ll.diagnose(ll.fit_linear(x, x + 0.02 * nonlinear_part(x**2, x) + noise), ordered=True)
    assert report.violations == set()
    assert all("too small to matter" in verdict.summary for verdict in report.verdicts.values())
