"""Time softmax regression beside scikit-learn and statsmodels, in processor milliseconds.

Run as `OMP_NUM_THREADS=1 python -m benchmarks.softmax`. "gap" is the largest difference of any
probability from statsmodels'. scikit-learn gives no standard errors.
"""

import time
from itertools import product

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression

from benchmarks.fits import make_data
from lessonlib.data.inputs import read_features
from lessonlib.models.softmax import fit_softmax

ROUNDS = 5


def ours(X, y):
    fit = fit_softmax(read_features(X), pd.Series(y, dtype="category"))
    return fit.fitted, fit.stderr


def by_statsmodels(X, y):
    fit = sm.MNLogit(y, sm.add_constant(X)).fit(disp=False)
    return fit.predict(), fit.bse


def by_scikit_learn(solver):
    model = LogisticRegression(alpha=0, solver=solver, max_iter=1000)
    return lambda X, y: (model.fit(X, y).predict_proba(X), None)


CONTENDERS = {
    "lessonlib": ours,
    "statsmodels": by_statsmodels,
    "sklearn lbfgs": by_scikit_learn("lbfgs"),
    "sklearn newton": by_scikit_learn("newton-cholesky"),
}


def main():
    table = {}
    for rows, (features, classes) in product([1000, 100_000], [(5, 3), (10, 6)]):
        X, rng = make_data("linear", rows, features, 0.5)[0], np.random.default_rng(0)
        scores = (X - X.mean(axis=0)) @ rng.normal(size=(features, classes)) / np.sqrt(features)
        y = np.argmax(scores + rng.gumbel(size=scores.shape), axis=1)
        times, P = {name: [] for name in CONTENDERS}, {}
        for _, (name, fit) in product(range(ROUNDS), CONTENDERS.items()):
            start = time.process_time()
            P[name] = fit(X, y)[0]
            times[name].append(1000 * (time.process_time() - start))
        for name in CONTENDERS:
            gap = np.abs(P[name] - P["statsmodels"]).max()
            table[rows, features, classes, name] = f"{np.median(times[name]):.1f}", f"{gap:.0e}"
    print(pd.DataFrame(table, ["ms", "gap"]).T.to_string())


if __name__ == "__main__":
    main()
