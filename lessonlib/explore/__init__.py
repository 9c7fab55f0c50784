"""The explorers. Each runs with no arguments, and appears when it ends a notebook cell."""

from typing import TYPE_CHECKING, Any

from lessonlib.explore import parts as parts  # with the engine: what every explorer needs
from lessonlib.kernel import load

if TYPE_CHECKING:
    from lessonlib.explore.ads import forecast
    from lessonlib.explore.assumptions import broken_assumption
    from lessonlib.explore.beyond_the_line import bias_variance
    from lessonlib.explore.coefficients import bands, new_samples
    from lessonlib.explore.decisions import threshold
    from lessonlib.explore.descent_player import descent_steps
    from lessonlib.explore.game import residual_game
    from lessonlib.explore.gradient import gradient_arrow
    from lessonlib.explore.gradient_descent import learning_rate
    from lessonlib.explore.hypothesis import fit_by_hand, polynomial_degree
    from lessonlib.explore.influential_row import influence
    from lessonlib.explore.likelihood import line_likelihood, prior_width
    from lessonlib.explore.logistic import boundary, sigmoid
    from lessonlib.explore.mean_squared_error import outlier, squares
    from lessonlib.explore.more_features import double_descent
    from lessonlib.explore.multiclass import calibration, regions, softmax
    from lessonlib.explore.normal_equation import collinearity
    from lessonlib.explore.optimisers import optimiser_race
    from lessonlib.explore.penalty_paths import penalty_path
    from lessonlib.explore.penalty_shapes import diamond_and_disc
    from lessonlib.explore.r_squared import junk_features, noise_and_spread
    from lessonlib.explore.resampling import bootstrap, permutation, stand_in

__all__ = [
    "bands",
    "bias_variance",
    "bootstrap",
    "boundary",
    "broken_assumption",
    "calibration",
    "collinearity",
    "descent_steps",
    "diamond_and_disc",
    "double_descent",
    "fit_by_hand",
    "forecast",
    "gradient_arrow",
    "influence",
    "junk_features",
    "learning_rate",
    "line_likelihood",
    "new_samples",
    "noise_and_spread",
    "optimiser_race",
    "outlier",
    "penalty_path",
    "permutation",
    "polynomial_degree",
    "prior_width",
    "regions",
    "residual_game",
    "sigmoid",
    "softmax",
    "squares",
    "stand_in",
    "threshold",
]

_HOMES = {
    "bands": "coefficients",
    "bias_variance": "beyond_the_line",
    "bootstrap": "resampling",
    "boundary": "logistic",
    "broken_assumption": "assumptions",
    "calibration": "multiclass",
    "collinearity": "normal_equation",
    "descent_steps": "descent_player",
    "diamond_and_disc": "penalty_shapes",
    "double_descent": "more_features",
    "fit_by_hand": "hypothesis",
    "forecast": "ads",
    "gradient_arrow": "gradient",
    "influence": "influential_row",
    "junk_features": "r_squared",
    "learning_rate": "gradient_descent",
    "line_likelihood": "likelihood",
    "new_samples": "coefficients",
    "noise_and_spread": "r_squared",
    "optimiser_race": "optimisers",
    "outlier": "mean_squared_error",
    "penalty_path": "penalty_paths",
    "permutation": "resampling",
    "polynomial_degree": "hypothesis",
    "prior_width": "likelihood",
    "regions": "multiclass",
    "residual_game": "game",
    "sigmoid": "logistic",
    "softmax": "multiclass",
    "squares": "mean_squared_error",
    "stand_in": "resampling",
    "threshold": "decisions",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that one explorer does not wait for what the others import.
    if name in _HOMES:
        return getattr(load(f"explore.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
