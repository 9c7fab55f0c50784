"""Start, a slider and a check, in browsers other than Chromium and in Jupyter Notebook.

Plain `pytest` leaves this folder out. Nothing here is skipped: `.ci/run` installs what it needs.
"""

import sys
from contextlib import contextmanager

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from lessonlib.course import our_course
from lessonlib.jupyter import lessons
from tests.frontends.browsers import find, firefox, until, webkit
from tests.support import lab

LESSON = "00_start_here.ipynb"
# JupyterLab builds cells only as they come into view, so page down until there is a match. It is
# returned only once it has stopped moving, as cells that are built around it can push it away.
FIND_BY_SCROLLING = """
const found = document.querySelector(arguments[0]);
if (found?.offsetHeight) {
  const { top } = found.getBoundingClientRect();
  found.scrollIntoView({ block: "center" });
  return Math.abs(found.getBoundingClientRect().top - top) < 2 ? found : null;
}
const panel = document.querySelector(".jp-WindowedPanel-outer"), top = panel.scrollTop;
panel.scrollTop += 400;
if (panel.scrollTop === top) panel.scrollTop = 0;
"""


def jupyterlab(folder):
    return lab.running_lab(folder.parent, folder.name, "--no-browser", "--port=0")


@contextmanager
def notebook(folder):
    command = sys.executable, "-m", "notebook", folder, "--no-browser", "--allow-root", "--port=0"
    with lab.running(folder.parent, *command, "--ip=127.0.0.1") as link:
        yield link.replace("/tree?", f"/notebooks/{LESSON}?")


def scroll_to(browser, selector):
    return until(browser, lambda: browser.execute_script(FIND_BY_SCROLLING, selector))


def run_all(browser):
    idle = "//*[contains(@class, 'jp-Notebook-ExecutionIndicator')][@data-status='idle']"
    find(browser, "//*[contains(@class, 'jp-Toolbar-kernelName')][contains(., 'Python 3')]")
    find(browser, idle)
    find(browser, "//*[@class='lm-MenuBar-itemLabel'][.='Run']").click()
    find(browser, "//*[@class='lm-Menu-itemLabel'][.='Run All Cells']").click()
    scroll_to(browser, ".lessonlib-card")
    find(browser, idle)


@pytest.mark.parametrize(
    ("server", "open_browser"), [(jupyterlab, firefox), (jupyterlab, webkit), (notebook, firefox)]
)
def test_start_slider_and_check(server, open_browser, tmp_path):
    lessons.update(our_course(), folder := tmp_path / "lessons")
    unanswered = (folder / LESSON).read_text("utf-8")
    answered = unanswered.replace(r"\"first-price\", ...", r"\"first-price\", 5")
    (folder / LESSON).write_text(answered, "utf-8")

    with server(folder) as link, open_browser() as browser:
        browser.set_window_size(1280, 1000)
        browser.get(link)
        run_all(browser)

        slider = scroll_to(browser, ".lessonlib-explorer input[type=range]")
        sentence = browser.find_element(By.CLASS_NAME, "lessonlib-sentence")
        overlay = browser.find_element(By.CSS_SELECTOR, ".lessonlib-overlay > svg")
        until(browser, lambda: sentence.text.startswith("Smooth"))
        opening = overlay.get_property("innerHTML")
        drag = ActionChains(browser).click_and_hold(slider)
        drag.move_by_offset(int(0.46 * slider.size["width"]), 0).release().perform()
        until(browser, lambda: sentence.text.startswith("Diverging"))
        assert overlay.get_property("innerHTML") != opening
        ActionChains(browser).send_keys(Keys.HOME).perform()
        until(browser, lambda: sentence.text.startswith("Too small"))
        picture = browser.find_element(By.CSS_SELECTOR, ".lessonlib-picture img")
        assert picture.get_property("naturalWidth") > 0

        card = scroll_to(browser, ".lessonlib-card")
        assert "Not yet" in card.text
        card.find_element(By.XPATH, ".//button[.='Hint']").click()
        until(browser, lambda: "Hint 1 of 2" in card.text)
        records = folder / ".lessonlib-progress"
        until(browser, lambda: any('"hint"' in f.read_text() for f in records.glob("*.jsonl")))
