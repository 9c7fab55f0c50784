"""The time that a class report takes. Run as `python -m benchmarks.class_report`.

The learners are simulated, and most of them are near the end of the course.
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from lessonlib import class_report
from lessonlib.course import our_course
from tests.classroom import classes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("learners", nargs="?", type=int, default=1000)
    course = our_course()
    records = [
        classes.simulate(seed, course.tutor.lessons) for seed in range(parser.parse_args().learners)
    ]
    print(f"{len(records):,} learners, {sum(map(len, records)):,} events")
    with TemporaryDirectory() as temporary:
        top = Path(temporary)
        for number, events in enumerate(records):
            classes.write(top / "handed-in files" / f"learner {number}.jsonl", events)
            home = top / "hub homes" / f"learner{number}"
            classes.write_home(home, events, kernels=30)
            for notebook in course.notebooks:
                (home / "regression-lessons" / notebook.name).touch()
        for layout in ("handed-in files", "hub homes"):
            wall, cpu = time.perf_counter(), time.process_time()
            report = class_report(top / layout, course=course)
            report.save(top / "page.html", csv=top / "table.csv")
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            size = (top / "page.html").stat().st_size / 1e6
            print(f"{layout}: {wall:.1f} s ({cpu:.1f} s of CPU time), a page of {size:.1f} MB")


if __name__ == "__main__":
    main()
