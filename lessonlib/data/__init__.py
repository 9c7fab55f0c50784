"""The course's data sets, and the checks on a user's own."""

from lessonlib.data.samples import (
    Sample,
    ads,
    anscombe,
    co2,
    diabetes,
    engel,
    houses,
    longley,
    penguins,
)

__all__ = ["Sample", "ads", "anscombe", "co2", "diabetes", "engel", "houses", "longley", "penguins"]
