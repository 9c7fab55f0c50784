"""What the report could not use, or used with a doubt."""

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    """Fixed wording, which is safe to show when names are hidden."""

    NO_RECORD = "No record was found."
    UNREADABLE = "A file or folder could not be read."
    EMPTY = "A file holds no results."
    DAMAGED = "A file is damaged or too new. Any sound lines in it were used."
    TOO_LARGE = "A file is too large to be a record, and was left out."
    LINK = "A link was not followed."
    NOT_A_FILE = "Something that is not an ordinary file was left out."
    NOT_A_RECORD = "A file is not a record, and was left out."
    CUT_SHORT = "A folder is too large to search in full."
    NAMELESS = "A file does not say whose it is. Rename it after its learner."
    TWICE = "A record was handed in more than once, and counts once."
    SEPARATE = (
        "Records with nothing in common were read as one learner's. "
        "If they are two people's, give each a name of its own."
    )
    SHARED = (
        "A record has the same results as another, at the same instants. "
        "Each has a row, but a mistake that they share counts once."
    )
    UNKNOWN_EXERCISE = (
        "Results for exercises that are not in this course were left out. "
        "For a course of your own, add --course and its folder."
    )
    UNKNOWN_MISTAKE = "A mistake that this course does not know counts only as a wrong answer."
    IMPOSSIBLE_TIME = "Some results have impossible dates, and count only when no dates are set."


class Problem(NamedTuple):
    """`detail` comes from a learner's files or their names, so it may say who that is."""

    kind: Kind
    detail: str = ""
