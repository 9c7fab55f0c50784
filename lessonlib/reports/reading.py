"""A file chosen in the form, with the answers given so far on how to read it."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import pandas as pd

from lessonlib.data.tables import read_table

_CUMULATIVE = ("missing", "skip", "text")


@dataclass(frozen=True)
class Reading:
    """An upload has its `content`. Otherwise `name` is a path."""

    name: str
    content: memoryview | None = None
    arguments: dict[str, Any] = field(default_factory=dict)

    def table(self) -> pd.DataFrame:
        try:
            source = self.name if self.content is None else self.content
            return read_table(source, quiet=True, **self.arguments)  # the form shows the notes
        except FileNotFoundError:
            raise ValueError(
                f"There is no file {self.name!r}, looking from {Path.cwd()}."
            ) from None
        except ValueError as error:
            if "=" in str(error):  # it names an argument, which the form itself does not take
                call = f"ll.picker(ll.read_table({self.name!r}, …))"
                error.add_note(
                    f"To give an argument, put it in place of the dots in a cell: {call}"
                )
            raise

    def choosing(self, choice: dict[str, Any]) -> Self:
        longer = {
            name: [*self.arguments[name], *choice[name]]
            for name in _CUMULATIVE
            if name in choice and name in self.arguments
        }
        return replace(self, arguments=self.arguments | choice | longer)

    @property
    def code(self) -> str:
        call = ", ".join(filter(None, [repr(self.name), as_code(self.arguments)]))
        remark = "" if self.content is None else "  # once it is beside this notebook"
        return f"table = ll.read_table({call}){remark}"


def as_code(arguments: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in arguments.items())
