"""What holds for every explorer, at the ends of its controls, on any data."""

from inspect import signature

import numpy as np
import pandas as pd
import pytest

import lessonlib as ll
from lessonlib.widgets import Again, Slider
from tests.support.pictures import (
    assert_is_sound,
    assert_labels_are_whole_and_apart,
    corners,
    limits,
)

# nbclient leaves event loops open, which may be collected during any later test.
pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")

EXPLORERS = {name: getattr(ll.explore, name) for name in ll.explore.__all__}
TAKE_DATA = [name for name, make in EXPLORERS.items() if "X" in signature(make).parameters]
CLASSIFIERS = {"sigmoid": 1, "boundary": 2, "threshold": 2}  # and their numbers of features

rng = np.random.default_rng(0)
noise = rng.normal(size=(3, 100_000))
long_name = "<b>a $5 name</b> that goes on and on, à la carte, for $6 more (£ a year)"
DATA = {
    "100,000 rows": (50 + 10 * noise[0], 5 * noise[0] + noise[1]),
    "years": (np.arange(1990, 2030), 340 + np.arange(40) + 3 * noise[0, :40]),
    "falling and negative": (noise[0, :30] - 3, -2 * noise[0, :30] + noise[1, :30] - 9),
    "tiny": (1e-6 * (2 + noise[0, :30]), 1e-3 * (noise[0, :30] + noise[1, :30])),
    "unrelated, with ties": (np.arange(60) % 4, noise[1, :60]),
    "long names, in millions": (
        pd.Series(1e6 * np.exp(noise[0, :50]), name=long_name),
        pd.Series(3e7 * np.exp(noise[0, :50] + noise[1, :50]), name=long_name[::-1]),
    ),
}


def on(name, x, y):
    """The explorer on this data, with labels and a second feature made up if it needs them."""
    if name in CLASSIFIERS:
        luck = noise[2, : len(x)]
        y = ll.maths.standardise(y) + 2 * luck[::-1] > 0
        x = x if CLASSIFIERS[name] == 1 else pd.DataFrame(x).assign(other=luck)
    return EXPLORERS[name](x, y)


def assert_every_corner_is_sound(explorer, check_every_label=False):
    first_limits = {}
    for position in corners(explorer):
        frame = explorer.film.frame(position)
        assert_is_sound(frame)
        has_words = any(
            artist in ax.texts for ax in frame.scene.figure.axes for artist in frame.scene.moving
        )
        if frame.scene not in first_limits or (check_every_label and has_words):
            assert_labels_are_whole_and_apart(frame.scene)
        assert first_limits.setdefault(frame.scene, limits(frame.scene)) == limits(frame.scene)


@pytest.mark.parametrize("name", EXPLORERS)
def test_every_corner_of_the_controls_is_sound(name):
    assert_every_corner_is_sound(EXPLORERS[name](), check_every_label=True)


@pytest.mark.parametrize("name", EXPLORERS)
def test_every_control_changes_the_frame_and_nothing_else_does(name):
    explorer, twin = EXPLORERS[name](), EXPLORERS[name]()

    def seen(film, position):
        frame = film.frame(position)
        return frame.scene.layers(), frame.sentence

    counts = [about["count"] for about in explorer.film.describe_controls()]
    middle = [count // 2 for count in counts]
    for axis, control in enumerate(explorer.film.controls.values()):
        moved = [*middle[:axis], middle[axis] - 1, *middle[axis + 1 :]]
        assert seen(explorer.film, moved) != seen(explorer.film, middle), control.label
        if isinstance(control, Slider | Again):
            labels = control.labels_for(explorer.film.setting(middle))
            assert len(set(labels)) == len(labels)
    assert seen(explorer.film, middle) == seen(twin.film, middle)


@pytest.mark.parametrize("data", DATA)
@pytest.mark.parametrize("name", TAKE_DATA)
def test_it_takes_the_learners_own_data(name, data):
    explorer = on(name, *DATA[data])
    assert_every_corner_is_sound(explorer)
    assert len("".join(explorer.frame().scene.layers())) < 40_000  # however many rows there are


@pytest.mark.parametrize(
    "name", sorted(set(TAKE_DATA) - {*CLASSIFIERS, "line_likelihood", "prior_width"})
)
def test_a_perfect_line_is_drawn(name):
    assert_every_corner_is_sound(EXPLORERS[name](np.arange(20), 3 + 2 * np.arange(20)))


@pytest.mark.parametrize("name", TAKE_DATA)
def test_unsuitable_data_is_refused_with_its_cause(name):
    x, y = DATA["years"]
    with pytest.raises(ValueError, match="both X and y"):
        EXPLORERS[name](x)
    with pytest.raises(ValueError, match="'size' is constant"):
        on(name, pd.Series(0 * x, name="size"), y)
    with pytest.raises(ValueError, match="missing value in row 3"):
        on(name, pd.Series(x, name="year").mask(x == 1993), y)


@pytest.mark.parametrize(
    ("name", "x", "y", "cause"),
    [
        ("squares", np.eye(5)[:, :2], range(5), "one feature"),
        ("squares", [1, 2], [1, 3], "at least 3 rows"),
        ("fit_by_hand", [1, 2, 3], [4, 4, 4], "nothing to predict"),
        ("forecast", [1, 2, 1, 2], [1, 2, 3, 4], "three different values"),
        ("prior_width", [1, 2, 3], [2, 4, 6], "no noise"),
        ("junk_features", range(8), range(8), "at least 14 rows"),
        ("sigmoid", [1, 2, 3], [1, 2, 3], "two classes"),
        ("boundary", [1, 2, 3], [0, 1, 0], "exactly 2 features"),
        ("threshold", range(20), [1] + [0] * 19, "too rare"),
    ],
)
def test_what_one_explorer_cannot_use_is_named(name, x, y, cause):
    with pytest.raises(ValueError, match=cause):
        EXPLORERS[name](x, y)
