"""Judge a fit's assumptions. `lessonlib.reports` displays the result."""

from lessonlib.models.diagnosis.examine import examine
from lessonlib.models.diagnosis.features import Feature
from lessonlib.models.diagnosis.results import Diagnosis, InfluentialRow, Residuals, Verdict

__all__ = ["Diagnosis", "Feature", "InfluentialRow", "Residuals", "Verdict", "examine"]
