"""The course's data sets, and the checks on a user's own."""

lazy from lessonlib.data.samples import (
    Sample,
    ads,
    anscombe,
    breast_cancer,
    co2,
    diabetes,
    engel,
    grunfeld,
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
    "grunfeld",
    "houses",
    "longley",
    "penguin_survey",
    "penguins",
    "rand_health",
]


def __dir__() -> list[str]:
    return __all__
