"""Loaded before any test or notebook, so that none reads or touches a learner's progress."""

import os

from lessonlib.checking.store import FOLDER_VARIABLE, OFF

os.environ[FOLDER_VARIABLE] = OFF
