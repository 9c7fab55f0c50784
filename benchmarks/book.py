"""A built book's size, and how soon it gives a verdict: `python -m benchmarks.book FOLDER`."""

import argparse
from pathlib import Path

import numpy as np

from lessonlib.checking import Choice, Function
from lessonlib.checking.numbers import as_literal
from lessonlib.course.current import tutor
from tests.book.reading import LAPTOP, first_screen_bytes, serving, timed_check
from tests.support import lab


def wrong_answer(exercise):
    """Its first listed mistake; for a function, the solution tripled, which is harder to name."""
    if isinstance(exercise, Function):
        return f"{exercise.code}\nlambda *given: 3 * np.array({exercise.answer_name}(*given))"
    return as_literal(exercise.mistakes[0].answer)


def time_lesson(page, lesson, times):
    typed = [exercise for exercise in lesson.exercises if not isinstance(exercise, Choice)]
    for exercise in typed:
        card = page.locator(f"#{exercise.name}")
        verdict, taken = timed_check(card, exercise.code)
        assert "Correct" in verdict, (exercise.name, verdict)
        times["first verdict" if exercise is typed[0] else "later, right"][exercise.name] = taken
        verdict, taken = timed_check(card, wrong_answer(exercise))
        assert "Correct" not in verdict, (exercise.name, verdict)
        times["later, wrong"][exercise.name] = taken


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    book = parser.parse_args().folder.absolute()
    times = {"first verdict": {}, "later, right": {}, "later, wrong": {}}
    screens = {}
    with serving(book) as address, lab.chromium_page() as blank:
        for lesson in tutor.lessons:
            (path,) = book.glob(f"{lesson.title[:2]}_*.html")
            with blank.context.browser.new_context(
                **LAPTOP
            ) as context:  # so that nothing is cached
                page = context.new_page()
                screens[path.stem] = first_screen_bytes(page, f"{address}{path.name}")
                time_lesson(page, lesson, times)
    whole = sum(path.stat().st_size for path in book.rglob("*") if path.is_file())
    heaviest = max(screens, key=screens.get)
    print(f"The book is {whole / 1e6:.0f} MB.")
    print(f"The heaviest first screen is {screens[heaviest] / 1e6:.2f} MB, in {heaviest}.")
    print(f"{'milliseconds':<14} {'answers':>8} {'median':>8} {'95%':>8} {'slowest':>8}")
    for kind, taken in times.items():
        figures = [len(taken), *np.percentile([*taken.values()], [50, 95, 100])]
        print(f"{kind:<14}", *(f"{figure:>8.0f}" for figure in figures), max(taken, key=taken.get))


if __name__ == "__main__":
    main()
