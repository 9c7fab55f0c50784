"""The exercises, one module for each lesson."""

from lessonlib.checking import Tutor
from lessonlib.exercises import (
    ads,
    assumptions,
    beyond_the_line,
    coefficients,
    gradient,
    gradient_descent,
    hypothesis,
    likelihood,
    logistic,
    mean_squared_error,
    normal_equation,
    optimisers,
    r_squared,
    review,
    start_here,
    your_own_data,
)

tutor = Tutor(
    [
        start_here.LESSON,
        hypothesis.LESSON,
        mean_squared_error.LESSON,
        gradient.LESSON,
        gradient_descent.LESSON,
        normal_equation.LESSON,
        coefficients.LESSON,
        r_squared.LESSON,
        assumptions.LESSON,
        ads.LESSON,
        likelihood.LESSON,
        logistic.LESSON,
        optimisers.LESSON,
        beyond_the_line.LESSON,
        your_own_data.LESSON,
    ],
    review.RECIPES,
)

check, hint, solution = tutor.check, tutor.hint, tutor.solution
progress, drill, exercise_names = tutor.progress, tutor.drill, tutor.exercise_names
