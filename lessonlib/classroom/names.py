"""Whose a file or folder is, from the name that a learner, a browser or a platform gave it."""

import re
import unicodedata
from typing import NamedTuple

_PLATFORMS = [
    re.compile(r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_.*"),  # Moodle
    re.compile(r"(?P<name>[^\W\d_]+)_(LATE_)?(?P<number>\d+)_\d+_.+\.jsonl"),  # Canvas
]
_ENDINGS = re.compile(r"(\.jsonl|\.json|\.txt)+$", re.IGNORECASE)
_COPY_MARKS = re.compile(r"( ?\(\d{1,2}\)|( -)? copy( \d{1,2})?|-Copy\d+)+$", re.IGNORECASE)
_PROGRESS = re.compile(r"^progress([ _-]+\d{1,2}$|[ _-]+|$)|[ _-]+progress$", re.IGNORECASE)


class Owner(NamedTuple):
    """`name` is empty if there is none. A platform's `number` tells namesakes apart."""

    name: str
    number: str = ""

    @property
    def key(self) -> tuple[str, str]:
        return unicodedata.normalize("NFC", self.name).casefold(), self.number


def owner_of(entry: str) -> Owner:
    for pattern in _PLATFORMS:
        if found := pattern.fullmatch(entry):
            return Owner(found["name"], found["number"])
    name = _COPY_MARKS.sub("", _ENDINGS.sub("", entry))
    return Owner(_PROGRESS.sub("", name).strip())


def printable(text: str, most: int = 255) -> str:
    """On one line and of a bounded length, without what a terminal obeys or UTF-8 cannot hold."""
    text = text if len(text) <= most else f"{text[:most]}…"
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]", "\ufffd", text)
