"""The explorer of lesson 09."""

import numpy as np

from lessonlib import data, maths
from lessonlib.explore.inputs import OptionalData, Points
from lessonlib.explore.parts import THIN, label
from lessonlib.explore.scales import across, span
from lessonlib.formatting import format_fixed, format_number
from lessonlib.plots import style
from lessonlib.widgets import Drag, Explorer, Line, Marker, Scene, Slider, board
lazy from lessonlib.models import fit_linear


def forecast(X: OptionalData = None, y: OptionalData = None) -> Explorer:
    """Choose an x, and compare the forecasts of a line and a parabola, with their intervals."""
    points = Points.read(X, y, data.ads, rows=4)
    x, low, high = points.x, points.x.min(), points.x.max()
    if len(np.unique(x)) < 3:
        raise ValueError(f"A curve needs three different values of {points.x_name!r}.")
    first = low - (high - low) / 3
    stops = across(max(first, 0) if low >= 0 else first, high + 0.85 * (high - low), 161)
    forecasts = {}  # for each stop: the low end, the forecast and the high end
    for name, degree in {"line": 1, "curve": 2}.items():
        fit = fit_linear(maths.powers(x - x.mean(), degree), points.y)
        rows = maths.powers(stops - x.mean(), degree)
        forecasts[name] = np.insert(fit.prediction_interval(rows), 1, fit.predict(rows), axis=1).T
    stylings, level = dict(zip(forecasts, style.LINE_STYLES, strict=False)), forecasts["line"][1]
    widest = np.ptp(forecasts["line"], axis=0).max() + 1e-3 * points.y.std()
    places = max(0, 1 - int(np.floor(np.log10(widest / 4))))

    def stage() -> Scene:
        left, right = board()
        xlim = span(stops, margin=0.02)
        # Make room for the intervals, but do not let a wild curve squash the data.
        ends = np.clip([*forecasts.values()], *span(points.y, level, margin=0.25))
        points.draw(left, "Two forecasts", xlim=xlim, ylim=span(points.y, ends, margin=0.05))
        view = {
            "xlim": xlim,
            "ylim": span(*(f - level for f in forecasts.values()), [-widest, widest], margin=0.05),
        }
        label(
            right,
            "Magnified, with the line laid flat",
            points.x_name,
            "gap from the line's forecast",
            **view,
        )
        marks = {}
        for ax, ground in [(left, 0 * level), (right, level)]:
            ax.axvspan(low, high, color=style.PALE, alpha=0.3, lw=0, label="the range of the data")
            for name, values in forecasts.items():
                below, middle, above = values - ground
                color = stylings[name]["color"]
                ax.fill_between(stops, below, above, color=color, alpha=0.15, lw=0)
                ax.plot(
                    stops, middle, label=f"{name}, with its 95% prediction band", **stylings[name]
                )
                key = name if ax is left else f"{name} gap"
                marks[key] = (
                    Line(ax, f"{key} interval", color=color, linewidth=3),
                    Marker(ax, key, color=color, markersize=8),
                    values - ground,
                )
        cursors = [Line(ax, f"cursor {i}", zorder=1, **THIN) for i, ax in enumerate([left, right])]

        def move(x: float) -> str:
            stop = stops.searchsorted(x)
            for cursor, ax in zip(cursors, [left, right], strict=True):
                cursor.show(x, ax.get_ylim())
            for stick, dot, values in marks.values():
                stick.show(x, values[::2, stop])
                dot.show_or_point(x, values[1, stop])
            line, curve = (
                [format_fixed(v, places) for v in f[:, stop]] for f in forecasts.values()
            )
            lows, _, highs = np.array([f[:, stop] for f in forecasts.values()]).T
            where = "inside the data" if low <= x <= high else "an extrapolation"
            clash = ""
            if lows.max() > highs.min():
                # A gap that rounding hides would make the figures seem to deny the words.
                hidden = line[0] == curve[2] or curve[0] == line[2]
                how = "have just parted" if hidden else "do not even overlap"
                clash = f", and the two intervals {how}"
            return (
                f"At {format_number(x, 6)}, the line forecasts {line[1]} ({line[0]} to {line[2]}) "
                f"and the curve {curve[1]} ({curve[0]} to {curve[2]}). This is {where}{clash}."
            )

        return Scene(left, move, drag=Drag(left, "x"))

    name = "budget" if X is None else "x"
    return Explorer(stage, x=Slider(name, stops, high + (high - low) / 18, wide=True, named=[5, 6]))
