"""A change to an analysis in words: what it is, and what it does."""

import re
from collections.abc import Iterator, Mapping

import numpy as np

from lessonlib.data.formula import ALIAS
from lessonlib.formatting import format_list, format_number, format_value
from lessonlib.models.analysis import TableFit
from lessonlib.models.diagnosis.findings import THRESHOLDS
from lessonlib.models.diagnosis.nonlinearity import Nonlinearity
from lessonlib.models.holdout import HeldOut
from lessonlib.models.labels import OTHER_LABELS
from lessonlib.models.remedies import Trial
from lessonlib.reports.diagnosis.wording import PLAIN_NAMES, has_a_dominant_row
from lessonlib.reports.effects import format_estimate

_X = r"(?:center\()?(_\d+_)\)?"
_TERMS = {
    rf"I\({_X}\*\*2\)": r"the square of \1",
    rf"I\({_X}\*\*3\)": r"the cube of \1",
    r"log\((_\d+_)\)": r"the log of \1",
    r"sqrt\((_\d+_)\)": r"the square root of \1",
    r"cr\((_\d+_), df=(\d+)\)": r"a flexible curve of \1 (a spline of \2 terms)",
    r"C\((_\d+_)\)": r"a separate mean for each value of \1",
    r"(_\d+_):(_\d+_)": r"the interaction of \1 and \2",
}
_BEYOND_HERE = {
    "linearity": "No term or transform that was tried mends the shape. Until something does, "
    "expect the forecasts to be too high in some places and too low in others.",
    "independence": "Nothing here mends residuals that echo one another, so the intervals and "
    "p-values cannot be trusted. Look for a missing trend or season, or use a time-series model, "
    "such as GLSAR in statsmodels.",
    "homoscedasticity": "No weights or transform that was tried evens out the spread, so a "
    "prediction interval will be too wide for some cases and too narrow for others.",
    "normality": "No transform that was tried makes the noise normal without doing other harm, so "
    "a prediction interval is only rough.",
}


def describe_change(before: TableFit, after: TableFit) -> str:
    return " ".join(_changes(before, after)) or "Change nothing."


def _changes(before: TableFit, after: TableFit) -> Iterator[str]:
    old, new = before.settings, after.settings
    yield from _formula_changes(before, after)
    for name, codes in new.missing.items():
        if codes != old.missing.get(name):
            values = format_list([_as_text(code) for code in codes])
            yield (
                f"Treat {values} in {name} as missing." if codes else f"Keep every value of {name}."
            )
    if new.repeats != old.repeats:
        yield "Drop the repeated rows." if new.repeats == "drop" else "Keep the repeated rows."
    if new.positive != old.positive:
        classes = after.model.fit._observed.classes
        if after.rows.has_several_labels:
            yield "Model the probability of each label."
        elif classes and classes[0] == OTHER_LABELS:
            yield f"Read {new.formula.target} as labels, and model whether it is {classes[1]}."
        else:
            yield f"Model {f'whether it is {classes[1]}' if classes else 'it as an amount'}."
    if new.spread != old.spread:
        along = format_list([str(name) for name in new.spread])
        weigh = f"Weight each row by its spread, as estimated along {along}."
        yield weigh if along else "Drop the weights."
    if new.errors != old.errors:
        yield f"Use {new.errors} standard errors."
    if new.ridge != old.ridge:
        yield f"Fit with a penalty (ridge={new.ridge:g})." if new.ridge else "Drop the penalty."
    if new.groups != old.groups:
        cluster = f"Cluster the errors by {new.groups}, and hold out whole groups."
        yield "Stop clustering the errors." if new.groups is None else cluster
    if after.rows.ordered != before.rows.ordered:
        yield f"{'Take' if after.rows.ordered else 'Do not take'} the rows in time order."


def _formula_changes(before: TableFit, after: TableFit) -> Iterator[str]:
    old, new = before.formula, after.formula
    kinds = {
        result.formula.alias(name): encoding.kind
        for result in (before, after)
        for name, encoding in zip(result.formula.features, result.columns.encodings, strict=True)
    }

    def in_words(terms: list[str]) -> str:
        return format_list([new.with_names(_term_in_words(term, kinds)) for term in terms])

    if new.response != old.response and new.has_label_target:
        yield f"Read each value of {new.target} as a label."
    elif new.response != old.response:
        former = f"the labels of {old.target}" if old.has_label_target else in_words([old.response])
        yield f"Fit {in_words([new.response])} in place of {former}."
    added = [term for term in new.terms if term not in old.terms]
    removed = [term for term in old.terms if term not in new.terms]
    if added and removed:
        yield f"Use {in_words(added)} in place of {in_words(removed)}."
    elif added or removed:
        yield f"{'Add' if added else 'Remove'} {in_words(added or removed)}."
    if new.has_intercept != old.has_intercept:
        yield f"{'Add an' if new.has_intercept else 'Remove the'} intercept."


def _term_in_words(term: str, kinds: Mapping[str, str]) -> str:
    if step := re.fullmatch(r"I\((_\d+_) > (-?[\d.]+(?:e[-+]\d+)?)\)", term):
        return f"a step where {step[1]} passes {format_value(float(step[2]), kinds[step[1]])}"
    known = (
        match.expand(words) for form, words in _TERMS.items() if (match := re.fullmatch(form, term))
    )
    return next(known, term if ALIAS.fullmatch(term) else f"the term {term}")


def _as_text(value: object) -> str:
    return format_value(value, "number") if isinstance(value, int | float) else repr(value)


def describe_outcome(before: TableFit, after: TableFit) -> str:
    """Whatever the change alters, as before → after."""
    pair, fits = (before, after), (before.model.fit, after.model.fit)
    measures = {
        "Trouble with": [trouble(each) for each in pair],
        "Rows": [format_number(len(each.rows.complete)) for each in pair],
    }
    is_alike = len({(fit.terms, fit.target, type(fit), fit.theta.shape) for fit in fits}) == 1
    if is_alike and not any(fit.ridge for fit in fits):
        first = int(fits[0].has_intercept)
        with np.errstate(all="ignore"):
            moves = np.nan_to_num(np.abs(np.log(fits[1].stderr / fits[0].stderr)))
        moves[:first] = -1
        j = np.unravel_index(moves.astype(np.float32).argmax(), moves.shape)  # the most affected
        term = fits[0].terms[j[0]]
        if after.rows.has_several_labels:
            term += f" for {fits[1]._observed.classes[1 + j[1]]}"
        measures[f"Coefficient of {term}"] = [format_estimate(fit.theta[j]) for fit in fits]
        measures[f"Standard error of {term}"] = [format_estimate(fit.stderr[j]) for fit in fits]
    scores = [each.held_out for each in pair if isinstance(each.held_out, HeldOut)]
    if len(scores) == 2 and scores[0].baseline == scores[1].baseline:  # so the rows are the same
        label = "Held-out log loss" if after.rows.has_labels else "Held-out RMSE"
        measures[label] = [format_error(score) for score in scores]
    changes = [f"{name}: {old} → {new}." for name, (old, new) in measures.items() if old != new]
    troubles = measures["Trouble with"]
    remains = troubles[0] == troubles[1] and after.diagnosis.violations
    return " ".join([*changes, *([f"Trouble remains with {troubles[1]}."] if remains else [])])


def format_error(score: HeldOut) -> str:
    """An exact fit's is only rounding noise."""
    return format_estimate(score.error) if score.error > 1e-9 * score.baseline else "0"


def trouble(result: TableFit) -> str:
    if result.has_doubtful_rows:
        return "the rows"
    violations = result.diagnosis.violations
    names = [PLAIN_NAMES.get(name, name) for name in THRESHOLDS if name in violations]
    return format_list(names) or (
        "not judged" if result.rows.has_several_labels else "nothing found"
    )


def why_offered(trial: Trial) -> str:
    """Only where the diagnosis does not say so already."""
    if trial.fault == "groups":
        return (
            f"Rows with the same {trial.result.settings.groups} have similar residuals, so they "
            "are not independent, and the standard errors are too small. If it is really a cause, "
            "make it a feature instead."
        )
    if trial.fault == "score":
        return (
            "The classes are separated in the rows that a held-out score is fitted to, so only a "
            "penalised fit can be scored. It has no intervals or p-values."
        )
    if trial.result.settings.errors == "robust" and trial.fault == "homoscedasticity":
        return "Robust errors mend the coefficients' intervals, but not a prediction interval."
    return ""


def what_remains(result: TableFit, trials: list[Trial]) -> list[str]:
    """An account of the faults, once no change to the model is left to offer."""
    diagnosis = result.diagnosis
    if result.has_doubtful_rows:
        return [] if trials else ["Without the doubtful rows, the model cannot be fitted."]
    if result.rows.has_several_labels:
        return [
            "For several labels, no further terms are tried. To try one, such as I(x**2), put it "
            "in a formula, and set the two analyses side by side with ll.compare."
        ]
    if any(
        t.fault not in {"labels", "score"} and t.result.model.aic != result.model.aic
        for t in trials
    ):
        return []
    if not diagnosis.violations:
        return [] if trials else ["The diagnosis finds nothing to mend."]
    lines = [_BEYOND_HERE[name] for name in THRESHOLDS if name in diagnosis.violations]
    linearity = diagnosis.findings["linearity"]
    if isinstance(linearity, Nonlinearity) and linearity.rests_on_one_row:
        lines[0] = "The shape rests on one row, so no term is offered for it. Check that row."
    if diagnosis.pile_up:
        value = format_value(diagnosis.pile_up.value, "number")
        lines.insert(
            0, f"The pile-up of rows at {value}, which the diagnosis names, is the likely cause."
        )
    if diagnosis.outliers or has_a_dominant_row(diagnosis):
        lines.insert(0, "Check the rows that the diagnosis names, since they may be the cause.")
    offer = ["These do not mend it, but may still be worth taking:"] if trials else []
    return ["Nothing more here will mend this model.", *lines, *offer]
