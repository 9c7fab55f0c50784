"""Read dates, whichever of the day, month and year comes first."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lessonlib.data.tables.cells import Cells
from lessonlib.data.tables.grid import Mask, Strings, matches
from lessonlib.data.tables.patterns import DATE
from lessonlib.data.tables.periods import SHORT_DATE, in_full

_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "pl", "ru", "tr")
_ISO = r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{1,6})?)?)?"
_ZONED = r"(?i).*(Z|UTC|GMT|[-+]\d\d(:?\d\d)?)"
_NEVER = np.datetime64("NaT", "us")


def find_dates(shapes: Strings) -> Mask:
    is_date = matches(shapes, f"{DATE}|{SHORT_DATE}")
    if (is_unsure := is_date & ~matches(shapes, _ISO)).any():
        is_date[is_unsure] = _parts(shapes.filter(is_unsure))["is_date"]
    return is_date


@dataclass(frozen=True)
class Dates:
    """A column of dates, whose order may be left for other columns to show."""

    cells: Cells
    moments: dict[str, np.ndarray]  # in each order; NaT where that makes no date
    is_given: Mask

    @classmethod
    def of(cls, cells: Cells, is_date: Mask, order: str | None) -> Self:
        text, is_given = cells.only(is_date), is_date[cells.codes]
        if matches(cells.shapes.filter(is_date), _ISO).all():
            with suppress(pa.ArrowInvalid):
                return cls(cells, {"": text.cast(pa.timestamp("us")).to_numpy(False)}, is_given)
        distinct = text.dictionary_encode()
        parts, codes = _parts(distinct.dictionary), distinct.indices.fill_null(-1).to_numpy()
        is_zoned = matches(pa.array(parts["time"]), _ZONED)
        if is_zoned.any() and not is_zoned.all():
            found = cells.quote(int(np.argmax(codes == np.argmin(is_zoned))))
            raise cells.refusal(f"has time zones, but {found}, with none", "Correct it")
        times, orders = _times(parts["time"]), [order] if order else _orders(parts)
        moments = {o: np.append(_days(parts, o) + times, _NEVER)[codes] for o in orders}
        if "ymd" in orders[1:] and not _may_be_year_first(parts, moments):
            del moments["ymd"]
        return cls(cells, moments, is_given)

    def failures(self, order: str) -> Mask:
        return np.asarray(np.isnat(self.moments[order]) & self.is_given)

    @property
    def best(self) -> str:
        return min(self.moments, key=lambda order: self.failures(order).sum())

    @property
    def evidence(self) -> set[str]:
        return {order for order in self.moments if order and not self.failures(order).any()}

    def read(self, elsewhere: set[str]) -> np.ndarray:
        if (failures := self.failures(self.best)).any():
            order = f" in the order {self.best!r}" * bool(self.best)
            raise self.cells.stray(int(np.argmax(failures)), f"dates{order}")
        first, *others = sorted(self.evidence & elsewhere or self.evidence) or [self.best]
        differs = {o: (self.moments[first] != self.moments[o]) & self.is_given for o in others}
        if rivals := [order for order in others if differs[order].any()]:
            raise self.cells.refusal(
                f"is ambiguous: {self.cells.quote(int(np.argmax(differs[rivals[0]])))}, and no "
                "date shows which part is the day",
                "Pass " + " or ".join(f'date_order="{order}"' for order in (first, *rivals)),
                *({"date_order": order} for order in (first, *rivals)),
            )
        return self.moments[first]


def _parts(dates: Strings) -> pd.DataFrame:
    """Each date's three figures and its time, and the order where its spelling shows one."""
    parts: pd.DataFrame = pa.table(pc.extract_regex(in_full(dates), f"^{DATE}$")).to_pandas()
    parts["order"] = ""
    for place, order in [("second", "dmy"), ("first", "mdy")]:
        if (is_word := parts[place].str.isalpha()).any():
            months = parts.loc[is_word, place].str.lower().map(_months())
            parts.loc[is_word, place], parts.loc[is_word, "order"] = months.astype("str"), order
    starts_with_year, last = parts["first"].str.len() == 4, parts["third"].str.len()
    parts.loc[starts_with_year, "order"] = "ymd"
    has_year = np.where(starts_with_year, last <= 2, last >= 2)
    return parts.assign(is_date=parts[["first", "second"]].notna().all(axis=1) & has_year)


def _orders(parts: pd.DataFrame) -> list[str]:
    unsure = parts[parts["order"] == ""]
    if unsure.empty:
        return [""]
    year_first = ["ymd"] * int((unsure["third"].str.len() == 2).all())
    is_dotted = unsure["mark"].str.startswith(".").all()  # a habit of day-first countries
    if is_dotted and (unsure["second"].astype(int) <= 12).all():
        return ["dmy", *year_first]
    return ["dmy", "mdy", *year_first]


def _may_be_year_first(parts: pd.DataFrame, moments: dict[str, np.ndarray]) -> bool:
    """24-03-01 always may. 24/03/01 is rarer, so the dates must lie much closer that way."""
    unsure = parts[parts["order"] == ""]
    if (unsure["mark"] == "-").all():
        return True
    own = moments["ymd"]
    is_date = ~np.isnat(own)
    others = (days for order, days in moments.items() if order != "ymd")
    rival = min(others, key=lambda days: np.isnat(days).sum())
    is_shared = is_date & ~np.isnat(rival)
    if 2 * is_shared.sum() <= is_date.sum():  # 98/03/01 is a date, but 45.11.10 is a code
        return bool((unsure["mark"] == "/").all())
    if len(unsure) > 2 and (unsure["third"] == "01").all() and unsure["first"].nunique() == 1:
        return True  # the first of each month, which lie no closer than the 24th of each in 2001
    if unsure["first"].isin(["01", "31"]).all() and (unsure["third"] != "01").all():
        return False  # the start or end of each year, and not a few days in 2001 or 2031
    return 2 * _distance(own[is_shared]) < _distance(rival[is_shared])


def _distance(moments: np.ndarray) -> float:
    """The days travelled from row to row. Days taken for years make long leaps."""
    return float(np.abs(np.diff(moments) / np.timedelta64(1, "D")).sum())


def _days(parts: pd.DataFrame, order: str) -> Any:
    days = np.full(len(parts), _NEVER)
    written = parts["first"] + " " + parts["second"] + " " + parts["third"]
    is_long = (parts["first"].str.len() == 4) | (parts["third"].str.len() == 4)
    groups = written.groupby([parts["order"].replace("", order), is_long])
    for (own, has_century), dates in groups:
        layout = " ".join(f"%{c}" for c in str(own).replace("y", "Y" if has_century else "y"))
        codes, distinct = pd.factorize(dates)
        days[dates.index] = pd.to_datetime(distinct, format=layout, errors="coerce").to_numpy()[
            codes
        ]
    return days


def _times(times: "pd.Series[str]") -> Any:
    """The time since midnight, in UTC if it has a zone."""
    codes, distinct = pd.factorize(times.str.replace("\u202f", " "))
    day, since = (
        pd.Timestamp("2000-01-01", tz="UTC"),
        np.full(len(distinct), np.timedelta64("NaT", "us")),
    )
    for layout in ("%Y-%m-%d %I:%M:%S %p", "mixed"):  # "mixed" is slow on a twelve-hour clock
        left = np.isnat(since)
        moments = pd.to_datetime(
            "2000-01-01 " + distinct[left], format=layout, errors="coerce", utc=True
        )
        since[left] = (moments - day).to_numpy()
    return since[codes]


@cache
def _months() -> dict[str, str]:
    from babel.dates import get_month_names

    return {"sept": "9", "mrz": "3"} | {
        name.lower().rstrip("."): str(number)
        for language in reversed(_LANGUAGES)
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=language).items()
    }
