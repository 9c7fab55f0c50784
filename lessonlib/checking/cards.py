"""What the learner sees: the same words in a notebook and in a terminal."""

import re
from dataclasses import dataclass
from html import escape
from typing import Literal, NamedTuple

Status = Literal["correct", "wrong", "error", "unattempted"]

_HEADINGS = {
    "correct": ("✓ Correct.", "#009E73"),
    "wrong": ("✗ Not yet.", "#D55E00"),
    "error": ("! Your code stopped.", "#CC79A7"),
    "unattempted": ("○ Not attempted.", "#999999"),
}


def _paragraph(text: str) -> str:
    """Text that is indented is code, and so is text between backticks."""
    if text.startswith("    "):
        code = escape(re.sub(r"(?m)^    ", "", text))
        return f'<pre style="margin:6px 0 6px 12px">{code}</pre>'
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text, quote=False))


@dataclass(frozen=True, repr=False)
class Card:
    heading: str
    text: str
    color: str = "#0072B2"

    def __repr__(self) -> str:
        return f"{self.heading}\n{self.text}"

    def _repr_html_(self) -> str:
        # Inline styles survive in an untrusted notebook. The classes keep MathJax off any "$".
        first, *rest = map(_paragraph, self.text.split("\n\n"))
        body = first + "".join(f"<div>{paragraph}</div>" for paragraph in rest)
        return (
            '<div class="tex2jax_ignore mathjax_ignore" '
            f'style="border-left:4px solid {self.color};padding:4px 12px">'
            f"<strong>{escape(self.heading)}</strong> {body}</div>"
        )


class Diagnosis(NamedTuple):
    mistake: str | None
    message: str


@dataclass(frozen=True, repr=False)
class Verdict:
    """`mistake` is a short name when the mistake is recognised, and otherwise None."""

    status: Status
    mistake: str | None
    message: str

    def __bool__(self) -> bool:
        return self.status == "correct"

    def __repr__(self) -> str:
        return repr(self._card())

    def _repr_html_(self) -> str:
        return self._card()._repr_html_()

    def _card(self) -> Card:
        heading, color = _HEADINGS[self.status]
        return Card(heading, self.message, color)


UNATTEMPTED = Verdict("unattempted", None, "Put your answer in place of the dots.")
