"""Turn what a user passes into checked float64 arrays, or say what is wrong with it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lessonlib.maths import Array


@dataclass(frozen=True)
class Columns:
    """A table of finite numbers."""

    values: Array
    names: tuple[str, ...]
    rows: "pd.Index[Any] | None"  # the row labels of pandas input
    named: bool  # whether the names are the user's own


@dataclass(frozen=True)
class Observations:
    """Features and targets, paired row by row."""

    features: Columns
    y: Array
    target: str


def read_columns(given: ArrayLike, role: str) -> Columns:
    """Read a list, array, Series or DataFrame. A flat one is a single column."""
    if isinstance(given, pd.Series | pd.DataFrame):
        table, rows = pd.DataFrame(given), given.index
        named = isinstance(given, pd.DataFrame) or given.name is not None
    else:
        table, rows, named = _as_table(given, role), None, False
    if table.size == 0:
        raise ValueError(f"{role} is empty.")
    if named:
        names = tuple(str(name) for name in table.columns)
    elif table.shape[1] == 1:
        names = (role.lower(),)
    else:
        names = tuple(f"{role.lower()}{j + 1}" for j in range(table.shape[1]))

    for name, dtype in zip(names, table.infer_objects().dtypes, strict=True):
        if dtype.kind not in "biufO" or isinstance(dtype, pd.CategoricalDtype):
            raise _not_numbers(name, f"its type is {dtype}")
    try:
        values = table.to_numpy(dtype=np.float64, na_value=np.nan, copy=True)
    except (TypeError, ValueError):
        raise _first_non_number(table, names) from None
    if not np.isfinite(values).all():
        row, column = np.argwhere(~np.isfinite(values))[0]
        problem = "a missing" if np.isnan(values[row, column]) else "an infinite"
        raise ValueError(
            f"Column {names[column]!r} has {problem} value in row {table.index[row]}. Correct it, "
            "or leave such rows out of both X and y; table.dropna() drops the missing ones."
        )
    return Columns(values, names, rows, named)


def read_matching(given: ArrayLike, role: str, features: Columns) -> tuple[Array, str]:
    """Read one value for each row of `features`, and the name that the values go by."""
    column = read_columns(given, role)
    if len(column.names) != 1:
        raise ValueError(f"{role} must be one column, but its shape is {column.values.shape}.")
    values = column.values[:, 0]
    if len(values) != len(features.values):
        raise ValueError(f"X has {len(features.values)} rows but {role} has {len(values)}.")
    if features.rows is None or column.rows is None or column.rows.equals(features.rows):
        return values, column.names[0]
    labels_pair_up = (
        column.rows.is_unique and features.rows.is_unique and features.rows.isin(column.rows).all()
    )
    if not labels_pair_up:
        raise ValueError(
            f"The row labels of X and {role} differ, so their rows cannot be paired. "
            f"To pair them by position, pass {role}.to_numpy()."
        )
    return values[column.rows.get_indexer(features.rows)], column.names[0]


def read_observations(X: ArrayLike, y: ArrayLike) -> Observations:
    """Read features and targets. pandas rows pair by label, all others by position."""
    features = read_columns(X, "X")
    return Observations(features, *read_matching(y, "y", features))


def read_like(given: ArrayLike, original: Columns) -> Array:
    """Read new rows with the columns of `original`, matched by name where both have names."""
    new, width = read_columns(given, "X"), len(original.names)
    if isinstance(given, pd.DataFrame) and original.named and new.names != original.names:
        missing = [name for name in original.names if new.names.count(name) != 1]
        if missing:
            raise ValueError(f"The new rows need exactly one column named each of {missing}.")
        return new.values[:, [new.names.index(name) for name in original.names]]
    if len(new.names) != width:
        raise ValueError(
            f"The model has {width} feature(s) but the new rows have {len(new.names)}. "
            "Write each row as its own list: [[…], […]]."
        )
    return new.values


def _as_table(given: ArrayLike, role: str) -> pd.DataFrame:
    try:
        array = np.atleast_1d(given)
    except ValueError:
        raise ValueError(f"The rows of {role} have different lengths.") from None
    if array.ndim > 2:
        raise ValueError(f"{role} has {array.ndim} dimensions; it must be a column or a table.")
    return pd.DataFrame(array)


def _first_non_number(table: pd.DataFrame, names: tuple[str, ...]) -> ValueError:
    numbers = table.apply(pd.to_numeric, errors="coerce")
    row, column = np.argwhere((numbers.isna() & table.notna()).to_numpy())[0]
    return _not_numbers(names[column], f"row {table.index[row]} is {table.iat[row, column]!r}")


def _not_numbers(name: str, evidence: str) -> ValueError:
    return ValueError(
        f"Column {name!r} must hold numbers, but {evidence}. "
        "For categories, make indicator columns with pd.get_dummies(X, drop_first=True)."
    )
