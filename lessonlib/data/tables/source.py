"""From a path or an upload to bytes."""

import os
import re
from pathlib import Path
from typing import IO, TypeAlias

from lessonlib.data.tables.limits import LIMITS, require_within

Source: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes]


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
