"""Models that know their terms: from a formula, or from columns made by hand."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.metrics import root_mean_squared_error

import lessonlib as ll
from tests.support.analyses import real, run_its_code, words

rng = np.random.default_rng(0)
homes = pd.DataFrame(
    {
        "area": rng.uniform(30, 150, 160).round(1),
        "age": rng.uniform(1, 60, 160).round(1),
        "district": rng.choice(["Dock", "New", "Old"], 160),
        "rooms": rng.integers(1, 5, 160),
    }
)
homes["price"] = np.exp(4 + homes.area / 80 - homes.age / 200 + rng.normal(0, 0.15, 160))
CASE = {"area": 131.0, "age": 12.0, "district": "Old", "rooms": 3}


def case_for(analysis):
    return analysis.at({name: CASE[name] for name in analysis.effects})


@pytest.mark.parametrize(
    ("formula", "back"),
    [
        ("price ~ area + I(area**2) + district", None),
        ("price ~ area * district + np.log(age)", None),
        ("price ~ bs(area, df=5) + C(rooms)", None),
        ("price ~ I(center(area)**2) + area:age", None),
        ("price ~ 0 + district + I(area / rooms)", None),
        ("np.log(price) ~ area + age", np.exp),
        ("np.log10(price + 1) ~ area", lambda z: 10**z - 1),
        ("np.sqrt(price) ~ area", np.square),
        ("I(1000 / price) ~ bs(area, df=4) + age", lambda z: 1000 / z),
    ],
)
def test_forecasts_and_scores_agree_with_statsmodels_in_own_units(formula, back):
    back = back or np.asarray
    analysis = case_for(ll.analyse(homes, formula=formula))
    theirs = smf.ols(formula, homes).fit().get_prediction(pd.DataFrame([CASE]))
    assert analysis.forecast.value == pytest.approx(back(theirs.predicted_mean[0]))
    ends = theirs.conf_int(obs=True)[0]
    assert_allclose(analysis.forecast[1:3], np.sort(back(ends)))
    assert ("median" in words(analysis)) == (not formula.startswith("price"))
    if "bs(" not in formula:  # which statsmodels will not extend beyond the training rows
        shuffled = homes.sample(frac=1, random_state=0)
        guesses = back(smf.ols(formula, shuffled[:120]).fit().predict(shuffled[120:]))
        expected = root_mean_squared_error(shuffled.price[120:], guesses)
        assert analysis.held_out.error == pytest.approx(expected)
    run_its_code(analysis, homes)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("price ~ area + area^2", r"\^ is not a power"),
        ("price ~ I(area^2)", r"\^ is not a power"),
        ("price ~ area + area**2", r"\*\* is not a power"),
        ("price ~ area * area", "times itself"),
        ("price ~ area / rooms", "not division"),
        ("price ~ area - age", "'age' would not be used"),
        ("price ~ I((area - area.mean())**2)", r"center\(x\)"),
        ("price ~ I((`area` - `area`.mean())**2)", r"center\(x\)"),
        ("price ~ I(area - np.mean(area))", "afresh"),
        ("price ~ I(area - area[0])", "one row at a time"),
        ("price ~ log(rooms - 1)", r"log\(rooms - 1\) has no finite value where rooms is 1"),
        ("price ~ log(age - 30)", "no finite value where age is"),
        ("log(rooms - 1) ~ area", "cannot be used where rooms is 1"),
        ("I((price - 150)**2) ~ area", "cannot be used where price is"),
        ("sin(price) ~ area", "turned back"),
        ("I(price / area) ~ age", "one column"),
        ("price ~ Area", "Did you mean 'area'"),
        ("price ~ ln(area)", r"no ln\(\)"),
        ("price ~ I(district * 2)", "arithmetic on a category"),
        ("price ~ area + (1 | district)", "groups="),
        ("price ~ area +", "cannot be read"),
        ("price = area", "one ~"),
        ("price ~ log(price)", "cannot also be a feature"),
    ],
)
def test_a_formula_that_would_mislead_is_refused(formula, cause):
    with pytest.raises(ValueError, match=cause):
        ll.analyse(homes, formula=formula)


def test_new_cases_that_formulaic_would_misread():
    analysis = ll.analyse(homes, formula="price ~ bs(area, df=4) + log(age) + district + C(rooms)")
    assert "area only from" in analysis.at({"area": 200}).forecast.extrapolation
    for new, cause in [
        ({"district": "Hill"}, "one of"),
        ({"rooms": 9}, "one of"),
        ({"age": 0}, "log"),
    ]:
        with pytest.raises(ValueError, match=cause):
            analysis.at(new)


def test_powers_of_large_integers_do_not_wrap_round():
    table = pd.DataFrame({"n": np.arange(1, 41) * 10_000})
    table["y"] = (table.n / 1e5) ** 4 + rng.normal(0, 1e-3, 40)
    assert ll.analyse(table, formula="y ~ I(n**4)").fit.theta[1] == pytest.approx(1e-20, 1e-4, 0)


def test_a_dot_is_every_other_column():
    assert ll.analyse(homes, formula="price ~ . - age").formula == "price ~ area + district + rooms"


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.text(min_size=1, max_size=12) | st.sampled_from(["log", "C", "_2_", "a`b", "1/0", "a\nb"])
)
def test_any_heading_is_only_a_name(heading):
    table = homes.rename(columns={"area": heading})[[heading, "price"]]
    name = "`" + heading.replace("`", "``") + "`"
    analysis = ll.analyse(table, formula=f"price ~ {name} + I({name}**2)")
    assert_allclose(analysis.fit.theta[::-1], np.polyfit(homes.area, homes.price, 2))
    assert ll.analyse(table, formula=analysis.formula).fit.terms == analysis.fit.terms


def test_an_effect_allows_for_all_of_its_terms():
    analysis = ll.analyse(homes, formula="price ~ area + I(area**2) + age * district")
    theirs = smf.ols(analysis.formula, homes).fit()
    base = {"age": homes.age.mean(), "district": homes.district.mode()[0]}
    area = analysis.effects["area"]
    band = theirs.get_prediction(pd.DataFrame({"area": area.grid, **base}))
    assert_allclose(area.curve()[0], band.predicted_mean)
    assert_allclose(area.curve()[1], band.conf_int())
    without = smf.ols("price ~ area + I(area**2) + age", homes).fit()
    test = analysis.effects["district"].test
    assert_allclose([test.statistic, test.p_value, test.df], theirs.compare_f_test(without))
    slope = theirs.params["age"] + theirs.params["age:district[T.Old]"]
    assert f"{abs(slope):.4g} less price where district is Old" in analysis.fit.explain("age")


def test_effects_on_a_log_are_percentages():
    fit = ll.analyse(homes, formula="log10(price) ~ log(area) + age").fit
    assert f"10% in area goes with {100 * (1.1 ** (fit.theta[1] * np.log(10)) - 1):.3g}% more" in (
        fit.explain("area")
    )
    assert f"{100 * (1 - 10 ** fit.theta[2]):.3g}% less price" in fit.explain("age")


BY_HAND = {
    "centred square": lambda t: (t.area - 88.3) ** 2,
    "rounded log": lambda t: np.log(t.area).round(3),
    "shifted root": lambda t: np.sqrt(t.area + 5),
    "product": lambda t: t.area * t.age,
    "rounded ratio": lambda t: (t.age / t.area**2 * 1e4).round(1),
    "log times another": lambda t: np.log(t.area) * t.age,
    "product of three": lambda t: t.area * t.age * t.rooms,
    "distance": lambda t: np.hypot(t.area, t.age),
    "one level's slope": lambda t: t.area * (t.district == "Dock"),
    "step": lambda t: 1 * (t.area > 100),
    "hinge": lambda t: np.maximum(t.area - 100, 0),
    "wave": lambda t: np.sin(t.area / 15),
    "bands": lambda t: pd.cut(t.area, [0, 60, 100, 200], labels=["small", "middling", "large"]),
}


@pytest.mark.parametrize("made", BY_HAND.values(), ids=BY_HAND)
@pytest.mark.parametrize("is_first", [False, True])
def test_a_hand_made_column_is_remade_for_a_forecast(made, is_first):
    table = homes.assign(extra=made)
    features = ["extra", *CASE] if is_first else [*CASE, "extra"]
    analysis, row = ll.analyse(table, "price", features), pd.DataFrame([CASE]).assign(extra=made)
    expected = smf.ols(f"price ~ {' + '.join(features)}", table).fit().predict(row)[0]
    assert analysis.at(CASE).forecast.value == pytest.approx(expected, 2e-3)
    assert "held fixed" not in analysis.fit.explain("extra")
    typical = pd.DataFrame([analysis.new])
    assert typical.extra[0] == pytest.approx(made(typical)[0], abs=0.06)


def test_a_hand_made_column_cannot_be_given_a_value_that_it_would_not_have():
    analysis = ll.analyse(homes.assign(sq=homes.area**2), "price", ["area", "sq"])
    given = analysis.at({"area": 100, "sq": 10_000})
    assert given.at({"area": 120}).forecast == pytest.approx(analysis.at({"area": 120}).forecast)
    with pytest.raises(ValueError, match=r"'sq' follows from 'area'.* 14,400.*formula="):
        analysis.at({"area": 120, "sq": 10_000})
    assert not analysis.report.collinear

    traced = ll.analyse(homes.assign(wave=np.sin(homes.area / 15)), "price", ["area", "wave"])
    with pytest.raises(ValueError, match="does not show"):
        traced.at({"area": 170})
    assert "wave follows from area" in traced.at({"area": 60, "wave": 1}).forecast.extrapolation


@pytest.mark.parametrize("load", [ll.data.longley, ll.data.diabetes, ll.data.breast_cancer])
def test_columns_that_are_only_alike_are_not_taken_for_hand_made(load):
    features, target = load()
    assert (
        list(ll.analyse(features.assign(y=target), "y", list(features)[:12]).effects)
        == list(features)[:12]
    )


def test_the_figures_for_advertising():
    ads, case = real("Advertising"), {"TV": 200, "Radio": 30}
    by_formula = ll.analyse(ads, formula="Sales ~ TV * Radio + log(TV)", new=case)
    table = ads.assign(both=ads.TV * ads.Radio, logged=np.log(ads.TV))
    by_hand = ll.analyse(table, "Sales", ["TV", "Radio", "both", "logged"], new=case)
    for analysis in by_formula, by_hand:
        assert_allclose(analysis.forecast[:3], [18.1358, 17.534, 18.738], atol=5e-4)
    product = ll.analyse(ads, formula="Sales ~ TV * Radio")
    assert "0.04438 more Sales where Radio is 23.3 (its mean)" in words(product)


def test_the_figures_for_auto_and_credit():
    cars, case = real("Auto"), {"horsepower": 130}
    curve = ll.analyse(cars, formula="mpg ~ horsepower + I(horsepower**2)", new=case)
    assert curve.forecast.value == pytest.approx(17.0915, abs=5e-5)
    assert curve.effects["horsepower"].changes([99.5, 100.5]) == pytest.approx(-0.2201, abs=5e-5)
    logs = ll.analyse(cars, formula="log(mpg) ~ log(horsepower)", new=case)
    assert_allclose(logs.forecast[:3], [17.513, 12.301, 24.933], atol=5e-4)
    joint = ll.analyse(real("Credit"), "Balance", "Ethnicity").effects["Ethnicity"].test
    assert joint.p_value == pytest.approx(0.957, abs=5e-4)
