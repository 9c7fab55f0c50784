"""What `diagnose` finds in real data and in awkward fits."""

import dataclasses
import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.stats.diagnostic import acorr_breusch_godfrey, het_breuschpagan

import lessonlib as ll
from lessonlib.models.diagnosis.autocorrelation import check_autocorrelation
from lessonlib.models.diagnosis.features import Feature, ranks_of
from lessonlib.models.diagnosis.heteroscedasticity import TREND_SHARE
from lessonlib.models.diagnosis.nonlinearity import best_step
from lessonlib.models.diagnosis.regression import Regression

rng = np.random.default_rng(0)
x, other, noise = rng.uniform(1, 5, 200), rng.normal(size=200), rng.normal(size=200)
group = rng.choice(["a", "b", "c"], 200)
labels = rng.uniform(size=200) < ll.maths.sigmoid(x - 3)


def diagnose(X, y, ordered=True, **options):
    return ll.diagnose(ll.fit_linear(X, y, **options), ordered=ordered)


def statuses(report):
    return [verdict.status for verdict in report.verdicts.values()]


def test_the_ads_are_curved_and_too_few_for_the_rest():
    report = diagnose(*ll.data.ads())
    assert statuses(report) == ["violated", *["too few to tell"] * 3]
    assert "t = −6.49, p = 0.0003" in report.verdicts["linearity"].evidence
    rows = {row.label: round(row.cooks_distance, 3) for row in report.influential}
    assert rows == {1: 0.695, 10: 0.676}


def test_engel_has_a_funnel_that_is_not_blamed_on_normality():
    report = diagnose(*ll.data.engel(), ordered=False)
    assert "homoscedasticity" in report.violations
    assert "normality" not in report.violations
    assert report.influential[0].label == 138


def test_independence_is_judged_only_in_order():
    assert {"linearity", "independence"} <= diagnose(*ll.data.co2()).violations
    assert diagnose(*ll.data.co2(), ordered=False).verdicts["independence"].status == "not judged"


def test_longley_is_collinear():
    fit = ll.fit_linear(*ll.data.longley())
    vif = dict(zip(fit.terms[1:], fit.vif, strict=True))
    del vif["armed forces"]
    assert ll.diagnose(fit).collinear == vif


@pytest.mark.filterwarnings("ignore::FutureWarning")  # statsmodels 0.15 plans a new return type
def test_the_test_of_independence_is_that_of_statsmodels():
    theirs = acorr_breusch_godfrey(sm.OLS(noise, sm.add_constant(x)).fit(), 1)
    assert diagnose(x, noise).verdicts["independence"].p_value == pytest.approx(theirs[3])


def test_the_test_of_equal_variance_is_that_of_statsmodels_on_ranks():
    # Each x has two opposite residuals, so there is no skew to correct and the fit is y = 0.
    u, r = np.tile(x[:100], 2), np.append(half := noise[:100] * x[:100] ** 0.5, -half)
    fit = ll.fit_linear(u, r)
    sizes = stats.rankdata(np.abs(r / np.sqrt(1 - fit.leverage)).round(9))
    theirs = het_breuschpagan(stats.halfnorm.ppf(sizes / 201), sm.add_constant(stats.rankdata(u)))
    ours = ll.diagnose(fit).findings["homoscedasticity"]
    assert ours.pattern == "rising"
    assert ours.p_value == pytest.approx(theirs[3] / TREND_SHARE)


def test_ranks_are_those_of_scipy_with_ties_that_survive_rounding_error():
    assert_allclose(ranks_of(x.round(1) + 1e-15 * noise), stats.rankdata(x.round(1)))


def test_cooks_distances_are_those_of_the_fit_and_of_statsmodels():
    fit = ll.fit_linear(x, noise, weights=x)
    assert_allclose(ll.diagnose(fit).residuals.cooks_distance, fit.cooks_distance)
    theirs = sm.GLM(labels, sm.add_constant(x), sm.families.Binomial()).fit().get_influence()
    ours = ll.diagnose(ll.fit_logistic(x, labels)).residuals.cooks_distance
    assert_allclose(ours, theirs.cooks_distance[0], rtol=1e-4)


@pytest.mark.parametrize(
    ("X", "y", "options", "assumption", "words"),
    [
        ({"x": x, "z": other}, 9 * x + other**2, {}, "linearity", "the square of z"),
        ({"x": x, "x²": x**2}, 3 * x**3, {}, "linearity", "the cube of x"),
        ({"x": x, "z": other}, 2 * x * other, {}, "linearity", "interaction of x and z"),
        ({"x": x, "g": group}, 3 * x * (group == "b"), {}, "linearity", "interaction of x and g"),
        (x, 3 * np.sin(2 * x), {}, "linearity", "a flexible curve of x"),
        (
            x,
            3 * np.sin(6 * np.pi * (x - x.min()) / np.ptp(x)),
            {},
            "linearity",
            "if the pattern repeats",
        ),
        (x, 10.0 * (x > 3), {}, "linearity", "a step where x passes 3."),
        (x, 9 + x, {"intercept": False}, "linearity", "Leave out intercept=False"),
        (x, x**2, {"ridge": 500}, "linearity", "the square of x"),
        ({"x": x, "g": group}, 3 * noise * (group == "a"), {}, "homoscedasticity", "with g"),
        (x, noise * (x - 3) ** 2 * 2, {}, "homoscedasticity", "widest at the extremes of x"),
        (x, x, {"weights": x**4}, "homoscedasticity", "grows with x"),
        (x, np.exp(noise), {}, "normality", "long upper tail"),
        (x, 30.0 * (np.arange(200) == 7), {}, "normality", "heavy tails"),
        (x, 6 * np.sign(noise), {}, "normality", "clumps"),
        (x, -np.roll(noise, 1), {}, "independence", "swing"),
    ],
)
def test_a_fault_is_named_alone_with_its_cause(X, y, options, assumption, words):
    report = diagnose(X, y + noise, **options)
    assert report.violations == {assumption}
    assert words in " ".join(repr(report).split())


SOUND = {
    "right weights": (x, x + noise * x**2, {"weights": x**-4}),
    "ridge": ({"x": x, "z": other}, 9 * x + noise, {"ridge": 1e3}),
    "ridge, twins": ({"x": x, "twin": 2 * x, "flat": 0 * x}, x + noise, {"ridge": 1}),
    "no intercept": (x, 2 * x + noise, {"intercept": False}),
    "every level": ({"g": group, "x": x}, x + noise, {"intercept": False}),
    "a category alone": (group, noise, {}),
    "two values": (x > 3, noise, {}),
    "dates": (pd.date_range("2020", periods=200), noise, {}),
    "a square": ({"x": x + 2000, "x²": (x + 2000) ** 2}, x**2 + noise, {}),
    "leverage 1": ({"x": x, "once": np.arange(200) == 3}, x + noise, {}),
    "tiny units": (x * 1e-100, (x + noise) * 1e-100, {}),
    "huge units": (x * 1e100, (x + noise) * 1e100, {}),
    "a large offset": (x + 1e9, x + noise + 1e9, {}),
}
DEGENERATE = {
    "perfect": (x, 0.1 + 0.3 * x, {}),
    "perfect, with ridge": (x, 0.1 + 0.3 * x, {"ridge": 5}),
    "constant": (x, 0 * x + 0.1, {}),
    "zero": (x, 0 * x, {}),
    "two rows": ([1, 2], [3, 5], {}),
    "three rows": ([1, 2, 3], [3, 5, 4], {}),
    "one row": ([1], [3], {"intercept": False}),
    "wide": (rng.normal(size=(5, 9)), noise[:5], {"ridge": 1}),
    "Anscombe IV": (*ll.data.anscombe()["IV"], {}),
}


@pytest.mark.parametrize("case", SOUND | DEGENERATE)
def test_an_awkward_fit_gets_a_report_and_no_alarm(case):
    X, y, options = (SOUND | DEGENERATE)[case]
    report = diagnose(X, y, **options)
    assert report.violations == set()
    assert ("no sign of trouble" in statuses(report)) == (case in SOUND)
    assert not {"nan", "inf"} & set(repr(report).replace(",", " ").replace(".", " ").split())
    assert report.figure().axes


def test_a_curve_with_no_noise_is_only_a_curve():
    for y in x**2, np.exp(x), np.log(x):
        assert diagnose(np.sort(x), np.sort(y)).violations == {"linearity"}
    assert "a perfect fit" in diagnose(x, x**2).verdicts["linearity"].evidence


def test_a_step_among_many_rows_is_placed_exactly():
    rng = np.random.default_rng(0)
    u = rng.uniform(0, 10, 100_000)
    report = diagnose(u, 30.0 * (u > 7) + rng.normal(size=len(u)))
    assert report.violations == {"linearity"}
    assert "passes 7." in report.verdicts["linearity"].summary


def test_the_best_cut_is_the_one_that_least_squares_would_choose():
    y = noise + 0.5 * (x > 2)
    fit = ll.fit_linear({"x": x, "z": other}, y)
    cut = best_step(Feature("x", x), Regression.of(fit, fit.residuals, np.ones(200))).cut

    def error(at):
        return sm.OLS(y, np.column_stack([np.ones(200), x, other, x > at])).fit().ssr

    assert error(cut) == pytest.approx(min(map(error, np.sort(x)[9:-10])))


def test_neighbours_that_share_a_parameter_get_calibrated_p_values():
    rng, months = np.random.default_rng(0), pd.Categorical(np.arange(96) // 4)
    fit = ll.fit_linear(months, rng.normal(size=96))
    models = (Regression.of(fit, rng.normal(size=96), np.ones(96)) for _ in range(1000))
    p_values = [check_autocorrelation(model).p_value for model in models]
    assert stats.kstest(p_values, "uniform").pvalue > 0.01


def test_a_group_with_no_noise_has_a_different_spread():
    assert "homoscedasticity" in diagnose(group, noise * (group != "a")).violations


def test_codes_for_missing_are_found_although_they_hide_each_other():
    coded = np.where(np.arange(200) % 50 == 7, -999, x)
    report = diagnose({"age": coded}, x + noise)
    assert [stray[:4] for stray in report.strays] == [("age", 7, "−999", 4)]
    assert "Check the far-off values in age" in " ".join(repr(report).split())
    assert not diagnose(np.exp(other), noise).strays


def test_a_curve_that_rests_on_one_row_says_so():
    states = sm.datasets.statecrime.load_pandas().data
    report = diagnose(states[["poverty", "urban"]], states["murder"])
    assert "without it, this shape goes away" in report.verdicts["linearity"].remedy
    assert report.influential[0].label == "District of Columbia"
    assert "without it" not in diagnose(x, x**3 + noise).verdicts["linearity"].remedy


def test_a_row_of_leverage_one_is_listed():
    (first, *_) = diagnose(*ll.data.anscombe()["IV"]).influential
    assert (first.label, first.cooks_distance) == (8, np.inf)


def test_only_true_redundancy_is_infinitely_collinear():
    twins = diagnose({"x": x, "twin": 2 * x, "z": other}, noise, ridge=1)
    assert twins.collinear == {"x": np.inf, "twin": np.inf}
    assert diagnose({"g": group, "x": x}, noise, intercept=False).collinear == {}
    assert diagnose(group, noise, intercept=False).collinear == {}


def test_a_logistic_fit_is_judged_on_what_applies():
    for ridge in 0, 50:
        report = ll.diagnose(ll.fit_logistic(x, labels, ridge=ridge), ordered=True)
        assert statuses(report) == ["no sign of trouble", *["does not apply"] * 3]
    curved = ll.diagnose(ll.fit_logistic({"z": other, "x": x}, (x - 3) ** 2 + noise > 1))
    assert curved.verdicts["linearity"].suspects == ("x",)
    separated = ll.diagnose(ll.fit_logistic(*ll.data.breast_cancer(), ridge=1))
    assert separated.verdicts["linearity"].status == "not judged"
    assert separated.collinear
    assert separated.figure().axes


def test_a_curve_in_the_odds_of_a_rare_event_is_not_a_trifle():
    rng = np.random.default_rng(1)
    z = rng.uniform(-1, 1, 100_000)
    is_event = rng.uniform(size=len(z)) < ll.maths.sigmoid(2 * z**2 - 6)
    verdict = ll.diagnose(ll.fit_logistic(z, is_event)).verdicts["linearity"]
    assert verdict.is_violated
    assert verdict.size == pytest.approx(np.std(2 * z**2), abs=0.15)


def test_anything_else_is_refused():
    with pytest.raises(TypeError, match=r"ll\.fit_linear.*DescentRun"):
        ll.diagnose(ll.gradient_descent(*ll.data.houses()))
    with pytest.raises(TypeError, match="True or False"):
        diagnose(x, noise, ordered=x)


def test_a_report_is_frozen_and_can_be_saved():
    report = diagnose(*ll.data.ads())
    with pytest.raises(dataclasses.FrozenInstanceError):
        report.ordered = False
    assert repr(pickle.loads(pickle.dumps(report))) == repr(report)


@pytest.mark.parametrize("seed", range(20))
def test_one_spike_among_zeros_gets_a_report(seed):
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.normal(size=400) * (rng.random(400) < 0.1), rng.lognormal(0, 3, 400)])
    assert diagnose(X, 5.0 * (np.arange(400) == 3), intercept=False).violations
