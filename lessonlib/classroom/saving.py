"""A report as files, which never take the place of anything but an earlier report."""

import csv
import re
import unicodedata
from collections.abc import Collection, Mapping
from pathlib import Path

import pandas as pd

from lessonlib.classroom.files import first_bytes
from lessonlib.jupyter.files import replace_file, require_writable

PAGE_MARK = b'<meta name="generator" content="lessonlib class report">'
FIRST_COLUMNS = ["learner", "has_record", "solved", "after_solution", "stuck"]
LAST_COLUMNS = ["stuck_on", "last_active", "problems"]


def as_csv(table: pd.DataFrame) -> str:
    """It starts with a byte order mark, without which Excel does not read it as UTF-8."""
    cells = table.map(lambda value: _as_text(value) if isinstance(value, str) else value)
    text = cells.rename(columns=_as_text).to_csv(
        index=False, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\r\n"
    )
    return f"\ufeff{text}"


def _as_text(text: str) -> str:
    """With an apostrophe before what a spreadsheet would run, or read as another kind of value."""
    plain = unicodedata.normalize("NFKC", text).strip()
    is_formula = plain.startswith(("=", "+", "-", "@"))
    is_value = re.fullmatch(r"(?i)[(.$£€]?\d[\d .,:/%e+)-]*|true|false", plain)
    is_kept = re.fullmatch(r"[1-9]\d{0,10}", plain)  # such as a student's number
    return f"'{text}" if is_formula or (is_value and not is_kept) else text


def is_a_report(path: Path, titles: Collection[str] | None = None) -> bool:
    """Given the lessons' titles, a table that has gained any other column is not one."""
    try:
        start = first_bytes(path, 16_384)
    except OSError:
        return False
    header = next(csv.reader(start.decode("utf-8-sig", "replace").splitlines()[:1]), [])
    lessons = header[len(FIRST_COLUMNS) : -len(LAST_COLUMNS)]
    is_table = header == [*FIRST_COLUMNS, *lessons, *LAST_COLUMNS]
    if titles is not None:
        is_table = is_table and set(lessons) <= set(map(_as_text, titles))
    return is_table or PAGE_MARK in start[:200]


def write_all(texts: Mapping[Path, str], folder: Path, titles: Collection[str]) -> None:
    """Write each file, or none if any is refused. `folder` is the class's."""
    for path in texts:
        _check(path, folder, titles)
    for path, text in texts.items():
        replace_file(path, text.encode())


def _check(path: Path, folder: Path, titles: Collection[str]) -> None:
    # On a hub, the instructor's own home may be among the learners'.
    home = Path.home().resolve()
    is_at_home = home.parent == folder and path.is_relative_to(home)
    if folder in path.parent.parents and not is_at_home:
        raise ValueError(f"{path} is in a learner's folder. Name a file somewhere else.")
    try:
        is_blank = not path.exists() or (path.is_file() and not path.stat().st_size)
        if not is_blank and not is_a_report(path, titles):
            raise ValueError(f"{path} is not an earlier report, so it was kept. Name another file.")
        require_writable(path.parent)
    except OSError as error:
        raise type(error)(f"Cannot write {path}: {str(error.strerror).lower()}.") from None
