"""Loaded before any test or notebook, so that none reads or touches a learner's progress."""

import os

from lessonlib.jupyter.rerun import REPEATABLE

os.environ.update(REPEATABLE)
