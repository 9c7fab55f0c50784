"""How large a file may be. Each limit is checked before the work that it bounds."""

LIMITS = {
    "bytes": 500_000_000,
    "bytes when unpacked": 1_000_000_000,
    "lines": 5_000_000,
    "columns": 16_384,
    "cells": 50_000_000,
}


def require_within(unit: str, count: int) -> None:
    if count > LIMITS[unit]:
        raise ValueError(
            f"The file has more than {LIMITS[unit]:,} {unit}, which is the limit. "
            "Save the rows and columns that you need in a smaller file."
        )


def require_room(lines: int, columns: int) -> None:
    require_within("lines", lines)
    require_within("columns", columns)
    require_within("cells", lines * columns)
