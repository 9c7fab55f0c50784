"""The exercises' content: right by an independent source, and in step with the notebooks."""

import re
import statistics
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

import nbformat
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import optimize, special, stats
from sklearn import metrics
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import Ridge
from sklearn.tree import DecisionTreeRegressor
from statsmodels.stats.stattools import durbin_watson

import lessonlib as ll
from lessonlib import maths
from lessonlib.authoring import prose, verify
from lessonlib.checking import Choice, Function, Number
from lessonlib.checking.numbers import as_numbers
from lessonlib.course import our_course
from lessonlib.course.current import tutor
from tests.support.names import names_needed_and_bound
from tests.support.oracles import exact_least_squares

EXERCISES = tutor.exercises
NOTEBOOKS = {path.name[:2]: nbformat.read(path, as_version=4) for path in our_course().notebooks}
ASKED = re.compile(r'^ll\.check\("([\w-]+)"', re.MULTILINE)
area, price = ll.data.houses()
ads = ll.fit_linear(*ll.data.ads())


def named(kind):
    return [name for name, exercise in EXERCISES.items() if isinstance(exercise, kind)]


def slope_at(f, at):
    return maths.numerical_gradient(lambda theta: f(theta[0]), [at])[0]


def stderr_of_slope(x, r):
    return stats.linregress(x, 3 * x + r).stderr


def ridge(X, y, lam):
    model = Ridge(lam).fit(X[:, 1:], y)
    return [model.intercept_, *model.coef_]


def distance_left(e, alpha, lam, k):
    for _ in range(k):
        e -= alpha * lam * e
    return e


def raw_line(b0, b1, mean, sd):
    return np.polyfit([mean, mean + sd], [b0, b0 + b1], 1)[::-1]


def adam_direction(gradients):
    rule = maths.adam()
    return [rule(gradient) for gradient in gradients][-1][0]


def ridge_one_slope(sxy, sxx, lam):
    return optimize.minimize_scalar(lambda t: -2 * t * sxy + t**2 * sxx + lam * t**2).x


def chinstrap_gap():
    birds = ll.data.penguin_survey().dropna()
    birds = birds.rename(columns={"body mass (g)": "mass", "flipper length (mm)": "flipper"})
    fit = sm.OLS.from_formula("mass ~ flipper + species + species:sex", birds).fit()
    return fit.params["species[Chinstrap]:sex[T.male]"]


# Each is another sound algorithm, with other parameter names: an oracle, and an answer to accept.
OTHER_WAYS = {
    "f-statistic": lambda a, b, q, df: (a / b - 1) * df / q,
    "max-log-likelihood": lambda ss, n: n * stats.norm.logpdf((ss / n) ** 0.5, 0, (ss / n) ** 0.5),
    "baseline-rmse": lambda a, b: metrics.root_mean_squared_error(
        b, DummyRegressor().fit(a, a).predict(b)
    ),
    "scale-test-rows": lambda a, b: stats.zmap(b, a),
    "log-interval": lambda z, m: stats.lognorm(m / stats.norm.ppf(0.975), 0, np.e**z).interval(
        0.95
    ),
    "design-matrix": lambda f: [[1, *row] for row in f],
    "predict": lambda A, w: [sum(a * b for a, b in zip(row, w, strict=True)) for row in A],
    "mse": metrics.mean_squared_error,
    "square-derivative": lambda y, c: slope_at(lambda v: (y - v) ** 2, c),
    "mae": metrics.mean_absolute_error,
    "residual-partial": lambda x, y, a, b: slope_at(lambda v: y - a - v * x, b),
    "chain-rule": lambda x, y, a, b: slope_at(lambda v: (y - a - v * x) ** 2, b),
    "gradient": lambda A, b, w: optimize.approx_fprime(w, lambda v: np.mean((A @ v - b) ** 2)),
    "descent": lambda A, b, rate, k: maths.Bowl.of(A, b).theta_after(k, rate),
    "distance-left": distance_left,
    "standardise": stats.zscore,
    "convert-back": raw_line,
    "normal-equation": exact_least_squares,
    "ridge-one-slope": ridge_one_slope,
    "ridge": ridge,
    "interaction-slope": lambda a, b, c, d, g: slope_at(lambda x: a + b * x + c * g + d * x * g, 2),
    "slope-stderr": stderr_of_slope,
    "r-squared": metrics.r2_score,
    "adjusted-r-squared": lambda r2, n, d: r2 - (1 - r2) * d / (n - d - 1),
    "mape": lambda y, p: 100 * metrics.mean_absolute_percentage_error(y, p),
    "durbin-watson": durbin_watson,
    "leverage": lambda x: sm.OLS(x**2, sm.add_constant(x)).fit().get_influence().hat_matrix_diag,
    "log-density": lambda r, s: stats.norm.logpdf(r, scale=s),
    "log-likelihood": lambda r, s: stats.norm.logpdf(r, scale=s).sum(),
    "soft-threshold": lambda xy, xx, lam: optimize.golden(
        lambda t: t * t * xx - 2 * t * xy + lam * abs(t), maxiter=80
    ),
    "sigmoid": special.expit,
    "log-loss": metrics.log_loss,
    "sigmoid-derivative": stats.logistic.pdf,
    "logistic-gradient": lambda A, b, w: -sm.Logit(b, A, check_rank=False).score(w) / len(b),
    "row-gradient": lambda x, y, w: maths.numerical_gradient(lambda v: (y - x @ v) ** 2, w),
    "momentum-step": lambda t, v, g, a, b: [t - a * b * v - a * g, g + v * b],
    "adam-direction": adam_direction,
    "hinge": lambda x, k: [value - k if value > k else 0 for value in x],
    "poisson-gradient": lambda A, b, w: -sm.Poisson(b, A, check_rank=False).score(w) / len(b),
    "percentile-interval": lambda e: statistics.quantiles(e, n=40, method="inclusive")[::38],
    "residual-resample": lambda y, p, drawn: [p[i] + y[j] - p[j] for i, j in enumerate(drawn)],
    "curve-peak": lambda a, b, c: np.roots([c, b, a]).mean().real,
    "permutation-p": lambda s, o: stats.percentileofscore(-np.abs([*s, o]), -abs(o), "weak") / 100,
    "softmax": lambda z: special.softmax(z, axis=1),
    "safe-softmax": lambda z: np.exp(special.log_softmax(z, axis=1)),
    "cross-entropy": lambda A, Q: metrics.log_loss(A.argmax(axis=1), Q, labels=range(A.shape[1])),
    "log-total-derivative": lambda a, b, c: slope_at(lambda v: special.logsumexp([v, b, c]), a),
    "softmax-gradient": lambda A, B, w: maths.numerical_gradient(
        lambda v: -np.sum(B * special.log_softmax(A @ v, axis=1)) / len(B), w
    ),
}
OTHER_WORKINGS = {
    "f-degrees": (6, 70),
    "criteria-change": (maths.aic(4.8, 3), maths.bic(4.8, 3, 50)),
    "one-se-rule": 200,
    "lasso-alpha": (80, 80 / 640),
    "left-out": stats.binom.pmf(0, 235, 1 / 235),
    "bootstrap-stderr": statistics.stdev([17, 23, 16, 19, 15]),
    "odds-between-classes": np.divide(*special.softmax([0, 1.3475, 0.4819])[1:]),
    "class-recall": (0.625, 0.2206),
    "rows-left": len(set(range(200)) - set(range(30)) - set(range(20, 70))),
    "sex-gap": chinstrap_gap(),
    "prior-to-lambda": 9,
    "boundary": optimize.brentq(lambda x: special.expit(-12 + 0.8 * x) - 0.5, 0, 30),
    "odds-to-probability": special.expit(special.logit(0.2) + np.log(3)),
    "precision-recall": (0.25, 0.8),
    "batch-noise": 500,
    "epoch-steps": 3 * len(range(0, 1000, 64)),
    "tree-cut": DecisionTreeRegressor(max_depth=1)
    .fit(np.c_[1:5], [2, 4, 5, 13])
    .predict([[1], [4]]),
    "bias-variance": stats.norm(3, np.hypot(2, 4)).moment(2),
    "rate-ratio": 3.644,
    "vif": np.sqrt(np.linalg.inv([[1, 0.96], [0.96, 1]])[0, 0]),
    "first-price": ll.fit_linear(area, price).predict([20])[0],
    "line-through-two": np.polyfit([10, 30], [250, 620], 1)[::-1],
    "shape-of-x": maths.design_matrix(np.zeros((200, 3))).shape,
    "price-by-hand": 504,
    "mse-by-hand": metrics.mean_squared_error([3, 5, 12], [4, 5, 7]),
    "outlier-constants": [1556, 410],
    "gradient-by-hand": maths.gradient(maths.design_matrix([1, 2, 3]), [3, 5, 10], [1, 1]),
    "rival-line": 7501,
    "missing-residuals": ll.fit_linear([1, 2, 3, 4], [2, -1, -4, 3]).residuals[2:],
    "first-step": (0.88, 18.856),
    "largest-learning-rate": 0.002348,
    "digits-left": (4, 10),
    "huge-lambda": ll.fit_linear(area, price, ridge=1e12).theta,
    "rescale-slope": 0.481,
    "indicator-prediction": 15.4812,
    "log-percent": 49.18,
    "r-squared-by-hand": metrics.r2_score([2, 4, 9], [3, 5, 6]),
    "neighbour-correlation": Fraction(3, 4),
    "wls-weights": 9,
    "ads-slope": ads.theta[1],
    "ads-intercept": ads.theta[0],
    "ads-rmse": ads.rmse,
    "ads-forecast": ads.predict([5]),
}


@pytest.mark.parametrize("name", named(Function))
def test_a_function_agrees_with_another_way_which_passes_too(name):
    exercise = EXERCISES[name]
    for probe in exercise.probes:
        assert_allclose(exercise.answer(*probe), OTHER_WAYS[name](*probe), rtol=1e-5, atol=1e-5)
    assert ll.check(name, OTHER_WAYS[name]).status == "correct"


@pytest.mark.parametrize("name", named(Number))
def test_a_number_agrees_with_another_working_in_any_form(name):
    assert ll.check(name, OTHER_WORKINGS[name]).status == "correct"
    values = np.atleast_1d(EXERCISES[name].answer).astype(float)
    forms = [list, tuple, np.vstack, pd.Series, pd.DataFrame, iter, np.float32]
    forms += [lambda v, kind=kind: [kind(x) for x in v] for kind in (Fraction, Decimal)]
    forms += [lambda v, k=k: [float(f"{x:.{k}g}") for x in v] for k in range(3, 9)]
    assert [ll.check(name, form(values)).status for form in forms] == ["correct"] * len(forms)


@pytest.mark.parametrize("name", EXERCISES)
def test_each_listed_mistake_is_rejected_under_its_own_name(name):
    exercise = EXERCISES[name]
    assert len(exercise.mistakes) >= 3
    assert len(exercise.hints) >= 2
    if isinstance(exercise, Choice):  # the record keeps the name, and the card needs the letter
        assert len({mistake.name for mistake in exercise.mistakes}) == len(exercise.mistakes)
        assert all(m.message in ll.check(name, m.answer).message for m in exercise.mistakes)
    assert list(verify.answer_faults(exercise)) == []


@pytest.mark.parametrize("name", named(Number))
def test_no_message_or_hint_gives_a_number_away(name):
    exercise = EXERCISES[name]
    words = " ".join([*exercise.hints, *(mistake.message for mistake in exercise.mistakes)])
    answer = np.atleast_1d(exercise.answer)
    for figure in prose.quoted_figures(words):
        assert not np.isclose(
            float(figure["digits"].replace(",", "")), abs(answer), rtol=0.005
        ).any()


@pytest.mark.parametrize(
    ("name", "figure"),
    [("ads-slope", 13.48), ("ads-intercept", 17.36), ("ads-rmse", 0.83), ("ads-forecast", 84.76)],
)
def test_the_figures_in_circulation_are_recognised(name, figure):
    assert ll.check(name, figure).mistake.startswith("miscopied")


@pytest.mark.parametrize("lesson", tutor.lessons, ids=lambda lesson: lesson.title[:2])
class TestEachLesson:
    def test_its_notebook_asks_its_exercises_in_order(self, lesson):
        cells = NOTEBOOKS[lesson.title[:2]].cells
        assert cells[0].source.startswith(f"# {lesson.title}\n")
        code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
        assert ASKED.findall(code) == [exercise.name for exercise in lesson.exercises]
        assert len(lesson.exercises) >= (1 if lesson.title.startswith("00") else 5)

    def test_blank_answers_are_unattempted_and_each_option_is_explained(self, lesson):
        cells = NOTEBOOKS[lesson.title[:2]].cells
        for question, cell in pairwise(cells):
            for name in ASKED.findall(cell.source):
                assert cell.outputs[0].data["text/plain"].startswith("○ Not attempted")
                exercise, options = (
                    EXERCISES[name],
                    re.findall(r"- \*\*(\w)\.\*\*", question.source),
                )
                known = [exercise.answer, *(mistake.answer for mistake in exercise.mistakes)]
                assert options == (sorted(known) if isinstance(exercise, Choice) else [])

    def test_figures_in_its_explanations_come_from_the_lesson_or_the_solution(self, lesson):
        cells = NOTEBOOKS[lesson.title[:2]].cells
        asked = " ".join(cell.source for cell in cells if cell.cell_type == "markdown")
        quoted = {
            Decimal(figure["digits"].replace(",", "")) for figure in prose.quoted_figures(asked)
        }
        for exercise in lesson.exercises:
            workings = [as_numbers(value) for value in exercise.workings.values()]
            worked = {
                Decimal(float(x)) for value in workings if value is not None for x in value.flat
            }
            inputs = quoted | prose.input_numbers([nbformat.v4.new_code_cell(exercise.code)])
            words = " ".join([exercise.explanation, *exercise.hints])
            for figure in prose.quoted_figures(words):
                assert prose.is_borne_out(figure, worked, inputs), (exercise.name, figure[0])

    def test_each_solution_passes_in_its_place_and_overwrites_nothing_needed_later(self, lesson):
        is_from_solution = {}
        for cell in (c for c in NOTEBOOKS[lesson.title[:2]].cells if c.cell_type == "code"):
            exercise = our_course().exercise_in(cell)
            needed, bound = names_needed_and_bound(exercise.code if exercise else cell.source)
            assert [name for name in needed if is_from_solution.get(name)] == []
            if exercise:
                assert needed <= set(is_from_solution)
                assert ll.check(exercise.name, exercise.answer)
            is_from_solution |= dict.fromkeys(bound, bool(exercise))


def test_the_course_has_its_fixed_names_and_no_favourite_letter():
    fixed = "predict mse gradient descent normal-equation ridge r-squared durbin-watson first-step"
    fixed += " largest-learning-rate ads-slope ads-rmse ads-forecast"
    fixed += " sigmoid log-loss logistic-gradient percentile-interval"
    fixed += " f-statistic softmax softmax-gradient"
    names = ll.exercise_names()
    assert set(fixed.split()) <= set(names)
    assert len(names) == sum(len(lesson.exercises) for lesson in tutor.lessons) >= 130
    letters = Counter(EXERCISES[name].answer for name in named(Choice))
    assert max(letters.values()) < 2 * min(letters.values())
