"""The question that an unclear file raises, and the limits on a file's size."""

from typing import Any

from lessonlib.formatting import format_list

LIMITS = {"bytes": 500_000_000, "bytes when unpacked": 1_000_000_000}
LIMITS |= {"lines": 5_000_000, "columns": 16_384, "cells": 50_000_000}
Choice = tuple[dict[str, Any], str]  # an argument, and what it does


class UnclearFile(ValueError):
    """A file could be read in several ways. `choices` has each one's arguments, likeliest first."""

    def __init__(self, message: str, *choices: dict[str, Any]) -> None:
        super().__init__(message)
        self.choices = choices


def question(problem: str, *choices: Choice) -> UnclearFile:
    calls = [f"{k}={v!r:.200} {does}".strip() for c, does in choices for k, v in c.items()]
    return UnclearFile(f"{problem}. Pass {format_list(calls, 'or')}.", *(c for c, _ in choices))


def require_within(unit: str, count: int) -> None:
    if count > LIMITS[unit]:
        raise ValueError(f"The file has more than {LIMITS[unit]:,} {unit}. Save a smaller one.")
