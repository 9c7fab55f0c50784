import pickle
import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from sklearn import metrics

import lessonlib as ll
from lessonlib.reports.effect_plots import draw_effects
from tests.support.analyses import run_its_code, words

survey = ll.data.penguin_survey().set_axis(
    ["species", "island", "length", "depth", "flipper", "mass", "sex", "year"], axis=1
)
rng = np.random.default_rng(0)
odd = pd.DataFrame(
    {
        "<b>price</b> $1 to $2": rng.normal(size=40),
        "día": pd.date_range("2024-01-01", periods=40),
        "it's": ["a", "b"] * 19 + ["<i>rare</i>"] * 2,
        "open": rng.random(40) < 0.5,
        "wait": pd.to_timedelta(rng.integers(1, 99, 40), unit="h"),
    },
    index=[7] * 40,
)


def split(rows):
    shuffled = rows.sample(frac=1, random_state=0)
    return shuffled[: len(rows) * 3 // 4], shuffled[len(rows) * 3 // 4 :]


def test_a_linear_analysis_agrees_with_statsmodels():
    new = {"flipper": 215, "sex": "female"}
    analysis = ll.analyse(survey, "mass", ["flipper", "sex"], new=new)
    assert (analysis.rows_used, analysis.missing) == (333, {"flipper": 2, "sex": 11, "mass": 2})
    assert "11 of the 344 rows were left out" in repr(analysis)

    theirs = smf.ols("mass ~ flipper + sex", survey).fit().get_prediction(pd.DataFrame([new]))
    assert_allclose(analysis.forecast[:3], [*theirs.predicted_mean, *theirs.conf_int(obs=True)[0]])
    train, test = split(survey.dropna())
    guesses = smf.ols("mass ~ flipper + sex", train).fit().predict(test)
    assert analysis.held_out.error == pytest.approx(
        metrics.root_mean_squared_error(test.mass, guesses)
    )
    assert analysis.held_out.baseline**2 == pytest.approx(
        np.mean((test.mass - train.mass.mean()) ** 2)
    )


def test_two_values_get_logistic_regression():
    new, rows = (
        {"depth": 18, "mass": 4000},
        survey.dropna().assign(y=lambda t: 1 * (t.sex == "male")),
    )
    analysis = ll.analyse(survey, "sex", ["depth", "mass"], new=new)
    theirs = smf.logit("y ~ depth + mass", rows).fit(disp=False).get_prediction(pd.DataFrame([new]))
    assert_allclose(analysis.forecast[:3], [*theirs.predicted, *theirs.conf_int()[0]], rtol=1e-6)
    train, test = split(rows)
    p = smf.logit("y ~ depth + mass", train).fit(disp=False).predict(test)
    score = analysis.held_out
    assert score.error == pytest.approx(metrics.log_loss(test.y, p))
    assert score.baseline == pytest.approx(metrics.log_loss(test.y, 0 * p + train.y.mean()))
    assert score.accuracy == metrics.accuracy_score(test.y, p >= 0.5)


def test_rows_in_time_order_are_tested_on_the_last_ones():
    table = ll.data.ads().table()
    spend, sales = table.columns
    analysis = ll.analyse(table, sales, spend, new={spend: 5}, ordered=True)
    early = np.polyval(np.polyfit(table[spend][:7], table[sales][:7], 1), table[spend][7:])
    assert analysis.held_out.error == pytest.approx(np.mean((early - table[sales][7:]) ** 2) ** 0.5)
    said = words(analysis)
    assert "85.0. The 95% prediction interval is 82.3 to 87.7" in said
    assert f"Extrapolation: The data has {spend} only from 1.2 to 4.8" in said
    assert "assumes linearity, which the diagnosis rejects" in said


@pytest.mark.parametrize(
    ("table", "target", "features", "ordered"),
    [
        (survey, "mass", ["flipper", "species"], False),
        (survey, "sex", ["depth", "mass"], False),
        (odd, odd.columns[0], odd.columns[1:], True),
        (odd, "open", ["wait"], False),
        (odd[::-1], odd.columns[0], ["día"], True),
    ],
)
def test_the_code_that_it_shows_does_the_same(table, target, features, ordered):
    run_its_code(ll.analyse(table, target, features, ordered=ordered), table)


def test_a_newest_first_table_is_still_tested_on_the_future():
    forwards, backwards = (
        ll.analyse(t, odd.columns[0], "open", ordered=True) for t in (odd, odd[::-1])
    )
    assert backwards.held_out == forwards.held_out
    assert "newest to oldest" in repr(backwards)


def test_an_impossible_interval_is_pointed_out():
    counts = pd.DataFrame({"x": range(12), "n": [0, 1, 0, 0, 2, 1, 0, 3, 1, 5, 2, 6]})
    assert "below zero" in repr(ll.analyse(counts, "n", "x", new={"x": 0}))
    assert "below zero" not in repr(ll.analyse(counts + 50, "n", "x"))


def test_names_stay_text_and_unseen_categories_are_counted():
    analysis = ll.analyse(odd, odd.columns[0], odd.columns[1:], ordered=True)
    html = analysis._repr_mimebundle_()[0]["text/html"]
    assert "&lt;b&gt;price&lt;/b&gt; $1 to $2" in html
    assert "<b>" not in html
    assert "<i>" not in html
    assert "cannot predict 2 more" in html


def test_extrapolation_is_beyond_a_range_or_beyond_every_leverage():
    X = pd.DataFrame({"area": [10, 15, 18, 24, 30], "rooms": [3, 5, 5, 7, 8]})
    fit = ll.fit_linear(X, ll.data.houses().y.to_numpy())
    assert fit.extrapolation(X) == [""] * 5
    inside, hidden, beyond = fit.extrapolation([[20, 5.7], [29, 3], [31, 8]])
    assert (inside, beyond) == ("", "The data has area only from 10 to 30.")
    assert "combination" in hidden
    twins = ll.fit_linear(X.assign(rooms=X.area), range(5), ridge=1)
    assert [bool(why) for why in twins.extrapolation([[20, 20], [20, 21]])] == [False, True]
    dated = ll.fit_linear(odd["día"], odd.iloc[:, 0]).extrapolation({"día": "2025-01-01"})
    assert dated == ["The data has día only from 2024-01-01 to 2024-02-09."]


def test_few_rows_still_get_a_fit_and_say_why_there_is_no_score():
    table = ll.data.houses().table()
    analysis = ll.analyse(table, table.columns[1], table.columns[0])
    assert_allclose(analysis.fit.theta, [84.2270, 18.3388], atol=5e-5)
    assert "at least 8 rows" in words(analysis)


@pytest.mark.parametrize(
    ("table", "arguments", "cause"),
    [
        (survey, {"target": "Mass", "features": "sex"}, "Did you mean 'mass'"),
        (survey, {"target": "mass", "features": []}, "at least one feature"),
        (survey, {"target": "mass", "features": ["mass"]}, "cannot also be a feature"),
        (survey, {"target": "mass", "features": "sex", "new": {"age": 3}}, "no feature named"),
        (survey, {"target": "mass", "features": "sex", "new": {"sex": "m"}}, "new case has 'm'"),
        (survey, {"target": "mass", "features": "depth", "new": {"depth": "x"}}, "case has 'x'"),
        (
            survey,
            {"target": "mass", "features": "depth", "new": {"depth": None}},
            "a missing value in the new case. Correct it.$",
        ),
        (survey.assign(gap=np.nan), {"target": "mass", "features": "gap"}, "'gap': 344"),
        (
            survey.replace({"sex": {"male": "Yes", "female": "No"}}).fillna({"sex": "yes"}),
            {"target": "sex", "features": "mass"},
            r"both 'Yes' \(row 0\) and 'yes' \(row 8\)",
        ),
        (
            survey.assign(gap=survey.depth[:2]),
            {"target": "mass", "features": ["gap", "flipper"]},
            "342 of the 344 rows were left out.*Too few rows",
        ),
        (odd, {"target": "día", "features": "open"}, "numbers or labels"),
        (survey[:2], {"target": "sex", "features": "mass"}, "separat"),
        (
            survey.assign(ring=[f"r{i}" for i in range(344)]),
            {"target": "mass", "features": "ring"},
            "'ring'.*an ID",
        ),
    ],
)
def test_what_cannot_be_analysed_is_named(table, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        ll.analyse(table, **arguments)


def test_an_amount_is_never_told_to_pass_ridge():
    table = pd.DataFrame({"x": np.arange(20.0), "y": np.arange(20) % 7})
    table["twin"] = 2 * table.x
    with pytest.raises(ValueError, match=r"Drop one of them, or pass ridge=\.$"):
        ll.fit_linear(table[["x", "twin"]], table.y)
    with pytest.raises(ValueError, match=r"^1 of the 20 rows.*Drop one of them\.$") as refusal:
        ll.analyse(table.replace({"x": {3: np.nan}}), "y", ["x", "twin"])
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)
    table.loc[19, "twin"] = 0  # so only the rows that a score is fitted to are redundant
    assert ll.analyse(table, "y", ["x", "twin"], ordered=True).held_out.endswith("one of them.")


def test_codes_that_were_kept_as_text_are_categories():
    lines = (f"{i % 3 + 1:03},{i:03},{[10, 50, 10][i % 3] + i % 7 / 10}\n" for i in range(60))
    table = ll.read_table("".join(["store,ref,y\n", *lines]).encode())
    analysis = ll.analyse(table, "y", "store", new={"store": "002"})
    assert analysis.forecast.value == pytest.approx(table["y"][1::3].mean())
    run_its_code(analysis, table)
    with pytest.raises(ValueError, match="'ref' is text with 60 different values"):
        ll.analyse(table, "y", "ref")


def test_dates_overrule_the_order_of_the_rows():
    walk = np.random.default_rng(0).normal(size=(2, 120)).cumsum(axis=1)
    table = pd.DataFrame({"day": pd.date_range("2024", periods=120), "x": walk[0], "y": walk[1]})
    shuffled = table.sample(frac=1, random_state=1)
    analysis = ll.analyse(shuffled, "y", ["day", "x"], ordered=True)
    assert analysis.held_out == ll.analyse(table, "y", ["day", "x"], ordered=True).held_out
    assert "independence" in analysis.report.violations
    run_its_code(analysis, shuffled)
    assert "not in order of day" in ll.analyse(shuffled, "y", "x", ordered=True).notes[0]

    for newest_first in table[::-1].set_index("day"), table[::-1].astype({"day": "str"}):
        assert "in reverse" in ll.analyse(newest_first, "y", "x", ordered=True).notes[0]

    years = table.drop(columns="day").assign(Year=range(1900, 2020))
    backwards = ll.analyse(years[::-1], "y", "x", ordered=True)
    assert backwards.held_out == ll.analyse(years, "y", "x", ordered=True).held_out


def test_a_panel_is_tested_on_its_last_years():
    firms = sm.datasets.grunfeld.load_pandas().data
    analysis = ll.analyse(firms, "invest", ["value", "year"], ordered=True)
    early, late = (rows for _, rows in firms.groupby(firms["year"] >= 1950))
    misses = late["invest"] - early["invest"].mean()
    assert analysis.held_out.baseline == pytest.approx(np.sqrt(np.mean(misses**2)))
    assert "Several rows share each year" in analysis.notes[1]
    run_its_code(analysis, firms)


def test_a_stray_third_label_is_named():
    table = pd.DataFrame({"x": np.arange(100) % 7, "y": np.arange(100) % 2})
    assert not ll.analyse(table, "y", "x").notes
    table.loc[17, "y"] = 2
    assert "row 17 is 2" in ll.analyse(table, "y", "x").notes[0]
    table.loc[17, "y"] = 9
    assert "y is 9 in row 17" in ll.analyse(table, "y", "x").notes[0]
    assert ll.analyse(table, "y", "x").remedies[0].apply().fit.classes == (0, 1)
    with pytest.raises(ValueError, match="unknown: 1"):
        ll.analyse(table.assign(y=table["y"].map({0: "no", 1: "yes", 9: "unknown"})), "y", "x")


def test_a_score_on_few_of_one_label_says_so():
    table = pd.DataFrame({"x": np.arange(100) % 7, "y": np.arange(100) % 20 == 0})
    assert "had the rarer label" in " ".join(repr(ll.analyse(table, "y", "x")).split())


def test_an_effect_is_given_for_a_step_that_the_feature_can_take():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"share": rng.uniform(0, 0.3, 300), "income": rng.normal(5e4, 2e4, 300)})
    assert (
        ll.fit_linear(X, 200 * X["share"])
        .explain()
        .startswith("A rise of 0.01 in share goes with 2 ")
    )
    fit = ll.fit_logistic(X, X["income"] + rng.normal(0, 3e4, 300) > 5e4)
    assert f"10,000 in income goes with {np.exp(1e4 * fit.theta[2]):.4g} " in fit.explain("income")


@pytest.mark.parametrize(("levels", "drawn"), [(9, 9), (20, 20), (30, 20)])
def test_every_level_in_an_effect_plot_is_named(levels, drawn):
    codes = np.repeat(np.arange(levels), 3 + np.arange(levels))
    table = pd.DataFrame({"shop": [f"shop {code:02}" for code in codes], "y": codes})
    (ax,) = draw_effects([*ll.analyse(table, "y", "shop").effects.values()])
    kept = range(levels - drawn, levels)
    assert [label.get_text() for label in ax.get_xticklabels()] == [f"shop {k:02}" for k in kept]
    assert_allclose(ax.lines[0].get_xydata(), np.c_[ax.get_xticks(), kept], atol=1e-9)
    assert ("20 commonest of 30" in ax.get_xlabel()) == (levels > drawn)


def test_dates_that_are_out_of_order_and_unused_are_pointed_out():
    rng = np.random.default_rng(0)
    weeks = np.tile(pd.date_range("2025-01-06", periods=20, freq="7D"), 3)  # shop by shop
    table = pd.DataFrame({"week": weeks, "x": rng.normal(size=60), "y": rng.normal(size=60)})
    advice = "sort the table by week"
    assert advice in words(ll.analyse(table, "y", ["x"]))
    assert advice not in words(ll.analyse(table, "y", ["x"], ordered=False))
    followed_advice = words(ll.analyse(table.sort_values("week"), "y", ["x"]))
    assert "is tested on the latest" in followed_advice
    assert advice not in followed_advice


def test_its_code_never_names_another_table(monkeypatch):
    shell = SimpleNamespace(user_ns={"table": ll.data.grunfeld(), "survey": survey})
    monkeypatch.setattr("IPython.get_ipython", lambda: shell)
    named = ll.analyse(survey, "mass", ["flipper"]).revise(errors="robust")
    assert re.search(r"analyse\(\s*survey,", named.code)
    assert "survey," in named._repr_mimebundle_()[0]["text/html"]
    assert "put_your_table_here" in ll.analyse(survey[:99], "mass", ["flipper"]).code
