"""Read a model's formula, and refuse whatever would silently mean something else.

formulaic runs a formula as Python. So each column is replaced by an alias, such as `_3_` for the
table's fourth, and no heading from a file ever reaches it.
"""

import keyword
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Self

import numpy as np
lazy from formulaic import Formula as Parsed
lazy from formulaic.errors import FormulaicError
lazy from formulaic.parser.algos.tokenize import tokenize

ALIAS = re.compile(r"\b_(\d+)_\b")
# Each of these works on one row at a time, or remembers what it learnt from the fitted rows.
NUMPY_FUNCTIONS = ["log", "log10", "log2", "log1p", "exp", "sqrt", "abs", "sin", "cos"]
_FUNCTIONS = [*NUMPY_FUNCTIONS, "I", "C", "center", "scale", "poly", "bs", "cr", "cc"]
_ALSO_ALLOWED = {"np.where", "np.clip", "np.pi", "contr.treatment", "True", "False"}
_WORD = re.compile(
    r"""`(?P<quoted>(?:[^`]|``)+)`
    | "[^"]*" | '[^']*' | \d[\d.]*(?:e[-+]?\d+)? | \.\d+
    | (?P<word>\.?[^\W\d][\w.]*) (?=\s*(?P<next>\(|=(?!=))?)
    | (?P<rest>\.)""",
    re.VERBOSE,
)
_EXAMPLE = '"price ~ area + I(area**2)"'
_POWER = "For a square, write I(x**2). For two features and their product, write a * b."
_MISREAD = {
    "^": f"In a formula, ^ is not a power. {_POWER}",
    "**": f"Outside I(…), ** is not a power. {_POWER}",
    "/": "Outside I(…), / is not division. For a ratio, write I(a / b).",
    "|": "A formula has no | here. For rows that come in groups, pass groups=.",
}


@dataclass(frozen=True)
class Formula:
    """`response` and `terms` are written in aliases, which are positions in `columns`."""

    columns: tuple[Hashable, ...]
    response: str
    terms: tuple[str, ...]
    has_intercept: bool = True

    @classmethod
    def plain(cls, columns: Sequence[Hashable], target: Hashable, features: list[Hashable]) -> Self:
        """One term for each feature."""
        for name in [target, *features]:
            require_column(name, list(columns), "column")
        response, *terms = (f"_{columns.index(name)}_" for name in [target, *features])
        return cls(tuple(columns), response, tuple(terms))

    def __post_init__(self) -> None:
        if not self.terms:
            raise ValueError("Choose at least one feature.")
        if len(self.columns_in(self.response)) != 1:
            raise ValueError("The left of a formula must have one column: the target.")
        if self.target in self.features:
            raise ValueError(f"{self.target!r} is the target, so it cannot also be a feature.")

    @property
    def target(self) -> Hashable:
        return self.columns_in(self.response)[0]

    @cached_property
    def features(self) -> list[Hashable]:
        return self.columns_in(" ".join(self.terms))

    @property
    def categories(self) -> list[Hashable]:
        """The columns that C(…) marks as categories, on either side."""
        text = " ".join([self.response, *self.terms])
        return self.columns_in(" ".join(re.findall(r"\bC\((_\d+_)", text)))

    @property
    def has_plain_terms(self) -> bool:
        return self.has_intercept and all(map(ALIAS.fullmatch, self.terms))

    @property
    def has_plain_target(self) -> bool:
        return bool(ALIAS.fullmatch(self.response))

    @property
    def has_label_target(self) -> bool:
        return self.response == f"C({self.alias(self.target)})"

    def with_labels(self) -> Self:
        """With each value of the target read as a label."""
        return replace(self, response=f"C({self.alias(self.target)})")

    def alias(self, name: Hashable) -> str:
        return f"_{self.columns.index(name)}_"

    def columns_in(self, text: str) -> list[Hashable]:
        return [self.columns[int(place)] for place in dict.fromkeys(ALIAS.findall(text))]

    def with_names(self, text: str, *, quoted: bool = False) -> str:
        """Put the columns' own names back."""
        write = _quote if quoted else str
        return ALIAS.sub(lambda alias: write(self.columns[int(alias[1])]), text)

    def with_terms(self, added: Sequence[str] = (), removed: Sequence[str] = ()) -> Self:
        """The added ones take the place of the removed. Products go last, as in formulaic."""
        place = min(map(self.terms.index, removed), default=len(self.terms))
        later = [term for term in self.terms[place:] if term not in removed]
        terms = dict.fromkeys([*self.terms[:place], *added, *later])
        return replace(self, terms=tuple(sorted(terms, key=lambda term: term.count(":"))))

    def with_features(self, features: Sequence[Hashable]) -> Self:
        """Keep the terms that use only these, and add a plain one for each that is then lacking."""
        kept = [term for term in self.terms if {*self.columns_in(term)} <= {*features}]
        used = self.columns_in(" ".join(kept))
        added = [self.alias(name) for name in features if name not in used]
        return replace(self, terms=(*kept, *added)).with_terms()

    def __str__(self) -> str:
        right = " + ".join(self.terms) + ("" if self.has_intercept else " - 1")
        return self.with_names(f"{self.response} ~ {right}", quoted=True)


def read_formula(text: str, columns: Sequence[Hashable]) -> Formula:
    if not isinstance(text, str):
        raise TypeError(f"formula must be text, such as {_EXAMPLE}.")
    aliased = _WORD.sub(lambda word: _with_alias(word, list(columns)), text)
    left, tilde, right = aliased.partition("~")
    if not tilde or "~" in right:
        raise ValueError(f"A formula has one ~ between its target and its terms: {_EXAMPLE}.")
    others = [f"_{j}_" for j in range(len(columns)) if f"_{j}_" not in left]
    try:
        for side in left, right:
            _refuse_misread(side)
        parsed: Any = Parsed(f"{left} ~ {right.replace('…', '(' + ' + '.join(others) + ')')}")
    except FormulaicError, SyntaxError:
        raise ValueError(f"The formula {text!r} cannot be read. One is like {_EXAMPLE}.") from None
    responses, terms = ([*map(_as_text, side)] for side in (parsed.lhs, parsed.rhs))
    has_intercept = "1" in terms
    terms = [term for term in terms if term != "1"]
    formula = Formula(tuple(columns), " + ".join(responses), tuple(terms), has_intercept)
    lost = [name for name in formula.columns_in(right) if name not in formula.features]
    if lost and "…" not in right:
        raise ValueError(
            f"Outside I(…), - removes a term, so {lost[0]!r} would not be used. For a difference, "
            "write I(a - b)."
        )
    return formula


def _with_alias(match: re.Match[str], columns: list[Hashable]) -> str:
    """One word of a formula. A lone dot, which stands for all the other columns, becomes "…"."""
    word, names = match["word"] or "", [str(column) for column in columns]
    if match["rest"]:
        return "…"
    if not (word or match["quoted"]) or (word and match["next"] == "="):
        return match[0]
    is_ufunc = word.startswith("np.") and isinstance(getattr(np, word[3:], None), np.ufunc)
    if word in _ALSO_ALLOWED or is_ufunc or (match["next"] and word in _FUNCTIONS):
        return word
    if match["next"] and ("." in word or word in {"mean", "median", "std", "sd", "min", "max"}):
        raise ValueError(
            f"A formula cannot use {word}(): whatever depends on a whole column would be worked "
            "out afresh from the new rows, and so give wrong forecasts. center(x) and scale(x) "
            "remember the fitted rows' mean and SD. Otherwise write the number itself."
        )
    name = word or match["quoted"].replace("``", "`")
    if word and name not in names:
        if longer := [other for other in names if re.match(rf"{re.escape(word)}\W", other)]:
            raise ValueError(
                f"In a formula, write {longer[0]!r} in backticks: {_quote(longer[0])}."
            )
        if match["next"]:
            raise ValueError(f"A formula has no {word}(). It has {', '.join(_FUNCTIONS)}.")
    require_column(name, names, "column")
    return f"_{names.index(name)}_"


def _refuse_misread(side: str) -> None:
    """Arithmetic outside I(…) has other meanings, and would vanish without a word."""
    bare = re.sub(r""""[^"]*"|'[^']*'""", "", side)
    if "^" in bare:
        raise ValueError(_MISREAD["^"])
    if re.search(r"[_)]\s*[\[@]", bare):
        raise ValueError("A formula works on one row at a time, so it cannot use [ ] or @.")
    if re.search(r"\bC\((?!\s*_\d+_\s*[,)])", bare):
        raise ValueError("C(…) takes a column. For a threshold, write I(x > 5).")
    tokens = [token.token for token in tokenize(side.replace("…", "rest"))]
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if token in _MISREAD:
            raise ValueError(_MISREAD[token])
        if token in {"*", ":"} and before == after:
            raise ValueError(f"In a formula, a term times itself is only that term. {_POWER}")


def _as_text(term: Any) -> str:
    """formulaic drops the braces from {x + 1}, so such a factor is written with I(…)."""
    factors = [factor.expr.replace(" ** ", "**") for factor in term.factors]
    is_whole = re.compile(r"[\w.]+(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))?").fullmatch
    return ":".join(factor if is_whole(factor) else f"I({factor})" for factor in factors)


def _quote(column: Hashable) -> str:
    name = str(column)
    is_bare = name.isidentifier() and not keyword.iskeyword(name)
    return name if is_bare else f"`{name.replace('`', '``')}`"


def require_column(name: Hashable, names: list[Any], kind: str) -> None:
    if names.count(name) > 1:
        raise ValueError(f"The table has more than one column named {name!r}.")
    if name not in names:
        spellings = {str(other).casefold(): str(other) for other in names}
        nearest = get_close_matches(str(name).casefold(), spellings, n=1, cutoff=0)
        guess = f" Did you mean {spellings[nearest[0]]!r}?" if nearest else ""
        raise ValueError(f"There is no {kind} named {name!r}.{guess}")
