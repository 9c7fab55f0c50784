"""Why a fit cannot be made, kept apart from what to do about it."""

from dataclasses import astuple, dataclass


@dataclass(eq=False)
class FitError(ValueError):
    """`advice` suits any caller. `ridge_advice` replaces it for one that can pass `ridge=`."""

    cause: str
    advice: str
    ridge_advice: str
    evidence: str = ""

    def __post_init__(self) -> None:
        self.args = astuple(self)  # from which pickle remakes it

    def __str__(self) -> str:
        return f"{self.cause} {self.ridge_advice or self.advice}\n{self.evidence}".rstrip()


class Separated(FitError):
    """The classes are separated, so only a penalised fit exists."""
