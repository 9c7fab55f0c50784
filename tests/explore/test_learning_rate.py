import itertools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lessonlib as ll
from tests.support.oracles import plain_descent
from tests.support.pictures import assert_labels_are_whole_and_apart

area, price = ll.data.houses()
rng = np.random.default_rng(0)
many = rng.normal(50, 10, 100_000)
DATA = {
    "houses": (),
    "ads": ll.data.ads(),
    "years": ll.data.co2(),
    "falling and negative": ([-3, -1, 0, 2], [-1, -4, -4, -9]),
    "constant y": (range(7), [0.1] * 7),
    "perfect line": ([1, 2, 3], [2, 4, 6]),
    "tiny": ([1e-6, 2e-6, 4e-6], [1e-3, 3e-3, 4e-3]),
    "in dollars": (100 * area, 1000 * price),
    "100,000 rows": (many, many + rng.normal(size=many.size)),
}


@pytest.fixture
def explorer():
    return ll.explore.learning_rate()


def rates(explorer):
    return np.array(
        explorer.film.controls["alpha"].stops_for(explorer.film.setting(explorer.position))
    )


def test_it_opens_on_the_raw_houses_and_points_to_the_cure(explorer):
    assert explorer.values == {"alpha": 0.001, "standardised": False, "steps": 200}
    assert next(iter(explorer.film.controls)) == "alpha"
    for fact in ["(4.727, 21.97)", "J = 965", "against 242", "leaves J at 884", "standardised"]:
        assert fact in repr(explorer)


@pytest.mark.parametrize(("standardised", "limit"), [(False, 0.00234804), (True, 1)])
def test_the_stops_follow_the_limit(explorer, standardised, limit):
    stops = rates(explorer.set(standardised=standardised))
    assert len(stops) >= 100
    assert np.all(np.diff(stops) > 0)
    assert np.sum((limit / 2 < stops) & (stops < limit)) >= 40
    assert np.sum(stops > limit) >= 10
    labels = explorer.film.controls["alpha"].labels_for({"standardised": standardised})
    assert [float(label) for label in labels] == list(stops)


@pytest.mark.parametrize("standardised", [False, True])
@pytest.mark.parametrize("name", DATA)
def test_the_slow_rates_include_the_round_numbers(name, standardised):
    stops = rates(ll.explore.learning_rate(*DATA[name]).set(standardised=standardised))
    round_numbers = {float(f"{first}e{power}") for first in (1, 2, 5) for power in range(-12, 1)}
    wanted = {rate for rate in round_numbers if stops[0] < rate < stops[39]}
    assert len(stops) == 121
    assert len(wanted) >= 6
    assert wanted <= set(stops)


@pytest.mark.parametrize(
    ("settings", "opening", "closing"),
    [
        ({"alpha": 0.00001}, "Too small", "Try switching"),
        ({"alpha": 0.001, "steps": 50_000}, "Smooth", "has arrived"),
        ({"alpha": 0.001, "steps": 30_000}, "Smooth", "another α would arrive"),
        ({"standardised": True, "alpha": 0.1, "steps": 5}, "Smooth: with α = 0.1,", "another α"),
        ({"alpha": 0.002}, "Zigzag", "No α arrives"),
        ({"alpha": 0.0024}, "Diverging", "against 242"),
        ({"alpha": 1, "steps": 50_000}, "Diverging", "too large"),
        (
            {"standardised": True, "alpha": 0.5, "steps": 1},
            "Smooth",
            "(440, 127.9) and J = 242: it has",
        ),
        ({"standardised": True, "alpha": 1}, "At the limit", "θ = (0, 0) and J = 210,200"),
    ],
)
def test_the_sentence_names_the_regime(explorer, settings, opening, closing):
    sentence = repr(explorer.set(**settings))
    assert sentence.startswith(opening)
    assert closing in sentence


@pytest.mark.parametrize("standardised", [False, True])
@pytest.mark.parametrize(("stop", "steps"), [(0, 1), (39, 200), (90, 30), (95, 3000)])
def test_the_panels_show_what_a_plain_loop_does(explorer, standardised, stop, steps):
    explorer.set(standardised=standardised, steps=steps).turn(0, stop)
    x = ll.maths.standardise(area) if standardised else area.to_numpy()
    intercept, slope, J = plain_descent(x, price, explorer.values["alpha"], steps)
    scene = explorer.frame().scene
    path, loss, line, slopes = (
        scene[f"right {name}"] for name in ["path", "loss", "line", "slope"]
    )
    assert_allclose(path.get_xydata()[[0, -1]], [(0, 0), (intercept, slope)], rtol=1e-7)
    assert_allclose(loss.get_xydata()[[0, -1]], [(0, 210_200), (steps, J)], rtol=1e-7)
    assert_allclose(line.get_xydata().T, [(10, 30), intercept + slope * x[[0, -1]]], rtol=1e-7)
    assert_allclose(slopes.get_ydata()[1], plain_descent(x, price, explorer.values["alpha"], 1)[1])


@pytest.mark.parametrize("name", DATA)
def test_no_corner_of_the_controls_is_blank_or_warns(name):
    explorer = ll.explore.learning_rate(*DATA[name])
    for position in itertools.product([0, 98, 120], [0, 1], [0, -1]):
        frame = explorer.film.frame(position)
        path, loss = frame.scene["right path"], frame.scene["right loss"]
        assert len(path.get_xdata()) >= 2
        assert len(loss.get_xdata()) >= 2
        assert "nan" not in frame.sentence + "".join(frame.scene.layers())
        assert "inf" not in frame.sentence


@pytest.mark.parametrize("standardised", [False, True])
@pytest.mark.parametrize("name", DATA)
def test_the_minimum_is_in_view_and_no_label_is_cut_off(name, standardised):
    scene = ll.explore.learning_rate(*DATA[name]).set(standardised=standardised).frame().scene
    contours = scene.figure.axes[1]
    assert contours.viewLim.contains(*contours.lines[0].get_xydata()[0])
    assert_labels_are_whole_and_apart(scene)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((area,), "both X and y"),
        ((np.eye(5)[:, :2], price), "one feature"),
        ((pd.Series([3, 3, 3], name="size"), [1, 2, 3]), "'size' is constant"),
    ],
)
def test_unsuitable_data_is_refused(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        ll.explore.learning_rate(*arguments)


def test_a_learners_gradient_is_drawn_beside_the_right_one():
    explorer = ll.explore.learning_rate(gradient=lambda X, y, t: ll.maths.gradient(X, y, t) / 2)
    frame = explorer.frame()
    right, theirs = (frame.scene[f"{whose} path"].get_xydata()[-1] for whose in ["right", "their"])
    assert_allclose(right, plain_descent(area, price, 0.001, 200)[:2])
    assert_allclose(theirs, plain_descent(area, price, 0.0005, 200)[:2])
    assert f"another path, to θ = ({theirs[0]:.4g}, {theirs[1]:.4g})" in frame.sentence


@pytest.mark.parametrize(
    ("factor", "alpha", "whose"),
    [(1, 0.1, ""), (20, 0.1, "your"), (0.1, 1.17, "the correct"), (1, 1.17, "both")],
)
def test_the_notes_say_which_run_is_out_of_view(factor, alpha, whose):
    explorer = ll.explore.learning_rate(gradient=lambda *given: factor * ll.maths.gradient(*given))
    scene = explorer.set(standardised=True, alpha=alpha, steps=30).frame().scene
    assert scene["path note"].get_text().split(" run")[0] == whose
    assert scene["line note"].get_text().split(" line")[0] == whose
    assert_labels_are_whole_and_apart(scene)


@pytest.mark.parametrize(
    ("gradient", "words"),
    [
        (ll.maths.gradient, "the very same path"),
        (lambda X, y, t: -1e3 * ll.maths.gradient(X, y, t), "overflow"),
        (lambda X, y, t: X @ y, "pairs 2 entries on its left with 5 on its right. Likely cause"),
        (lambda X, y, t: X.T * (X @ t - y), "an array of shape (2, 5)"),
        (lambda X, y, t: t / 0, "NaN"),
        (lambda X, y, t: print(t), "does not return numbers"),
        (lambda X, y, t: ..., "not written yet"),
    ],
)
def test_a_broken_gradient_still_gives_a_picture(gradient, words, capsys):
    explorer = ll.explore.learning_rate(gradient=gradient)
    assert words in repr(explorer)
    for position in itertools.product([0, 120], [0, 1], [0, -1]):
        assert "nan" not in "".join(explorer.film.frame(position).scene.layers())
    assert capsys.readouterr().out == ""
