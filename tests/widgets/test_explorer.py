import gc
import weakref
from base64 import b64encode
from io import BytesIO
from types import SimpleNamespace
from xml.etree import ElementTree

import ipywidgets
import matplotlib
import numpy as np
import pytest
from PIL import Image, ImageChops, ImageFilter

import lessonlib as ll
from lessonlib.jupyter.saving import WIDGET_VIEW
from lessonlib.plots.picture import new_figure
from lessonlib.widgets import Again, Drag, Explorer, Line, Scene, Slider, Switch, Words, board


def stage(double):
    ax = new_figure(200, 100).add_axes((0, 0, 1, 1), xlim=(0, 10), ylim=(0, 1))
    line, words = Line(ax, "line"), Words(ax, "words", 0.5, 0.5)

    def move(at, sample):
        line.show(at, [0, 1])
        words.show("<b>$1 & $2")
        return f"1/{at} is {1 / at:.2f}"

    return Scene(ax, move, drag=Drag(ax, x="at"), alt=f"An upright line, double={double}")


@pytest.fixture
def explorer():
    return Explorer(
        stage,
        at=Slider("at", lambda double: [(1 + double) * at for at in range(5)], start=1),
        double=Switch("scale", {"one": False, "two": True}),
        sample=Again(),
    )


def test_a_layer_lands_where_the_background_expects_it(explorer):
    batch = explorer.film.batch([[3, 0, 0]])
    line, words = (ElementTree.fromstring(part) for part in batch["parts"])
    assert batch["scenes"]["scene-0"]["size"] == (200, 100)
    assert line.find("path").get("d") == "M60 100L60 0"
    assert words.text == "<b>$1 & $2"


def test_frames_share_the_layers_that_did_not_move(explorer):
    frames = explorer.film.batch([[1, 0, 0], [2, 0, 0]])["frames"]
    assert [frame["layers"] for frame in frames] == [[0, 1], [2, 1]]


def test_a_drag_knows_where_each_stop_lies(explorer):
    drag = explorer.film.batch([[1, 1, 0]])["scenes"]["scene-1"]["drag"]
    assert drag["sliders"] == [{"axis": 0, "side": 0, "places": [0, 0.2, 0.4, 0.6, 0.8]}]


def test_the_background_holds_still_and_the_still_does_not(explorer):
    scene = explorer.frame().scene
    first, background = scene.still(), scene.background
    explorer.film.forget()
    scene = explorer.set(at=3).frame().scene
    assert scene.background == background
    assert len({first, background, scene.still()}) == 3


def test_a_background_is_sent_only_when_unknown(explorer):
    assert list(explorer.film.batch([[1, 0, 0]])["scenes"]) == ["scene-0"]
    assert list(explorer.film.batch([[2, 0, 0]], ["scene-0"])["scenes"]) == []
    assert list(explorer.film.batch([[2, 1, 0]], ["scene-0"])["scenes"]) == ["scene-1"]


def test_with_no_time_to_spare_each_reel_still_does_one_thing(explorer):
    batchs = [explorer.film.batch([[4, 1, 0], [3, 1, 0]], seconds=-1) for _ in range(4)]
    positions = [[frame["position"] for frame in batch["frames"]] for batch in batchs]
    assert positions == [[], [], [], [[4, 1, 0]]]  # build, paint, compress, and then the frame


def test_a_failure_to_draw_is_sent_to_be_shown(explorer):
    assert "ZeroDivisionError" in explorer.film.batch([[0, 0, 0]])["frames"][0]["error"]


def test_a_slider_has_labels_for_each_scene(explorer):
    labels = explorer.film.describe(explorer.position)["labels"]
    assert {key: "".join(at) for key, (at, _, _) in labels.items()} == {
        "scene-0": "01234",
        "scene-1": "02468",
    }


def test_every_display_follows_set_and_the_others(explorer):
    explorer._repr_mimebundle_(), explorer._repr_mimebundle_()
    first, second = (view.widget.channel for view in explorer.views)
    explorer.set(at=0)  # which cannot be drawn
    assert first.state["position"] == second.state["position"] == [0, 0, 0]
    report = {"id": 1, "body": {"position": [2, 1, 0], "mover": "first"}}
    first._handle_custom_msg(report, [])
    assert (second.state["position"], explorer.values["at"]) == ([2, 1, 0], 4)


def test_a_learners_settings_change_no_picture_and_are_kept():
    def draw():
        data, _ = (explorer := ll.explore.sigmoid())._repr_mimebundle_()
        plot, _ = ll.plots.scatter(*ll.data.houses(), title="Houses")._repr_mimebundle_()
        return data["text/html"], explorer.film.batch([[0, 0]]), plot

    theirs = {
        "axes.titlelocation": "left",
        "axes.xmargin": 0.4,
        "figure.autolayout": True,
        "font.weight": "bold",
        "lines.dashed_pattern": [9, 9],
        "path.simplify": False,
        "path.sketch": (5, 50, 2),
        "xtick.minor.visible": True,
    }
    usual = draw()
    with matplotlib.rc_context(theirs):
        before = matplotlib.rcParams.copy()
        assert draw() == usual
        assert {name: matplotlib.rcParams[name] for name in theirs} == {
            name: before[name] for name in theirs
        }


def test_set_takes_the_nearest_stop_of_the_new_scene(explorer):
    assert explorer.set(at=7.7, double=True).values["at"] == 8


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"a": 1}, "'at'"),
        ({"double": "yes"}, "one of"),
        ({"at": float("nan")}, "one of"),
        ({"at": "3"}, "one of"),
        ({"sample": -1}, "one of"),
    ],
)
def test_set_names_what_it_accepts(explorer, values, cause):
    with pytest.raises(ValueError, match=cause):
        explorer.set(**values)


def test_only_a_switch_can_choose_the_scene():
    with pytest.raises(ValueError, match="'double', which is not a Switch"):
        Explorer(stage, double=Slider("double", [0, 1]))


def test_it_displays_as_a_widget_with_a_still_and_words(explorer):
    data, _ = explorer._repr_mimebundle_()
    assert {WIDGET_VIEW, "image/png", "text/html"} < set(data)
    assert "1/1 is 1.00" in data["text/plain"]


def test_running_a_cell_again_lets_go_of_what_it_showed_before(monkeypatch):
    def display(cell, run, tab="left"):
        request = {"metadata": {"cellId": cell}, "header": {"msg_id": run, "session": tab}}
        shell = SimpleNamespace(parent_header=request)
        monkeypatch.setattr("IPython.get_ipython", lambda: shell)
        explorer = ll.explore.new_samples()
        explorer._repr_mimebundle_()
        return explorer, weakref.ref(explorer.frame().scene.figure)

    def open_widgets():
        return len(ipywidgets.widgets.widget._instances)

    shown = [display("a", "first"), display("a", "first"), display("b", "second")]
    before = open_widgets()
    shown += [display("a", "third"), display("a", "third")]
    gc.collect()
    assert [len(explorer.views) for explorer, _ in shown] == [0, 0, 1, 1, 1]
    assert [figure() is None for _, figure in shown] == [True, True, False, False, False]
    assert open_widgets() == before
    display("a", "fourth", tab="right")
    assert len(shown[-1][0].views) == 1


def any_artists():
    """Explorers may animate any of matplotlib's own lines, patches, collections and text."""

    def stage():
        (ax,) = board("a")
        ax.scatter([1, 2], [1, 3], [200, 400], animated=True)
        ax.bar([3], [2], color="green", animated=True)
        ax.plot([1, 4], [2, 1], "s:", markerfacecolor="none", markersize=20, animated=True)
        ax.text(2, 2, r"$\sqrt{x}$", fontsize=40, animated=True)
        ax.annotate("", (4, 3), (3, 2.5), arrowprops={"width": 6}, animated=True)
        return Scene(ax, lambda: "")

    return Explorer(stage)


def test_chromium_draws_the_layers_as_matplotlib_would(page):
    makers = [getattr(ll.explore, name) for name in ll.explore.__all__]
    for make in [any_artists, *makers]:
        scene = make().frame().scene
        width, height = scene.size
        page.set_content(
            f'<svg width="{2 * width}" height="{2 * height}" viewBox="0 0 {width} {height}" '
            'font-family="DejaVu Sans" stroke-linejoin="round" style="position:absolute;inset:0">'
            f'<image href="data:image/png;base64,{b64encode(scene.background).decode()}" '
            f'width="{width}" height="{height}"/>{"".join(scene.layers())}</svg>'
        )
        ours, theirs, ground = (
            Image.open(BytesIO(png)).convert("L").filter(ImageFilter.GaussianBlur(3))
            for png in [page.locator("body > svg").screenshot(), scene.still(), scene.background]
        )
        wrong, moving = (
            np.sum(np.array(ImageChops.difference(theirs, image)) > 24) for image in (ours, ground)
        )
        assert wrong < 0.05 * moving, make.__name__
