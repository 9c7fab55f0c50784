"""Save explorers as stills. A saved widget would say "model not found" on reopening."""

from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def keep_stills(notebook: dict[str, Any]) -> None:
    """Drop each widget that has a picture to stand in for it. A learner's own are left alone."""
    outputs = [output for cell in notebook["cells"] for output in cell.get("outputs", [])]
    bundles = [output["data"] for output in outputs if WIDGET_VIEW in output.get("data", {})]
    for bundle in bundles:
        if "image/png" in bundle:
            del bundle[WIDGET_VIEW]
    if not any(WIDGET_VIEW in bundle for bundle in bundles):
        notebook["metadata"].pop("widgets", None)


def pre_save_hook(model: dict[str, Any], **_: Any) -> None:
    """For Jupyter's `ContentsManager`."""
    if model.get("type") == "notebook" and model.get("content"):
        keep_stills(model["content"])
