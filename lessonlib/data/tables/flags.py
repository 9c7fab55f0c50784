"""Keep figures that carry a flag, such as "3.7 u" or "50.00 DR", from passing for words."""

import pyarrow.compute as pc

from lessonlib.data.tables.cells import Cells
from lessonlib.data.tables.dates import find_dates
from lessonlib.data.tables.grid import Mask, matches
from lessonlib.data.tables.patterns import CURRENCY, GROUPERS, MINUSES

_FIGURE = rf"[{MINUSES}+]?(?:{CURRENCY})?\d+(?:[.,{GROUPERS}]\d{{3}})*(?:[.,]\d+)?"
_SIGN = r"[*†‡]{1,3}|[(\[][A-Za-z]{1,3}[)\]]"
_SUFFIX = f"[ \xa0]?(?:[A-Za-z]{{1,3}}\\.?|{_SIGN})"
# A whole number with its letters close up, or with one capital, is a seat or a house.
_CODE = r"\d+(?:[A-Za-z]+| [A-Z]| (?i:[ap]m))"


def require_unflagged(cells: Cells, is_word: Mask) -> None:
    # Most columns of words have few that start with a figure, and the long pattern is slow.
    if _share(cells, is_word, matches(cells.shapes, r"[^\d]{0,4}\d.*\D")) <= 0.5:
        return
    is_suffixed = is_word & matches(cells.shapes, _FIGURE + _SUFFIX)
    is_day = find_dates(pc.binary_join_element_wise(cells.shapes, "2000", " "))  # "1 Jan"
    is_flagged = is_suffixed & ~is_day & ~matches(cells.shapes, _CODE)
    has_decimals = (is_flagged & matches(cells.shapes, r".*[.,]\d.*")).any()
    if _share(cells, is_word, is_suffixed if has_decimals else is_flagged) > 0.5:
        raise cells.oddities(is_suffixed[cells.codes], "holds numbers")


def _share(cells: Cells, is_word: Mask, is_shape: Mask) -> float:
    """The share of the words that have these shapes."""
    if not is_shape.any():
        return 0
    return float((is_word & is_shape)[cells.codes].sum() / max(1, is_word[cells.codes].sum()))
