"""Each lesson's Run All in JupyterLab, and its kernel's memory after hard use.

Run as `python -m benchmarks.lessons`. docs/benchmarks.md gives the method and the figures.
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import psutil

from lessonlib.course import our_course
from tests.support import lab

MOVES, RERUNS = 1000, 5


def kernel_megabytes():
    (kernel,) = (
        process
        for process in psutil.Process().children(recursive=True)
        if process.status() != psutil.STATUS_ZOMBIE and "ipykernel_launcher" in process.cmdline()
    )
    return kernel.memory_info().rss / 1e6


def use_hard(page, explorer, moves):
    """Move its sliders in turn, so that new frames are needed, and run its cell again and again."""
    cell = explorer.locator("xpath=ancestor::*[contains(@class, 'jp-CodeCell')]").element_handle()
    handles = explorer.get_by_role("slider").all()
    for turn in range(moves // 25 * bool(handles)):
        handles[turn % len(handles)].focus()
        for _ in range(25):
            page.keyboard.press("ArrowLeft" if turn // (2 * len(handles)) % 2 else "ArrowRight")
    for _ in range(RERUNS):
        cell.query_selector(".jp-InputArea-prompt").click()
        page.keyboard.press("Control+Enter")
        page.wait_for_timeout(300)
        cell.wait_for_selector(".lessonlib-picture img")
    cell.query_selector(".lessonlib-explorer").evaluate("el => el.classList.add('visited')")


def measure(page, link, lesson, with_hard_use):
    lab.open_notebook(page, link, lesson.name)
    page.wait_for_timeout(2000)
    start = time.perf_counter()
    lab.run_all(page)
    results = {"Run All (s)": time.perf_counter() - start, "then (MB)": kernel_megabytes()}
    if with_hard_use:
        lab.open_reveals(page)
        count = lesson.read_text(encoding="utf-8").count('"ll.explore.')
        for explorer in lab.explorers(page):
            use_hard(page, explorer, -(-MOVES // count // 25) * 25)
        results["after hard use (MB)"] = kernel_megabytes()
    lab.shut_down_kernels(link)
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", nargs="*", help="such as 04; by default, every lesson")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--hard-use", action="store_true")
    options = parser.parse_args()
    numbers = options.numbers
    lessons = [path for path in our_course().notebooks if not numbers or path.name[:2] in numbers]
    rows = []
    for _ in range(options.rounds):
        with (
            TemporaryDirectory() as home,
            lab.running_lab(Path(home), "--no-browser") as link,
            lab.chromium_page() as page,
        ):
            rows += [
                pd.Series(measure(page, link, each, options.hard_use), name=each.stem)
                for each in lessons
            ]
    print(pd.DataFrame(rows).groupby(level=0).median().round(1).to_string())


if __name__ == "__main__":
    main()
