"""The explorer engine. It knows controls and pictures, and nothing about regression."""

from lessonlib.widgets.artists import Dots, Line, Marker, Shape, Words
from lessonlib.widgets.board import board
from lessonlib.widgets.controls import Again, Slider, Switch
from lessonlib.widgets.explorer import Explorer
from lessonlib.widgets.scene import Drag, Scene

__all__ = [
    "Again",
    "Dots",
    "Drag",
    "Explorer",
    "Line",
    "Marker",
    "Scene",
    "Shape",
    "Slider",
    "Switch",
    "Words",
    "board",
]
