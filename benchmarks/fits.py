"""Time the fits beside scikit-learn and statsmodels, from arrays and from DataFrames.

Run as `python -m benchmarks.fits`. docs/benchmarks.md gives the method and the figures.
"""

import argparse
import time
import tracemalloc
from itertools import product
from statistics import median

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression, LogisticRegression

import lessonlib as ll

# statsmodels is handed its column of ones ready-made, and scikit-learn gives no standard errors.
CONTENDERS = {
    "linear": {
        "lessonlib": lambda X, ones_and_X, y: with_errors(ll.fit_linear(X, y)),
        "scikit-learn": lambda X, ones_and_X, y: LinearRegression().fit(X, y).coef_,
        "statsmodels": lambda X, ones_and_X, y: sm.OLS(y, ones_and_X).fit().bse,
    },
    "logistic": {
        "lessonlib": lambda X, ones_and_X, y: with_errors(ll.fit_logistic(X, y)),
        "scikit-learn": lambda X, ones_and_X, y: LogisticRegression(alpha=0).fit(X, y).coef_,
        "statsmodels": lambda X, ones_and_X, y: sm.Logit(y, ones_and_X).fit(disp=False).bse,
    },
}
SECONDS_FOR_EACH = 0.15


def with_errors(fit):
    return fit.theta, fit.stderr


def make_data(model, rows, features, correlation):
    """Correlated features of mixed scales and offsets."""
    rng = np.random.default_rng([rows, features])
    shared, own = rng.normal(size=(rows, 1)), rng.normal(size=(rows, features))
    z = np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * own
    signal = z @ rng.normal(size=features) / np.sqrt(features)
    y = signal + (rng.normal(size=rows) if model == "linear" else rng.logistic(size=rows))
    X = (z + rng.normal(size=features)) * rng.lognormal(0, 0.5, features)
    return X, sm.add_constant(X), y if model == "linear" else (y > 0).astype(float)


def milliseconds(fit, data):
    time.sleep(0.15)  # numpy's and scipy's BLAS threads each spin for a while after use
    times, began = [], time.perf_counter()
    while not times or time.perf_counter() - began < SECONDS_FOR_EACH:
        start = time.perf_counter()
        fit(*data)
        times.append(time.perf_counter() - start)
    return 1000 * median(times)


def extra_memory(fit, data):
    """The peak of what a fit allocates, over the size of X and y."""
    tracemalloc.start()
    fit(*data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / (8 * (np.size(data[0]) + np.size(data[2])))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", choices=CONTENDERS, default=list(CONTENDERS))
    parser.add_argument("--rows", nargs="+", type=int, default=[100, 10_000, 1_000_000])
    parser.add_argument("--features", nargs="+", type=int, default=[3, 20, 50])
    parser.add_argument("--correlation", type=float, default=0.5)
    parser.add_argument("--rounds", type=int, default=3)
    options, table = parser.parse_args(), {}
    for model, rows, features in product(options.models, options.rows, options.features):
        if model == "logistic" and rows < 5 * features:
            continue  # so few rows are always separated
        X, ones_and_X, y = arrays = make_data(model, rows, features, options.correlation)
        frames = (
            *(pd.DataFrame(t).add_prefix("x") for t in (X, ones_and_X)),
            pd.Series(y, name="y"),
        )
        for form, data in [("arrays", arrays), ("DataFrames", frames)]:
            fits = CONTENDERS[model]
            rounds = [
                {name: milliseconds(fit, data) for name, fit in fits.items()}
                for _ in range(options.rounds)
            ]
            ms = pd.DataFrame(rounds).median().to_dict()
            peer = (
                min(ms["scikit-learn"], ms["statsmodels"])
                if model == "linear"
                else ms["statsmodels"]
            )
            memory = extra_memory(fits["lessonlib"], data)
            table[model, rows, features, form] = ms | {
                "speed-up": peer / ms["lessonlib"],
                "memory": memory,
            }
    print(pd.DataFrame(table).T.round(2).to_string())


if __name__ == "__main__":
    main()
