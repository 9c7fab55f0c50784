"""Split a text file into cells."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, zip_longest
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from lessonlib.data.tables.encodings import decode
from lessonlib.data.tables.grid import Grid, Strings, each, trim
from lessonlib.data.tables.limits import require_room, require_within
from lessonlib.data.tables.separator import find_separator

_GUESSED = "Decoded as {}. If any letters look wrong, name the right one with encoding=."
_QUOTED_START = re.compile(rb'"[^\n]*"\r?\n"')
_SAMPLE = 200_000
_EDGE = 8_000  # bytes at each end of a file, where titles and footnotes make lines uneven


class Block(NamedTuple):
    """Consecutive rows."""

    columns: list[Any]
    lines: Any


def read_delimited(content: bytes, encoding: str | None, separator: str | None) -> Grid:
    require_within("lines", _count(content, "\n") or _count(content, "\r"))
    content, found = decode(content, encoding)
    notes = [] if encoding or found.startswith("utf") else [_GUESSED.format(found)]
    if (nul := content.find(b"\0")) >= 0:
        line = _count(content[:nul], "\n") + 1
        notes.append(f"Left out stray NUL bytes, the first on line {line}.")
        content = content.replace(b"\0", b"")
    content = content.removeprefix(BOM_UTF8)
    if b"\n" not in content[:_SAMPLE]:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    separator, declared = find_separator(content[:_SAMPLE].decode(errors="ignore"), separator)
    blocks = _split(content.removeprefix(declared.encode()), separator)
    width = max((len(block.columns) for block in blocks), default=0)
    return Grid(
        each(lambda j: _join(blocks, j), range(width)),
        np.concatenate([np.empty(0, np.int64), *(block.lines for block in blocks)]),
        separator,
        is_quoted=bool(_QUOTED_START.match(content)),
        notes=notes,
    )


def _count(content: bytes, character: str) -> int:
    return int(np.count_nonzero(np.frombuffer(content, np.uint8) == ord(character)))


def _split(content: bytes, separator: str) -> list[Block]:
    """Arrow is quick but takes only even lines, so the csv module has the two ends, or all."""
    start, stop = content.find(b"\n", _EDGE) + 1, content.rfind(b"\n", 0, -_EDGE) + 1
    total = _count(content, "\n")
    if 0 < start < stop and _has_plain_quotes(content, stop, separator):
        first, last = content.count(b"\n", 0, start), total - content.count(b"\n", stop)
        require_room(total, 1)
        with suppress(ValueError):
            head = list(_uneven(content[:start], separator, 0, total))
            middle = _even(memoryview(content)[start:stop], separator, first, last, head[-1])
            return [*head, middle, *_uneven(content[stop:], separator, last, total)]
    return list(_uneven(content, separator, 0, total))


def _has_plain_quotes(content: bytes, stop: int, separator: str) -> bool:
    """Whether none is open at `stop`, and none opens after a space, which Arrow would not see."""
    if b'"' not in content:
        return True
    is_closed = content.count(b'"', 0, stop) % 2 == 0
    return is_closed and not any(f'{before} "'.encode() in content for before in (separator, " "))


def _even(content: memoryview, separator: str, first: int, last: int, above: Block) -> Block:
    names = [str(j) for j in range(len(above.columns))]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(content),
        pyarrow.csv.ReadOptions(column_names=names),
        pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), check_utf8=False
        ),
    )
    if len(table) != last - first:
        raise ValueError("A cell spans lines, so rows and line numbers are out of step.")
    return Block([column.chunks for column in table.columns], np.arange(first, last) + 1)


def _uneven(content: bytes, separator: str, offset: int, total: int) -> Iterator[Block]:
    records = _records(content.decode(), separator, offset)
    while batch := list(islice(records, 500)):
        lines, rows = zip(*batch, strict=True)
        require_room(total, max(map(len, rows)))
        columns = [[pa.array(cells, pa.string())] for cells in zip_longest(*rows)]
        yield Block(columns, np.array(lines))


def _records(text: str, separator: str, offset: int) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text, newline=None).readlines()
    style: dict[str, Any] = {"delimiter": separator, "skipinitialspace": True}
    reader, start = csv.reader(lines, **style), 0
    try:
        for row in reader:
            if reader.line_num > start + 1 or reader.line_num == len(lines):
                # Read leniently, one stray quote would swallow the rows below it.
                span = [line.rstrip(" \n") + "\n" for line in lines[start : reader.line_num]]
                if span[1:] or (row and row[-1].endswith("\n")):
                    next(csv.reader(span, strict=True, **style))
            yield offset + start + 1, row
            start = reader.line_num
    except csv.Error:
        raise ValueError(
            f"A quotation mark on line {offset + start + 1} ({lines[start].strip()[:80]!r}) is not "
            f"closed, or a cell there is over {csv.field_size_limit():,} characters. Correct it."
        ) from None


def _join(blocks: list[Block], j: int) -> Strings:
    parts = (
        block.columns[j] if j < len(block.columns) else [pa.nulls(len(block.lines), pa.string())]
        for block in blocks
    )
    return trim(pa.concat_arrays([chunk for part in parts for chunk in part]))
