"""The exercises of lesson 02."""

import numpy as np

from lessonlib import maths
from lessonlib.checking import Choice, Function, Lesson, Mistake, Number
from lessonlib.exercises import probes

MSE = Function(
    "mse",
    solution="""
        def my_mse(y, y_hat):
            residuals = y - y_hat
            return np.mean(residuals**2)
    """,
    explanation="Read the name backwards: take the errors, square them, and find the mean.",
    hints=["Start with the residuals, y − ŷ.", "Square each residual first, and then average."],
    mistakes=[
        Mistake(
            "sum-for-mean",
            lambda y, p: np.sum((y - p) ** 2),
            "You added up the squares, but did not divide by how many there are.",
        ),
        Mistake(
            "half",
            lambda y, p: maths.mse(y, p) / 2,
            "You divided by 2n. Some books do, but this course takes the plain mean.",
        ),
        Mistake(
            "averaged-twice",
            lambda y, p: maths.mse(y, p) / len(y),
            "You divided by n twice. A mean has already done it once.",
        ),
        Mistake(
            "n-minus-one",
            lambda y, p: np.sum((y - p) ** 2) / (len(y) - 1),
            "You divided by n − 1, as for a sample variance. This is a plain mean.",
        ),
        Mistake("rmse", maths.rmse, "You took a square root, which makes it the RMSE."),
        Mistake(
            "norm",
            lambda y, p: np.linalg.norm(y - p),
            "That is the length of the residuals. The loss uses the squared length, for each row.",
        ),
        Mistake(
            "norm",
            lambda y, p: np.linalg.norm(y - p) / len(y),
            "You used the length of the residuals. The loss uses the squared length.",
        ),
        Mistake("absolute", maths.mae, "You took the size of each residual, without squaring it."),
        Mistake(
            "unsquared",
            lambda y, p: np.mean(y - p),
            "You averaged the residuals without squaring them, so they cancel.",
        ),
        Mistake(
            "squared-too-late",
            lambda y, p: np.mean(y - p) ** 2,
            "You squared after adding up, when the residuals had already cancelled. Check your "
            "brackets.",
        ),
        Mistake(
            "squared-too-early",
            lambda y, p: np.mean(y**2 - p**2),
            "You squared before subtracting. It is the difference that gets squared.",
        ),
        Mistake(
            "brackets",
            lambda y, p: np.mean(y - p**2),
            "Only the prediction was squared. Put brackets round the difference.",
        ),
        Mistake(
            "times-two",
            lambda y, p: np.mean((y - p) * 2),
            "You doubled the residuals. A square is `**2`, with two stars.",
        ),
        Mistake(
            "variance",
            lambda y, p: np.var(y - p),
            "That is the variance of the residuals, which forgives their average miss.",
        ),
        Mistake(
            "broadcast",
            lambda y, p: np.mean((y[:, None] - p) ** 2),
            "You compared every target with every prediction. A column minus a flat vector "
            "becomes an n × n table.",
        ),
    ],
    probe=probes.predictions,
)

MSE_BY_HAND = Number(
    "mse-by-hand",
    solution="""
        residuals = np.array([3 - 4, 5 - 5, 12 - 7])
        squares = residuals**2
        answer = np.sum(squares) / 3
    """,
    explanation=(
        "The squares are 1, 0 and 25. The exact prediction still counts as one of the three."
    ),
    hints=MSE.hints,
    mistakes=[
        *MSE.mistakes_on(np.array([3.0, 5, 12]), np.array([4.0, 5, 7])),
        Mistake(
            "negative-square",
            24 / 3,
            "One of your squares came out negative. In Python, write `(-1)**2`, with the brackets.",
        ),
        Mistake(
            "squared-sum",
            4**2 / 3,
            "You added up the residuals, and then squared. Square each one first, or they cancel.",
        ),
        Mistake(
            "brackets", 1 + 25 / 3, "Only the last square was divided. Put brackets round the sum."
        ),
    ],
)

MSE_UNITS = Choice(
    "mse-units",
    solution='answer = "c"',
    explanation=(
        "The MSE is in squared units. Its root, the RMSE, is the one that can be read as money."
    ),
    hints=[
        "Is the claim believable, given the picture?",
        "What happened to the units when the residuals were squared?",
    ],
    mistakes=[
        Mistake(
            "mse-as-typical-miss",
            "a",
            "That miss would be larger than any of the prices, yet the line passes close to every "
            "house.",
        ),
        Mistake(
            "averaged-twice",
            "b",
            "It is a mean, so it has been divided by the number of houses already.",
        ),
        Mistake(
            "wrong-unit",
            "d",
            "The residuals were in thousands, and nothing converted them. But something was done "
            "to them.",
        ),
    ],
)

HALF_THE_LOSS = Choice(
    "half-the-loss",
    solution='answer = "a"',
    explanation=(
        "Halving every score leaves the winner the same. If two minima differ, look for a slip."
    ),
    hints=[
        "Suppose that one line scores less than another. Now halve both scores.",
        "The constant changes the height of the bowl. Does it move it sideways?",
    ],
    mistakes=[
        Mistake(
            "halves-theta",
            "b",
            "The constant halves the loss, not the parameters. A line with half the parameters "
            "would fit badly.",
        ),
        Mistake(
            "moves-intercept",
            "c",
            "The constant multiplies the whole loss, so it cannot single out one parameter.",
        ),
        Mistake(
            "fades-with-n",
            "d",
            "One loss is exactly half of the other at every n. Ask whether that changes which "
            "line is lowest.",
        ),
    ],
)

SQUARE_DERIVATIVE = Function(
    "square-derivative",
    solution="""
        def derivative(y, c):
            return 2 * (y - c) * -1
    """,
    explanation=(
        "The square gives twice the bracket, and the chain rule multiplies by the bracket's own "
        "derivative, −1."
    ),
    hints=[
        "Use the chain rule: the outside is a square, and the inside is y − c.",
        "The derivative of y − c with respect to c is −1.",
    ],
    mistakes=[
        Mistake(
            "no-inner-derivative",
            lambda y, c: 2 * (y - c),
            "You differentiated the square, but not what is inside it. What does y − c do as c "
            "rises?",
        ),
        Mistake(
            "dropped-two", lambda y, c: c - y, "You lost the 2 that comes down from the square."
        ),
        Mistake(
            "not-differentiated",
            lambda y, c: (y - c) ** 2,
            "The square is still there. Differentiating lowers a power by one.",
        ),
        Mistake(
            "inner-not-differentiated",
            lambda y, c: -2 * c * (y - c),
            "You multiplied by −c, where the chain rule asks for its derivative.",
        ),
        Mistake(
            "no-cross-term",
            lambda y, c: 2 * c,
            "You treated (y − c)² as two separate squares. Expanding it also gives a cross term.",
        ),
    ],
    probe=probes.numbers((-4, 9), (-4, 7)),
)

MAE = Function(
    "mae",
    solution="""
        def my_mae(y, y_hat):
            return np.mean(np.abs(y - y_hat))
    """,
    explanation="Taking each residual's size stops them cancelling, and keeps the units of y.",
    hints=[
        "Start with the residuals, y − ŷ.",
        "Drop each residual's sign (`np.abs`), and then average.",
    ],
    mistakes=[
        Mistake(
            "sum-for-mean",
            lambda y, p: np.sum(np.abs(y - p)),
            "You added up the sizes, but did not divide by how many there are.",
        ),
        Mistake(
            "signs-kept",
            lambda y, p: np.mean(y - p),
            "You kept the signs, so the residuals cancel.",
        ),
        Mistake(
            "absolute-too-late",
            lambda y, p: abs(np.mean(y - p)),
            "You dropped the sign after adding up, when the residuals had already cancelled.",
        ),
        Mistake("squared", maths.mse, "You squared the residuals, which gives the MSE."),
        Mistake(
            "rmse",
            maths.rmse,
            "That is the RMSE. The root of a mean square is not the mean of the sizes.",
        ),
        Mistake(
            "median",
            lambda y, p: np.median(np.abs(y - p)),
            "You took the median size. The M stands for mean.",
        ),
        Mistake(
            "norm",
            lambda y, p: np.linalg.norm(y - p) / len(y),
            "`np.linalg.norm` squares, adds and takes a root. These bars mean the size of each "
            "residual.",
        ),
    ],
    probe=probes.predictions,
)

OUTLIER_CONSTANTS = Number(
    "outlier-constants",
    solution="""
        prices = [250, 380, 410, 540, 6200]
        answer = [np.mean(prices), np.median(prices)]
    """,
    explanation="The mean is dragged above every real price. The median does not move at all.",
    hints=[
        "Each loss is lowest at a familiar kind of average.",
        "The MSE is lowest at the mean, and the MAE at the median.",
    ],
    mistakes=[
        Mistake(
            "typo-ignored",
            [440, 410],
            "Those are the answers without the typo. One of them feels it.",
        ),
        Mistake("mean-twice", [1556, 1556], "The mean is best for only one of the losses."),
        Mistake("median-twice", [410, 410], "The median is best for only one of the losses."),
        Mistake(
            "sixth-house",
            [1400, 475],
            "The typo replaces the last price. There are still five houses.",
        ),
    ],
)

LESSON = Lesson(
    "02 · Mean squared error",
    [MSE_BY_HAND, MSE, MSE_UNITS, HALF_THE_LOSS, SQUARE_DERIVATIVE, MAE, OUTLIER_CONSTANTS],
)
