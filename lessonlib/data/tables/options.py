"""The choices that settle what a file leaves open."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any


class UnclearFile(ValueError):
    """A file could be read in several ways. Each of `choices` holds the arguments for one."""

    def __init__(self, message: str, *choices: dict[str, Any]) -> None:
        super().__init__(message)
        self.choices = choices


@dataclass(frozen=True)
class Options:
    """The arguments of `read_table` that apply once a file has been split into cells."""

    header: tuple[Any, ...] | None  # line numbers; None to look for the header
    skip: tuple[Any, ...]
    totals: str | None
    pad: bool
    row_names: bool | None
    decimal: str | None
    date_order: str | None
    missing: tuple[Any, ...]
    text: tuple[Any, ...]

    def __post_init__(self) -> None:
        _require_one_of("totals", self.totals, "drop", "keep")
        _require_one_of("decimal", self.decimal, ".", ",")
        _require_one_of("date_order", self.date_order, "dmy", "mdy", "ymd")
        for name, lines in [("header", self.header or ()), ("skip", self.skip)]:
            for line in lines:
                if isinstance(line, bool) or not hasattr(line, "__index__") or line < 1:
                    raise ValueError(f"{name} takes line numbers, counted from 1, not {line!r}.")


def several(given: Any) -> tuple[Any, ...]:
    """None, one value or many, as a tuple."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return tuple(given)
    return () if given is None else (given,)


def _require_one_of(name: str, given: str | None, *allowed: str) -> None:
    if given is not None and given not in allowed:
        raise ValueError(f"{name} must be one of {list(allowed)}, not {given!r}.")
