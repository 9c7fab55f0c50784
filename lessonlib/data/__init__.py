"""The course's data sets, and the checks on a user's own."""

from lessonlib.data.samples import (
    Sample,
    ads,
    anscombe,
    breast_cancer,
    co2,
    diabetes,
    engel,
    houses,
    longley,
    penguin_survey,
    penguins,
    rand_health,
)

__all__ = [
    "Sample",
    "ads",
    "anscombe",
    "breast_cancer",
    "co2",
    "diabetes",
    "engel",
    "houses",
    "longley",
    "penguin_survey",
    "penguins",
    "rand_health",
]
