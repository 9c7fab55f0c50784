"""The drills of lesson 15: function exercises, with numbers small enough to work by hand."""

import numpy as np
from numpy.random import Generator

from lessonlib import maths
from lessonlib.checking import Recipe
from lessonlib.checking.calls import Arguments
from lessonlib.exercises.logistic import labels
from lessonlib.exercises.probes import distinct


def _whole(rng: Generator, *ranges: tuple[int, int]) -> Arguments:
    return tuple(int(rng.integers(low, high + 1)) for low, high in ranges)


def _three_points(rng: Generator) -> Arguments:
    return maths.design_matrix(np.sort(distinct(rng, 3, 1, 6))), np.sort(distinct(rng, 3, 1, 15))


def _predictions(rng: Generator) -> Arguments:
    y = distinct(rng, 4, 5, 20)
    return y, y + distinct(rng, 4, -4, 4)


def _residuals_of_a_line(rng: Generator) -> Arguments:
    first, gap, bend, twist = _whole(rng, (1, 9), (1, 4), (1, 4), (-1, 1))
    # Both patterns are orthogonal to the ones and to an evenly spaced x.
    r = bend * np.array([1.0, -1, -1, 1]) + twist * np.array([1.0, -3, 3, -1])
    return first + gap * np.arange(4.0), r


_SCORE = "The targets are {y} and the predictions are {y_hat}."

RECIPES = [
    Recipe(
        "predict",
        "The rows of X are {X}, and θ = {theta}. What are the three predictions?",
        lambda rng: (_three_points(rng)[0], distinct(rng, 2, -4, 9)),
        revisits=["price-by-hand", "indicator-prediction", "ads-forecast"],
    ),
    Recipe(
        "mse",
        f"{_SCORE} What is the MSE?",
        _predictions,
        revisits=["mse-by-hand", "rival-line", "ads-rmse"],
    ),
    Recipe(
        "gradient",
        "The rows of X are {X}, y = {y} and θ = {theta}. What is ∇J?",
        lambda rng: (*_three_points(rng), distinct(rng, 2, 1, 4)),
        revisits=["gradient-by-hand", "gradient-ratio", "unit-change"],
    ),
    Recipe(
        "descent",
        "The rows of X are {X}, and y = {y}. From zeros, with α = {alpha}, where is θ after "
        "{steps} steps?",
        lambda rng: (*_three_points(rng), 0.03, 2),
        revisits=["first-step"],
    ),
    Recipe(
        "normal-equation",
        "The rows of X are {X}, and y = {y}. What is the best θ, intercept first?",
        _three_points,
        revisits=[
            "line-through-two",
            "ads-slope",
            "ads-intercept",
            "ads-residuals",
            "ads-intercept-claim",
        ],
    ),
    Recipe(
        "slope-stderr",
        "A line fitted at x = {x} leaves the residuals {r}. What is the standard error of its "
        "slope?",
        _residuals_of_a_line,
        revisits=["ads-margin"],
    ),
    Recipe(
        "r-squared",
        f"{_SCORE} What is R²?",
        _predictions,
        revisits=["r-squared-by-hand", "negative-r-squared"],
    ),
    Recipe(
        "durbin-watson",
        "In time order, the residuals are {residuals}. What is the Durbin–Watson statistic?",
        lambda rng: (np.append(r := distinct(rng, 4, -4, 4), -r.sum()),),
        revisits=["neighbour-correlation", "drifting-harm"],
    ),
    Recipe("mae", f"{_SCORE} What is the MAE?", _predictions, revisits=["outlier-constants"]),
    Recipe(
        "chain-rule",
        "For one row, x = {x} and y = {y}. At θ₀ = {theta0} and θ₁ = {theta1}, what is the "
        "partial derivative of r² with respect to θ₁?",
        lambda rng: _whole(rng, (2, 6), (5, 25), (1, 5), (2, 4)),
        revisits=["square-derivative", "residual-partial"],
    ),
    Recipe(
        "distance-left",
        "A parabola has curvature {lam}, and θ starts {e} above its best value. With α = {alpha}, "
        "how far above it is θ after {k} steps? (Below counts as negative.)",
        lambda rng: (
            int(rng.integers(2, 9)) * 10,
            int(rng.integers(1, 7)) / 10,
            4,
            int(rng.integers(2, 4)),
        ),
        revisits=["largest-learning-rate", "how-much-larger", "overshoot-claim"],
    ),
    Recipe(
        "convert-back",
        "A feature has mean {mean} and SD {sd}. Standardised, it gives the line {b0} + {b1}z. "
        "What is the raw θ, intercept first?",
        lambda rng: _whole(rng, (20, 90), (6, 30), (3, 12), (2, 5)),
        revisits=["standardise", "rescale-slope"],
    ),
    Recipe(
        "ridge-one-slope",
        "With one feature and no intercept, Σxy = {sxy} and Σx² = {sxx}. What is the ridge slope "
        "for λ = {lam}?",
        lambda rng: _whole(rng, (12, 60), (8, 20), (2, 6)),
        revisits=["ridge", "huge-lambda"],
    ),
    Recipe(
        "interaction-slope",
        "A model is ŷ = {theta0} + {theta1}x + {theta2}g + {theta3}xg. What is its slope in x "
        "when g = {g}?",
        lambda rng: (*distinct(rng, 4, 2, 15), 1),
        revisits=["held-fixed", "ads-cause"],
    ),
    Recipe(
        "adjusted-r-squared",
        "A fit on {n} rows and {d} features has R² = {r2}. What is its adjusted R²?",
        lambda rng: (int(rng.integers(4, 10)) / 10, *_whole(rng, (12, 40), (2, 8))),
        revisits=["junk-feature"],
    ),
    Recipe(
        "leverage",
        "A line is fitted at x = {x}. What are the four leverages?",
        lambda rng: (np.sort(distinct(rng, 4, 1, 12)),),
        revisits=["cooks-claim"],
    ),
    Recipe(
        "mape", f"{_SCORE} What is the MAPE, in per cent?", _predictions, revisits=["which-metric"]
    ),
    Recipe(
        "log-likelihood",
        "The residuals are {r}, and the noise is Gaussian with σ = {sigma}. What is the "
        "log-likelihood?",
        lambda rng: (distinct(rng, 3, -6, 6), int(rng.integers(3, 6))),
        revisits=["log-density", "likelihood-claim", "laplace-loss"],
    ),
    Recipe(
        "soft-threshold",
        "One centred feature has Sxy = {sxy} and Sxx = {sxx}. What is the lasso's slope for λ = "
        "{lam}?",
        lambda rng: (float(distinct(rng, 1, -30, 30)[0]), *_whole(rng, (2, 8), (4, 16))),
        revisits=["prior-to-lambda", "more-data"],
    ),
    Recipe(
        "sigmoid",
        "A logistic model gives the scores {z}. What are the probabilities?",
        lambda rng: (distinct(rng, 2, -6, 6) / 2,),
        revisits=["boundary", "sigmoid-derivative", "odds-to-probability"],
    ),
    Recipe(
        "log-loss",
        "The labels are {y} and the predicted probabilities are {p}. What is the log loss?",
        lambda rng: (labels(rng, 3), distinct(rng, 3, 1, 9) / 10),
        revisits=["separation"],
    ),
    Recipe(
        "logistic-gradient",
        "The rows of X are {X}, the labels are {y} and θ = {theta}. What is the gradient of the "
        "mean log loss?",
        lambda rng: (_three_points(rng)[0], labels(rng, 3), np.array([-rng.integers(1, 5), 1.0])),
    ),
    Recipe(
        "row-gradient",
        "SGD draws the row x = {x}, whose target is {y}. At θ = {theta}, what is the gradient of "
        "its squared error?",
        lambda rng: (
            np.append(1, distinct(rng, 2, 2, 6)),
            int(rng.integers(3, 30)),
            distinct(rng, 3, -3, 4),
        ),
        revisits=["batch-noise", "epoch-steps", "sgd-claim"],
    ),
    Recipe(
        "momentum-step",
        "θ = {theta}, the velocity is {v} and the new gradient is {g}. With α = {alpha} and β = "
        "{beta}, what are the new θ and velocity?",
        lambda rng: (*distinct(rng, 3, -9, 9), 0.1, 0.8),
        revisits=["adam-direction"],
    ),
    Recipe(
        "hinge",
        "With a knot at {knot}, what is the hinge column for x = {x}?",
        lambda rng: (x := np.sort(distinct(rng, 4)), x[1] + 0.5),
    ),
    Recipe(
        "poisson-gradient",
        "The rows of X are {X}, the counts are {y} and θ = {theta}. What is the gradient of the "
        "mean Poisson loss?",
        lambda rng: (*_three_points(rng), distinct(rng, 2, 1, 4) / 10),
        revisits=["rate-ratio", "which-model"],
    ),
]
