"""The formulas as the lessons teach them: arrays in, arrays out.

Here X is the design matrix, whose first column is all ones, and θ has the intercept first.
"""

from lessonlib.maths.bowl import Bowl, has_arrived, spread
from lessonlib.maths.descent import (
    Rule,
    adam,
    batches,
    descend,
    momentum,
    numerical_gradient,
    plain,
)
from lessonlib.maths.linear import (
    design_matrix,
    gradient,
    hessian,
    least_absolute,
    least_squares,
    loss,
    normal_equation,
    powers,
    predict,
    ridge,
)
from lessonlib.maths.logistic import log_loss, log_loss_of_scores, logistic_gradient, sigmoid
from lessonlib.maths.metrics import adjusted_r_squared, mae, mape, mse, r_squared, residuals, rmse
from lessonlib.maths.residual_checks import (
    cooks_distance,
    durbin_watson,
    normal_quantiles,
    qq_points,
)
from lessonlib.maths.scaling import standardise, unstandardise
from lessonlib.maths.selection import (
    aic,
    bic,
    cross_validate,
    f_statistic,
    forward_selection,
    max_log_likelihood,
    mean_and_standard_error,
    one_standard_error,
)
from lessonlib.maths.types import Array

__all__ = [
    "Array",
    "Bowl",
    "Rule",
    "adam",
    "adjusted_r_squared",
    "aic",
    "batches",
    "bic",
    "cooks_distance",
    "cross_validate",
    "descend",
    "design_matrix",
    "durbin_watson",
    "f_statistic",
    "forward_selection",
    "gradient",
    "has_arrived",
    "hessian",
    "least_absolute",
    "least_squares",
    "log_loss",
    "log_loss_of_scores",
    "logistic_gradient",
    "loss",
    "mae",
    "mape",
    "max_log_likelihood",
    "mean_and_standard_error",
    "momentum",
    "mse",
    "normal_equation",
    "normal_quantiles",
    "numerical_gradient",
    "one_standard_error",
    "plain",
    "powers",
    "predict",
    "qq_points",
    "r_squared",
    "residuals",
    "ridge",
    "rmse",
    "sigmoid",
    "spread",
    "standardise",
    "unstandardise",
]
