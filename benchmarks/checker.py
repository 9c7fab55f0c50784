"""Put the model-written answers of answers.json through the checker, and time it.

Run as `python -m benchmarks.checker`. docs/benchmarks.md gives the method and the figures.
"""

import json
import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import lessonlib as ll
from lessonlib.checking.store import FOLDER_VARIABLE


def check_all(entries):
    for entry in entries:
        names = {"np": np}
        exec(entry["code"], names)
        began = time.perf_counter()
        verdict = ll.check(entry["exercise"], names["answer"])
        ms = 1000 * (time.perf_counter() - began)
        yield entry | {"passed": bool(verdict), "mistake": verdict.mistake, "ms": ms}


def main():
    entries = json.loads(Path(__file__).with_name("answers.json").read_text(encoding="utf-8"))
    with TemporaryDirectory() as folder:
        os.environ[FOLDER_VARIABLE] = folder  # saving is part of the time
        table = pd.DataFrame(check_all(entries))
    right, wrong = table[table.right], table[~table.right]
    print(table[~(table.right & table.passed)][["exercise", "mistake", "why"]].to_string())
    print(f"right answers passed: {right.passed.sum()} of {len(right)}")
    print(f"wrong answers passed: {wrong.passed.sum()} of {len(wrong)}")
    print(f"wrong answers with a named mistake: {wrong.mistake.notna().sum()}")
    print(f"ms for a check: median {table.ms.median():.1f}, slowest {table.ms.max():.1f}")


if __name__ == "__main__":
    main()
