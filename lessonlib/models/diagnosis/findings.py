"""What a test of one assumption returns, and when that counts as a violation."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Status = Literal[
    "violated", "no sign of trouble", "too few to tell", "not judged", "does not apply"
]
Reason = Literal[
    "too few rows",
    "unordered",
    "constant target",
    "exact fit",
    "negligible noise",
    "equal residuals",
    "needs penalty",
    "only groups",
    "constant features",
    "labels",
    "several labels",
    "doubtful rows",
    "earlier fault",
]

# Residual degrees of freedom, which are rows less parameters.
MIN_DF_TO_TEST = 8
MIN_DF_TO_PASS = 25  # with fewer, a plain fault would usually be missed


class Threshold(NamedTuple):
    """A fault must be both unlikely to be chance, and large enough to matter."""

    alpha: float
    min_size: float

    def is_exceeded(self, p_value: float, size: float | None) -> bool:
        return p_value < self.alpha and size is not None and size >= self.min_size

    def status(self, p_value: float, size: float | None, df_resid: int) -> Status:
        if self.is_exceeded(p_value, size):
            return "violated"
        return "too few to tell" if df_resid < MIN_DF_TO_PASS else "no sign of trouble"


# The alphas add up to a report's chance of a false alarm. Faults that are hard to see get more.
THRESHOLDS = {
    "linearity": Threshold(0.006, 0.1),
    "independence": Threshold(0.001, 0.1),
    "homoscedasticity": Threshold(0.04, 1.25),
    "normality": Threshold(0.008, 0.25),
}


@dataclass(frozen=True, eq=False)
class Untested:
    """An assumption for which no test was run."""

    status: Status
    reason: Reason


@dataclass(frozen=True, eq=False)
class Tested:
    """`p_value` is corrected for multiple comparisons. `suspects` names the features to blame."""

    status: Status
    p_value: float
    size: float | None
    suspects: tuple[str, ...]


Finding = Tested | Untested

TOO_FEW_ROWS = Untested("too few to tell", "too few rows")
