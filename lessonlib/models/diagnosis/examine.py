"""From a fit to its diagnosis: run the tests in an order that blames each fault only once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from lessonlib.data.encoding import row_word
from lessonlib.maths import Array
from lessonlib.models.diagnosis.autocorrelation import Autocorrelation, check_autocorrelation
from lessonlib.models.diagnosis.collinearity import collinear_features
from lessonlib.models.diagnosis.features import SAMPLE_ROWS, Feature, features_of, with_fitted
from lessonlib.models.diagnosis.findings import (
    MIN_DF_TO_TEST,
    THRESHOLDS,
    TOO_FEW_ROWS,
    Finding,
    Untested,
)
from lessonlib.models.diagnosis.heteroscedasticity import check_heteroscedasticity
from lessonlib.models.diagnosis.influence import (
    InfluentialRow,
    Outliers,
    cooks_distances,
    find_outliers,
    most_influential,
)
from lessonlib.models.diagnosis.nonlinearity import (
    check_nonlinearity,
    find_missing_terms,
    rests_on_one_row,
    retest,
    retest_by_likelihood,
)
from lessonlib.models.diagnosis.normality import check_normality
from lessonlib.models.diagnosis.odd_values import PileUp, find_pile_up
from lessonlib.models.diagnosis.regression import Regression
from lessonlib.models.linear import LinearFit
from lessonlib.models.logistic import LogisticFit
from lessonlib.models.newton import maximise_likelihood
from lessonlib.models.softmax import SoftmaxFit
from lessonlib.models.solver import EPSILON

# Noise this small beside a curve may be only the part of the curve that a spline missed.
NEGLIGIBLE_NOISE = 0.02
UNORDERED = Untested("not judged", "unordered")
NOT_FOR_LABELS = Untested("does not apply", "labels")

Kind = Literal["linear", "logistic", "softmax"]


@dataclass(frozen=True, eq=False)
class Residuals:
    """What the plots show. An exact or separated fit has no Cook's distances or leverage.

    Nor has a softmax fit, whose `values` and `fitted` have a column for each of its `labels`.
    """

    values: Array
    fitted: Array
    features: tuple[Feature, ...]
    cooks_distance: Array | None = None
    leverage: Array | None = None
    is_weighted: bool = False
    labels: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Diagnosis:
    """`findings` is keyed by assumption, and `collinear` gives each collinear feature's VIF."""

    model: Kind
    target: str
    ordered: bool
    is_ridge: bool
    findings: Mapping[str, Finding]
    influential: tuple[InfluentialRow, ...]
    outliers: tuple[Outliers, ...]
    collinear: Mapping[str, float]
    residuals: Residuals
    pile_up: PileUp | None
    row_word: str  # "row", or "line" if the labels are lines of a file

    @property
    def violations(self) -> set[str]:
        return {name for name, finding in self.findings.items() if finding.status == "violated"}


def examine(fit: LinearFit | LogisticFit | SoftmaxFit, *, ordered: bool = False) -> Diagnosis:
    if not isinstance(fit, LinearFit | LogisticFit | SoftmaxFit):
        raise TypeError(
            "diagnose needs the result of ll.fit_linear(X, y) or ll.fit_logistic(X, y), but it "
            f"was given an object of type {type(fit).__name__}."
        )
    if not isinstance(ordered, bool | np.bool_):
        raise TypeError("ordered must be True or False. Sort the rows by time before you fit.")
    columns, target = fit._observed.features, Feature(fit.target, fit._observed.y)
    if transform := fit._observed.transform:  # rounded, since the way back adds error
        y = transform.back(target.values)
        target = Feature(transform.target, y.round(11 - int(np.log10(np.abs(y).max()))))
    model: Kind
    if isinstance(fit, LinearFit):
        model, (findings, residuals) = "linear", _examine_linear(fit, ordered)
    elif isinstance(fit, LogisticFit):
        model, (findings, residuals) = "logistic", _examine_logistic(fit)
    else:
        model, (findings, residuals) = "softmax", _examine_softmax(fit)
        target = replace(target, levels=residuals.labels)
    return Diagnosis(
        model=model,
        target=fit.target,
        ordered=bool(ordered),
        is_ridge=fit.ridge > 0,
        findings=dict(zip(THRESHOLDS, findings, strict=True)),
        influential=tuple(most_influential(residuals.cooks_distance, residuals.leverage, columns)),
        outliers=tuple(find_outliers([*residuals.features, target], columns)),
        collinear=collinear_features(columns),
        residuals=residuals,
        pile_up=None if target.levels else find_pile_up(target.values),
        row_word=row_word(columns.rows),
    )


def _examine_linear(fit: LinearFit, ordered: bool) -> tuple[list[Finding], Residuals]:
    y, features = fit._observed.y, features_of(fit._observed.features)
    root_weights = fit._root_weights / np.sqrt(np.mean(fit._root_weights**2))
    model = Regression.of(fit, root_weights * fit.residuals, root_weights)
    is_weighted = fit._weights is not None
    if model.df_resid <= 0 or _is_exact(fit, model):
        exact = Untested("not judged", "exact fit" if np.ptp(y) else "constant target")
        untested = exact if model.df_resid > 0 else TOO_FEW_ROWS
        zeros = Residuals(np.zeros(len(y)), y, features, is_weighted=is_weighted)
        return [untested, *_noise_untested(untested, ordered)], zeros
    fitted = y - model.residuals / root_weights if fit.ridge else fit.fitted
    distances = cooks_distances(model)
    residuals = Residuals(model.residuals, fitted, features, distances, model.leverage, is_weighted)
    return _check_assumptions(model, with_fitted(features, fitted), ordered), residuals


def _is_exact(fit: LinearFit, model: Regression) -> bool:
    """Whether the residuals are no more than the rounding of the numbers that made them."""
    x, y = fit._observed.features.values, fit._observed.y
    largest = np.maximum(x.max(axis=0), -x.min(axis=0))
    rounding = EPSILON * (np.abs(y).max() + largest @ np.abs(fit.theta[fit.has_intercept :]))
    refitting = 1e-9 * fit.rmse if fit.ridge else 0  # undoing the penalty adds rounding of its own
    return bool(np.sqrt(np.mean(model.residuals**2)) <= 16 * rounding + refitting)


def _check_assumptions(
    model: Regression, features: tuple[Feature, ...], ordered: bool
) -> list[Finding]:
    """Linearity comes first, and the noise is judged with any missing terms added."""
    tests, mended = find_missing_terms(model, features, ordered=ordered)
    if mended.sum_of_squares < NEGLIGIBLE_NOISE**2 * model.sum_of_squares:
        noise = _noise_untested(Untested("not judged", "negligible noise"), ordered)
        return [check_nonlinearity(tests, model.df_resid), *noise]
    noise, sd, rho = _check_noise(mended, features, ordered)
    if mended is not model and (rho or sd is not None):
        # Faults in the noise can pass for a curve, so the curve must survive allowing for them.
        tests = retest(tests, model.gls(sd, rho))
        if not any(test.is_missing for test in tests):
            noise = _check_noise(model, features, ordered)[0]
    is_frail = bool(tests) and rests_on_one_row(tests[0], model)
    linearity = check_nonlinearity(tests, model.df_resid, rests_on_one_row=is_frail)
    return _without_contradiction([linearity, *noise], model, features)


def _without_contradiction(
    findings: list[Finding], model: Regression, features: tuple[Feature, ...]
) -> list[Finding]:
    """The plots do not allow for an earlier fault, so withhold any pass that they contradict."""
    as_plotted: list[Callable[[], Finding]] = [
        lambda: check_autocorrelation(model),
        lambda: check_heteroscedasticity(model, features)[0],
        lambda: check_normality(model),
    ]
    results = findings[:1]
    for finding, check in zip(findings[1:], as_plotted, strict=True):
        follows_a_fault = any(earlier.status == "violated" for earlier in results)
        is_pass = finding.status == "no sign of trouble"
        is_contradicted = follows_a_fault and is_pass and check().status == "violated"
        results.append(Untested("not judged", "earlier fault") if is_contradicted else finding)
    return results


def _check_noise(
    model: Regression, features: tuple[Feature, ...], ordered: bool
) -> tuple[list[Finding], Array | None, float]:
    """The last three findings, and the SDs and autocorrelation that their tests allowed for."""
    if model.df_resid < MIN_DF_TO_TEST:
        return _noise_untested(TOO_FEW_ROWS, ordered), None, 0
    independence = check_autocorrelation(model) if ordered else UNORDERED
    rho = 0.0
    if isinstance(independence, Autocorrelation) and independence.status == "violated":
        rho = independence.rho
    uncorrelated = model.gls(rho=rho)
    equal_variance, sd = check_heteroscedasticity(uncorrelated, features)
    normality = check_normality(uncorrelated if sd is None else model.gls(sd, rho))
    return [independence, equal_variance, normality], sd, rho


def _noise_untested(untested: Untested, ordered: bool) -> list[Finding]:
    return [untested if ordered else UNORDERED, untested, untested]


def _examine_logistic(fit: LogisticFit) -> tuple[list[Finding], Residuals]:
    """Near its best, a logistic fit is a weighted regression on Pearson's residuals."""
    fit = _without_penalty(fit)
    y, p, features = fit._observed.y, fit.fitted, features_of(fit._observed.features)
    noise = [NOT_FOR_LABELS] * 3
    if fit.ridge:
        return [Untested("not judged", "needs penalty"), *noise], Residuals(y - p, p, features)
    scores, signs = np.clip(fit._scores, -30, 30), 2 * y - 1
    # (y − p) / √(p(1 − p)) and its denominator, in forms that stay accurate in the tails.
    pearson, root_weights = signs * np.exp(-signs * scores / 2), 0.5 / np.cosh(scores / 2)
    model = Regression.of(fit, pearson, root_weights)
    # A few surprising labels would always seem to make a step or a wave, so those are not tried.
    tests = find_missing_terms(model, with_fitted(features, fit._scores), fine=False)[0]
    if len(y) <= SAMPLE_ROWS:  # with more, the first test is accurate, and refitting is slow
        tests = [retest_by_likelihood(t, model, y) if t.is_missing else t for t in tests]
    rarer = int(min(y.sum(), len(y) - y.sum()))  # the rarer class limits what can be learnt
    linearity = check_nonlinearity(tests, rarer - len(model.basis))
    # The linear formula divides by an estimate of the variance, which here is known to be 1.
    variance = pearson @ pearson / model.df_resid
    distances = cooks_distances(replace(model, residuals=pearson)) * variance
    return [linearity, *noise], Residuals(y - p, p, features, distances, model.leverage)


def _examine_softmax(fit: SoftmaxFit) -> tuple[list[Finding], Residuals]:
    features, labels = features_of(fit._observed.features), tuple(map(str, fit.classes))
    residuals = Residuals(fit._one_hot - fit.fitted, fit.fitted, features, labels=labels)
    return [Untested("not judged", "several labels"), *[NOT_FOR_LABELS] * 3], residuals


def _without_penalty(fit: LogisticFit) -> LogisticFit:
    """The same fit if it has no penalty, or cannot do without one."""
    if not fit.ridge:
        return fit
    try:
        solution = maximise_likelihood(fit._observed, fit.has_intercept, 0)
    except ValueError:
        return fit
    return LogisticFit(fit._observed, solution, 0)
