"""The picture with bqplot: figures made once, and one message for each mark that moves."""

import bqplot
import ipywidgets

MOST_DOTS = 40  # bqplot dots all of a line or none of it, so it is spared those of the long path


def mark(xy, look, scales):
    if look["linestyle"] == "None":
        return bqplot.Scatter(x=xy[0], y=xy[1], scales=scales, colors=[look["color"]])
    return bqplot.Lines(
        x=xy[0],
        y=xy[1],
        scales=scales,
        colors=[look["color"]],
        opacities=[look["alpha"]],
        stroke_width=look["linewidth"],
        marker="circle" if look["marker"] == "o" and xy.shape[1] <= MOST_DOTS else None,
        marker_size=14,
        line_style="dashed" if look["linestyle"] == "--" else "solid",
    )


def panel_figure(panel, lines):
    scale = bqplot.LogScale if panel["log"] else bqplot.LinearScale
    scales = {side: scale(min=panel[f"{side}lim"][0], max=panel[f"{side}lim"][1]) for side in "xy"}
    areas = [
        bqplot.Lines(x=x, y=y, scales=scales, fill="inside", fill_colors=[color], colors=[color])
        for (x, y), color in panel["areas"]
    ]
    fixed = [mark(line["xy"], line, scales) for line in panel["fixed"]]
    moving = [mark(xy, look, scales) for xy, look in zip(lines, panel["moving"], strict=True)]
    labels, plain = panel["labels"], {"grid_lines": "none", "num_ticks": 4}
    figure = bqplot.Figure(
        marks=areas + fixed + moving,
        axes=[
            bqplot.Axis(scale=scales["x"], label=labels["xlabel"], **plain),
            bqplot.Axis(scale=scales["y"], label=labels["ylabel"], side="left", **plain),
        ],
        title=labels["title"],
        fig_margin={"top": 30, "bottom": 40, "left": 55, "right": 10},
        layout={"width": "270px", "height": f"{400 * panel['box'][3] + 70}px"},
    )
    return figure, moving


def show(picture):
    frames, start = picture["frames"], picture["start"]
    drawn = map(panel_figure, picture["panels"], frames[start]["lines"], strict=True)
    figures, marks = zip(*drawn, strict=True)
    sentence = ipywidgets.HTML(frames[start]["sentence"])

    def update(change):
        for moving, lines in zip(marks, frames[change.new]["lines"], strict=True):
            for line, xy in zip(moving, lines, strict=True):
                with line.hold_sync():
                    line.x, line.y = xy
        sentence.value = frames[change.new]["sentence"]

    slider = ipywidgets.SelectionSlider(options=[frame["label"] for frame in frames], index=start)
    slider.description, slider.layout.width = "α", "836px"
    slider.observe(update, "index")
    row = ipywidgets.HBox([*figures[:2], ipywidgets.VBox(figures[2:])])
    return ipywidgets.VBox([slider, row, sentence])
