"""Simulate how often `diagnose` is right, and time it beside statsmodels and matplotlib.

Run as `python -m benchmarks.diagnosis`. docs/diagnosis.md gives the figures.
"""

import argparse
import time
from io import BytesIO
from itertools import chain, product
from statistics import median
from zlib import crc32

import numpy as np
import pandas as pd
import statsmodels.api as sm
from matplotlib.figure import Figure
from scipy import signal, special, stats
from statsmodels.stats import diagnostic, outliers_influence

import lessonlib as ll

FEATURES = {
    "uniform": lambda rng, n, d: rng.uniform(size=(n, d)),
    "normal": lambda rng, n, d: rng.normal(size=(n, d)),
    "skewed": lambda rng, n, d: rng.lognormal(0, 0.75, size=(n, d)),
    "correlated": lambda rng, n, d: rng.normal(size=(n, d)) + 1.5 * rng.normal(size=(n, 1)),
    # Faults lie along the last feature, so that one is always a number.
    "indicators": lambda rng, n, d: np.column_stack(
        [rng.permutation(n) < 0.3 * n for _ in range(d - 1)] + [rng.uniform(size=n)]
    ),
    "trend": lambda rng, n, d: np.column_stack([rng.normal(size=(n, d - 1)), np.arange(n)]),
}
# For each row, its group.
GROUPS = {
    "2 halves": lambda rng, n: np.arange(n) % 2,
    "5 uneven": lambda rng, n: uneven(rng, n, 5),
    "30 uneven": lambda rng, n: uneven(rng, n, 30),
    "tens": lambda rng, n: np.arange(n) // 10,
    "threes": lambda rng, n: np.arange(n) // 3,
    "pairs": lambda rng, n: np.arange(n) // 2,
}


def uneven(rng, n, levels):
    shares = 1 / np.arange(1, levels + 1)
    return rng.choice(levels, n, p=shares / shares.sum())


def nonlinear_part(shape, X):
    """The part of `shape` that no plane can fit, with an SD of 1."""
    missed = ll.fit_linear(X, shape).residuals
    return missed / missed.std()


def along(X):
    """The last feature, from 0 at its smallest to 1 at its largest."""
    return (X[:, -1] - X[:, -1].min()) / np.ptp(X[:, -1])


def ranked(X):
    return along(stats.rankdata(X, axis=0))


def autocorrelated(fresh):
    """AR(1) noise with a correlation of 0.6 and an SD of 1, made from independent draws."""
    return signal.lfilter([0.8], [1, -0.6], np.append(fresh[0] / 0.8, fresh[1:]))


# For each fault: the assumption that it breaks, and the noise, made from normal draws e.
FAULTS = {
    "none": (None, lambda rng, X, e: e),
    "parabola": ("linearity", lambda rng, X, e: e + 0.5 * nonlinear_part(along(X) ** 2, X)),
    "logarithm": (
        "linearity",
        lambda rng, X, e: e + 0.5 * nonlinear_part(np.log(along(X) + 0.05), X),
    ),
    "three waves": (
        "linearity",
        lambda rng, X, e: e + 0.5 * nonlinear_part(np.sin(6 * np.pi * ranked(X)), X),
    ),
    "step": ("linearity", lambda rng, X, e: e + 0.5 * nonlinear_part(ranked(X) > 0.5, X)),
    "funnel": ("homoscedasticity", lambda rng, X, e: e * (1 + 3 * along(X))),
    "funnel by rank": ("homoscedasticity", lambda rng, X, e: e * 4 ** ranked(X)),
    "AR(1)": ("independence", lambda rng, X, e: autocorrelated(e)),
    "exponential": ("normality", lambda rng, X, e: rng.exponential(size=len(e))),
    "t(3)": ("normality", lambda rng, X, e: rng.standard_t(3, len(e))),
}


def draw(rng, fault, features, n, d, model="linear"):
    """Features and a target. Among several features, the last is a minor one."""
    if features in GROUPS:
        X, y = draw(rng, fault, "uniform", n, d)
        groups = GROUPS[features](rng, n)
        return pd.DataFrame(X).assign(group=pd.Categorical(groups)), y + rng.normal(size=n)[groups]
    X = FEATURES[features](rng, n, d)
    mean = ll.maths.standardise(X) @ np.append(np.full(d - 1, 2.0), 0.3 if d > 1 else 2)
    if model == "linear":
        return X, mean + FAULTS[fault][1](rng, X, rng.normal(size=n))
    scores = 1.2 * mean / mean.std() - 0.5 + 2 * FAULTS[fault][1](rng, X, np.zeros(n))
    return X, rng.uniform(size=n) < special.expit(scores)


def simulate(fault, features, n, d, runs, seed, model="linear"):
    """The violations in each of many reports. `ordered=True` gives all four tests their chance."""
    rng = np.random.default_rng([seed, n, d, crc32(f"{fault} {features} {model}".encode())])
    fit, found = getattr(ll, f"fit_{model}"), []
    while len(found) < runs:
        try:
            fitted = fit(*draw(rng, fault, features, n, d, model))
        except ValueError:  # a small sample can have separated classes or twin indicators
            continue
        found.append(ll.diagnose(fitted, ordered=True).violations)
    return found


def false_alarms(found):
    return np.mean([bool(violations) for violations in found])


def named_and_alone(fault, found):
    wanted = FAULTS[fault][0]
    return np.mean([wanted in each for each in found]), np.mean(
        [each == {wanted} for each in found]
    )


def print_table(title, rows, runs, seed, kinds=FEATURES):
    """`rows` gives (fault, n, d, model) for each label. The last column pools the others."""
    print(f"\n{title}, of {runs} in each cell\n")
    print(f"| | {' | '.join(kinds)} | all |\n|---|---|{'---|' * len(kinds)}")
    for label, (fault, n, d, model) in rows.items():
        cells = [simulate(fault, kind, n, d, runs, seed, model) for kind in kinds]
        rates = (percentages(fault, found) for found in [*cells, list(chain(*cells))])
        print(f"| {label} | {' | '.join(rates)} |", flush=True)


def percentages(fault, found):
    if fault == "none":
        return f"{100 * false_alarms(found):.1f}"
    return " / ".join(f"{100 * rate:.0f}" for rate in named_and_alone(fault, found))


def print_rates(runs, seed):
    sizes = {
        "linear": [(10, 1), (30, 3), (60, 10), (200, 1), (200, 5), (2000, 3)],
        "logistic": [(50, 2), (200, 5), (2000, 3)],
    }
    for model, faults in ("linear", list(FAULTS)[1:]), ("logistic", ["parabola"]):
        rows = {f"n = {n}, d = {d}": ("none", n, d, model) for n, d in sizes[model]}
        print_table(f"Sound {model} fits: % with any violation", rows, 2 * runs, seed)
        rows = {f"{fault}, d = {d}": (fault, 200, d, model) for fault, d in product(faults, (1, 5))}
        print_table(f"Faulty {model} fits, n = 200: % named / named alone", rows, runs, seed)
    rows = {f"n = {n}": ("none", n, 1, "linear") for n in (40, 200)}
    print_table("Sound fits with a category: % with any violation", rows, 2 * runs, seed, GROUPS)
    # Few rows reach the ends of these features, so the SD of most changes far less than fourfold.
    kinds = ["normal", "skewed", "correlated"]
    rows = {"funnel, d = 5": ("funnel", 200, 5, "linear")}
    print_table("The hardest funnels: % named / named alone", rows, 10 * runs, seed, kinds)


def direct_checks(X, y):
    fit = sm.OLS(y, sm.add_constant(X)).fit()
    diagnostic.linear_reset(fit, power=3, use_f=True)
    diagnostic.acorr_breusch_godfrey(fit, nlags=1, result_object=True)
    diagnostic.het_breuschpagan(fit.resid, fit.model.exog)
    stats.jarque_bera(fit.resid)
    for j in range(X.shape[1]):
        outliers_influence.variance_inflation_factor(fit.model.exog, j + 1)
    return fit, fit.get_influence().cooks_distance[0]


def direct_report(X, y):
    fit, distances = direct_checks(X, y)
    figure = Figure(figsize=(840 / 72, 720 / 72), dpi=144, layout="constrained")
    *scatters, qq, in_order, influence = figure.subplots(3, 3).flat
    for x, ax in zip([fit.fittedvalues, *X.T], scatters, strict=False):
        ax.plot(x, fit.resid, ".")
    sm.qqplot(fit.resid, line="q", ax=qq)
    in_order.plot(fit.resid[-260:], ".-")
    influence.plot(distances, ".")
    figure.savefig(BytesIO(), format="png")


def our_checks(X, y):
    return ll.diagnose(ll.fit_linear(X, y), ordered=True)


def seconds(job, data):
    """Processor time, which other work on the machine disturbs less than it does the clock."""
    start = time.process_time()
    job(*data)
    return time.process_time() - start


def print_timings(rounds):
    jobs = {
        "verdicts": our_checks,
        "statsmodels checks": direct_checks,
        "with display": lambda X, y: our_checks(X, y)._repr_mimebundle_(),
        "with matplotlib": direct_report,
    }
    for job in jobs.values():  # so that no timing includes an import
        job(*draw(np.random.default_rng(0), "funnel", "normal", 200, 5))
    print(f"\nProcessor seconds, fit included, d = 5: medians of {rounds}\n")
    print(f"| rows | fault | {' | '.join(jobs)} |\n|---|---|{'---|' * len(jobs)}")
    for n, fault in (
        (200, "none"),
        (10**4, "none"),
        *product([10**6], ["none", "parabola", "funnel"]),
    ):
        data = draw(np.random.default_rng(0), fault, "normal", n, 5)
        times = [[seconds(job, data) for job in jobs.values()] for _ in range(rounds)]
        cells = " | ".join(f"{median(column):.3g}" for column in zip(*times, strict=True))
        print(f"| {n:,} | {fault} | {cells} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["rates", "timings"])
    parser.add_argument("--runs", type=int, default=50, help="for a fault; some tables take more")
    parser.add_argument("--rounds", type=int, default=1, help="for each timing")
    parser.add_argument("--seed", type=int, default=2028)
    options = parser.parse_args()
    if options.only != "timings":
        print_rates(options.runs, options.seed)
    if options.only != "rates":
        print_timings(options.rounds)
