"""A report made of titled parts, laid out for a terminal and for a notebook."""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

import pandas as pd

from lessonlib.reports.diagnosis.layout import wrap


class Shown(NamedTuple):
    """Something that is already laid out, both ways."""

    text: str
    html: str = ""


Item = str | pd.DataFrame | Shown  # a string is a paragraph


def part_as_text(title: str, items: Iterable[Item]) -> str:
    def as_text(item: Item) -> str:
        if isinstance(item, pd.DataFrame):
            return item.to_string()
        return wrap(item) if isinstance(item, str) else item.text

    return "\n".join([f"== {title} ==", *filter(None, map(as_text, items))])


def part_as_html(title: str, items: Iterable[Item]) -> str:
    def as_html(item: Item) -> str:
        if isinstance(item, pd.DataFrame):
            return item.to_html().replace("<table", '<table style="margin:6px 0"', 1)
        return (
            f'<div style="margin:3px 0">{escape(item)}</div>'
            if isinstance(item, str)
            else item.html
        )

    heading = f'<div style="font-size:1.2em;font-weight:600;margin:14px 0 4px">{title}</div>'
    # The classes stop MathJax from reading the text between two dollar signs as a formula.
    look = 'class="tex2jax_ignore mathjax_ignore" style="max-width:840px;line-height:1.5"'
    return f"<div {look}>{heading if title else ''}{''.join(map(as_html, items))}</div>"
