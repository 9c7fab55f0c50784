"""The passage that teaches an exercise: the section of its notebook in which it is asked."""

import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from lessonlib.classroom.markdown import as_html
from lessonlib.course.definition import names_asked, read_listed
from lessonlib.jupyter import reveals
from lessonlib.jupyter.reveals import Cell

_HEADING = re.compile(r"^(#{1,6}) +(.+)", re.MULTILINE)
_FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True, eq=False)
class Passage:
    notebook: Path
    heading: str  # in Markdown
    cells: Sequence[Cell]

    @property
    def has_explorer(self) -> bool:
        return any(_is_explorer(output) for c in self.cells for output in c.get("outputs", []))

    def html(self) -> str:
        """With its pictures, a still of any explorer, and its reveals folded."""
        parts = [_cell_html(cell) for cell in self.cells]
        if _headings(self.cells[0]):  # which the page shows as its title
            parts[0] = as_html(_HEADING.split(_text(self.cells[0]["source"]), 1)[-1])
        ended = [*self.cells, {"cell_type": "markdown", "source": "# End"}]
        for label, hidden in reveals.find(ended):
            summary = as_html(_headings(self.cells[label])[0][1], inline=True)
            parts[label] = f"<details><summary>{summary}</summary>"
            parts[hidden.stop - 1] += "</details>"
        return "\n".join(parts)


def find_passages(notebooks: Sequence[Path], exercises: Collection[str]) -> dict[str, Passage]:
    """By exercise. Those that are asked in one section share a passage."""
    passages: dict[str, Passage] = {}
    for notebook in notebooks:
        cells = _cells_of(notebook)
        headings = [
            (place, level, heading)
            for place, cell in enumerate(cells)
            if not _text(cell["source"]).startswith(reveals.LABEL)
            for level, heading in _headings(cell)
        ]
        # A later section replaces the one that it is part of.
        for start, level, heading in [(0, 0, notebook.stem), *headings]:
            ends = (place for place, other, _ in headings if place > start and other <= level)
            passage = Passage(notebook, heading, cells[start : next(ends, None)])
            asked = [name for cell in passage.cells for name in names_asked(cell)]
            passages |= {name: passage for name in asked if name in exercises}
    return passages


def _cells_of(notebook: Path) -> list[Cell]:
    """As plain JSON, since nbformat would validate every cell."""
    content = read_listed(notebook)
    try:
        return list(json.loads(content)["cells"])
    except ValueError, LookupError, TypeError:
        raise ValueError(f"{notebook} is not a notebook, so it cannot be quoted.") from None


def _text(lines: str | list[str]) -> str:
    return "".join(lines)


def _headings(cell: Cell) -> list[tuple[int, str]]:
    prose = _FENCED.sub("", _text(cell["source"])) if cell["cell_type"] == "markdown" else ""
    return [(len(marks), heading) for marks, heading in _HEADING.findall(prose)]


def _is_explorer(output: Cell) -> bool:
    is_still = output.get("metadata", {}).get("lessonlib", {}).get("has_still")
    return bool(is_still) and "image/png" in output["data"]


def _cell_html(cell: Cell) -> str:
    source = _text(cell["source"])
    if cell["cell_type"] == "markdown":
        return as_html(source)
    code = f'<pre class="code">{escape(source)}</pre>'
    return code if names_asked(cell) else code + "".join(map(_output_html, cell.get("outputs", [])))


def _output_html(output: Cell) -> str:
    data = output.get("data", {})
    text = _text(output.get("text") or data.get("text/plain", ""))
    if "image/png" not in data:
        return f"<pre>{escape(text)}</pre>" if text else ""
    about = output.get("metadata", {}).get("image/png", {})
    attributes = {
        "src": f"data:image/png;base64,{_text(data['image/png'])}",
        "alt": about.get("alt", text),
        "width": about.get("width"),
    }
    image = " ".join(f'{key}="{escape(str(value))}"' for key, value in attributes.items() if value)
    caption = "<figcaption>A still of the explorer, whose controls are in the lesson.</figcaption>"
    return f"<figure><img {image}>{caption if _is_explorer(output) else ''}</figure>"
