"""The course as installed in a new environment, away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support import lab

ROOT = Path(__file__).parents[2]
UV = os.environ.get("UV") or shutil.which("uv")
NO_UTF8 = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

pytestmark = pytest.mark.skipif(UV is None, reason="uv is not on PATH")


def uv(*arguments):
    subprocess.run([UV, "--quiet", *map(str, arguments)], cwd=ROOT, check=True)


def wheel(folder):
    uv("build", "--out-dir", folder)  # by way of the source archive, which must be whole too
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("this is no git checkout")
    return f"lessonlib @ git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_it_opens_working_lessons_with_no_utf8_and_no_outside_request(
    page, tmp_path, monkeypatch, source
):
    uv("venv", "--python", sys.executable, tmp_path / "env")
    uv("pip", "install", "--python", tmp_path / "env", source(tmp_path))
    scripts = tmp_path / "env" / Path(sys.executable).parent.name
    for name, value in NO_UTF8.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    asked = []
    page.on("request", lambda request: asked.append(request.url))

    with lab.running(tmp_path, scripts / "lessonlib", "start", "--no-browser", "--port=0") as link:
        lab.open_notebook(page, link, "00_start_here.ipynb")
        lab.run_all(page)
        explorer = next(lab.explorers(page))
        explorer.get_by_role("slider", name="α").press("End")
        expect(explorer.get_by_role("status")).to_contain_text("Diverging", timeout=30_000)
        lab.save(page)
    assert "widget-view" not in (tmp_path / "regression-lessons/00_start_here.ipynb").read_text(
        "utf-8"
    )
    assert [url for url in asked if url.startswith("http") and "//127.0.0.1:" not in url] == []

    own_data = next((tmp_path / "regression-lessons").glob("14_*"))
    subprocess.run([scripts / "lessonlib", "rerun", own_data], cwd=tmp_path, check=True)
