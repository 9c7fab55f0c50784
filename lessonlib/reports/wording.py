"""What a report says, apart from how it is laid out."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from lessonlib.models.diagnosis import Diagnosis, InfluentialRow, Verdict
from lessonlib.models.diagnosis.collinearity import LARGE_VIF
from lessonlib.models.diagnosis.influence import LARGE_DISTANCE
from lessonlib.models.diagnosis.results import Stray
from lessonlib.models.diagnosis.rules import listed

Tone = Literal["good", "bad", "look", "unknown"]

MOST_COLUMNS = 8
PLAIN_NAMES = {"homoscedasticity": "equal variance"}
_TONES: dict[str, Tone] = {"violated": "bad", "no sign of trouble": "good"}
_HARMS = {
    "linearity": "The coefficients and the predictions are biased, and more data will not help.",
    "independence": "The standard errors, intervals and p-values are wrong, often badly.",
    "homoscedasticity": "The standard errors are wrong, and prediction intervals are too wide "
    "for some rows and too narrow for others. It does not bias the coefficients.",
    "normality": "Prediction intervals mislead, however many rows there are. The other "
    "intervals suffer only in a small sample.",
}
_USUAL_REMEDIES = {
    "linearity": "Take a log or a root, or add a square or an interaction.",
    "independence": "Use generalised least squares.",
    "homoscedasticity": "Take a log or a root of the target, or use weights or robust errors.",
    "normality": "Transform the target.",
}


class Section(NamedTuple):
    """`details` are labelled sentences, and `asides` are those that matter only if it fails."""

    title: str
    status: str
    tone: Tone
    summary: str
    details: tuple[tuple[str, str], ...] = ()
    asides: tuple[tuple[str, str], ...] = ()


def title(diagnosis: Diagnosis) -> str:
    rows = len(diagnosis.residuals.values)
    return f"Diagnosis of the {diagnosis.model} fit for {diagnosis.target}, from {rows:,} rows"


def headline(diagnosis: Diagnosis) -> str:
    def having(status: str) -> tuple[str, ...]:
        return tuple(
            PLAIN_NAMES.get(k, k) for k, v in diagnosis.verdicts.items() if v.status == status
        )

    failed, untested = having("violated"), having("too few to tell")
    if failed:
        is_first = failed[1:] and not diagnosis.strays
        order = f" Mend {failed[0]} first, and then check again." if is_first else ""
        sentences = [f"There is trouble with {listed(failed)}.{order}"]
    elif passed := having("no sign of trouble"):
        sentences = [f"There is no sign of trouble with {listed(passed)}."]
    else:
        sentences = []
    if untested:
        sentences.append(f"For {listed(untested)}, the rows are too few to tell.")
    if _has_a_dominant_row(diagnosis):
        sentences.append("At least one row has a large say in the fit.")
    if names := tuple(stray.column for stray in diagnosis.strays[:MOST_COLUMNS]):
        sentences.append(f"Check the far-off values in {listed(names)} before anything else.")
    if diagnosis.collinear:
        sentences.append("Some columns are collinear.")
    return " ".join(sentences) or "No assumption could be tested."


def sections(diagnosis: Diagnosis) -> list[Section]:
    verdicts = [_assumption(name, verdict) for name, verdict in diagnosis.verdicts.items()]
    return [*verdicts, _influence(diagnosis), *_strays(diagnosis), _collinearity(diagnosis)]


def row_label(row: InfluentialRow | Stray) -> str:
    label = row.label
    is_a_day = isinstance(label, pd.Timestamp) and label == label.normalize()
    return f"{label:%Y-%m-%d}" if is_a_day else str(label)


def _assumption(name: str, verdict: Verdict) -> Section:
    details, asides = [("Evidence", verdict.evidence)] if verdict.evidence else [], []
    advice = [
        ("What it harms", _HARMS[name]),
        ("What to try", verdict.remedy or _USUAL_REMEDIES[name]),
    ]
    if verdict.is_violated:
        details += advice
    elif verdict.status != "does not apply":
        asides = advice
    heading, tone = PLAIN_NAMES.get(name, name).capitalize(), _TONES.get(verdict.status, "unknown")
    return Section(heading, verdict.status, tone, verdict.summary, tuple(details), tuple(asides))


def _has_a_dominant_row(diagnosis: Diagnosis) -> bool:
    return any(row.cooks_distance > LARGE_DISTANCE for row in diagnosis.influential)


def _influence(diagnosis: Diagnosis) -> Section:
    heading, rows = "Influential rows", diagnosis.influential
    if diagnosis.residuals.cooks_distance is None:
        cause = "the fit is exact" if diagnosis.model == "linear" else "the fit needs its penalty"
        return Section(heading, "not judged", "unknown", f"There are no Cook's distances: {cause}.")
    if not rows:
        return Section(heading, "none", "good", "No row has a Cook's distance above 4/n.")
    details = tuple((f"Row {row_label(row)}", _say(row)) for row in rows)
    if not _has_a_dominant_row(diagnosis):
        summary = (
            f"No Cook's distance is above {LARGE_DISTANCE}. These are the largest; even in healthy "
            "data, about one row in twenty passes 4/n."
        )
        return Section(heading, "none takes charge", "good", summary, details)
    summary = f"A row with a Cook's distance above {LARGE_DISTANCE} moves the fit by itself."
    advice = "Look, do not delete. If such a row is no mistake, report the fit with and without it."
    return Section(heading, "worth a look", "look", summary, (*details, ("What to try", advice)))


def _strays(diagnosis: Diagnosis) -> list[Section]:
    details = [
        (
            stray.column,
            f"Row {row_label(stray)} is {stray.value}, where nine in ten lie from {stray.bulk}."
            + f" In all, {stray.rows:,} rows are far off." * (stray.rows > 1),
        )
        for stray in diagnosis.strays[:MOST_COLUMNS]
    ]
    summary = "A few such rows can steer the fit and the verdicts, and hide from Cook's distance."
    advice = (
        "Look for a slip, or a code that means missing, such as −999. If they are real, try a log."
    )
    shown = (*details, ("What to try", advice))
    return [Section("Far-off values", "worth a look", "look", summary, shown)] if details else []


def _say(row: InfluentialRow) -> str:
    if np.isinf(row.cooks_distance):
        return "leverage 1, so it sets its own prediction, and nothing can check it."
    return f"Cook's distance {_figure(row.cooks_distance)}, leverage {_figure(row.leverage)}."


def _figure(value: float) -> str:
    return np.format_float_positional(round(value, 12), 3, unique=False, fractional=False, trim="-")


def _collinearity(diagnosis: Diagnosis) -> Section:
    heading, vifs = "Collinear columns", diagnosis.collinear
    if not vifs:
        summary = f"No column has a variance inflation factor (VIF) above {LARGE_VIF}."
        return Section(heading, "none", "good", summary)
    shown = [f"{name} ({_vif(vif)})" for name, vif in vifs.items()][:MOST_COLUMNS]
    more = [f"{len(vifs) - len(shown):,} more"] if len(vifs) > len(shown) else []
    details = {
        "Evidence": f"The variance inflation factor (VIF) is above {LARGE_VIF} for "
        f"{listed((*shown, *more))}.",
        "What it harms": "Their coefficients are uncertain, and hard to tell apart. Predictions "
        "for rows like these are not harmed.",
        "What to try": "Drop some, combine them, or use ridge. A feature and its own square are "
        "often collinear: keep both, and subtract the mean before squaring.",
    }
    summary = "Some columns nearly follow from the others."
    return Section(heading, "worth a look", "look", summary, tuple(details.items()))


def _vif(vif: float) -> str:
    return "infinite" if np.isinf(vif) else "over a million" if vif > 1e6 else f"{vif:,.0f}"
