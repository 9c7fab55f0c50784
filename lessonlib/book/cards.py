"""The elements that stand in a page for exercises, drills and progress. `browser/` fills them."""

import ast
import json
import re
from html import escape
from typing import Any

from lessonlib.checking.exercise import Exercise, Function
from lessonlib.checking.tutor import Tutor
from lessonlib.checking.web import ALWAYS_DEFINED, WebTutor

PROGRESS = '<div class="lessonlib-progress"></div>'
OPENING_SEED = 100  # a learner's own drills count up from 0, and the first must be a new one


def exercise_html(tutor: Tutor, exercise: Exercise, cell: str, definitions: dict[str, str]) -> str:
    """`cell` is the notebook's code for it, and `definitions` has the code for each name given."""
    about = WebTutor(tutor, []).card(exercise.name) | {
        "about": {"name": exercise.name, "definitions": "\n".join(definitions.values())},
        "defined": [*ALWAYS_DEFINED, *definitions],
        "starter": starter(cell) if isinstance(exercise, Function) else "",
    }
    return _element("lessonlib-exercise", exercise.name, about)


def drills_html(tutor: Tutor) -> str:
    """It opens on a drill that was made ahead, so there is one even where Python cannot run."""
    topics = list(tutor.recipes)
    about = WebTutor(tutor, []).new_drill(topics[0], OPENING_SEED) | {"topics": topics}
    return _element("lessonlib-drills", "drill", about | {"defined": [*ALWAYS_DEFINED]})


def starter(cell: str) -> str:
    """What a function's box holds at first: the notebook's cell, without the call to `check`."""
    *_, last = ast.parse(cell).body
    before = "\n".join(cell.splitlines()[: last.lineno - 1]).strip()
    match last:
        case ast.Expr(value=ast.Call(args=[_, ast.Lambda() as answer])):
            return f"{before}\n{ast.get_source_segment(cell, answer)}".strip()
    return before


def names_mentioned(exercise: Exercise, question: str) -> list[str]:
    """The names that its question or hints write as code, other than a function's arguments."""
    names = re.findall(r"`([A-Za-z_]\w*)`", " ".join([question, *exercise.hints]))
    arguments = exercise.parameters if isinstance(exercise, Function) else []
    return [name for name in dict.fromkeys(names) if name not in arguments]


def _element(kind: str, name: str, about: dict[str, Any]) -> str:
    # In an attribute, the hints and the solution are out of the search's reach.
    classes = f"{kind} tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}" id="{name}" data-about="{escape(json.dumps(about))}"></div>'
