import errno
import json
import os
import socket
from contextlib import suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest

from lessonlib.cli import main
from lessonlib.course import our_course
from tests.support.lab import running_lab

fetch = build_opener(ProxyHandler({})).open
NAMES = [lesson.name for lesson in our_course().notebooks]


@pytest.fixture
def served(monkeypatch, tmp_path):
    """Record what would be served, with an empty home and working folder."""
    calls = []
    monkeypatch.setattr("lessonlib.jupyter.lab.serve", lambda *call: calls.append(call))
    monkeypatch.setattr(
        os, "environ", {**os.environ, "HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}
    )
    monkeypatch.chdir(tmp_path)
    return calls


@pytest.mark.parametrize(
    ("arguments", "folder", "options"),
    [
        ([], "regression-lessons", []),
        (["my lessons/é"], "my lessons/é", []),
        (["--port", "9999"], "regression-lessons", ["--port", "9999"]),
        (["--no-browser", "here", "--port=9999"], "here", ["--no-browser", "--port=9999"]),
    ],
)
def test_the_folder_is_told_from_the_options(served, tmp_path, arguments, folder, options):
    main(["start", *arguments])
    assert served == [(tmp_path / folder, NAMES[0], options)]
    assert sorted(path.name for path in (tmp_path / folder).iterdir()) == NAMES


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["file"], "Cannot write to .*file: it is a file"),
        (["file/inside"], "Cannot write to .*inside"),
        (["my", "lessons"], "Expected one folder"),
        (["--notebook-dir=elsewhere"], "Name the folder by itself"),
    ],
)
def test_a_bad_folder_gets_a_plain_message(served, tmp_path, arguments, message):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match=message):
        main(["start", *arguments])
    assert served == []


def test_it_comes_back_to_the_lesson_that_was_last_run(served, tmp_path):
    main(["start", "lessons"])
    for when, name in [(1000, NAMES[6]), (2000, NAMES[3])]:  # long before the unrun ones were made
        copy = tmp_path / "lessons" / name
        copy.write_text(copy.read_text().replace('"execution_count": null', '"execution_count": 1'))
        os.utime(copy, (when, when))
    (unreadable := tmp_path / "lessons" / NAMES[9]).unlink()
    unreadable.mkdir()
    main(["start", "lessons"])
    assert [lesson for _, lesson, _ in served] == [NAMES[0], NAMES[3]]


def test_a_read_only_folder_gets_a_plain_message(served, monkeypatch):
    def refuse(*_, **__):  # permissions alone would not stop root
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(Path, "touch", refuse)
    with pytest.raises(SystemExit, match=r"Cannot write to .*: permission denied"):
        main(["start"])


@pytest.mark.parametrize(
    "lax",
    [
        {"ServerApp": {"ip": "0.0.0.0", "token": ""}, "IdentityProvider": {"token": ""}},
        {"LabApp": {"ip": "127.0.0.2"}, "PasswordIdentityProvider": {"token": ""}},
    ],
)
def test_it_serves_privately_with_no_browser_a_taken_port_and_a_lax_configuration(tmp_path, lax):
    (tmp_path / ".jupyter").mkdir()
    (tmp_path / ".jupyter/jupyter_server_config.json").write_text(json.dumps(lax))
    with socket.socket() as blocker:
        with suppress(OSError):  # already taken will do as well
            blocker.bind(("127.0.0.1", 8888))
            blocker.listen()
        with running_lab(tmp_path) as link:
            address = urlsplit(link)
            assert address.port != 8888
            assert address.path == "/lab/tree/00_start_here.ipynb"
            contents = f"http://{address.netloc}/api/contents"
            listing = json.load(fetch(f"{contents}?{address.query}"))["content"]
            assert sorted(entry["name"] for entry in listing) == NAMES
            with pytest.raises(HTTPError, match="403"):
                fetch(contents)
            (record,) = tmp_path.rglob("jpserver-*.json")
            assert json.loads(record.read_text())["hostname"] == "127.0.0.1"


def test_options_reach_jupyterlab_and_outrank_the_defaults(tmp_path):
    options = ["--ip", "127.0.0.1", "--allow-root", "--ServerApp.base_url=/class/", "--no-browser"]
    with running_lab(tmp_path, *options) as link:
        assert urlsplit(link).path.startswith("/class/")
