"""Loaded before any test or notebook, so that none reads or touches a learner's progress."""

import os

# Tests run side by side, so numpy's threads would only fight over the cores. It reads this once.
os.environ.setdefault("OMP_NUM_THREADS", "1")

from lessonlib.jupyter.rerun import REPEATABLE

os.environ.update(REPEATABLE)
