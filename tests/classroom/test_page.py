import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import lessonlib as ll
from lessonlib.classroom.markdown import as_html
from lessonlib.classroom.passages import find_passages
from lessonlib.course import our_course
from lessonlib.course.current import tutor
from tests.classroom.classes import simulate, work, write
from tests.support import lab

MARKUP = "<img src=x onerror=alert(1)> $a$ & {{ 1 }}"


@pytest.fixture(scope="module")
def passages():
    return find_passages(our_course().notebooks, tutor.exercises)


def test_each_exercise_has_a_passage_that_asks_it(passages):
    for name in tutor.exercises:
        soup = BeautifulSoup(passages[name].html(), "html.parser")
        assert any(f'"{name}"' in code.text for code in soup.select("pre.code")), name
        assert not soup.select("a[href$='.ipynb'], img:not([src^='data:']), img:not([alt])"), name


def test_a_passage_is_the_nearest_section_with_its_reveals_folded(passages):
    assert passages["mse"] is passages["mse-by-hand"]
    assert passages["square-derivative"].heading == "The algebra is easy"
    assert [passages[name].has_explorer for name in ("mse", "outlier-constants")] == [False, True]
    soup = BeautifulSoup(passages["mse-units"].html(), "html.parser")
    assert "RMSE" in soup.details.extract().text
    assert "RMSE" not in soup.text
    assert "Why divide" not in soup.text


def test_money_and_code_start_no_formula():
    html = as_html(r"<span>\$</span>5, `$a$` and <span>\$</span>6")
    assert html == "<p><span>$</span>5, <code>$a$</code> and <span>$</span>6</p>"


def test_formulas_become_mathml():
    soup = BeautifulSoup(
        as_html("> $a_1 * b_2 * c$ and $x^$\n> $$\n> \\frac1n\n> $$"), "html.parser"
    )
    assert [math.text for math in soup.select("math")] == ["a1*b2*c", "1n"]
    assert soup.select_one("math[display=block] mfrac")
    assert soup.code.text == "x^"
    assert as_html(r"$$\begin{aligned} a &= b \\ &= c \end{aligned}$$").count("<mtr>") == 2
    assert as_html(r"$$\begin{gathered} a \\ c \end{gathered}$$").count("<mtr>") == 2
    annotated = as_html(r"$$\begin{alignedat}{2} a &= b \\ &= c &\quad& d \end{alignedat}$$")
    assert BeautifulSoup(annotated, "html.parser").text.replace("\xa0", "") == "a=b=cd"


def test_the_book_is_linked_by_address_or_by_folder(folder):
    write(folder / "a.jsonl", work("mse wrong rmse"))
    (built := folder.parent / "my book").mkdir()
    (built / "index.html").touch()
    site = "https://example.org/course"
    for given, start in [(site, site), (f"{site}/index.html#top", site), (built, built.as_uri())]:
        link = f'href="{start}/02_mean_squared_error.html#mse"'
        assert link in ll.class_report(folder, book=given).html


@pytest.mark.parametrize(("learners", "lessons"), [(20, 4), (41, 9)])
def test_the_page_stands_alone_and_is_accessible(folder, page, learners, lessons):
    for seed in range(learners - 1):
        events = work("outlier-constants wrong mean-twice", start=1.7e9 + seed)
        write(folder / f"{seed}.jsonl", [*events, *simulate(seed, tutor.lessons[:lessons])])
    (folder / MARKUP).mkdir()
    ll.class_report(folder, book="https://example.org").save("page.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := (folder.parent / "page.html").as_uri())
    expect(page.get_by_role("row", name=MARKUP)).to_contain_text("no record")
    assert Axe().run(page).response["violations"] == []

    commonest = page.locator(".mistakes li").first
    expect(commonest).to_contain_text("The mean is best for only one of the losses.")
    commonest.get_by_role("link", name="When not to square").click()
    still = page.get_by_role("img", name="One house is yours to move")
    assert still.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
    assert Axe().run(page).response["violations"] == []
    page.get_by_role("link", name="Back to the mistakes").first.click()
    expect(commonest).to_be_in_viewport()
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert requests == [address]


def test_it_displays_in_a_notebook_where_its_links_work(page, link, tmp_path):
    write(tmp_path / "class" / f"{MARKUP}.jsonl", work("mse wrong rmse"))
    code = f"import lessonlib as ll; ll.class_report({str(tmp_path / 'class')!r})"
    lab.write_notebook(tmp_path / "lessons/report.ipynb", code)
    lab.open_notebook(page, link, "report.ipynb")
    lab.run_all(page)
    report = page.frame_locator("iframe[title='Class report']")
    expect(report.get_by_role("rowheader", name=MARKUP)).to_be_visible()
    report.get_by_role("link", name="From residuals to one number").click()
    expect(report.get_by_text("Each stick is a")).to_be_in_viewport()
