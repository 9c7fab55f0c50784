"""The explorers of lesson 18."""

from functools import partial
from itertools import islice, product

import numpy as np
import pandas as pd

from lessonlib import data, maths, plots
from lessonlib.explore.parts import THIN, label
from lessonlib.explore.scales import counts, evenly, growing, span
from lessonlib.explore.words import pair
from lessonlib.formatting import format_fixed, format_list
from lessonlib.maths import Array
from lessonlib.maths.types import floats
from lessonlib.plots import style
from lessonlib.widgets import Explorer, Line, Marker, Scene, Shape, Slider, Words, board

SPECIES = ["Adelie", "Chinstrap", "Gentoo"]
COLORS = [styling["color"] for styling in style.POINT_STYLES[:3]]
BILL, FLIPPER = "bill length (mm)", "flipper length (mm)"
STEPS, RATE, SURE = 1000, 1, 0.9
GROUP_EDGES = [0.6, 0.7, 0.8, 0.9]


def softmax() -> Explorer:
    """Move three scores, and watch them become three probabilities."""

    def stage() -> Scene:
        panels = board("abc", height=300)
        views = [
            ("The scores", "score z", (-3.2, 3.9), range(-3, 4)),
            ("Made positive", "exp(z)", (0, 23), range(0, 21, 5)),
            ("As shares of their total", "probability", (0, 1.14), evenly(0, 1, 0.25)),
        ]
        for ax, (title, name, ylim, ticks) in zip(panels, views, strict=True):
            label(ax, title, "", name, xlim=(-0.5, 2.5), ylim=ylim, yticks=ticks)
            ax.set_xticks(range(3), SPECIES)
        panels[0].axhline(0, **THIN)
        bars, words = {}, {}
        for step, c in product(range(3), repeat=2):
            name = f"{views[step][1]} of {SPECIES[c]}"
            bars[step, c] = Shape(panels[step], name, COLORS[c], alpha=0.85)
            words[step, c] = Words(panels[step], f"{name}, written", (c + 0.5) / 3, 0.95)

        def move(adelie: float, chinstrap: float, gentoo: float, shift: float) -> str:
            z = np.round(np.array([adelie, chinstrap, gentoo]) + shift, 6)
            p = maths.softmax(z)
            for (step, c), height in np.ndenumerate([z, np.exp(z), p]):
                bars[step, c].show_boxes(c - 0.35, c + 0.35, 0, height)
                words[step, c].show(format_fixed(height, step + 1))
            leaders = [name for name, score in zip(SPECIES, z, strict=True) if score == z.max()]
            lead = "is the most probable" if len(leaders) == 1 else "tie for first place"
            return (
                f"The scores {pair(z)} have exponentials that add up to "
                f"{format_fixed(np.exp(z).sum())}, and each is divided by that. "
                f"{format_list(leaders)} {lead}. Adelie is {format_fixed(p[0] / p[1])} times as "
                "probable as Chinstrap."
            )

        return Scene(panels[0], move)

    scores = evenly(-2, 2, 0.1)
    return Explorer(
        stage,
        adelie=Slider("Adelie's score", scores, 2, named=[0, 1]),
        chinstrap=Slider("Chinstrap's score", scores, 1, named=[0]),
        gentoo=Slider("Gentoo's score", scores, -1, named=[0, 1]),
        shift=Slider("add to all", evenly(-1, 1, 0.1), 0),
    )


def regions() -> Explorer:
    """Play through descent on the penguins, and watch each species claim its region."""
    birds, Y = _penguins()
    features = birds[[BILL, FLIPPER]].to_numpy()
    X, steps = maths.design_matrix(maths.standardise(features)), counts(0, STEPS, 121)
    descent = maths.descend(partial(maths.softmax_gradient, X, Y), np.zeros((3, 3)), RATE)
    thetas = np.array(list(islice(descent, STEPS + 1)))[steps]
    losses = [maths.cross_entropy(Y, maths.softmax(X @ theta)) for theta in thetas]

    def stage() -> Scene:
        plane, chart = board(height=380, widths=[3, 2])
        limits = {
            "xlim": span(features[:, 0], margin=0.05),
            "ylim": span(features[:, 1], margin=0.05),
        }
        title = "The regions while they train"
        plots.groups(birds[BILL], birds[FLIPPER], birds.species, ax=plane, title=title, **limits)
        chart.set_xscale("symlog", linthresh=1, linscale=0.4)
        view = {"xlim": (-0.2, 1.3 * STEPS), "ylim": (0, 1.2), "xticks": [0, 1, 10, 100, 1000]}
        label(chart, "The loss", "step", "cross-entropy (no unit)", **view)
        chart.plot(steps, losses, color=style.PALE)
        shades = [Shape(plane, n, c, alpha=0.12) for n, c in zip(SPECIES, COLORS, strict=True)]
        borders = Line(plane, "borders", color=style.INK, linewidth=1.2, label="a tie for first")
        cores = Line(plane, "cores", linestyle="--", label=f"probability {SURE}", **THIN)
        wrong = Marker(plane, "wrong", fillstyle="none", markeredgecolor=style.MODEL)
        wrong.set(markersize=8, label="named wrongly")
        curve, now = Line(chart, "losses"), Marker(chart, "now")
        # The other two classes can split what is left in any proportion.
        rest = (1 - SURE) * maths.sigmoid(np.outer([1, -1], np.sinh(np.linspace(-4.5, 4.5, 41))))
        sure_leads, wedge = np.log(SURE / rest), 100.0 * np.array([[1, 0, 0, 1], [0, 0, 1, 1]])

        def move(step: int) -> str:
            stop = steps.index(step)
            curve.show(steps[: stop + 1], losses[: stop + 1])
            now.show(step, losses[stop])
            loss = f"Step {step:,}: the cross-entropy is {format_fixed(losses[stop], 4)}."
            if step == 0:
                parts: list[Shape | Line] = [*shades, borders, cores, wrong]
                for part in parts:
                    part.show([np.nan] * 3, np.nan)
                return f"{loss} Every score is 0, so each species gets a third, everywhere."
            theta = np.column_stack([maths.unstandardise(c, features) for c in thetas[stop].T])
            corners = _where_leads_are(theta, wedge)
            for c, shade in enumerate(shades):
                shade.show(*corners[:, c])
            borders.show(*corners[:, :, :2])
            cores.show(*_where_leads_are(theta, sure_leads))
            P = maths.softmax(X @ thetas[stop])
            is_wrong = P.argmax(axis=1) != Y.argmax(axis=1)
            wrong.show(*features[is_wrong].T)
            return (
                f"{loss} Of the {len(Y)} penguins, {np.sum(~is_wrong)} are in their own species' "
                f"region, and {np.sum(P.max(axis=1) > SURE)} get a probability above {SURE} for "
                "some species."
            )

        return Scene(plane, move)

    named = [*range(11), 100]
    return Explorer(stage, step=Slider("step", steps, wide=True, plays=True, named=named))


def calibration() -> Explorer:
    """Make a classifier bolder or more timid, and compare how sure it is with how often right."""
    birds, Y = _penguins()
    # These differ from the scores by a constant in each row, which softmax ignores.
    scores = np.log(maths.held_out_probabilities(maths.design_matrix(birds[FLIPPER]), Y))
    factors = growing(0.1, 10, 81)
    losses = [maths.cross_entropy(Y, maths.softmax(factor * scores)) for factor in factors]

    def stage() -> Scene:
        diagram, chart = board(height=360)
        names = "probability given to the species named", "share named rightly"
        label(diagram, "Is it right as often as it says?", *names, xlim=(0.3, 1.02), ylim=(0, 1.04))
        diagram.plot([0, 1], [0, 1], linestyle=":", label="calibrated", **THIN)
        view = {"xscale": "log", "ylim": (0, 2), "xticks": [0.1, 0.3, 1, 3, 10]}
        label(chart, "The held-out loss", "boldness", "cross-entropy (no unit)", **view)
        chart.plot(factors, losses, color=style.GREY)
        chance = Line(diagram, "chance", color=style.GREY, alpha=0.3, linewidth=6)
        chance.set(solid_capstyle="butt", label="range of chance")
        groups = Marker(diagram, "groups", color=style.DATA, label="a group of penguins")
        now = Marker(chart, "now")

        def move(boldness: float) -> str:
            P = maths.softmax(boldness * scores)
            said, right, sizes = maths.calibration(Y, P, GROUP_EDGES)
            margins = 2 * np.sqrt(said * (1 - said) / sizes)
            chance.show_sticks(said, np.maximum(said - margins, 0), np.minimum(said + margins, 1))
            groups.show(said, right)
            now.show(boldness, loss := maths.cross_entropy(Y, P))
            sure = P.max(axis=1)
            expected, hits = sure.sum(), np.trace(maths.confusion_matrix(Y, P))
            verdict = "it is too sure" if expected > hits else "it is too timid"
            if abs(expected - hits) <= 2 * np.sqrt(sure @ (1 - sure)):
                verdict = "that is within the range of chance"
            return (
                f"With every score multiplied by {boldness:g}, the model expects to name "
                f"{expected:.0f} of the {len(Y)} penguins rightly, and manages {hits}: {verdict}. "
                f"The cross-entropy is {format_fixed(loss, 3)}."
            )

        return Scene(diagram, move)

    return Explorer(stage, boldness=Slider("boldness", factors, 1, wide=True, named=[0.3, 3]))


def _penguins() -> tuple[pd.DataFrame, Array]:
    birds = data.penguins()
    return birds, maths.one_hot(birds.species)


def _where_leads_are(theta: Array, leads: Array) -> Array:
    """Where a class's score is ahead of the next two classes' by each column of `leads`.

    The result is indexed by coordinate, then class, then column.
    """
    gaps = np.stack([theta - np.roll(theta, -turn, axis=1) for turn in (1, 2)]).transpose(2, 0, 1)
    return floats(np.linalg.solve(gaps[..., 1:], leads - gaps[..., :1]).swapaxes(0, 1))
