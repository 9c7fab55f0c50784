"""The explorers. Each runs with no arguments, and appears when it ends a notebook cell."""

from lessonlib.explore import parts as parts  # with the engine: what every explorer needs
lazy from lessonlib.explore.ads import forecast
lazy from lessonlib.explore.assumptions import broken_assumption
lazy from lessonlib.explore.beyond_the_line import bias_variance
lazy from lessonlib.explore.coefficients import bands, new_samples
lazy from lessonlib.explore.decisions import threshold
lazy from lessonlib.explore.descent_player import descent_steps
lazy from lessonlib.explore.game import residual_game
lazy from lessonlib.explore.gradient import gradient_arrow
lazy from lessonlib.explore.gradient_descent import learning_rate
lazy from lessonlib.explore.hypothesis import fit_by_hand, polynomial_degree
lazy from lessonlib.explore.influential_row import influence
lazy from lessonlib.explore.likelihood import line_likelihood, prior_width
lazy from lessonlib.explore.logistic import boundary, sigmoid
lazy from lessonlib.explore.mean_squared_error import outlier, squares
lazy from lessonlib.explore.more_features import double_descent
lazy from lessonlib.explore.multiclass import calibration, regions, softmax
lazy from lessonlib.explore.normal_equation import collinearity
lazy from lessonlib.explore.optimisers import optimiser_race
lazy from lessonlib.explore.penalty_paths import penalty_path
lazy from lessonlib.explore.penalty_shapes import diamond_and_disc
lazy from lessonlib.explore.r_squared import junk_features, noise_and_spread
lazy from lessonlib.explore.resampling import bootstrap, permutation, stand_in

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


def __dir__() -> list[str]:
    return __all__
