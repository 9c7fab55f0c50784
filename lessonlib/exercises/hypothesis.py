"""The exercises of lesson 01."""

import numpy as np

from lessonlib.checking import Choice, Function, Lesson, Mistake, Number
from lessonlib.exercises import probes

LINE_THROUGH_TWO = Number(
    "line-through-two",
    solution="""
        theta1 = (620 - 250) / (30 - 10)
        theta0 = 250 - theta1 * 10
        answer = [theta0, theta1]
    """,
    explanation=(
        "The slope is rise over run. Walking back from either house to zero area gives the "
        "intercept."
    ),
    hints=[
        "The slope is the rise in price divided by the rise in area.",
        "With the slope known, solve 250 = θ₀ + θ₁ × 10 for θ₀.",
    ],
    mistakes=[
        Mistake(
            "first-price-as-intercept",
            [250, 18.5],
            "The slope is right. But the intercept is the height at zero area, and the first "
            "house is not at zero.",
        ),
        Mistake(
            "walked-forward",
            [435, 18.5],
            "The slope is right. To reach zero area you go back along the line, so subtract.",
        ),
        Mistake(
            "run-over-rise",
            [250 - 10 / 18.5, 1 / 18.5],
            "You divided the change in area by the change in price. A slope is the other way up.",
        ),
        Mistake(
            "through-the-origin",
            [0, 620 / 30],
            "Price divided by area gives a line through the origin, which misses the other house.",
        ),
        Mistake(
            "through-the-origin",
            [0, 25],
            "Price divided by area gives a line through the origin, which misses the other house.",
        ),
    ],
)

DESIGN_MATRIX = Function(
    "design-matrix",
    solution="""
        def my_design_matrix(features):
            ones = np.ones(len(features))
            return np.column_stack([ones, features])
    """,
    explanation="Each row starts with a 1, which is what the intercept multiplies.",
    hints=[
        "You need one 1 for each row, as a new first column.",
        "`np.ones(n)` makes the column, and `np.column_stack` joins columns side by side.",
    ],
    mistakes=[
        Mistake(
            "ones-last",
            lambda f: np.column_stack([f, np.ones(len(f))]),
            "Your ones are in the last column. θ has the intercept first, so they must come first "
            "too.",
        ),
        Mistake(
            "zeros-for-ones",
            lambda f: np.column_stack([np.zeros(len(f)), f]),
            "Your new column holds zeros, which would wipe out the intercept.",
        ),
        Mistake(
            "row-of-ones",
            lambda f: np.vstack([np.ones(f.shape[1]), f]),
            "You added a row, which is one more house. Each house needs one more entry.",
        ),
        Mistake(
            "no-ones",
            lambda f: f,
            "Those are the features alone. Nothing there can multiply the intercept.",
        ),
        Mistake(
            "feature-overwritten",
            lambda f: np.column_stack([np.ones(len(f)), f[:, 1:]]),
            "Your ones have replaced the first feature, when they should go beside it.",
        ),
        Mistake(
            "ones-for-each-feature",
            lambda f: np.hstack([np.ones_like(f), f]),
            "You added a column of ones for each feature. One is enough.",
        ),
    ],
    probe=lambda rng, n, p: (probes.design(rng, n, p)[:, 1:],),
)

SHAPE_OF_X = Number(
    "shape-of-x",
    solution="""
        features = ["area", "age", "rooms"]
        answer = [200, 1 + len(features)]
    """,
    explanation=(
        "There is a row for each house, and a column for the ones and for each feature. The price "
        "is y."
    ),
    hints=[
        "The price is the target. Does it belong in X?",
        "X has one more column than there are features.",
    ],
    mistakes=[
        Mistake(
            "no-ones", [200, 3], "You counted the features, but X has one more column than that."
        ),
        Mistake(
            "target-in-x", [200, 5], "You counted the price. It is the target, so it belongs in y."
        ),
        Mistake("row-of-ones", [201, 3], "The ones make a new column, not a new row."),
    ],
)

PREDICT = Function(
    "predict",
    solution="""
        def my_predict(X, theta):
            return X @ theta
    """,
    explanation="One product takes the dot product of every row with θ.",
    hints=[
        "Each prediction is the dot product of one row with θ.",
        "The matrix product is `@`, with the matrix on the left.",
    ],
    mistakes=[
        Mistake(
            "elementwise",
            lambda X, t: X * t,
            "You multiplied entry by entry, so each row's terms were never added up. `*` is not "
            "the matrix product.",
        ),
        Mistake(
            "no-intercept",
            lambda X, t: X[:, 1:] @ t[1:],
            "You left out the intercept. Every column counts, the ones included.",
        ),
        Mistake(
            "intercept-twice",
            lambda X, t: X @ t + t[0],
            "You added the intercept twice. The column of ones already brings it in.",
        ),
        *(
            Mistake(
                "wrong-side",
                product,
                "You combined θ with the columns of X. Each prediction comes from a row: check "
                "the order, and any transpose.",
            )
            for product in (lambda X, t: t @ X, lambda X, t: X.T @ t)
        ),
        Mistake(
            "ones-twice",
            lambda X, t: np.column_stack([np.ones(len(X)), X]) @ t,
            "You added a column of ones, but X already has one.",
        ),
        Mistake(
            "reversed-theta",
            lambda X, t: X @ t[::-1],
            "You used θ backwards. The intercept comes first.",
        ),
        Mistake(
            "ones-as-feature",
            lambda X, t: t[0] + t[1] * X,
            "You treated all of X as one feature. It is a matrix, with a column for each "
            "parameter.",
        ),
    ],
    probe=lambda rng, n, p: (probes.design(rng, n, p), probes.theta(rng, p)),
)

PRICE_BY_HAND = Number(
    "price-by-hand",
    solution="""
        house = np.array([1, 22, 10])
        answer = house @ np.array([150, 17, -2])
    """,
    explanation="The house's row is a 1, then its area in hundreds of square feet, then its age.",
    hints=[
        "Write the house as a row of X. Mind the unit of area.",
        "The row is (1, 22, 10). Take its dot product with θ.",
    ],
    mistakes=[
        Mistake(
            "square-feet",
            150 + 17 * 2200 - 20,
            "You put in square feet, but area is counted in hundreds of them.",
        ),
        Mistake(
            "thousands-of-feet",
            150 + 17 * 2.2 - 20,
            "You put in thousands of square feet, but area is counted in hundreds.",
        ),
        Mistake("no-intercept", 17 * 22 - 20, "You left out the intercept."),
        Mistake(
            "age-added",
            150 + 17 * 22 + 20,
            "You added the age's term, but its coefficient is negative.",
        ),
        Mistake("no-age", 150 + 17 * 22, "You left out the age."),
        Mistake(
            "features-swapped",
            150 + 17 * 10 - 2 * 22,
            "You swapped the features. Area comes before age.",
        ),
    ],
)

WHICH_IS_LINEAR = Choice(
    "which-is-linear",
    solution='answer = "c"',
    explanation=(
        "Its columns are 1, sin x and 1/x, and all three can be worked out before θ is known."
    ),
    hints=[
        "The shape of the graph does not matter.",
        "For which model could you fill in X without knowing θ?",
    ],
    mistakes=[
        Mistake(
            "parameter-as-power",
            "a",
            "θ₁ is an exponent, so the column cannot be made until θ₁ is known.",
        ),
        Mistake(
            "parameter-inside",
            "b",
            "θ₁ is inside the sine, so it does not simply multiply a known column.",
        ),
        Mistake(
            "parameter-below",
            "d",
            "θ₁ is in the denominator. Doubling both parameters would not double the prediction.",
        ),
    ],
)

HIDDEN_HOUSE = Choice(
    "hidden-house",
    solution='answer = "b"',
    explanation=(
        "Four parameters can hit four houses exactly, accidents and all. The reveal shows the cost."
    ),
    hints=[
        "How many parameters does each model have, against four houses?",
        "Look at what the wiggly curve did just beyond its data.",
    ],
    mistakes=[
        Mistake(
            "flexible-is-better",
            "a",
            "The line does worst on the houses that it sees. But this test uses one that it has "
            "not seen.",
        ),
        Mistake(
            "middle-is-worst",
            "c",
            "The parabola has only one more dial than the line. Which model has the most freedom "
            "to go astray?",
        ),
        Mistake(
            "same-data-same-error",
            "d",
            "They see the same houses, but they do very different things between and beyond them.",
        ),
    ],
)

LESSON = Lesson(
    "01 · The hypothesis",
    [
        LINE_THROUGH_TWO,
        DESIGN_MATRIX,
        SHAPE_OF_X,
        PREDICT,
        PRICE_BY_HAND,
        WHICH_IS_LINEAR,
        HIDDEN_HOUSE,
    ],
)
