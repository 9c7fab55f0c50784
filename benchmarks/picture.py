"""The learning-rate picture as plain numbers, so that the peers can draw the same one.

The peers get every frame's numbers ready-made, and leave out the ruler and the annotations.
"""

import numpy as np
from matplotlib.colors import to_hex

import lessonlib as ll


def learning_rate_picture():
    explorer = ll.explore.learning_rate()
    scene = explorer.frame().scene
    axes = scene.figure.axes[1:]
    picture = {
        "start": explorer.position[0],
        "panels": [describe_panel(ax) for ax in axes],
        "frames": [],
    }
    labels = explorer.film.controls["alpha"].labels_for({"standardised": False})
    for index, label in enumerate(labels):
        explorer.turn(0, index)
        sentence = explorer.frame().sentence
        lines = [[points(line) for line in ax.lines if is_trace(line)] for ax in axes]
        picture["frames"].append({"label": label, "sentence": sentence, "lines": lines})
    return picture


def is_trace(line):
    """Whether this is a moving line, and not the single dot at the end of one."""
    return line.get_animated() and line.get_markeredgecolor() != ll.plots.style.INK


def describe_panel(ax):
    shift = ax.get_xscale() != "linear"
    return {
        "box": ax.get_position().bounds,
        "labels": {"title": ax.get_title(), "xlabel": ax.get_xlabel(), "ylabel": ax.get_ylabel()},
        "xlim": np.add(ax.get_xlim(), shift).tolist(),
        "ylim": list(ax.get_ylim()),
        "log": shift,
        "areas": [(area.get_xy().T, to_hex(area.get_facecolor())) for area in ax.patches],
        "fixed": [
            look(line) | {"xy": points(line)} for line in ax.lines if not line.get_animated()
        ],
        "moving": [look(line) for line in ax.lines if is_trace(line)],
    }


def look(line):
    return {
        "color": line.get_color(),
        "alpha": line.get_alpha() or 1,
        "linewidth": line.get_linewidth(),
        "linestyle": line.get_linestyle(),
        "marker": line.get_marker(),
        "markersize": line.get_markersize(),
    }


def points(line):
    ax = line.axes
    x, y = np.array(line.get_xydata()).T
    if not line.get_visible():
        return np.full((2, 2), np.nan)
    if line.get_transform() is ax.get_yaxis_transform("grid"):  # a level line
        x = np.array(ax.get_xlim())
    # bqplot has no symlog scale, so steps count from 1 on a log scale.
    return np.array([x + (ax.get_xscale() != "linear"), y])
