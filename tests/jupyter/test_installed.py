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


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no git checkout")
def test_a_git_url_installs_the_lessons_the_command_and_the_extension(tmp_path):
    source, site = f"lessonlib @ git+{ROOT.as_uri()}", tmp_path / "site"
    uv("pip", "install", "--no-compile-bytecode", "--no-deps", "--target", site, source)
    assert (site / "etc/jupyter/jupyter_server_config.d/lessonlib.json").exists()
    command = next(site.glob("bin/lessonlib*")), "copy", tmp_path / "lessons"
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, check=True)
    copies = {path.name for path in (tmp_path / "lessons").glob("*.ipynb")}
    assert copies == {path.name for path in (site / "lessonlib/notebooks").glob("*.ipynb")}
    assert "00_start_here.ipynb" in copies


def test_a_wheel_opens_working_lessons_with_no_utf8_and_no_outside_request(
    page, tmp_path, monkeypatch
):
    uv("build", "--out-dir", tmp_path)  # by way of the source archive, which must be whole too
    (wheel,) = tmp_path.glob("*.whl")
    uv("venv", "--python", sys.executable, tmp_path / "env")
    uv("pip", "install", "--no-compile-bytecode", "--python", tmp_path / "env", wheel)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # so each module compiles once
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
