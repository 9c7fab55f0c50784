"""How a diagnosis displays."""

import subprocess
import sys
from html import escape

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

import lessonlib as ll
from lessonlib import plots

rng = np.random.default_rng(1)


def test_the_bundle_has_words_and_a_picture_with_alt_text():
    report = ll.diagnose(ll.fit_linear(*ll.data.ads()), ordered=True)
    data, metadata = report._repr_mimebundle_()
    assert set(data) == {"text/plain", "text/html", "image/png"}
    assert data["text/plain"] == repr(report)
    assert "2. Missed shape" in metadata["image/png"]["alt"]
    assert "<style" not in data["text/html"]
    for words in "Evidence", "What it harms", "What to try", "too few to tell":
        assert words in data["text/html"]
        assert words in data["text/plain"]


def test_the_report_draws_what_five_steps_does():
    year, co2 = ll.data.co2()
    fit = ll.fit_linear(year, co2)
    lesson = plots.five_steps(fit, year, unit="ppm", title="", time=year).figure
    for ours, theirs in zip(ll.diagnose(fit, ordered=True).figure().axes, lesson.axes, strict=True):
        assert_allclose(ours.lines[0].get_ydata(), theirs.lines[0].get_ydata(), atol=1e-6)


def test_suspects_come_first_among_many_features():
    X = rng.normal(size=(300, 12))
    fit = ll.fit_linear(X, X[:, 10] ** 2 + rng.normal(size=300) * np.exp(X[:, 8] / 2))
    axes = ll.diagnose(fit, ordered=True).figure().axes
    assert len(axes) == 9
    assert [ax.get_xlabel() for ax in axes[1:4]] == ["x11", "x9", "x1"]


def test_names_stay_text():
    name, x = r"<b>é $\bad$", rng.normal(size=60)
    table = pd.DataFrame(
        {name: x, "band": [name, "plain"] * 30}, index=[f"{name}{i}" for i in range(60)]
    )
    y = pd.Series(x**2 + rng.normal(0, 0.3, 60), table.index, name=name)
    for fit in ll.fit_linear(table, y), ll.fit_logistic(table, y > 1):
        html = ll.diagnose(fit)._repr_mimebundle_()[0]["text/html"]  # bad maths would raise
        assert "<b>" not in html
        assert f"Row {escape(name)}" in html
        assert html.startswith('<div class="tex2jax_ignore mathjax_ignore"')


def test_a_crowd_keeps_its_pattern_and_its_outliers():
    x = rng.uniform(-1, 1, 50_000)
    y = x**2 + rng.normal(size=len(x))
    y[[10, 20]] = 500, -8
    _, against_x, qq, influence = ll.diagnose(ll.fit_linear(x, y)).figure().axes
    far, lone, _, means = against_x.lines
    assert list(far.get_xdata()) == [x[10]]
    assert x[20] in lone.get_xdata()
    assert against_x.get_ylim()[1] < 15
    assert np.corrcoef(means.get_xdata() ** 2, means.get_ydata())[0, 1] > 0.9
    assert len(qq.lines[0].get_ydata()) <= 600
    assert qq.lines[0].get_ydata().max() > 100
    assert {11, 21} <= set(influence.lines[0].get_xdata())


def test_the_slow_libraries_load_only_when_needed():
    code = (
        "import sys, lessonlib as ll; ll.diagnose; assert 'statsmodels' not in sys.modules; "
        "repr(ll.diagnose(ll.fit_linear(*ll.data.ads()))); assert 'matplotlib' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
