"""A diagnosis's words, laid out for a terminal and for a notebook."""

from html import escape
from textwrap import fill

from lessonlib.models.diagnosis import Diagnosis
from lessonlib.reports.diagnosis.wording import Section, headline, notes, sections, title

WIDTH = 88
# Only the bar is coloured. Text takes the theme's colour, so it reads in light and dark alike.
_MARKS_AND_COLOURS = {
    "good": ("✓", "#009E73"),
    "bad": ("✗", "#D55E00"),
    "look": ("!", "#E69F00"),
    "unknown": ("○", "#999999"),
}


def as_text(diagnosis: Diagnosis, has_remedies: bool) -> str:
    opening = map(wrap, [title(diagnosis), headline(diagnosis), *notes(diagnosis)])
    return "\n\n".join(["\n".join(opening), *map(_text_section, sections(diagnosis, has_remedies))])


def as_html(diagnosis: Diagnosis, has_remedies: bool, picture: str) -> str:
    # Inline styles survive in an untrusted notebook. The classes keep MathJax off any "$".
    opening = "".join(
        f"<div>{escape(line)}</div>" for line in (headline(diagnosis), *notes(diagnosis))
    )
    return (
        '<div class="tex2jax_ignore mathjax_ignore" style="max-width:840px;line-height:1.5">'
        f"<div><strong>{escape(title(diagnosis))}</strong></div>{opening}<div>{picture}</div>"
        f"{''.join(map(_html_section, sections(diagnosis, has_remedies)))}</div>"
    )


def _heading(section: Section) -> str:
    return f"{_MARKS_AND_COLOURS[section.tone][0]} {section.title}: {section.status}."


def wrap(text: str, indent: str = "") -> str:
    return fill(
        text, WIDTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )


def _text_section(section: Section) -> str:
    lines = [section.summary, *(f"{label}: {text}" for label, text in section.details)]
    if section.asides:
        lines.append("If it fails: " + " ".join(text for _, text in section.asides))
    return "\n".join([_heading(section), *(wrap(line, "  ") for line in lines)])


def _html_section(section: Section) -> str:
    body = _html_lines(section.details)
    if section.asides:
        summary = '<summary style="cursor:pointer">If it fails</summary>'
        body += f"<details>{summary}{_html_lines(section.asides)}</details>"
    colour = _MARKS_AND_COLOURS[section.tone][1]
    return (
        f'<div style="border-left:4px solid {colour};padding:2px 12px;'
        f'margin-top:10px"><strong>{escape(_heading(section))}</strong> '
        f"{escape(section.summary)}{body}</div>"
    )


def _html_lines(lines: tuple[tuple[str, str], ...]) -> str:
    return "".join(f"<div><em>{escape(label)}:</em> {escape(text)}</div>" for label, text in lines)
