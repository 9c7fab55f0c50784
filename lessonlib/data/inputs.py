"""Turn what a user passes into checked float64 arrays, or say what is wrong with it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lessonlib.data.derived import Recipe, find_recipes, origins
from lessonlib.data.encoding import (
    Column,
    Encoding,
    name_row,
    refuse_missing,
    text_levels,
    unusable,
)
from lessonlib.data.transform import Transform
from lessonlib.formatting import format_value
from lessonlib.maths import Array

type Rows = pd.Index[Any] | None  # the row labels of pandas input
type Table = pd.DataFrame | pd.Series[Any] | np.ndarray


class Design(Protocol):
    """How a formula's terms follow from the user's columns."""

    @property
    def uses(self) -> tuple[frozenset[int], ...]:
        """For each term, which of those columns it involves."""

    def expand(self, inputs: Array) -> Array: ...


@dataclass(frozen=True)
class Columns:
    """A private copy of a table, as finite numbers, with a name for each column.

    With a `design`, the values are a formula's terms, and `source` has the table itself.
    """

    values: Array
    names: tuple[str, ...]
    rows: Rows
    encodings: tuple[Encoding, ...]  # one for each of the user's columns
    named: bool  # whether the names are the user's own
    places: tuple[int, ...] = ()  # of those columns, if they were picked from a larger table
    design: Design | None = None
    source: Columns | None = None

    @property
    def original(self) -> Columns:
        return self.source or self

    @cached_property
    def inputs(self) -> Array:
        """One column for each of the user's. A category is the number of its level."""
        if self.source or not any(encoding.levels for encoding in self.encodings):
            return self.source.inputs if self.source else self.values
        ends = np.cumsum([len(encoding.terms) for encoding in self.encodings])
        blocks = zip(self.encodings, np.split(self.values, ends[:-1], axis=1), strict=True)
        return np.array([encoding.collapse(block) for encoding, block in blocks]).T

    def expand(self, inputs: Array) -> Array:
        """The values for these rows of inputs. They are NaN where a term is undefined."""
        if self.design:
            return self.design.expand(inputs)
        pairs = zip(self.encodings, inputs.T, strict=True)
        return np.hstack([encoding.expand(column) for encoding, column in pairs])

    @cached_property
    def recipes(self) -> tuple[Recipe, ...]:
        """For the user's columns that were made by hand from others."""
        if self.source:
            return self.source.recipes
        return find_recipes(self.inputs, self.encodings, self.places or range(len(self.encodings)))

    @property
    def uses(self) -> tuple[frozenset[int], ...]:
        """For each term, which of the user's columns it involves."""
        own = (frozenset([j]) for j, encoding in enumerate(self.encodings) for _ in encoding.terms)
        return self.design.uses if self.design else tuple(own)

    @cached_property
    def origins(self) -> tuple[frozenset[int], ...]:
        """The same, with each hand-made column replaced by those that it was made from."""
        return tuple(origins(self.recipes, *used) for used in self.uses)

    def checked(self, *, is_new: bool = False) -> Self:
        """Refuse a term that cannot be worked out, such as the log of zero."""
        is_bad = ~np.isfinite(self.values)
        if not is_bad.any():
            return self
        row, term = np.argwhere(is_bad)[0]
        case = " and ".join(
            f"{self.encodings[j].name} is {format_value(self.inputs[row, j], 'number', 7)}"
            for j in sorted(self.uses[term])
            if not self.encodings[j].levels
        )
        problem = f"{self.names[term]} has no finite value where {case}"
        if is_new:
            raise ValueError(f"There is no prediction: {problem}.")
        raise ValueError(
            f"{problem}, as in {name_row(self.rows, row)} ({is_bad[:, term].sum():,} in all). "
            "Use another term, or leave out those rows."
        )


@dataclass(frozen=True)
class Observations:
    """Features and targets, paired row by row. For labels, y is 1 where it is `classes[1]`."""

    features: Columns
    y: Array
    target: str
    classes: tuple[Any, ...] = ()
    transform: Transform | None = None  # which y has been through


def read_observations(X: ArrayLike | Columns, y: ArrayLike, intercept: bool = True) -> Observations:
    """Read features and numeric targets. pandas rows pair by label, all others by position."""
    features = read_features(X, intercept)
    return Observations(features, *read_matching(y, "y", features))


def read_labelled(
    X: ArrayLike | Columns, y: ArrayLike, positive: Any = None, intercept: bool = True
) -> Observations:
    """Read features and two classes. The later in order counts as 1, unless `positive` is given."""
    features, (table, names, rows) = read_features(X, intercept), _open(y, "y")
    _require_one_column(table, "y")
    name = names[0] if names else "y"
    labels, classes = _labels_and_classes(table, name)
    if len(classes) != 2:
        found = (
            f"{len(classes):,}, starting {classes[:3]}" if classes[1:] else f"only {classes[0]!r}"
        )
        raise ValueError(f"Logistic regression needs two classes, but {name!r} has {found}.")
    if positive is not None and positive != classes[1]:
        if positive != classes[0]:
            raise ValueError(f"positive must be one of {classes}, not {positive!r}.")
        classes.reverse()
    ones = (labels == classes[1]).astype(np.float64)
    return Observations(features, _in_order(ones, rows, "y", features), name, tuple(classes))


def read_features(supplied: ArrayLike | Columns, intercept: bool = True) -> Columns:
    """Read a list, array, Series, DataFrame or dict of columns. A flat one is a single column."""
    if isinstance(supplied, Columns):
        return supplied
    table, names, rows = _open(supplied, "X")
    width = _width(table)
    labels = names or (["x"] if width == 1 else [f"x{j + 1}" for j in range(width)])
    if len(set(labels)) < width:
        raise ValueError(f"X has more than one column named {max(labels, key=labels.count)!r}.")
    if _is_numeric(table):
        plain = [Encoding(label) for label in labels]
        return Columns(_copy(table, labels), tuple(labels), rows, tuple(plain), named=bool(names))
    columns = zip(labels, pd.DataFrame(table).items(), strict=True)
    encodings = [Encoding.of(label, column) for label, (_, column) in columns]
    categories = [j for j, encoding in enumerate(encodings) if encoding.kind == "category"]
    if categories and not intercept:  # or the baseline's predictions would be forced to zero
        encodings[categories[0]] = replace(encodings[categories[0]], has_baseline=False)
    terms = tuple(term for encoding in encodings for term in encoding.terms)
    return Columns(_encode(table, encodings), terms, rows, tuple(encodings), named=bool(names))


def read_numbers(supplied: ArrayLike, role: str) -> tuple[Array, str, Rows]:
    """One column of numbers, the name that it goes by, and its row labels."""
    table, names, rows = _open(supplied, role)
    _require_one_column(table, role)
    name = names[0] if names else role
    advice = "For a target with two labels, use logistic regression." if role == "y" else ""
    return _encode(table, [Encoding(name, advice=advice)])[:, 0], name, rows


def read_matching(supplied: ArrayLike, role: str, features: Columns) -> tuple[Array, str]:
    """One number for each row of `features`, in their order, and the name that they go by."""
    values, name, rows = read_numbers(supplied, role)
    return _in_order(values, rows, role, features), name


def read_groups(supplied: ArrayLike, features: Columns) -> np.ndarray:
    """One label for each row of `features`, in their order."""
    if isinstance(supplied, str):
        raise TypeError(f"Here groups takes a label for each row, as in table[{supplied!r}].")
    table, names, rows = _open(supplied, "groups")
    _require_one_column(table, "groups")
    column: Column = pd.DataFrame(table).iloc[:, 0]
    refuse_missing(names[0] if names else "groups", column)
    return _in_order(column.to_numpy(), rows, "groups", features)


def as_row(case: dict[Any, Any]) -> pd.DataFrame:
    """One value for each column, as a table whose errors speak of the new case and not of row 0."""
    return pd.DataFrame([case]).rename_axis("new case")


def read_like(supplied: ArrayLike, original: Columns) -> Columns:
    """Read new rows as `original` was read. Columns match by name where both have names."""
    if original.source:
        source = read_like(supplied, original.source)
        terms = original.expand(source.inputs)
        return replace(original, values=terms, rows=source.rows, source=source).checked(is_new=True)
    wanted = [encoding.name for encoding in original.encodings]
    if isinstance(supplied, dict) and not any(map(np.ndim, supplied.values())):
        supplied = as_row(supplied)
    if isinstance(supplied, pd.Series) and original.named:
        if all(name in supplied.index for name in wanted):  # one row of a table
            supplied = supplied.to_frame().T
        elif supplied.name is not None:  # one column, which must have the right name
            supplied = supplied.to_frame(str(supplied.name))
    table, names, rows = _open(supplied, "X")
    if isinstance(table, pd.DataFrame) and original.named and names and names != wanted:
        if missing := [name for name in wanted if names.count(name) != 1]:
            raise ValueError(f"The new rows need exactly one column named each of {missing}.")
        table = table.iloc[:, [names.index(name) for name in wanted]]
    elif table.ndim == 1 and len(table) == len(wanted) > 1:
        table = np.reshape(table, (1, -1))
    if _width(table) != len(wanted):
        raise ValueError(
            f"The model has {len(wanted)} feature(s) but the new rows have {_width(table)}. "
            "Write each row as its own list: [[…], […]]."
        )
    # It is too late to make a column categories, so that advice would mislead.
    encodings = [replace(encoding, advice="") for encoding in original.encodings]
    return replace(original, values=_encode(table, encodings), rows=rows)


def _open(supplied: Any, role: str) -> tuple[Table, list[str], Rows]:
    """The input as pandas or numpy holds it, with any column names and row labels."""
    opened: tuple[Table, list[str], Rows]
    if isinstance(supplied, list) and supplied and isinstance(supplied[0], dict):
        supplied = pd.DataFrame(supplied)
    elif isinstance(supplied, dict):
        supplied = pd.DataFrame({k: v if np.ndim(v) else [v] for k, v in supplied.items()})
    if isinstance(supplied, pd.DataFrame):
        unnamed = isinstance(supplied.columns, pd.RangeIndex)
        opened = (
            supplied,
            [] if unnamed else [str(name) for name in supplied.columns.tolist()],
            supplied.index,
        )
    elif isinstance(supplied, pd.Series):
        opened = supplied, [] if supplied.name is None else [str(supplied.name)], supplied.index
    elif isinstance(supplied, pd.Index | pd.api.extensions.ExtensionArray | np.ma.MaskedArray):
        table = pd.DataFrame(supplied) if supplied.ndim > 1 else pd.Series(supplied)
        opened = table, [str(name)] if (name := getattr(supplied, "name", None)) else [], None
    else:
        opened = _as_array(supplied, role), [], None
    if opened[0].size == 0:
        raise ValueError(f"{role} is empty.")
    return opened


def _as_array(supplied: Any, role: str) -> np.ndarray:
    try:
        array = np.atleast_1d(np.asarray(supplied))
    except ValueError:
        raise ValueError(f"The rows of {role} have different lengths.") from None
    if array.ndim > 2:
        raise ValueError(f"{role} has {array.ndim} dimensions; it must be a column or a table.")
    # numpy turns a list of numbers and words wholly into words, NaN included.
    return np.atleast_1d(np.array(supplied, dtype=object)) if array.dtype.kind in "US" else array


def _width(table: Table) -> int:
    return 1 if table.ndim == 1 else int(np.shape(table)[1])


def _require_one_column(table: Table, role: str) -> None:
    if _width(table) != 1:
        raise ValueError(f"{role} must be one column, but its shape is {table.shape}.")


def _is_numeric(table: Table) -> bool:
    dtypes = table.dtypes.tolist() if isinstance(table, pd.DataFrame) else [table.dtype]
    return all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in dtypes)


def _encode(table: Table, encodings: list[Encoding]) -> Array:
    terms = [term for encoding in encodings for term in encoding.terms]
    if all(encoding.kind == "number" for encoding in encodings) and _is_numeric(table):
        return _copy(table, terms)
    columns = zip(encodings, pd.DataFrame(table).items(), strict=True)
    values = np.vstack([encoding.encode(column).T for encoding, (_, column) in columns]).T
    return _require_finite(values, terms, table)


def _copy(table: Table, names: list[str]) -> Array:
    if isinstance(table, np.ndarray):
        values = table.astype(np.float64)
    else:
        values = table.to_numpy(dtype=np.float64, copy=True)
    return _require_finite(values.reshape(len(table), -1), names, table)


def _require_finite(values: Array, names: list[str], table: Table) -> Array:
    if not np.isfinite(values).all():
        row, column = np.argwhere(~np.isfinite(values))[0]
        label = name_row(None if isinstance(table, np.ndarray) else table.index, row)
        problem = "a missing" if np.isnan(values[row, column]) else "an infinite"
        raise unusable(names[column], label, problem)
    return values


def _labels_and_classes(table: Table, name: str) -> tuple[np.ndarray, list[Any]]:
    if not _is_numeric(table):
        column: Column = pd.DataFrame(table).iloc[:, 0].infer_objects()
        refuse_missing(name, column)
        if isinstance(column.dtype, pd.CategoricalDtype):
            return column.to_numpy(), list(Encoding.of(name, column).levels)
        if column.dtype.kind not in "biuf":
            return column.to_numpy(), list(text_levels(name, column))
        table = column.astype(np.dtype(column.dtype.type))
    _copy(table, [name])  # which refuses NaN and infinity
    labels = np.ravel(table)
    low, high = labels.min().item(), labels.max().item()
    is_two_valued = low != high and np.all((labels == low) | (labels == high))  # spares a sort
    return labels, [low, high] if is_two_valued else np.unique(labels).tolist()


def _in_order(values: Array, rows: Rows, role: str, features: Columns) -> Array:
    if len(values) != len(features.values):
        raise ValueError(f"X has {len(features.values)} rows but {role} has {len(values)}.")
    if features.rows is None or rows is None or rows.equals(features.rows):
        return values
    if not (rows.is_unique and features.rows.is_unique and features.rows.isin(rows).all()):
        raise ValueError(
            f"The row labels of X and {role} differ, so their rows cannot be paired. "
            f"To pair them by position, pass {role}.to_numpy()."
        )
    return values[rows.get_indexer(features.rows)]
