import pytest
from hypothesis import settings

from tests import lab

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def page():
    if lab.CHROMIUM is None:
        pytest.skip("Chromium is not on PATH")
    with lab.chromium_page() as page:
        yield page
