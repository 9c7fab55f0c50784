"""Does following the first remedy give honest intervals, and how long does an analysis take?

python -m benchmarks.remedies [--only coverage|timings] [--runs 200] [--rounds 3]
"""

import argparse
import re
import time
from collections.abc import Callable
from io import BytesIO
from typing import NamedTuple

import numpy as np
import pandas as pd

import lessonlib as ll
from lessonlib.maths import Array

LOW, HIGH = 1.0, 10.0
ENDS = [(LOW, LOW + 0.9), (HIGH - 0.9, HIGH)]  # the lowest and highest tenth of the range
NEW_CASES, MOST_STEPS = 200, 10

Generator = np.random.Generator
Target = Callable[[Array, Array, Generator], Array]  # of x, z and the generator


def _normal(x: Array, rng: Generator) -> Array:
    return rng.normal(size=len(x))


def _line(x: Array, z: Array) -> Array:
    return 30 + 2 * x + z


def _with_runs(x: Array, z: Array, rng: Generator) -> Array:
    noise = _normal(x, rng)
    for row in range(1, len(x)):
        noise[row] = 0.6 * noise[row - 1] + 0.8 * noise[row]
    return _line(x, z) + noise


def _plus(shape: Callable[[Array, Array], Array]) -> Target:
    return lambda x, z, rng: _line(x, z) + shape(x, z) + _normal(x, rng)


def _with_sd(sd: Callable[[Array], Array]) -> Target:
    return lambda x, z, rng: _line(x, z) + sd(x) * _normal(x, rng)


SOUND = _with_sd(np.ones_like)
FAULTS: dict[str, Target] = {
    "none": SOUND,
    "parabola": _plus(lambda x, z: 0.2 * (x - 5) ** 2),
    "logarithm": _plus(lambda x, z: 8 * np.log(x)),
    "S-curve": _plus(lambda x, z: 4 * np.tanh(x - 5)),
    "two waves": _plus(lambda x, z: 2 * np.sin(1.4 * x)),
    "step": _plus(lambda x, z: 4.0 * (x > 6)),
    "interaction": _plus(lambda x, z: 0.6 * x * z),
    "exponential growth": lambda x, z, rng: np.exp(0.3 * x + 0.1 * z + 0.25 * _normal(x, rng)),
    "power law": lambda x, z, rng: x**1.7 * np.exp(0.1 * z + 0.25 * _normal(x, rng)),
    "SD in proportion to x": _with_sd(lambda x: 0.4 * x),
    "SD falls fourfold": _with_sd(lambda x: 4 ** ((HIGH - x) / 9)),
    "SD widest at both ends": _with_sd(lambda x: 1 + 0.6 * np.abs(x - 5.5)),
    "skewed noise": lambda x, z, rng: _line(x, z) + rng.exponential(2, len(x)),
    "heavy tails": lambda x, z, rng: _line(x, z) + rng.standard_t(3, len(x)),
    "autocorrelation": _with_runs,
    "code for missing": SOUND,
    "repeated rows": SOUND,
    "groups": SOUND,
}


class Outcome(NamedTuple):
    """Coverage is at the low end and the high end."""

    steps: int
    coverage_before: list[float]
    coverage: list[float]


def draw(fault: str, rows: int, rng: Generator, span: tuple[float, float]) -> pd.DataFrame:
    x, z = rng.uniform(*span, rows), rng.normal(size=rows)
    table = pd.DataFrame({"x": x, "z": z, "y": FAULTS[fault](x, z, rng)})
    if fault == "groups":
        table["site"] = np.arange(rows) % 25
        table["y"] += rng.normal(size=25)[table["site"]]
    return table


def follow_the_first_remedy(fault: str, rng: Generator, rows: int = 200) -> Outcome:
    table = draw(fault, rows, rng, (LOW, HIGH))
    if fault == "code for missing":
        table.loc[: rows // 12, "x"] = -999
    if fault == "repeated rows":
        table = pd.concat([table[: rows // 4]] * 4, ignore_index=True)
    first = last = ll.analyse(table, "y", ["x", "z"], ordered=fault == "autocorrelation")
    steps = 0
    while last.remedies and steps < MOST_STEPS:
        last, steps = last.remedies[0].apply(), steps + 1
    cases = [draw(fault, NEW_CASES, rng, span) for span in ENDS]
    intervals = [[each._result.model.interval(new).T for new in cases] for each in (first, last)]
    before, after = (
        [float(new["y"].between(*ends).mean()) for new, ends in zip(cases, pair, strict=True)]
        for pair in intervals
    )
    return Outcome(steps, before, after)


def coverage(runs: int, seed: int) -> None:
    print("| Fault | Before, low / high | After, low / high | Mean steps | Within three steps |")
    for number, fault in enumerate(FAULTS):
        rng = np.random.default_rng([seed, number])
        outcomes = [follow_the_first_remedy(fault, rng) for _ in range(runs)]
        steps, before, after = (np.array(each) for each in zip(*outcomes, strict=True))
        shares = (" / ".join(f"{100 * v:.1f}" for v in c.mean(axis=0)) for c in (before, after))
        cells = [fault, *shares, f"{steps.mean():.2f}", f"{np.mean(steps <= 3):.0%}"]
        print(f"| {' | '.join(cells)} |", flush=True)


def with_statsmodels(table: pd.DataFrame, formulas: list[str]) -> None:
    """For each formula a fit, its tests and a held-out score, and for the first, the pictures."""
    import statsmodels.formula.api as smf
    from matplotlib.figure import Figure
    from statsmodels.graphics.gofplots import qqplot
    from statsmodels.stats import diagnostic, outliers_influence, stattools

    shuffled, cut = table.sample(frac=1, random_state=0), len(table) * 3 // 4
    for formula in reversed(formulas):
        fit = smf.ols(formula, table).fit()
        design = fit.model.exog
        diagnostic.linear_reset(fit, use_f=True)
        diagnostic.het_breuschpagan(fit.resid, design)
        stattools.jarque_bera(fit.resid)
        for j in range(1, design.shape[1]):
            outliers_influence.variance_inflation_factor(design, j)
        distances = fit.get_influence().cooks_distance[0]
        smf.ols(formula, shuffled[:cut]).fit().predict(shuffled[cut:])
    checks, effects = (
        Figure((12, 10), 144, layout="constrained"),
        Figure((12, 7), 144, layout="constrained"),
    )
    axes, features = checks.subplots(3, 3).ravel(), table.drop(columns="y")
    for ax, values in zip(axes, [fit.fittedvalues, *features.T.to_numpy()], strict=False):
        ax.plot(values, fit.resid, ".")
    qqplot(fit.resid, ax=axes[6])
    axes[7].plot(distances, ".")
    for ax, name in zip(effects.subplots(2, 3).flat, features, strict=False):
        grid = np.linspace(features[name].min(), features[name].max(), 101)
        cases = pd.DataFrame({**features.mean().to_dict(), name: grid})
        band = fit.get_prediction(cases).summary_frame()
        ax.plot(grid, band["mean"])
        ax.fill_between(grid, band["mean_ci_lower"], band["mean_ci_upper"])
    for figure in checks, effects:
        figure.savefig(BytesIO())
    fit.summary().as_html()


def _for_statsmodels(formula: str) -> str:
    formula = re.sub(r"\b(log|sqrt)\(", r"np.\1(", formula)
    return re.sub(r"df=\d+", r"\g<0>, constraints='center'", formula)


def timings(rounds: int) -> None:
    """statsmodels is told which models to try: ours, and those that our remedies lead to."""
    print("| Rows | Fault | analyse | statsmodels |")
    for rows in 1000, 1000, 100_000:  # the first round only loads the libraries
        for fault in "none", "parabola", "exponential growth":
            rng = np.random.default_rng(1)
            table = draw(fault, rows, rng, (LOW, HIGH))
            table = table.assign(**{name: rng.normal(size=rows) for name in "uvw"})
            ours, theirs = [], []
            for _ in range(rounds):
                start = time.process_time()
                analysis = ll.analyse(table, "y", list("xzuvw"))
                analysis._repr_mimebundle_()
                middle = time.process_time()
                models = [analysis, *(remedy.apply() for remedy in analysis.remedies)]
                formulas = [_for_statsmodels(each.formula) for each in models]
                with_statsmodels(table, formulas)
                ours.append(middle - start)
                theirs.append(time.process_time() - middle)
            print(f"| {rows:,} | {fault} | {np.median(ours):.2f} | {np.median(theirs):.2f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["coverage", "timings"])
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()
    if options.only != "timings":
        coverage(options.runs, options.seed)
    if options.only != "coverage":
        timings(options.rounds)
