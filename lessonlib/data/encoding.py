"""How one column of a user's table becomes numbers, the same way at fitting and at predicting."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from lessonlib.maths import Array
from lessonlib.maths.types import floats

type Column = pd.Series[Any]
Kind = Literal["number", "date", "duration", "category"]

MOST_TEXT_LEVELS = 100
_NEW_CASE = "the new case"
_DAY = pd.Timedelta(days=1)
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(["datetime64", "datetime", "date", "period"], "date"),
    **dict.fromkeys(["timedelta64", "timedelta"], "duration"),
    "categorical": "category",
}
_NUMBER_OR_DATE = re.compile(r"\s*([-+($€£¥ ]*\d[\d,. ]*[%$€£)]?\s*$|\d{1,4}[-/]\d\d?[-/]\d)")
_INSIST = 'If these really are categories, say so with .astype("category").'


@dataclass(frozen=True)
class Encoding:
    """A date counts days since 1970. A category gets an indicator for each level but the first."""

    name: str
    kind: Kind = "number"
    levels: tuple[Any, ...] = ()
    has_baseline: bool = True
    advice: str = _INSIST  # for when a column of numbers holds something else

    @classmethod
    def of(cls, name: str, column: Column) -> Self:
        if column.dtype.kind in "biufc":
            return cls(name)
        refuse_missing(name, column)
        kind = _KINDS.get(infer_dtype(column))
        if kind == "category":
            levels = tuple(column.cat.remove_unused_categories().cat.categories)
        elif kind:
            return cls(name, kind)
        elif np.mean(_as_numbers(column.drop_duplicates()).notna()) >= 0.5:
            return cls(name)  # `encode` will name the cell that is not a number
        else:
            levels = text_levels(name, column)
            if np.mean([bool(_NUMBER_OR_DATE.match(str(level))) for level in levels]) >= 0.5:
                raise ValueError(
                    f"Column {name!r} holds numbers or dates written as text, such as "
                    f"{levels[0]!r}. "
                    f"Convert it first, with pd.to_numeric or pd.to_datetime. {_INSIST}"
                )
            refuse_an_id(name, levels, len(column))
        if len(levels) == 1:
            raise ValueError(f"Column {name!r} is constant: it is always {levels[0]!r}. Drop it.")
        return cls(name, "category", levels)

    @property
    def indicated(self) -> tuple[Any, ...]:
        return self.levels[self.has_baseline :]

    @property
    def terms(self) -> list[str]:
        if self.kind == "category":
            return [f"{self.name} = {level}" for level in self.indicated]
        return [self.name if self.kind == "number" else f"{self.name} (days)"]

    def encode(self, column: Column) -> Array:
        """One column for each term."""
        refuse_missing(self.name, column)
        if self.kind == "category":
            codes = pd.Index(self.levels).get_indexer(pd.Index(column))
            if (codes < 0).any():  # a level such as a range of ages may be given as its text
                by_text = {str(level): code for code, level in enumerate(self.levels)}
                codes = np.where(codes < 0, [by_text.get(value, -1) for value in column], codes)
            more = f" or {len(self.levels) - 10:,} others" if self.levels[10:] else ""
            self._refuse(column, codes < 0, f"one of {list(self.levels)[:10]}{more}")
            return self.expand(floats(codes))
        if self.kind == "number":
            values = _as_numbers(column)
            self._refuse(column, values.isna(), "numbers", advice=f" {self.advice}".rstrip())
        else:
            values = self._as_days(column)
            example = " Write a date like 2024-03-25." if self.kind == "date" else ""
            self._refuse(column, values.isna(), f"{self.kind}s", advice=example)
        return values.to_numpy(dtype=np.float64)[:, np.newaxis]

    def expand(self, values: Array) -> Array:
        """One column for each term, from numbers, days, or the numbers of levels."""
        if self.kind != "category":
            return values[:, np.newaxis]
        return floats(np.equal.outer(values, np.arange(self.has_baseline, len(self.levels))))

    def collapse(self, terms: Array) -> Array:
        """The inverse of `expand`."""
        if self.kind != "category":
            return terms[:, 0]
        return np.asarray(terms @ np.arange(self.has_baseline, len(self.levels)))

    def decode(self, value: float) -> Any:
        """A number, a count of days, or the number of a level, as the user would write it."""
        if self.kind == "category":
            return self.levels[int(value)]
        if self.kind == "number":
            return float(value)
        return value * _DAY if self.kind == "duration" else pd.Timestamp(value, unit="D")

    def _as_days(self, column: Column) -> Column:
        if column.dtype.kind not in {"O", "m" if self.kind == "duration" else "M"}:
            return pd.Series(np.nan, column.index)  # pandas would take a number for nanoseconds
        if self.kind == "duration":
            return pd.to_timedelta(column, errors="coerce") / _DAY
        if isinstance(column.dtype, pd.PeriodDtype):
            column = pd.Series(pd.PeriodIndex(column).to_timestamp())
        moments = pd.to_datetime(column, errors="coerce", utc=True, format="ISO8601")
        return (moments - pd.Timestamp(0, unit="s", tz="UTC")) / _DAY

    def _refuse(self, column: Column, is_bad: Any, wanted: str, advice: str = "") -> None:
        if np.any(is_bad):
            row = int(np.argmax(is_bad))
            where, value = name_row(column.index, row), column.astype(object).iloc[row]
            found = f"{where} {'has' if where == _NEW_CASE else 'is'} {value!r}"
            raise ValueError(f"Column {self.name!r} must hold {wanted}, but {found}.{advice}")


def is_text(column: Column) -> bool:
    return column.dtype.kind == "O" and infer_dtype(column) == "string"


def text_levels(name: str, column: Column) -> tuple[Any, ...]:
    """The different values in alphabetical order, unless two differ only in case or spacing."""
    seen: dict[str, Any] = {}
    for level in column.unique():
        if (twin := seen.setdefault(str(level).strip().casefold(), level)) is not level:
            first, second = (name_row(column.index, np.argmax(column == x)) for x in (twin, level))
            raise ValueError(
                f"Column {name!r} has both {twin!r} ({first}) and {level!r} ({second}). "
                "Use one spelling. "
                'If they really are different, say so with .astype("category").'
            )
    return tuple(seen[key] for key in sorted(seen))


def refuse_an_id(name: str, levels: Sequence[Any], rows: int, advice: str = "") -> None:
    if len(levels) > min(MOST_TEXT_LEVELS, max(10, rows / 2)):
        ways = " ".join(filter(None, ["Drop it if it is an ID.", advice, _INSIST]))
        raise ValueError(
            f"Column {name!r} is text with {len(levels):,} different values, such as "
            f"{levels[0]!r}. {ways}"
        )


def refuse_missing(name: str, column: Column) -> None:
    is_missing = column.isna()
    if column.dtype.kind == "O":
        is_missing |= column.isin(["", " "])
    if is_missing.any():
        raise unusable(name, name_row(column.index, np.argmax(is_missing)), "a missing")


def row_word(index: pd.Index[Any] | None) -> str:
    """`read_table` can label each row with its line in the file."""
    return "line" if index is not None and index.name == "line" else "row"


def name_row(index: pd.Index[Any] | None, position: int | np.integer) -> str:
    """A lone case, from `as_row`, has no number that a user would know."""
    if index is not None and index.name == "new case":
        return _NEW_CASE
    return f"{row_word(index)} {position if index is None else index[int(position)]}"


def unusable(name: str, row: str, problem: str) -> ValueError:
    how = "; table.dropna() drops the missing ones" if "missing" in problem else ""
    advice = "Correct it" if row == _NEW_CASE else f"Correct it, or leave such rows out{how}"
    return ValueError(f"Column {name!r} has {problem} value in {row}. {advice}.")


def _as_numbers(column: Column) -> Column:
    if column.dtype.kind in "biuf":
        return column

    def number(value: Any) -> float:
        try:
            return float(value) if not isinstance(value, complex) else np.nan
        except TypeError, ValueError:
            return np.nan

    # pd.to_numeric would turn dates into numbers, and refuse a Fraction.
    return column.astype(object).map(number).astype(np.float64)
