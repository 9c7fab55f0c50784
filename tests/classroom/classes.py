"""Simulated classes, whose records come from the real checker. The benchmark uses this too."""

import json
import random
from dataclasses import replace
from datetime import datetime
from functools import cache
from itertools import count

from lessonlib.checking import Tutor
from lessonlib.checking.store import FOLDER_NAME, Event, MemoryStore
from lessonlib.course.current import tutor

MONDAY = datetime(2025, 9, 1, 9).timestamp()
DAY = 24 * 60 * 60
_starts = count()  # so that no two learners act at the same instant


def new_learner():
    learner = Tutor(tutor.lessons, list(tutor.recipes.values()))
    learner.store = MemoryStore()
    return learner


@cache
def recorded(name, mistake=None):
    """What a check records for the right answer, or for the listed mistake in this place."""
    learner, exercise = new_learner(), tutor.exercises[name]
    learner.check(name, exercise.answer if mistake is None else exercise.mistakes[mistake].answer)
    return learner.store.added


def simulate(seed, lessons):
    """One learner's events. The course's earlier mistakes are the likelier ones."""
    rng = random.Random(seed)
    skill, events = rng.uniform(0.45, 0.95), []
    for lesson in lessons[: round(len(lessons) * rng.triangular(0.4, 1.2, 1))]:
        for exercise in lesson.exercises:
            name, places = exercise.name, range(len(exercise.mistakes))
            ease = skill ** random.Random(name).choice([0.3, 0.5, 1, 2])
            tries = 0
            while tries < 3 and rng.random() > ease:
                (place,) = rng.choices(places, [1 / (place + 1) ** 2 for place in places])
                events += recorded(name, place)
                events += [Event("exercise", name, "hint")] if tries == 1 else []
                tries += 1
            if tries >= 2 and rng.random() < 0.4:
                events.append(Event("exercise", name, "solution"))
            if not tries or rng.random() < 0.6 + 0.4 * skill:
                events += recorded(name)
    for number in range(rng.randrange(2 * len(lessons))):
        topic = rng.choice(list(tutor.recipes))
        events += [Event("drill", topic, status, seed=number) for status in ("drawn", "correct")]
    times = sorted(MONDAY + rng.uniform(0, 3 * len(lessons) * DAY) for _ in events)
    return [replace(event, time=time) for event, time in zip(events, times, strict=True)]


def write(path, events):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(event.fields()) + "\n" for event in events), "utf-8")
    return path


def write_home(home, events, kernels=3):
    """As a hub keeps it: a file for each kernel."""
    size = len(events) // kernels + 1
    for start in range(0, len(events), size):
        path = home / "regression-lessons" / FOLDER_NAME / f"{start:012x}-1.jsonl"
        write(path, events[start : start + size])


def work(*steps, start=None):
    """Events a minute apart. A step is an exercise, a status and any mistake, between spaces."""
    start = MONDAY + next(_starts) / 1000 if start is None else start
    return [
        Event("exercise", *step.split(), time=start + 60 * place)
        for place, step in enumerate(steps)
    ]


def rows(table, *columns):
    return table[list(columns or table)].to_numpy().tolist()
