"""A lesson's Markdown as HTML that needs no script and no other file."""

import re
from html import escape
from typing import Any

import mistune
from latex2mathml.converter import convert

# Code and escaped characters come first, so that a dollar sign in them starts no formula.
_FORMULA = re.compile(r"(`+).*?\1|\\.|\$\$(?P<block>.+?)\$\$|\$(?P<inline>[^$]+)\$", re.DOTALL)
_PLACE = "\ue000"  # holds a formula's place, as Markdown would spoil its * and _


class _Renderer(mistune.HTMLRenderer):
    def heading(self, text: str, level: int, **attrs: Any) -> str:
        return f"<h2>{text}</h2>"

    def link(self, text: str, url: str, title: str | None = None) -> str:
        """One to another notebook would lead nowhere."""
        return super().link(text, url, title) if re.match("https?://", url) else text

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return text


_render = mistune.create_markdown(renderer=_Renderer(escape=False), plugins=["table"])


def as_html(markdown: str, inline: bool = False) -> str:
    formulas = []

    def set_aside(found: re.Match[str]) -> str:
        if not found.lastgroup:
            return found[0]
        tex = re.sub(r"\n *>", "\n", found[found.lastgroup])  # it may be in a quotation
        formulas.append(_mathml(tex, found.lastgroup))
        return f"{_PLACE}{len(formulas) - 1}{_PLACE}"

    html = str(_render(_FORMULA.sub(set_aside, markdown))).strip()
    html = re.sub(rf"{_PLACE}(\d+){_PLACE}", lambda found: formulas[int(found[1])], html)
    return html.removeprefix("<p>").removesuffix("</p>") if inline else html


def _mathml(tex: str, display: str) -> str:
    """Or the TeX as it was written, if it cannot be converted."""
    # The converter has only this way to set several lines.
    known = re.sub(r"\{(aligned|gathered)\}|\{alignedat\}(\{\d+\})?", "{align*}", tex)
    try:
        return convert(known, display=display)
    except Exception:  # its errors have no base of their own
        return f"<code>{escape(tex)}</code>"
