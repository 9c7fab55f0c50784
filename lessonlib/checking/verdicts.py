"""What the checker concludes about an answer."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from lessonlib.checking.notes import Note

Status = Literal["correct", "wrong", "error", "unattempted"]

_HEADINGS = {
    "correct": ("✓ Correct.", "#009E73"),
    "wrong": ("✗ Not yet.", "#D55E00"),
    "error": ("! Your code stopped.", "#CC79A7"),
    "unattempted": ("○ Not attempted.", "#999999"),
}


class Diagnosis(NamedTuple):
    """`observed` must be true of the answer. `cause` is a guess, and is shown as one."""

    mistake: str | None
    observed: str
    cause: str = ""

    @property
    def message(self) -> str:
        guess = f"Likely cause: {self.cause}" if self.cause else ""
        return "\n\n".join(filter(None, [self.observed, guess]))

    def verdict(self) -> Verdict:
        return Verdict("wrong", self.mistake, self.message)


@dataclass(frozen=True, repr=False)
class Verdict:
    """`mistake` is a short name when the mistake is recognised, and otherwise None."""

    status: Status
    mistake: str | None
    message: str

    def __bool__(self) -> bool:
        return self.status == "correct"

    def __repr__(self) -> str:
        return repr(self.note())

    def _repr_html_(self) -> str:
        return self.note()._repr_html_()

    def note(self) -> Note:
        heading, color = _HEADINGS[self.status]
        return Note(heading, self.message, color)


UNATTEMPTED = Verdict("unattempted", None, "Put your answer in place of the dots.")
TOO_FEW_DIGITS = Diagnosis(
    "too-few-digits",
    "That may be the answer rounded, but has too few digits to be sure. Give at least three "
    "significant digits.",
)
