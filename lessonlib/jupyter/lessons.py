"""Where the lessons are, and giving a learner their own copies."""

from pathlib import Path
from tempfile import TemporaryFile

_PACKAGE = Path(__file__).resolve().parents[1]


def originals() -> list[Path]:
    """The notebooks in course order: inside the package if installed, beside it in a checkout."""
    packaged = _PACKAGE / "notebooks"
    folder = packaged if packaged.is_dir() else _PACKAGE.parent / "notebooks"
    return sorted(folder.glob("[0-9][0-9]_*.ipynb"))


def copy_missing(folder: Path) -> list[Path]:
    """Copy the lessons that `folder` lacks, and return the copies. Raises OSError if unwritable."""
    folder.mkdir(parents=True, exist_ok=True)
    TemporaryFile(dir=folder).close()  # with nothing to copy, work could still not be saved
    copies = []
    for original in originals():
        copy = folder / original.name
        try:
            file = copy.open("xb")
        except FileExistsError:
            continue
        try:
            with file:
                file.write(original.read_bytes())
        except BaseException:
            copy.unlink()  # half a lesson would pass for the learner's own file ever after
            raise
        copies.append(copy)
    return copies
