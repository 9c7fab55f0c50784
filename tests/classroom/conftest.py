import pytest


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty folder for a class, inside the working folder."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class").mkdir()
    return tmp_path / "class"
