"""The book's explorers have what the lessons ask for. Nothing here builds the book."""

import gzip
import json
import re
from base64 import b64decode
from functools import cache
from html import unescape
from itertools import product
from math import prod
from pathlib import Path

import pytest
from playwright.sync_api import expect

import lessonlib as ll
from lessonlib.book.building import FRAMES_EACH
from lessonlib.book.frames import publish
from lessonlib.book.thinning import thinned
from lessonlib.kernel import browser_code
from lessonlib.widgets import Explorer
from lessonlib.widgets.view import SHARED_SCRIPTS

# The settings that the lessons' words name, beyond the ends of each slider.
NAMED = {
    "bands": [{"rows": 8, "noise": 80, "level": 0.5, "sample": n} for n in range(11)],
    "bias_variance": [{"degree": degree, "noise": 50} for degree in range(15)],
    "bootstrap": [{"resamples": n} for n in (3, 4, 5, 6, 7, 500)],
    "boundary": [{"step": step} for step in range(14)],
    "calibration": [{"boldness": boldness} for boldness in (0.3, 1, 3)],
    "collinearity": [{"correlation": 0.995, "lam": lam} for lam in (0, 1, 3.9, 5)],
    "descent_steps": [{"step": step, "intercept": 0, "slope": 0} for step in (0, 1, 2, 3, 200)],
    "diamond_and_disc": [{"budget": 1, "second": second} for second in (-2.5, 1.5, 2.5)],
    "double_descent": [{"features": 20, "lam": lam} for lam in (0, 10)],
    "forecast": [{"x": 5}, {"x": 6}],
    "gradient_arrow": [
        {"rescaled": False, "intercept": 100, "slope": 10},
        {"rescaled": True, "intercept": 100, "slope": 100},
    ],
    "learning_rate": [
        {"standardised": False, "alpha": 0.001, "steps": 200},
        *({"standardised": True, "alpha": alpha, "steps": 5} for alpha in (0.1, 0.5, 0.8, 1)),
    ],
    "new_samples": [{"samples": n, "rows": rows} for n in (6, 7, 8, 200) for rows in (12, 48)],
    "optimiser_race": [{"alpha": 0.032, "batch_size": 1}],
    "penalty_path": [{"penalty": "lasso", "lam": 2818.4}],
    "permutation": [{"shuffles": n, "species": "Adelie"} for n in (0, 1, 2, 3, 4, 500)],
    "polynomial_degree": [{"degree": degree, "sample": 5} for degree in range(12)],
    "prior_width": [{"tau": 2, "copies": 1}],
    "regions": [{"step": step} for step in range(11)],
    "sigmoid": [{"slope": 0, "intercept": 0}],
    "stand_in": [{"rows": 10, "case": "slope", "sample": n} for n in range(11)],
    "softmax": [{"adelie": z, "chinstrap": z, "gentoo": z, "shift": 1} for z in (0, 1)],
}

# What the lessons say can be done: the controls to hold, and words that some setting then shows.
TASKS = [
    ("bands", {"rows": 8, "noise": 80, "level": 0.5}, "misses the truth"),
    ("descent_steps", {"step": 200}, r"J = 242\b.*against 242"),
    ("fit_by_hand", {}, "You have beaten it"),
    ("influence", {"x": 22.2}, r"Cook's distance 0\.0"),
    ("learning_rate", {"standardised": False, "alpha": 0.001}, "it has arrived"),
    ("learning_rate", {"standardised": True, "steps": 1}, "it has arrived"),
    ("line_likelihood", {}, r"log L = (\S+)\. .* would reach \1\."),
    ("noise_and_spread", {"spread": 15, "noise": 30, "sample": 0}, r"= 0\.98\."),
    ("noise_and_spread", {"spread": 2, "sample": 0}, r"= 0\.98\."),
    ("optimiser_race", {"step": 100}, "plain has diverged, momentum has a loss"),
    ("optimiser_race", {"step": 100}, "momentum has diverged, and Adam has a loss"),
    ("penalty_path", {"penalty": "lasso"}, "the lowest of all"),
    ("penalty_path", {"penalty": "ridge"}, "the lowest of all"),
    ("penalty_path", {"penalty": "ridge"}, "no larger λ"),
    ("sigmoid", {}, r"The loss is 0\.29"),
    ("squares", {}, r"area of J = 24[23],"),
    ("threshold", {}, "and miss 5,"),
]


@cache
def whole(name):
    return getattr(ll.explore, name)()


@cache
def barest(name):
    """With no room to spare, so that whatever is found is not there by luck."""
    film, _ = thinned(whole(name), 0)
    return Explorer(film.stage, **film.controls)


def counts_of(film):
    return [about["count"] for about in film.describe_controls()]


@pytest.mark.parametrize("name", NAMED)
def test_each_setting_that_the_text_names_is_there(name):
    for setting in NAMED[name]:
        assert barest(name).set(**setting).values.items() >= setting.items()


@pytest.mark.parametrize(("name", "held", "words"), TASKS)
def test_each_task_can_be_done(name, held, words):
    film = barest(name).film
    everywhere = product(*map(range, counts_of(film)))
    allowed = (place for place in everywhere if film.values(place).items() >= held.items())
    assert any(re.search(words, film.frame(place).sentence) for place in allowed)


@pytest.mark.parametrize("name", ll.explore.__all__)
def test_every_control_changes_its_picture(name):
    film = barest(name).film
    middle = [count // 2 for count in counts_of(film)]

    def shown(position, is_answer):
        frame = film.frame(position)
        return frame.sentence if is_answer else frame.scene.layers()

    controls = film.describe_controls()
    answers = [about["resets"] for about in controls if about["quiz"]]  # these change only words
    for axis, about in enumerate(controls):
        moved = [*middle[:axis], middle[axis] - 1, *middle[axis + 1 :]]
        assert shown(moved, axis in answers) != shown(middle, axis in answers), about["label"]


@pytest.mark.parametrize("name", ll.explore.__all__)
def test_thinning_keeps_the_opening_the_ends_the_buttons_and_the_budget(name):
    explorer = whole(name)
    film, opening = thinned(explorer, FRAMES_EACH)
    assert film.values(opening) == explorer.values
    assert prod(counts_of(film)) <= FRAMES_EACH * len(opening)
    described = zip(film.describe_controls(), explorer.film.describe_controls(), strict=True)
    for (key, control), (about, before) in zip(film.controls.items(), described, strict=True):
        assert about | {"count": before["count"]} == before
        for setting in film.settings() if about["kind"] == "Slider" else []:
            kept, every = control.stops_for(setting), explorer.film.controls[key].stops_for(setting)
            assert (kept[0], kept[-1]) == (every[0], every[-1])


def test_a_lesson_may_open_an_explorer_anywhere():
    explorer = ll.explore.bands().set(rows=13, noise=37, level=0.61, sample=20)
    film, opening = thinned(explorer, 0)
    assert film.values(opening) == {"rows": 13, "noise": 37, "level": 0.61, "sample": 20}


def reels_in(html):
    return json.loads(unescape(re.search('data-about="(.*?)"', html)[1]))["reels"]


def test_what_repeats_is_stored_once(tmp_path):
    first, second = (
        reels_in(publish(explorer, tmp_path, Path("frames"), 20))
        for explorer in [whole("collinearity"), ll.explore.collinearity().set(lam=1)]
    )
    assert first == second
    packed = (tmp_path / first[0]["src"]).read_text().split('"')[1]
    reel = json.loads(gzip.decompress(b64decode(packed)))
    assert len(set(reel["parts"])) == len(reel["parts"]) < 2 * len(reel["frames"])  # of 3 layers


def test_the_page_finds_each_frame_in_its_reel(page, tmp_path, monkeypatch):
    monkeypatch.setattr("lessonlib.book.frames.REEL_FRAMES", 10)
    twin = barest("noise_and_spread").set(spread=2, noise=30, sample=0)
    html = publish(whole("noise_and_spread"), tmp_path, Path("frames"), 0)
    assert len(reels_in(html)) > 3
    (tmp_path / "page.html").write_text(f'<meta charset="utf-8">{html}', "utf-8")
    page.goto((tmp_path / "page.html").as_uri())
    page.add_script_tag(content=browser_code("lessonlib.widgets", *SHARED_SCRIPTS, "page.js"))
    for sample in (1, 2, 0):
        page.get_by_role("button", name="New sample").dispatch_event("click")
        for noise in range(counts_of(twin.film)[1]):
            page.get_by_role("slider", name="noise").fill(str(noise))
            twin.set(sample=sample).turn(1, noise)
            expect(page.get_by_role("status")).to_have_text(repr(twin))


def test_a_learners_gradient_takes_each_step_once_for_all_its_frames():
    calls = []

    def gradient(X, y, theta):
        calls.append(theta)
        return X.T @ (X @ theta - y) / len(y)

    explorer = ll.explore.learning_rate(gradient=gradient)
    opening = repr(explorer)
    assert len({repr(explorer.set(steps=steps)) for steps in (10, 300, 100)}) == 3
    assert (repr(explorer.set(steps=200)), len(calls)) == (opening, 300)
