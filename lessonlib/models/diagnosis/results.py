"""What a diagnosis finds."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from lessonlib.maths import Array
from lessonlib.models.diagnosis.features import Feature

ASSUMPTIONS = ("linearity", "independence", "homoscedasticity", "normality")

Status = Literal[
    "violated", "no sign of trouble", "too few to tell", "not judged", "does not apply"
]


@dataclass(frozen=True)
class Verdict:
    """On one assumption. `p_value` allows for the number of places in which the test looked."""

    status: Status
    summary: str
    evidence: str = ""
    remedy: str = ""
    p_value: float | None = None
    size: float | None = None
    suspects: tuple[str, ...] = ()

    @property
    def is_violated(self) -> bool:
        return self.status == "violated"


class InfluentialRow(NamedTuple):
    """`cooks_distance` is infinite for a row without which the model could not be fitted."""

    label: Hashable
    position: int
    cooks_distance: float
    leverage: float


class Stray(NamedTuple):
    """The furthest of `rows` far-off values in a column. `bulk` is the range of its middle 90%."""

    column: str
    label: Hashable
    value: str
    rows: int
    bulk: str


@dataclass(frozen=True, eq=False)
class Residuals:
    """What the plots show. An exact or separated fit has no influence to show."""

    values: Array
    fitted: Array
    features: tuple[Feature, ...]
    cooks_distance: Array | None
    leverage: Array | None
    is_weighted: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Diagnosis:
    """`verdicts` is keyed by assumption, and `collinear` gives the VIF of each collinear term."""

    model: Literal["linear", "logistic"]
    target: str
    ordered: bool
    verdicts: Mapping[str, Verdict]
    influential: tuple[InfluentialRow, ...]
    strays: tuple[Stray, ...]
    collinear: Mapping[str, float]
    notes: tuple[str, ...]
    residuals: Residuals

    @property
    def violations(self) -> set[str]:
        return {name for name, verdict in self.verdicts.items() if verdict.is_violated}
