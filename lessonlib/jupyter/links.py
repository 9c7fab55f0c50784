"""Fit a lesson's links to the course that includes it."""

import json
import re
from pathlib import Path
from typing import Any

from lessonlib.course import Course, our_course
from lessonlib.course.definition import read_listed

LINK = re.compile(r"\[([^][]*)\]\(([\w-]+\.ipynb)(#[^)]*)?\)")
_NEXT = re.compile(rf"\n*^Next: {LINK.pattern}\s*\Z", re.MULTILINE)


def linked(course: Course, original: Path) -> dict[str, Any]:
    """The notebook, with "Next" following the course, and no link to a lesson that is left out."""
    notebook = _read(original)
    left_out = {p.name for p in our_course().notebooks} - {p.name for p in course.notebooks}
    following = course.notebooks[course.notebooks.index(original) + 1 :]

    def onward(_: re.Match[str]) -> str:
        return f"\n\nNext: [{title_of(following[0])}]({following[0].name})" if following else ""

    def unlinked(link: re.Match[str]) -> str:
        return f"{link[1]} (not in this course)" if link[2] in left_out else link[0]

    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            text = LINK.sub(unlinked, _NEXT.sub(onward, "".join(cell["source"])))
            cell["source"] = text.splitlines(keepends=True)
    return notebook


def title_of(original: Path) -> str:
    """Its first heading, or else its name."""
    texts = ["".join(c["source"]) for c in _read(original)["cells"] if c["cell_type"] == "markdown"]
    heading = re.search(r"^# (.+)", "\n".join(texts), re.MULTILINE)
    return heading[1].strip() if heading else original.stem


def _read(original: Path) -> dict[str, Any]:
    content = read_listed(original)
    try:
        notebook = json.loads(content)
    except ValueError:
        notebook = None
    if not isinstance(notebook, dict) or not {"cells", "metadata"} <= notebook.keys():
        raise ValueError(f"{original} is damaged, or is not a notebook.")
    return notebook
