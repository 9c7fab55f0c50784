"""Turn a column's cells into numbers, dates, truth values or text."""

import re
from collections.abc import Callable
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from lessonlib.data.tables import spellings as sp
from lessonlib.data.tables.cells import Grid
from lessonlib.data.tables.source import Choice, UnclearFile

_CODES = re.compile(r"(?m)^(0\d+(\.\d{4})?|\+\d{10,})$|\A[^.,]*^-?\d{16,}$[^.,]*\Z")
_TRUTHS = {"true": True, "wahr": True, "vrai": True, "false": False, "falsch": False, "faux": False}


class Column:
    """Each distinct cell is read once: row i holds `cells[codes[i]]`."""

    def __init__(self, grid: Grid, name: str, written: Any, rows: Any, missing: set[str]) -> None:
        self.grid, self.name, self.lines = grid, name, grid.lines[rows]
        self.codes, cells = pd.factorize(written)
        # An accent may be a character of its own, as on a Mac, and must not make a new category.
        joined = normalize("NFC", "\0".join(map(str.strip, cells)).replace("\r\n", "\n"))
        self.cells: Any = pd.Index(joined.split("\0"), dtype=object)
        self.is_missing = self.cells.isin({"", *missing})

    def where(self, test: Callable[[str], Any]) -> Any:
        """Which cells are not missing, and have a shape that passes the test."""
        return np.array([*map(bool, map(test, self.shapes))])[self.shape_of] & ~self.is_missing

    def note(self, remark: str) -> None:
        self.grid.notes.append(f"Column {self.name!r} {remark}.")

    def quote(self, is_cell: np.ndarray) -> str:
        row = np.argmax(is_cell[self.codes])
        return f"line {self.lines[row]} is {self.cells[self.codes[row]][:80]!r}"

    def question(self, problem: str, *choices: Choice) -> UnclearFile:
        as_text = {"text": [self.name]}, "to keep the column as text"
        return UnclearFile(f"Column {self.name!r} {problem}", *choices, as_text)

    def require(self, is_right: np.ndarray, kind: str) -> None:
        if (is_stray := ~is_right & ~self.is_missing).any():
            cell, lines = self.cells[is_stray][0], self.lines[self.codes == is_stray.argmax()]
            choices: list[Choice] = [({"missing": [cell]}, "to count it as missing")]
            choices.insert(cell != self.name, ({"skip": lines.tolist()}, "to leave out its row"))
            line, header, first = int(lines[0]), self.grid.header, self.grid.row(self.grid.rows[0])
            if header and line == self.lines[0] and not any(map(sp.is_value, first)):
                choices += [({"header": n}, "for names") for n in ([*header, line], line)]
            raise self.question(f"holds {kind}, but {self.quote(is_stray)}", *choices)

    def read(self, decimal: str | None, date_order: str | None, first_year: int | None) -> Any:
        if len(self.cells) > 100 and not any(map(sp.is_value, {*sp.shapes(self.cells[:100])})):
            return self.words()
        self.shape_of, self.shapes = pd.factorize(np.array(sp.shapes(self.cells), object))
        self.is_number, self.is_date = self.where(sp.decimal_marks), self.where(sp.split_date)
        is_blank, counts = self.cells.isin(sp.NO_NUMBER) | self.is_missing, np.bincount(self.codes)
        is_word = ~(is_value := self.is_number | self.is_date) & ~is_blank
        words, values = counts[is_word], counts[is_value]  # how often each different one occurs
        # One or two words among values are slips, but several different ones are codes.
        is_wordy = len(words) > len(values) or (len(words) > 2 and 10 * words.sum() > values.sum())
        shapes = self.shapes[pd.unique(self.shape_of[self.is_number])]
        if is_wordy or not len(values) or _CODES.search("\n".join(shapes)):  # 007 is a code
            return self.words()
        self.is_missing |= is_blank
        if counts[self.is_number].sum() >= counts[self.is_date].sum():
            return self.numbers(shapes, decimal)
        return _read_dates(self, date_order, first_year)

    def numbers(self, shapes: np.ndarray, given: str | None) -> np.ndarray:
        self.require(self.is_number, "numbers")
        unit, *others = sorted(set(sp.UNIT.findall(" ".join(shapes)))) or [""]
        has_unit = self.where(lambda shape: unit in [*sp.UNIT.findall(shape), ""])
        # Zero needs no unit, and accountants put the currency on the first figure alone.
        is_other = ~has_unit & self.where(lambda shape: others or "9" in shape)
        if is_other.any() and (others or unit == "%" or is_other.argmax() < has_unit.argmax()):
            raise self.question(f"mixes units: {self.quote(has_unit)} and {self.quote(is_other)}")
        if unit == "%":
            self.note("was in per cent, so 12% is 0.12")
        if not (marks := set(".,").intersection(*map(sp.decimal_marks, shapes))):
            found = (self.quote(self.where(re.compile(rf"\d[{m}]\d").search)) for m in ".,")
            raise self.question(f"mixes decimal points and commas: {' and '.join(found)}")
        mark = given if given in marks else max(marks)
        if len(marks) > 1 and not given and (written := re.search(r"\d([.,])\d", " ".join(shapes))):
            mark = self._settle(written[1], self.grid.mark, unit)
        values = sp.to_numbers(self.cells.where(self.is_number, "0"), mark, unit)
        values[self.is_missing | np.isin(values, self.grid.missing)] = np.nan
        has_decimals = unit == "%" or any(re.search(rf"[{mark}]\d|\d[eE]", s) for s in shapes)
        is_whole = not has_decimals and (abs(values) < 2**53).all()
        return np.asarray(values[self.codes], np.int64 if is_whole else float)

    def _settle(self, written: str, elsewhere: str, unit: str) -> str:
        """The decimal mark of a column such as 1.234, in which `written` may part the thousands."""
        found, other = self.quote(self.where(lambda s: written in s)), ".,".replace(written, "")
        is_money = sp.MONEY.search(f"{unit} {self.name}")  # which seldom has three decimals
        if (self.grid.separator, written) == (",", ".") and elsewhere != "," and not is_money:
            return written  # whoever separates cells with commas has decimal points
        is_odd = is_money if elsewhere == written else re.match("(?i)lat|lon|lng", self.name)
        if elsewhere and not is_odd:
            self.note(f"takes its decimal mark {elsewhere!r} from another column: {found}")
            return elsewhere
        choices = [({"decimal": written}, "for decimals"), ({"decimal": other}, "for thousands")]
        is_whole = is_money or self.grid.separator == ","
        raise self.question(f"is ambiguous: {found}", *choices[:: -1 if is_whole else 1])

    def words(self) -> Any:
        has_plus = any(re.fullmatch(r"\++", cell) for cell in self.cells[:100])  # so - is a result
        self.is_missing |= self.cells.isin(sp.NO_VALUE - ({"-"} if has_plus else set()))
        some = set(self.cells[~self.is_missing][:100])
        if not some or not {word.lower() for word in some} <= set(_TRUTHS):
            return self.text()
        truths = pd.array([_TRUTHS.get(cell.lower()) for cell in self.cells], "boolean")[self.codes]
        return truths if self.is_missing.any() else truths.to_numpy(bool)

    def text(self) -> Any:
        return pd.array(np.where(self.is_missing, np.nan, self.cells), "str").take(self.codes)


def _read_dates(column: Column, given: str | None, first_year: int | None) -> Any:
    parts = [*map(sp.split_date, cells := column.cells[column.is_date])]
    unsure = [p for p in parts if p[0].isdigit() and p[1].isdigit() and len(p[0]) < 4]
    orders, days = [given or "dmy"], {}
    if unsure and not given:  # dots are a habit of countries that put the day first
        orders += [] if "." in cells[0][:3] and all(int(p[1]) < 13 for p in unsure) else ["mdy"]
        orders += ["ymd"] if all(len(p[2]) == 2 for p in unsure) else []
    # Times in one zone, and bare days, stay as written. Times in several can be compared in UTC.
    zones = {p[6] for p in parts}
    in_utc = len(zones) > 1 and any((p[3] + p[4]).strip("0:.") for p in parts)
    for order in orders:
        texts = [_to_iso(p, order, first_year or 1930, in_utc) for p in parts]
        days[order] = pd.to_datetime(texts, "coerce", format="ISO8601", utc=True).to_numpy("M8[us]")
    best = min(orders, key=lambda order: (order == "ymd", np.isnat(days[order]).sum()))
    if not given and _are_labels(column.name, cells, np.isnat(days[best]).mean()):
        return column.words()
    dates = np.full(len(column.cells), np.datetime64("NaT", "us"))
    dates[column.is_date] = days[best]
    column.require(~np.isnat(dates), "dates")
    fits = [o for o in orders if not np.isnat(days[o]).any() and (days[o] != days[best]).any()]
    # To be year first, which is rare, dates must lie much closer that way, or each start a month.
    paths = {order: abs(np.diff(days[order])).sum() for order in [best, *fits]}
    is_monthly = all(p[2] == "01" for p in unsure)
    if rivals := [o for o in fits if o != "ymd" or is_monthly or 2 * paths[o] < paths[best]]:
        choices = [({"date_order": o}, "") for o in sorted([best, *rivals], key=paths.__getitem__)]
        raise column.question(f"is ambiguous: {column.quote(column.is_date)}", *choices)
    # Spreadsheets put the years 30 to 68 in the 1900s, and most other programs in the 2000s.
    is_early = (dates < np.datetime64("1969")) & ~column.where(re.compile(r"[^:]*\d{4}").match)
    if is_early.any() and not first_year:
        spans = [({"first_year": y}, f"for {y} to {y + 99}") for y in (1930, 1969, 1920)]
        raise column.question(f"has years with no century: {column.quote(is_early)}", *spans)
    if any(zones):
        column.require(column.where(lambda s: any(sp.split_date(s)[6:])), "times with time zones")
        column.note("is in UTC" if in_utc else "is in local time, without its time zone")
    return dates[column.codes]


def _to_iso(parts: tuple[str, ...], order: str, first_year: int, in_utc: bool) -> str:
    a, b, _, hour, rest, half, zone = parts
    order = "mdy" if a.isalpha() else "ymd" if len(a) == 4 else "dmy" if b.isalpha() else order
    year, month, day = (parts[order.index(part)] for part in "ymd")
    year = str(first_year + (int(year) - first_year) % 100) if len(year) == 2 else year
    hour = str(int(hour) % 12 + (12 if half.lower() == "pm" else 0)) if half else hour
    time = f"{hour:0>2}{rest}{zone.lstrip('UTCGM') if in_utc else ''}"
    return f"{year}-{sp.MONTH.get(month.lower(), month):0>2}-{day:0>2} {time}"


def _are_labels(heading: str, cells: np.ndarray, share_failed: float) -> bool:
    """Codes such as 20-45-77, versions such as 1.2.10, seasons such as 2010-11, and weeks."""
    if not all(map(sp.YEAR_AND_MONTH.fullmatch, cells)):
        return share_failed > 0.5 or all(re.fullmatch(r"\d\.\d+\.\d\d?", cell) for cell in cells)
    is_seasons = all(c[:4].isdigit() and c[5:] == str(int(c[:4]) + 1)[2:] for c in cells)
    is_codes = share_failed or not all(1600 < int(sp.split_date(cell)[0]) < 2200 for cell in cells)
    return bool(is_seasons or is_codes or re.search(r"(?i)week|woche|\bkw\b", heading))
