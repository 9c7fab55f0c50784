import shutil

import pytest
from hypothesis import settings

from lessonlib.course import our_course
from lessonlib.jupyter import lessons
from tests.support import lab

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def page():
    if lab.CHROMIUM is None:
        pytest.skip("Chromium is not on PATH")
    with lab.chromium_page() as page:
        yield page


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with lab.running_lab(home, "lessons", "--no-browser", "--port=0") as link:
        yield home, link


@pytest.fixture
def link(server, tmp_path):
    """To a JupyterLab with no kernel running and fresh lessons, which are in `tmp_path/lessons`.

    A server is slow to start, so the tests share one.
    """
    home, link = server
    for folder in (home / "lessons", home / ".jupyter"):
        shutil.rmtree(folder, ignore_errors=True)
    lessons.update(our_course(), home / "lessons")
    (tmp_path / "lessons").symlink_to(home / "lessons")
    yield link
    lab.shut_down_kernels(link)
