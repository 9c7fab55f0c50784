"""Every sentence of a diagnosis: first those on each assumption, and then the report's sections."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from lessonlib.formatting import format_list, format_number, format_p, format_value
from lessonlib.models.diagnosis import Diagnosis
from lessonlib.models.diagnosis.autocorrelation import Autocorrelation
from lessonlib.models.diagnosis.collinearity import LARGE_VIF
from lessonlib.models.diagnosis.features import FITTED, Feature
from lessonlib.models.diagnosis.findings import THRESHOLDS, Reason, Status, Tested, Untested
from lessonlib.models.diagnosis.heteroscedasticity import Heteroscedasticity, Pattern
from lessonlib.models.diagnosis.influence import LARGE_DISTANCE, InfluentialRow, Outliers
from lessonlib.models.diagnosis.nonlinearity import Nonlinearity, Term, TermTest
from lessonlib.models.diagnosis.normality import Departure, NonNormality

Tone = Literal["good", "bad", "look", "unknown"]

MOST_COLUMNS = 8
PLAIN_NAMES = {"homoscedasticity": "equal variance"}


@dataclass(frozen=True)
class Assessment:
    """The finding on one assumption, in words. Only a violation has a `remedy`."""

    status: Status
    summary: str
    evidence: str = ""
    remedy: str = ""
    p_value: float | None = None
    size: float | None = None
    suspects: tuple[str, ...] = ()

    @property
    def is_violated(self) -> bool:
        return self.status == "violated"


class WordedOutliers(NamedTuple):
    """The furthest of `rows` far-off values in a column. `bulk` is the range of its middle 90%."""

    column: str
    label: Hashable
    value: str
    rows: int
    bulk: str


class Section(NamedTuple):
    """`details` are labelled sentences, and `asides` are those that matter only if it fails."""

    title: str
    status: str
    tone: Tone
    summary: str
    details: tuple[tuple[str, str], ...] = ()
    asides: tuple[tuple[str, str], ...] = ()


class _Phrases(NamedTuple):
    """`fault` names it where a later test allows for it. `for_labels` is for a logistic fit."""

    no_fault: str
    harm: str
    usual_remedy: str
    fault: str = ""
    for_labels: str = ""


_PHRASES = {
    "linearity": _Phrases(
        no_fault="The residuals show no clear curve.",
        fault="the missed shape",
        harm="The coefficients and the predictions are biased, and more data will not help.",
        usual_remedy="Take a log or a root, or add a square or an interaction.",
    ),
    "independence": _Phrases(
        no_fault="Each residual says little about the next.",
        fault="the echo",
        harm="The standard errors, intervals and p-values are wrong, often badly.",
        usual_remedy="Use generalised least squares.",
        for_labels="The rows must still be independent, but this test is not for labels. Ask how "
        "the data was collected.",
    ),
    "homoscedasticity": _Phrases(
        no_fault="The spread of the residuals shows no clear change.",
        fault="the unequal spread",
        harm="The standard errors are wrong, and prediction intervals are too wide for some rows "
        "and too narrow for others. It does not bias the coefficients.",
        usual_remedy="Take a log or a root of the target, or use weights or robust errors.",
        for_labels="A label's variance follows from its probability.",
    ),
    "normality": _Phrases(
        no_fault="The residuals are close enough to a bell curve.",
        harm="Prediction intervals mislead, however many rows there are. The other intervals "
        "suffer only in a small sample.",
        usual_remedy="Transform the target.",
        for_labels="A label has two values, so no bell curve is expected.",
    ),
}
_WHY_UNTESTED: dict[Reason, str] = {
    "too few rows": "There are too few rows to run the test.",
    "unordered": "If the rows are in time order, pass ordered=True. Rows from one school or one "
    "patient echo each other too, and no test here would see it, so ask how the data was "
    "collected.",
    "constant target": "The target never changes, so there is no noise to judge.",
    "exact fit": "The fit is exact, so there is no noise to judge.",
    "negligible noise": "The residuals are almost all curve. Mend that first.",
    "doubtful rows": "Codes and repeated rows can pass for any fault, so settle those first.",
    "several labels": "The fit assumes that its terms give the right shape to each label's log "
    "odds, but there is no test of that for several labels. In the plots, a run of points beyond "
    "their bars is a sign that they do not.",
    "equal residuals": "The residuals are all the same.",
    "needs penalty": "The test needs the fit without its penalty, and there is none: the classes "
    "are separated, or some columns are redundant.",
    "only groups": "The model already gives each group of rows its own mean, so there is no curve "
    "to miss.",
    "constant features": "No feature varies among the rows that have noise.",
}


def assessments(diagnosis: Diagnosis, has_remedies: bool = False) -> dict[str, Assessment]:
    """An analysis `has_remedies` of its own, which have been tried, in place of general advice."""
    results: dict[str, Assessment] = {}
    for name, finding in diagnosis.findings.items():
        faults = [key for key, each in results.items() if each.is_violated]
        earlier = format_list([_PHRASES[key].fault for key in faults])
        if isinstance(finding, Untested) and finding.reason == "earlier fault":
            why = f"The plots show a fault here, but it may be only the mark of {earlier}."
            first = PLAIN_NAMES.get(faults[0], faults[0])
            results[name] = Assessment(finding.status, f"{why} Mend {first} first.")
            continue
        if isinstance(finding, Untested):
            is_labels = finding.reason == "labels"
            why = _PHRASES[name].for_labels if is_labels else _WHY_UNTESTED[finding.reason]
            if name == "normality" and diagnosis.model == "softmax" and is_labels:
                why = "A label is not an amount, so no bell curve is expected."
            results[name] = Assessment(finding.status, why)
            continue
        summary, evidence, remedy = _describe(finding, diagnosis.model == "logistic")
        if finding.status != "violated":
            summary, remedy = _why_no_violation(name, finding), ""
        elif has_remedies:
            remedy = "See the remedies."
        elif diagnosis.pile_up and name != "independence":
            remedy = "Read the note above on the pile-up, which can cause this."
        if earlier:
            evidence += f" Unlike the plots, this allows for {earlier}."
        numbers = finding.p_value, finding.size, finding.suspects
        results[name] = Assessment(finding.status, summary, evidence, remedy, *numbers)
    return results


def _describe(finding: Tested, is_logistic: bool) -> tuple[str, str, str]:
    """The summary that a violation would have, the evidence, and the remedy."""
    match finding:
        case Nonlinearity():
            return _nonlinearity(finding, is_logistic)
        case Autocorrelation():
            return _autocorrelation(finding)
        case Heteroscedasticity():
            return _heteroscedasticity(finding)
        case NonNormality():
            return _non_normality(finding)
    raise TypeError(f"There is no wording for {type(finding).__name__}.")


def _why_no_violation(name: str, finding: Tested) -> str:
    alpha, min_size = THRESHOLDS[name]
    if finding.status == "too few to tell":
        return "With so few rows, even a plain fault could go unseen."
    if finding.p_value < alpha:
        return "With so many rows a slight departure shows, but it is too small to matter."
    if finding.p_value < 0.05 and (finding.size is None or finding.size >= min_size):
        needed = f"p < {format_number(alpha)}"
        return f"There is a hint, but among so many tests it takes {needed} to count."
    return _PHRASES[name].no_fault


def _rounded(value: float, decimals: int = 2) -> str:
    """Rounded first, or a figure that should be zero would show its rounding error."""
    return format_number(round(value, decimals))


def _value_of(feature: Feature, value: float, digits: int) -> str:
    return format_value(value, "date" if feature.is_date else "number", digits)


# Linearity


def _nonlinearity(finding: Nonlinearity, is_logistic: bool) -> tuple[str, str, str]:
    first = finding.tests[0]
    term, result = _term_name(first.term), _term_result(first)
    if finding.status == "violated":
        evidence = f"Adding {term} gives {result}."
    else:
        evidence = f"The likeliest missing shape is {term} ({result})."
    if finding.p_value < THRESHOLDS["linearity"].alpha and first.size <= 100:
        unit = "in log odds" if is_logistic else "times the noise's"
        evidence += f" The part that the model misses has an SD of {_rounded(first.size)} {unit}."
    remedy = f"{_term_remedy(first.term, is_logistic)} Then diagnose the new fit."
    if finding.rests_on_one_row:
        check = "First check the most influential row, below: without it, this shape goes away."
        remedy = f"{check} {remedy}"
    subject = "log odds" if is_logistic else "residuals"
    return _missing_terms([test.term for test in finding.tests], subject), evidence, remedy


def _term_name(term: Term) -> str:
    feature = term.features[0]
    match term.kind:
        case "intercept":
            return "an intercept"
        case "power":
            power = {2: "square", 3: "cube"}.get(term.order, f"{term.order}th power")
            return f"the {power} of {feature.name}"
        case "spline" | "fine spline":
            return f"a flexible curve of {feature.name}"
        case "step":
            return f"a step where {feature.name} passes {_value_of(feature, term.cut, 15)}"
        case "interaction":
            return f"the interaction of {format_list(term.names)}"


def _term_result(test: TermTest) -> str:
    name, value, _ = test.statistic
    parts = ["a perfect fit" if np.isinf(value) else f"{name} = {_rounded(value)}"]
    parts.append(format_p(test.p_value))
    allowances = ["for the faults in the noise"] if test.allows_for_noise else []
    if test.comparisons > 1 and test.p_value >= 0.0001:
        allowances.append("for the other shapes tried")
    if allowances:
        parts.append(f"allowing {format_list(allowances)}")
    return ", ".join(parts)


def _missing_terms(terms: list[Term], subject: str) -> str:
    curves = [term for term in terms if term.kind in {"power", "spline", "fine spline"}]
    curved = list(dict.fromkeys(term.names[0] for term in curves))
    sentences = [f"The {subject} curve along {format_list(curved)}."] if curved else []
    for term in terms:
        if term.kind == "interaction":
            sentences.append(f"The effect of {term.names[0]} changes with {term.names[1]}.")
        elif term.kind == "step":
            sentences.append(f"The {subject} take {_term_name(term)}.")
        elif term.kind == "intercept":
            sentences.append("The data does not pass through the origin, as the model must.")
    return " ".join(sentences)


def _term_remedy(term: Term, is_logistic: bool) -> str:
    feature = term.features[0]
    if term.kind == "intercept":
        return "Leave out intercept=False."
    if term.kind == "interaction":
        by_level = any(each.levels for each in term.features)
        columns = "a product column for each level" if by_level else "their product as a column"
        return f"Allow for {_term_name(term)}, by adding {columns}."
    if term.kind == "step":
        return "Ask what changes there, and add an indicator column for the rows beyond it."
    if term.kind == "fine spline":
        return f"Add a spline of {feature.name}, or a sine and a cosine if the pattern repeats."
    if feature.name == FITTED:
        other = "logarithms of skewed features" if is_logistic else "a log or root of the target"
        return f"Try {other}, or add squares and interactions of the features."
    added = f"powers or a spline of {feature.name}" if term.kind == "spline" else _term_name(term)
    can_log = feature.values.min() > 0 and not feature.is_date
    return f"Add {added} to the features{', or try its log or root' if can_log else ''}."


# Independence


def _autocorrelation(finding: Autocorrelation) -> tuple[str, str, str]:
    runs, swings = "come in runs: each echoes the one before", "swing from side to side"
    bias = f", where fitting alone would leave {_rounded(finding.bias)}" if finding.bias else ""
    return (
        f"The residuals {runs if finding.rho > 0 else swings}.",
        f"Durbin–Watson is {_rounded(finding.durbin_watson)}, where 2 means no echo, and "
        f"neighbours have a correlation of {_rounded(finding.correlation)}{bias} "
        f"({finding.test} test, {format_p(finding.p_value)}).",
        "Add columns for any trend or season. If the echo remains, use generalised least squares, "
        "such as GLSAR in statsmodels.",
    )


# Equal variance

_PATTERNS: dict[Pattern, str] = {
    "rising": "grows with",
    "falling": "shrinks with",
    "wide ends": "is widest at the extremes of",
    "wide middle": "is widest in the middle of",
    "by group": "differs with",
}


def _heteroscedasticity(finding: Heteroscedasticity) -> tuple[str, str, str]:
    summary = f"The spread of the residuals {_PATTERNS[finding.pattern]} {finding.feature}."
    if others := finding.suspects[1:]:
        summary += f" It also changes with {format_list(others)}."
    where = f"along {finding.feature} ({finding.test} test, {format_p(finding.p_value)})"
    if (ratio := finding.size) is None:
        evidence = f"The nearest thing to a funnel is {where}."
    else:
        times = "over 100" if ratio > 100 else f"about {_rounded(ratio, 2 if ratio < 1.5 else 1)}"
        evidence = f"The widest SD is {times} times the narrowest, {where}."
    remedy = (
        "If the spread grows with a positive target, fit its log or root. Or pass weights=, in "
        'proportion to 1 / variance. Or keep the line, and pass errors="robust".'
    )
    return summary, evidence, remedy


# Normality

_TRANSFORM = (
    "Transform the target: a log or a root shortens a long upper tail, and a square a lower."
)
_DEPARTURES: dict[Departure, tuple[str, str]] = {
    "right skew": ("are skewed, with a long upper tail", _TRANSFORM),
    "left skew": ("are skewed, with a long lower tail", _TRANSFORM),
    "heavy tails": (
        "have heavy tails: the largest misses are too large for a bell curve",
        "Check the rows with the largest residuals for mistakes. If they are real, try a "
        "transform of the target, or a fit that minimises the MAE.",
    ),
    "light tails": (
        "are flatter than a bell curve, or fall into clumps",
        "Look for a missing category, or for a target that is bounded or takes few values.",
    ),
}


def _non_normality(finding: NonNormality) -> tuple[str, str, str]:
    shape, remedy = _DEPARTURES[finding.departure]
    evidence = (
        f"Skewness is {_rounded(finding.skewness)} and excess kurtosis (the weight of the tails) "
        f"is {_rounded(finding.excess_kurtosis)}; a bell curve has 0 for both "
        f"({finding.test} test, {format_p(finding.p_value)})."
    )
    return f"The residuals {shape}.", evidence, remedy


# The report


def title(diagnosis: Diagnosis) -> str:
    rows = format_number(len(diagnosis.residuals.values))
    return f"Diagnosis of the {diagnosis.model} fit for {diagnosis.target}, from {rows} rows"


def headline(diagnosis: Diagnosis) -> str:
    def having(status: Status) -> list[str]:
        findings = diagnosis.findings.items()
        return [PLAIN_NAMES.get(name, name) for name, each in findings if each.status == status]

    sentences = []
    if failed := having("violated"):
        sentences.append(f"There is trouble with {format_list(failed)}.")
        if len(failed) > 1 and not diagnosis.outliers:
            sentences.append(f"Mend {failed[0]} first, and then check again.")
    elif passed := having("no sign of trouble"):
        sentences.append(f"There is no sign of trouble with {format_list(passed)}.")
    if untested := having("too few to tell"):
        sentences.append(f"For {format_list(untested)}, the rows are too few to tell.")
    if has_a_dominant_row(diagnosis):
        sentences.append("At least one row has a large say in the fit.")
    if names := [*dict.fromkeys(each.feature.name for each in diagnosis.outliers[:MOST_COLUMNS])]:
        sentences.insert(
            0, f"Check the far-off values in {format_list(names)} before anything else."
        )
    if diagnosis.collinear:
        sentences.append("Some columns are collinear.")
    return " ".join(sentences) or "No assumption could be tested."


def notes(diagnosis: Diagnosis) -> tuple[str, ...]:
    remarks = []
    if diagnosis.is_ridge and diagnosis.model == "softmax":
        remarks.append(
            "The penalty makes the fit cautious, so expect points below zero on the left of each "
            "plot, and above it on the right."
        )
    elif diagnosis.is_ridge:
        remarks.append(
            "Ridge tilts the residuals on purpose, so the tests use the fit without its penalty."
        )
    if diagnosis.residuals.is_weighted:
        remarks.append(
            "Each residual is multiplied by the root of its weight, which should even out the "
            "noise."
        )
    if diagnosis.pile_up and diagnosis.violations:
        remarks.append(describe_pile_up(diagnosis))
    return tuple(remarks)


def describe_pile_up(diagnosis: Diagnosis) -> str:
    assert diagnosis.pile_up
    (value, rows), total = diagnosis.pile_up, len(diagnosis.residuals.values)
    return (
        f"In {rows:,} of the {total:,} rows the target is exactly {format_value(value, 'number')}, "
        "and it never goes beyond. No transform can spread out such a pile-up. Model whether a "
        "row is at that limit with logistic regression, and then the amount for the other rows."
    )


def sections(diagnosis: Diagnosis, has_remedies: bool = False) -> list[Section]:
    verdicts = assessments(diagnosis, has_remedies)
    assumptions = [_assumption(name, each) for name, each in verdicts.items()]
    if has_remedies:
        assumptions = [section._replace(asides=()) for section in assumptions]
    outliers = [_outliers(diagnosis)] if diagnosis.outliers else []
    return [*outliers, *assumptions, _influence(diagnosis), _collinearity(diagnosis)]


def row_label(label: Hashable) -> str:
    is_a_day = isinstance(label, pd.Timestamp) and label == label.normalize()
    return f"{label:%Y-%m-%d}" if is_a_day else str(label)


def word_outliers(outliers: Outliers) -> WordedOutliers:
    feature, label, value, rows, (low, high), _ = outliers
    digits = 2 + int(np.log10(1 + max(abs(low), abs(high)) / (high - low)))  # to tell them apart
    bulk = f"{_value_of(feature, low, digits)} to {_value_of(feature, high, digits)}"
    return WordedOutliers(feature.name, label, _value_of(feature, value, 7), rows, bulk)


def _assumption(name: str, assessment: Assessment) -> Section:
    phrases, status = _PHRASES[name], assessment.status
    heading = PLAIN_NAMES.get(name, name).capitalize()
    evidence = (("Evidence", assessment.evidence),) if assessment.evidence else ()
    remedy = assessment.remedy or phrases.usual_remedy
    advice = ("What it harms", phrases.harm), ("What to try", remedy)
    if assessment.is_violated:
        return Section(heading, status, "bad", assessment.summary, evidence + advice)
    tone: Tone = "good" if status == "no sign of trouble" else "unknown"
    asides = () if status == "does not apply" else advice
    return Section(heading, status, tone, assessment.summary, evidence, asides)


def has_a_dominant_row(diagnosis: Diagnosis) -> bool:
    return any(row.cooks_distance > LARGE_DISTANCE for row in diagnosis.influential)


def _influence(diagnosis: Diagnosis) -> Section:
    heading, rows, large = "Influential rows", diagnosis.influential, format_number(LARGE_DISTANCE)
    if diagnosis.residuals.cooks_distance is None:
        cause = {
            "linear": "the fit is exact",
            "logistic": "the fit needs its penalty",
            "softmax": "they are not worked out for several labels",
        }[diagnosis.model]
        return Section(heading, "not judged", "unknown", f"There are no Cook's distances: {cause}.")
    if not rows:
        return Section(heading, "none", "good", "No row has a Cook's distance above 4/n.")
    word = diagnosis.row_word.capitalize()
    details = tuple((f"{word} {row_label(row.label)}", _influence_of(row)) for row in rows)
    if not has_a_dominant_row(diagnosis):
        summary = (
            f"No Cook's distance is above {large}. These are the largest; even in healthy data, "
            "about one row in twenty passes 4/n."
        )
        return Section(heading, "none takes charge", "good", summary, details)
    summary = f"A row with a Cook's distance above {large} moves the fit by itself."
    advice = "Look, do not delete. If such a row is no mistake, report the fit with and without it."
    return Section(heading, "worth a look", "look", summary, (*details, ("What to try", advice)))


def _influence_of(row: InfluentialRow) -> str:
    if np.isinf(row.cooks_distance):
        return "leverage 1, so it sets its own prediction, and nothing can check it."
    distance, leverage = _rounded(row.cooks_distance, 12), _rounded(row.leverage, 12)
    return f"Cook's distance {distance}, leverage {leverage}."


def _outliers(diagnosis: Diagnosis) -> Section:
    details = []
    for outliers in diagnosis.outliers[:MOST_COLUMNS]:
        column, label, value, rows, bulk = word_outliers(outliers)
        others, state = ("the others", value) if outliers.is_code else ("nine in ten", "far off")
        row = f"{diagnosis.row_word.capitalize()} {row_label(label)}"
        furthest = f"{row} is {value}, where {others} lie from {bulk}."
        count = f" In all, {format_number(rows)} rows are {state}." if rows > 1 else ""
        details.append((column, furthest + count))
    summary = "A few such rows can steer the fit and the verdicts, and hide from Cook's distance."
    advice = (
        "Look for a slip, or a code that means missing, such as −999. If they are real, try a log."
    )
    details.append(("What to try", advice))
    return Section("Far-off values", "worth a look", "look", summary, tuple(details))


def _collinearity(diagnosis: Diagnosis) -> Section:
    heading, vifs = "Collinear columns", diagnosis.collinear
    if not vifs:
        summary = f"No column has a variance inflation factor (VIF) above {LARGE_VIF}."
        return Section(heading, "none", "good", summary)
    shown = [f"{name} ({_vif(vif)})" for name, vif in vifs.items()][:MOST_COLUMNS]
    if len(vifs) > len(shown):
        shown.append(f"{format_number(len(vifs) - len(shown))} more")
    details = {
        "Evidence": f"The variance inflation factor (VIF) is above {LARGE_VIF} for "
        f"{format_list(shown)}.",
        "What it harms": "Their coefficients are uncertain, and hard to tell apart. Predictions "
        "for rows like these are not harmed.",
        "What to try": "If you need their separate effects, drop some, combine them, or use ridge.",
    }
    summary = "Some columns nearly follow from the others."
    return Section(heading, "worth a look", "look", summary, tuple(details.items()))


def _vif(vif: float) -> str:
    return "infinite" if np.isinf(vif) else "over a million" if vif > 1e6 else format_number(vif, 2)
