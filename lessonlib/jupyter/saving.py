"""Save explorers and cards as stills. A saved widget would say "model not found" on reopening."""

from typing import Any

from lessonlib.kernel import LATEST_STILL, WIDGET_VIEW


def keep_stills(notebook: dict[str, Any]) -> None:
    """Drop each of our widgets, whose output has a still too. All else is left as it was."""
    lists = [cell["outputs"] for cell in notebook.get("cells", []) if "outputs" in cell]
    latest = {name: still for outputs in lists for name, still in _take_stills(outputs).items()}
    views = [o for outputs in lists for o in outputs if WIDGET_VIEW in o.get("data", {})]
    ours = [view for view in views if "lessonlib" in view.get("metadata", {})]
    for view in ours:
        if still := latest.get(view["data"].pop(WIDGET_VIEW).get("model_id")):
            view["data"].update(still["data"])
            view["metadata"].update(still["metadata"])
    if ours and len(ours) == len(views):
        notebook["metadata"].pop("widgets", None)


def _take_stills(outputs: list[dict[str, Any]]) -> dict[str, Any]:
    """Remove the empty outputs that hold widgets' latest stills, and give those by widget."""
    held = [output.get("metadata", {}).get(LATEST_STILL) for output in outputs]
    outputs[:] = [output for output, stills in zip(outputs, held, strict=True) if stills is None]
    return {name: still for stills in held for name, still in (stills or {}).items()}


def pre_save_hook(model: dict[str, Any], **_: Any) -> None:
    """For Jupyter's `ContentsManager`."""
    if model.get("type") == "notebook" and model.get("content"):
        keep_stills(model["content"])
