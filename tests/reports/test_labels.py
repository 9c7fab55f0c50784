"""Analyses of a target with several labels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn import metrics
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import lessonlib as ll
from lessonlib.reports.effect_plots import draw_effects
from tests.support.analyses import run_its_code, words

penguins = ll.data.penguins().set_axis(["species", "length", "depth", "flipper", "mass"], axis=1)
FEATURES = ["length", "flipper"]


def labelled(counts):
    """Labels in a shuffled order, and features that say nothing of them."""
    rng = np.random.default_rng(0)
    y = rng.permutation(np.repeat(np.array([*counts], object), [*counts.values()]))
    return pd.DataFrame({"x": rng.normal(size=len(y)), "z": rng.normal(size=len(y)), "y": y})


def by_statsmodels(table, features):
    return sm.MNLogit(table.species, sm.add_constant(table[features])).fit(disp=False)


def test_the_penguins_fit_and_forecast():
    analysis = ll.analyse(penguins, "species", FEATURES, new={"length": 45, "flipper": 200})
    assert analysis.fit.log_loss == pytest.approx(0.11422, abs=5e-6)
    assert analysis.classification.confusion_matrix.trace() == 328
    assert np.sum(analysis.fit.predict(penguins) == penguins.species) == 328
    theirs, forecast = by_statsmodels(penguins, FEATURES), analysis.forecast
    expected = dict(zip(analysis.fit.classes, theirs.predict([1, 45, 200])[0], strict=True))
    assert forecast.probabilities == pytest.approx(expected)
    assert (forecast.label, forecast.value) == ("Chinstrap", forecast.probabilities["Chinstrap"])
    assert forecast.low < forecast.value < forecast.high
    assert "is Chinstrap. Even so, it is more likely to be one of the others" in words(analysis)
    assert analysis.at({"length": 90}).forecast.extrapolation
    slopes, covariance = theirs.params.loc["length"], theirs.cov_params().iloc[1::3, 1::3]
    wald = slopes @ np.linalg.solve(covariance, slopes)
    assert analysis.effects["length"].test[1:3] == pytest.approx((wald, 2))
    run_its_code(analysis, penguins)


def test_the_held_out_score_agrees_with_scikit_learn():
    shuffled = penguins.sample(frac=1, random_state=0)
    train, test = shuffled[:256], shuffled[256:]
    P = by_statsmodels(train, FEATURES).predict(sm.add_constant(test[FEATURES])).to_numpy()
    shares = train.species.value_counts(normalize=True).sort_index()
    guesses, analysis = shares.index[P.argmax(axis=1)], ll.analyse(penguins, "species", FEATURES)
    score = analysis.held_out
    assert score.error == pytest.approx(metrics.log_loss(test.species, P))
    assert score.baseline == pytest.approx(metrics.log_loss(test.species, [shares] * len(test)))
    assert score.accuracy == metrics.accuracy_score(test.species, guesses)
    assert score.baseline_accuracy == np.mean(test.species == shares.idxmax())
    sorting = score.classification
    assert_array_equal(sorting.confusion_matrix, metrics.confusion_matrix(test.species, guesses))
    expected = metrics.precision_recall_fscore_support(test.species, guesses, average=None)[:2]
    assert_allclose([sorting.precision, sorting.recall], expected)
    assert "really Chinstrap 2 17 2 81%" in words(analysis)


def test_the_report_says_which_checks_were_not_made():
    analysis = ll.analyse(penguins, "species", FEATURES)
    statuses = [verdict.status for verdict in analysis.report.verdicts.values()]
    assert statuses == ["not judged", *["does not apply"] * 3]
    assert "nothing to mend" not in words(analysis)
    assert [ax.get_title() for ax in analysis.report.figure().axes] == [*analysis.fit.classes]


def test_the_picture_has_a_curve_for_each_label():
    analysis = ll.analyse(penguins, "species", FEATURES)
    ax = draw_effects([*analysis.effects.values()])[0]
    for k, line in enumerate(ax.lines[:3]):
        rows = {"length": line.get_xdata(), "flipper": [penguins.flipper.mean()] * 101}
        assert_allclose(line.get_ydata(), analysis.fit.predict_proba(rows)[:, k])
    assert [text.get_text() for text in ax.figure.legends[0].texts] == [*analysis.fit.classes]


def iris():
    source = load_iris(as_frame=True)
    return source.data.assign(species=source.target_names[source.target])


@pytest.mark.parametrize(
    "table", [penguins, iris(), penguins[penguins.species != "Chinstrap"]], ids=["3", "iris", "2"]
)
def test_separated_labels_are_refused_and_a_penalty_is_the_way_on(table):
    with pytest.raises(ValueError, match=r"separated.*pass ridge=1"):
        ll.analyse(table, formula="species ~ .")
    analysis, X = ll.analyse(table, formula="species ~ .", ridge=1), table.drop(columns="species")
    theirs = make_pipeline(StandardScaler(), LogisticRegression(alpha=2, tol=1e-10))
    P = theirs.fit(X, table.species).predict_proba(X)
    assert_allclose(analysis.fit.predict_proba(X), P if P.shape[1] > 2 else P[:, 1], atol=1e-5)
    assert analysis.held_out.accuracy > 0.9
    assert np.isnan(analysis.forecast.low)
    assert "no intervals or p-values" in analysis._repr_mimebundle_()[0]["text/html"]
    assert "nan" not in words(analysis)
    run_its_code(analysis, table)


def test_a_level_that_lacks_a_label_is_named():
    with pytest.raises(ValueError, match=r"'island = Torgersen', .* the label is 'Adelie'"):
        ll.analyse(ll.data.penguin_survey(), "species", "island")


def test_a_penalty_is_a_remedy_when_only_the_score_needs_it():
    table = pd.DataFrame(
        {"x": [*range(30), *[5, 15, 25] * 3], "y": [*"a" * 10, *"b" * 10, *"c" * 10, *"bcacabbca"]}
    )
    analysis = ll.analyse(table, "y", "x", ordered=True)
    assert "separated" in analysis.held_out
    assert analysis.remedies[-1].apply().held_out.tested == 10


@pytest.mark.parametrize(
    ("counts", "cause"),
    [
        ({"yes": 50, "no": 50, "Yes": 30}, "both '[Yy]es' .* and '[Yy]es'"),
        ({"yes": 50, "no": 50, "no ": 30}, r"'no ?' \(row \d+\). Use one spelling"),
        ({"yes": 50, "no": 50, "yse": 8}, "'yse' may be a slip"),
        ({"yes": 50, "no": 50, "y": 40, "n": 30}, "'y' and 'n' may be slips"),
        ({"male": 50, "female": 50, "f": 6}, "'f' may be a slip"),
        ({"yes": 500, "no": 500, "unknown": 12}, r"missing=\{'y': \['unknown'\]\}"),
        ({"red": 50, "green": 50, "blue": 50, "grene": 4}, "'grene' may be a slip"),
        ({"red": 50, "green": 50, "blue": 50, "pink": 2}, r"pink: 2.*formula='C\(y\) ~ x'"),
        ({"1": 50, "2": 50, "3+": 50}, "mixes numbers and words, and '3\\+'"),
        ({str(k / 7): 1 for k in range(99)} | {"n/a": 1}, r"\['n/a'\]\}\.$"),
        ({"$10": 30, "$20": 30, "$35": 30}, "numbers or dates written as text"),
        ({f"id{k}": 1 for k in range(500)}, "500 different values.*at most 20 labels"),
    ],
)
def test_a_doubtful_target_is_asked_about(counts, cause):
    with pytest.raises(ValueError, match=cause):
        ll.analyse(labelled(counts), "y", "x")


@pytest.mark.parametrize(
    "counts",
    [
        {"yes": 50, "no": 50, "maybe": 10},
        {"class 1": 100, "class 2": 100, "class 3": 10},
        {"agree": 100, "disagree": 15, "strongly agree": 15, "neither": 40},
        {"A": 80, "B": 20, "AB": 8, "O": 90},
    ],
)
def test_ordinary_labels_are_not_asked_about(counts):
    assert {*ll.analyse(labelled(counts), "y", "x").fit.classes} == {*counts}


def test_each_answer_to_the_question_works():
    table = labelled({"yes": 50, "no": 50, "yse": 4})
    assert ll.analyse(table, "y", "x", missing={"y": ["yse"]}).fit.classes == ("no", "yes")
    assert ll.analyse(table, "y", "x", positive="no").fit.classes == ("anything else", "no")
    for kept in (
        ll.analyse(table, formula="C(y) ~ x"),
        ll.analyse(table.astype({"y": "category"}), "y", "x"),
    ):
        assert kept.fit.classes == ("no", "yes", "yse")
        assert "Fewer than 5 rows have yse" in words(kept)


@pytest.mark.parametrize("kind", [int, float, str])
def test_whole_numbers_are_labels_only_when_asked(kind):
    codes = penguins.assign(species=pd.factorize(penguins.species)[0].astype(kind))
    amounts = ll.analyse(codes, "species", FEATURES)
    assert "formula='C(species) ~ length + flipper'" in amounts.notes[0]
    remedy = next(each for each in amounts.remedies if "as a label" in each.description)
    assert remedy.apply().fit.log_loss == pytest.approx(0.11422, abs=5e-6)
    run_its_code(remedy.apply(), codes)


@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_label_that_only_the_latest_rows_have_is_not_scored(place):
    early, late = np.delete([*"abc"], place), "abc"[place]
    table = labelled(dict.fromkeys(early, 50))
    table.loc[90:, "y"] = late
    analysis = ll.analyse(table.assign(day=pd.date_range("2024", periods=100)), "y", "x")
    score = analysis.held_out
    assert (score.tested, score.skipped, score.unseen_labels) == (15, 10, (late,))
    P = LogisticRegression(alpha=0, tol=1e-10).fit(table[["x"]][:75], table.y[:75])
    expected = metrics.log_loss(table.y[75:90], P.predict_proba(table[["x"]][75:90]))
    assert score.error == pytest.approx(expected, rel=1e-5)
    assert f"None of the rows that it was fitted to has {late}" in words(analysis)


def test_a_label_that_no_held_out_row_has_is_named():
    table = labelled({"a": 50, "b": 50})
    table.loc[:9, "y"] = "c"
    analysis = ll.analyse(table, "y", "x", ordered=True)
    assert np.isnan(analysis.held_out.classification.recall[2])
    assert "So few of those rows had c (0)" in words(analysis)


def test_formulas_categories_gaps_and_groups():
    survey = ll.data.penguin_survey().rename(columns={"bill length (mm)": "length"})
    survey["nest"] = np.arange(344) // 4
    analysis = ll.analyse(survey, formula="species ~ log(length) + sex", groups="nest")
    rows = survey.dropna().assign(
        log=lambda t: np.log(t.length), male=lambda t: 1 * (t.sex == "male")
    )
    assert_allclose(analysis.fit.theta, by_statsmodels(rows, ["log", "male"]).params, rtol=1e-5)
    assert f"clustered, in {rows.nest.nunique()} groups" in words(analysis)
    assert "no nest on both sides" in words(analysis)
    run_its_code(analysis, survey)


def test_labels_that_go_by_group_are_offered_clustered_errors():
    sites = labelled({"a": 15, "b": 15, "c": 15}).rename_axis("site").reset_index()
    table = sites.loc[sites.index.repeat(6)].reset_index(drop=True)
    table["x"] += np.random.default_rng(1).normal(0, 0.1, len(table))
    (remedy,) = ll.analyse(table, "y", "x").remedies
    assert "Cluster the errors by site" in remedy.description
    assert "Standard error of x for" in remedy.outcome


def test_nested_models_are_compared_by_likelihood():
    small, large = (ll.analyse(penguins, "species", f) for f in (["length"], FEATURES))
    comparison, theirs = (
        ll.compare(small, large),
        [by_statsmodels(penguins, f) for f in (["length"], FEATURES)],
    )
    gain = 2 * (theirs[1].llf - theirs[0].llf)
    assert_allclose(comparison.tests[0].test[1:], [gain, 2, stats.chi2.sf(gain, 2)], rtol=1e-6)
    assert_allclose(comparison.table["AIC"], [each.aic for each in theirs])
    shuffled, total = penguins.sample(frac=1, random_state=0), 0
    for fold in np.split(shuffled.index.to_numpy(), np.linspace(0, 342, 6).astype(int)[1:-1]):
        test = penguins.loc[fold]
        P = by_statsmodels(penguins.drop(fold), ["length"]).predict(
            sm.add_constant(test[["length"]])
        )
        total += metrics.log_loss(test.species, P, normalize=False)
    assert comparison.table.loc["A", "error"] == pytest.approx(total / 342)

    penalised = ll.compare(small, ll.analyse(penguins, formula="species ~ .", ridge=1))
    assert not penalised.tests
    assert "B scores better than A" in words(penalised)
    with pytest.raises(ValueError, match="same target and label"):
        ll.compare(small, small.revise(positive="Gentoo"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"formula": "log(species) ~ mass"}, "several labels.*no transform"),
        ({"formula": "species ~ mass", "errors": "robust"}, "several labels"),
        ({"formula": "species ~ mass", "spread": "mass"}, "several labels"),
        ({"formula": "species ~ mass", "ridge": -1}, "ridge must be"),
        ({"formula": "C(mass) ~ depth"}, "at most 20 labels"),
        ({"formula": "mass ~ depth", "ridge": 1}, "ridge= is for labels"),
    ],
)
def test_what_does_not_suit_labels_is_refused(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        ll.analyse(penguins, **arguments)


def test_labels_stay_text():
    table = labelled({"<b>low</b>": 30, r"from $\bad to $2": 30, "_other & co": 30})
    html = ll.analyse(table, "y", "x")._repr_mimebundle_()[0]["text/html"]
    assert "really &lt;b&gt;low&lt;/b&gt;" in html
    assert r"from $\bad to $2" in html
    assert "<b>" not in html
