"""From a path or an upload to bytes, and from bytes to text."""

import os
import re
from math import inf
from pathlib import Path
from typing import IO, TypeAlias

from charset_normalizer import CharsetMatch, from_bytes

from lessonlib.data.tables.limits import LIMITS, require_within

Source: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes]

# A table has too few words to tell code pages apart: given them all, "año" comes back as "ańo".
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def read_bytes(source: Source) -> bytes:
    if isinstance(source, str) and re.match(r"\w{2,}://", source):
        raise ValueError(f"{source!r} is a web address. Download the file, and give its path.")
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        require_within("bytes", path.stat().st_size)
        with path.open("rb") as file:
            return read_bytes(file)
    if hasattr(source, "seekable") and source.seekable():
        source.seek(0)  # type: ignore[union-attr]  # a second try gets the same file object
    content = source.read(LIMITS["bytes"] + 1) if hasattr(source, "read") else source
    if not isinstance(content, bytes | bytearray | memoryview):
        raise TypeError(
            f'Give a path, bytes or a file opened with "rb", not {type(source).__name__}.'
        )
    require_within("bytes", len(content))
    return bytes(content)


def decode(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text in UTF-8, and the name of the encoding that it had."""
    if encoding:
        try:
            return content.decode(encoding).encode(), encoding
        except (UnicodeError, LookupError) as error:
            raise ValueError(f"encoding={encoding!r} does not fit this file: {error}.") from None
    found = from_bytes(content, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False)
    match = min(found, key=_doubt, default=None)
    if match is None or _doubt(match) > 0.5:
        raise ValueError(
            "The file is not xlsx, nor text in Unicode or the Western Windows encoding. Save it as "
            '"CSV UTF-8", or name its encoding, such as encoding="cp1251" for Cyrillic.'
        )
    return content if match.encoding == "utf_8" else str(match).encode(), match.encoding


def _doubt(match: CharsetMatch) -> float:
    """Scored as prose, a UTF-8 table full of "−" and "€" can lose to its own misreading."""
    is_sure = match.bom or (match.encoding == "utf_8" and b"\0" not in match.raw[:20])
    return -1 if is_sure else match.chaos
