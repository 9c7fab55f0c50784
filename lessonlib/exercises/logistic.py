"""The exercises of lesson 11."""

import numpy as np
from numpy.random import Generator

from lessonlib import maths
from lessonlib.checking import Choice, Function, Lesson, Mistake, Number
from lessonlib.exercises import probes
from lessonlib.maths import Array, sigmoid


def labels(rng: Generator, rows: int) -> Array:
    """Both classes, and never as many of one as of the other."""
    return rng.permutation(np.arange(rows) % 4 == 0).astype(np.float64)


SIGMOID = Function(
    "sigmoid",
    solution="""
        def my_sigmoid(z):
            return 1 / (1 + np.exp(-z))
    """,
    explanation="It rises from 0 to 1, and passes a half at a score of zero.",
    hints=[
        "`np.exp` works on a whole array.",
        "The exponent is minus the score, and the whole of 1 + e⁻ᶻ is the divisor.",
    ],
    mistakes=[
        Mistake(
            "lost-minus",
            lambda z: sigmoid(-z),
            "Yours falls as the score rises. Check the sign in the exponent.",
        ),
        Mistake(
            "brackets",
            lambda z: 1 + np.exp(-z),
            "You divided by 1 alone. Put brackets round the whole divisor.",
        ),
        Mistake(
            "minus-for-plus",
            lambda z: 1 / (1 - np.exp(-z)),
            "Your divisor subtracts the exponential, so it can reach zero.",
        ),
        Mistake(
            "minus-outside",
            lambda z: 1 / (1 - np.exp(z)),
            "The minus belongs inside the exponent, not in front of it.",
        ),
        Mistake("odds", np.exp, "That is the odds, which can be above 1."),
    ],
    probe=lambda rng, n, p: (probes.distinct(rng, n, -16, 16) / 2,),
)

BOUNDARY = Number(
    "boundary",
    solution="""
        theta0, theta1 = -12, 0.8
        answer = -theta0 / theta1
    """,
    explanation="The probability is a half exactly where the score is zero.",
    hints=["What score gives a probability of a half?", "Solve θ₀ + θ₁x = 0."],
    mistakes=[
        Mistake(
            "score-of-a-half",
            12.5 / 0.8,
            "You set the score to a half. It is the probability that is a half.",
        ),
        Mistake("upside-down", 0.8 / 12, "You divided the slope by the intercept."),
        Mistake("multiplied", 12 * 0.8, "You multiplied by the slope, where you need to divide."),
        Mistake(
            "still-centred",
            15 + 14,
            "You added the 14 from the explorer. This model takes the radius as it is.",
        ),
    ],
)

LOG_LOSS = Function(
    "log-loss",
    solution="""
        def my_log_loss(y, p):
            return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))
    """,
    explanation="Each row costs minus the logarithm of the probability given to what happened.",
    hints=[
        "Each row has two terms, and its y switches one of them off.",
        "Average y·log p + (1 − y)·log(1 − p), and change the sign. `np.log` is the natural "
        "logarithm.",
    ],
    mistakes=[
        Mistake(
            "sign",
            lambda y, p: -maths.log_loss(y, p),
            "That is the mean log-likelihood, which is negative. A loss has the other sign.",
        ),
        Mistake(
            "sum-for-mean",
            lambda y, p: len(y) * maths.log_loss(y, p),
            "You added up the rows, but did not divide by how many there are.",
        ),
        Mistake(
            "labels-ignored",
            lambda y, p: -np.mean(np.log(p)),
            "You took log p in every row. Where y is 0, what happened had probability 1 − p.",
        ),
        Mistake(
            "base-ten",
            lambda y, p: maths.log_loss(y, p) / np.log(10),
            "You used base-10 logarithms. Ours are natural.",
        ),
        Mistake(
            "base-two",
            lambda y, p: maths.log_loss(y, p) / np.log(2),
            "You used base-2 logarithms. Ours are natural.",
        ),
        Mistake(
            "missing-term",
            lambda y, p: -np.mean(y * np.log(p)),
            "The rows where y is 0 cost you nothing. A term is missing.",
        ),
        Mistake(
            "missing-term",
            lambda y, p: -np.mean((1 - y) * np.log(1 - p)),
            "The rows where y is 1 cost you nothing. A term is missing.",
        ),
        Mistake(
            "brackets",
            lambda y, p: np.mean(-y * np.log(p) + (1 - y) * np.log(1 - p)),
            "Your minus sign reaches only the first term. It applies to both.",
        ),
        Mistake(
            "brackets",
            lambda y, p: -np.mean(y * np.log(p) + 1 - y * np.log(1 - p)),
            "1 − y needs brackets before it multiplies.",
        ),
        Mistake(
            "one-minus-log",
            lambda y, p: -np.mean(y * np.log(p) + (1 - y) * (1 - np.log(p))),
            "You took 1 − log p, where the formula has log(1 − p).",
        ),
        Mistake(
            "classes-swapped",
            lambda y, p: maths.log_loss(1 - y, p),
            "You paired each y with the other class's probability.",
        ),
        Mistake(
            "sigmoid-twice",
            lambda y, p: maths.log_loss(y, sigmoid(p)),
            "You applied the sigmoid, but these are probabilities already.",
        ),
        Mistake("squared-error", maths.mse, "That is the mean squared error."),
    ],
    probe=lambda rng, n, p: (labels(rng, n), probes.distinct(rng, n, 1, 19) / 20),
)

SIGMOID_DERIVATIVE = Function(
    "sigmoid-derivative",
    solution="""
        def derivative(z):
            return np.exp(-z) / (1 + np.exp(-z)) ** 2
    """,
    explanation="Two minus signs cancel: one from the power, and one from the exponent.",
    hints=[
        "The outside is a power of −1, and the inside is 1 + e⁻ᶻ.",
        "The derivative of the inside is −e⁻ᶻ.",
    ],
    mistakes=[
        Mistake(
            "lost-minus",
            lambda z: -sigmoid(z) * sigmoid(-z),
            "The sigmoid always rises, and yours is negative. There are two minus signs to "
            "collect.",
        ),
        Mistake(
            "no-inner-derivative",
            lambda z: -(sigmoid(z) ** 2),
            "You differentiated the power, but not what is inside it.",
        ),
        Mistake(
            "power-not-lowered",
            lambda z: sigmoid(-z),
            "Your divisor is not squared. Differentiating lowers a power of −1 to −2.",
        ),
        Mistake(
            "score-for-probability",
            lambda z: z * (1 - z),
            "That is the shortcut p(1 − p), but your argument is the score and not p.",
        ),
    ],
    probe=probes.numbers((-3, 3)),
)

LOGISTIC_GRADIENT = Function(
    "logistic-gradient",
    solution="""
        def my_logistic_gradient(X, y, theta):
            probabilities = 1 / (1 + np.exp(-X @ theta))
            return X.T @ (probabilities - y) / len(y)
    """,
    explanation="Each entry is one column's dot product with p − y, divided by n.",
    hints=[
        "Find the scores, and turn them into probabilities.",
        "Take Xᵀ(p − y), and divide by the number of rows.",
    ],
    mistakes=[
        Mistake(
            "no-sigmoid",
            lambda X, y, t: maths.gradient(X, y, t) / 2,
            "You compared y with the scores. They need turning into probabilities first.",
        ),
        Mistake(
            "sign",
            lambda X, y, t: -maths.logistic_gradient(X, y, t),
            "Yours points downhill. Check p − y against y − p.",
        ),
        Mistake(
            "sum-for-mean",
            lambda X, y, t: len(y) * maths.logistic_gradient(X, y, t),
            "That is the gradient of the summed loss. Ours is a mean.",
        ),
        Mistake(
            "stray-two",
            lambda X, y, t: 2 * maths.logistic_gradient(X, y, t),
            "The 2 came from a square, and this loss has none.",
        ),
        Mistake(
            "sigmoid-backwards",
            lambda X, y, t: maths.logistic_gradient(X, y, -t),
            "Your probabilities fall as the scores rise. Check the sign in the exponent.",
        ),
        Mistake(
            "hard-labels",
            lambda X, y, t: X.T @ ((X @ t > 0) - y) / len(y),
            "You rounded the probabilities to 0 or 1. The gradient needs them as they are.",
        ),
        Mistake(
            "uncancelled",
            lambda X, y, t: (
                X.T @ ((sigmoid(X @ t) - y) * sigmoid(X @ t) * sigmoid(-X @ t)) / len(y)
            ),
            "You kept the sigmoid's derivative. It cancelled against the logarithm's.",
        ),
        Mistake(
            "no-feature",
            lambda X, y, t: np.mean(sigmoid(X @ t) - y),
            "That is the intercept's entry alone. Each parameter weights the errors by its own "
            "column of X.",
        ),
        Mistake(
            "sigmoid-of-the-error",
            lambda X, y, t: X.T @ sigmoid(X @ t - y) / len(y),
            "You subtracted y inside the sigmoid. Check your brackets.",
        ),
        Mistake(
            "missing-transpose",
            lambda X, y, t: X @ (sigmoid(X @ t) - y) / len(y),
            "You took dot products with the rows of X. The gradient needs its columns, so a "
            "transpose is missing.",
        ),
    ],
    probe=lambda rng, n, p: (probes.design(rng, n, p), labels(rng, n), probes.theta(rng, p) / 10),
)

ODDS_TO_PROBABILITY = Number(
    "odds-to-probability",
    solution="""
        new_odds = 3 * 0.2 / (1 - 0.2)
        answer = new_odds / (1 + new_odds)
    """,
    explanation="Go to odds, multiply there, and come back. Odds of 1 to 4 become 3 to 4.",
    hints=[
        "Turn the probability into odds first.",
        "Odds of a to b are a probability of a / (a + b).",
    ],
    mistakes=[
        Mistake(
            "probability-multiplied",
            0.6,
            "You multiplied the probability. It is the odds that are multiplied.",
        ),
        Mistake("left-as-odds", 0.75, "Those are the new odds. Turn them back into a probability."),
        Mistake(
            "probability-as-odds",
            0.6 / 1.6,
            "You took the starting probability for odds. Convert it first.",
        ),
        Mistake("other-class", 4 / 7, "That is the probability of being benign."),
        Mistake(
            "added-to-log-odds",
            sigmoid(np.log(0.25) + 3),
            "You added 3 to the log odds. Multiplying the odds adds its logarithm.",
        ),
        Mistake(
            "odds-upside-down",
            12 / 13,
            "You began from odds of 4 to 1, which are the odds against. Use p / (1 − p).",
        ),
    ],
)

SEPARATION = Choice(
    "separation",
    solution='answer = "a"',
    explanation="With every point on its right side, a steeper sigmoid is always a better one.",
    hints=[
        "Suppose that the boundary is in the gap. Now double the slope.",
        "Is there any row whose loss would go up?",
    ],
    mistakes=[
        Mistake(
            "boundary-is-enough",
            "b",
            "Every positive slope puts the boundary in the gap. The loss also cares how sure the "
            "model is.",
        ),
        Mistake(
            "shrinks",
            "c",
            "A slope of zero says a half for every point, and these are easy to tell apart.",
        ),
        Mistake(
            "not-convex",
            "d",
            "The log loss is always convex. But a convex curve need not have a lowest point.",
        ),
    ],
)

PRECISION_RECALL = Number(
    "precision-recall",
    solution="""
        hits, alarms, ill = 40, 160, 50
        answer = [hits / alarms, hits / ill]
    """,
    explanation=(
        "The test catches most of the ill, and yet most of its alarms are false. That is typical "
        "when a disease is rare."
    ),
    hints=[
        "Both ratios have the true positives on top.",
        "Precision divides by all the alarms, and recall by all the ill.",
    ],
    mistakes=[
        Mistake(
            "alarms-as-false-positives",
            [0.2, 0.8],
            "You counted every alarm as a false positive. Some of them were right.",
        ),
        Mistake(
            "totals-as-errors",
            [0.2, 4 / 9],
            "You added the true positives to totals that already include them.",
        ),
        Mistake(
            "accuracy",
            [0.87, 0.8],
            "Your first figure is the accuracy. Precision looks only at the alarms.",
        ),
        Mistake(
            "hits-over-errors",
            [1 / 3, 4],
            "You divided by the errors alone. Each divisor includes the true positives.",
        ),
        Mistake(
            "recall-of-everyone",
            [0.25, 0.04],
            "Your recall divides by everyone. It looks only at those who are ill.",
        ),
    ],
)

LOWER_THRESHOLD = Choice(
    "lower-threshold",
    solution='answer = "c"',
    explanation=(
        "More alarms catch more of the real cases, but the extra alarms are the more doubtful ones."
    ),
    hints=["Are there more alarms, or fewer?", "Can a case that we caught before be missed now?"],
    mistakes=[
        Mistake(
            "free-lunch",
            "a",
            "The new alarms are cases that the model was less sure of. What share of those will "
            "be real?",
        ),
        Mistake(
            "direction", "b", "That is what raising it does. A lower threshold is easier to reach."
        ),
        Mistake(
            "threshold-is-the-model",
            "d",
            "The probabilities are the same, but both ratios count decisions.",
        ),
    ],
)

LESSON = Lesson(
    "11 · Logistic regression",
    [
        SIGMOID,
        BOUNDARY,
        LOG_LOSS,
        SIGMOID_DERIVATIVE,
        LOGISTIC_GRADIENT,
        ODDS_TO_PROBABILITY,
        SEPARATION,
        PRECISION_RECALL,
        LOWER_THRESHOLD,
    ],
)
