"""Serve the book, and use it as a learner does. The benchmark uses this too."""

from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import quote

from axe_playwright_python.sync_playwright import Axe

LAPTOP = {"viewport": {"width": 1280, "height": 800}}

# Timed in the page, from the click to the verdict.
_CHECK = """async (card, text) => {
    while (!card.querySelector("textarea")) await new Promise(requestAnimationFrame);
    const box = card.querySelector("textarea");
    const button = card.querySelector(".lessonlib-answer > button");
    const start = performance.now();
    box.value = text;
    box.dispatchEvent(new Event("input"));
    button.click();
    await new Promise((done) => new MutationObserver(done).observe(button, { attributes: true }));
    return [card.querySelector("[role=status]").innerText, performance.now() - start];
}"""

# Formulas are most of a page's elements, and are all made alike. The first is left whole.
_HOLLOW = """() => {
    const formulas = [...document.querySelectorAll("mjx-math:not(:empty)")].slice(1);
    const widths = formulas.map((formula) => formula.offsetWidth);
    formulas.forEach((formula, i) => {
        formula.style.width = `${widths[i]}px`;
        formula.replaceChildren();
        formula.nextSibling.replaceChildren("formula");
    });
}"""

# Contrast is axe's slowest rule, so it is given one piece of text in each style.
_AUDIT = """async (part) => {
    const ground = (el) => {
        const { backgroundColor, opacity } = getComputedStyle(el);
        const isClear = backgroundColor === "rgba(0, 0, 0, 0)" && opacity === "1";
        return (el.parentElement ? ground(el.parentElement) : "")
            + (isClear ? "" : backgroundColor + opacity);
    };
    const styles = new Set();
    for (const el of document.querySelectorAll(`:is(${part}) :not(.math *, svg *)`)) {
        const hasWords = [...el.childNodes].some((node) => /\\w\\w/.test(node.nodeValue ?? ""));
        if (!(hasWords || el.value) || !el.checkVisibility()) continue;
        const { color, fontSize, fontWeight } = getComputedStyle(el);
        const style = [el.tagName, color, fontSize, fontWeight, ground(el)].join();
        el.isSample = !styles.has(style);
        styles.add(style);
    }
    for (const token of document.querySelectorAll(".highlight span")) {
        if (!token.isSample) token.replaceWith(...token.childNodes);
    }
    const matches = (el) => el.isSample && !el.matches(":disabled, [aria-disabled=true]");
    axe.configure({ rules: [{ id: "color-contrast", matches }] });
    const { violations } = await axe.run(part, { resultTypes: ["violations"] });
    return violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, nodes }) => [id, nodes[0].html]);
}"""


class PlainHandler(SimpleHTTPRequestHandler):
    """Like an old server, it knows no type for a module or for WebAssembly."""

    def guess_type(self, path):
        is_new = path.endswith((".mjs", ".wasm"))
        return "application/octet-stream" if is_new else super().guess_type(path)

    def log_message(self, *_):
        pass


@contextmanager
def serving(book):
    """Yield the book's address, which is not the server's root."""
    handler = partial(PlainHandler, directory=book.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{quote(book.name)}/"
        finally:
            server.shutdown()


def first_screen_bytes(page, address):
    """Open a page, and add up all that it asks for before any scrolling."""
    page.goto(address, wait_until="networkidle")
    return page.evaluate("""() => performance.getEntries().reduce(
        (sum, entry) => sum + (entry.decodedBodySize ?? 0), 0)""")


def timed_check(card, text):
    """The verdict on this text, and the milliseconds that it took."""
    return card.evaluate(_CHECK, text)


def button(card, name):
    return card.get_by_role("button", name=name, exact=True)


def hollow_formulas(page):
    """Leave only their widths, since each query and each of axe's rules visits every element."""
    page.evaluate(_HOLLOW)


def serious_violations(page, part="article"):
    hollow_formulas(page)
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    return page.evaluate(_AUDIT, part)
