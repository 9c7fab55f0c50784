"""Time the learning-rate slider beside its peers, in JupyterLab in Chromium.

Run as `python -m benchmarks.slider`. docs/benchmarks.md gives the method and the figures.
"""

import argparse
import pickle
import re
import shutil
import time
from collections import defaultdict
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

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
}
DRAG_SECONDS = 2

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


def drags(page, output, handle, box):
    def per_second(times, began):
        return sum(began < t < began + DRAG_SECONDS for t in times) / DRAG_SECONDS

    began = sweep(page, handle, 0.01, 0.99)
    in_page = per_second([t / 1000 for t in page.evaluate("seen.sentences")], began)
    with filming(page, box) as frames:
        began = sweep(page, handle, 0.99, 0.01)
    alpha = output.locator(".widget-readout").first.inner_text()
    return {
        "frames/s, page": in_page,
        "frames/s, screen": per_second(change_times(frames), began),
        "blank frames": blank_frames(frames),
        "wrong last frame": int(not re.search(rf"α = {alpha}[ ,]", output.inner_text())),
    }


def panels_of(output):
    """Neither the controls and ruler above them nor the sentence below."""
    box = output.bounding_box()
    return box | {"y": box["y"] + 130, "height": 290}


def measure(page, link, folder, name):
    results = {"first picture, with imports (ms)": first_picture(page, link, folder, name, True)}
    lab.choose(page, "Kernel", "Shut Down Kernel")
    results["first picture (ms)"] = first_picture(page, link, folder, name, False)
    page.wait_for_timeout(2000)
    output = page.locator(f"{lab.NOTEBOOK} .jp-OutputArea").nth(1)
    handle = output.locator(".noUi-handle").first
    output.evaluate(WATCH)
    box = panels_of(output)
    handle.focus()
    presses = [partial(page.keyboard.press, "ArrowRight")] * 20
    in_page, on_screen = responses(page, presses, box, CONTENDERS[name][3])
    results |= {"response, page (ms)": in_page, "response, screen (ms)": on_screen}
    results |= drags(page, output, handle, box)
    lab.choose(page, "Kernel", "Shut Down Kernel")
    return results


@contextmanager
def workbench():
    """A page, and the link and folder of a JupyterLab that has the peers' code."""
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "picture.pickle").write_bytes(pickle.dumps(learning_rate_picture()))
        for peer in Path(__file__).parent.glob("with_*.py"):
            shutil.copy(peer, folder)
        with lab.running_lab(folder, ".", "--no-browser") as link, lab.chromium_page() as page:
            yield page, link, folder


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", nargs="+", choices=CONTENDERS, default=list(CONTENDERS))
    options = parser.parse_args()
    rounds = defaultdict(list)
    with workbench() as (page, link, folder):
        for _ in range(options.rounds):
            for name in options.only:
                rounds[name].append(measure(page, link, folder, name))
    table = pd.DataFrame({name: pd.DataFrame(runs).median() for name, runs in rounds.items()})
    for name, runs in rounds.items():  # a fault counts even if it struck only once
        faults = ["blank frames", "wrong last frame"]
        table.loc[faults, name] = pd.DataFrame(runs)[faults].sum()
    print(table.round(1).to_string())


if __name__ == "__main__":
    main()
