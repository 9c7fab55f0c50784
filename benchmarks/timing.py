"""How long the page takes to answer a key or the pointer."""

import random
from statistics import median

from benchmarks.screencast import change_times, filming
from tests.support import lab

# Times are in ms since the epoch, as are the screencast's.
WATCH = """(output) => {
    const now = () => performance.timeOrigin + performance.now();
    window.seen = {keys: [], changes: [], sentences: []};
    window.unwatch?.abort();
    window.unwatch = new AbortController();
    for (const type of ["keydown", "pointermove"]) {
        const note = (event) => (event.key || event.buttons) && seen.keys.push(now());
        document.addEventListener(type, note, {capture: true, signal: unwatch.signal});
    }
    let sentence;
    new MutationObserver((records) => {
        const element = (node) => node.nodeType === 1 ? node : node.parentElement;
        const controls = ".widget-slider, .lessonlib-controls";
        if (records.every((r) => element(r.target)?.closest(controls))) return;
        if (records.every((r) => r.attributeName === "class")) return;
        seen.changes.push(now());
        const shown = output.textContent.match(/α = [^ ,]+/)?.[0];
        if (shown && shown !== sentence) seen.sentences.push(now());
        sentence = shown ?? sentence;
    }).observe(output, {subtree: true, childList: true, attributes: true, characterData: true});
}"""


def run_cell(page, number):
    page.locator(f"{lab.NOTEBOOK} .jp-InputArea-prompt").nth(number).click()
    page.keyboard.press("Control+Enter")
    page.locator(f"{lab.NOTEBOOK} .jp-InputArea-prompt", has_text=f"[{number + 1}]").wait_for()
    lab.wait_until_idle(page)


def delays(events, changes):
    """From each event to the last change before the next, if it made one."""
    windows = zip(events, [*events[1:], float("inf")], strict=True)
    caused = [(start, [t for t in changes if start < t < end]) for start, end in windows]
    return [max(times) - start for start, times in caused if times] or [float("nan")]


def perform(page, actions, pause):
    page.evaluate("seen.keys = []; seen.changes = []")
    for action in actions:
        action()
        page.wait_for_timeout(pause * random.uniform(1, 2))  # in step with no timer
    return page.evaluate("seen")


def page_delays(page, actions, pause):
    seen = perform(page, actions, pause)
    return delays(seen["keys"], seen["changes"])


def responses(page, actions, box, pause):
    """Median ms from an action to the last change that it causes: in the page, then on screen."""
    in_page = page_delays(page, actions, pause)
    with filming(page, box) as frames:
        events = perform(page, actions, pause)["keys"]
    return median(in_page), median(delays(events, [1000 * t for t in change_times(frames)]))
