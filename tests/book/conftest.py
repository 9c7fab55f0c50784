import os
from contextlib import suppress
from pathlib import Path

import pytest

from lessonlib.cli import main
from tests.book.reading import LAPTOP, serving
from tests.support import lab


def pytest_collection_modifyitems(items):
    """test_book.py builds the book. Other files that read it come late, and so find it built."""

    def turn(item):
        if item.path.suffix == ".ipynb":
            return 2
        return int(item.path.parent.name == "book" and item.path.name != "test_book.py")

    items.sort(key=turn)


@pytest.fixture(scope="session")
def book(tmp_path_factory):
    """One for the whole run, whichever of xdist's workers asks."""
    base = tmp_path_factory.getbasetemp()
    shared = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "the course"
    if not shared.exists():
        folder = tmp_path_factory.mktemp("site") / "the course"
        with pytest.MonkeyPatch.context() as patch:
            # Frames are most of a full build's time. test_frames.py checks which stops it keeps.
            patch.setattr("lessonlib.book.building.FRAMES_EACH", 20)
            patch.setenv("PYTHONSTARTUP", str(Path(__file__).with_name("no_named_stops.py")))
            main(["book", str(folder)])
        with suppress(OSError):  # another worker has built one meanwhile
            folder.rename(shared)
    return shared


@pytest.fixture(scope="module")
def address(book):
    with serving(book) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    if lab.CHROMIUM is None:
        pytest.skip("Chromium is not on PATH")
    with lab.chromium_page() as blank:
        yield blank.context.browser


@pytest.fixture
def device():
    return LAPTOP


@pytest.fixture
def page(browser, device):
    """With an empty cache and storage, and able to open a second tab."""
    with browser.new_context(**device) as context:
        context.set_default_timeout(60_000)
        yield context.new_page()


@pytest.fixture
def requests(page, address):
    """Every address that the page asks for. It must stay within the book, and meet no error."""
    asked, faults = [], []
    page.route(lambda url: url.startswith("http") and address not in url, lambda r: r.abort())
    listeners = {
        "request": lambda request: asked.append(request.url),
        "pageerror": lambda error: faults.append(error),
        "response": lambda response: response.status >= 400 and faults.append(response.url),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    yield asked
    page.unroute_all()
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert [url for url in asked if not url.startswith((address, "file:", "data:", "blob:"))] == []
    assert faults == []
