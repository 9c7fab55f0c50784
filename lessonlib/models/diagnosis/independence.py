"""Independence: does each residual echo the one before?"""

import numpy as np

from lessonlib import maths
from lessonlib.models.diagnosis.regression import Regression
from lessonlib.models.diagnosis.results import Verdict
from lessonlib.models.diagnosis.rules import FEWEST_TO_TEST, MEMORY, TOO_FEW, p_text

UNORDERED = Verdict(
    "not judged",
    "If the rows are in time order, pass ordered=True. Rows from one school or one patient echo "
    "each other too, and no test here would see it, so ask how the data was collected.",
)
_REMEDY = (
    "Add columns for any trend or season. If the echo remains, use generalised least squares, "
    "such as GLSAR in statsmodels."
)


def judge_independence(model: Regression) -> tuple[Verdict, float]:
    """The Breusch–Godfrey test at lag 1, and the correlation that later tests should allow for."""
    r = model.residuals
    previous = model.new_part(np.append(0, r[:-1])[np.newaxis] / model.scale)
    if model.spare < FEWEST_TO_TEST or not len(previous):
        return TOO_FEW, 0
    p_value, rho = model.gain(previous).p_value, float(r[1:] @ r[:-1] / (r @ r))
    evidence = (
        f"Durbin–Watson is {maths.durbin_watson(r):.2f}, where 2 means no echo, and neighbours "
        f"have a correlation of {rho:z.2f} (Breusch–Godfrey test, {p_text(p_value)})."
    ).replace("-", "−")
    if not MEMORY.is_broken(p_value, abs(rho)):
        return MEMORY.acquit(p_value, abs(rho), evidence, model.spare), 0
    habit = "come in runs: each echoes the one before" if rho > 0 else "swing from side to side"
    summary = f"The residuals {habit}."
    return Verdict("violated", summary, evidence, _REMEDY, p_value, abs(rho)), rho
