"""The `lessonlib` command."""

import argparse
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from lessonlib.course import FILE_NAME, Course, load_course, our_course
from lessonlib.jupyter import lessons
lazy from lessonlib.authoring.new import write_sample
lazy from lessonlib.authoring.verify import verify as find_faults
lazy from lessonlib.book import build
lazy from lessonlib.classroom import class_report
lazy from lessonlib.jupyter import lab
lazy from lessonlib.jupyter.key import write_key
lazy from lessonlib.jupyter.rerun import rerun as rerun_notebook

COURSE_HELP = 'the folder of a course that "lessonlib new" began; by default, our own course'
FOLDER_HELP = "by default ~/regression-lessons, or ~/NAME-lessons for another course"


def main(argv: list[str] | None = None) -> None:
    parser = make_parser()
    known, others = parser.parse_known_args(argv)
    # Otherwise a "python3" kernel that the user once installed could hide this environment's.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    if isinstance(sys.stdout, TextIOWrapper):  # a path need not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    options = vars(known if known.run is start else parser.parse_args(argv))
    if known.run is start:
        options["arguments"] = others
    try:
        if "course" in options:
            options["course"] = load_course(options["course"])
        options.pop("run")(**options)
    except ValueError as error:
        sys.exit(str(error))


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="lessonlib", description="Lessons on regression.")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    def command(
        run: Callable[..., object], summary: str, *, takes_course: bool = True
    ) -> argparse.ArgumentParser:
        added = commands.add_parser(
            run.__name__, help=summary, description=summary, allow_abbrev=False
        )
        added.set_defaults(run=run)
        if takes_course:
            added.add_argument("--course", metavar="FOLDER", help=COURSE_HELP)
        return added

    starting = command(start, "copy the lessons to your own folder and open them")
    starting.usage = "lessonlib start [FOLDER] [--course FOLDER] [JupyterLab options]"
    starting.description = (
        f"Copy the lessons to FOLDER ({FOLDER_HELP}) and open JupyterLab there. "
        "Your edits are never overwritten. Options such as --port go to JupyterLab."
    )
    copying = command(copy, "copy and refresh the lessons, without opening them")
    copying.add_argument("folder", nargs="?", help=FOLDER_HELP)
    cleaning = command(fresh, "put a clean copy of one lesson beside your own")
    cleaning.add_argument("lesson", help="its number, such as 04, or its name")
    cleaning.add_argument("folder", nargs="?", help=FOLDER_HELP)
    solving = command(key, "write the solved notebooks, for instructors")
    solving.add_argument("folder", nargs="?", default="answer-key", help="by default answer-key")
    building = command(book, "build the course as a static web site")
    building.add_argument("folder", nargs="?", default="book", help="by default book")
    add_report_options(command(report, "write a page on who in a class is stuck, and why"))
    beginning = command(new, "begin a course of your own, with a sample lesson", takes_course=False)
    beginning.add_argument("folder", help="where to write it")
    command(verify, "check a course's notebooks, figures, solutions and mistakes")
    rerunning = command(rerun, "execute and clean notebooks, for authors", takes_course=False)
    rerunning.add_argument("paths", nargs="+", type=Path, help="notebooks, or folders of them")
    return parser


def add_report_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", help="it holds a folder, or a handed-in file, for each learner")
    page = "class-report.html"
    add("--output", metavar="FILE", default=page, help=f"the page; by default {page}")
    add("--csv", metavar="FILE", help="also write a table, with a row for each learner")
    add("--lessons", nargs="+", metavar="N", help="only these lessons, such as 2,4-6")
    add("--since", metavar="DATE", help="only work from this day on, such as 2027-01-31")
    add("--until", metavar="DATE", help="as things stood at the end of this day")
    add("--hide-names", action="store_true", help="number the learners, to show it to the class")
    add("--book", metavar="ADDRESS", help="of your web book, so that exercises link to it")


@contextmanager
def writing_to(folder: str) -> Iterator[Path]:
    """The folder as a path, with a plain message for what goes wrong there."""
    path = Path(folder).expanduser().absolute()
    try:
        yield path
    except OSError as error:
        reason = "it is a file" if path.is_file() else str(error.strerror or error).lower()
        sys.exit(f"Cannot write to {path}: {reason}. Name another folder after the command.")


def learners_folder(folder: str | None, course: Course) -> str:
    return folder or f"~/{course.name}-lessons"


def command_line(*arguments: str) -> str:
    """One that works in any folder. After most ways of installing, `lessonlib` is not on PATH."""
    words = [sys.executable, "-m", "lessonlib", *arguments]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def start(arguments: list[str], course: Course) -> None:
    config, folders = lab.read_options(arguments)
    options = [argument for argument in arguments if argument not in folders]
    if "root_dir" in config.ServerApp:
        sys.exit('Name the folder by itself after "start", and not in an option.')
    if len(folders) > 1:
        sys.exit(f"Expected one folder but got {folders}. Put quotes around a name with spaces.")
    folder = copy(folders[0] if folders else None, course)
    lab.serve(folder, lessons.last_run(course, folder), options)


def copy(folder: str | None, course: Course) -> Path:
    with writing_to(learners_folder(folder, course)) as path:
        changes = lessons.update(course, path)
    counts = f"{len(changes.copied)} newly copied, {len(changes.refreshed)} refreshed"
    print(f"Your lessons are in {path} ({counts}).")
    if changes.kept:
        print("These have newer versions, but you have edited them, so they were kept:")
        print(*(f"  {kept.relative_to(path)}" for kept in changes.kept), sep="\n")
    kept_lessons = [lesson for lesson in course.notebooks if path / lesson.name in changes.kept]
    if len(kept_lessons) < len(changes.kept):
        print(
            "To get the new version of a file that is not a lesson, rename yours and start again."
        )
    if kept_lessons:
        option = [] if course is our_course() else ["--course", str(course.folder)]
        print("To get a new lesson beside yours, put its name or number in this command:")
        print(f"  {command_line('fresh', kept_lessons[0].stem, str(path), *option)}")
    return path


def fresh(lesson: str, folder: str | None, course: Course) -> None:
    with writing_to(learners_folder(folder, course)) as path:
        if course is our_course() and path.resolve() == Path.cwd() and Path(FILE_NAME).is_file():
            course = load_course(path)  # as lesson 00 runs it, from within another course
        print(f"The clean copy is {lessons.clean_copy(course, lesson, path)}")


def key(folder: str, course: Course) -> None:
    with writing_to(folder) as path:
        print(f"Solving and running {len(course.notebooks)} lessons.")
        print(*write_key(course, path), sep="\n")


def book(folder: str, course: Course) -> None:
    with writing_to(folder) as path:
        print(f"Open {build(course, path)}, or put its folder on any web server.")


def report(folder: str, output: str, csv: str | None, **options: Any) -> None:
    try:
        made = class_report(folder, **options)
        print(made, made.save(output, csv=csv).text, sep="\n\n")
    except OSError as error:
        sys.exit(str(error))


def new(folder: str) -> None:
    with writing_to(folder) as path:
        write_sample(path)
    print(f"Your course is in {path}. Its lessons are listed in {FILE_NAME}.")
    print(f"To check it:\n  {command_line('verify', '--course', str(path))}")
    print(f"To take it as a learner:\n  {command_line('start', '--course', str(path))}")


def verify(course: Course) -> None:
    count = 0
    for notebook, faults in find_faults(course):
        count += len(faults)
        print("✗" if faults else "✓", notebook.name)
        for fault in faults:
            print("  - " + fault.replace("\n", "\n    "))
    handed_out = {*course.notebooks, *(course.folder / name for name in course.files())}
    for notebook in sorted(set(course.folder.glob("*.ipynb")) - handed_out):
        print(f"{notebook.name} is not listed in {FILE_NAME}, so learners will not get it.")
    if count:
        sys.exit(f"Faults to mend: {count}.")
    print(f"No faults in {course.title}.")


def rerun(paths: list[Path]) -> None:
    for path in paths:
        for notebook in sorted(path.glob("*.ipynb")) if path.is_dir() else [path]:
            try:
                print(notebook, "updated" if rerun_notebook(notebook) else "unchanged")
            except (OSError, ValueError) as error:
                sys.exit(f"{notebook} was left as it was:\n{error}")
