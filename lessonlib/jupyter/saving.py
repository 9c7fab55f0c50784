"""Save explorers and cards as stills. A saved widget would say "model not found" on reopening."""

from typing import Any

from lessonlib.kernel import LATEST_STILL, WIDGET_VIEW


def keep_stills(notebook: dict[str, Any]) -> None:
    """Drop each of our widgets, whose output has a still too. All else is left as it was."""
    for cell in notebook.get("cells", []):
        _take_latest_stills(cell.get("outputs", []))
    outputs = [output for cell in notebook.get("cells", []) for output in cell.get("outputs", [])]
    views = [output for output in outputs if WIDGET_VIEW in output.get("data", {})]
    ours = [view for view in views if "lessonlib" in view.get("metadata", {})]
    for view in ours:
        del view["data"][WIDGET_VIEW]
    if ours and len(ours) == len(views):
        notebook["metadata"].pop("widgets", None)


def _take_latest_stills(outputs: list[dict[str, Any]]) -> None:
    for place in reversed(range(1, len(outputs))):
        if LATEST_STILL in outputs[place].get("metadata", {}):
            outputs[place - 1].get("data", {}).update(outputs.pop(place)["metadata"][LATEST_STILL])


def pre_save_hook(model: dict[str, Any], **_: Any) -> None:
    """For Jupyter's `ContentsManager`."""
    if model.get("type") == "notebook" and model.get("content"):
        keep_stills(model["content"])
