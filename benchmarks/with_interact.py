"""The picture with `ipywidgets.interact` and inline matplotlib."""

import ipywidgets
import matplotlib.pyplot as plt


def show(picture):
    def draw(alpha):
        frame = picture["frames"][alpha]
        figure = plt.figure(figsize=(8.4, 4))
        for panel, lines in zip(picture["panels"], frame["lines"], strict=True):
            scale = "log" if panel["log"] else "linear"
            ax = figure.add_axes(panel["box"], xscale=scale, yscale=scale, **panel["labels"])
            for outline, color in panel["areas"]:
                ax.fill(*outline, color=color)
            for line in panel["fixed"]:
                ax.plot(*line["xy"], **{key: line[key] for key in line if key != "xy"})
            for xy, look in zip(lines, panel["moving"], strict=True):
                ax.plot(*xy, markevery=slice(0, 40), **look)
            ax.set(xlim=panel["xlim"], ylim=panel["ylim"])
            ax.minorticks_off()
        plt.show()
        print(frame["sentence"])

    stops = [(frame["label"], index) for index, frame in enumerate(picture["frames"])]
    slider = ipywidgets.SelectionSlider(options=stops, value=picture["start"])
    slider.layout.width = "836px"
    ipywidgets.interact(draw, alpha=slider)
