"""Read a course from its folder. Whatever is wrong there raises ValueError, naming the cause."""

import os
import re
import sys
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from traceback import extract_tb
from types import ModuleType
from typing import Any

from lessonlib import kernel
from lessonlib.checking import Function, Lesson, Recipe, Tutor
from lessonlib.checking.exercise import Exercise
from lessonlib.course.definition import FILE_NAME, Chapter, Course

COURSE_VARIABLE = "LESSONLIB_COURSE"  # the learner's folder, for a notebook that is moved out of it
_PACKAGE = Path(__file__).resolve().parents[1]
_SETTINGS = {"name": str, "title": str, "description": str, "lessons": list, "files": list}
_PLAIN_NAME = re.compile(r"[\w-]+")  # these go into links, paths and a page's ids


def current_course() -> Course:
    """The one beside the notebook, or else the one that the server was started with, or ours."""
    folders = kernel.starting_folder(), os.environ.get(COURSE_VARIABLE)
    return load_course(next((f for f in folders if f and Path(f, FILE_NAME).is_file()), None))


@cache
def our_course() -> Course:
    """Its folder is inside the package if that is installed, and beside it in a checkout."""
    packaged = _PACKAGE / "notebooks"
    return _read(packaged if packaged.is_dir() else _PACKAGE.parent / "notebooks", library=None)


def load_course(folder: str | Path | None = None) -> Course:
    """The course in this folder, or ours. Its modules are run, but no notebook is opened."""
    ours = our_course()
    path = ours.folder if folder is None else Path(folder).expanduser().resolve()
    return ours if path == ours.folder else _read(path, library=ours)


def read_settings(folder: Path) -> dict[str, Any]:
    file = folder / FILE_NAME
    try:
        settings = tomllib.loads(file.read_text("utf-8-sig"))
    except FileNotFoundError, NotADirectoryError:
        raise ValueError(f"{folder} is not a course's folder: it has no {FILE_NAME}.") from None
    except (OSError, ValueError) as error:
        raise ValueError(f"{file} cannot be read: {error}") from None
    for key, value in settings.items():
        if key not in _SETTINGS:
            raise ValueError(f"{file} sets {key!r}. The settings are {', '.join(_SETTINGS)}.")
        if not isinstance(value, _SETTINGS[key]):
            form = "a list in square brackets" if _SETTINGS[key] is list else "text in quotes"
            raise ValueError(f"In {file}, {key} must be {form}.")
    if missing := [key for key in ("name", "title", "lessons") if not settings.get(key)]:
        raise ValueError(f"{file} gives no {missing[0]}.")
    return {"description": "", "files": []} | settings


def _read(folder: Path, library: Course | None) -> Course:
    """`library` is the course that it may include lessons from."""
    settings = read_settings(folder)
    try:
        _require_plain(settings["name"], "The course's name")
        chapters = [_chapter(entry, folder, library) for entry in settings["lessons"]]
        _require_no_clash(chapters)
        modules = [e.get("exercises", "") for e in settings["lessons"] if isinstance(e, dict)]
        patterns = [*settings["files"], *(name for name in modules if name.endswith(".py"))]
        _require_usable(patterns)
    except ValueError as error:
        raise ValueError(f"The course in {folder} cannot be used. {error}") from None
    lessons = [chapter.lesson for chapter in chapters if chapter.lesson]
    tutor = Tutor(
        lessons,
        [recipe for chapter in chapters for recipe in chapter.recipes],
        called="ll",
        # A learner may still have a lesson of ours that the course has since left out.
        others=library.tutor.exercises if library else {},
    )
    about = settings["name"], settings["title"], settings["description"]
    # A folder without this file has our course, so only another course needs to hand it out.
    return Course(folder, *about, chapters, [FILE_NAME, *patterns] if library else patterns, tutor)


def _chapter(entry: Any, folder: Path, library: Course | None) -> Chapter:
    match entry:
        case str() | int() if library:
            return _included(library, str(entry))
        case {"notebook": str(name), "exercises": str(module), **others} if not others:
            return Chapter(_notebook(folder, name), *_contents(module, folder))
        case {"notebook": str(name), **others} if not others:
            return Chapter(_notebook(folder, name))
    raise ValueError(
        f'Its lessons include {entry!r}. Each must be the number of one of ours, such as "04", '
        'or be like { notebook = "20_mine.ipynb", exercises = "mine.py" }.'
    )


def _included(library: Course, wanted: str) -> Chapter:
    """A lesson brings the drills on its exercises, wherever those are defined."""
    try:
        chapter = library.chapter(wanted)
    except ValueError as error:
        raise ValueError(
            f'{error} A lesson of your own is listed as {{ notebook = "20_mine.ipynb" }}.'
        ) from None
    names = [exercise.name for exercise in chapter.lesson.exercises] if chapter.lesson else []
    recipes = [recipe for topic, recipe in library.tutor.recipes.items() if topic in names]
    return Chapter(chapter.notebook, chapter.lesson, recipes)


def _notebook(folder: Path, name: str) -> Path:
    _require_plain(name.removesuffix(".ipynb"), "A notebook's name")
    return (folder / name).with_suffix(".ipynb")


def _contents(name: str, folder: Path) -> tuple[Lesson | None, Sequence[Recipe]]:
    """Of a file in the course's folder, or of an installed module."""
    try:
        module = _run(folder / name) if name.endswith(".py") else import_module(name)
    except Exception as error:
        own = [f for f in extract_tb(error.__traceback__) if f.filename == str(folder / name)]
        place = f" at line {own[-1].lineno}" if own else ""
        raise ValueError(f"{name} fails{place}: {type(error).__name__}: {error}") from None
    lesson, recipes = getattr(module, "LESSON", None), getattr(module, "RECIPES", [])
    is_sound = isinstance(lesson, Lesson) and _is_list_of(Exercise, lesson.exercises)
    if not (is_sound or (lesson is None and recipes)):
        raise ValueError(f'{name} must define LESSON = Lesson("its title", [its exercises]).')
    if not _is_list_of(Recipe, recipes):
        raise ValueError(f"In {name}, RECIPES must be a list of Recipe.")
    return lesson, recipes


def _run(file: Path) -> ModuleType:
    """Not by import, since two courses may have files of the same name."""
    module = ModuleType(f"lessonlib_course_{kernel.digest(str(file))}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module  # dataclasses look for it there
    sys.path.append(str(file.parent))  # so that it can import its neighbours
    try:
        exec(compile(file.read_bytes(), file, "exec"), vars(module))
    finally:
        sys.path.pop()
    return module


def _is_list_of(kind: type, items: object) -> bool:
    return isinstance(items, Sequence) and all(isinstance(item, kind) for item in items)


def _require_plain(name: object, what: str) -> None:
    if not (isinstance(name, str) and _PLAIN_NAME.fullmatch(name)):
        raise ValueError(f"{what}, {name!r}, may have only letters, digits, _ and -.")


def _require_no_clash(chapters: Sequence[Chapter]) -> None:
    names = [chapter.notebook.name.casefold() for chapter in chapters]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"Two of its lessons are named {twice[0]}.")
    homes: dict[str, str] = {}
    functions = set()
    for chapter in chapters:
        for exercise in chapter.lesson.exercises if chapter.lesson else []:
            _require_plain(exercise.name, "An exercise's name")
            if exercise.name in homes:
                raise ValueError(
                    f"Two exercises are named {exercise.name!r}, in {homes[exercise.name]} and in "
                    f"{chapter.notebook.name}. Progress is kept by name, so rename yours."
                )
            homes[exercise.name] = chapter.notebook.name
            if isinstance(exercise, Function):
                functions.add(exercise.name)
    for recipe in (recipe for chapter in chapters for recipe in chapter.recipes):
        if recipe.topic not in functions:
            raise ValueError(
                f"The drill {recipe.topic!r} is not named after a Function in a LESSON."
            )


def _require_usable(patterns: Iterable[Any]) -> None:
    for pattern in patterns:
        path = Path(pattern) if isinstance(pattern, str) else Path()
        if not path.parts or path.anchor or ".." in path.parts:
            raise ValueError(f"It lists {pattern!r}, which is not a file inside its folder.")
        if pattern.endswith(".py") and pattern.removesuffix(".py") in sys.stdlib_module_names:
            raise ValueError(f"{pattern} would hide Python's own module of that name. Rename it.")
