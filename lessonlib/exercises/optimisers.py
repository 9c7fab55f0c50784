"""The exercises of lesson 12."""

import numpy as np

from lessonlib.checking import Choice, Function, Lesson, Mistake, Number
from lessonlib.exercises import probes
from lessonlib.maths import Array

ROW_GRADIENT = Function(
    "row-gradient",
    solution="""
        def my_row_gradient(x, y, theta):
            return 2 * (x @ theta - y) * x
    """,
    explanation="It is the row itself, scaled by twice its error.",
    hints=[
        "This is the gradient of lesson 03, with n = 1.",
        "The error is one number. It multiplies each entry of x.",
    ],
    mistakes=[
        Mistake(
            "sign",
            lambda x, y, t: 2 * (y - x @ t) * x,
            "Yours points downhill. The residual falls when the prediction rises.",
        ),
        Mistake(
            "dropped-two",
            lambda x, y, t: (x @ t - y) * x,
            "You lost the 2 that comes down from the square.",
        ),
        Mistake(
            "divided-by-length",
            lambda x, y, t: 2 * (x @ t - y) * x / len(x),
            "You divided by the length of x, which counts parameters. There is only one row.",
        ),
        Mistake(
            "elementwise",
            lambda x, y, t: 2 * (x * t - y) * x,
            "Your prediction multiplies x by θ entry by entry, and never adds up.",
        ),
        Mistake(
            "no-inner-derivative",
            lambda x, y, t: 2 * (x @ t - y),
            "That is one number, and each parameter needs its own. The chain rule has one more "
            "factor.",
        ),
        Mistake(
            "wrong-variable",
            lambda x, y, t: 2 * (x @ t - y) * t,
            "You differentiated with respect to x. Here θ is what varies.",
        ),
    ],
    probe=lambda rng, n, p: (
        np.append(1, probes.distinct(rng, p - 1, 2 if n < 6 else -6, 6)),
        float(rng.integers(2, 20)) + 0.25,
        probes.theta(rng, p),
    ),
)

BATCH_NOISE = Number(
    "batch-noise",
    solution="""
        times_quieter = 60 / 12
        answer = 20 * times_quieter**2
    """,
    explanation=(
        "The noise falls as the root of the batch size, so a fifth of the noise takes five "
        "squared times the rows."
    ),
    hints=["By what factor must the noise fall?", "The noise is in proportion to 1/√B."],
    mistakes=[
        Mistake(
            "in-proportion",
            100,
            "You scaled the batch in proportion. The noise falls only as its square root.",
        ),
        Mistake(
            "root-for-square", 20 * 5**0.5, "You took a root. To undo a square root, you square."
        ),
        Mistake("factor-only", 25, "That is how many times larger the batch must be."),
        Mistake("smaller-batch", 4, "A smaller batch is noisier."),
    ],
)

EPOCH_STEPS = Number(
    "epoch-steps",
    solution="""
        in_one_epoch = np.ceil(1000 / 64)
        answer = 3 * in_one_epoch
    """,
    explanation="Each epoch has fifteen full batches, and one more for the rows left over.",
    hints=[
        "How many batches does it take to use every row once?",
        "Round that up, and then multiply by the epochs.",
    ],
    mistakes=[
        Mistake(
            "leftover-dropped",
            45,
            "You dropped the rows that are left over. They make one more, smaller batch.",
        ),
        Mistake("not-rounded", 3000 / 64, "A small batch is still a whole step."),
        Mistake(
            "rounded-too-late",
            47,
            "Each epoch ends with its own small batch, so round up before you multiply.",
        ),
        Mistake("one-epoch", 16, "That is a single epoch."),
        Mistake("rows", 3000, "That is the number of rows read. A step uses a whole batch."),
    ],
)

SGD_CLAIM = Choice(
    "sgd-claim",
    solution='answer = "d"',
    explanation=(
        "The bouncing is the noise in the steps. Only shorter steps or quieter gradients will "
        "reduce it."
    ),
    hints=["What keeps θ moving once it is near the minimum?", "What sets the size of the cloud?"],
    mistakes=[
        Mistake(
            "more-epochs",
            "a",
            "The noise is as strong in the last epoch as in the first, so the cloud stays the "
            "same size.",
        ),
        Mistake("larger-steps", "b", "That magnifies the noise in each step."),
        Mistake(
            "no-shuffle",
            "c",
            "Each row would still pull its own way, and now always in the same order.",
        ),
    ],
)

MOMENTUM_STEP = Function(
    "momentum-step",
    solution="""
        def my_momentum_step(theta, v, g, alpha, beta):
            new_v = beta * v + g
            return theta - alpha * new_v, new_v
    """,
    explanation="The velocity is updated first, and θ moves by the new one.",
    hints=["Update the velocity first.", "θ moves against the new velocity, scaled by α."],
    mistakes=[
        Mistake(
            "old-velocity",
            lambda t, v, g, a, b: (t - a * v, b * v + g),
            "θ moved by the old velocity, so the new gradient had no effect on it.",
        ),
        Mistake(
            "velocity-unused",
            lambda t, v, g, a, b: (t - a * g, b * v + g),
            "You updated the velocity, but θ moved by the gradient alone.",
        ),
        Mistake(
            "velocity-not-kept",
            lambda t, v, g, a, b: (t - a * (b * v + g), v),
            "θ is right, but you returned the old velocity.",
        ),
        Mistake(
            "running-mean",
            lambda t, v, g, a, b: (t - a * (b * v + (1 - b) * g), b * v + (1 - b) * g),
            "You scaled the gradient by 1 − β. That is Adam's convention. Our velocity gains all "
            "of it.",
        ),
        Mistake(
            "rate-inside",
            lambda t, v, g, a, b: (t + b * v - a * g, b * v - a * g),
            "You folded α into the velocity. Some books do, but ours adds up plain gradients.",
        ),
        Mistake(
            "uphill",
            lambda t, v, g, a, b: (t + a * (b * v + g), b * v + g),
            "You are climbing. The velocity is made of gradients, which point uphill.",
        ),
        Mistake(
            "brackets",
            lambda t, v, g, a, b: (t - a * b * (v + g), b * (v + g)),
            "You faded the new gradient too. Only the old velocity fades.",
        ),
    ],
    probe=probes.numbers((1, 9), (-6, 6), (-5, 8), (0.1, 0.4), (0.6, 0.9)),
)


def _adam(
    g: Array,
    t_shift: int = 0,
    fix_m: bool = True,
    fix_v: bool = True,
    root: float = 0.5,
    betas: tuple[float, float] = (0.9, 0.999),
) -> float:
    ages, t = np.arange(len(g))[::-1], len(g) + t_shift
    m, v = ((1 - beta) * beta**ages @ values for beta, values in zip(betas, (g, g**2), strict=True))
    return float(m / (1 - betas[0] ** t * fix_m) / (v / (1 - betas[1] ** t * fix_v)) ** root)


def _corrected_in_place(gradients: Array) -> float:
    m = v = 0.0
    for t, g in enumerate(gradients, 1):
        m, v = (0.9 * m + 0.1 * g) / (1 - 0.9**t), (0.999 * v + 0.001 * g**2) / (1 - 0.999**t)
    return float(m / np.sqrt(v))


ADAM_DIRECTION = Function(
    "adam-direction",
    solution="""
        def my_adam_direction(gradients):
            m = v = 0
            for g in gradients:
                m = 0.9 * m + (1 - 0.9) * g
                v = 0.999 * v + (1 - 0.999) * g**2
            t = len(gradients)
            return (m / (1 - 0.9**t)) / np.sqrt(v / (1 - 0.999**t))
    """,
    explanation=(
        "The averages themselves are never corrected. The correction is applied to copies, when "
        "they are used."
    ),
    hints=[
        "Start both averages at zero, and update them once for each gradient.",
        "At the end, divide each by 1 − βᵗ, where t is the number of gradients.",
    ],
    mistakes=[
        Mistake(
            "no-bias-correction",
            lambda g: _adam(g, fix_m=False, fix_v=False),
            "You left out the bias correction, so both averages are still dragged towards their "
            "start at zero.",
        ),
        Mistake("half-corrected", lambda g: _adam(g, fix_v=False), "You corrected m, but not v."),
        Mistake("half-corrected", lambda g: _adam(g, fix_m=False), "You corrected v, but not m."),
        Mistake(
            "counted-from-zero",
            lambda g: _adam(g, t_shift=-1),
            "Your t is one too small. The first gradient is step 1.",
        ),
        Mistake("one-step-over", lambda g: _adam(g, t_shift=1), "Your t is one too large."),
        Mistake(
            "no-power",
            lambda g: _adam(g, t_shift=1 - len(g)),
            "You divided by 1 − β, with no power of t. That is right only for the first step.",
        ),
        Mistake(
            "no-root",
            lambda g: _adam(g, root=1),
            "You divided by the mean square, and not by its root.",
        ),
        Mistake(
            "betas-swapped",
            lambda g: _adam(g, betas=(0.999, 0.9)),
            "You swapped the two βs. The square has the longer memory.",
        ),
        Mistake(
            "last-gradient-only",
            lambda g: np.sign(g[-1]),
            "Only the last gradient counts. Are the averages reset inside your loop?",
        ),
        Mistake(
            "correction-stored",
            _corrected_in_place,
            "You stored the corrected values, so they get corrected again at every step.",
        ),
        Mistake(
            "wrong-beta",
            lambda g: _adam(g, betas=(0.9, 0.99)),
            "Your β₂ is 0.99. The usual value has one more 9.",
        ),
        Mistake(
            "sums-for-averages",
            lambda g: _adam(g) * np.sqrt(0.001) / 0.1,
            "You added each gradient whole, as momentum does. Here it is scaled by 1 − β first.",
        ),
    ],
    probe=lambda rng, n, p: (probes.distinct(rng, n, -5, 9),),
)

LESSON = Lesson(
    "12 · Optimisers",
    [ROW_GRADIENT, BATCH_NOISE, EPOCH_STEPS, SGD_CLAIM, MOMENTUM_STEP, ADAM_DIRECTION],
)
