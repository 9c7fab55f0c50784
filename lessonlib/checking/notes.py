"""A heading and a few paragraphs, in the same words in a notebook and in a terminal."""

import re
from dataclasses import dataclass
from html import escape


def _paragraph(text: str) -> str:
    """Text that is indented is code, and so is text between backticks."""
    if text.startswith("    "):
        code = escape(re.sub(r"(?m)^    ", "", text))
        return f'<pre style="margin:6px 0 6px 12px">{code}</pre>'
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text, quote=False))


@dataclass(frozen=True, repr=False)
class Note:
    heading: str
    text: str
    color: str = "#0072B2"

    def __repr__(self) -> str:
        return f"{self.heading}\n{self.text}"

    def _repr_html_(self) -> str:
        # Inline styles survive in an untrusted notebook. The classes keep MathJax off any "$".
        first, *rest = map(_paragraph, self.text.split("\n\n"))
        body = first + "".join(f'<div style="margin-top:4px">{part}</div>' for part in rest)
        return (
            '<div class="tex2jax_ignore mathjax_ignore" '
            f'style="border-left:4px solid {self.color};padding:4px 12px">'
            f"<strong>{escape(self.heading)}</strong> {body}</div>"
        )
