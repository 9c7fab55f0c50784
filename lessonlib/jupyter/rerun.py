"""Execute a notebook afresh, and clear whatever would differ from one run to the next."""

import os
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from lessonlib.checking.store import FOLDER_VARIABLE, OFF
from lessonlib.jupyter.saving import keep_stills

CELL_SECONDS = 120
# Outputs must depend neither on a learner's progress nor on a slow machine's progress bars.
REPEATABLE = {FOLDER_VARIABLE: OFF, "TQDM_DISABLE": "1"}
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def rerun(path: Path) -> bool:
    """Rewrite the notebook if its outputs change, and say whether they did.

    If a cell fails or takes too long, the error is raised and the file is left as it was.
    """
    before = path.read_text(encoding="utf-8")
    notebook = nbformat.reads(before, as_version=4)
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=CELL_SECONDS,
        record_timing=False,
        coalesce_streams=True,
        store_widget_state=False,
        resources={"metadata": {"path": str(path.parent)}},
    )
    client.execute(env=os.environ | REPEATABLE)
    keep_stills(notebook)
    notebook.metadata = nbformat.from_dict(METADATA)
    after: str = nbformat.writes(notebook) + "\n"
    if after != before:
        path.write_text(after, encoding="utf-8", newline="\n")
    return after != before
