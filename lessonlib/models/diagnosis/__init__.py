"""Test a fit's assumptions. The results are numbers, which `lessonlib.reports` puts into words.

Start at `examine.py`, which runs the tests in order. Each kind of fault has a module of its own,
and they share `regression.py`, `features.py` and `findings.py`.
"""

from lessonlib.models.diagnosis.examine import Diagnosis, examine

__all__ = ["Diagnosis", "examine"]
