"""The checker's general behaviour, on answers that no exercise lists."""

import pickle
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lessonlib as ll
from lessonlib import maths
from lessonlib.checking.tutor import Tutor, judge
from lessonlib.course.current import tutor

n = 5  # stand-ins for a notebook's variables
leftover = np.arange(5.0)


def unlisted(name, answer):
    return judge(replace(tutor.exercises[name], mistakes=[]), answer)


def prints(y, p):
    print(maths.mse(y, p))


def forgets(y, p):
    maths.mse(y, p)


def only_dots(y, p): ...


def half_written(y, p):
    r = ...
    return np.mean(r**2)


def with_first_wrong(X, y, t):
    return maths.gradient(X, y, t) * np.where(np.arange(len(t)) == 0, np.sum(X), 1)


@pytest.mark.parametrize(
    ("name", "answer", "mistake"),
    [
        ("mse", lambda y, p: 3 * maths.mse(y, p), "constant-factor"),
        ("mse", lambda y, p: -maths.mse(y, p), "sign"),
        ("mse", lambda y, p: np.sum((y - p) ** 2) / 2, "factor-of-n"),
        ("mse", lambda y, p: maths.mse(y, p) / len(y), "divided-by-n"),
        ("mse", lambda y, p: np.sum((y - p) ** 2) / (len(y) - 1), "n-minus-one"),
        ("mse", lambda y, p: 1 / 2 * len(y) * np.sum((y - p) ** 2), "factor-of-n"),
        ("mse", lambda y, p: maths.mse(y, p) + 1, "offset"),
        ("mse", maths.rmse, "square-root"),
        ("mse", lambda y, p: (y - p) ** 2, "not-averaged"),
        ("mse", lambda y, p: np.sum((y - p)[1:] ** 2) / len(y), "ignored-row"),
        ("mse", lambda y, p: np.sum((y - p)[:-1] ** 2) / len(y), "ignored-row"),
        ("mse", lambda y, p: (y[0] - p[0]) ** 2 / len(y), "first-row-only"),
        ("mse", lambda y, p: (y[-1] - p[-1]) ** 2 / len(y), "last-row-only"),
        ("mse", lambda y, p: np.mean(y**2), "ignored-argument"),
        ("mse", lambda y, p: np.mean(np.log(y - p)), "not-finite"),
        ("mse", lambda y, p: np.sum((y - p) ** 2) / n, "notebook-variable"),
        ("mse", lambda y, p: np.mean((leftover - p) ** 2), "notebook-variable"),
        ("mse", lambda y, p: np.mean((leftover - p) ** 4), "notebook-variable"),
        ("mse", lambda y, p: np.sum((y - p) ** 2) / 5, "fixed-size"),
        ("mse", lambda y, p: f"{maths.mse(y, p)}", "not-numbers"),
        ("mse", lambda y, p: [], "not-numbers"),
        ("hinge", lambda x, k: max(0, x - k), "array-as-condition"),
        ("mse", prints, "print-for-return"),
        ("mse", forgets, "no-return"),
        ("mse", 4.5, "not-a-function"),
        ("mse", lambda y: 0, "signature"),
        ("mse", lambda y, p: np.mean((y - p) ^ 2), "caret"),
        ("mse", lambda y, p: y[len(y)], "index-out-of-range"),
        ("mse", lambda y, p: y - p.mean, "not-called"),
        ("r-squared", lambda y, p: round(maths.r_squared(y, p), 1), "too-few-digits"),
        ("predict", lambda X, t: np.sort(X @ t), "order"),
        ("predict", lambda X, t: (X @ t)[1:], "first-missing"),
        ("predict", lambda X, t: X[:, 1:] @ t[1:], "offset"),
        ("predict", lambda t, X: X @ t, "swapped-arguments"),
        ("gradient", with_first_wrong, "one-entry"),
        ("gradient", lambda X, y, t: maths.gradient(X, y, t)[::-1], "order"),
        ("gradient", lambda X, y, t: X.T @ (X @ t - y[:, None]), "broadcast"),
        ("gradient", lambda X, y, t: 2 / len(t) * X.T @ (X @ t - y), "column-count"),
        ("normal-equation", lambda X, y: np.linalg.lstsq(X, y), "extra-values"),
        ("square-derivative", lambda y, c: 2 * c - y, "one-term"),
        ("ads-slope", -13.606, "sign"),
        ("ads-slope", 13606, "power-of-ten"),
        ("ads-slope", 14, "too-few-digits"),
        ("ads-rmse", 0.89, "too-few-digits"),
        ("ads-slope", 13.62, "slightly-off"),
        ("ads-slope", "13.6", "not-numbers"),
        ("ads-slope", None, "not-numbers"),
        ("ads-slope", np.nan, "not-finite"),
        ("first-step", [18.856, 0.88], "order"),
        ("first-step", [0.88, 7], "one-entry"),
        ("first-step", 18.856, "shape"),
        ("ads-cause", "e", "not-an-option"),
        ("ads-cause", 1, "not-an-option"),
    ],
)
def test_a_mistake_that_nobody_listed_is_named(name, answer, mistake):
    verdict = unlisted(name, answer)
    assert verdict.status in {"wrong", "error"}
    assert verdict.mistake == mistake


@pytest.mark.parametrize("cut", [0.25, 0.4, 0.6, 1])
def test_a_misplaced_cut_off_does_not_pass(cut):
    assert not ll.check(
        "soft-threshold",
        lambda xy, xx, lam: (abs(xy) > cut * lam) * (xy - np.sign(xy) * lam / 2) / xx,
    )


def test_a_wrong_whole_number_is_not_blamed_on_rounding():
    assert ll.check("epoch-steps", 50).mistake is None


def test_an_attribute_is_not_taken_for_a_notebook_variable():
    answer = eval("lambda y, p: np.mean(np.abs(y - p))", {"np": np, "mean": 3})
    assert "notebook" not in ll.check("mse", answer).message


def test_a_notebook_variable_is_pointed_out_beside_any_other_diagnosis():
    assert (
        "`n` from the notebook"
        in ll.check("row-gradient", lambda x, y, t: 2 / n * (x @ t - y) * x).message
    )


def test_a_notebook_variable_that_counts_the_rows_is_given_its_replacement():
    assert "`len(y)`" in ll.check("mse", lambda y, p: np.sum((y - p) ** 2) / n).message
    verdict = ll.check("mse", lambda y, p: np.mean((leftover - p) ** 2))
    assert "of rows" not in verdict.message


def test_a_blank_is_told_from_an_answer_that_uses_one():
    def my_sigmoid(z):
        return ...

    def my_gradient(X, y, theta):
        return X.T @ (my_sigmoid(X @ theta) - y) / len(y)

    assert "uses something that still has" in ll.check("logistic-gradient", my_gradient).message
    assert "Put your answer" in ll.check("logistic-gradient", lambda X, y, t: ... - y).message


def test_an_array_in_the_place_of_an_axis_is_explained():
    assert "use `np.maximum`" in ll.check("hinge", lambda x, knot: np.max(0, x - knot)).message


def test_a_function_pasted_inside_a_lambda_is_told_to_stand_alone():
    slope = tutor.exercises["square-derivative"].answer
    assert "in place of your whole" in ll.check("square-derivative", lambda y, c: slope).message
    assert ll.check("square-derivative", slope)


def test_pi_is_no_notebook_variable():
    answer = eval("lambda r, s: -np.log(s * pi) - r**2", {"np": np, "pi": np.pi})
    assert "notebook" not in ll.check("log-density", answer).message


def test_a_solution_says_what_to_check():
    assert "in place of" not in ll.solution("mse").text  # whose cell checks `my_mse` already
    assert "check `adjusted` in place of" in ll.solution("adjusted-r-squared").text


def test_a_bare_numpy_name_is_sent_to_numpy():
    assert "put `np.` in front" in ll.check("log-density", eval("lambda r, s: -log(s)")).message


def test_several_numbers_need_no_brackets():
    assert ll.check("line-through-two", 65, 18.5)
    assert ll.check("line-through-two", 18.5, 65).status == "wrong"
    assert "Write 1,500 as `1500`" in ll.check("first-price", 7, 000).message


def test_two_slips_at_once():
    verdict = ll.check("gradient", lambda X, y, t: 2 / len(t) * X.T @ (y - X @ t))
    assert verdict.mistake == "column-count"
    assert "sign" in verdict.message
    verdict = ll.check("mse", lambda y, p: np.sum(np.abs(y - p)))
    assert verdict.mistake == "absolute"
    assert verdict.message.startswith("Your result is always n times that of a common slip")


@pytest.mark.parametrize(
    ("name", "answer", "mistake", "untrue"),
    [
        ("mse", lambda y, p: np.sum(y - p) ** 2 / len(y), "squared-too-late", "missing"),
        ("mae", lambda y, p: np.max(np.abs(y - p)), None, "last row"),
        ("gradient", lambda X, y, t: 1 / n * X.T @ (X @ t - y), "notebook-variable", "sum"),
        ("gradient", lambda X, y, t: 2 / len(y) * (X @ t - y) @ X.T, "shape-mismatch", "missing"),
        ("shape-of-x", [201, 4], "one-entry", "digits"),
        ("rows-left", 130.4, None, "digits"),
    ],
)
def test_a_coincidence_is_not_offered_as_the_cause(name, answer, mistake, untrue):
    verdict = ll.check(name, answer)
    assert verdict.mistake == mistake
    assert untrue not in re.sub(r"(?m)^    line.*", "", verdict.message)


def test_an_argument_that_soon_stops_mattering_is_not_called_ignored():
    def two_steps_at_most(X, y, alpha, steps):
        return maths.Bowl.of(X, y).theta_after(min(steps, 2), alpha)

    assert ll.check("descent", two_steps_at_most).mistake is None


def test_what_was_observed_stands_apart_from_the_guess():
    observed, guess = ll.check("mse", lambda y, p: 3 * maths.mse(y, p)).message.split("\n\n")
    assert observed == "Your result is always 3 times the right one."
    assert guess.startswith("Likely cause: ")


@pytest.mark.parametrize(
    ("scale", "words"),
    [(lambda n: 1 / 2, "1/2 times `lam`"), (lambda n: n / 2, "1/2 × n times `lam`")],
)
def test_a_penalty_on_another_scale_is_named(scale, words):
    verdict = ll.check("ridge", lambda X, y, lam: maths.ridge(X, y, lam * scale(len(y))))
    assert verdict.mistake == "scaled-argument"
    assert words in verdict.message


def test_labels_may_be_used_as_integers_or_as_floats():
    def indexed(y, p):
        return np.mean(np.log(np.column_stack([1 - p, p])[np.arange(len(y)), y]))

    def in_place(y, p):
        y += p - 1
        return -np.mean(np.log(np.abs(y)))

    assert ll.check("log-loss", lambda y, p: -indexed(y, p))
    assert ll.check("log-loss", indexed).mistake == "sign"
    assert ll.check("log-loss", in_place)


def test_a_verdict_can_be_pickled():
    verdict = pickle.loads(pickle.dumps(ll.check("first-price", 366.8)))
    assert (verdict.status, verdict.mistake) == ("wrong", "no-intercept")


def test_with_no_diagnosis_it_shows_the_smallest_failing_input():
    verdict = ll.check("mse", lambda y, p: np.mean(np.abs(y - p) ** 2.5))
    assert (verdict.status, verdict.mistake) == ("wrong", None)
    shown = {"np": np}
    exec(verdict.message.split("\n\n")[1].replace("    ", ""), shown)
    assert len(shown["y"]) == 3
    assert f"should give {maths.mse(shown['y'], shown['y_hat']):.6g}." in verdict.message


@given(st.floats(0.2, 3).filter(lambda power: min(abs(power - 1), abs(power - 2)) > 0.01))
def test_a_strange_answer_neither_passes_nor_gets_a_false_diagnosis(power):
    verdict = ll.check("mse", lambda y, p: np.mean(np.abs(y - p) ** power))
    assert (verdict.status, verdict.mistake) == ("wrong", None)


@pytest.mark.parametrize("answer", [..., lambda y, p: ..., only_dots, half_written])
def test_dots_are_unattempted(answer):
    assert ll.check("mse", answer).status == "unattempted"
    assert ll.check("first-step", [..., ...]).status == "unattempted"


def test_right_answers_may_print_round_and_change_their_arguments(capsys):
    def untidy(y, p):
        y -= p
        print(y)
        return float(f"{np.mean(y**2):.3g}")

    assert [ll.check("mse", untidy).status for _ in range(2)] == ["correct"] * 2
    assert capsys.readouterr().out == ""
    assert ll.check("predict", lambda X, t: X @ t.reshape(-1, 1))
    assert ll.check("predict", np.matmul)
    assert ll.check("ads-cause", " (B) ")


def test_an_iterative_solver_passes():
    assert ll.check(
        "normal-equation", lambda X, y: ll.gradient_descent(X[:, 1:], y, 0.02, 5000).theta
    )


@pytest.mark.parametrize("error", [ZeroDivisionError("oops"), SystemExit("oops")])
def test_a_crash_shows_the_learners_line(error):
    def crashes(y, p):
        raise error  # the guilty line

    verdict = ll.check("mse", crashes)
    assert verdict.status == "error"
    assert "# the guilty line" in verdict.message
    assert f"{type(error).__name__}: oops" in verdict.message
    assert "lessonlib" not in verdict.message


def test_an_interrupt_leaves_everything_usable():
    def stuck(y, p):
        y[:] = 0
        raise KeyboardInterrupt

    assert ll.check("mse", stuck).mistake == "interrupted"
    assert ll.check("mse", maths.mse)


def test_what_a_learner_wrote_stays_text():
    html = ll.check("mse", lambda y, p: int("<img src=x>"))._repr_html_()
    assert "&lt;img" in html
    assert "<img" not in html


@pytest.mark.parametrize("function", [ll.check, ll.hint, ll.solution, ll.drill])
def test_an_unknown_name_suggests_the_nearest(function):
    with pytest.raises(ValueError, match="Did you mean 'r-squared'"):
        function("R_square")
    with pytest.raises(TypeError, match="name comes first"):
        function(maths.mse)


def test_hints_come_in_stages_and_end_at_the_solution():
    fresh, (first, second) = Tutor(tutor.lessons, called="ll"), tutor.exercises["mse"].hints
    hints = [repr(fresh.hint("mse")) for _ in range(3)]
    assert first in hints[0]
    assert second not in hints[0]
    assert second in hints[1]
    assert hints[1] == hints[2]
    assert 'll.solution("mse")' in hints[2]


@pytest.mark.parametrize("name", ["ridge", "ads-slope", "ads-cause"])
def test_the_solution_as_shown_passes(name):
    names = {"np": np}
    exec(
        "\n".join(line[4:] for line in repr(ll.solution(name)).splitlines() if line[:4] == "    "),
        names,
    )
    assert ll.check(name, list(names.values())[-1])
