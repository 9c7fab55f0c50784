"""NIST's reference problems for least squares, read from a folder beside the checkout."""

import re
from pathlib import Path

import numpy as np

import lessonlib as ll

FOLDER = Path(__file__).parents[3] / "shared" / "nist"
NAMES = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NAMES += [f"Wampler{number}" for number in range(1, 6)]


def correct_digits(name, seed=None):
    """Of the worst coefficient and the worst standard error. A seed shuffles the rows first."""
    lines = (FOLDER / f"{name}.dat").read_text(encoding="ascii").splitlines()
    certified = np.array(
        [line.split()[1:] for line in lines[30:60] if re.match(r"\s+B\d", line)], float
    )
    table = np.loadtxt(lines[60:])
    if seed is not None:
        table = np.random.default_rng(seed).permutation(table)
    intercept, features = not name.startswith("NoInt"), table[:, 1:]
    if features.shape[1] == 1:
        features = ll.maths.powers(features, len(certified) - intercept)
    fit = ll.fit_linear(features, table[:, 0], intercept=intercept)
    misses = np.abs(np.column_stack([fit.theta, fit.stderr]) - certified)
    relative = misses / np.where(certified == 0, 1, np.abs(certified))
    return -np.log10(np.maximum(relative.max(axis=0), 1e-15))
