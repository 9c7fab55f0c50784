from base64 import b64decode
from io import BytesIO

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from PIL import Image

import lessonlib as ll
from lessonlib import maths, plots

area, price = ll.data.houses()
X = maths.design_matrix(area)
bowl = maths.Bowl.of(X, price)


def test_sticks_run_from_the_line_to_each_point():
    sticks = plots.misses(area, price, [150, 15]).collections[0].get_segments()
    assert_allclose(sticks, [[(x, 150 + 15 * x), (x, y)] for x, y in zip(area, price, strict=True)])


def test_squares_are_square_and_as_tall_as_their_residuals():
    ax = plots.squares(area, price, [440, 0], xlim=(5, 35), ylim=(150, 700))
    ax._repr_mimebundle_()
    assert_allclose([-square.get_height() for square in ax.patches], price - 440)
    boxes = [square.get_window_extent() for square in ax.patches]
    assert_allclose([box.width for box in boxes], [box.height for box in boxes])


def test_rings_are_level_and_go_down():
    ax = plots.contours(bowl, (0, 100), (0, 40), units=("a", "b"))
    heights = np.array(
        [[maths.loss(X, price, at) for at in ring.get_xy()[::40]] for ring in ax.patches]
    )
    assert_allclose(heights.min(axis=1), heights.max(axis=1))
    assert np.all(np.diff(heights[:, 0]) < 0)
    assert ax.get_ylabel() == "slope θ₁ (b per a)"


def test_a_divergent_path_is_cut_short():
    ax = plots.contours(bowl, (-10, 100), (-10, 50), units=("a", "b"))
    plots.path(ll.gradient_descent(area, price, 0.003, 200).thetas, ax=ax)
    assert len(ax.lines[-1].get_xdata()) < 5


def test_qq_of_normal_values_is_on_the_diagonal():
    points = plots.qq(7 + 3 * maths.normal_quantiles(500)[::-1]).lines[0]
    assert_allclose(points.get_ydata(), points.get_xdata(), atol=0.01)


def test_influence_marks_the_rows_above_four_over_n():
    ax = plots.influence(ll.fit_linear(*ll.data.ads()).cooks_distance)
    assert list(ax.lines[0].get_xdata()) == [1, 10]


def test_intervals_pick_out_the_misses():
    hits, misses = plots.intervals([(0, 2), (2, 3), (-1, 0)], truth=1).collections
    assert (len(hits.get_segments()), len(misses.get_segments())) == (1, 2)


def test_series_differ_in_more_than_colour():
    ax = plots.curves([0, 1], {"a": 1, "b": 2}, ax=plots.lines(area, price, {"c": [0, 1]}))
    assert len({line.get_linestyle() for line in ax.lines}) == len(ax.lines) == 4


def test_a_picture_is_sharp_and_has_alt_text():
    data, metadata = plots.lines(area, price, {"guess": [0, 20]}, title="Close")._repr_mimebundle_()
    alt = "Close. Plot of price ($1,000) against area (100 sq ft), showing: guess."
    assert f'alt="{alt}"' in data["text/html"]
    image = Image.open(BytesIO(b64decode(data["image/png"])))
    assert image.width == pytest.approx(2 * metadata["image/png"]["width"], abs=1)


def test_names_stay_text():
    name = r'$\nonsense$ "<b>'
    html = plots.lines(pd.Series([1, 2], name=name), [1, 2], {name: [0, 1]})._repr_mimebundle_()[0]
    assert "&quot;&lt;b&gt;" in html["text/html"]
    assert "<b>" not in html["text/html"]


def test_draws_on_a_learners_axes_and_leaves_their_settings_alone():
    before, ax = dict(matplotlib.rcParams), Figure().add_subplot()
    assert plots.scatter(area, price, ax=ax) is ax
    assert_allclose(ax.lines[0].get_xydata(), ll.data.houses().table())
    assert dict(matplotlib.rcParams) == before


def test_each_case_gets_a_titled_panel_with_the_shared_settings():
    cases = {"Flat": (area, price, [440, 0]), "Sloped": (area, price, [150, 15])}
    axes = plots.each(plots.misses, cases, rows=2, ylim=(0, 900)).figure.axes
    assert [ax.get_title() for ax in axes] == list(cases)
    assert [ax.get_subplotspec().rowspan.start for ax in axes] == [0, 1]
    assert {ax.get_ylim() for ax in axes} == {(0, 900)}
    assert_allclose([ax.lines[1].get_ydata() for ax in axes], [[440, 440], [300, 600]])


def test_a_case_of_one_argument_needs_no_tuple():
    ax = plots.each(plots.histogram, {"Prices": price})
    assert sum(bar.get_height() for bar in ax.patches) == len(price)


def test_cases_must_fill_their_rows():
    with pytest.raises(ValueError, match="3 panels cannot be shared equally among 2"):
        plots.each(plots.histogram, dict.fromkeys("abc", price), rows=2)
