"""The memory of a JupyterHub, and of each learner on it. Run as `python -m benchmarks.hub`."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from lessonlib.course import our_course
from tests.support import hub, lab

PARTS = {
    "kernels": "ipykernel_launcher",
    "servers": "singleuser",
    "proxy": "http-proxy",
    "hub": "-m jupyterhub",
}


def report(moment):
    """Resident memory, and its proportional share, which counts shared libraries once."""
    print(moment)
    for part, mark in PARTS.items():
        processes = psutil.Process().children(recursive=True)
        sizes = [p.memory_full_info() for p in processes if mark in " ".join(p.cmdline())]
        print(f"  {part}:", *(f"{s.rss / 1e6:.0f} MB ({s.pss / 1e6:.0f})" for s in sizes))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lesson", nargs="?", default="08")
    name = our_course().chapter(parser.parse_args().lesson).notebook.name
    with (
        TemporaryDirectory() as folder,
        hub.running_hub(Path(folder)) as address,
        lab.chromium_page() as blank,
    ):
        pages = [hub.log_in(blank.context.browser, address, user) for user in hub.USERS]
        report("Logged in")
        for user, page in zip(hub.USERS, pages, strict=True):
            lab.choose(page, "Kernel", "Shut Down Kernel")
            page.goto(f"{address}user/{user}/lab/tree/{name}?reset")
            lab.wait_until_idle(page)
            lab.run_all(page)
            for explorer in lab.explorers(page):
                explorer.locator("button, [role=slider]").first.press("End")
        report(f"After {name}")


if __name__ == "__main__":
    main()
