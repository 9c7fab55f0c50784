"""The comparison that `compare` returns."""

from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd

from lessonlib.formatting import format_list, format_number
from lessonlib.models.analysis import TableFit
from lessonlib.models.comparison import NestedTest, SideBySide, set_side_by_side
from lessonlib.reports.analysis import Analysis
from lessonlib.reports.effects import describe_test, format_estimate
from lessonlib.reports.parts import Item, part_as_html, part_as_text
from lessonlib.reports.remedies import trouble
lazy from lessonlib.plots.picture import Bundle

_TITLE = "The models, side by side"


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(SideBySide):
    """The models are called A, B and so on, in the order given."""

    @property
    def table(self) -> pd.DataFrame:
        """One row for each model. `error` is cross-validated, in the target's own units.

        A penalised fit has no AIC.
        """
        errors = np.nan if isinstance(self.scores, str) else self.scores.errors
        return pd.DataFrame(
            {
                "formula": [str(result.formula) for result in self.results],
                "parameters": [result.model.parameters for result in self.results],
                "error": errors,
                "AIC": [np.nan if r.settings.ridge else r.model.aic for r in self.results],
            },
            index=list(ascii_uppercase[: len(self.results)]),
        )

    def __repr__(self) -> str:
        return part_as_text(_TITLE, self._items())

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        return {"text/html": part_as_html(_TITLE, self._items()), "text/plain": repr(self)}, {}

    def _items(self) -> list[Item]:
        table, rows = self.table, self.results[0].rows
        shown = table[["parameters"]].copy()
        if not isinstance(self.scores, str):
            shown["log loss" if rows.has_labels else "RMSE"] = table["error"].map(format_estimate)
        if table["AIC"].notna().all():
            shown["AIC above best"] = [
                format_number(round(gap, 1), 4) for gap in table["AIC"] - table["AIC"].min()
            ]
        shown["trouble with"] = [trouble(result) for result in self.results]
        fitted = f"Each was fitted to the same {len(rows.complete):,} rows."
        if self.left_out:
            fitted += f" That leaves out {self.left_out:,} which only some of them could use."
        tests = [self._test_in_words(nested) for nested in self.tests]
        if table["AIC"].isna().any():
            tests.append("A penalised fit has no AIC or test, so go by the scores.")
        return [
            *(
                f"{letter}: {_model(result)}"
                for letter, result in zip(table.index, self.results, strict=True)
            ),
            shown,
            fitted,
            *self._scores_in_words(),
            *(tests or ["No model is another with terms added, so there is no test between them."]),
            "⚠ Choosing the best of several flatters its score. Only new rows can test it cleanly.",
        ]

    def _scores_in_words(self) -> list[str]:
        if isinstance(scores := self.scores, str):
            return [f"They could not be cross-validated. {scores}"]
        is_ordered = any(result.rows.ordered for result in self.results)
        how = "each predicted from earlier rows" if is_ordered else "in the same five folds"
        lines = [
            f"The scores are for {scores.tested:,} held-out rows, {how}. With no features, the "
            f"score is {format_estimate(scores.baseline)}."
        ]
        for letter, error, margin in [*zip(ascii_uppercase, *scores[:2], strict=False)][1:]:
            gap = error - scores.errors[0]
            if abs(gap) <= 1e-9 * error:
                lines.append(f"{letter} scores the same as A.")
                continue
            doubt = ", so that may be luck" if abs(gap) <= margin else ""
            lines.append(
                f"{letter} scores {'better' if gap < 0 else 'worse'} than A by "
                f"{format_number(abs(gap))}, give or take {format_number(margin, 2)}{doubt}."
            )
        return lines

    def _test_in_words(self, nested: NestedTest) -> str:
        smaller, larger, test = (
            ascii_uppercase[nested.smaller],
            ascii_uppercase[nested.larger],
            nested.test,
        )
        is_wald = any(self.results[place].model.fit._sandwich for place in nested[:2])
        name = "Wald" if is_wald else "F" if test.name == "F" else "likelihood-ratio"
        part = "coefficient" if self.results[0].rows.has_several_labels else "term"
        added = f"{larger} is {smaller} with {test.df} more {part}{'s' if test.df > 1 else ''}"
        verdict = "more than chance would" if test.p_value < 0.05 else "no more than chance might"
        if np.isnan(test.p_value):
            return f"{added}, which cannot be tested."
        return f"{added}. By the {name} test, that gains {verdict} ({describe_test(test)})."


def _model(result: TableFit) -> str:
    settings = result.settings
    extras = (
        [f"weighted along {format_list([*map(str, settings.spread)])}"] if settings.spread else []
    )
    if settings.ridge:
        extras.append(f"with ridge={settings.ridge:g}")
    elif settings.groups is not None:
        extras.append(f"clustered by {settings.groups}")
    elif settings.errors == "robust":
        extras.append("with robust errors")
    return ", ".join([str(settings.formula), *extras])


def compare(*analyses: Analysis) -> Comparison:
    """Set analyses of one target side by side, on the same rows and folds.

    Where one model is another with terms added, the F or likelihood-ratio test is given too.
    """
    if not all(isinstance(each, Analysis) for each in analyses):
        raise TypeError("Give the results of ll.analyse, one by one: ll.compare(first, second).")
    if not 2 <= len(analyses) <= len(ascii_uppercase):
        raise ValueError(f"Give from 2 to {len(ascii_uppercase)} analyses, not {len(analyses)}.")
    return Comparison(**vars(set_side_by_side([each._result for each in analyses])))
