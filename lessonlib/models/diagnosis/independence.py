"""Independence: does each residual echo the one before?"""

from lessonlib import maths
from lessonlib.models.diagnosis.echo import find_echo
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
    """The verdict, and the correlation that later tests should allow for."""
    if model.spare < FEWEST_TO_TEST or not (echo := find_echo(model)):
        return TOO_FEW, 0
    p_value, rho = echo.p_value, echo.rho
    anyway = f", where fitting alone would leave {echo.expected:z.2f}" * bool(echo.expected)
    evidence = (
        f"Durbin–Watson is {maths.durbin_watson(model.residuals):.2f}, where 2 means no echo, and "
        f"neighbours have a correlation of {echo.correlation:z.2f}{anyway} ({echo.test} test, "
        f"{p_text(p_value)})."
    ).replace("-", "−")
    if not MEMORY.is_broken(p_value, abs(rho)):
        return MEMORY.acquit(p_value, abs(rho), evidence, model.spare), 0
    habit = "come in runs: each echoes the one before" if rho > 0 else "swing from side to side"
    summary = f"The residuals {habit}."
    return Verdict("violated", summary, evidence, _REMEDY, p_value, abs(rho)), rho
