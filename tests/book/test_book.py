"""The web book, built by its command and read in Chromium."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

import lessonlib as ll
from lessonlib.authoring.prose import formulas
from lessonlib.cli import main
from lessonlib.course import our_course
from lessonlib.course.current import tutor
from lessonlib.jupyter import reveals
from tests.book.reading import LAPTOP, first_screen_bytes, hollow_formulas, serious_violations
from tests.support.fullscreen import assert_fills_the_screen

expect.set_options(timeout=30_000)
PHONE = {"width": 375, "height": 667}
FOLDS = """(folds) => folds.map((fold) => ({
    cells: fold.querySelectorAll(".cell").length,
    leaks: fold.querySelectorAll("h2, h3").length
        + [...fold.children].slice(1).filter((el) => el.checkVisibility()).length,
}))"""
# For the text column of a screen that is 390 px wide.
TOO_WIDE = "(all) => all.filter((el) => el.scrollWidth > 358).map((el) => el.textContent)"
WIDTH_UNFOLDED = """() => {
    document.querySelectorAll("details").forEach((fold) => (fold.open = true));
    return document.documentElement.scrollWidth;
}"""


@pytest.fixture(scope="module")
def tab(browser):
    tab = browser.new_page()
    tab.set_default_timeout(60_000)
    return tab


@pytest.fixture
def page(tab):
    """These tests store nothing, so they share a tab, which is slow to open."""
    tab.goto("about:blank")
    tab.set_viewport_size(LAPTOP["viewport"])
    tab.emulate_media(color_scheme="light")
    return tab


def drive(explorer):
    """Move the main control, which needs no further file."""
    explorer.scroll_into_view_if_needed()
    sentence = explorer.locator("[role=status]")
    expect(sentence).to_be_visible()
    before = sentence.text_content()
    if (main := explorer.locator("input, button").first).get_attribute("type") == "range":
        main.press("End" if main.input_value() == "0" else "Home")
    else:
        explorer.locator("button", has_text="nothing").click()
    expect(sentence).not_to_have_text(before)
    expect(explorer.locator(".lessonlib-overlay path").first).to_be_attached()


@pytest.mark.parametrize("lesson", our_course().notebooks, ids=lambda path: path.stem)
def test_each_page_is_light_reads_on_a_phone_and_has_working_explorers(
    page, book, address, requests, lesson
):
    cells, name = nbformat.read(lesson, 4).cells, f"{lesson.stem}.html"
    assert (book / name).stat().st_size < first_screen_bytes(page, address + name) < 1_000_000
    page.set_viewport_size(PHONE)
    text = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    expect(page.locator("article mjx-container")).to_have_count(len(formulas(text)))
    assert [url for url in requests if "/reel-" in url] == []  # none is in view yet
    folds = [hidden for _, hidden in reveals.find(cells)]
    assert page.locator("details.lessonlib-reveal").evaluate_all(FOLDS) == [
        {"cells": sum(cells[i].cell_type == "code" for i in hidden), "leaks": 0} for hidden in folds
    ]
    widths = [page.evaluate(WIDTH_UNFOLDED)]
    assert page.locator(".math-wrapper").evaluate_all(TOO_WIDE) == []
    hollow_formulas(page)

    explorers = page.locator(".lessonlib-explorer").all()
    assert len(explorers) == sum("ll.explore." in c.source for c in cells if c.cell_type == "code")
    for explorer in explorers:
        drive(explorer)
    reels = {url for url in requests if "/reel-" in url}  # two explorers may share one
    assert bool(explorers) <= len(reels) <= len(explorers)

    exercises = [e for e in tutor.lessons if e.title[:2] == lesson.name[:2] for e in e.exercises]
    for exercise in exercises:  # and no heading has taken its id
        expect(page.locator(f"#{exercise.name}")).to_have_text(re.compile("HintSolution$"))
    expect(page.locator(".lessonlib-editor > pre")).to_have_count(0)  # each editor has arrived
    assert [url for url in requests if "worker" in url] == []
    widths.append(page.evaluate(WIDTH_UNFOLDED))
    assert max(widths) <= PHONE["width"]
    assert serious_violations(page) == []


@pytest.mark.parametrize("name", ["index", "08_assumptions", "14_your_own_data"])
def test_the_dark_theme_is_accessible_too(page, address, requests, name):
    page.emulate_media(color_scheme="dark")
    page.goto(f"{address}{name}.html")
    assert serious_violations(page) == []


def test_the_audit_finds_one_faint_word_among_many(page):
    words = '<span>plain</span> <span style="color: #bbb">faint</span> <span>plain</span>'
    page.set_content(f'<article><pre class="highlight">{words}</pre><img src="data:,"></article>')
    assert [rule for rule, _ in serious_violations(page)] == ["color-contrast", "image-alt"]


def test_from_a_disk_it_shows_the_engines_own_frames(page, book, requests):
    page.goto((book / "00_start_here.html").as_uri())
    explorer = page.locator(".lessonlib-explorer")
    explorer.scroll_into_view_if_needed()
    explorer.get_by_role("button", name="standardised").click()
    explorer.get_by_role("slider", name="α").press("End")
    twin = ll.explore.learning_rate().set(standardised=True, alpha=1e9)
    expect(explorer.get_by_role("status")).to_have_text(repr(twin))
    expect(explorer.locator(".lessonlib-readout").first).to_have_value(str(twin.values["alpha"]))
    explorer.get_by_role("textbox", name="α").fill("0")
    page.keyboard.press("Enter")
    expect(explorer.get_by_role("status")).to_have_text(repr(twin.set(alpha=0)))
    assert_fills_the_screen(explorer)


def test_search_and_navigation(page, address, requests):
    page.goto(f"{address}index.html")
    page.get_by_role("textbox", name="Search").fill("Durbin")
    page.keyboard.press("Enter")
    page.locator("#search-results").get_by_role("link", name=re.compile("08")).first.click()
    page.locator("article").get_by_role("link", name="09 · A worked example").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("09 · A worked example")


def test_it_will_not_build_over_other_files(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(SystemExit, match="holds other files"):
        main(["book", str(tmp_path)])
    assert (tmp_path / "index.html").read_text() == "mine"
