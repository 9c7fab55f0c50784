"""The course's data sets, and the checks on a user's own."""

from typing import TYPE_CHECKING, Any

from lessonlib.kernel import load

if TYPE_CHECKING:
    from lessonlib.data.samples import (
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


def __getattr__(name: str) -> Any:
    # Loaded on first use, because they need pandas.
    if name in __all__:
        return getattr(load("data.samples"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
