"""Execute a notebook afresh, and clear whatever would differ from one run to the next."""

import os
from pathlib import Path
from textwrap import indent

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from lessonlib.checking.store import FOLDER_VARIABLE, OFF
from lessonlib.course import COURSE_VARIABLE
from lessonlib.jupyter import reveals
from lessonlib.jupyter.files import replace_file
from lessonlib.jupyter.saving import keep_stills

CELL_SECONDS = 120
# Outputs must not depend on a learner's progress or course, or on a slow machine's progress bars.
REPEATABLE = {FOLDER_VARIABLE: OFF, COURSE_VARIABLE: "", "TQDM_DISABLE": "1"}
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def read(path: Path) -> NotebookNode:
    notebook: NotebookNode = nbformat.reads(path.read_text(encoding="utf-8"), as_version=4)
    return notebook


def write(notebook: NotebookNode, path: Path) -> None:
    replace_file(path, f"{nbformat.writes(notebook)}\n".encode())


def execute(notebook: NotebookNode, path: Path) -> NotebookNode:
    """Run every cell, as if saved at `path`. One that fails or is too slow raises ValueError."""
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=CELL_SECONDS,
        extra_arguments=["--IPKernelApp.log_level=ERROR"],
        record_timing=False,
        coalesce_streams=True,
        store_widget_state=False,
        resources={"metadata": {"path": str(path.parent)}},
    )
    started: list[str] = []
    client.on_cell_start = lambda cell, **_: started.append(cell.source)
    try:
        client.execute(env=os.environ | REPEATABLE)
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        if isinstance(error, CellExecutionError):
            cause = f"{error.ename}: {error.evalue}"
        else:
            cause = f"It took over {CELL_SECONDS} seconds, or its kernel died."
        cell = indent("".join(started[-1:]), "    ")
        raise ValueError(f"This cell of {path.name} fails:\n{cell}\n{cause}") from None
    keep_stills(notebook)
    reveals.fold(notebook.cells)
    # Running fills in the language's version, which differs between machines.
    notebook.metadata = nbformat.from_dict(
        METADATA | notebook.metadata | {"language_info": METADATA["language_info"]}
    )
    return notebook


def rerun(path: Path) -> bool:
    """Rewrite the notebook if it runs and its outputs change, and say whether they did."""
    notebook = execute(read(path), path)
    if has_changed := notebook != read(path):
        write(notebook, path)
    return has_changed
