"""Ordinary inputs that libraries get wrong. The right values come from 100-digit arithmetic."""

import datetime as dt
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lessonlib as ll
from tests.support import nist
from tests.support.oracles import exact_least_squares

x5, y5 = [1, 2, 3, 4, 5], [2.1, 3.9, 6.2, 7.8, 10.1]
labels = [0, 0, 1, 0, 1, 0, 1, 1]
years = np.arange(2000, 2010, dtype=np.float32)
a = [2.1e6, 5.4e6, 3.3e6, 8.0e6, 6.2e6, 4.5e6, 7.1e6, 1.2e6]
b = [0.12, 0.31, 0.45, 0.08, 0.27, 0.39, 0.18, 0.22]


def logistic_descent(X, y):
    return ll.gradient_descent(X, y, model="logistic")


LINEAR = [ll.fit_linear, ll.gradient_descent]
LOGISTIC = [ll.fit_logistic, logistic_descent]


@pytest.mark.skipif(not nist.FOLDER.is_dir(), reason="NIST's files are not beside the checkout")
@pytest.mark.parametrize("name", nist.NAMES)
def test_seven_digits_on_nists_problems_in_any_row_order(name):
    assert np.min([nist.correct_digits(name, seed) for seed in (None, *range(20))]) >= 7


@given(st.integers(0, 1000), st.integers(1, 8), st.sampled_from([0, 1e-6, 1, 1e4]), st.booleans())
def test_hard_polynomials_match_exact_arithmetic(seed, degree, noise, intercept):
    rng = np.random.default_rng(seed)
    features = ll.maths.powers(rng.uniform(3, 9, 30), degree)
    y = features.sum(axis=1) + intercept + noise * rng.normal(size=30)
    expected = exact_least_squares(ll.maths.design_matrix(features) if intercept else features, y)
    assert_allclose(ll.fit_linear(features, y, intercept=intercept).theta, expected, rtol=1e-7)


def test_many_blocks_of_ill_conditioned_rows_give_what_one_does():
    features, y = ll.data.longley()
    repeated = ll.fit_linear(np.repeat(features, 2000, axis=0), np.repeat(y.to_numpy(), 2000))
    assert_allclose(repeated.theta, exact_least_squares(ll.maths.design_matrix(features), y), 1e-9)


def test_large_offset():
    fit = ll.fit_linear(1.7e9 + 60 * np.arange(6), [20.1, 20.9, 22.2, 22.8, 24.1, 25.0])
    assert_allclose([*fit.theta, fit.r_squared], [-28090456.15, 0.01652380952, 0.9938152555], 1e-9)


@pytest.mark.parametrize("unit", [1, 1e-40, 1e40])
def test_mixed_scales(unit):
    y = [14.2, 36.1, 48.5, 16.3, 33.0, 43.4, 25.3, 23.0]
    fit = ll.fit_linear({"a": np.multiply(a, unit), "b": b}, y)
    assert_allclose(fit.theta, [0.02073878183, 1.021866274e-6 / unit, 99.50868544], rtol=1e-9)


@pytest.mark.parametrize(
    "features", [np.column_stack([years, years**2]), ll.maths.powers(years.astype(np.int16), 2)]
)
def test_narrow_types(features):
    fit = ll.fit_linear(features, np.int8([9, 5, 2, 1, 0, 1, 2, 6, 10, 15]))
    assert_allclose(fit.theta, [2327252.912, -2322.712879, 0.5795454545], rtol=1e-9)


def test_hidden_penalty():
    fit = ll.fit_logistic(np.arange(1, 9) / 100, labels)
    assert_allclose(
        [*fit.theta, *fit.stderr], [-2.673379621, 59.40843602, 2.120728033, 43.22415796], 1e-8
    )


def test_offset_logistic():
    fit = ll.fit_logistic(1.7e9 + 86400 * np.arange(8), labels)
    assert_allclose(fit.theta, [-11691.23916, 6.875976391e-6], rtol=1e-9)


def test_constant_y():
    fit = ll.fit_linear(range(7), [0.1] * 7)
    assert list(fit.theta) == [0.1, 0]
    assert np.isnan(fit.r_squared)
    assert "undefined, as y is constant" in repr(fit)
    assert "nan" not in repr(fit)


def test_dropping_the_missing_row_as_advised():
    table = pd.DataFrame({"x": x5, "y": [2.1, 3.9, np.nan, 8.2, 9.9]}).dropna()
    assert_allclose(ll.fit_linear(table.x, table.y).theta, [0.055, 1.99])


@pytest.mark.parametrize(
    "form",
    [
        list,
        tuple,
        np.array,
        pd.Series,
        pd.DataFrame,
        np.vstack,
        pd.array,
        pd.Index,
        lambda v: [Fraction(str(x)) for x in v],
        lambda v: [str(x) for x in v],
    ],
)
def test_any_container_will_do(form):
    fit = ll.fit_linear(form(x5), form(y5))
    assert_allclose([*fit.theta, fit.rmse**2], [0.05, 1.99, 0.0214])
    assert fit.residuals.shape == (5,)
    assert_allclose(ll.gradient_descent(form(x5), form(y5), 0.05, 2000).theta, fit.theta, rtol=1e-6)


@pytest.mark.parametrize("function", LINEAR + LOGISTIC)
def test_pandas_rows_pair_by_label(function):
    table, y = pd.DataFrame({"b": b}), pd.Series(labels)
    assert_allclose(function(table.sort_values("b"), y).theta, function(table, y).theta)


def test_weights_pair_by_label_and_new_columns_by_name():
    table = pd.DataFrame({"a": x5, "b": [3, 1, 4, 1, 5]})
    y, weights = pd.Series(y5), pd.Series([1, 2, 3, 4, 5])
    expected = ll.fit_linear(table, y, weights=weights)
    fit = ll.fit_linear(table.sort_values("b"), y, weights=weights[::-1])
    assert_allclose(fit.theta, expected.theta)
    assert_allclose(fit.predict(table[["b", "a"]].assign(note=None)), expected.fitted)
    assert_allclose(
        fit.prediction_interval(table, weights=weights[::-1]),
        expected.prediction_interval(table, weights=weights),
    )
    for one_row in ({"b": 3, "a": 1}, table.iloc[0][::-1], [1, 3]):
        assert_allclose(fit.predict(one_row), expected.fitted[:1])
    with pytest.raises(ValueError, match="'b'"):
        fit.predict(table.rename(columns={"b": "c"}))


@pytest.mark.parametrize("dtype", ["str", "object", "category"])
def test_categories_become_named_indicators_the_same_way_in_predict(dtype):
    penguins = ll.data.penguins()
    table, depth = (
        penguins[["species", "bill length (mm)"]].astype({"species": dtype}),
        penguins["bill depth (mm)"],
    )
    fit = ll.fit_linear(table, depth)
    assert fit.terms == ("intercept", "species = Chinstrap", "species = Gentoo", "bill length (mm)")
    by_hand = pd.get_dummies(table, drop_first=True).iloc[:, [1, 2, 0]]
    assert_allclose(fit.theta, ll.fit_linear(by_hand, depth).theta)
    gentoos = penguins[penguins.species == "Gentoo"]
    assert_allclose(fit.predict(gentoos), fit.fitted[gentoos.index])
    assert_allclose(ll.fit_linear(table, depth, intercept=False).fitted, fit.fitted)
    assert fit.explain("species = Gentoo").startswith(
        "Having species = Gentoo, as against Adelie, goes with 5.106 less"
    )
    with pytest.raises(ValueError, match="the new case has 'Emperor'"):
        fit.predict({"species": "Emperor", "bill length (mm)": 50})


days = pd.date_range("2024-01-01", periods=5)


@pytest.mark.parametrize(
    "dates",
    [
        days,
        days.as_unit("s"),
        days.as_unit("ns").to_numpy(),
        list(days.date),
        days.tz_localize("UTC").tz_convert("Asia/Tokyo"),
        days.to_period(),
    ],
    ids=["index", "seconds", "numpy", "date objects", "time zone", "periods"],
)
def test_dates_count_days(dates):
    fit = ll.fit_linear(dates, y5)
    assert fit.terms[1].endswith("(days)")
    assert fit.theta[1] == pytest.approx(1.99)
    for new in ([dt.date(2024, 1, 6)], ["2024-01-06"], pd.Timestamp("2024-01-06")):
        assert_allclose(fit.predict(new), [11.99])
    with pytest.raises(ValueError, match="must hold dates"):
        fit.predict([6])


def test_a_series_is_one_row_or_one_named_column():
    table = pd.DataFrame({"age": [3, 1, 4, 1, 5], "area": x5, "kind": "flat"})
    one, two = (ll.fit_linear(table[names], y5) for names in (["area"], ["area", "age"]))
    assert_allclose(one.predict(table.iloc[0]), one.fitted[:1])
    assert_allclose(two.predict(table.to_dict("records")), two.fitted)
    with pytest.raises(ValueError, match="'area'"):
        one.predict(table.age)
    with pytest.raises(ValueError, match="'age'"):
        two.predict(table.area[:2])


def test_advice_leads_somewhere():
    with pytest.raises(ValueError, match="use logistic regression"):
        ll.fit_linear(x5, list("ababa"))
    with pytest.raises(ValueError, match="VIFs are infinite"):
        _ = ll.fit_linear(np.c_[x5, x5], y5, ridge=1).vif
    with pytest.raises(ValueError, match=r"such as 'x'\. Standardise"):
        ll.fit_logistic([0] * 6 + [1e9] * 3, [0, 1, 0, 1, 0, 0, 1, 1, 1], ridge=1)
    with pytest.raises(ValueError, match="must hold dates"):
        ll.fit_linear(days, y5).predict(days - days[0])


def test_durations_count_days():
    assert ll.fit_linear(days - days[0], y5).theta[1] == pytest.approx(1.99)


zero_one = [0, 1, 0, 1, 1]
BAD_DATA = [
    (x5, [0, 1, np.nan, 0, 1], "'y' has a missing value in row 2.*dropna"),
    (x5, [0, 1, np.inf, 0, 1], "'y' has an infinite value in row 2"),
    ([1, 2, None, 4, 5], zero_one, "'x' has a missing value in row 2"),
    (np.ma.masked_equal(x5, 3), zero_one, "missing value in row 2"),
    (pd.Series([1, 2, None, 4, 5], dtype="Int64"), zero_one, "missing value in row 2"),
    (["a", "b", np.nan, "a", "b"], zero_one, "missing value in row 2"),
    (pd.Series(days).where(days.day != 3), zero_one, "missing value in row 2"),
    ([1, 2, 3, np.inf, 5], zero_one, "infinite value in row 3"),
    ([], [], "X is empty"),
    (x5, zero_one[:4], "5 rows but y has 4"),
    (x5, np.ones((5, 2)), "one column"),
    ([[1, 2], [3]], [0, 1], "different lengths"),
    (np.ones((5, 1, 1)), zero_one, "3 dimensions"),
    (np.multiply(x5, 1j), zero_one, "must hold numbers"),
    (
        pd.Series([1, 2, "n/a", 4, 5], name="size"),
        zero_one,
        "'size' must hold numbers, but row 2 is 'n/a'",
    ),
    ({"id": [f"A{i}" for i in range(40)]}, zero_one * 8, "'id' is text with 40 different values"),
    *(
        (text * 2 + text[:1], zero_one, "written as text")
        for text in (["$10", "$1,500"], ["5%", "7%"], ["2020-01-01", "2020-02-01"])
    ),
    (["red", "Red ", "blue", "red", "blue"], zero_one, "both 'red' .* and 'Red '"),
    (
        pd.DataFrame(np.eye(5)[:, :2], columns=["a", "a"]),
        zero_one,
        "more than one column named 'a'",
    ),
    (pd.Series(x5), pd.Series(zero_one, index=range(1, 6)), "row labels of X and y differ"),
    ({"c": [0.1] * 5}, zero_one, "'c' is constant"),
    ({"c": ["same"] * 5}, zero_one, "'c' is constant"),
]


@pytest.mark.parametrize("function", [*LINEAR, *LOGISTIC, ll.explore.learning_rate])
@pytest.mark.parametrize(("features", "y", "cause"), BAD_DATA)
def test_bad_data_names_its_cause(function, features, y, cause):
    with pytest.raises(ValueError, match=cause):
        function(features, y)


g = np.array([0, 0, 0, 1, 1, 1, 0, 1])


@pytest.mark.parametrize("function", LINEAR + LOGISTIC)
@pytest.mark.parametrize(
    ("features", "cause"),
    [
        ({"g": g, "b": b, "h": 1 - g}, r"\['g', 'h'\] are redundant.*Drop one.*ridge"),
        ({"a": a, "b": b, "sum": np.add(a, b)}, r"\['a', 'b', 'sum'\] are redundant"),
        ({"b": b, "shifted": 1e6 + np.multiply(b, 0.1)}, "redundant"),
        ({"colour": np.where(g, "red", "blue"), "g": g}, r"\['colour = red', 'g'\]"),
        (ll.maths.design_matrix(b), "'x1' is constant"),
        (np.eye(8), "Too few rows"),
        (np.multiply(b, 1e200), "too extreme"),
    ],
)
def test_a_problem_with_no_single_answer_names_its_cause(function, features, cause):
    with pytest.raises(ValueError, match=cause):
        function(features, labels)


@given(st.integers(0, 1000), st.sampled_from([20, 3000]))
def test_any_exact_mixture_is_found_among_other_columns(seed, rows):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        (rng.normal(size=(rows, 5)) + 10) * rng.lognormal(0, 3, 5), columns=list("abcde")
    )
    table.insert(int(rng.integers(6)), "mix", table.b * rng.normal() + table.d / 3 + 7)
    with pytest.raises(ValueError, match="redundant") as caught:
        ll.fit_linear(table, rng.normal(size=rows))
    assert all(f"'{name}'" in str(caught.value) for name in ("b", "d", "mix"))


@pytest.mark.parametrize("function", LOGISTIC)
@pytest.mark.parametrize(
    ("features", "y", "culprit"),
    [
        ({"x": range(1, 7)}, [0, 0, 0, 1, 1, 1], "'x'"),
        ({"x": [0] * 6 + [1] * 3}, [0, 1, 0, 1, 0, 0, 1, 1, 1], "'x'"),
        ({"b": b, "x": 1.7e9 + np.array([1, 2, 5, 3, 6, 4, 4, 7])}, labels, "'x'"),
        (
            {"u": [0, 1, 2, 3, 1, 2, 3, 4], "v": [1, 2, 3, 4, 0, 1, 2, 3]},
            [0] * 4 + [1] * 4,
            r"a mixture of \['u', 'v'\]",
        ),
        ({"kind": list("aabbbccc")}, [1, 1, 0, 1, 0, 1, 0, 1], "a mixture of .*kind = b"),
        (*ll.data.breast_cancer(), "a mixture"),
    ],
    ids=["complete", "partial", "offset and tied", "two columns", "baseline", "breast cancer"],
)
def test_separation(function, features, y, culprit):
    with pytest.raises(ValueError, match=rf"(?s)no finite estimate.*penalty.*by {culprit}"):
        function(features, y)
    assert np.isfinite(ll.fit_logistic(features, y, ridge=1).theta).all()
