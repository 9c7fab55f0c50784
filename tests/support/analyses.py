"""Tables and checks that the tests of `analyse` share."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lessonlib as ll

REAL = Path(__file__).parents[3] / "shared" / "real"


def real(name):
    if not REAL.exists():
        pytest.skip("../shared/real is not here")
    return ll.read_table(REAL / f"{name}.csv", quiet=True)


def curved(rows=200, seed=0):
    rng = np.random.default_rng(seed)
    x, z = rng.uniform(1, 10, rows), rng.normal(size=rows)
    return pd.DataFrame({"x": x, "z": z, "y": 20 + 0.4 * (x - 4) ** 2 + z + rng.normal(size=rows)})


def words(report):
    return " ".join(repr(report).split())


def run_its_code(analysis, table):
    names = {"ll": ll, "table": table}
    exec(analysis.code, names)
    assert repr(names["my_analysis"]) == repr(analysis)


def followed(analysis):
    """Each analysis on the way, when the first remedy is taken every time."""
    path = [analysis]
    while path[-1].remedies:
        path.append(path[-1].remedies[0].apply())
        assert len(path) < 8
    return path
