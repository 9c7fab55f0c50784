"""The explorer engine. It knows controls and pictures, and nothing about regression."""

from lessonlib.widgets.controls import Slider, Switch
from lessonlib.widgets.explorer import Explorer
from lessonlib.widgets.scene import Scene

__all__ = ["Explorer", "Scene", "Slider", "Switch"]
