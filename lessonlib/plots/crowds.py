"""Ways to draw more rows than there are pixels, keeping both the pattern and the strays."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from numpy.typing import NDArray

from lessonlib.maths import Array
from lessonlib.plots import style

CROWD = 5000  # more dots than this would merge into a blot
CELLS = (70, 50)
SPARSE = 2  # a cell with no more rows than this shows them as dots
FAR = 3  # times the reach of 99.9% of the rows
_SHADES = LinearSegmentedColormap.from_list("crowd", ["#C4DFF0", style.DATA])


def density(x: Array, r: Array, ax: Axes) -> None:
    """Shade where the rows are thick, and dot where they are thin. Far strays sit at the edge."""
    sizes = np.abs(r)
    bulk = np.quantile(sizes, 0.999)
    reach = sizes[sizes <= FAR * bulk].max() or sizes.max() or 1
    is_far = sizes > reach
    if is_far.any():
        label = f"{is_far.sum():,} off the scale"
        edge = 1.08 * reach * np.sign(r[is_far])
        ax.plot(x[is_far], edge, "D", color=style.INK, markersize=4, label=label)
        x, r = x[~is_far], r[~is_far]
    across = np.linspace(x.min(), x.min() + (np.ptp(x) or 1), CELLS[0] + 1)
    up = np.linspace(-reach, reach, CELLS[1] + 1)
    cells = _cell(r, up) * CELLS[0] + _cell(x, across)
    counts = np.bincount(cells, minlength=CELLS[0] * CELLS[1])
    shaded = np.ma.masked_less_equal(counts, SPARSE).reshape(CELLS[::-1])
    ax.pcolormesh(across, up, shaded, cmap=_SHADES, norm=PowerNorm(0.5, 0, int(counts.max())))
    is_lone = counts[cells] <= SPARSE
    ax.plot(x[is_lone], r[is_lone], "o", color=style.DATA, markersize=2.5, markeredgewidth=0)
    ax.use_sticky_edges = False
    ax.set_ylim(-1.15 * reach, 1.15 * reach)


def ranks_to_draw(expected: Array) -> NDArray[np.intp]:
    """For a Q–Q plot: each of the most extreme rows, and an even spread of the rest."""
    ranks = np.arange(len(expected))
    if len(ranks) <= CROWD:
        return ranks
    spread = np.searchsorted(expected, np.linspace(expected[100], expected[-100], 400))
    return np.unique(np.concatenate([ranks[:100], spread, ranks[-100:]]))


def peaks_to_draw(heights: Array) -> NDArray[np.intp]:
    """The tallest of all, and the tallest of each run of rows, which would hide the rest."""
    if len(heights) <= CROWD:
        return np.arange(len(heights))
    known, step = np.nan_to_num(heights), len(heights) // 300
    peaks = [at + known[at : at + step].argmax() for at in range(0, len(known), step)]
    return np.union1d(peaks, np.argpartition(known, -100)[-100:])


def _cell(values: Array, edges: Array) -> NDArray[np.intp]:
    places = (values - edges[0]) / (edges[-1] - edges[0]) * (len(edges) - 1)
    return np.asarray(np.minimum(places, len(edges) - 2), dtype=np.intp)
