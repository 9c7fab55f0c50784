"""Serve the book, and use it as a learner does. The benchmark uses this too."""

from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import quote

from axe_playwright_python.sync_playwright import Axe

# Timed in the page, from the click to the verdict.
_CHECK = """async (card, text) => {
    const box = card.querySelector("textarea");
    const button = card.querySelector(".lessonlib-answer > button");
    const start = performance.now();
    box.value = text;
    box.dispatchEvent(new Event("input"));
    button.click();
    await new Promise((done) => new MutationObserver(done).observe(button, { attributes: true }));
    return [card.querySelector("[role=status]").innerText, performance.now() - start];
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


def timed_check(card, text):
    """The verdict on this text, and the milliseconds that it took."""
    card.locator("textarea").wait_for(state="attached")
    return card.evaluate(_CHECK, text)


def button(card, name):
    return card.get_by_role("button", name=name, exact=True)


def serious_violations(page, part="article"):
    found = Axe().run(page, part).response["violations"]
    return [
        (v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in {"serious", "critical"}
    ]
