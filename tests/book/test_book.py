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
from tests.book.reading import serious_violations
from tests.support.fullscreen import assert_fills_the_screen

expect.set_options(timeout=30_000)
PHONE = {"width": 375, "height": 667}


def drive(explorer):
    """Move the main control, which needs no further file."""
    explorer.scroll_into_view_if_needed()
    sentence = explorer.get_by_role("status")
    expect(sentence).to_be_visible()
    before = sentence.text_content()
    if (main := explorer.locator("input, button").first).get_attribute("type") == "range":
        main.press("End" if main.input_value() == "0" else "Home")
    else:
        explorer.get_by_role("button", name="nothing").click()
    expect(sentence).not_to_have_text(before)
    expect(explorer.locator(".lessonlib-overlay path").first).to_be_attached()


@pytest.mark.parametrize("lesson", our_course().notebooks, ids=lambda path: path.stem)
def test_each_page_reads_on_a_phone_and_its_explorers_work(page, address, requests, lesson):
    cells = nbformat.read(lesson, 4).cells
    page.set_viewport_size(PHONE)
    page.goto(f"{address}{lesson.stem}.html")
    text = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    expect(page.locator("article mjx-container")).to_have_count(len(formulas(text)))
    expect(page.locator("mjx-merror")).to_have_count(0)
    assert [url for url in requests if "/reel-" in url] == []  # none is in view yet

    folds = page.locator("details.lessonlib-reveal")
    expect(folds).to_have_count(len(reveals.find(cells)))
    for fold, (_, hidden) in zip(folds.all(), reveals.find(cells), strict=True):
        code = fold.locator(".cell")
        expect(code).to_have_count(sum(cells[i].cell_type == "code" for i in hidden))
        expect(fold.locator("> :not(summary):visible, h2, h3")).to_have_count(0)
    folds.evaluate_all("folds => folds.forEach((fold) => (fold.open = true))")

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
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert serious_violations(page) == []


@pytest.mark.parametrize("name", ["index", "08_assumptions", "14_your_own_data"])
def test_the_dark_theme_is_accessible_too(page, address, requests, name):
    page.emulate_media(color_scheme="dark")
    page.goto(f"{address}{name}.html")
    assert serious_violations(page) == []


def test_from_a_disk_it_shows_the_engines_own_frames(page, book, requests):
    page.goto((book / "00_start_here.html").as_uri())
    explorer = page.locator(".lessonlib-explorer")
    explorer.scroll_into_view_if_needed()
    explorer.get_by_role("button", name="standardised").click()
    explorer.get_by_role("slider", name="α").fill("60")
    twin = ll.explore.learning_rate().set(standardised=True)
    twin.turn(0, 60)
    expect(explorer.get_by_role("status")).to_have_text(repr(twin))
    expect(explorer.locator(".lessonlib-readout").first).to_have_value(str(twin.values["alpha"]))
    explorer.get_by_role("textbox", name="α").fill("0.5")
    page.keyboard.press("Enter")
    expect(explorer.get_by_role("status")).to_have_text(repr(twin.set(alpha=0.5)))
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
