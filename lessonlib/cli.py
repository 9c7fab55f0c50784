"""The `lessonlib` command."""

import argparse
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path

from lessonlib.jupyter import lessons

DEFAULT_FOLDER = "~/regression-lessons"


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="lessonlib", description="Lessons on regression.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser(
        "start",
        help="copy the lessons to your own folder and open them",
        usage="lessonlib start [FOLDER] [JupyterLab options]",
        description=(
            f"Copy the lessons to FOLDER (by default {DEFAULT_FOLDER}) and open JupyterLab there. "
            "Your edits are never overwritten. Options such as --port go to JupyterLab."
        ),
        allow_abbrev=False,
    )
    for run, default, summary in [
        (copy, DEFAULT_FOLDER, "copy and refresh the lessons, without opening them"),
        (fresh, DEFAULT_FOLDER, "put a clean copy of one lesson beside your own"),
        (key, "answer-key", "write the solved notebooks, for instructors"),
        (book, "book", "build the course as a static web site"),
    ]:
        command = commands.add_parser(run.__name__, help=summary, description=summary)
        if run is fresh:
            command.add_argument("lesson", help="its number, such as 04")
        command.add_argument("folder", nargs="?", default=default, help=f"by default {default}")
        command.set_defaults(run=run)
    rerunning = commands.add_parser("rerun", help="execute and clean notebooks, for authors")
    rerunning.add_argument("paths", nargs="+", type=Path, help="notebooks, or folders of them")
    rerunning.set_defaults(run=rerun)

    known, others = parser.parse_known_args(argv)
    # Otherwise a "python3" kernel that the user once installed could hide this environment's.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    if isinstance(sys.stdout, TextIOWrapper):  # a path need not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    if known.command == "start":
        start(others)
    else:
        options = vars(parser.parse_args(argv))
        del options["command"]
        options.pop("run")(**options)


@contextmanager
def writing_to(folder: str) -> Iterator[Path]:
    """The folder as a path, with a plain message for what goes wrong there."""
    path = Path(folder).expanduser().absolute()
    try:
        yield path
    except OSError as error:
        reason = "it is a file" if path.is_file() else str(error.strerror or error).lower()
        sys.exit(f"Cannot write to {path}: {reason}. Name another folder after the command.")
    except ValueError as error:
        sys.exit(str(error))


def command_line(*arguments: str) -> str:
    """One that works in any folder. After most ways of installing, `lessonlib` is not on PATH."""
    words = [sys.executable, "-m", "lessonlib", *arguments]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def start(arguments: list[str]) -> None:
    from lessonlib.jupyter import lab

    config, folders = lab.read_options(arguments)
    options = [argument for argument in arguments if argument not in folders]
    if "root_dir" in config.ServerApp:
        sys.exit('Name the folder by itself after "start", and not in an option.')
    if len(folders) > 1:
        sys.exit(f"Expected one folder but got {folders}. Put quotes around a name with spaces.")
    lab.serve(copy(folders[0] if folders else DEFAULT_FOLDER), options)


def copy(folder: str) -> Path:
    with writing_to(folder) as path:
        changes = lessons.update(path)
    counts = f"{len(changes.copied)} newly copied, {len(changes.refreshed)} refreshed"
    print(f"Your lessons are in {path} ({counts}).")
    if changes.kept:
        print("These have newer versions, but you have edited them, so they were kept:")
        print(*(f"  {kept.name}" for kept in changes.kept), sep="\n")
        print("To get a new one beside yours, put its number in this command:")
        print(f"  {command_line('fresh', changes.kept[0].name[:2], str(path))}")
    return path


def fresh(lesson: str, folder: str) -> None:
    with writing_to(folder) as path:
        print(f"The clean copy is {lessons.clean_copy(lessons.find(lesson), path)}")


def key(folder: str) -> None:
    from lessonlib.jupyter.key import write_key

    with writing_to(folder) as path:
        for notebook in write_key(path):
            print(notebook)


def book(folder: str) -> None:
    from lessonlib.book import build

    with writing_to(folder) as path:
        print(f"Open {build(path)}, or put its folder on any web server.")


def rerun(paths: list[Path]) -> None:
    from nbclient.exceptions import CellExecutionError, CellTimeoutError

    from lessonlib.jupyter.rerun import rerun

    for path in paths:
        for notebook in sorted(path.glob("*.ipynb")) if path.is_dir() else [path]:
            try:
                print(notebook, "updated" if rerun(notebook) else "unchanged")
            except (CellExecutionError, CellTimeoutError, OSError, ValueError) as error:
                sys.exit(f"{notebook} was left as it was:\n{error}")
