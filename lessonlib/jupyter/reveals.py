"""Reveals: the parts of a lesson that would give an exercise's answer away.

A cell that starts with `LABEL` marks one, which runs up to the next heading. JupyterLab folds it
as a collapsed heading, and the book as a `<details>`.
"""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

LABEL = "#### Reveal: "
COLLAPSED = "jp-MarkdownHeadingCollapsed"

Cell = dict[str, Any]


class Reveal(NamedTuple):
    label: int  # the place of its heading among the cells
    hidden: range


def find(cells: Sequence[Cell]) -> list[Reveal]:
    texts = ["".join(cell["source"]) if cell["cell_type"] == "markdown" else "" for cell in cells]
    headings = [i for i, text in enumerate(texts) if re.search(r"^#{1,4} ", text, re.MULTILINE)]
    ends = [*headings[1:], len(cells)]
    return [
        Reveal(start, range(start + 1, end))
        for start, end in zip(headings, ends, strict=False)
        if texts[start].startswith(LABEL)
    ]


def fold(cells: Sequence[Cell]) -> None:
    """Close each reveal, including any that an author left open on saving."""
    for reveal in find(cells):
        cells[reveal.label]["metadata"][COLLAPSED] = True
