"""A file chosen in the form, with the answers given so far on how to read it."""

from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import Any, Self

import pandas as pd

from lessonlib.data.tables import read_table

_CUMULATIVE = ("missing", "skip", "text")


@dataclass(frozen=True)
class Reading:
    """`name` is a path, unless this is the `content` of an upload that could not be kept."""

    name: str
    content: bytes | None = None
    arguments: dict[str, Any] = field(default_factory=dict)

    def table(self) -> pd.DataFrame:
        try:
            source = self.name if self.content is None else self.content
            return read_table(source, **self._all_arguments)
        except FileNotFoundError:
            raise ValueError(
                f"There is no file {self.name!r}, looking from {Path.cwd()}."
            ) from None
        except ValueError as error:
            if "=" in str(error):  # it names an argument, which the form itself does not take
                call = f"ll.picker(ll.read_table({self.name!r}, …))"
                error.add_note(
                    f"To give an argument, put it in place of the dots in a cell: {call}"
                )
            raise

    def choosing(self, choice: dict[str, Any]) -> Self:
        longer = {
            name: [*self.arguments[name], *choice[name]]
            for name in _CUMULATIVE
            if name in choice and name in self.arguments
        }
        return replace(self, arguments=self.arguments | choice | longer)

    @property
    def stamp(self) -> tuple[int, int] | None:
        """It changes when the file does."""
        try:
            status = Path(self.name).expanduser().stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size

    @property
    def code(self) -> str:
        return f"ll.read_table({self.name!r}, {as_code(self._all_arguments)})"

    @property
    def _all_arguments(self) -> dict[str, Any]:
        """The analysis repeats the reader's notes, and names a row by its line."""
        return self.arguments | {"line_numbers": True, "quiet": True}


def as_code(arguments: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in arguments.items())


def keep_upload(name: str, content: bytes, folder: Path) -> Path:
    """Save it under its own name or, if a different file has that, as "sales (2).csv" and so on."""
    wanted = Path(PureWindowsPath(name).name or "upload")  # which drops folders of either kind
    for number in count(1):
        path = folder / (wanted if number == 1 else f"{wanted.stem} ({number}){wanted.suffix}")
        if path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content:
            break
        if not (path.exists() or path.is_symlink()):
            _write_new(path, content)
            break
    return path


def _write_new(path: Path, content: bytes) -> None:
    file = path.open("xb")  # which fails sooner than overwrite
    try:
        with file:
            file.write(content)
    except OSError:
        path.unlink()  # part of a table would pass for the whole
        raise
