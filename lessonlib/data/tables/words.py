"""Read a column that holds neither numbers nor dates."""

from typing import Any

import pandas as pd
import pyarrow as pa

from lessonlib.data.tables import patterns
from lessonlib.data.tables.cells import Cells
from lessonlib.data.tables.grid import Mask, Strings, matches

_TRUE, _FALSE = "(?i)true|wahr|vrai|verdadero", "(?i)false|falsch|faux|falso"


def read_words(cells: Cells) -> Any:
    is_true, is_given = matches(cells.shapes, _TRUE), ~matches(cells.shapes, patterns.MISSING)
    if is_given.any() and (is_true | matches(cells.shapes, _FALSE))[is_given].all():
        truths = is_true[cells.codes]
        return truths if is_given.all() else pd.arrays.BooleanArray(truths, ~is_given[cells.codes])
    return as_text(cells, ~_is_missing(cells.shapes))


def as_text(cells: Cells, is_given: Mask) -> Any:
    text = cells.only(is_given)
    # An accent may be a character of its own, as on a Mac, and must not make a new category.
    if matches(cells.shapes, "(?s).*[\u0300-\u036f\u3099\u309a].*").any():
        return pd.Series(text, dtype="str").str.normalize("NFC").array
    return pd.array(text.cast(pa.large_string()), dtype="str")


def _is_missing(shapes: Strings) -> Mask:
    is_missing = matches(shapes, patterns.MISSING_WORD)
    words = shapes.filter(~is_missing)
    # Among such codes, NA is Namibia or North America.
    is_code = matches(words, "[A-Z]{2}|EMEA|APAC|LATAM") & ~matches(words, "NO|OK|SI|JA")
    if is_code.any() and matches(words, "[A-Z]+").mean() >= 0.5:
        is_missing &= ~matches(shapes, "NA")
    if matches(words, r"\++").any():
        is_missing &= ~matches(shapes, "-+")
    return is_missing
