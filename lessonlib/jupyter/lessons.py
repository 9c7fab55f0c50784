"""Hand out a course, and keep a learner's own copies of it up to date."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lessonlib.course import FILE_NAME, Course
from lessonlib.course.definition import read_listed
from lessonlib.course.loading import read_settings
from lessonlib.jupyter import reveals
from lessonlib.jupyter.files import create_file, replace_file, require_writable
from lessonlib.jupyter.links import linked

# The fingerprints of the other files as given, since only a notebook can carry its own.
STAMPS = ".lessonlib-given.json"
_RUN_CELL = re.compile(rb'"execution_count": *\d')


@dataclass
class Changes:
    """`kept` are the copies with the learner's edits, of files that have a newer version."""

    copied: list[Path] = field(default_factory=list)
    refreshed: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)


def fingerprint(notebook: dict[str, Any]) -> str:
    """Of what is written in the cells. Running them, which can add a blank one, changes nothing."""
    cells = [(cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"]]
    return _digest(json.dumps([cell for cell in cells if cell[1].strip()]).encode())


def update(course: Course, folder: Path) -> Changes:
    """Copy what is missing, and refresh what is untouched. Raises OSError if unwritable."""
    notebooks = {original.name: _stamped(course, original) for original in course.notebooks}
    changes = update_files(course, folder)
    for name, latest in notebooks.items():
        history = _history(folder / name)
        _offer(folder / name, _as_bytes(latest), fingerprint(latest), history, changes)
    return changes


def update_files(course: Course, folder: Path) -> Changes:
    """Only the files that go beside the notebooks."""
    names, changes = course.files(), Changes()
    folder.mkdir(parents=True, exist_ok=True)
    require_writable(folder)  # with nothing to copy, work could still not be saved
    if (folder / FILE_NAME).exists() and (held := read_settings(folder))["name"] != course.name:
        raise ValueError(
            f"{folder} holds another course, {held['title']}. Name another folder, or give that "
            "course's own folder after --course."
        )
    if folder.resolve() == course.folder:  # or the learner's edits would be stamped as given
        return changes
    stamps = _read_stamps(folder / STAMPS)
    for name in names:
        copy, content = folder / name, read_listed(course.folder / name)
        latest, present = _digest(content), _digest(copy.read_bytes()) if copy.is_file() else None
        given = stamps.get(name.as_posix())
        if _offer(copy, content, latest, (given, present), changes) and given != latest:
            stamps[name.as_posix()] = latest
            replace_file(folder / STAMPS, json.dumps(stamps, indent=1).encode())
    return changes


def last_run(course: Course, folder: Path) -> str:
    """The name of the lesson that was last saved with a cell run, or else of the first."""
    saved_at: dict[str, float] = {}
    for copy in (folder / lesson.name for lesson in course.notebooks):
        with suppress(OSError):  # one that cannot be read must not keep the others shut
            if _RUN_CELL.search(copy.read_bytes()):
                saved_at[copy.name] = copy.stat().st_mtime
    return max(saved_at, key=saved_at.__getitem__, default=course.notebooks[0].name)


@contextmanager
def scratch_copy(course: Course) -> Iterator[Path]:
    """A folder like a learner's, for running the lessons in."""
    with TemporaryDirectory() as folder:
        update(course, Path(folder))
        yield Path(folder)


def clean_copy(course: Course, lesson: str, folder: Path) -> Path:
    """A new copy of one lesson, under a name that nothing in `folder` has."""
    try:
        original = course.chapter(lesson).notebook
    except ValueError as error:
        raise ValueError(f"{error} For another course's, add --course and its folder.") from None
    if original.parent == folder.resolve() and course.files():
        raise ValueError(
            f"{folder} has only one {original.name}, which may be edited. Add --course and the "
            "folder that the course came in."
        )
    content = _as_bytes(_stamped(course, original))
    if course.files():
        update_files(course, folder)
    names = (f"{original.stem}_clean{n if n > 1 else ''}.ipynb" for n in count(1))
    return next(folder / name for name in names if create_file(folder / name, content))


def _offer(
    copy: Path, content: bytes, latest: str, history: tuple[str | None, str | None], to: Changes
) -> bool:
    """Write `content` unless that would lose anything. Says whether the copy now stems from it."""
    given, present = history
    if create_file(copy, content):
        to.copied.append(copy)
    elif latest in history:
        pass
    elif present and given == present and not copy.is_symlink() and os.access(copy, os.W_OK):
        replace_file(copy, content)
        to.refreshed.append(copy)
    else:
        to.kept.append(copy)
        return False
    return True


def _stamped(course: Course, original: Path) -> dict[str, Any]:
    """A learner's copy. It is unrun, since old outputs would suggest that its names are defined."""
    notebook = linked(course, original)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    reveals.fold(notebook["cells"])
    notebook["metadata"]["lessonlib"] = {"given": fingerprint(notebook)}
    return notebook


def _history(copy: Path) -> tuple[str | None, str | None]:
    """The fingerprints of the cells as given and as they are, so far as they can be told."""
    try:
        notebook = json.loads(copy.read_bytes())
        present, stamp = fingerprint(notebook), notebook["metadata"].get("lessonlib", {})
        return stamp.get("given"), present
    except OSError, ValueError, LookupError, TypeError, AttributeError:
        return None, None  # whatever it is, it is the learner's


def _read_stamps(path: Path) -> dict[str, str]:
    try:
        return dict(json.loads(path.read_bytes()))
    except OSError, ValueError, TypeError:
        return {}  # so every file that differs is kept


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]


def _as_bytes(notebook: dict[str, Any]) -> bytes:
    return f"{json.dumps(notebook, indent=1, ensure_ascii=False)}\n".encode()
