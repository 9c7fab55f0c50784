"""Rows that are exact copies of others, as when a block has been pasted in twice."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

FEWEST_VALUES = 10  # in the finest column; with fewer, rows are bound to coincide


def number_copies(table: pd.DataFrame, chosen: Sequence[Hashable]) -> np.ndarray | None:
    """A number for each row, which its copies share, or None if there are no copies."""
    if any(table[name].is_unique for name in chosen):
        return None
    numbers = _number_rows(_without_counters(table, chosen))
    return numbers if numbers.max() + 1 < len(numbers) else None


def are_beyond_chance(table: pd.DataFrame, chosen: Sequence[Hashable], copies: np.ndarray) -> bool:
    """Rounded rows coincide by chance, but then about as many only just fail to.

    A near miss differs from another row only by one step in one of the chosen columns.
    """
    _, firsts, counts = np.unique(copies, return_index=True, return_counts=True)
    distinct = _without_counters(table, chosen).iloc[firsts]
    if (most_values := distinct[list(chosen)].nunique().max()) < FEWEST_VALUES:
        return False
    repeated, least = np.sum(counts > 1), 1 if most_values == len(distinct) else 5
    return all(repeated >= least + 3 * _near_misses(distinct, name) for name in chosen)


def _near_misses(distinct: pd.DataFrame, name: Hashable) -> int:
    ranks, values = pd.factorize(distinct[name], sort=distinct[name].dtype != object)
    keys = _number_rows(distinct.drop(columns=[name])) * (len(values) + 1) + ranks
    return int(np.isin(keys + 1, keys).sum())


def _without_counters(table: pd.DataFrame, chosen: Sequence[Hashable]) -> pd.DataFrame:
    """A column that only numbers the rows may have been filled in after the pasting."""
    kept = [
        name in chosen
        or column.dtype.kind not in "iu"
        or not column.is_unique
        or not column.is_monotonic_increasing
        for name, column in table.items()
    ]
    return table.loc[:, kept]


def _number_rows(table: pd.DataFrame) -> np.ndarray:
    words = {name: str for name, kind in table.dtypes.items() if kind == np.dtype(object)}
    return pd.factorize(pd.util.hash_pandas_object(table.astype(words), index=False))[0]
