"""The exercises of lesson 10."""

import math

import numpy as np

from lessonlib.checking import Choice, Function, Lesson, Mistake, Number
from lessonlib.checking.exercise import PROBE_SHAPES
from lessonlib.exercises import probes

_ROOT_TWO_PI = np.sqrt(2 * np.pi)
_UNDERFLOW = (
    "You multiplied the densities before taking the logarithm. That works for a few rows, but "
    "for some hundreds the product is too small for a float, and becomes zero."
)

LIKELIHOOD_CLAIM = Choice(
    "likelihood-claim",
    solution='answer = "c"',
    explanation=(
        "A likelihood runs from the line to the data. To go from the data to the line, you need a "
        "prior too."
    ),
    hints=[
        "What did we have to assume before we could draw the bells?",
        "The bells are spread over prices, not over lines.",
    ],
    mistakes=[
        Mistake(
            "likelihood-as-posterior",
            "a",
            "That reverses the condition. We supposed the line, and asked about the prices.",
        ),
        Mistake(
            "passes-through",
            "b",
            "Whether a line passes through the data is not a matter of chance, and none of these "
            "do.",
        ),
        Mistake("about-the-future", "d", "The likelihood uses only the houses that we have seen."),
    ],
)

LOG_DENSITY = Function(
    "log-density",
    solution="""
        def log_density(r, sigma):
            return -np.log(sigma * np.sqrt(2 * np.pi)) - r**2 / (2 * sigma**2)
    """,
    explanation=(
        "The logarithm turns the product into a sum, and strips the exponential off its exponent."
    ),
    hints=[
        "The density is a fraction times an exponential. Take the logarithm of each.",
        "log(1/a) is −log a, and log(eᵇ) is b.",
    ],
    mistakes=[
        Mistake(
            "no-logarithm",
            lambda r, s: np.exp(-((r / s) ** 2) / 2) / (s * _ROOT_TWO_PI),
            "That is the density itself.",
        ),
        Mistake(
            "no-constant",
            lambda r, s: -((r / s) ** 2) / 2,
            "You dropped the fraction in front. It does not depend on r, but it does depend on σ.",
        ),
        Mistake(
            "constant-sign",
            lambda r, s: np.log(s * _ROOT_TWO_PI) - (r / s) ** 2 / 2,
            "σ√(2π) is in the denominator, so check the sign of its logarithm.",
        ),
        Mistake(
            "constant-not-logged",
            lambda r, s: 1 / (s * _ROOT_TWO_PI) - (r / s) ** 2 / 2,
            "You did not take the logarithm of the fraction in front.",
        ),
        Mistake(
            "product-of-logs",
            lambda r, s: np.log(s * _ROOT_TWO_PI) * (r / s) ** 2 / 2,
            "You multiplied the two logarithms. The logarithm of a product is a sum.",
        ),
        Mistake(
            "brackets",
            lambda r, s: -np.log(s * _ROOT_TWO_PI) - r**2 / 2 * s**2,
            "You divided by 2 and then multiplied by σ². Put brackets round the divisor.",
        ),
        Mistake(
            "sigma-not-squared",
            lambda r, s: -np.log(s * _ROOT_TWO_PI) - r**2 / (2 * s),
            "The σ under r² needs squaring.",
        ),
        Mistake(
            "no-root",
            lambda r, s: -np.log(s * 2 * np.pi) - (r / s) ** 2 / 2,
            "The square root of 2π has gone missing.",
        ),
        Mistake(
            "exponent-sign",
            lambda r, s: -np.log(s * _ROOT_TWO_PI) + (r / s) ** 2 / 2,
            "Yours rises as the miss grows. The exponent keeps its minus sign.",
        ),
        Mistake(
            "constant-sign",
            lambda r, s: np.log(_ROOT_TWO_PI / s) - (r / s) ** 2 / 2,
            "√(2π) is in the denominator with σ, so its logarithm is subtracted too.",
        ),
    ],
    probe=probes.numbers((-6, 6), (1.3, 4)),
)


def _likelihood(r: np.ndarray, sigma: float) -> float:
    return float(np.prod(np.exp(-((r / sigma) ** 2) / 2) / (sigma * _ROOT_TWO_PI)))


def _residuals_and_sigma(rng: np.random.Generator, n: int, p: int) -> tuple[np.ndarray, float]:
    r = probes.distinct(rng, n, -7, 7)
    if (n, p) == PROBE_SHAPES[-1]:  # so many rows that a product of their densities underflows
        r = np.resize(r, 400)
    return r, round(rng.uniform(2.2, 5), 1)


LOG_LIKELIHOOD = Function(
    "log-likelihood",
    solution="""
        def my_log_likelihood(r, sigma):
            constant = -len(r) * np.log(sigma * np.sqrt(2 * np.pi))
            return constant - np.sum(r**2) / (2 * sigma**2)
    """,
    explanation="Every row brings the same constant, and its own squared residual.",
    hints=["It is the sum of the rows' log densities.", "The constant term appears n times."],
    mistakes=[
        Mistake(
            "constant-once",
            lambda r, s: -np.log(s * _ROOT_TWO_PI) - r @ r / (2 * s**2),
            "You counted the constant once. Every row brings one.",
        ),
        Mistake(
            "no-constant",
            lambda r, s: -(r @ r) / (2 * s**2),
            "You dropped the constant. It does not move the best θ, but it is part of ℓ.",
        ),
        Mistake(
            "negative",
            lambda r, s: len(r) * np.log(s * _ROOT_TWO_PI) + r @ r / (2 * s**2),
            "That is minus the log-likelihood, which is the loss.",
        ),
        Mistake(
            "mean-for-sum",
            lambda r, s: -np.log(s * _ROOT_TWO_PI) - np.mean(r**2) / (2 * s**2),
            "You averaged over the rows. A log-likelihood is their sum.",
        ),
        Mistake(
            "brackets",
            lambda r, s: -len(r) * np.log(s * _ROOT_TWO_PI) - r @ r / 2 * s**2,
            "You divided by 2 and then multiplied by σ². Put brackets round the divisor.",
        ),
        Mistake(
            "sigma-not-squared",
            lambda r, s: -len(r) * np.log(s * _ROOT_TWO_PI) - r @ r / (2 * s),
            "The σ under the sum of squares needs squaring.",
        ),
        Mistake(
            "squared-too-late",
            lambda r, s: -len(r) * np.log(s * _ROOT_TWO_PI) - r.sum() ** 2 / (2 * s**2),
            "You squared after adding up the residuals.",
        ),
        Mistake(
            "constant-n-times-over",
            lambda r, s: -(len(r) ** 2) * np.log(s * _ROOT_TWO_PI) - r @ r / (2 * s**2),
            "Your constant is multiplied by n and also summed over the rows.",
        ),
        Mistake(
            "product-of-logs",
            lambda r, s: np.prod(-np.log(s * _ROOT_TWO_PI) - (r / s) ** 2 / 2),
            "You multiplied the log densities. Densities multiply, so their logarithms add.",
        ),
        Mistake(
            "base-ten",
            lambda r, s: -len(r) * np.log10(s * _ROOT_TWO_PI) - r @ r / (2 * s**2),
            "You took the constant's logarithm to base 10. Ours is natural.",
        ),
        Mistake("log-of-product", lambda r, s: np.log(_likelihood(r, s)), _UNDERFLOW),
        Mistake("log-of-product", lambda r, s: math.log(_likelihood(r, s)), _UNDERFLOW),  # stops
    ],
    probe=_residuals_and_sigma,
)

LAPLACE_LOSS = Choice(
    "laplace-loss",
    solution='answer = "b"',
    explanation=(
        "The logarithm strips off the exponential and leaves |r|/b, so the loss is the absolute "
        "error."
    ),
    hints=[
        "Take minus the logarithm of the density.",
        "Add that up over the rows, and ignore the constants.",
    ],
    mistakes=[
        Mistake(
            "always-squares",
            "a",
            "The squares came from the r² in the Gaussian's exponent. What is in this exponent?",
        ),
        Mistake(
            "worst-case",
            "c",
            "Every row contributes a factor to the likelihood, not only the worst.",
        ),
        Mistake(
            "no-logarithm",
            "d",
            "The densities are multiplied and not added, and it is their logarithms that add.",
        ),
    ],
)

PRIOR_TO_LAMBDA = Number(
    "prior-to-lambda",
    solution="""
        noise_sd, prior_sd = 12, 4
        answer = noise_sd**2 / prior_sd**2
    """,
    explanation="λ is a ratio of variances: the noise's, over the prior's.",
    hints=["Which number is σ, and which is τ?", "Both are squared."],
    mistakes=[
        Mistake(
            "not-squared", 3, "You compared the standard deviations. λ compares the variances."
        ),
        Mistake(
            "upside-down",
            1 / 9,
            "Your ratio is upside down. Noisier data should mean a stronger penalty.",
        ),
        Mistake("prior-not-squared", 36, "You squared σ, but not τ."),
        Mistake("noise-not-squared", 0.75, "You squared τ, but not σ."),
    ],
)

MORE_DATA = Choice(
    "more-data",
    solution='answer = "d"',
    explanation="The likelihood narrows as the rows pile up, and the prior stays as it was.",
    hints=[
        "Which of the two curves changes?",
        "The sum of squares has a term for each row. The penalty does not.",
    ],
    mistakes=[
        Mistake(
            "lambda-is-a-share",
            "a",
            "λ is unchanged, but the sum of squares that it competes with is far larger.",
        ),
        Mistake("prior-wins", "b", "It is the data that has gained strength, not the prior."),
        Mistake(
            "even-compromise",
            "c",
            "The compromise leans towards the narrower curve, and one of them has narrowed a "
            "great deal.",
        ),
    ],
)


def _either_side_of_the_cut(rng: np.random.Generator, rows: int, columns: int) -> tuple[float, ...]:
    sxy_over_lam = dict(zip(PROBE_SHAPES, (2.5, -3, 0.45, -0.45, 0.55, -0.55, 1.5), strict=True))
    lam = 2.0 * int(rng.integers(2, 6))
    return (
        round(lam * sxy_over_lam.get((rows, columns), rng.uniform(-2, 2)), 2),
        round(rng.uniform(2, 9), 1),
        lam,
    )


SOFT_THRESHOLD = Function(
    "soft-threshold",
    solution="""
        def my_lasso_slope(sxy, sxx, lam):
            evidence = max(abs(sxy) - lam / 2, 0)
            return np.sign(sxy) * evidence / sxx
    """,
    explanation="Sxy moves towards zero by λ/2, and stops if it gets there.",
    hints=[
        "Compare the size of Sxy with λ/2 first.",
        "If it is larger, move it towards zero by λ/2, and divide by Sxx.",
    ],
    mistakes=[
        Mistake(
            "positive-case-only",
            lambda xy, xx, lam: (xy - lam / 2) / xx,
            "That is only the case of a positive slope. There are two more.",
        ),
        Mistake(
            "no-negative-case",
            lambda xy, xx, lam: max(xy - lam / 2, 0) / xx,
            "You return zero for every negative Sxy. Strong evidence of a negative slope should "
            "count too.",
        ),
        Mistake(
            "no-zero-case",
            lambda xy, xx, lam: (xy - np.sign(xy) * lam / 2) / xx,
            "With weak evidence, your slope shoots through zero and changes sign. It should stop "
            "there.",
        ),
        Mistake(
            "sign-lost",
            lambda xy, xx, lam: max(abs(xy) - lam / 2, 0) / xx,
            "Your slope is never negative. Put the sign of Sxy back.",
        ),
        Mistake(
            "whole-lambda",
            lambda xy, xx, lam: np.sign(xy) * max(abs(xy) - lam, 0) / xx,
            "You took away all of λ. Check what happened to the 2 in the derivation.",
        ),
        Mistake(
            "hard-threshold",
            lambda xy, xx, lam: xy / xx * (abs(xy) > lam / 2),
            "The slopes that survive should be shrunk as well.",
        ),
        Mistake(
            "ridge",
            lambda xy, xx, lam: xy / (xx + lam),
            "That is the ridge slope, which never reaches zero.",
        ),
        Mistake(
            "negative-pushed-away",
            lambda xy, xx, lam: (xy - lam / 2) / xx * (abs(xy) > lam / 2),
            "Your negative slopes are pushed away from zero. The penalty pulls from both sides.",
        ),
        Mistake(
            "wrong-cut",
            lambda xy, xx, lam: (xy - np.sign(xy) * lam / 2) / xx * (abs(xy) > lam),
            "Your slopes are shrunk rightly, but too many are set to zero. Check the cut-off.",
        ),
        Mistake(
            "brackets",
            lambda xy, xx, lam: (xy - np.sign(xy) * lam / 2 / xx) * (abs(xy) > lam / 2),
            "Only the λ term is divided by Sxx. Put brackets round the top.",
        ),
        Mistake(
            "cut-not-mirrored",
            lambda xy, xx, lam: (xy - np.sign(xy - lam / 2) * lam / 2) / xx * (xy != lam / 2),
            "Your negative case takes over the zero case. It needs Sxy below −λ/2, not λ/2.",
        ),
    ],
    probe=_either_side_of_the_cut,
)

LESSON = Lesson(
    "10 · Likelihood and priors",
    [
        LIKELIHOOD_CLAIM,
        LOG_DENSITY,
        LOG_LIKELIHOOD,
        LAPLACE_LOSS,
        PRIOR_TO_LAMBDA,
        MORE_DATA,
        SOFT_THRESHOLD,
    ],
)
