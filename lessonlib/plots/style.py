"""One look for every picture. Sizes are in CSS pixels: figures are laid out at 72 dpi."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any

import matplotlib

# Masataka Okabe and Kei Ito's palette, which stays distinct under colour blindness.
BLUE, VERMILLION, GREEN, PURPLE, ORANGE = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"
INK, GREY, PALE = "#222222", "#6B6B6B", "#C8C8C8"

DATA, MODEL = BLUE, VERMILLION

# Colour is never the only difference between two series.
LINE_STYLES: list[dict[str, Any]] = [
    {"color": VERMILLION, "linestyle": "-"},
    {"color": GREEN, "linestyle": "--"},
    {"color": INK, "linestyle": ":"},
    {"color": PURPLE, "linestyle": "-."},
    {"color": ORANGE, "linestyle": (0, (6, 1, 1, 1, 1, 1))},
]
POINT_STYLES: list[dict[str, Any]] = [
    {"color": BLUE, "marker": "o"},
    {"color": ORANGE, "marker": "s"},
    {"color": GREEN, "marker": "^"},
    {"color": PURPLE, "marker": "D"},
]

PAGE_WIDTH = 840  # fits a 1280-pixel JupyterLab window with the file browser open
DPI = 72

_SETTINGS: dict[Any, Any] = {
    "font.family": "DejaVu Sans",  # ships with matplotlib
    "font.size": 12,
    "text.hinting": "no_hinting",  # hinting is slow, and no help at double density
    "text.color": INK,
    "text.usetex": False,
    "figure.facecolor": "white",
    "figure.titlesize": 14,
    "figure.constrained_layout.wspace": 0.05,
    "figure.constrained_layout.hspace": 0.07,
    "axes.facecolor": "white",
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.titlesize": 13,
    "axes.titlepad": 8,
    "axes.grid": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-5, 7),
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelsize": 11,
    "ytick.labelsize": 11,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "lines.linewidth": 2,
    "lines.markersize": 7,
    "legend.fontsize": 11,
    "legend.facecolor": "white",
    "legend.edgecolor": PALE,
    "legend.framealpha": 0.85,
}

# Every setting has a value here, so that none comes from a learner's matplotlibrc.
_LOOK: dict[Any, Any] = dict(matplotlib.rcParamsDefault.items())
_LOOK.update(matplotlib.RcParams(_SETTINGS).items())
del _LOOK["backend"]

_one_at_a_time = RLock()


@contextmanager
def styled() -> Iterator[None]:
    """Apply the course's look for a while, leaving the learner's own plots as they were.

    matplotlib's settings are global, so a widget's handler that draws needs `kernel.between_cells`.
    """
    # `rc_context` sorts and validates every setting, which takes longer than a frame does.
    # matplotlib promises to keep `_get` and `_set`, in spite of their names.
    settings = matplotlib.rcParams
    with _one_at_a_time:
        theirs = {name: settings._get(name) for name in _LOOK}
        try:
            for name, value in _LOOK.items():
                settings._set(name, value)
            yield
        finally:
            for name, value in theirs.items():
                settings._set(name, value)
