"""What each explorer draws and says, against independent calculations, at its controls' ends."""

import re
from collections import Counter

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats
from sklearn import metrics
from sklearn.linear_model import LinearRegression, LogisticRegression, QuantileRegressor, Ridge
from statsmodels.stats.diagnostic import het_breuschpagan

import lessonlib as ll
from lessonlib import explore
from lessonlib.explore.faults import spoil
from tests.support.pictures import boxes_of, corners, drawn, line_of

area, price = (column.to_numpy(float) for column in ll.data.houses())
cells, malignant = ll.data.breast_cancer()
two = cells[["mean radius", "mean texture"]].to_numpy()


def frames(explorer):
    """The values and frame at the opening, and at each corner of the controls."""
    for position in [explorer.position, *corners(explorer)]:
        yield explorer.film.values(position), explorer.film.frame(position)


def said(frame, before):
    """The number that follows these words in the sentence."""
    text = frame.sentence.replace("−", "-")
    return float(re.search(rf"{before} ?(-?\d[\d,]*(\.\d+)?(e-?\d+)?)", text)[1].replace(",", ""))


def about(value):
    return pytest.approx(value, rel=6e-3, abs=6e-3)


def ols(x, y):
    return sm.OLS(y, sm.add_constant(x)).fit()


def test_fit_by_hand():
    for values, frame in frames(explore.fit_by_hand()):
        y_hat = values["intercept"] + values["slope"] * area
        assert_allclose(line_of(frame), [values["intercept"], values["slope"]], atol=1e-9)
        assert_allclose(drawn(frame, "sticks")[:, 1].reshape(-1, 2).T, [y_hat, price])
        assert_allclose(drawn(frame, "tips")[:, 1], price - y_hat)
        assert said(frame, "misses by") == about(metrics.mean_absolute_error(price, y_hat))


@pytest.mark.parametrize(
    ("intercept", "slope", "advice"),
    [(0, 15, "too low from end to end"), (250, 10, "too high on the left"), (95, 17.5, "beaten")],
)
def test_fit_by_hand_says_what_is_wrong(intercept, slope, advice):
    assert advice in repr(explore.fit_by_hand().set(intercept=intercept, slope=slope))


def test_a_feature_far_from_zero_is_counted_from_a_round_number():
    frame = explore.fit_by_hand(*ll.data.co2()).frame()
    assert frame.scene.figure.axes[0].get_xlabel().endswith(" − 1950")


@pytest.mark.parametrize("degree", [0, 1, 5, 11])
def test_polynomial_degree(degree):
    frame = explore.polynomial_degree().set(degree=degree, sample=2).frame()
    known, hidden = drawn(frame, "known").T, drawn(frame, "hidden").T
    fit = np.polynomial.Polynomial.fit(*known, degree)
    assert (known.shape, hidden.shape) == ((2, 12), (2, 48))
    assert not set(known[0]) & set(hidden[0])
    assert_allclose(drawn(frame, "curve")[:, 1], fit(drawn(frame, "curve")[:, 0]), rtol=1e-4)
    assert said(frame, "hidden ones by") == about(np.abs(hidden[1] - fit(hidden[0])).mean())


def test_squares():
    for values, frame in frames(explore.squares()):
        r = price - values["intercept"] - values["slope"] * area
        to_pixels = frame.scene.figure.axes[0].transData.transform
        low, high = (to_pixels(corner) for corner in np.hsplit(boxes_of(frame, "squares"), 2))
        assert_allclose(*(high - low).T, atol=1e-6)  # they are square on the screen
        assert_allclose(np.diff(boxes_of(frame, "squares")[:, 1::2]).ravel(), np.abs(r))
        assert said(frame, "area of J =") == about(np.mean(r**2))
        on_ring = price - drawn(frame, "ring") @ [np.ones(5), area]
        assert_allclose(np.mean(on_ring**2, axis=1), np.mean(r**2))


def test_outlier():
    for values, frame in frames(explore.outlier()):
        x, y = area.copy(), price.copy()
        x[2], y[2] = values["area"], values["price"]
        assert_allclose(line_of(frame, "MSE"), ols(x, y).params, atol=1e-8)
        median_line = QuantileRegressor(alpha=0).fit(x[:, None], y).predict(x[:, None])
        ours = np.polyval(line_of(frame, "MAE")[::-1], x)
        assert np.abs(y - ours).sum() == pytest.approx(np.abs(y - median_line).sum())


def test_gradient_arrow():
    for values, frame in frames(explore.gradient_arrow()):
        x, theta = area / 10 ** values["rescaled"], np.array([values["intercept"], values["slope"]])

        def loss(theta, x=x):
            return np.mean((price - theta[0] - theta[1] * x) ** 2)

        uphill = np.array([loss(theta + h) - loss(theta - h) for h in np.eye(2) / 2])
        tail, head = frame.scene.figure.axes[0].transData.transform(drawn(frame, "arrow"))
        assert_allclose(
            (head - tail) / np.hypot(*head - tail), -uphill / np.hypot(*uphill), atol=1e-6
        )
        assert said(frame, r"∇J = \(") == about(uphill[0])


def test_descent_steps():
    for values, frame in frames(explore.descent_steps()):
        theta = np.array([values["intercept"], values["slope"]])
        for _ in range(values["step"]):
            error = theta[0] + theta[1] * area - price
            theta = theta - 0.001 * 2 / 5 * np.array([error.sum(), error @ area])
        assert_allclose([drawn(frame, "path")[-1], line_of(frame)], [theta, theta], atol=1e-6)
        assert ("arrived" in frame.sentence) == (values["step"] > 0)


def test_collinearity():
    for values, frame in frames(explore.collinearity()):
        X, slopes = drawn(frame, "rows"), drawn(frame, "fits")
        assert np.corrcoef(X.T)[0, 1] == pytest.approx(values["correlation"], abs=1e-9)
        responses = Ridge(values["lam"]).fit(X, np.eye(50)).coef_
        sd = 2 * np.linalg.norm(responses, axis=0)
        assert np.all(np.abs(slopes.mean(axis=0) - X @ [2, 3] @ responses) < 3 * sd / 300**0.5)
        assert_allclose(slopes.std(axis=0), sd, rtol=0.12)
        assert said(frame, "with SD") == about(slopes[:, 0].std())


def test_new_samples():
    for values, frame in frames(explore.new_samples()):
        x, y = drawn(frame, "houses").T
        assert_allclose(line_of(frame), ols(x, y).params)
        assert boxes_of(frame, "bars")[:, 3].sum() == values["samples"]
        if values["samples"] > 1:
            expected = 40 / np.sqrt(len(x) * x.var())
            assert said(frame, "standard error, is") == pytest.approx(expected, rel=0.15)


def test_drawing_more_samples_keeps_the_earlier_ones():
    explorer = explore.new_samples()
    first = line_of(explorer.frame())
    assert_allclose(line_of(explorer.set(samples=2).frame(), "earlier"), first)


def test_bands():
    for values, frame in frames(explore.bands()):
        fit = ols(*drawn(frame, "houses").T)
        assert fit.nobs == values["rows"]
        for name, is_one in [("mean", False), ("one house", True)]:
            x, edge = frame.scene[name].get_path().vertices[:49].T
            bounds = fit.get_prediction(sm.add_constant(x)).conf_int(is_one, 1 - values["level"])
            assert_allclose(edge, bounds[:, 0])
            margin = dict(drawn(frame, f"{name} margins"))[values["rows"]]
            assert margin == pytest.approx(np.ptp(bounds[x == 20]) / 2)


@pytest.mark.parametrize("junk", [0, 20, 70])
def test_junk_features_agrees_with_the_lessons_own_split(junk):
    X, y = (table.to_numpy() for table in ll.data.diabetes())
    rng = np.random.default_rng(7)
    train, test = np.split(rng.permutation(len(y)), [100])
    wide = np.column_stack([X, rng.normal(size=(len(y), 70))[:, :junk]])
    fit, frame = ols(wide[train], y[train]), explore.junk_features().set(junk=junk).frame()
    held_out = LinearRegression().fit(wide[train], y[train]).score(wide[test], y[test])
    scores = [drawn(frame, name)[junk, 1] for name in ["training", "adjusted", "held-out"]]
    assert_allclose(scores, [fit.rsquared, fit.rsquared_adj, held_out])
    assert metrics.r2_score(*drawn(frame, "new").T[::-1]) == pytest.approx(held_out)


def test_noise_and_spread():
    for values, frame in frames(explore.noise_and_spread()):
        x, y = drawn(frame, "houses").T
        assert np.ptp(x) == pytest.approx(2 * values["spread"])
        assert said(frame, r"\)² =") == about(ols(x, y).rsquared)
        heights = [boxes_of(frame, name)[0, 3] for name in ["mean bar", "fit bar"]]
        assert_allclose(heights, [y.std(), ols(x, y).resid.std()])


def test_each_fault_is_the_one_named_and_keeps_the_noises_size():
    place, healthy = np.linspace(-1, 1, 100), np.random.default_rng(0).normal(size=(4000, 100))
    bent, drifting, fanning, skewed = (
        spoil(name, 1, healthy, place)
        for name in ["linearity", "independence", "equal variance", "normality"]
    )
    assert_allclose(np.polyfit(place, (bent - healthy)[0], 1), 0, atol=1e-12)
    assert np.corrcoef(drifting[:, 50], drifting[:, 51])[0, 1] == pytest.approx(0.95, abs=0.01)
    assert fanning[:, -1].std() / fanning[:, 0].std() == pytest.approx(20, rel=0.05)
    assert stats.skew(skewed.ravel()) > 3
    for noise in drifting, fanning, skewed:
        assert (noise.mean(), noise.std()) == pytest.approx((0, 1), abs=0.03)


@pytest.mark.parametrize("assumption", ["linearity", "independence", "equal variance", "normality"])
@pytest.mark.parametrize("severity", [0, 1])
def test_broken_assumption_reports_the_coverage_that_statsmodels_gets(assumption, severity):
    x, place, rng = np.linspace(1, 10, 100), np.linspace(-1, 1, 100), np.random.default_rng(1)
    ys, others = 5 + 2 * x + spoil(assumption, severity, rng.normal(size=(2, 400, 100)), place)
    mean = 25 + (assumption == "linearity") * spoil("linearity", severity, 0 * x, place)[-1]
    hits = []
    for y, new in zip(ys, others[:, -1], strict=True):
        fit = ols(x, y)
        at_ten = fit.get_prediction([1, 10])
        bounds = [fit.conf_int()[1], at_ten.conf_int()[0], at_ten.conf_int(obs=True)[0]]
        hits.append(
            [low <= v <= high for (low, high), v in zip(bounds, [2, mean, new], strict=True)]
        )
    frame = explore.broken_assumption().set(assumption=assumption, severity=severity).frame()
    shown = [said(frame, words) for words in ["coverage of", "slope,", "10, and"]]
    assert_allclose(shown, 100 * np.mean(hits, axis=0), atol=7 if severity else 3)
    left, _, right, _ = boxes_of(frame, "misses").T
    assert_allclose(100 - left**2 - right**2, shown, atol=0.51)


def test_each_case_of_the_game_has_one_right_answer_which_the_plots_bear_out():
    game, answers = explore.residual_game(), []
    for case in range(40):
        names = ["linearity", "independence", "equal variance", "normality", "nothing"]
        (right,) = [n for n in names if repr(game.set(case=case, answer=n)).startswith("Right")]
        assert right not in repr(game.set(answer=None))
        x, r = drawn(game.frame(), "residuals").T
        p_values = {
            "linearity": ols(x**2, r).pvalues[1],
            "independence": stats.pearsonr(r[1:], r[:-1]).pvalue,
            "equal variance": het_breuschpagan(r, sm.add_constant(x))[1],
            "normality": stats.skewtest(r).pvalue,
        }
        assert min(p_values.values()) > 0.01 if right == "nothing" else p_values[right] < 0.001
        answers.append(right)
    assert set(Counter(answers).values()) == {8}


@pytest.mark.parametrize("data", [ll.data.ads, ll.data.co2])
def test_influence(data):
    x, y = data()
    for values, frame in frames(explore.influence(x, y)):
        fit = ols(np.append(x, values["x"]), np.append(y, values["y"]))
        row = fit.get_influence()
        bars = [
            boxes_of(frame, name)[0, 2] for name in ["Its leverage", "Its Cook's distance", "R²"]
        ]
        assert_allclose(bars, [row.hat_matrix_diag[-1], row.cooks_distance[0][-1], fit.rsquared])
        assert_allclose(line_of(frame), fit.params)


def test_forecast():
    x, y = ll.data.ads()
    for values, frame in frames(explore.forecast()):
        for name, degree in [("line", 1), ("curve", 2)]:
            fit = sm.OLS(y, np.vander(x, degree + 1)).fit()
            bounds = fit.get_prediction(np.vander([values["x"]], degree + 1)).conf_int(obs=True)[0]
            assert_allclose(drawn(frame, f"{name} interval")[:, 1], bounds)
        assert "extrapolation" in frame.sentence
    assert "85.0 (82.3 to 87.7) and the curve 83.1" in repr(explore.forecast())
    assert "inside the data" in repr(explore.forecast().set(x=4.8))


def test_line_likelihood():
    for values, frame in frames(explore.line_likelihood()):
        noise = stats.norm(440 + values["slope"] * (area - 19.4), values["sigma"])
        assert said(frame, "log L =") == pytest.approx(noise.logpdf(price).sum(), abs=0.051)
        assert said(frame, "would reach") == pytest.approx(ols(area, price).llf, abs=0.051)
        lengths, density = np.diff(drawn(frame, "densities")[:, 0])[::2], noise.pdf(price)
        assert_allclose(lengths / lengths.max(), density / density.max(), atol=1e-9)


def test_prior_width():
    for values, frame in frames(explore.prior_width()):
        lam, copies = (20 / values["tau"]) ** 2, values["copies"]
        ridge = Ridge(lam).fit(np.tile(area, copies)[:, None], np.tile(price, copies)).coef_[0]
        assert_allclose(drawn(frame, "now")[0], [lam, ridge])
        slopes, heights = drawn(frame, "posterior").T
        fitted = 440 + np.outer(slopes, area - 19.4)
        logs = copies * stats.norm.logpdf(price, fitted, 20).sum(axis=1)
        logs += stats.norm.logpdf(slopes, 0, values["tau"])
        assert_allclose(heights, np.exp(logs - logs.max()), atol=1e-6)


def test_sigmoid():
    for values, frame in frames(explore.sigmoid()):

        def p(x, values=values):
            return stats.logistic.cdf(values["intercept"] + values["slope"] * (x - 14))

        assert_allclose(drawn(frame, "curve")[:, 1], p(drawn(frame, "curve")[:, 0]))
        assert p(drawn(frame, "half")[0, 0]) == pytest.approx(0.5)
        assert said(frame, "loss is") == about(metrics.log_loss(malignant, p(two[:, 0])))
    assert "always 0.50" in repr(explore.sigmoid().set(slope=0, intercept=0))


def test_threshold():
    train, test = np.array_split(np.random.default_rng(11).permutation(len(two)), 2)
    fit = sm.Logit(malignant.iloc[train], sm.add_constant(two[train])).fit(disp=False)
    p, actual = fit.predict(sm.add_constant(two[test])), malignant.iloc[test]
    for values, frame in frames(explore.threshold()):
        tn, fp, fn, tp = metrics.confusion_matrix(actual, p >= values["threshold"]).ravel()
        for name, count in {"TN": tn, "FP": fp, "FN": fn, "TP": tp}.items():
            assert frame.scene[name].get_text() == f"{name}\n{count}"
        assert_allclose(drawn(frame, "now")[0], [fp / (fp + tn), tp / (tp + fn)])
        assert ("undefined" in frame.sentence) == (tp + fp == 0)


def test_boundary():
    z, explorer = stats.zscore(two), explore.boundary()
    assert_allclose(*drawn(explorer.frame(), "boundary").T)  # it starts on the diagonal
    frame, fit = explorer.set(step=300).frame(), LogisticRegression(alpha=0).fit(z, malignant)
    assert_allclose(
        line_of(frame, "boundary"),
        -np.r_[fit.intercept_, fit.coef_[0, 0]] / fit.coef_[0, 1],
        rtol=0.02,
    )
    assert said(frame, "loss is") == about(metrics.log_loss(malignant, fit.predict_proba(z)))
    shaded = frame.scene["side"].get_path().contains_points(z)
    assert np.mean(shaded == fit.predict(z)) > 0.99


@pytest.mark.parametrize(("alpha", "batch_size"), [(0.001, 1), (0.03, 20), (0.1, 1000)])
def test_optimiser_race(alpha, batch_size):
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 3, 1000)
    y = 1 + 1.5 * x + rng.normal(0, 0.3, 1000)
    explorer = explore.optimiser_race(x, y).set(alpha=alpha, batch_size=batch_size)
    frame, (alpha, size, steps) = explorer.frame(), explorer.values.values()
    for name in ["Plain", "Momentum", "Adam"]:
        path = drawn(frame, name)
        run = ll.gradient_descent(
            x, y, alpha, steps, path[0], optimiser=name.lower(), batch_size=size
        )
        assert_allclose(path, run.thetas, atol=1e-9)


def test_bias_variance():
    heat = np.linspace(0, 36, 30)
    truth = 250 + 500 * np.exp(-(((heat - 23) / 8) ** 2))
    for values, frame in frames(explore.bias_variance()):
        degree, noise = values["degree"], values["noise"]
        columns = np.polynomial.chebyshev.chebvander(heat / 18 - 1, degree)
        samples = truth + np.random.default_rng(0).normal(0, noise, (5000, 30))
        fits = samples @ columns @ np.linalg.pinv(columns)
        parts = [np.ptp(boxes_of(frame, name)[degree, 1::2]) for name in ["bias²", "variance"]]
        expected = [np.mean((fits.mean(axis=0) - truth) ** 2), fits.var(axis=0).mean()]
        assert_allclose(parts, expected, rtol=0.05, atol=noise**2 / 2000)
        average = np.polynomial.Polynomial.fit(heat, truth, degree)
        assert_allclose(drawn(frame, "average")[:, 1], average(drawn(frame, "average")[:, 0]))


def frames_along(explorer):
    """The frames at each stop of the first control."""
    for stop in range(explorer.film.describe_controls()[0]["count"]):
        yield explorer.film.frame([stop, *explorer.position[1:]])


def test_the_arithmetic_in_a_sentence_holds_as_it_is_shown():
    for frame in frames_along(explore.bias_variance()):
        assert sum(said(frame, term) for term in ["bias²", "variance", "noise"]) == said(frame, "=")
    for frame in frames_along(explore.noise_and_spread()):
        ratio = said(frame, "fit has") / said(frame, "RMSE of")
        assert round(1 - ratio**2, 2) == said(frame, r"\)² =")
    for frame in frames_along(explore.broken_assumption()):
        shares = [said(frame, words) for words in ["10, and", r"there \(", "below and"]]
        assert sum(shares) == pytest.approx(100)


@pytest.mark.parametrize("name", ["learning_rate", "descent_steps", "gradient_arrow"])
def test_rounding_noise_is_shown_as_zero(name):
    x = np.array([-0.3, -0.1, 0.1, 0.3])
    explorer = getattr(explore, name)(x, 0.7 * x + [0.1, -0.1, -0.1, 0.1])
    if name == "gradient_arrow":
        explorer.set(intercept=0)
    sentences = [frame.sentence for frame in frames_along(explorer)]
    # Past the limit, descent really does blow the noise up.
    assert all("= (0, " in each for each in sentences if not each.startswith("Diverging"))
    assert not any(re.search(r"e−1\d(, [^ ]+)?\)", each) for each in sentences)


def test_what_the_lessons_say_was_to_be_seen():
    """Claims about settings other than those that the saved stills show."""

    def says(explorer, words, **values):
        return said(explorer.set(**values).frame(), words)

    arrow = explore.gradient_arrow()
    assert says(arrow, "minimum by", rescaled=True, intercept=100, slope=100) == 35

    twins = explore.collinearity().set(correlation=0.995)
    misses = {lam: says(twins, "typically lies", lam=lam) for lam in (0, 1, 2, 5, 10, 50)}
    assert min(misses, key=misses.get) == 5

    halves = explore.bands().set(level=0.5)
    assert 40 <= sum("misses" in repr(halves.set(sample=k)) for k in range(100)) <= 60

    race = explore.optimiser_race()
    diverged = [repr(race.set(alpha=alpha)).count("diverged") for alpha in (0.18, 0.21, 0.33, 1)]
    assert diverged == [0, 1, 1, 2]
    assert "Adam has a loss" in repr(race)

    trade = explore.bias_variance()
    assert says(trade, "best degree is", noise=10) > 7 > says(trade, "best degree is", noise=95)
    assert says(explore.sigmoid(), "loss is", slope=1, intercept=-0.8) < 0.3
