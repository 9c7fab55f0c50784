"""Write a user's file whole or not at all."""

from pathlib import Path
from shutil import copymode
from tempfile import TemporaryDirectory


def replace_text(path: Path, text: str) -> None:
    """A full disk or a kill leaves the old file as it was. A link and the permissions are kept."""
    path = path.resolve()
    with TemporaryDirectory(dir=path.parent, prefix=".lessonlib-") as folder:
        temporary = Path(folder, path.name)
        temporary.write_text(text, encoding="utf-8", newline="\n")
        if path.exists():
            path.open("ab").close()  # replacing would pass over a read-only file
            copymode(path, temporary)
        temporary.replace(path)
