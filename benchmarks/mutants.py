"""Check every mutant of every function's solution, and audit what each is told.

Run as `python -m benchmarks.mutants`. docs/benchmarks.md gives the method and the figures.
"""

import argparse
import time
import warnings

import pandas as pd

from lessonlib.checking import Function
from lessonlib.checking.tutor import judge
from lessonlib.course.current import tutor
from tests.support.audit import false_statements
from tests.support.mutants import mutants


def check_all(seed):
    for exercise in (e for e in tutor.exercises.values() if isinstance(e, Function)):
        for mutant in mutants(exercise):
            function, began = mutant.function(), time.perf_counter()
            verdict = judge(exercise, function)
            ms = 1000 * (time.perf_counter() - began)
            false = false_statements(exercise, function, verdict, seed)
            if false:
                print(exercise.name, mutant.code, f"FALSE: {false}\n", sep="\n")
            yield mutant.kind, not verdict, verdict.mistake is not None, bool(false), ms


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="for the audit's own inputs")
    warnings.simplefilter("ignore")
    columns = ["edit", "wrong", "named", "false", "ms"]
    table = pd.DataFrame(check_all(parser.parse_args().seed), columns=columns)
    counts = table.assign(mutants=1).groupby("edit")[["mutants", "wrong", "named", "false"]].sum()
    counts.loc["all"] = counts.sum()
    print(counts.to_string())
    print("ms for a check:", table.ms.quantile([0.5, 0.99, 1]).round(1).to_dict())


if __name__ == "__main__":
    main()
