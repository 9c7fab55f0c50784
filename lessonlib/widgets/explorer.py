"""A film, and where its controls stand."""

from collections.abc import Callable
from typing import Any

from lessonlib.plots.picture import Bundle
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

    def set(self, **values: Any) -> Explorer:
        """Move switches to the given values, then sliders to their nearest stops."""
        controls, position = self.film.controls, list(self.position)
        if unknown := values.keys() - controls.keys():
            raise ValueError(f"No control is named {min(unknown)!r}; there are {list(controls)}.")
        for name in sorted(values, key=lambda name: isinstance(controls[name], Slider)):
            setting = self.film.setting(position)
            if (index := controls[name].index_of(values[name], setting)) is None:
                example = controls[name].stops_for(setting)[0]
                raise ValueError(
                    f"{name} must be one of its stops, such as {example}, not {values[name]!r}."
                )
            position[list(controls).index(name)] = index
        self.move_to(position)
        return self

    def frame(self) -> Frame:
        """The picture and sentence for the controls as they stand."""
        return self.film.frame(self.position)

    def __repr__(self) -> str:
        return self.frame().sentence

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        return View(self).bundle
