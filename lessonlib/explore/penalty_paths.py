"""Lesson 17's explorer of the ridge and lasso paths, beside their cross-validation curve."""

from collections.abc import Callable
from functools import cache

import numpy as np
lazy from sklearn.linear_model import lars_path

from lessonlib import data, maths, plots
from lessonlib.explore.parts import THIN, label
from lessonlib.formatting import format_fixed, format_list
from lessonlib.maths import Array
from lessonlib.maths.types import floats
from lessonlib.plots import style
from lessonlib.widgets import Dots, Explorer, Line, Marker, Scene, Slider, Switch, board

# The lesson's own training rows and grid, so that its cells and this picture agree.
SEED, PATIENTS = 17, 100
LAMS = np.geomspace(10_000, 1, 81).round(1)
NAMED_FEATURES = ["bmi", "s5", "s4", "bp", "sex"]
MOST_LISTED = 5


def penalty_path() -> Explorer:
    """Move λ along the lasso's or ridge's slopes on diabetes, and along their held-out error."""
    table, progression = data.diabetes()
    rows = np.random.default_rng(SEED).permutation(len(table))[:PATIENTS]
    names, features, y = table.columns, floats(table)[rows], floats(progression)[rows]

    @cache
    def errors_of(penalty: str) -> Array:
        def predict(kept: Array, targets: Array, new: Array) -> Array:
            scaled = (new - kept.mean(axis=0)) / kept.std(axis=0)
            slopes = _PATHS[penalty](maths.standardise(kept), targets)
            return np.asarray(targets.mean() + scaled @ slopes)

        return maths.cross_validate(predict, features, y)

    def choices(penalty: str) -> tuple[int, int]:
        errors = errors_of(penalty)
        return int(errors.mean(axis=0).argmin()), maths.one_standard_error(errors)

    def stage(penalty: str) -> Scene:
        slopes, errors = _PATHS[penalty](maths.standardise(features), y), errors_of(penalty)
        mean, standard_error = maths.mean_and_standard_error(errors)
        best, simplest = choices(penalty)
        paths, curve = board(height=370)
        view = {"xscale": "log", "xlim": (LAMS[-1] / 1.3, LAMS[0] * 1.3)}
        others = paths.plot(LAMS, slopes[~names.isin(NAMED_FEATURES)].T, color=style.PALE, lw=1.5)
        paths.axhline(0, **THIN)
        plots.curves(LAMS, {n: slopes[names.get_loc(n)] for n in NAMED_FEATURES}, ax=paths)
        others[0].set_label("other features")
        label(
            paths, f"The ten {penalty} slopes", "λ", "slope (score per SD)", ylim=(-20, 38), **view
        )
        plots.validation_curve(LAMS, errors, ax=curve)
        label(
            curve, "Their error on held-out folds", "λ", "MSE (score²)", ylim=(3000, 7100), **view
        )
        upright = Line(paths, "upright", **THIN)
        dots = Dots(paths, "slopes", color=style.INK, markersize=5)
        now = Marker(curve, "now", label="this λ")

        def move(lam: float) -> str:
            here = int(np.abs(LAMS - lam).argmin())
            upright.show(lam, paths.get_ylim())
            dots.show(lam, slopes[:, here])
            now.show(lam, mean[here])
            if here == best:
                verdict = "the lowest of all"
            elif here == simplest:
                verdict = "and no larger λ on the slider is within one standard error of the lowest"
            else:
                is_within = mean[here] <= mean[best] + standard_error[best]
                verdict = f"{'within' if is_within else 'more than'} one standard error "
                verdict += f"{'of' if is_within else 'above'} the lowest"
            return (
                f"At λ = {lam:,g}, {'the lasso' if penalty == 'lasso' else penalty} keeps "
                f"{_listed(list(names[slopes[:, here] != 0]), len(names))}. The cross-validated "
                f"MSE is {format_fixed(mean[here], 0)}, {verdict}."
            )

        return Scene(paths, move)

    return Explorer(
        stage,
        lam=Slider("λ", LAMS[::-1], 10, named=lambda penalty: LAMS[list(choices(penalty))]),
        penalty=Switch("penalty", {name: name for name in _PATHS}),
    )


def _lasso_path(Z: Array, y: Array) -> Array:
    """The path is straight between the corners that LARS finds, so this is exact."""
    alphas, _, corners = lars_path(Z, y - y.mean(), method="lasso")
    lams = 2 * len(y) * alphas  # scikit-learn divides the sum of squares by 2n
    corners[np.abs(corners) < 1e-9] = 0  # a slope that has just left can keep some rounding noise
    return np.array([np.interp(LAMS, lams[::-1], slope[::-1]) for slope in corners])


def _ridge_path(Z: Array, y: Array) -> Array:
    X = maths.design_matrix(Z)
    return np.column_stack([maths.ridge(X, y, lam)[1:] for lam in LAMS])


# Each takes standardised features, and gives a column of slopes for each λ.
_PATHS: dict[str, Callable[[Array, Array], Array]] = {"lasso": _lasso_path, "ridge": _ridge_path}


def _listed(kept: list[str], total: int) -> str:
    if len(kept) == total:
        return f"all {total} features"
    if len(kept) > MOST_LISTED:
        return f"{len(kept)} of the {total} features"
    return f"only {format_list(kept)}" if kept else "no feature, and predicts the mean"
