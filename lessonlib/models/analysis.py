"""From a table and its settings to a fit, a diagnosis, a held-out score and a case to forecast."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from lessonlib.data.derived import Recipe, origins
from lessonlib.data.encoding import Encoding
from lessonlib.data.formula import Formula
from lessonlib.data.inputs import Columns, as_row, read_like
from lessonlib.formatting import format_list, format_value
from lessonlib.maths import Array
from lessonlib.models.diagnosis import Diagnosis, examine
from lessonlib.models.diagnosis.findings import Tested, Untested
from lessonlib.models.diagnosis.odd_values import Code, find_codes
from lessonlib.models.errors import FitError, Separated
from lessonlib.models.holdout import HeldOut, hold_out
from lessonlib.models.model import Model, fit_model
from lessonlib.models.rows import Rows, choose_rows
from lessonlib.models.settings import Settings


@dataclass(frozen=True, eq=False, repr=False)
class TableFit:
    table: pd.DataFrame
    settings: Settings
    rows: Rows
    model: Model

    @classmethod
    def of(cls, table: pd.DataFrame, settings: Settings, rows: Rows | None = None) -> Self:
        rows = rows or choose_rows(table, settings)
        try:
            model = fit_model(settings, rows)
            if len(rows.complete) == len(model.fit.terms):
                raise ValueError(
                    f"{len(rows.complete)} rows fit as many parameters exactly, and test nothing."
                )
        except ValueError as error:
            raise _with_context(error, rows) from None
        return cls(table, settings, rows, model)

    def changed(self, **changes: Any) -> Self:
        settings = self.settings.changed(**changes)
        old, new = self.formula, settings.formula
        has_same_rows = changes.keys() <= {"formula", "spread", "errors", "ridge"} and (
            (old.target, {*old.features}, old.categories)
            == (new.target, {*new.features}, new.categories)
        )
        return self.of(self.table, settings, self.rows if has_same_rows else None)

    @property
    def formula(self) -> Formula:
        return self.settings.formula

    @property
    def columns(self) -> Columns:
        return self.model.fit._observed.features

    @property
    def held_out(self) -> HeldOut | str:
        """Where there is no score, it is the reason."""
        return self._score if isinstance(self._score, HeldOut) else str(self._score)

    @property
    def needs_penalty_for_a_score(self) -> bool:
        return isinstance(self._score, Separated)

    @cached_property
    def _score(self) -> HeldOut | ValueError:
        try:
            return hold_out(self.settings, self.rows)
        except ValueError as reason:
            return reason.with_traceback(None)

    @cached_property
    def codes(self) -> dict[Hashable, list[Code]]:
        """Values that may stand for "missing", in the columns that `missing=` has not settled."""
        found = {
            name: find_codes(column.to_numpy(float))
            for name, column in self.rows.complete.items()
            if column.dtype.kind in "iuf" and name not in self.settings.missing
        }
        return {name: codes for name, codes in found.items() if codes}

    @property
    def has_doubtful_rows(self) -> bool:
        return bool(self.codes or self.rows.repeats)

    @property
    def vouching(self) -> dict[str, Any]:
        """The changes by which a user says that the doubtful rows are real."""
        missing = {"missing": {**self.settings.missing, **dict.fromkeys(self.codes, ())}}
        return (missing if self.codes else {}) | ({"repeats": "keep"} if self.rows.repeats else {})

    @cached_property
    def diagnosis(self) -> Diagnosis:
        """Codes and repeats pass for almost any fault, so they must be settled first."""
        diagnosis = examine(self.model.fit, ordered=self.rows.ordered)
        settled = {str(name) for name in self.settings.missing}
        outliers = tuple(
            o for o in diagnosis.outliers if not o.is_code or o.feature.name not in settled
        )
        findings = diagnosis.findings
        if self.has_doubtful_rows:
            waiting = Untested("not judged", "doubtful rows")
            findings = {
                name: waiting
                if isinstance(found, Tested) or found.reason == "earlier fault"
                else found
                for name, found in findings.items()
            }
        return replace(diagnosis, findings=findings, outliers=outliers)

    def made_from(self, name: Hashable) -> list[Hashable]:
        """The features from which this one was made by hand, if it was."""
        features = self.formula.features
        places = origins(self.columns.recipes, features.index(name))
        return [features[j] for j in sorted(places) if features[j] != name]

    def case(self, given: Mapping[Hashable, Any]) -> dict[Hashable, Any]:
        """Each feature's value: the one given, or what follows from those, or a typical one."""
        case = {**self._typical, **given}
        inputs = read_like(as_row(case), self.columns.original).inputs.copy()
        for recipe in self.columns.recipes:
            j = recipe.column
            name = self.formula.features[j]
            with np.errstate(all="ignore"):
                value = float(recipe.make(inputs)[0])
            if name not in given and np.isfinite(value):
                value = _as_seen(value, self.columns.inputs[:, j], recipe)
                inputs[0, j], case[name] = value, self.columns.encodings[j].decode(value)
            elif name not in given or not (recipe.is_traced or recipe.agrees(inputs)):
                raise ValueError(self._why_not_made(recipe, value))
        return case

    @cached_property
    def _typical(self) -> dict[Hashable, Any]:
        columns = zip(
            self.formula.features, self.columns.encodings, self.columns.inputs.T, strict=True
        )
        return {
            name: self.rows.complete[name].iloc[[_typical_row(values, encoding)]].tolist()[0]
            for name, encoding, values in columns
        }

    def _why_not_made(self, recipe: Recipe, value: float) -> str:
        name = self.formula.features[recipe.column]
        parents = format_list([repr(parent) for parent in self.made_from(name)])
        if np.isfinite(value):
            shown = format_value(value, "number", 6)
            problem = (
                f"so in this case it would be {shown}. Leave it out, or give values that agree"
            )
        elif recipe.is_traced:
            problem = "but the data does not show what it would be in this case. Give its value too"
        else:
            problem = "and has no finite value in this case. Try another"
        return (
            f"In this table {name!r} follows from {parents}, {problem}, or let a formula make the "
            'term, as in formula="y ~ a * b + I(a**2) + log(b)".'
        )


def _as_seen(value: float, seen: Array, recipe: Recipe) -> float:
    """The data's own value if only rounding parts them, or its edge would seem an extrapolation."""
    nearest = float(seen[np.abs(seen - value).argmin()])
    return nearest if abs(nearest - value) <= recipe.tolerance and not recipe.is_traced else value


def _with_context(error: ValueError, rows: Rows) -> ValueError:
    if not rows.missing:
        return error
    lost = f"{rows.incomplete:,} of the {rows.total:,} rows were left out for missing values."
    if isinstance(error, FitError):
        return replace(error, cause=f"{lost} {error.cause}")
    return ValueError(f"{lost} {error}")


def _typical_row(values: Array, encoding: Encoding) -> int:
    """A row that has the middle value or, for a category, the commonest."""
    if encoding.levels:
        return int(np.argmax(values == np.bincount(values.astype(int)).argmax()))
    return int(np.argpartition(values, len(values) // 2)[len(values) // 2])
