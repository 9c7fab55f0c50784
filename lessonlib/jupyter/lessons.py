"""Where the lessons are, and keeping a learner's own copies of them."""

import json
import os
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from lessonlib.jupyter.files import replace_text, require_writable

_PACKAGE = Path(__file__).resolve().parents[1]


@dataclass
class Changes:
    """`kept` are the copies with the learner's edits, of lessons that have a newer version."""

    copied: list[Path] = field(default_factory=list)
    refreshed: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)


def originals() -> list[Path]:
    """The notebooks in course order: inside the package if installed, beside it in a checkout."""
    packaged = _PACKAGE / "notebooks"
    folder = packaged if packaged.is_dir() else _PACKAGE.parent / "notebooks"
    return sorted(folder.glob("[0-9][0-9]_*.ipynb"))


def find(lesson: str) -> Path:
    """The original for a number such as 4 or 04, or for a file's name."""
    for original in originals():
        if original.name[:2] == Path(lesson).name.split("_")[0].zfill(2):
            return original
    raise ValueError(f"There is no lesson {lesson!r}. They run from 00 to {original.name[:2]}.")


def fingerprint(notebook: dict[str, Any]) -> str:
    """Of what is written in the cells. Running them, which can add a blank one, changes nothing."""
    cells = [(cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"]]
    return sha256(json.dumps([cell for cell in cells if cell[1].strip()]).encode()).hexdigest()[:16]


def update(folder: Path) -> Changes:
    """Copy the missing lessons, and refresh the untouched ones. Raises OSError if unwritable."""
    folder.mkdir(parents=True, exist_ok=True)
    require_writable(folder)  # with nothing to copy, work could still not be saved
    changes = Changes()
    for original in originals():
        copy, latest = folder / original.name, _stamped(original)
        if _create(copy, latest):
            changes.copied.append(copy)
            continue
        stamped, present = _history(copy)
        if fingerprint(latest) in {stamped, present}:
            continue
        if present and stamped == present and _is_ours_to_replace(copy):
            replace_text(copy, _as_text(latest))
            changes.refreshed.append(copy)
        else:
            changes.kept.append(copy)
    return changes


def clean_copy(original: Path, folder: Path) -> Path:
    """A new copy of one lesson, under a name that nothing in `folder` has."""
    folder.mkdir(parents=True, exist_ok=True)
    names = (f"{original.stem}_clean{n if n > 1 else ''}.ipynb" for n in count(1))
    return next(folder / name for name in names if _create(folder / name, _stamped(original)))


def _is_ours_to_replace(copy: Path) -> bool:
    return not copy.is_symlink() and os.access(copy, os.W_OK)


def _stamped(original: Path) -> dict[str, Any]:
    """A learner's copy. It is unrun, since old outputs would suggest that its names are defined."""
    notebook: dict[str, Any] = json.loads(original.read_bytes())
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    notebook["metadata"]["lessonlib"] = {"given": fingerprint(notebook)}
    return notebook


def _history(copy: Path) -> tuple[str | None, str | None]:
    """The fingerprints of the cells as given and as they are, so far as they can be told."""
    try:
        notebook = json.loads(copy.read_bytes())
        present, stamp = fingerprint(notebook), notebook["metadata"].get("lessonlib", {})
        return stamp.get("given"), present
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None, None  # whatever it is, it is the learner's


def _as_text(notebook: dict[str, Any]) -> str:
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _create(path: Path, notebook: dict[str, Any]) -> bool:
    """Write a new file, unless the name is taken."""
    try:
        file = path.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(_as_text(notebook).encode())
    except BaseException:
        path.unlink()  # half a lesson would pass for the learner's own file ever after
        raise
    return True
