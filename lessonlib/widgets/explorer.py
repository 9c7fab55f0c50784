"""A film, and where its controls stand."""

from collections.abc import Callable
from typing import Any

from lessonlib.kernel import HAS_STILL
from lessonlib.plots.picture import Bundle, picture_bundle
from lessonlib.widgets.controls import Control, Slider
from lessonlib.widgets.film import Film, Frame
from lessonlib.widgets.scene import Scene
from lessonlib.widgets.view import ControlState, View


class Explorer(ControlState):
    """Controls above a picture and a sentence. It appears when it ends a notebook cell."""

    def __init__(self, stage: Callable[..., Scene], /, **controls: Control) -> None:
        super().__init__(Film(controls, stage))
        self.frame()  # so that bad input fails here, and not at display

    @property
    def values(self) -> dict[str, Any]:
        """The value of each control."""
        return self.film.values(self.position)

    def set(self, **values: Any) -> "Explorer":
        """Move switches to the given values, then sliders to their nearest stops."""
        controls = self.film.controls
        if unknown := values.keys() - controls.keys():
            raise ValueError(f"No control is named {min(unknown)!r}; there are {list(controls)}.")
        for name in sorted(values, key=lambda name: isinstance(controls[name], Slider)):
            setting = self.film.setting(self.position)
            if (index := controls[name].index_of(values[name], setting)) is None:
                example = controls[name].stops_for(setting)[0]
                raise ValueError(
                    f"{name} must be one of its stops, such as {example}, not {values[name]!r}."
                )
            self.turn(list(controls).index(name), index)
        return self

    def frame(self) -> Frame:
        """The picture and sentence for the controls as they stand."""
        with self.lock:
            return self.film.frame(self.position)

    def __repr__(self) -> str:
        return self.frame().sentence

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        with self.lock:
            frame = self.frame()
            caption = f"{frame.sentence} (This is a still. Run the notebook to get the controls.)"
            scene = frame.scene
            data, metadata = picture_bundle(scene.still(), scene.figure, scene.alt, caption)
            return View(self).box._repr_mimebundle_() | data, metadata | HAS_STILL
