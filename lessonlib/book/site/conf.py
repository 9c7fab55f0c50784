"""Sphinx's settings for the book."""

import json
from pathlib import Path
from typing import Any

from docutils import nodes  # type: ignore[import-untyped]

COURSE = json.loads(Path(__file__).with_name("course.json").read_bytes())

project = html_title = COURSE["title"]
extensions = ["myst_nb", "sphinx-mathjax-offline", "sphinx.ext.githubpages"]
exclude_patterns = ["_static"]
myst_enable_extensions = ["dollarmath"]
nb_execution_mode = "off"
nb_merge_streams = True

html_theme = "furo"
html_static_path = ["_static"]
html_css_files = ["book.css"]
html_js_files = [
    (f"{name}.js", {"defer": "defer"}) for name in ("explorers", "exercises", "search")
]
html_copy_source = html_show_copyright = html_show_sphinx = html_use_index = False
pygments_style, pygments_dark_style = "a11y-high-contrast-light", "a11y-high-contrast-dark"


def leave_ids_to_exercises(app: Any, document: Any) -> None:
    """A heading such as "Ridge" would take the id of the exercise with that name."""
    taken = set(COURSE["exercises"])
    for section in document.findall(nodes.section):
        section["ids"] = [f"{name}-section" if name in taken else name for name in section["ids"]]


def setup(app: Any) -> None:
    app.connect("doctree-read", leave_ids_to_exercises, priority=100)  # before the contents
    app.set_html_assets_policy("always")  # the search's snippets have formulas
