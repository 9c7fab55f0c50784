"""What a course consists of."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lessonlib.checking import Lesson, Recipe, Tutor
from lessonlib.checking.exercise import Exercise

FILE_NAME = "lessonlib.toml"
_ASKED = re.compile(r"""^[^#\n]*?\bll\.check\(\s*["']([^"']+)["']""", re.MULTILINE)


@dataclass(frozen=True)
class Chapter:
    """A notebook, with its exercises and drills if it has any."""

    notebook: Path
    lesson: Lesson | None = None
    recipes: Sequence[Recipe] = ()


@dataclass(frozen=True)
class Course:
    """`patterns` match the files in `folder` that its notebooks need beside them."""

    folder: Path
    name: str
    title: str
    description: str
    chapters: Sequence[Chapter]
    patterns: Sequence[str]
    tutor: Tutor

    @property
    def notebooks(self) -> list[Path]:
        return [chapter.notebook for chapter in self.chapters]

    def files(self) -> list[Path]:
        """What is handed out with the notebooks, relative to `folder`."""
        found: set[Path] = set()
        for pattern in self.patterns:
            matches = [p for top in self.folder.glob(pattern) for p in (top, *top.rglob("*"))]
            if not matches:
                raise ValueError(f"{self.folder / FILE_NAME} lists {pattern!r}, which is missing.")
            found |= {path for path in matches if path.is_file() and path.suffix != ".pyc"}
        return sorted(path.relative_to(self.folder) for path in found - {*self.notebooks})

    def chapter(self, wanted: str) -> Chapter:
        """The one with a number such as 4 or 04, or with a notebook's name."""
        stem = Path(wanted).stem
        named = [c for c in self.chapters if c.notebook.stem == stem]
        numbered = [c for c in self.chapters if number_of(c.notebook) == number_of(Path(stem))]
        if len(found := named or numbered) == 1:
            return found[0]
        names = ", ".join(chapter.notebook.stem for chapter in found or self.chapters)
        problem = "more than one" if found else "no"
        raise ValueError(f"There is {problem} lesson {wanted!r}. Name one of these: {names}.")

    def exercise_in(self, cell: Mapping[str, Any]) -> Exercise | None:
        """The exercise whose answer this cell checks."""
        return next(map(self.tutor.find, names_asked(cell)), None)


def read_listed(path: Path) -> bytes:
    """One of a course's files. Failing that is a fault in the course, and not in where it goes."""
    try:
        return path.read_bytes()
    except OSError as error:
        reason = str(error.strerror).lower()
        raise ValueError(f"{FILE_NAME} lists {path}, which cannot be read: {reason}.") from None


def number_of(notebook: Path) -> str:
    return notebook.stem.split("_")[0].zfill(2)


def names_asked(cell: Mapping[str, Any]) -> list[str]:
    return _ASKED.findall("".join(cell["source"])) if cell["cell_type"] == "code" else []
