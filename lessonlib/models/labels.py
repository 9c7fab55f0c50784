"""Whether a target is amounts or labels, and whether some of its labels may be slips."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

import numpy as np
import pandas as pd

from lessonlib.data.encoding import Column, Encoding, is_text, name_row, text_levels
from lessonlib.data.formula import Formula
from lessonlib.formatting import format_list

OTHER_LABELS = "anything else"
MOST_LABELS, MOST_LISTED = 20, 5
FEWEST_UNASKED, FEW_OF_A_LABEL = 3, 5  # rows, for a label to pass with no question or no warning
STRAY_SHARE = 0.02  # of the rows, which a column of two labels may have to spare
RARER, ALIKE = 5, 0.8  # a misspelling is so many times rarer, and shares so much of its letters
_YES_OR_NO = {"yes", "y", "true", "t", "no", "n", "false", "f"}


class UnclearLabels(ValueError):
    """`slips` are the values in doubt. It `may_be_labels` if it has few enough values for that."""

    def __init__(
        self, message: str, slips: tuple[Any, ...] = (), may_be_labels: bool = True
    ) -> None:
        super().__init__(message)
        self.slips, self.may_be_labels = slips, may_be_labels


def against_the_rest(target: Column, positive: Any) -> Column:
    values = target.drop_duplicates().tolist()
    if positive not in values:
        raise ValueError(f"positive must be a value of {target.name!r}, such as {values[:5]}.")
    if len(values) <= 2:
        return target
    if is_text(target):
        text_levels(str(target.name), target)  # which refuses "Yes" beside "yes"
    levels = pd.Index([OTHER_LABELS, positive], dtype=object)
    return pd.Series(
        pd.Categorical.from_codes((target == positive).astype(int), levels), target.index
    )


def read_labels(target: Column, formula: Formula) -> tuple[Any, ...]:
    """The target's labels, or none if it is amounts. A category's labels are taken as meant."""
    name = formula.target
    if target.dtype.kind in "mM":
        raise ValueError(f"The target must be numbers or labels, but {name!r} is times.")
    if target.dtype.kind in "biuf":
        values = target.unique()
        return tuple(values) if len(values) == 2 else ()
    counts = target.value_counts().loc[lambda count: count > 0]
    is_word = (
        pd.to_numeric(pd.Series(counts.index, dtype=object), errors="coerce").isna().to_numpy()
    )
    is_category = isinstance(target.dtype, pd.CategoricalDtype)
    if len(counts) <= 2:
        is_labels = len(counts) == 2 or is_word.all() or formula.has_label_target
        return tuple(counts.index) if is_labels else ()
    if not (is_word.any() or formula.has_label_target):
        is_labels = is_category and len(counts) <= MOST_LABELS
        return Encoding.of(str(name), target).levels if is_labels else ()
    has_many_numbers = min(is_word.mean(), counts[is_word].sum() / len(target)) <= 0.5
    if has_many_numbers and not is_category:
        raise _question("mixes numbers and words", counts.index[is_word].tolist(), target, formula)
    if len(counts) > MOST_LABELS:
        raise ValueError(
            f"{name!r} has {len(counts):,} different values ({_listed(counts)}), and a target may "
            f"have at most {MOST_LABELS} labels. An ID or free text cannot be predicted, and "
            "numbers written as text need pd.to_numeric. Otherwise merge the rarer labels, or "
            f"model one against the rest, as with positive={counts.index.tolist()[0]!r}."
        )
    if is_category:
        return Encoding.of(str(name), target).levels
    text_levels(str(name), target)  # which names "Yes" beside "yes", before anything vaguer
    if slips := [*dict.fromkeys(_possible_slips(counts))]:
        raise _question(f"has {len(counts)} labels ({_listed(counts)})", slips, target, formula)
    return Encoding.of(str(name), target).levels


def strays_from_two(counts: pd.Series[int]) -> list[Any]:
    """The values after the commonest two, if they are in so few rows that two may be meant."""
    rest = counts.iloc[2:]
    return rest.index.tolist() if rest.sum() <= max(1, STRAY_SHARE * counts.sum()) else []


def _possible_slips(counts: pd.Series[int]) -> Iterator[Any]:
    spellings = {label: str(label).strip().casefold() for label in counts.index}
    yield from counts.index[2:] if {*spellings.values()} <= _YES_OR_NO else strays_from_two(counts)
    for label, count in counts.items():
        commoner = counts.index[counts >= RARER * count]
        is_misspelt = any(_are_alike(spellings[label], spellings[other]) for other in commoner)
        if is_misspelt or count < FEWEST_UNASKED:
            yield label


def _are_alike(rare: str, common: str) -> bool:
    """An abbreviation, or nearly the same letters in any order. A different figure is meant."""
    if [*filter(str.isdigit, rare)] != [*filter(str.isdigit, common)]:
        return False
    return common.startswith(rare) or SequenceMatcher(None, rare, common).quick_ratio() >= ALIKE


def _question(found: str, slips: list[Any], target: Column, formula: Formula) -> UnclearLabels:
    name, first = formula.target, name_row(target.index, np.argmax(target.isin(slips)))
    shown = [*map(repr, slips[:MOST_LISTED]), *(["others"] if slips[MOST_LISTED:] else [])]
    lines = [
        f"{name!r} {found}, and {format_list(shown)} may be {'slips' if slips[1:] else 'a slip'}, "
        f"as in {first}. If so, correct the table, or pass "
        f"missing={ {name: slips[:MOST_LABELS]}!r}."
    ]
    if may_be_labels := target.nunique() <= MOST_LABELS:
        commonest = target.value_counts().index.tolist()[0]
        lines.append(
            f"If every value is a label of its own, pass formula={str(formula.with_labels())!r}. "
            f"To model one against the rest, pass positive={commonest!r}."
        )
    return UnclearLabels(" ".join(lines), tuple(slips), may_be_labels)


def _listed(counts: pd.Series[int]) -> str:
    listed = [f"{str(value)[:40]}: {count:,}" for value, count in counts.head(MOST_LISTED).items()]
    return "; ".join([*listed, "…"] if len(counts) > MOST_LISTED else listed)
