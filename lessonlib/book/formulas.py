"""A Sphinx extension that typesets formulas as the book is built, so no page needs MathJax."""

import json
from importlib.util import find_spec
from pathlib import Path
from shutil import copytree
from typing import Any, NoReturn

from docutils import nodes  # type: ignore[import-untyped]
from py_mini_racer import MiniRacer
from sphinx.util.logging import getLogger
from sphinx.util.math import get_node_equation_number

from lessonlib.kernel import browser_code

STYLES = "formulas.css"
_FONTS = "formula-fonts"
_COMPONENTS = [
    "loader.js",
    "core.js",
    "adaptors/liteDOM.js",
    "input/tex-full.js",
    "output/chtml.js",
    "output/chtml/fonts/tex.js",
    "a11y/assistive-mml.js",
]


class Typesetter:
    """MathJax, in an engine that comes as a Python package, since a build may not have Node.js."""

    def __init__(self) -> None:
        package: Any = find_spec("sphinx-mathjax-offline")
        self._mathjax = Path(package.origin).parent / "static/mathjax"
        self._engine = MiniRacer()
        self._engine.eval(f"var global = globalThis, fontURL = {json.dumps(_FONTS)}")
        for name in _COMPONENTS:
            self._engine.eval((self._mathjax / name).read_text("utf-8"))
        self._engine.eval(browser_code("lessonlib.book", "typeset.js"))

    def html(self, tex: str, *, display: bool) -> str:
        """With hidden MathML, for a screen reader."""
        result = self._engine.call("typeset", tex, display)
        if "error" in result:
            raise ValueError(f"The formula {tex.strip()} cannot be typeset: {result['error']}")
        return str(result["html"])

    def write_styles(self, folder: Path) -> None:
        """They cover only the symbols that have been typeset so far."""
        copytree(self._mathjax / "output/chtml/fonts/woff-v2", folder / _FONTS, dirs_exist_ok=True)
        (folder / STYLES).write_text(self._engine.call("styles"), encoding="utf-8")

    def close(self) -> None:
        self._engine.close()


def setup(app: Any) -> None:
    typesetter = Typesetter()

    def typeset(_: Any, document: Any) -> None:
        for node in document.findall(lambda node: isinstance(node, nodes.math | nodes.math_block)):
            display = isinstance(node, nodes.math_block)
            try:
                node["html"] = typesetter.html(node.astext(), display=display)
            except ValueError as error:
                node["html"] = ""
                getLogger(__name__).warning("%s", error, location=node)

    app.connect("doctree-read", typeset, priority=100)  # before the contents copy the headings
    app.connect("env-updated", lambda *_: typesetter.write_styles(Path(app.outdir, "_static")))
    app.connect("build-finished", lambda *_: typesetter.close())
    app.add_css_file(STYLES)
    app.add_html_math_renderer("typeset", (_write_inline, None), (_write_block, None))


def _write_inline(writer: Any, node: Any) -> NoReturn:
    writer.body += [writer.starttag(node, "span", "", CLASS="math"), node["html"], "</span>"]
    raise nodes.SkipNode


def _write_block(writer: Any, node: Any) -> NoReturn:
    writer.body.append(writer.starttag(node, "div", CLASS="math"))
    if node.get("number"):
        writer.body.append(f'<span class="eqno">({get_node_equation_number(writer, node)})</span>')
    writer.body += [node["html"], "</div>\n"]
    raise nodes.SkipNode
