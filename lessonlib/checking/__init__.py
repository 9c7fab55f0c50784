"""The exercise engine. It knows answers and mistakes, and nothing about regression."""

from lessonlib.checking.drills import Recipe
from lessonlib.checking.exercise import Choice, Function, Lesson, Mistake, Number
from lessonlib.checking.tutor import Tutor, require_correct

__all__ = [
    "Choice",
    "Function",
    "Lesson",
    "Mistake",
    "Number",
    "Recipe",
    "Tutor",
    "require_correct",
]
