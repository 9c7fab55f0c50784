"""Run `lessonlib start` and drive it in Chromium. The benchmarks use this too."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import nbformat
from playwright.sync_api import sync_playwright

from lessonlib.jupyter.rerun import METADATA

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
NOTEBOOK = ".jp-NotebookPanel:not(.lm-mod-hidden)"
PLAIN_JUPYTERLAB = sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--port=0"
# Even headless, Chromium would start a renderer for each of these in every window.
_NO_TOOLBARS = (
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"
    "InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI,SpareRendererForSitePerProcess"
)
_LINK = r"http://127\.0\.0\.1:\d+/\S*\?token=\w+"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running(home: Path, *command, ready=_LINK, **variables):
    """Yield the link that a server prints, with `home` as the learner's home folder."""
    ours = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("JUPYTER", "LESSONLIB"))
    }
    log = home / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            command,
            env=ours | {"HOME": str(home), "USERPROFILE": str(home), "BROWSER": "none"} | variables,
            cwd=home,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    try:
        deadline = time.monotonic() + 90
        while not (link := re.search(ready, said := log.read_text("utf-8", "replace"))):
            assert server.poll() is None, said
            assert time.monotonic() < deadline, said
            time.sleep(0.1)
        while not is_listening(urlsplit(link[0]).port):  # Jupyter prints its link a moment early
            assert time.monotonic() < deadline, said
            time.sleep(0.05)
        yield link[0]
    finally:
        server.terminate()
        with suppress(subprocess.TimeoutExpired):
            server.wait(30)
        server.kill()


def running_lab(home: Path, *arguments):
    return running(home, sys.executable, "-m", "lessonlib", "start", *arguments)


def shut_down_kernels(link):
    address, fetch = urlsplit(link), build_opener(ProxyHandler({})).open
    sessions = f"http://{address.netloc}/api/sessions"
    for session in json.load(fetch(f"{sessions}?{address.query}")):
        fetch(Request(f"{sessions}/{session['id']}?{address.query}", method="DELETE"))


@contextmanager
def chromium_page(height=900, **options):
    with sync_playwright() as playwright:
        flags = [_NO_TOOLBARS, "--disable-gpu"]  # an emulated one is slower than none
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        page = browser.new_page(viewport={"width": 1280, "height": height}, **options)
        page.set_default_timeout(60_000)
        yield page
        browser.close()


def write_notebook(path: Path, *sources):
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=METADATA), path)


def open_notebook(page, link, name):
    """Open one notebook by itself, and wait for its kernel."""
    page.goto(re.sub(r"(/tree/.*)?\?", f"/tree/{name}?reset&", link))
    wait_until_idle(page)


def wait_until_idle(page):
    page.locator("#jp-main-statusbar").get_by_text("| Idle").wait_for()


def choose(page, menu, item):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def save(page):
    with page.expect_response(lambda r: r.request.method == "PUT" and "contents" in r.url):
        choose(page, "File", "Save Notebook")


def grab(page, slider):
    """Press the mouse on a slider, and return the box of the line that it runs along."""
    slider.hover()
    page.mouse.down()
    track = slider.locator("xpath=self::input | ancestor::*[contains(@class, 'noUi-base')]")
    box = track.bounding_box()
    return box | {"y": box["y"] + box["height"] / 2}


def run_all(page):
    """Run every cell, and wait for the last."""
    choose(page, "Run", "Run All Cells")
    page.locator("#jp-main-statusbar").get_by_text("| Busy").wait_for()
    page.locator(f"{NOTEBOOK} .jp-InputArea-prompt", has_text="[*]").last.wait_for(state="detached")
    wait_until_idle(page)


def open_reveals(page):
    choose(page, "View", "Activate Command Palette")
    page.keyboard.type("Expand All Headings")
    page.locator(".lm-CommandPalette-item", has_text="Expand All Headings").first.click()


def explorers(page):
    """Each explorer in the notebook, scrolled into view and showing its picture."""
    panel = page.locator(f"{NOTEBOOK} .jp-WindowedPanel-outer")
    for top in count(0, 500):  # JupyterLab builds cells only as they come into view
        panel.evaluate("(panel, top) => panel.scrollTo(0, top)", top)
        page.wait_for_timeout(60)
        for explorer in page.locator(f"{NOTEBOOK} .lessonlib-explorer:not(.visited)").all()[:1]:
            if explorer.is_visible():
                explorer.evaluate("(el, top) => el.classList.add('visited', `at-${top}`)", top)
                explorer = page.locator(f"{NOTEBOOK} .at-{top}")
                explorer.locator(".lessonlib-picture img").wait_for()
                explorer.scroll_into_view_if_needed()
                yield explorer
        if top > panel.evaluate("panel => panel.scrollHeight"):
            return


def scroll_to(page, selector):
    """The first match in the notebook. JupyterLab builds cells only as they come into view."""
    panel = page.locator(f"{NOTEBOOK} .jp-WindowedPanel-outer")
    target = page.locator(f"{NOTEBOOK} {selector}").first
    for top in [*range(0, 30_000, 400)] * 2:  # on a busy machine, the first pass may be too quick
        if target.is_visible():
            break
        if target.count():
            target.evaluate("el => el.scrollIntoView({block: 'center'})")
        else:
            panel.evaluate("(panel, top) => panel.scrollTo(0, top)", top)
        page.wait_for_timeout(100)
    target.scroll_into_view_if_needed()
    return target
