"""Work out a formula's terms from the user's columns, through formulaic."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
lazy from formulaic import model_matrix
lazy from formulaic.errors import FormulaicError
lazy from formulaic.transforms import TRANSFORMS, stateful_transform

from lessonlib.data.formula import ALIAS, NUMPY_FUNCTIONS, Formula
from lessonlib.data.inputs import Columns
from lessonlib.maths import Array


@dataclass(frozen=True, eq=False)
class FormulaDesign:
    """`spec` remembers what the fitted rows decided, such as a mean or a spline's knots."""

    levels: Mapping[str, tuple[Any, ...]]  # by alias, and empty for a number
    spec: Any
    has_intercept: bool
    uses: tuple[frozenset[int], ...]

    def expand(self, inputs: Array) -> Array:
        with np.errstate(all="ignore"):
            matrix = self.spec.get_model_matrix(_frame(inputs, self.levels), context=_functions())
        return np.asarray(matrix, dtype=np.float64)[:, self.has_intercept :]


def apply_formula(formula: Formula, original: Columns) -> Columns:
    """`original` holds the formula's features, in its order."""
    aliases = [formula.alias(name) for name in formula.features]
    levels = {alias: each.levels for alias, each in zip(aliases, original.encodings, strict=True)}
    text = " + ".join([str(int(formula.has_intercept)), *formula.terms])
    try:
        with np.errstate(all="ignore"):
            frame, options = _frame(original.inputs, levels), {"na_action": "ignore"}
            matrix = model_matrix(text, frame, context=_functions(), output="numpy", **options)
    except (FormulaicError, ValueError, TypeError) as error:
        cause = formula.with_names(str(error))
        if "Categorical" in cause:
            cause = "It does arithmetic on a category. For a product with one, write a:b."
        raise ValueError(f"The formula cannot be worked out. {cause}") from None
    spec, names, uses = matrix.model_spec, [], []
    for term, _, columns in spec.structure[formula.has_intercept :]:
        used = frozenset(map(aliases.index, (m[0] for m in ALIAS.finditer(str(term)))))
        for column in columns:
            names.append(_term_name(column, term, spec, formula, original))
            uses.append(used)
    design = FormulaDesign(levels, spec, formula.has_intercept, tuple(uses))
    values = np.asarray(matrix, dtype=np.float64)[:, formula.has_intercept :]
    terms = replace(original, values=values, names=tuple(names), design=design, source=original)
    return terms.checked()


def _term_name(column: str, term: Any, spec: Any, formula: Formula, original: Columns) -> str:
    """Such as "area × district = Old", where formulaic has "_1_:_2_[T.Old]"."""
    if ALIAS.fullmatch(column):
        return original.encodings[formula.features.index(formula.columns_in(column)[0])].terms[0]
    for factor in term.factors:
        column = column.replace(f":{factor.expr}", f" × {factor.expr}")
    for factor in term.factors:
        if factor in spec.factor_contrasts and (alias := ALIAS.search(factor.expr)):
            level = re.escape(factor.expr) + r"\[(?:T\.)?(.*?)\](?= × |$)"
            column = re.sub(level, rf"{alias[0]} = \1", column)
    return formula.with_names(column.replace(" ** ", "**"))


def _frame(inputs: Array, levels: Mapping[str, tuple[Any, ...]]) -> pd.DataFrame:
    """Numbers are floats, since a power of a large integer would wrap round."""
    return pd.DataFrame(
        {
            alias: pd.Categorical.from_codes(values.astype(int), pd.Index(each)) if each else values
            for (alias, each), values in zip(levels.items(), inputs.T, strict=True)
        }
    )


@cache
def _functions() -> dict[str, Any]:
    """Splines go on beyond the data, and leave the constant to the intercept."""

    def with_defaults(name: str, **defaults: str) -> Any:
        return stateful_transform(partial(TRANSFORMS[name].__wrapped__, **defaults))

    return {
        **{name: getattr(np, name) for name in NUMPY_FUNCTIONS},
        "bs": with_defaults("bs", extrapolation="extend"),
        "cr": with_defaults("cr", constraints="center"),
        "cc": with_defaults("cc", constraints="center"),
    }
