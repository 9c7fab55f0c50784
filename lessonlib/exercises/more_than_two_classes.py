"""The exercises of lesson 18."""

import numpy as np
from numpy.random import Generator

from lessonlib import maths
from lessonlib.checking import Choice, Function, Lesson, Mistake, Number, Recipe
from lessonlib.checking.calls import Arguments
from lessonlib.exercises import probes
from lessonlib.maths import Array, softmax


def _table(rng: Generator, rows: int, columns: int, low: int, high: int) -> Array:
    """Whole numbers, with no tie in any row."""
    return np.array([probes.distinct(rng, columns, low, high) for _ in range(rows)])


def _one_hot(rng: Generator, rows: int) -> Array:
    """Two to four classes, so that their number is mistaken for no other size."""
    classes = 2 + (rows + 1) % 3
    return rng.permutation(np.eye(classes)[np.arange(rows) % (classes + 1) % classes])


def _wild_scores(rng: Generator, rows: int, columns: int) -> Arguments:
    """A row that overflows, one that underflows, and one that only its largest score can tame."""
    scores = _table(rng, rows, columns, -3, 3)
    scores[0] += 1000
    scores[1] -= 1000
    scores[2, np.arange(columns) != rows % columns] -= 4000
    return (scores,)


def _labels_and_probabilities(rng: Generator, rows: int, columns: int) -> Arguments:
    Y = _one_hot(rng, rows)
    cuts = np.sort(_table(rng, rows, Y.shape[1] - 1, 1, 19))
    return Y, np.diff(cuts, prepend=0, append=20) / 20


def _training_set(rng: Generator, rows: int, columns: int) -> Arguments:
    Y = _one_hot(rng, rows)
    return probes.design(rng, rows, columns), Y, _table(rng, columns, Y.shape[1], -5, 5) / 10


def _shares(weights: Array, axis: int | None = 1) -> Array:
    return np.asarray(weights / weights.sum(axis=axis, keepdims=True))


def _lowered(z: Array) -> Array:
    return np.asarray(z - z.max(axis=1, keepdims=True))


def _moved(z: Array, by: Array) -> Array:
    return _shares(np.exp(z - by))


_SPREAD = (
    "It overflows in a row that is widely spread. After you take off a row's mean, its smallest "
    "score or its first, another score can still be far above 0."
)
_FLAT = "A flat vector is lined up with the columns, not the rows. Keep it as a column."
_WHOLE_TABLE = (
    "Your whole table adds up to 1. Each row should, so each needs its own total. In code, give "
    "the sum an `axis`."
)
_DOWN_COLUMNS = "Your columns add up to 1. It is the classes in each row that must share it."

# A learner may take off a largest score before either question asks for it.
_AXIS_MISTAKES = [
    Mistake("down-the-columns", lambda z: softmax(z.T).T, _DOWN_COLUMNS),
    Mistake("down-the-columns", lambda z: _shares(np.exp(_lowered(z)), 0), _DOWN_COLUMNS),
    Mistake("whole-table", lambda z: _shares(np.exp(z - z.max()), None), _WHOLE_TABLE),
    Mistake("whole-table", lambda z: _shares(np.exp(_lowered(z)), None), _WHOLE_TABLE),
    Mistake("flat-totals", lambda z: np.exp(z) / np.exp(z).sum(axis=1), _FLAT),
    Mistake("flat-totals", lambda z: (e := np.exp(_lowered(z))) / e.sum(axis=1), _FLAT),
    Mistake("flat-largest", lambda z: _moved(z, z.max(axis=1)), _FLAT),
    Mistake("flat-largest", lambda z: (e := np.exp(z - z.max(axis=1))) / e.sum(axis=1), _FLAT),
    Mistake(
        "largest-of-each-column",
        lambda z: _moved(z, z.max(axis=0)),
        "You took off each column's largest score. That changes the gaps within a row, and so "
        "its probabilities.",
    ),
]

SOFTMAX = Function(
    "softmax",
    solution="""
        def my_softmax(scores):
            weights = np.exp(scores)
            return weights / np.sum(weights, axis=1, keepdims=True)
    """,
    explanation="Every entry is positive, and each row adds up to 1.",
    hints=[
        "Take the exponential of every score. Then divide each by the total of its own row.",
        "`axis=1` sums along each row, and `keepdims=True` leaves the totals as a column, so that "
        "each lines up with its row.",
    ],
    mistakes=[
        *_AXIS_MISTAKES,
        Mistake("not-divided", np.exp, "These are positive, but not yet shares of a total."),
        Mistake(
            "no-exponential",
            _shares,
            "You took shares of the scores themselves, which can be negative.",
        ),
        Mistake(
            "total-of-scores",
            lambda z: np.exp(z) / z.sum(axis=1, keepdims=True),
            "You divided by the total of the scores, and not of their exponentials.",
        ),
        Mistake(
            "exponential-of-total",
            lambda z: np.exp(z - z.sum(axis=1, keepdims=True)),
            "You added the scores and then took the exponential. It is the other way round.",
        ),
        Mistake(
            "stray-minus",
            lambda z: softmax(-z),
            "Your lowest score gets the highest probability. Unlike the sigmoid, softmax has no "
            "minus in its exponent.",
        ),
        Mistake(
            "sigmoid-of-each",
            maths.sigmoid,
            "That is each score's own sigmoid, so nothing makes a row add up to 1.",
        ),
    ],
    probe=lambda rng, n, p: (_table(rng, n, p, -6, 6) / 2,),
)

ADD_TO_EVERY_SCORE = Choice(
    "add-to-every-score",
    solution='answer = "b"',
    explanation="Every exponential is multiplied by e, and so is their total. The factor cancels.",
    hints=[
        "What does adding 1 to a score do to its exponential?",
        "What does it then do to the total that you divide by?",
    ],
    mistakes=[
        Mistake("all-rise", "a", "They added up to 1 before, and they still must."),
        Mistake(
            "leader-gains",
            "c",
            "The largest exponential does gain the most. But does it gain in proportion to the "
            "others?",
        ),
        Mistake(
            "evens-out",
            "d",
            "That would happen to shares of the scores themselves. These are shares of their "
            "exponentials.",
        ),
    ],
)

_DIVIDED = (
    "You divided the scores by a number. That changes the gaps between them, and so the "
    "probabilities."
)

SAFE_SOFTMAX = Function(
    "safe-softmax",
    solution="""
        def my_safe_softmax(scores):
            weights = np.exp(scores - np.max(scores, axis=1, keepdims=True))
            return weights / np.sum(weights, axis=1, keepdims=True)
    """,
    explanation=(
        "With a row's largest score at 0, no exponential is above 1 and their total is at least 1."
    ),
    hints=[
        "You may subtract any number from all the scores in a row, and another in the next row.",
        "Choose it so that no score in the row is above 0, and at least one is not far below.",
    ],
    mistakes=[
        Mistake(
            "overflows",
            lambda z: _shares(np.exp(z)),
            "It is right for small scores, but these are too far from 0 for `np.exp`. Move them "
            "nearer first.",
        ),
        Mistake(
            "largest-of-all",
            lambda z: _moved(z, z.max()),
            "You took one number off the whole table. In a row that lies far below it, every "
            "exponential rounds to 0, which leaves 0 / 0.",
        ),
        # What overflows leaves little trace of its cause, so these three share their words.
        Mistake("not-the-largest", lambda z: _moved(z, z.mean(axis=1, keepdims=True)), _SPREAD),
        Mistake("not-the-largest", lambda z: _moved(z, z.min(axis=1, keepdims=True)), _SPREAD),
        Mistake("not-the-largest", lambda z: _moved(z, z[:, :1]), _SPREAD),
        Mistake("flat-totals", lambda z: (e := np.exp(z - z.max())) / e.sum(axis=1), _FLAT),
        Mistake(
            "divisor-not-moved",
            lambda z: np.exp(_lowered(z)) / np.exp(z).sum(axis=1, keepdims=True),
            "You moved the scores above the line, but not those in the total.",
        ),
        Mistake("scaled-down", lambda z: softmax(z / z.max(axis=1, keepdims=True)), _DIVIDED),
        Mistake(
            "scaled-down", lambda z: _shares(np.exp(z / z.max(axis=1, keepdims=True))), _DIVIDED
        ),
        Mistake(
            "clipped",
            lambda z: softmax(np.clip(z, -700, 700)),
            "You clipped the scores. That stops the overflow, but closes the gaps between those "
            "that are beyond the limit.",
        ),
        *_AXIS_MISTAKES,
    ],
    probe=_wild_scores,
)

_TWO_TERMS = (
    "You used lesson 11's two terms on every entry. Here the other classes need no term of their "
    "own."
)

CROSS_ENTROPY = Function(
    "cross-entropy",
    solution="""
        def my_cross_entropy(Y, P):
            return -np.sum(Y * np.log(P)) / len(Y)
    """,
    explanation="Each row costs minus the logarithm of the probability given to its own class.",
    hints=[
        "Multiplying by Y, entry by entry, keeps one logarithm in each row.",
        "Add those up, divide by the number of rows, and change the sign.",
    ],
    mistakes=[
        Mistake(
            "sign",
            lambda Y, P: -maths.cross_entropy(Y, P),
            "That is the mean log-likelihood. The loss is minus that.",
        ),
        Mistake(
            "mean-over-entries",
            lambda Y, P: -np.mean(Y * np.log(P)),
            "You averaged over all n × k entries, zeros included. There is one cost for each row.",
        ),
        Mistake(
            "mean-over-classes",
            lambda Y, P: -np.sum(Y * np.log(P)) / Y.shape[1],
            "You divided by the number of classes, and not of rows. If you summed along an axis, "
            "check which.",
        ),
        Mistake(
            "sum-for-mean",
            lambda Y, P: -np.sum(Y * np.log(P)),
            "That is the total cost of the rows. The loss is their mean.",
        ),
        Mistake(
            "yes-or-no-for-each",
            lambda Y, P: maths.log_loss(Y.ravel(), P.ravel()),
            _TWO_TERMS,
        ),
        Mistake(
            "yes-or-no-for-each",
            lambda Y, P: maths.log_loss(Y.ravel(), P.ravel()) * Y.shape[1],
            _TWO_TERMS,
        ),
        Mistake(
            "most-probable-class",
            lambda Y, P: -np.mean(np.log(P.max(axis=1))),
            "You scored each row's largest probability. Y says which one counts.",
        ),
        Mistake(
            "log-of-zeros",
            lambda Y, P: -np.sum(np.log(Y * P)) / len(Y),
            "You took the logarithm of a zero. Y has zeros, so only P belongs inside it.",
        ),
        Mistake(
            "softmax-twice",
            lambda Y, P: maths.cross_entropy(Y, softmax(P)),
            "You applied softmax, but these are probabilities already.",
        ),
        Mistake(
            "other-base",
            lambda Y, P: maths.cross_entropy(Y, P) / np.log(10),
            "Your logarithms are to base 10. Ours are natural.",
        ),
        Mistake(
            "other-base",
            lambda Y, P: maths.cross_entropy(Y, P) / np.log(2),
            "Your logarithms are to base 2. Ours are natural.",
        ),
    ],
    probe=_labels_and_probabilities,
)

LOG_TOTAL_DERIVATIVE = Function(
    "log-total-derivative",
    solution="""
        def derivative(z1, z2, z3):
            return np.exp(z1) / (np.exp(z1) + np.exp(z2) + np.exp(z3))
    """,
    explanation="That is softmax's own probability for the first class.",
    hints=[
        "Use the chain rule. The outside is a logarithm, and the inside is the total.",
        "Only one of the total's three terms changes with z₁.",
    ],
    mistakes=[
        Mistake(
            "no-inner-derivative",
            lambda *z: 1 / np.exp(z).sum(),
            "You differentiated the logarithm, but not what is inside it.",
        ),
        Mistake(
            "no-outer-derivative",
            lambda *z: np.exp(z[0]),
            "That is the derivative of the total. The logarithm has one too.",
        ),
        Mistake(
            "every-term",
            lambda *z: 1,
            "You differentiated all three terms, or split the logarithm over the sum. The other "
            "two scores are constants here, and a logarithm splits only a product.",
        ),
        Mistake(
            "power-rule",
            lambda *z: z[0] * softmax(z)[0],
            "You brought the exponent down. An exponential is its own derivative.",
        ),
        Mistake(
            "derivative-of-softmax",
            lambda *z: softmax(z)[0] * (1 - softmax(z)[0]),
            "That is the derivative of a probability. The question is about the logarithm of the "
            "total.",
        ),
    ],
    probe=probes.numbers((-2, 2), (-2, 2), (-2, 2)),
)


def _gradient_with(X: Array, Y: Array, P: Array) -> Array:
    return X.T @ (P - Y) / len(X)


SOFTMAX_GRADIENT = Function(
    "softmax-gradient",
    solution="""
        def my_softmax_gradient(X, Y, theta):
            weights = np.exp(X @ theta)
            P = weights / np.sum(weights, axis=1, keepdims=True)
            return X.T @ (P - Y) / len(X)
    """,
    explanation="Each entry is a column of X, dotted with one class's errors and divided by n.",
    hints=[
        "Xθ has a row of scores for each row of X. Turn each into probabilities.",
        "P − Y is n × k. Multiply it by Xᵀ on the left, and divide by the number of rows.",
    ],
    mistakes=[
        Mistake(
            "sign",
            lambda X, Y, t: -maths.softmax_gradient(X, Y, t),
            "Yours points downhill. Check P − Y against Y − P.",
        ),
        Mistake(
            "sum-for-mean",
            lambda X, Y, t: len(X) * maths.softmax_gradient(X, Y, t),
            "Yours belongs to the summed loss. Ours is a mean over the rows.",
        ),
        Mistake(
            "mean-over-entries",
            lambda X, Y, t: maths.softmax_gradient(X, Y, t) / Y.shape[1],
            "You divided by all n × k entries of Y. The mean is over its rows.",
        ),
        Mistake(
            "mean-over-classes",
            lambda X, Y, t: maths.softmax_gradient(X, Y, t) * len(X) / Y.shape[1],
            "You divided by the number of classes, and not of rows.",
        ),
        Mistake(
            "stray-two",
            lambda X, Y, t: 2 * maths.softmax_gradient(X, Y, t),
            "The 2 belongs to squared error. Cross-entropy has none.",
        ),
        Mistake(
            "no-softmax",
            lambda X, Y, t: _gradient_with(X, Y, X @ t),
            "You compared Y with the scores, and not with their probabilities.",
        ),
        Mistake(
            "not-divided",
            lambda X, Y, t: _gradient_with(X, Y, np.exp(X @ t)),
            "You compared Y with the exponentials, before they were made into shares.",
        ),
        Mistake(
            "sigmoid-of-each",
            lambda X, Y, t: _gradient_with(X, Y, maths.sigmoid(X @ t)),
            "You used the sigmoid, which trains a separate yes-or-no model for each class.",
        ),
        Mistake(
            "down-the-columns",
            lambda X, Y, t: _gradient_with(X, Y, softmax((X @ t).T).T),
            "Your probabilities add up to 1 down each column. They should along each row.",
        ),
        Mistake(
            "whole-table",
            lambda X, Y, t: _gradient_with(X, Y, _shares(np.exp(X @ t), None)),
            "Your probabilities add up to 1 over the whole table. They should along each row.",
        ),
        Mistake(
            "flat-totals",
            lambda X, Y, t: _gradient_with(X, Y, (e := np.exp(X @ t)) / e.sum(axis=1)),
            f"You divided by the rows' totals as a flat vector. {_FLAT}",
        ),
        Mistake(
            "hard-labels",
            lambda X, Y, t: _gradient_with(X, Y, np.eye(Y.shape[1])[(X @ t).argmax(axis=1)]),
            "You used the class that each row would be called. The gradient needs its "
            "probabilities.",
        ),
        Mistake(
            "own-class-only",
            lambda X, Y, t: _gradient_with(X, Y, Y * softmax(X @ t)),
            "You kept only each row's own class. The other scores are in the total, so the loss "
            "depends on them too.",
        ),
        Mistake(
            "extra-derivative",
            lambda X, Y, t: X.T @ (((P := softmax(X @ t)) - Y) * P * (1 - P)) / len(X),
            "You multiplied by p(1 − p). P − Y is already the derivative with respect to the "
            "scores.",
        ),
        Mistake(
            "no-features",
            lambda X, Y, t: np.mean(softmax(X @ t) - Y, axis=0),
            "That is the intercepts' row alone. Each other row weights the errors by its own "
            "column of X.",
        ),
        Mistake(
            "errors-alone",
            lambda X, Y, t: (softmax(X @ t) - Y) / len(X),
            "You stopped at the derivative with respect to the scores. One more step reaches θ.",
        ),
        Mistake(
            "missing-transpose",
            lambda X, Y, t: X @ (softmax(X @ t) - Y) / len(X),
            "You used the rows of X. The gradient needs its columns, so a transpose is missing.",
        ),
    ],
    probe=_training_set,
)

ODDS_BETWEEN_CLASSES = Number(
    "odds-between-classes",
    solution="""
        chinstrap, gentoo = 1.3475, 0.4819
        answer = np.exp(chinstrap - gentoo)
    """,
    explanation=(
        "The log odds between two classes are the gap between their scores, whichever class is "
        "the reference."
    ),
    hints=[
        "How much does one more millimetre add to the gap between the two species' scores?",
        "The odds are the exponential of that gap.",
    ],
    mistakes=[
        Mistake(
            "against-the-reference",
            np.exp(1.3475),
            "That is for Chinstrap against Adelie. Gentoo's score rises too.",
        ),
        Mistake(
            "log-odds",
            1.3475 - 0.4819,
            "That is what is added to the log odds. What does it do to the odds?",
        ),
        Mistake("other-way-round", np.exp(0.4819 - 1.3475), "That is Gentoo against Chinstrap."),
        Mistake(
            "ratio-of-slopes",
            1.3475 / 0.4819,
            "You divided the slopes. It is their exponentials that are divided.",
        ),
        Mistake(
            "difference-of-factors",
            np.exp(1.3475) - np.exp(0.4819),
            "You subtracted one factor from the other. Odds are a ratio.",
        ),
    ],
)

NEWTON_ON_THE_HOUSES = Choice(
    "newton-on-the-houses",
    solution='answer = "a"',
    explanation="The squared error is a bowl already, so Newton's stand-in for it is exact.",
    hints=[
        "Newton's method jumps to the bottom of a bowl that matches the loss nearby.",
        "How well can such a bowl match the mean squared error?",
    ],
    mistakes=[
        Mistake(
            "one-for-each-parameter",
            "b",
            "The Hessian deals with every direction at once, and not one at a time.",
        ),
        Mistake(
            "a-handful",
            "c",
            "That is usual when the curvature changes from place to place. Does it, for a line?",
        ),
        Mistake(
            "narrow-valley",
            "d",
            "The valley slowed descent because two curvatures had to share one α. Newton's "
            "method has no α.",
        ),
    ],
)

CLASS_RECALL = Number(
    "class-recall",
    solution="""
        hits = 15
        named_chinstrap, really_chinstrap = 8 + 15 + 1, 48 + 15 + 5
        answer = [hits / named_chinstrap, hits / really_chinstrap]
    """,
    explanation="Precision divides the diagonal entry by its column, and recall by its row.",
    hints=[
        "Both ratios have the Chinstraps that were named rightly on top.",
        "Precision divides by all the birds that we called Chinstrap, and recall by all that "
        "really are.",
    ],
    mistakes=[
        Mistake(
            "swapped",
            [15 / 68, 15 / 24],
            "You swapped the row and the column. A row holds the birds that really are of one "
            "species.",
        ),
        Mistake(
            "hits-over-errors",
            [15 / 9, 15 / 53],
            "You divided by the errors alone. Each divisor includes the birds named rightly.",
        ),
        Mistake(
            "one-rival",
            [15 / 23, 15 / 63],
            "You left out the Gentoos. Every other class counts as a no.",
        ),
        Mistake(
            "accuracy",
            [278 / 342, 15 / 68],
            "Your first figure is the accuracy. Precision looks at one column.",
        ),
        Mistake(
            "per-cent",
            [100 * 15 / 24, 100 * 15 / 68],
            "Those are in per cent. Give each between 0 and 1.",
        ),
        Mistake(
            "other-table",
            [60 / 64, 60 / 68],
            "Those are from the first table. Use the one for flippers alone.",
        ),
    ],
)

RARE_CLASS = Choice(
    "rare-class",
    solution='answer = "b"',
    explanation=(
        "A rarer class is less often the most probable, and each miss of it counts for less of the "
        "whole."
    ),
    hints=[
        "Which species do most of the errors belong to, and how many of those birds will be left?",
        "The model learns how common each species is. When will Chinstrap be its best bet?",
    ],
    mistakes=[
        Mistake(
            "both-fall",
            "a",
            "Accuracy counts birds, and most of the birds that we got wrong will be gone.",
        ),
        Mistake(
            "both-rise",
            "c",
            "The Chinstraps that remain look just as much like Adelies, and are more outnumbered.",
        ),
        Mistake(
            "no-change",
            "d",
            "The birds look the same, but the intercepts also learn how common each species is.",
        ),
    ],
)

LESSON = Lesson(
    "18 · More than two classes",
    [
        SOFTMAX,
        ADD_TO_EVERY_SCORE,
        SAFE_SOFTMAX,
        CROSS_ENTROPY,
        LOG_TOTAL_DERIVATIVE,
        SOFTMAX_GRADIENT,
        ODDS_BETWEEN_CLASSES,
        NEWTON_ON_THE_HOUSES,
        CLASS_RECALL,
        RARE_CLASS,
    ],
)

RECIPES = [
    Recipe(
        "softmax",
        "Two rows have the scores {scores}. What are their probabilities, as a list of two rows?",
        lambda rng: (_table(rng, 2, 3, -2, 3),),
        revisits=["add-to-every-score", "safe-softmax", "odds-between-classes"],
    ),
    Recipe(
        "cross-entropy",
        "The rows of Y are {Y}, and those of P are {P}. What is the cross-entropy?",
        lambda rng: _labels_and_probabilities(rng, 3, 3),
    ),
    Recipe(
        "softmax-gradient",
        "The rows of X are {X}, those of Y are {Y}, and those of θ are {theta}. What is the "
        "gradient of the mean cross-entropy, as a list of two rows?",
        lambda rng: (
            maths.design_matrix([0, int(rng.integers(1, 3))]),
            rng.permutation(np.eye(3))[:2],
            np.array([np.zeros(3), rng.permutation([-1, 0, 2])]),
        ),
        revisits=["log-total-derivative"],
    ),
]
