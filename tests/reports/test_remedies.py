"""From a diagnosis to a sound model."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn import metrics

import lessonlib as ll
from benchmarks.remedies import FAULTS, follow_the_first_remedy
from tests.support.analyses import curved, followed, real, run_its_code, words


def line(rows=200, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(50, 10, rows)
    return pd.DataFrame({"x": x, "y": x + rng.normal(0, 3, rows)})


@pytest.mark.parametrize("fault", FAULTS)
def test_the_first_remedy_soon_gives_honest_intervals_at_both_ends(fault):
    """Each run is one model, so its coverage varies more than the benchmark's average."""
    rng = np.random.default_rng(0)
    steps, _, coverage = follow_the_first_remedy(fault, rng, rows=1000)
    assert steps <= 3
    assert min(coverage) >= 0.88
    assert np.mean(coverage) <= 0.99


def test_a_step_shows_before_and_after_and_can_be_undone():
    table = curved()
    before = ll.analyse(table, "y", ["x", "z"], new={"x": 9})
    remedy = before.remedies[0]
    after = remedy.apply()
    assert (remedy.description, after.formula) == ("Add the square of x.", "y ~ x + z + I(x**2)")
    assert (after.report.violations, after.remedies, after.new["x"]) == (set(), [], 9)
    errors = f"RMSE: {before.held_out.error:.4g} → {after.held_out.error:.4g}"
    assert errors in remedy.outcome
    assert errors in words(after)
    assert "flatters" in words(after)
    assert "flatters" not in words(before)
    assert repr(after.undo()) == repr(before)
    run_its_code(after, table)
    with pytest.raises(ValueError, match="nothing to undo"):
        before.undo()


def test_changing_the_table_later_does_not_change_a_remedy():
    table = curved()
    analysis = ll.analyse(table, "y", "x")
    table.loc[:, "y"] = 0.0
    assert analysis.revise(formula="y ~ x + z").fit.theta[1] > 1


def test_a_remedy_that_could_not_forecast_the_case_is_not_offered():
    table = curved().assign(y=lambda t: 8 * np.log(t.x) + t.z)
    assert "log of x" in ll.analyse(table, "y", "x").remedies[0].description
    for remedy in ll.analyse(table, "y", "x", new={"x": 0}).remedies:
        assert np.isfinite(remedy.apply().forecast.value)


def test_estimated_weights_are_a_weighted_fit_and_narrow_the_quiet_end():
    table = curved().assign(y=lambda t: t.x + t.x * t.z)
    weighted = ll.analyse(table, "y", "x", spread="x")
    weights = weighted.fit._weights
    assert np.corrcoef(np.log(weights), -2 * np.log(table.x))[0, 1] > 0.97
    assert_allclose(
        weighted.fit.stderr, sm.WLS(table.y, sm.add_constant(table.x), weights).fit().bse
    )
    quiet, loud = (np.ptp(weighted.at({"x": x}).forecast[:3]) for x in (1.5, 9.5))
    assert loud > 4 * quiet
    run_its_code(weighted, table)


@pytest.mark.parametrize("count", [1, 10, 16, 100, 170])
@pytest.mark.parametrize(("column", "code"), [("x", -999), ("y", 9999), ("x", -1), ("x", 5000)])
def test_a_code_is_named_first_at_any_share_of_the_rows(count, column, code):
    table = line()
    if count == 1 and abs(code) != 999:
        count = 3  # a lone value of any other kind is only an outlier
    table.loc[: count - 1, column] = code
    analysis = ll.analyse(table, "y", "x")
    assert f"{column} is {str(code).replace('-', '−')} in" in analysis.notes[0]
    (remedy,) = analysis.remedies
    assert_allclose(remedy.apply().fit.theta[::-1], np.polyfit(*table[count:].T.to_numpy(), 1))
    assert not analysis.report.violations
    assert ll.diagnose(analysis.fit).strays[0].rows == count
    assert not ll.analyse(table, "y", "x", missing={column: []}).notes


def test_repeated_rows_are_named_and_never_split():
    for seed in range(5):
        once = line(40, seed).round(1)
        pasted = pd.concat([once] * 5, ignore_index=True).reset_index()
        analysis = ll.analyse(pasted, "y", "x")
        assert "160 of the rows repeat" in analysis.notes[0]
        assert not analysis.report.violations
        assert repr(analysis.remedies[0].apply().fit) == repr(ll.analyse(once, "y", "x").fit)
        for each in analysis, analysis.revise(repeats="keep"):
            assert each.held_out.error == pytest.approx(ll.analyse(once, "y", "x").held_out.error)


def test_rows_that_coincide_by_chance_are_not_called_repeats():
    for seed in range(5):
        assert not ll.analyse(line(2000, seed).round(), "y", "x").notes
    assert not ll.analyse(sm.datasets.fair.load_pandas().data, "affairs", ["age", "educ"]).notes


def test_ordinary_values_are_not_called_codes_or_repeats():
    rng = np.random.default_rng(0)
    orders = pd.DataFrame({"n": rng.integers(1, 6, 200), "price": rng.choice([19, 49, 99], 200)})
    analysis = ll.analyse(orders.assign(bill=orders.n * orders.price), "bill", ["n", "price"])
    assert not analysis.notes
    assert analysis.remedies[0].description == "Add the interaction of n and price."


def test_a_nine_beyond_a_scale_and_a_coarse_table_pasted_again_are_named():
    table = line().assign(x=np.tile([1, 2, 3, 4, 5, 1, 2, 3, 4, 9], 20))
    assert "x is 9 in 20 rows" in ll.analyse(table, "y", "x").notes[0]
    assert "repeat" in ll.analyse(pd.concat([line(40).round()] * 5), "y", "x").notes[0]


def test_a_step_in_time_is_told_as_a_date_and_a_jump():
    days = pd.date_range("2020-01-01", periods=200).date
    table = line().assign(day=days, y=lambda t: (t.y - t.x) / 30 + 5 * (t.index > 90))
    table["band"] = pd.cut(table.x, [0, 50, 100])
    analysis = ll.analyse(table, "y", ["day", "band"], new={"band": table.band[0]})
    assert (analysis.ordered, analysis.new["day"]) == (True, days[100])
    assert analysis.remedies[0].description == "Add a step where day passes 2020-03-31."
    mended = analysis.remedies[0].apply()
    assert re.search(r"a jump near 2020-03-3\d, to (4\.9|5\.0)", words(mended))
    run_its_code(mended, table)


def test_a_negative_target_can_be_logged():
    table = curved().assign(y=lambda t: -np.exp(t.x / 3 + 0.3 * t.z))
    last = followed(ll.analyse(table, "y", "x"))[-1]
    assert last.formula == "log(-y) ~ x"
    assert last.forecast.value == pytest.approx(-np.exp(last.new["x"] / 3), 0.1)


def test_groups_cannot_be_tested_with_errors_clustered_by_themselves():
    firms = sm.datasets.grunfeld.load_pandas().data
    analysis = ll.analyse(firms, "invest", ["value", "firm"], groups="firm")
    assert np.isnan(analysis.effects["firm"].test.p_value)
    assert "One test" not in words(analysis)


def test_groups_are_found_and_held_out_whole():
    firms = sm.datasets.grunfeld.load_pandas().data
    analysis = ll.analyse(firms, "invest", ["value", "capital"])
    clustered = analysis.remedies[-1].apply()
    assert analysis.remedies[-1].description.startswith("Cluster the errors by firm")
    assert clustered.fit.stderr[2] == pytest.approx(0.08548, abs=5e-6)
    assert (clustered.held_out.trained, clustered.held_out.tested) == (8 * 20, 3 * 20)
    assert analysis.revise(errors="robust").fit.stderr[2] == pytest.approx(0.05828, abs=5e-6)
    run_its_code(clustered, firms)


def test_dated_rows_are_tested_on_the_future_unless_told_otherwise():
    walk = np.random.default_rng(3).normal(size=200).cumsum()
    table = pd.DataFrame({"day": pd.date_range("2024", periods=200), "y": walk})
    analysis = ll.analyse(table, "y", "day")
    assert analysis.held_out == ll.analyse(table, "y", "day", ordered=True).held_out
    assert not ll.analyse(table, "y", "day", ordered=False).ordered
    assert "Nothing here mends residuals that echo" in words(followed(analysis)[-1])


def test_a_category_is_judged_as_a_whole_for_collinearity():
    table = line(404).assign(kind=["a"] * 4 + ["b", "c"] * 200)
    assert not ll.analyse(table, "y", ["x", "kind"]).report.collinear
    table["x"] += 100 * (table.kind == "b")
    named, renamed = (
        ll.analyse(t, "y", ["x", "kind"]).report.collinear for t in (table, table.replace("a", "z"))
    )
    assert named == pytest.approx(renamed)
    assert named["kind"] == pytest.approx(1 / (1 - ll.fit_linear(table.kind, table.x).r_squared))


def test_a_few_whole_numbers_may_be_labels():
    table = line().assign(y=lambda t: np.digitize(t.y, [45, 60]) + 1)
    analysis = ll.analyse(table, "y", "x")
    assert "may be labels" in analysis.notes[0]
    expected = ll.fit_logistic(table.x, table.y == 2).theta
    assert_allclose(analysis.remedies[-1].apply().fit.theta, expected)
    run_its_code(analysis.remedies[-1].apply(), table)


def test_a_pile_up_is_named_and_gets_no_transform():
    table = line().assign(y=lambda t: np.maximum(t.y - 45, 0))
    path = followed(ll.analyse(table, "y", "x"))
    assert f"In {(table.y == 0).sum()} of the 200 rows the target is exactly 0" in words(path[0])
    assert all(each.formula.startswith("y ~") for each in path)


def test_no_tick_contradicts_the_plots():
    table = line().assign(y=lambda t: t.y + 0.1 * (t.x - 50) ** 2)
    normality = ll.analyse(table, "y", "x").report.verdicts["normality"]
    assert normality.status == "not judged"
    assert "Mend linearity first" in normality.summary


def test_a_logistic_analysis_shows_how_it_sorts_the_rows():
    table = line().assign(y=lambda t: t.y > 58)
    analysis = ll.analyse(table, "y", "x")
    sorting, p = analysis.classification, analysis.fit.fitted
    assert_allclose(sorting.confusion_matrix, metrics.confusion_matrix(table.y, p >= 0.5))
    scores = [metrics.recall_score(table.y, p >= 0.5), metrics.precision_score(table.y, p >= 0.5)]
    assert_allclose([sorting.recall, sorting.precision], scores)
    assert sorting.auc == pytest.approx(metrics.roc_auc_score(table.y, p))


def test_where_the_first_remedy_leads_on_real_data():
    ads = followed(ll.analyse(real("Advertising"), "Sales", ["TV", "Radio", "Newspaper"]))
    assert "Mend linearity first" in ads[0].report.verdicts["normality"].summary
    assert (len(ads), ads[-1].report.violations) == (3, set())

    cars = followed(ll.analyse(real("Auto"), "mpg", "horsepower"))
    assert cars[1].formula == "mpg ~ horsepower + I(horsepower**2)"
    assert "linearity" not in cars[-1].report.violations

    assert "weight" in ll.analyse(real("Auto"), "mpg", ["weight", "year"]).remedies[0].description

    features = ["Income", "Limit", "Cards", "Age", "Student"]
    credit = words(followed(ll.analyse(real("Credit"), "Balance", features))[-1])
    assert "In 90 of the 400 rows the target is exactly 0" in credit
    assert "Nothing more here will mend" in credit
    assert "log" not in credit.replace("logistic", "")

    default = words(ll.analyse(real("Default"), "default", ["balance", "student"]))
    assert "finds 105 of the 333" in default
    assert "AUC is 0.9495" in default


def test_a_code_with_three_values_is_offered_as_a_category_and_named_as_written():
    rng = np.random.default_rng(0)
    code = rng.choice([101.0, 205.0, 330.0], 200)
    table = pd.DataFrame({"code": code, "y": 5 * (code == 205) + rng.normal(size=200)})
    analysis = ll.analyse(table, "y", ["code"])
    (as_category,) = (each for each in analysis.remedies if "a separate mean" in str(each))
    mended = as_category.apply().at({"code": 205.0})
    assert mended.fit.terms == ("intercept", "code = 205", "code = 330")
    assert mended.forecast.value == pytest.approx(table.y[code == 205].mean())
