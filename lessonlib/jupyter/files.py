"""Write a user's file whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from shutil import copymode


@contextmanager
def _scratch_file(folder: Path) -> Iterator[Path]:
    """A new, empty file. On Windows, `tempfile` retries almost for ever where it may not write."""
    path = folder / f".lessonlib-{token_hex(8)}"
    path.touch(exist_ok=False)
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)


def require_writable(folder: Path) -> None:
    """Raise OSError unless a file can be made here. Permissions alone do not tell."""
    with _scratch_file(folder):
        pass


def replace_file(path: Path, content: bytes) -> None:
    """A full disk or a kill leaves the old file as it was. A link and the permissions are kept."""
    path = path.resolve()
    with _scratch_file(path.parent) as temporary:
        if path.exists():
            path.open("ab").close()  # replacing would pass over a read-only file
            copymode(path, temporary)
        temporary.write_bytes(content)
        temporary.replace(path)


def create_file(path: Path, content: bytes) -> bool:
    """Write a new file, unless the name is taken."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        file = path.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()  # half a file would pass for the learner's own ever after
        raise
    return True
