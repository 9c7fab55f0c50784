"""The explorers. Each runs with no arguments, and appears when it ends a notebook cell."""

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
from lessonlib.explore.normal_equation import collinearity
from lessonlib.explore.optimisers import optimiser_race
from lessonlib.explore.penalty_paths import penalty_path
from lessonlib.explore.penalty_shapes import diamond_and_disc
from lessonlib.explore.r_squared import junk_features, noise_and_spread

__all__ = [
    "bands",
    "bias_variance",
    "boundary",
    "broken_assumption",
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
    "polynomial_degree",
    "prior_width",
    "residual_game",
    "sigmoid",
    "squares",
    "threshold",
]
