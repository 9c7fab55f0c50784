import pytest
from hypothesis import settings

from tests.support import lab

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def page():
    if lab.CHROMIUM is None:
        pytest.skip("Chromium is not on PATH")
    with lab.chromium_page() as page:
        yield page


@pytest.fixture
def link(tmp_path):
    with lab.running_lab(tmp_path, "lessons", "--no-browser", "--port=0") as link:
        yield link
