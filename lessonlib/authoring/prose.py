"""Find the figures in a notebook's prose that none of its outputs bear out.

Every number in a Markdown cell must be one of these:

- an output of the notebook, rounded to the digits that the prose shows ("about 3,700" shows two).
  After a dollar sign it may be 1,000 times the output, and before a percent sign 100 times.
  A figure of only two digits agrees with too much by chance, so its output must be in its section;
- an input: a number written in one of the notebook's code cells;
- a whole number up to ten, a lesson's number or a number of minutes;
- declared in its own cell as not computed, such as a year: `<!-- given: 1973 -->`.
"""

import ast
import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

DOLLAR = r"<span>\$</span>"  # bare, even if escaped, two of them enclose a formula in JupyterLab
_DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:e[-+]?\d+)?"
_IN_OUTPUT = re.compile(rf"(?<![\w.])(-?)\$?({_DIGITS})")
_IN_PROSE = re.compile(
    r"(?P<about>[Aa]bout \$?)?(?P<sign>-\s*)?(?P<dollars>\\\$)?"
    rf"(?<![A-Za-z\d_.])(?P<digits>{_DIGITS})(?P<percent>\\?%)?"
)
_GIVEN = re.compile(r"<!-- given: (.*?) -->")
_NOT_FIGURES = re.compile(
    r"`[^`]*`|\]\([^)]*\)|\b0\d\b|\d+ minutes|[Ll]essons? \d\d|\d\d ·|^ *- ", re.M
)


Cells = Sequence[NotebookNode]


def formulas(markdown: str) -> list[str]:
    return re.findall(r"\$\$.*?\$\$|\$.*?\$", markdown.replace(DOLLAR, ""), flags=re.DOTALL)


def printed_text(cells: Cells) -> str:
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return "\n".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)


def printed_numbers(cells: Cells) -> set[Decimal]:
    found = _IN_OUTPUT.findall(printed_text(cells).replace("−", "-"))
    return {Decimal(sign + digits.replace(",", "")) for sign, digits in found}


def input_numbers(cells: Cells) -> set[Decimal]:
    as_python = TransformerManager().transform_cell  # a cell may have % and ! lines
    trees = [ast.parse(as_python(cell.source)) for cell in cells if cell.cell_type == "code"]
    constants = [node for tree in trees for node in ast.walk(tree) if type(node) is ast.Constant]
    return {Decimal(repr(node.value)) for node in constants if type(node.value) in (int, float)}


def quoted_figures(markdown: str) -> list[re.Match[str]]:
    text = _NOT_FIGURES.sub(" ", _GIVEN.sub("", markdown))
    text = text.replace(DOLLAR, "\\$").replace("{,}", ",").replace("−", "-")
    text = re.sub(r"\s*\\times\s*10\^\{?(-?\d+)\}?", r"e\1", text)
    text = re.sub(r"\^\{-?\d+\}|\\t?frac\d\d|\\[A-Za-z]+", " ", text)
    return [
        m for m in _IN_PROSE.finditer(text) if not m["digits"].isdigit() or int(m["digits"]) > 10
    ]


def is_borne_out(figure: re.Match[str], printed: set[Decimal], inputs: set[Decimal]) -> bool:
    size = Decimal(figure["digits"].replace(",", ""))
    is_whole = size.as_tuple().exponent == 0
    last_place = (size.normalize() if figure["about"] and is_whole else size).as_tuple().exponent
    tolerance = Decimal(5).scaleb(int(last_place) - 1)
    # With a space after it, a minus is a subtraction, and the output may have either sign.
    values = {"": [size], "-": [-size]}.get(figure["sign"] or "", [size, -size])
    scales = [1, *([1000] if figure["dollars"] else []), *([100] if figure["percent"] else [])]
    is_padded = not is_whole and figure["digits"].endswith("0")  # as only a rounded result is
    is_input = any(size == number * scale for number in inputs for scale in scales)
    return (is_input and not is_padded) or any(
        abs(number * scale - value) <= tolerance
        for number in printed
        for scale in scales
        for value in values
    )


def sections(cells: Cells) -> list[Cells]:
    """The cells, split at each second-level heading."""
    starts = [i for i, cell in enumerate(cells) if i == 0 or cell.source.startswith("## ")]
    return [cells[start:end] for start, end in pairwise([*starts, len(cells)])]


def unsupported_figures(notebook: NotebookNode) -> list[str]:
    everywhere, inputs = printed_numbers(notebook.cells), input_numbers(notebook.cells)
    unsupported = []
    for section in sections(notebook.cells):
        nearby = printed_numbers(section)
        for cell in (cell for cell in section if cell.cell_type == "markdown"):
            given = " ".join(_GIVEN.findall(cell.source)).split()
            for figure in quoted_figures(cell.source):
                is_short = len(re.sub(r"\D", "", figure["digits"]).lstrip("0")) <= 2
                printed = nearby if is_short else everywhere
                if figure["digits"] not in given and not is_borne_out(figure, printed, inputs):
                    unsupported.append(figure[0].strip())
    return unsupported
