"""Find rows such as "North Total", which Excel's Subtotal and pivot tables put among the data."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from lessonlib.data.tables.grid import Grid, Mask, Strings, mask
from lessonlib.data.tables.labels import named_statistic
from lessonlib.data.tables.sums import EQUAL
from lessonlib.maths import Array

_ROWS, _COLUMNS = 100, 10  # how far in from the edges to look for the wording


def find_subtotals(grid: Grid, figures: Array) -> tuple[Mask, Mask]:
    """The rows that surely are subtotals, and those that may be."""
    is_sure, is_possible = np.zeros((2, len(grid)), dtype=bool)
    for labels in grid.columns[:_COLUMNS]:
        for affix in _affixes(labels):
            find = pc.ends_with if affix[0] == " " else pc.starts_with
            is_marked, is_known = mask(find(labels, affix)), named_statistic(affix.strip())
            groups = _count_groups(labels, is_marked, affix) if is_known else 0
            if (groups or is_marked.sum() > 1) and _add_up(figures, is_marked):
                is_sure |= is_marked
            elif groups > 1:
                is_possible |= is_marked
    return is_sure, is_possible


def _affixes(labels: Strings) -> list[str]:
    """The commonest first or last words that say total, or that extend the label above."""
    edges = labels[:_ROWS].to_pylist() + labels[max(_ROWS, len(labels) - _ROWS) :].to_pylist()
    filled = list(filter(None, edges))
    found = Counter(
        affix
        for above, label in zip(["", *filled], filled, strict=False)
        for affix in _extras(label, above)
    )
    return [affix for affix, _ in found.most_common(3)]


def _extras(label: str, above: str) -> Iterator[str]:
    if " " not in label:
        return
    first, last = label.partition(" ")[0] + " ", " " + label.rpartition(" ")[2]
    for affix, extended in [(first, first + above), (last, above + last)]:
        word = affix.strip()
        if label == extended or (len(word) > 2 and word.isalpha() and named_statistic(word)):
            yield affix


def _count_groups(labels: Strings, is_marked: Mask, affix: str) -> int:
    """How many of the marked rows name a group that other rows belong to."""
    stems = pc.replace_substring(labels.filter(is_marked), affix, "")
    # A label that recurs, as "Protein Total" does in a lab's results, is a category.
    if len(stems) > 1 and len(stems.unique()) == 1:
        return 0
    return int(mask(pc.is_in(stems.unique(), labels.unique())).sum())


def _add_up(figures: Array, is_marked: Mask) -> bool:
    """Whether, in some column, each marked row sums the rows since the last, or all of them."""
    terms = np.where(is_marked[:, None], 0, np.nan_to_num(figures, posinf=0, neginf=0))
    running, stated = terms.cumsum(axis=0)[is_marked], figures[is_marked]
    misses = np.minimum(abs(np.diff(running, axis=0, prepend=0) - stated), abs(running - stated))
    is_sum = (misses <= EQUAL * abs(stated) + 1e-9).all(axis=0)
    # A group of one row proves little.
    return bool((is_sum & (np.count_nonzero(terms, axis=0) > is_marked.sum())).any())
