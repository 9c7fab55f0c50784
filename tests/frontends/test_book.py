"""A slider, a choice and a typed answer in the book, in browsers other than Chromium."""

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By

from lessonlib.book import building
from lessonlib.course import FILE_NAME, load_course
from lessonlib.course.current import tutor
from tests.book.reading import serving
from tests.frontends.browsers import find, firefox, until, webkit

LESSON = "01_hypothesis"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """Of a book with one lesson."""
    course, book = tmp_path_factory.mktemp("course"), tmp_path_factory.mktemp("site") / "book"
    (course / FILE_NAME).write_text(f'name = "one"\ntitle = "One"\nlessons = ["{LESSON}"]')
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(building, "FRAMES_EACH", 150)
        building.build(load_course(course), book)
    with serving(book) as address:
        yield address


def reach(browser, xpath):
    """The element, once it is in view and has stopped moving."""
    element = find(browser, xpath)
    centre = """
        const { top } = arguments[0].getBoundingClientRect();
        arguments[0].scrollIntoView({ block: "center", behavior: "instant" });
        return Math.abs(arguments[0].getBoundingClientRect().top - top) < 2;
    """
    until(browser, lambda: browser.execute_script(centre, element))
    return element


# "webkit" in its name keeps it out of the run on the lowest versions, whose pages are no different.
@pytest.mark.parametrize("open_browser", [firefox, webkit])
def test_the_book_in_firefox_and_webkit(address, open_browser):
    with open_browser() as browser:
        browser.set_window_size(1280, 1000)
        browser.get(f"{address}{LESSON}.html")
        find(browser, "//mjx-container")

        explorer = reach(browser, "//*[@class='lessonlib-explorer']")
        sentence = explorer.find_element(By.CSS_SELECTOR, "[role=status]")
        overlay = explorer.find_element(By.CSS_SELECTOR, ".lessonlib-overlay > svg")
        opening, drawn = until(browser, lambda: sentence.text), overlay.get_property("innerHTML")
        explorer.find_element(By.CSS_SELECTOR, "[type=range]").send_keys(Keys.END)
        until(browser, lambda: sentence.text != opening)
        assert overlay.get_property("innerHTML") != drawn
        picture = explorer.find_element(By.CSS_SELECTOR, ".lessonlib-picture img")
        until(browser, lambda: picture.get_property("naturalWidth"))

        # Keys, since a click could miss on a page that is still moving.
        card, choice = "//*[@id='which-is-linear']", tutor.exercises["which-is-linear"]
        reach(browser, f"{card}//button[.='{choice.answer}']").send_keys(Keys.ENTER)
        find(browser, f"{card}//*[@role='status'][contains(., 'Correct')]")

        card, number = "//*[@id='price-by-hand']", tutor.exercises["price-by-hand"]
        box = reach(browser, f"{card}//textarea")
        box.send_keys(f"{float(number.answer)} + 0")  # which only Python can work out
        reach(browser, f"{card}//button[.='Check']").send_keys(Keys.ENTER)
        find(browser, f"{card}//*[@role='status'][contains(., 'Correct')]")
