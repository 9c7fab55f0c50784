"""The book's exercises, drills, progress and search, as a learner meets them in Chromium."""

import json
import re
from shutil import which

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from lessonlib.book import building
from lessonlib.checking import Choice, Tutor
from lessonlib.checking.store import read_file
from lessonlib.course import our_course
from lessonlib.course.current import tutor
from lessonlib.jupyter import reveals
from tests.book.reading import button, hollow_formulas, serious_violations, timed_check

expect.set_options(timeout=60_000)
LESSON = "02_mean_squared_error.html"
PHONE = {"width": 390, "height": 844}
CHOOSE = """(card, letter) => {
    [...card.querySelectorAll("button")].find((button) => button.textContent === letter).click();
    return card.querySelector("[role=status]").innerText;
}"""


@pytest.fixture
def device():
    return {"viewport": PHONE, "has_touch": True}


@pytest.fixture
def runtime(book):
    is_built = (book / "_static/checker").exists()
    if not (is_built or which("npm")):
        pytest.skip("npm is not on PATH")
    assert is_built, "The build could not fetch the runtime."


@pytest.fixture(scope="module")
def pages(book):
    """The HTML for each lesson, without its formulas, which are slow to parse."""

    def parse(lesson):
        html = (book / f"{lesson.stem}.html").read_text("utf-8")
        return BeautifulSoup(re.sub("<mjx-container.*?</mjx-container>", "", html), "html.parser")

    return {lesson: parse(lesson) for lesson in our_course().notebooks}


def notebook():
    return Tutor(tutor.lessons, list(tutor.recipes.values()))


def check(card, text):
    card.get_by_role("textbox").fill(text)
    button(card, "Check").click()
    expect(button(card, "Check")).to_have_attribute("aria-disabled", "false")
    return card.get_by_role("status").inner_text()


def test_every_solution_passes(page, pages, address, requests, runtime):
    """The cards of all the lessons are put on one page, so that Python starts only once."""
    cards = [c for p in pages.values() for c in p.select(".lessonlib-exercise, .lessonlib-drills")]
    script = '<script src="_static/exercises.js"></script>'
    hidden = "<style>.lessonlib-exercise { display: none }</style>"  # drawing is most of the work
    body = f'<!doctype html><meta charset="utf-8">{hidden}{"".join(map(str, cards))}{script}'
    page.route("**/all.html", lambda route: route.fulfill(body=body, content_type="text/html"))
    page.goto(f"{address}all.html")

    for name, exercise in tutor.exercises.items():
        card = page.locator(f"#{name}")
        if isinstance(exercise, Choice):
            verdict = card.evaluate(CHOOSE, exercise.answer)
        else:
            verdict, _ = timed_check(card, exercise.code)
        assert verdict.startswith("✓ Correct."), (name, verdict)

    for name, text in {
        "largest-learning-rate": "2 / np.linalg.eigvalsh(2 / 5 * X.T @ X).max()",
        "rival-line": "J([17.74, 25.36])",
    }.items():
        assert "Correct" in timed_check(page.locator(f"#{name}"), text)[0]

    drills = page.locator("#drill")
    drills.get_by_label("Seed").fill("7")
    for topic in tutor.recipes:  # a classmate in a notebook has the same numbers
        drills.locator("select").select_option(topic)
        drills.locator("form button").dispatch_event("click")
        drills.get_by_text(f"topic {topic} and the seed 7").wait_for()
        assert "Correct" in timed_check(drills, tutor.drill(topic, seed=7).exercise.code)[0], topic


def test_each_name_that_a_question_says_is_defined_is_there(pages):
    promised = 0
    for page in pages.values():
        for card in page.select(".lessonlib-exercise"):
            question = card.find_previous("blockquote").get_text()
            names = re.findall(r"(\w+) (?:is|are) already defined", question)
            assert set(names) <= set(json.loads(card["data-about"])["defined"])
            promised += len(names)
    assert promised


def test_typing_printing_looping_and_coming_back(page, address, requests, runtime):
    page.clock.install()
    page.goto(f"{address}{LESSON}#mse")
    hollow_formulas(page)
    card, choice, number = (page.locator(f"#{n}") for n in ("mse", "mse-units", "mse-by-hand"))
    box = card.get_by_role("textbox")
    expect(box).to_have_value("def my_mse(y, y_hat):\n    return ...")
    expect(card).to_be_in_viewport()
    button(choice, "a").tap()
    chosen = choice.get_by_role("status").inner_text()
    for name in ("Hint", "Solution"):
        button(card, name).tap()
    expect(card).to_contain_text(re.compile("Hint 1 of 2.*Solution.", re.DOTALL))
    assert [url for url in requests if "worker" in url] == []

    held = []
    turns = [lambda route: route.abort(), held.append]
    page.context.route("**/packages.zip*", lambda r: turns.pop(0)(r) if turns else r.continue_())
    box.tap()
    expect(card).to_contain_text("could not be loaded")
    with page.expect_request("**/packages.zip*"):
        box.fill("")
    expect(card.get_by_role("progressbar")).to_be_visible()
    button(card, "Next hint").tap()
    expect(card).to_contain_text("Hint 2 of 2")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    box.focus()
    page.keyboard.type("def my_mse(y, y_hat):\nprint('<b>', len(y))\nreturn sum((y - y_hat) ** 2)")
    page.keyboard.press("Shift+Enter")
    expect(card.get_by_role("status")).to_contain_text("did not divide")
    expect(card.get_by_label("What your code printed")).to_contain_text("it printed\n<b> 3")
    typed = box.input_value()
    for key in ("Escape", "Tab"):
        page.keyboard.press(key)
    expect(button(card, "Check")).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert serious_violations(page, "#mse") == []

    assert "line 2: while True: pass" in check(number, "print('before')\nwhile True: pass")
    expect(number.get_by_label("What your code printed")).to_have_text("before")
    deaf = "import itertools\nsum(itertools.count())"  # Python cannot interrupt this
    number.get_by_role("textbox").fill(deaf)
    button(number, "Check").click()
    page.clock.fast_forward(10_000)
    expect(number.get_by_role("status")).to_contain_text("Your code stopped. It ran for too long")
    expect(number.get_by_role("textbox")).to_have_value(deaf)
    assert "Correct" in check(number, "26 / 3")

    other = page.context.new_page()
    other.goto(f"{address}{LESSON}")
    expect(other.locator("#mse textarea")).to_have_value(typed)
    expect(other.locator("#mse")).to_contain_text(re.compile("not divide.*Hint 1 of 2", re.DOTALL))
    expect(other.locator("#mse-units [role=status]")).to_have_text(chosen, use_inner_text=True)
    expect(other.locator("details[open]")).to_have_count(0)
    other.locator("#mse textarea").fill("# from the other tab")
    button(other.locator("#mse-units"), "b").click()
    expect(box).to_have_value("# from the other tab")
    expect(button(choice, "b")).to_have_attribute("aria-pressed", "true")


def test_progress_goes_from_the_notebook_to_the_book_and_back(
    page, address, requests, runtime, tmp_path
):
    learner = notebook()
    learner.check("first-price", 451.03)
    learner.check("mse", lambda y, y_hat: sum((y - y_hat) ** 2))
    learner.progress().save(tmp_path / "mine.jsonl")
    (tmp_path / "table.csv").write_text("x,y\n1,2\n")
    page.goto(f"{address}15_review.html")
    hollow_formulas(page)
    panel, drills = page.locator(".lessonlib-progress"), page.locator("#drill")
    for name, said in [("table.csv", "holds no progress"), *[("mine.jsonl", "been added")] * 2]:
        panel.locator("input[type=file]").set_input_files(tmp_path / name)
        expect(panel).to_contain_text(said)
    button(panel, "Show my progress").click()
    expect(panel).to_contain_text("to come back to: mse")
    expect(panel.get_by_role("link")).to_have_attribute("href", f"{LESSON}#mse-by-hand")

    is_shut = (
        """(button) => (button.click(), !!button.closest("#drill").querySelector("[inert]"))"""
    )
    assert button(drills, "New drill").evaluate(is_shut)  # the old box, while the new is awaited
    expect(drills).to_contain_text("the topic mse and the seed 0")  # which is what went wrong
    answer = tutor.drill("mse", seed=0).exercise.code
    assert "Correct" in check(drills, answer)
    assert serious_violations(page, "#drill, .lessonlib-progress") == []
    page.reload()
    expect(drills.get_by_role("textbox")).to_have_value(answer)
    with page.expect_download() as download:
        button(panel, "Download").click()
    file = download.value.path()
    assert [(e.kind, e.status) for e in read_file(file).events] == [
        *[("exercise", status) for status in ("correct", "wrong")],
        *[("drill", status) for status in ("drawn", "typed", "correct")],
    ]
    assert learner.progress().load(file).solved == {"first-price"}
    assert learner.store.read() == read_file(file)

    page.goto(f"{address}00_start_here.html")
    expect(page.locator("#first-price")).to_contain_text("solved this one before")
    page.on("dialog", lambda dialog: dialog.accept())
    button(page, "Erase").click()
    expect(page.locator("#first-price")).to_contain_text("Not attempted")


@pytest.mark.parametrize("why", ["on a disk", "built without its checker"])
def test_without_python_it_says_why_and_does_the_rest(
    page, book, address, requests, why, tmp_path, monkeypatch, request
):
    if why == "on a disk":
        request.getfixturevalue("runtime")
        address = f"{book.as_uri()}/"
    else:
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
        monkeypatch.setenv("PATH", "")
        (tmp_path / "_static").mkdir()
        assert "npm is not installed" in building._write_exercise_script(our_course(), tmp_path)
        script = tmp_path / "_static/exercises.js"
        page.route("**/exercises.js*", lambda route: route.fulfill(path=script))
    page.goto(f"{address}00_start_here.html")
    card = page.locator("#first-price")
    expect(card).to_contain_text(re.compile(f"Typed answers cannot be checked, because .*{why}"))
    card.get_by_role("textbox").fill("451")
    button(card, "Solution").click()
    expect(card).to_contain_text("That gives 451.03")
    with page.expect_download() as download:
        button(page, "Download").click()
    events = read_file(download.value.path()).events
    assert [(e.status, e.text) for e in events] == [("typed", "451"), ("solution", None)]
    assert [url for url in requests if "checker/" in url] == []


def test_search_quotes_formulas_and_opens_at_the_match(page, address, requests):
    page.goto(f"{address}search.html?q=Hessian+derivatives")
    result = page.locator("#search-results li", has_text="04 · Gradient descent")
    expect(result.locator("mjx-container").first).to_be_visible()
    expect(page.locator("#search-results")).not_to_contain_text("\\")
    assert serious_violations(page) == []
    result.get_by_role("link").first.click()
    expect(page.locator("article mjx-container").last).to_be_attached()
    expect(page.get_by_text("holds the second derivatives")).to_be_in_viewport()

    cells = nbformat.read(our_course().notebooks[0], 4).cells
    label, hidden = reveals.find(cells)[0]
    page.goto(
        f"{address}search.html?q={'+'.join(re.findall('[a-z]{4,}', cells[hidden[0]].source))}"
    )
    result = page.locator("#search-results li", has_text="00 · Start here")
    expect(result.locator(".context")).to_have_text(f"Folded under: {cells[label].source[5:]}")
    result.get_by_role("link").click()
    expect(page.locator("details:not([open])")).to_be_in_viewport()


@pytest.mark.parametrize("lesson", our_course().notebooks, ids=lambda path: path.stem)
def test_each_page_offers_its_notebook_unrun_in_one_place(book, pages, lesson):
    (link,) = pages[lesson].select(".lessonlib-notebook-only a[download]")
    cells = nbformat.read(book / link["href"], 4).cells
    assert [cell.source for cell in cells] == [c.source for c in nbformat.read(lesson, 4).cells]
    assert not any(cell.get("outputs") for cell in cells)
