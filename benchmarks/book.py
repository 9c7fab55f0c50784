"""How soon the book gives a verdict. Run as `python -m benchmarks.book FOLDER`, on a built book."""

import argparse
from pathlib import Path

import numpy as np

from lessonlib.checking import Choice, Function
from lessonlib.checking.numbers import as_literal
from lessonlib.course.current import tutor
from tests.book.reading import serving, timed_check
from tests.support import lab


def wrong_answer(exercise):
    """Its first listed mistake; for a function, the solution tripled, which is harder to name."""
    if isinstance(exercise, Function):
        return f"{exercise.code}\nlambda *given: 3 * np.array({exercise.answer_name}(*given))"
    return as_literal(exercise.mistakes[0].answer)


def time_lesson(page, lesson, times):
    page.locator("article mjx-container").last.wait_for(state="attached")
    typed = [exercise for exercise in lesson.exercises if not isinstance(exercise, Choice)]
    for exercise in typed:
        card = page.locator(f"#{exercise.name}")
        verdict, taken = timed_check(card, exercise.code)
        assert "Correct" in verdict, (exercise.name, verdict)
        times["first verdict" if exercise is typed[0] else "later, right"].append(taken)
        verdict, taken = timed_check(card, wrong_answer(exercise))
        assert "Correct" not in verdict, (exercise.name, verdict)
        times["later, wrong"].append(taken)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    book = parser.parse_args().folder.absolute()
    times = {"first verdict": [], "later, right": [], "later, wrong": []}
    with serving(book) as address, lab.chromium_page() as blank:
        for lesson in tutor.lessons:
            (path,) = book.glob(f"{lesson.title[:2]}_*.html")
            with blank.context.browser.new_context() as context:  # so that nothing is cached
                page = context.new_page()
                page.goto(f"{address}{path.name}")
                time_lesson(page, lesson, times)
    print(f"{'milliseconds':<14} {'answers':>8} {'median':>8} {'95%':>8} {'slowest':>8}")
    for kind, taken in times.items():
        figures = [len(taken), *np.percentile(taken, [50, 95, 100])]
        print(f"{kind:<14}", *(f"{figure:>8.0f}" for figure in figures))


if __name__ == "__main__":
    main()
