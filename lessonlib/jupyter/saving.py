"""Save explorers as stills. A saved widget would say "model not found" on reopening."""

from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def keep_stills(notebook: dict[str, Any]) -> None:
    """Drop each of our widgets, whose output has a still too. All else is left as it was."""
    outputs = [output for cell in notebook.get("cells", []) for output in cell.get("outputs", [])]
    views = [output for output in outputs if WIDGET_VIEW in output.get("data", {})]
    ours = [view for view in views if "lessonlib" in view.get("metadata", {})]
    for view in ours:
        del view["data"][WIDGET_VIEW]
    if ours and len(ours) == len(views):
        notebook["metadata"].pop("widgets", None)


def pre_save_hook(model: dict[str, Any], **_: Any) -> None:
    """For Jupyter's `ContentsManager`."""
    if model.get("type") == "notebook" and model.get("content"):
        keep_stills(model["content"])
