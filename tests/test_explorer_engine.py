from xml.etree import ElementTree

import pytest

from lessonlib.jupyter.saving import WIDGET_VIEW
from lessonlib.plots.picture import new_figure
from lessonlib.widgets import Explorer, Scene, Slider, Switch


def stage(double):
    figure = new_figure(200, 100)
    ax = figure.add_axes((0, 0, 1, 1), xlim=(0, 10), ylim=(0, 1))
    (line,) = ax.plot([0, 0], [0, 1])

    def move(at):
        line.set_xdata([at, at])
        return f"1/{at} is {1 / at:.2f}"

    return Scene(figure, [line], move, alt=f"An upright line, double={double}")


@pytest.fixture
def explorer():
    controls = {
        "at": Slider("at", lambda double: [(1 + double) * at for at in range(5)], start=1),
        "double": Switch("scale", {"one": False, "two": True}),
    }
    return Explorer(controls, stage)


def test_the_overlay_lands_where_the_background_expects_it(explorer):
    svg = ElementTree.fromstring(explorer.reply([[3, 0]], known=[])["frames"][0]["svg"])
    assert svg.get("viewBox") == "0 0 200 100"
    assert svg.find(".//path").get("d").split() == ["M", "60", "100", "L", "60", "0"]
    assert svg.find(".//style") is None


def test_the_background_holds_still_and_the_still_does_not(explorer):
    scene = explorer.frame().scene
    first = scene.still()
    background = scene.background
    del scene.background  # so that it is drawn again, with the line elsewhere
    assert explorer.set(at=3).frame().scene.background == background
    assert len({first, background, scene.still()}) == 3


def test_a_background_is_sent_only_when_unknown(explorer):
    assert list(explorer.reply([[1, 0]], known=[])["scenes"]) == ["0"]
    assert list(explorer.reply([[2, 0]], known=[0])["scenes"]) == []
    assert list(explorer.reply([[2, 1]], known=[0])["scenes"]) == ["1"]


def test_a_slow_reply_is_cut_short_after_the_first_frame_wanted(explorer, monkeypatch):
    monkeypatch.setattr("lessonlib.widgets.explorer.REPLY_SECONDS", -1)
    frames = explorer.reply([[4, 0], [3, 0]], known=[0])["frames"]
    assert [frame["position"] for frame in frames] == [[4, 0]]


def test_a_failure_to_draw_is_sent_to_be_shown(explorer):
    assert "ZeroDivisionError" in explorer.reply([[0, 0]], known=[0])["frames"][0]["error"]


def test_a_switch_relabels_a_slider_without_moving_it(explorer):
    explorer.set(at=3).set(double=True)
    assert explorer.values == {"at": 6, "double": True}
    assert explorer.widgets["at"].get_state()["_options_labels"] == ("0", "2", "4", "6", "8")


def test_set_takes_the_nearest_stop_of_the_new_scene(explorer):
    assert explorer.set(at=7.7, double=True).values["at"] == 8


@pytest.mark.parametrize(
    ("values", "cause"),
    [({"a": 1}, "'at'"), ({"double": "yes"}, "one of"), ({"at": float("nan")}, "one of")],
)
def test_set_names_what_it_accepts(explorer, values, cause):
    with pytest.raises(ValueError, match=cause):
        explorer.set(**values)


def test_it_displays_as_a_widget_with_a_still_and_words(explorer):
    data, _ = explorer._repr_mimebundle_()
    assert {WIDGET_VIEW, "image/png", "text/html"} < set(data)
    assert "1/1 is 1.00" in data["text/plain"]
