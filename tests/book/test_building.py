"""The build's parts: its downloads, the names that it carries over, and notebook-only wording."""

import sys
from hashlib import sha256
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from nbformat.v4 import new_markdown_cell

from lessonlib.book import downloads, notebook_only
from lessonlib.book.definitions import definitions


@pytest.fixture
def package(tmp_path, monkeypatch):
    """Its client runs the requirement as Python, in place of asking a registry for it."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(downloads, "_command_for", lambda client: [sys.executable, "-c"])
    return lambda code: downloads.Package("npm", code, sha256(b"right").hexdigest())


def test_a_download_is_verified_cached_and_mended(package):
    sound, offline = package("open('x', 'w').write('right')"), package("exit('no network')")
    with pytest.raises(downloads.UnavailableError, match="no network"):
        downloads.fetch(offline)
    with pytest.raises(ValueError, match="not the file that lessonlib was tested with"):
        downloads.fetch(package("open('x', 'w').write('wrong')"))
    assert list(downloads.cache_folder().iterdir()) == []
    cached = downloads.fetch(sound)
    assert downloads.fetch(offline) == cached
    cached.write_text("damaged")
    assert downloads.fetch(sound).read_text() == "right"


def test_numbers_are_carried_over_exactly_and_other_things_are_left():
    lesson = {"X": np.eye(2) / 3, "n": 5, "y": pd.Series([1, 2]), "table": pd.DataFrame([[1]])}
    carried = {"np": np}
    code = definitions(lesson, [*lesson, "unknown"])
    exec("\n".join(code.values()), carried)
    assert list(code) == ["X", "n", "y"]
    assert all(np.array_equal(carried[name], lesson[name]) for name in code)


def test_marked_wording_is_changed_and_tasks_gather_in_one_box():
    sources = [
        r'<span data-book="Try">Run it for <span>\$</span>5, and try</span> these.',
        'Look.<span data-book=""> Edit it.</span><!-- notebook only: Edit the code. -->',
        "End.<!-- notebook only: Upload\na file. -->",
    ]
    cells = [new_markdown_cell(source) for source in sources]
    notebook_only.reword(cells, Path("01_a.ipynb"), has_files=False)
    first, second, box, last = (cell.source for cell in cells)
    assert (first, second, last) == ("Try these.", "Look.", "End.")
    assert "\n- Edit the code.\n- Upload a file.\n" in box
    with pytest.raises(ValueError, match=r"01_a\.ipynb has a faulty"):
        notebook_only.reword(
            [new_markdown_cell('<span data-book="">open')], Path("01_a.ipynb"), has_files=False
        )
