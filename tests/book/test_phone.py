"""The book on a phone: stacked pictures, and real touches in Chromium's mobile emulation."""

import re
from itertools import chain

import numpy as np
import pytest
from matplotlib.text import Text
from PIL import Image
from playwright.sync_api import expect

import lessonlib as ll
from lessonlib.book.phone import stack_scenes
from lessonlib.plots.panel import panels
from lessonlib.plots.picture import DENSITY, paint
from lessonlib.plots.stacking import PHONE_WIDTH, stacked

WIDTH, HEIGHT = 390, 844
LESSON = "02_mean_squared_error.html"


@pytest.fixture
def device():
    return {"viewport": {"width": WIDTH, "height": HEIGHT}, "is_mobile": True, "has_touch": True}


def test_a_stacked_figure_has_every_label_whole_and_leaves_the_original_alone():
    axes = panels(3, title="A title that is much too long for one line of a phone's", sharey=True)
    for ax in axes:
        ax.plot([0, 1], [0, 50_000])
        ax.set(title="A panel", xlabel="area")
    axes[0].set_ylabel("price")
    axes[1].tick_params(labelleft=False)
    axes[2].text(0.5, 0, "a note", fontsize=8)
    wide = axes[0].figure
    paint(wide)
    places = [ax.bbox.bounds for ax in axes]

    narrow = stacked(wide)
    paint(narrow)
    assert narrow.bbox.width == PHONE_WIDTH * DENSITY
    assert min(text.get_fontsize() for text in narrow.findobj(Text)) == 11
    assert [ax.get_ylabel() for ax in narrow.axes] == ["price"] * 3
    assert narrow.axes[1].get_yticklabels()
    shapes = [[ax.bbox.width / ax.bbox.height for ax in figure.axes] for figure in (wide, narrow)]
    np.testing.assert_allclose(*shapes)
    extents = [part.get_tightbbox() for part in [*narrow.texts, *narrow.axes]]
    edges = [narrow.bbox.height, *(y for box in extents for y in (box.y1, box.y0)), 0]
    assert edges == sorted(edges, reverse=True)
    assert all(0 < box.x0 < box.x1 < narrow.bbox.width for box in extents)
    assert ([ax.bbox.bounds for ax in axes], axes[1].get_ylabel()) == (places, "")


def test_a_frame_lands_on_the_same_data_in_a_stacked_panel(tmp_path):
    scene = ll.explore.outlier().frame().scene
    layout = stack_scenes({"scene": scene}, tmp_path, "outlier")["scene"]
    narrow = stacked(scene.figure, keep_shapes=True)

    def on_page(ax):
        corners = ax.bbox.get_points()
        return (corners * (1, -1) + (0, ax.figure.bbox.height)) / DENSITY

    for artist, transform in zip(scene.moving, layout["transforms"], strict=True):
        *shift, scale = map(float, re.findall(r"[-\d.]+", transform))
        twin = narrow.axes[scene.figure.axes.index(artist.axes)]
        np.testing.assert_allclose(scale * on_page(artist.axes) + shift, on_page(twin), atol=0.2)


def test_every_picture_is_a_lazy_file_and_has_a_stacked_one(book):
    html = "".join(path.read_text("utf-8") for path in book.glob("[0-9]*.html"))
    pictures = re.findall(r"<picture>(<source .*?>)(<img .*?>)</picture>", html, re.DOTALL)
    assert len(pictures) == html.count("<img") - html.count('"lessonlib-still"') > 50
    assert html.count('loading="lazy"') == html.count("<img")
    for tag in chain(*pictures):  # each holds its place until it loads
        about = dict(re.findall(r'(\w+)="(.*?)"', tag))
        with Image.open(book / (about.get("src") or about["srcset"])) as image:
            assert image.size == (DENSITY * int(about["width"]), DENSITY * int(about["height"]))


def test_a_finger_drags_the_point_or_scrolls_the_page_but_never_both(page, address, requests):
    page.goto(f"{address}{LESSON}")
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    explorer = page.locator(".lessonlib-explorer", has_text="its price")
    explorer.scroll_into_view_if_needed()
    pad, sentence = explorer.locator(".lessonlib-pad"), explorer.get_by_role("status")
    expect(pad).to_be_visible()
    for image in page.locator("picture img").first, explorer.locator(".lessonlib-picture img"):
        image.scroll_into_view_if_needed()
        expect(image).to_have_js_property("naturalWidth", PHONE_WIDTH * DENSITY)
        assert (image.bounding_box()["x"], image.bounding_box()["width"]) == (0, WIDTH)
    assert page.evaluate("document.documentElement.scrollWidth") == WIDTH
    device = page.context.new_cdp_session(page)

    def touch(kind, *points):
        touches = [{"x": x, "y": y} for x, y in points]
        device.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})

    def swipe(start, across, down):
        """How far the page scrolls."""
        before = page.evaluate("scrollY")
        touch("Start", start)
        for share in np.linspace(0.2, 1, 5):
            touch("Move", (start[0] + share * across, start[1] + share * down))
        page.wait_for_timeout(200)  # a finger that has stopped does not fling the page
        touch("End")
        return page.evaluate("scrollY") - before

    def middle(locator):
        pad.evaluate("pad => pad.scrollIntoView({ block: 'center', behavior: 'instant' })")
        box = locator.bounding_box()
        return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])

    def readings():
        return [slider.input_value() for slider in explorer.get_by_role("slider").all()]

    scene = ll.explore.outlier().frame().scene
    layer = next(i for i, artist in enumerate(scene.moving) if "drag" in artist.get_label())
    point = explorer.locator(".lessonlib-overlay g").nth(layer).locator("path")

    opening = readings()
    assert swipe(middle(point) + np.array([120, 60]), 10, -100) > 50
    assert readings() == opening

    text = sentence.text_content()
    assert swipe(middle(point), 0, 70) == 0
    expect(sentence).not_to_have_text(text)

    text = sentence.text_content()
    page.touchscreen.tap(*middle(pad) + np.array([120, -60]))
    expect(sentence).not_to_have_text(text)

    text = sentence.text_content()
    assert swipe(middle(pad) + np.array([0, 50]), -100, 15) == 0
    expect(sentence).not_to_have_text(text)

    sentence.evaluate("el => el.scrollIntoView({ block: 'center', behavior: 'instant' })")
    expect(explorer.get_by_role("slider").first).to_be_in_viewport()

    page.set_viewport_size({"width": HEIGHT, "height": WIDTH})  # turned on its side
    expect(explorer.locator(".lessonlib-overlay > svg")).to_have_attribute("viewBox", "0 0 840 340")
    expect(explorer.locator(".lessonlib-picture img")).to_have_js_property("naturalWidth", 1680)
