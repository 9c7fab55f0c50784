import os
from contextlib import suppress

import pytest

from lessonlib.cli import main
from tests.book.reading import serving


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
            patch.setattr("lessonlib.book.building.FRAMES_EACH", 150)  # most of a full build's time
            main(["book", str(folder)])
        with suppress(OSError):  # another worker has built one meanwhile
            folder.rename(shared)
    return shared


@pytest.fixture(scope="module")
def address(book):
    with serving(book) as address:
        yield address


@pytest.fixture
def requests(page, address):
    """Every address that the page asks for. It must stay within the book, and meet no error."""
    asked, faults = [], []
    page.route(lambda url: url.startswith("http") and address not in url, lambda r: r.abort())
    page.on("request", lambda request: asked.append(request.url))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("response", lambda response: response.status >= 400 and faults.append(response.url))
    yield asked
    assert [url for url in asked if not url.startswith((address, "file:", "data:", "blob:"))] == []
    assert faults == []
