"""The learners in a folder, each with one record, however many times it was handed in."""

import os
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from lessonlib.checking.store import FOLDER_NAME, Event
from lessonlib.classroom import files, saving
from lessonlib.classroom.names import Owner, owner_of, printable
from lessonlib.classroom.problems import Kind, Problem

# In a large class, two people may well give one same answer in the same millisecond.
SHARED_EVENTS = 3


@dataclass(eq=False)
class Learner:
    """`original` is a learner with a longer record, of which this one holds a copy."""

    owner: Owner
    entries: list[str] = field(default_factory=list)
    records: dict[Path, set[Event]] = field(default_factory=dict)
    events: set[Event] = field(default_factory=set)
    problems: list[Problem] = field(default_factory=list)
    original: Learner | None = None
    name: str = ""

    def add(self, entries: list[str], found: files.Found) -> None:
        self.entries += entries
        self.records |= found.records
        self.events.update(*found.records.values())
        self.problems += found.problems


def read_roster(folder: Path) -> tuple[list[Learner], list[Problem]]:
    """The learners, and the problems that belong to none of them."""
    by_owner: dict[object, Learner] = {}
    strays = []
    for entry in _entries(folder):
        if _is_a_learners(entry):
            owner = owner_of(entry.name)
            learner = by_owner.setdefault(owner.key if owner.name else entry, Learner(owner))
            learner.add([entry.name], files.read_entry(entry))
        elif not saving.is_a_report(entry):
            strays.append(Problem(Kind.NOT_A_RECORD, entry.name))
    if not by_owner:
        raise ValueError(
            f"There are no learners in {folder}. It should hold a folder, or a {files.SUFFIX} "
            "file, for each. Unpack any zip file first."
        )
    learners = _match_copies(list(by_owner.values()))
    _give_names(learners)
    for learner in learners:
        learner.problems += _doubts(learner, folder)
        if original := learner.original:
            learner.problems.append(Problem(Kind.SHARED, f"as {original.name}"))
            original.problems.append(Problem(Kind.SHARED, f"as {learner.name}"))
    return learners, strays


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(entry for entry in folder.iterdir() if not files.is_passed_over(entry.name))
    except OSError as error:
        reason = str(error.strerror).lower()
        raise type(error)(f"Cannot read {folder} as a folder of learners: {reason}.") from None


def _is_a_learners(entry: Path) -> bool:
    # Unlike Path's methods, these two do not raise when permission is refused.
    is_plain_file = not os.path.islink(entry) and os.path.isfile(entry)  # noqa: PTH113, PTH114
    has_ending = entry.suffix.lower() == files.SUFFIX
    return not is_plain_file or has_ending or files.looks_like_a_record(entry)


def _match_copies(learners: list[Learner]) -> list[Learner]:
    """Link each copy to its original. One with no name of its own becomes part of that."""
    holders: dict[Event, Learner] = {}
    distinct = []
    for learner in sorted(learners, key=_precedence):
        shared = Counter(holders[event] for event in learner.events & holders.keys())
        for other, count in shared.most_common(1):
            if count >= min(SHARED_EVENTS, len(learner.events), len(other.events)):
                learner.original = other.original or other
        holder = learner
        if learner.original and not learner.owner.name:
            holder = other
            holder.add(learner.entries, files.Found(learner.records, learner.problems))
        else:
            distinct.append(learner)
        holders.update(dict.fromkeys(learner.events.difference(holders), holder))
    return distinct


def _precedence(learner: Learner) -> tuple[bool, int, list[float]]:
    """Those with names first, and then the longest. It does not depend on what the names are."""
    return not learner.owner.name, -len(learner.events), sorted(e.time for e in learner.events)


def _give_names(learners: list[Learner]) -> None:
    namesakes = Counter(learner.owner.key[0] for learner in learners)
    for learner in learners:
        name, number = learner.owner
        if number and namesakes[learner.owner.key[0]] > 1:
            name = f"{name} ({number})"
        learner.name = printable(name or learner.entries[0])


def _doubts(learner: Learner, folder: Path) -> list[Problem]:
    doubts = [] if learner.owner.name else [Problem(Kind.NAMELESS)]
    if not learner.events:
        return [*doubts, Problem(Kind.NO_RECORD)]
    longest = max(learner.records.values(), key=len)
    paths = ", ".join(sorted(path.relative_to(folder).as_posix() for path in learner.records))
    handed_in = [path for path in learner.records if path.name != FOLDER_NAME]
    if any(longest.isdisjoint(events) for events in learner.records.values()):
        doubts.append(Problem(Kind.SEPARATE, paths))
    elif len(learner.entries) > 1:
        doubts.append(Problem(Kind.TWICE, ", ".join(learner.entries)))
    elif len(handed_in) > 1:  # one beside the folder that it was saved from is usual
        doubts.append(Problem(Kind.TWICE, paths))
    return doubts
