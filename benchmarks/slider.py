"""Time the learning-rate slider beside its peers, in JupyterLab in Chromium.

Run as `python -m benchmarks.slider`. docs/benchmarks.md gives the method and the figures.
"""

import argparse
import compileall
import pickle
import re
import shutil
import time
from collections import defaultdict
from contextlib import contextmanager
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import lessonlib
from benchmarks.picture import learning_rate_picture
from benchmarks.screencast import blank_frames, change_times, filming
from benchmarks.timing import WATCH, responses, run_cell
from tests.support import lab

LOAD = "import pickle, pathlib; picture = pickle.loads(pathlib.Path('picture.pickle').read_bytes())"
# The imports, the call, a selector that matches once the picture is up, and a pause in ms that
# outlasts any one response.
CONTENDERS = {
    "lessonlib": (
        "import lessonlib as ll; ll.explore",
        "ll.explore.learning_rate()",
        ".lessonlib-picture img",
        300,
    ),
    "interact": (
        "import with_interact",
        "with_interact.show(picture)",
        ".jp-RenderedImage img",
        1200,
    ),
    "bqplot": ("import with_bqplot", "with_bqplot.show(picture)", ".bqplot .curve path[d]", 300),
    "bare range": ("import with_range", "with_range.show(picture)", ".jp-OutputArea circle", 300),
}
DRAG_SECONDS = 2
HANDLE = "input[type=range], .noUi-handle"

FIRST_PICTURE = """(selector) => { window.firstPicture = new Promise((resolve) => {
    document.addEventListener("keydown", (event) => {
        const look = () => document.querySelector(selector)?.getBoundingClientRect().height
            ? resolve(performance.now() - event.timeStamp) : requestAnimationFrame(look);
        look();
    }, {capture: true, once: true});
})}"""


def first_picture(page, link, folder, name, cold):
    """Open a new notebook and kernel, and time the cell that shows the picture."""
    imports, call, selector, _ = CONTENDERS[name]
    cells = [LOAD, f"{imports}\n{call}"] if cold else [f"{LOAD}\n{imports};", call]
    notebook = folder / f"{name}-{time.time_ns()}.ipynb"
    lab.write_notebook(notebook, *cells)
    lab.open_notebook(page, link, notebook.name)
    run_cell(page, 0)
    page.wait_for_timeout(1000)
    page.locator(f"{lab.NOTEBOOK} .jp-InputArea-prompt").nth(1).click()
    page.evaluate(FIRST_PICTURE, selector)
    page.keyboard.press("Control+Enter")
    return page.evaluate("firstPicture")


def sweep(page, handle, start, end):
    """Drag at a steady speed, with up to 60 mouse events a second. Returns when it began."""
    track = lab.grab(page, handle)
    page.mouse.move(track["x"] + start * track["width"], track["y"])
    page.wait_for_timeout(1500)
    began = time.time()
    while (elapsed := time.time() - began) < DRAG_SECONDS:
        share = start + (end - start) * elapsed / DRAG_SECONDS
        page.mouse.move(track["x"] + share * track["width"], track["y"])
        page.wait_for_timeout(max(0, 1000 * (began + elapsed + 1 / 60 - time.time())))
    page.mouse.up()
    page.wait_for_timeout(2500)
    return began


def shown_value(output):
    """A pattern for the number beside the slider. The bare range has none, so any will do."""
    readouts = output.locator(".lessonlib-readout, .widget-readout")
    numbers = readouts.evaluate_all("all => all.map((el) => el.value ?? el.textContent)")
    return re.escape(numbers[0]) if numbers else r"\S+"


def drags(page, output, handle, box):
    def per_second(times, began):
        return sum(began < t < began + DRAG_SECONDS for t in times) / DRAG_SECONDS

    began = sweep(page, handle, 0.01, 0.99)
    in_page = per_second([t / 1000 for t in page.evaluate("seen.sentences")], began)
    with filming(page, box) as frames:
        began = sweep(page, handle, 0.99, 0.01)
    alpha = shown_value(output)
    return {
        "frames/s, page": in_page,
        "frames/s, screen": per_second(change_times(frames), began),
        "blank frames": blank_frames(frames),
        "wrong last frame": int(not re.search(rf"α = {alpha}[ ,]", output.text_content())),
    }


def panels_of(output):
    """Neither the controls and ruler above them nor the sentence below."""
    box = output.bounding_box()
    return box | {"y": box["y"] + 130, "height": 290}


def first_pictures(page, link, folder, name):
    results = {}
    for row, cold in [("first picture, with imports (ms)", True), ("first picture (ms)", False)]:
        results[row] = first_picture(page, link, folder, name, cold)
        lab.shut_down_kernels(link)
    return results


def moves(page, link, folder, name, with_keys=True):
    first_picture(page, link, folder, name, cold=False)
    page.wait_for_timeout(2000)
    output = page.locator(f"{lab.NOTEBOOK} .jp-OutputArea").nth(1)
    handle = output.locator(HANDLE).first
    output.evaluate(WATCH)
    box, results = panels_of(output), {}
    if with_keys:
        handle.focus()
        presses = [partial(page.keyboard.press, "ArrowRight")] * 20
        in_page, on_screen = responses(page, presses, box, CONTENDERS[name][3])
        results = {"response, page (ms)": in_page, "response, screen (ms)": on_screen}
    results |= drags(page, output, handle, box)
    lab.shut_down_kernels(link)
    return results


PARTS = {"first": first_pictures, "drag": partial(moves, with_keys=False)}


@contextmanager
def workbench():
    """A page, and the link and folder of a JupyterLab that has the peers' code."""
    compileall.compile_dir(Path(lessonlib.__file__).parent, quiet=1)  # as an installer does
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "picture.pickle").write_bytes(pickle.dumps(learning_rate_picture()))
        for peer in Path(__file__).parent.glob("with_*.py"):
            shutil.copy(peer, folder)
        with lab.running_lab(folder, ".", "--no-browser") as link, lab.chromium_page() as page:
            yield page, link, folder


def summary(runs):
    """Medians, but a fault counts even if it struck only once."""
    faults = {"blank frames", "wrong last frame"}
    return runs.agg({row: "sum" if row in faults else "median" for row in runs})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", nargs="+", choices=CONTENDERS, default=list(CONTENDERS))
    parser.add_argument("--part", choices=["first", "drag"], help="first pictures or drags alone")
    parser.add_argument("--each", action="store_true", help="print every round too")
    options = parser.parse_args()
    parts = [PARTS[options.part]] if options.part else [first_pictures, moves]
    rounds = defaultdict(list)
    with workbench() as bench:
        for _, part, name in product(range(options.rounds), parts, options.only):
            rounds[name].append(part(*bench, name))
    table = pd.DataFrame({name: summary(pd.DataFrame(runs)) for name, runs in rounds.items()})
    print(table.round(1).to_string())
    if options.each:
        for name, runs in rounds.items():
            print(f"\n{name}\n{pd.DataFrame(runs).T.round(1).to_string(header=False, na_rep='')}")


if __name__ == "__main__":
    main()
