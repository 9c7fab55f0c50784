"""When a test's result counts as a violation."""

from typing import NamedTuple

from lessonlib.models.diagnosis.results import Verdict

FEWEST_TO_TEST = 8  # spare rows, which are rows less parameters
FEWEST_TO_PASS = 25  # with fewer, a plain fault would usually be missed


class Rule(NamedTuple):
    """A fault must be both unlikely to be chance, and large enough to matter."""

    alpha: float
    floor: float
    no_fault: str

    def is_broken(self, p_value: float, size: float) -> bool:
        return p_value < self.alpha and size >= self.floor

    def acquit(self, p_value: float, size: float | None, evidence: str, spare: int) -> Verdict:
        """The verdict when the rule is not broken, which is not always a pass."""
        if spare < FEWEST_TO_PASS:
            return Verdict("too few to tell", _TOO_FEW, evidence, p_value=p_value, size=size)
        slight = "With so many rows a slight departure shows, but it is too small to matter."
        hint = f"There is a hint, but among so many tests it takes p < {self.alpha} to count."
        summary = slight if p_value < self.alpha else self.no_fault
        if self.alpha <= p_value < 0.05 and (size is None or size >= self.floor):
            summary = hint
        return Verdict("no sign of trouble", summary, evidence, p_value=p_value, size=size)


# The alphas share out one report's false alarms, 5.5% in all. Faults that are hard to see get more.
BEND = Rule(0.006, 0.1, "The residuals show no clear curve.")
MEMORY = Rule(0.001, 0.1, "Each residual says little about the next.")
FUNNEL = Rule(0.04, 1.25, "The spread of the residuals shows no clear change.")
TAILS = Rule(0.008, 0.25, "The residuals are close enough to a bell curve.")

_TOO_FEW = "With so few rows, even a plain fault could go unseen."
TOO_FEW = Verdict("too few to tell", "There are too few rows to run the test.")


def p_text(p_value: float) -> str:
    if p_value < 0.0001:
        return "p < 0.0001"
    if p_value > 0.99:
        return "p > 0.99"
    return f"p = {p_value:.{4 if p_value < 0.01 else 3 if p_value < 0.1 else 2}f}"


def listed(names: tuple[str, ...]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
