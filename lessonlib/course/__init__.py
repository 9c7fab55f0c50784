"""A course: which lessons, in what order, with which exercises. Ours is one."""

from lessonlib.course.definition import FILE_NAME, Chapter, Course
from lessonlib.course.loading import COURSE_VARIABLE, current_course, load_course, our_course

__all__ = [
    "COURSE_VARIABLE",
    "FILE_NAME",
    "Chapter",
    "Course",
    "current_course",
    "load_course",
    "our_course",
]
