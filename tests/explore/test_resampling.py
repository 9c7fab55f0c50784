"""What lesson 16's explorers draw and say."""

import re
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import lessonlib as ll
from tests.support.pictures import boxes_of, drawn, line_of


def figures(frame):
    found = re.findall(r"−?\d+(?:\.\d+)?", frame.sentence)
    return [float(figure.replace("−", "-")) for figure in found]


def bars(frame, name):
    """The middle and the height of each."""
    left, bottom, right, top = boxes_of(frame, name).T
    return (left + right) / 2, top - bottom


def test_the_bootstraps_pile_and_sentence_are_those_of_the_lines_drawn():
    explorer, slopes, lacking = ll.explore.bootstrap(), [], 0
    richest = ll.data.engel().x.max()
    for count in range(1, 61):
        frame = explorer.set(resamples=count).frame()
        slopes.append(line_of(frame)[1])
        incomes = np.vstack([drawn(frame, "once"), drawn(frame, "again")])[:, 0]
        lacking += richest not in incomes
        assert frame.scene["richest"].get_text().endswith("× 0") == (richest not in incomes)
        assert_allclose(figures(frame)[:4], [count, 235 - len(incomes), 235, slopes[-1]], atol=5e-4)
    spread = [np.std(slopes, ddof=1), 95, *np.percentile(slopes, [2.5, 97.5])]
    assert_allclose(figures(frame)[4:], spread, atol=5e-4)
    assert [bars(frame, name)[1].sum() for name in ("plain", "flagged")] == [60 - lacking, lacking]


def test_the_richest_household_splits_the_pile():
    frame = ll.explore.bootstrap().set(resamples=500).frame()
    (low, with_it), (high, without) = bars(frame, "plain"), bars(frame, "flagged")
    assert with_it.sum() + without.sum() == 500
    assert without.sum() / 500 == pytest.approx(np.exp(-1), abs=0.05)
    assert np.average(low, weights=with_it) < 0.48 < 0.54 < np.average(high, weights=without)


@pytest.mark.parametrize(
    ("species", "least", "most"), [("Gentoo", 4, 12), ("Chinstrap", 4, 12), ("Adelie", 350, 400)]
)
def test_a_shuffle_keeps_both_columns_and_luck_is_counted(species, least, most):
    explorer = ll.explore.permutation().set(species=species)
    x, y = drawn(explorer.frame(), "penguins").T
    real = stats.linregress(x, y)
    frame = explorer.set(shuffles=500).frame()
    same_x, shuffled = drawn(frame, "penguins").T
    assert_allclose([same_x, np.sort(shuffled)], [x, np.sort(y)])
    assert_allclose(line_of(frame), np.polyfit(x, shuffled, 1)[::-1])
    (inner, short), (outer, beyond) = bars(frame, "plain"), bars(frame, "flagged")
    assert np.abs(inner).max() < abs(real.slope) < np.abs(outer).min()
    k = beyond.sum()
    assert least <= k == 500 - short.sum() <= most
    said = [500, line_of(frame)[1], real.slope, k, 500, (k + 1) / 501]
    assert_allclose(figures(frame), said, atol=5e-4)
    assert stats.binomtest(int(k), 500, real.pvalue).pvalue > 0.01


def true_spread(case, n):
    if case == "maximum":
        return 20 * stats.beta(n, 1).std()
    weights = np.linalg.pinv(np.vander(np.linspace(10, 30, n), 2))[0]
    memory = (0.8 if case == "drift" else 0) ** np.abs(np.subtract.outer(range(n), range(n)))
    return 40 * np.sqrt(weights @ memory @ weights)


@pytest.mark.parametrize(
    ("case", "ratio"), [("slope", (0.9, 1.1)), ("drift", (0.2, 0.4)), ("maximum", (0, np.inf))]
)
def test_the_stand_in_is_set_against_the_true_spread(case, ratio):
    explorer, ratios = ll.explore.stand_in().set(case=case), []
    for rows, sample in product([10, 50, 100], range(11)):
        frame = explorer.set(rows=rows, sample=sample).frame()
        _, fresh, resampled, low, high, truth = figures(frame)
        assert fresh == pytest.approx(true_spread(case, rows), rel=0.05)
        ends, height = drawn(frame, "interval").T
        assert_allclose(ends, [low, high], atol=0.005)
        assert ("contains" in frame.sentence) == (low <= truth <= high)
        assert bars(frame, "resamples")[1].max() < height[0]
        assert case != "maximum" or ends[1] == drawn(frame, "houses")[:, 0].max() < truth
        ratios += [resampled / fresh] * (rows == 100)
    assert ratio[0] < np.mean(ratios) < ratio[1]
