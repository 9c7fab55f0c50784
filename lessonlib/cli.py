"""The `lessonlib` command."""

import argparse
import os
import sys
from pathlib import Path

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
            "No file is ever overwritten. Options such as --port and --no-browser go to JupyterLab."
        ),
        allow_abbrev=False,
    )
    rerunning = commands.add_parser("rerun", help="execute and clean notebooks, for authors")
    rerunning.add_argument("paths", nargs="+", type=Path, help="notebooks, or folders of them")
    known, others = parser.parse_known_args(argv)
    # Otherwise a "python3" kernel that the user once installed could hide this environment's.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    if known.command == "start":
        start(others)
    else:
        rerun(parser.parse_args(argv).paths)


def start(arguments: list[str]) -> None:
    from lessonlib.jupyter import lab, lessons

    config, folders = lab.read_options(arguments)
    options = [argument for argument in arguments if argument not in folders]
    if "root_dir" in config.ServerApp:
        sys.exit("Name the folder by itself: lessonlib start FOLDER")
    if len(folders) > 1:
        sys.exit(f"Expected one folder but got {folders}. Put quotes around a name with spaces.")
    folder = Path(folders[0] if folders else DEFAULT_FOLDER).expanduser().absolute()
    try:
        copies = lessons.copy_missing(folder)
    except OSError as error:
        reason = "it is a file" if folder.is_file() else str(error.strerror).lower()
        sys.exit(f"Cannot write to {folder}: {reason}. Name another: lessonlib start FOLDER")
    print(f"Your lessons are in {folder} ({len(copies)} newly copied).", flush=True)
    lab.serve(folder, options)


def rerun(paths: list[Path]) -> None:
    from nbclient.exceptions import CellExecutionError, CellTimeoutError

    from lessonlib.jupyter.rerun import rerun

    for path in paths:
        for notebook in sorted(path.glob("*.ipynb")) if path.is_dir() else [path]:
            try:
                print(notebook, "updated" if rerun(notebook) else "unchanged", flush=True)
            except (CellExecutionError, CellTimeoutError, OSError, ValueError) as error:
                sys.exit(f"{notebook} was left as it was:\n{error}")
