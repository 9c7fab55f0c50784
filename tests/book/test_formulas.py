"""Formulas are typeset by the build. Nothing here builds the whole book."""

import re

from bs4 import BeautifulSoup
from sphinx.cmd.build import build_main

SETTINGS = """
extensions = ["myst_nb", "lessonlib.book.formulas"]
myst_enable_extensions = ["dollarmath"]
html_theme = "furo"
"""
PAGE = r"""
# On $\alpha$

If $a < b$, then $\text{<b>}$ and

$$\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}$$ (matrix)

## On $\beta$

See {eq}`matrix`.
"""


def build(folder, text):
    (folder / "index.md").write_text(text, "utf-8")
    (folder / "conf.py").write_text(SETTINGS)
    return build_main(["--quiet", "--fail-on-warning", str(folder), str(folder / "out")])


def test_a_page_has_its_formulas_their_mathml_and_their_symbols(tmp_path):
    assert build(tmp_path, PAGE) == 0
    html = (tmp_path / "out/index.html").read_text("utf-8")
    page = BeautifulSoup(html, "html.parser")
    assert [math.text for math in page.select("article math")] == ["α", "a<b", "<b>", "[1234]", "β"]
    assert [math.text for math in page.select(".toc-tree math")] == ["α", "β"]
    assert page.select_one("#equation-matrix .eqno").text == "(1)"
    assert not page.select("script[src*=mathjax]")
    styles = (tmp_path / "out/_static/formulas.css").read_text("utf-8")
    assert all(f".{symbol}" in styles for symbol in re.findall(r"mjx-c[\dA-F]+\b", html))
    fonts = re.findall(r'url\("(.*?)"\)', styles)
    assert {(tmp_path / "out/_static" / font).exists() for font in fonts} == {True}
    assert "formulas.css?v=" in html  # so that no browser keeps those of an earlier book


def test_a_faulty_formula_stops_the_build_and_is_named(tmp_path, capsys):
    assert build(tmp_path, "# Title\n\n$\\alfa$") != 0
    assert re.search(r"index.md:3.*\\alfa cannot be typeset: Undefined", capsys.readouterr().err)
