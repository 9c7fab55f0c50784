"""How often the verdicts are right. `python -m benchmarks.diagnosis` has the full table."""

import numpy as np
import pytest

import lessonlib as ll
from benchmarks.diagnosis import (
    FEATURES,
    GROUPS,
    bend,
    echo,
    false_alarms,
    named_and_alone,
    simulate,
)

SEED = 11


def pooled(fault, sizes, runs, model="linear"):
    cells = [(kind, n, d) for kind in FEATURES for n, d in sizes]
    return [each for cell in cells for each in simulate(fault, *cell, runs, SEED, model)]


def test_sound_data_seldom_raises_an_alarm():
    assert (
        false_alarms(pooled("none", [(12, 1), (40, 3), (200, 1), (200, 5), (1000, 2)], 25)) <= 0.07
    )


@pytest.mark.parametrize("groups", GROUPS)
def test_small_groups_seldom_raise_an_alarm(groups):
    found = [each for n in (40, 120) for each in simulate("none", groups, n, 1, 250, SEED)]
    assert false_alarms(found) <= 0.07


def test_runs_are_not_taken_for_a_wave_in_time():
    assert named_and_alone("AR(1)", simulate("AR(1)", "trend", 200, 1, 100, SEED))[1] >= 0.75


def test_sound_labels_seldom_raise_an_alarm():
    assert false_alarms(pooled("none", [(80, 1), (400, 3)], 15, "logistic")) <= 0.07


@pytest.mark.parametrize("d", [1, 5])
@pytest.mark.parametrize(
    "fault", ["parabola", "three waves", "step", "funnel", "AR(1)", "exponential", "t(3)"]
)
def test_a_fault_is_named_and_usually_alone(fault, d):
    named, alone = named_and_alone(fault, pooled(fault, [(200, d)], 20))
    assert named >= 0.9
    assert alone >= 0.75


@pytest.mark.parametrize("features", ["normal", "correlated"])
def test_the_hardest_funnels_are_named(features):
    # Few rows reach the ends of these features, so the SD of most changes far less than fourfold.
    # The rate is near 92%, and it takes this many runs to tell that from 90%.
    named, alone = named_and_alone("funnel", simulate("funnel", features, 200, 5, 1500, SEED))
    assert named >= 0.9
    assert alone >= 0.75


@pytest.mark.parametrize("fault", ["exponential", "t(3)"])
def test_long_tails_are_seldom_taken_for_a_funnel(fault):
    found = pooled(fault, [(200, 5)], 40)
    assert np.mean(["homoscedasticity" in each for each in found]) <= 0.08


@pytest.mark.parametrize("fault", ["logarithm", "three waves", "step"])
def test_a_curve_in_time_is_not_blamed_on_dependence(fault):
    assert sum("independence" in each for each in simulate(fault, "trend", 200, 1, 50, SEED)) <= 2


def test_a_funnel_is_not_blamed_on_normality():
    assert sum("normality" in each for each in simulate("funnel", "uniform", 200, 1, 50, SEED)) <= 2


def test_a_million_rows_raise_no_alarm_over_trifles():
    rng = np.random.default_rng(SEED)
    x = rng.uniform(size=10**6)
    noise = rng.standard_t(40, len(x))
    noise = (noise + 0.03 * echo(noise)) * (1 + 0.05 * x)
    report = ll.diagnose(ll.fit_linear(x, x + 0.02 * bend(x**2, x) + noise), ordered=True)
    assert report.violations == set()
    assert all("too small to matter" in verdict.summary for verdict in report.verdicts.values())
