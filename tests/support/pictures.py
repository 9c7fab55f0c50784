"""What every frame of every explorer must satisfy."""

import re
from itertools import combinations, product
from xml.etree import ElementTree

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch

from lessonlib.plots.picture import paint
from lessonlib.widgets import Switch


def corners(explorer):
    """Every combination of each control's ends, with every option of each switch."""
    described = zip(explorer.film.controls.values(), explorer.film.describe_controls(), strict=True)
    return product(
        *(
            range(about["count"]) if isinstance(control, Switch) else [0, about["count"] - 1]
            for control, about in described
        )
    )


def limits(scene):
    return [(ax.get_xlim(), ax.get_ylim(), ax.get_position().bounds) for ax in scene.figure.axes]


def has_something_in_view(ax):
    paths = [line.get_transform().transform_path(line.get_path()) for line in ax.lines]
    paths += [patch.get_transform().transform_path(patch.get_path()) for patch in ax.patches]
    paths = [path.cleaned(remove_nans=True) for path in paths if len(path.vertices)]
    return any(
        ax.bbox.padded(1).count_contains(path.vertices[:-1]) or path.intersects_bbox(ax.bbox)
        for path in paths
    )


def assert_is_sound(frame):
    """Its words and drawing hold only real numbers, and no panel is empty."""
    drawing = "".join(frame.scene.layers())
    ElementTree.fromstring(f"<svg>{drawing}</svg>")
    assert not re.search(r"(?<!malig)nan|\binf", frame.sentence + re.sub(">[^<]*<", "", drawing))
    assert len(frame.sentence) < 330  # three lines
    assert any(isinstance(artist, Line2D | PathPatch) for artist in frame.scene.moving)
    for ax in frame.scene.figure.axes:
        assert has_something_in_view(ax), ax.get_title()


def labels(figure):
    texts = [text for key in figure.legends for text in key.get_texts()]
    for ax in figure.axes:
        texts += [ax.title, ax.xaxis.label, ax.yaxis.label, *ax.texts]
        for axis in ax.xaxis, ax.yaxis:
            low, high = sorted(axis.get_view_interval())
            places = zip(axis.get_majorticklocs(), axis.get_majorticklabels(), strict=True)
            texts += [text for place, text in places if low <= place <= high]
    return [text for text in texts if text.get_text() and text.get_visible()]


def assert_labels_are_whole_and_apart(scene):
    paint(scene.figure, scene.moving)
    boxes = [(text.get_text(), text.get_window_extent()) for text in labels(scene.figure)]
    for text, box in boxes:
        assert scene.figure.bbox.padded(2).count_contains(box.corners()) == 4, text
    for (one, box), (other, other_box) in combinations(boxes, 2):
        assert not box.padded(-1).overlaps(other_box.padded(-1)), (one, other)


def drawn(frame, name):
    """The points of a moving line, without the gaps between its pieces."""
    points = frame.scene[name].get_xydata()
    return points[np.isfinite(points).all(axis=1)]


def line_of(frame, name="line"):
    """The intercept and slope of a straight line, as drawn."""
    return np.polyfit(*drawn(frame, name).T, 1)[::-1]


def boxes_of(frame, name):
    """The left, bottom, right and top of each box."""
    corners = frame.scene[name].get_path().vertices.reshape(-1, 5, 2)[:, :4]
    return np.hstack([corners.min(axis=1), corners.max(axis=1)])
