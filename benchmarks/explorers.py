"""Time every control of every explorer, beside bqplot on the learning-rate picture.

Run as `python -m benchmarks.explorers`. docs/benchmarks.md gives the method and the figures.
"""

import argparse
from functools import partial
from inspect import signature
from statistics import median

import pandas as pd

import lessonlib as ll
from benchmarks import slider
from benchmarks.timing import WATCH, page_delays, responses, run_cell
from tests.support import lab

PAUSE, EACH_WAY, SETTLE = 110, 4, 1000

# The kernel runs one thing at a time, so the longest reply is the longest that a cell can wait.
SETUP = """
import time, numpy as np, lessonlib as ll
from lessonlib.widgets.view import View
x, x2, noise = np.random.default_rng(0).normal(size=(3, 100_000))
data = dict.fromkeys(ll.explore.__all__, (x + 3, 2 * x + noise))
data["sigmoid"] = x, x + noise > 0
data["boundary"] = data["threshold"] = np.c_[x, x2], x + noise > 0
replies, answer = [0], View._answer
def timed(*arguments):
    start = time.perf_counter()
    reply = answer(*arguments)
    replies.append(1000 * (time.perf_counter() - start))
    return reply
View._answer = timed
"""


def stop_of(handle):
    return handle.evaluate("el => Number(el.value ?? el.ariaValueNow)")


def there_and_back(page, handle):
    keys = ["ArrowRight", "ArrowLeft"]
    if stop_of(handle) > EACH_WAY:
        keys.reverse()
    return [partial(page.keyboard.press, key) for key in keys for _ in range(EACH_WAY)]


def after_another_control(page, handle, other):
    """The slower of two jumps to the slider's ends, each a second after `other` has changed."""
    times = []
    for nudge, jump in [("ArrowLeft", "End"), ("ArrowRight", "Home")]:
        if other.get_attribute("type") != "range":
            other.press("Enter")
        else:
            other.press(nudge if stop_of(other) else "ArrowRight")
        handle.focus()
        page.wait_for_timeout(SETTLE)
        times += page_delays(page, [partial(page.keyboard.press, jump)], 2 * PAUSE)
    return pd.Series(times).max()


def time_controls(page, explorer, repeats):
    box = explorer.locator(".lessonlib-picture").bounding_box()
    handles = explorer.get_by_role("slider").all()
    buttons = explorer.locator(
        "[aria-pressed]:last-child, .lessonlib-button:text-matches('New|Next')"
    ).all()
    for handle in handles:
        handle.focus()
        page.wait_for_timeout(SETTLE)
        times = responses(page, there_and_back(page, handle) * repeats, box, PAUSE)
        yield "slider", handle.get_attribute("aria-label"), *times, None
    for button in buttons:
        page.wait_for_timeout(SETTLE)
        button.focus()
        (time,) = page_delays(page, [partial(page.keyboard.press, "Enter")], 3 * PAUSE)
        yield "button", button.inner_text(), time, None, None
    if pad := explorer.locator(".lessonlib-pad").bounding_box():
        places = [
            (pad["x"] + pad["width"] * k / 11, pad["y"] + pad["height"] * k / 11)
            for k in range(1, 11)
        ]
        page.mouse.move(*places[-1])
        page.mouse.down()
        moves = [partial(page.mouse.move, *place) for place in places]
        # Only a first visit to each place needs the kernel, so those are the ones that count.
        yield "drag", "point", median(page_delays(page, moves, PAUSE)), None, None
        page.mouse.up()
    for handle in handles:
        if others := [other for other in [*handles, *buttons] if other is not handle]:
            other = others[(handles.index(handle)) % len(others)]
            yield (
                "slider",
                handle.get_attribute("aria-label"),
                None,
                None,
                after_another_control(page, handle, other),
            )


def time_explorer(page, link, folder, name, arguments, repeats):
    notebook = folder / f"{name}{len(arguments)}.ipynb"
    lab.write_notebook(notebook, SETUP, f"ll.explore.{name}({arguments})", "print(max(replies))")
    lab.open_notebook(page, link, notebook.name)
    run_cell(page, 0)
    run_cell(page, 1)
    explorer = next(lab.explorers(page))
    explorer.evaluate("el => el.scrollIntoView({block: 'center'})")
    explorer.evaluate(WATCH)
    rows = [(name, *row) for row in time_controls(page, explorer, repeats)]
    run_cell(page, 2)
    longest = float(page.locator(".jp-OutputArea-output").last.inner_text())
    lab.choose(page, "Kernel", "Shut Down Kernel")
    return [*rows, (name, "kernel", "longest reply", longest, None, None)]


def time_bqplot(page, link, folder):
    slider.first_picture(page, link, folder, "bqplot", cold=False)
    page.wait_for_timeout(2000)
    output = page.locator(f"{lab.NOTEBOOK} .jp-OutputArea").nth(1)
    output.evaluate(WATCH)
    handle = output.locator(".noUi-handle").first
    handle.focus()
    times = responses(page, there_and_back(page, handle) * 3, slider.panels_of(output), 2 * PAUSE)
    lab.choose(page, "Kernel", "Shut Down Kernel")
    return "bqplot", "peer", "α", *times, None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=ll.explore.__all__, default=ll.explore.__all__)
    parser.add_argument("--large", action="store_true", help="on 100,000 rows")
    parser.add_argument("--repeats", type=int, default=1, help="of each slider's eight presses")
    options = parser.parse_args()
    takes_data = [n for n in options.only if "X" in signature(getattr(ll.explore, n)).parameters]
    rows = []
    with slider.workbench() as bench:
        for number, name in enumerate(takes_data if options.large else options.only):
            if number % 8 == 0:
                rows.append(time_bqplot(*bench))
            rows += time_explorer(*bench, name, f"*data[{name!r}]" * options.large, options.repeats)
    columns = ["explorer", "kind", "control", "page", "screen", "page, after another"]
    table = pd.DataFrame(rows, columns=columns).groupby(columns[:3], sort=False).median()
    print(table.round(1).to_string(na_rep=""), end="\n\n")
    print(table.groupby("kind").agg(["count", "median", "max"]).round(1).to_string(na_rep=""))


if __name__ == "__main__":
    main()
