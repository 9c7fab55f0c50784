"""What a learner calls as `ll.check` and so on: the tutor of the course that they are taking."""

from lessonlib.course.loading import current_course

tutor = current_course().tutor

check, hint, solution = tutor.check, tutor.hint, tutor.solution
progress, drill, exercise_names = tutor.progress, tutor.drill, tutor.exercise_names
