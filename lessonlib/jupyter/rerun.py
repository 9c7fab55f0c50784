"""Execute a notebook afresh, and clear whatever would differ from one run to the next."""

import os
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from lessonlib.checking.store import FOLDER_VARIABLE, OFF
from lessonlib.jupyter import reveals
from lessonlib.jupyter.files import replace_text
from lessonlib.jupyter.saving import keep_stills

CELL_SECONDS = 120
# Outputs must depend neither on a learner's progress nor on a slow machine's progress bars.
REPEATABLE = {FOLDER_VARIABLE: OFF, "TQDM_DISABLE": "1"}
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def read(path: Path) -> NotebookNode:
    notebook: NotebookNode = nbformat.reads(path.read_text(encoding="utf-8"), as_version=4)
    return notebook


def write(notebook: NotebookNode, path: Path) -> None:
    replace_text(path, nbformat.writes(notebook) + "\n")


def execute(notebook: NotebookNode, folder: Path) -> NotebookNode:
    """Run every cell in `folder`, in place. A cell that fails or is too slow raises an error."""
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=CELL_SECONDS,
        record_timing=False,
        coalesce_streams=True,
        store_widget_state=False,
        resources={"metadata": {"path": str(folder)}},
    )
    client.execute(env=os.environ | REPEATABLE)
    keep_stills(notebook)
    reveals.fold(notebook.cells)
    # Running fills in the language's version, which differs between machines.
    notebook.metadata = nbformat.from_dict(
        METADATA | notebook.metadata | {"language_info": METADATA["language_info"]}
    )
    return notebook


def rerun(path: Path) -> bool:
    """Rewrite the notebook if it runs and its outputs change, and say whether they did."""
    notebook = execute(read(path), path.parent)
    if has_changed := notebook != read(path):
        write(notebook, path)
    return has_changed
