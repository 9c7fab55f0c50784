"""A learner's record, as files that are only ever added to.

Each kernel appends lines of JSON to a file of its own. So two kernels need no lock, a kill can
spoil only the line being written, and a damaged file is never touched. The same lines in one file
carry a record to another computer, or to and from the web book.
"""

import json
import math
import os
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from threading import RLock
from typing import Any, Literal
from uuid import uuid4

from lessonlib.kernel import starting_folder

VERSION = 2
FOLDER_NAME = ".lessonlib-progress"
FOLDER_VARIABLE = "LESSONLIB_PROGRESS"
OFF = "off"  # as that variable's value: keep the record in memory only


@dataclass(frozen=True)
class Event:
    kind: Literal["exercise", "drill"]
    name: str
    # A verdict's; "hint" or "solution" for one seen; "drawn" for a new drill; or "typed".
    status: str
    mistake: str | None = None
    time: float = field(default_factory=time.time)
    # For drills alone, and not in format 1:
    seed: int | None = None
    cell: str | None = None  # where it was drawn or answered
    digest: str | None = None  # of the answer, to know it again
    text: str | None = None  # for "typed" alone: what stands in an exercise's box in the book

    @property
    def question(self) -> tuple[str, str, int | None]:
        return self.kind, self.name, self.seed

    @property
    def is_attempt(self) -> bool:
        return self.status in {"correct", "wrong", "error"}

    @property
    def is_draft(self) -> bool:
        return self.status == "typed"

    def repeats(self, other: Event) -> bool:
        """Whether it is the same but for when and where."""
        return self.name == other.name and self == replace(other, time=self.time, cell=self.cell)

    def fields(self) -> dict[str, Any]:
        """As a file holds them."""
        fields = {"version": VERSION, **asdict(self)}
        if self.text is None:
            del fields["text"]
        return fields


@dataclass(frozen=True)
class Record:
    events: list[Event]
    problems: list[str]  # what could not be read or saved


def read_file(path: Path) -> Record:
    """The record in one file, such as a learner hands in."""
    parsed = _parse_file(path)
    if not any(parsed):
        raise ValueError(f"{path} holds no progress that this version of lessonlib can read.")
    return Record(_in_order(filter(None, parsed)), [_damaged(path)] if None in parsed else [])


class Store:
    def __init__(self) -> None:
        self._writer = uuid4().hex[:12]
        self._unsaved: list[Event] = []
        self._save_problem: str | None = None
        self._parsed: dict[Path, tuple[tuple[int, int], list[Event | None]]] = {}
        self._lock = RLock()  # a card's click may arrive on one thread while a cell runs on another

    @property
    def folder(self) -> Path | None:
        setting = os.environ.get(FOLDER_VARIABLE) or FOLDER_NAME
        return None if setting == OFF else starting_folder() / setting

    def add(self, *events: Event) -> str | None:
        """Record events. If they cannot be saved, hold them for the next try, and return why."""
        with self._lock:
            self._unsaved.extend(events)
            return self.save()

    def save(self) -> str | None:
        """Write any events that are held, and return why that failed, if it did."""
        with self._lock:
            if self._unsaved and (folder := self.folder):
                self._append_to(folder)
            return self._save_problem

    def _append_to(self, folder: Path) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with (folder / f"{self._writer}-{os.getpid()}.jsonl").open(
                "a", encoding="utf-8"
            ) as file:
                file.write(_as_lines(self._unsaved))
        except OSError as error:
            self._writer = uuid4().hex[:12]  # the old file may end in half a line
            self._save_problem = f"Progress is not being saved to {folder}: {error.strerror}."
        else:
            self._unsaved, self._save_problem = [], None

    def read(self) -> Record:
        events, problems = set(self._unsaved), [self._save_problem] if self._save_problem else []
        for path in sorted(self.folder.glob("*.jsonl")) if self.folder else []:
            try:
                parsed = self._read_file(path)
            except OSError:
                parsed = [None]
            events.update(filter(None, parsed))
            if None in parsed:
                problems.append(_damaged(path))
        return Record(_in_order(events), problems)

    def export_to(self, path: Path, *, drafts: bool = True) -> list[Event]:
        """Write the record as one file, and return what it holds.

        It replaces only a file that has nothing more than the record.
        """
        events = self.read().events
        if path.exists() and not set(_parse_file(path)) <= set(events):
            raise FileExistsError(
                f"{path} holds something that is not in your progress, so it was left as it is. "
                "Name another file, or load that one first."
            )
        events = [event for event in events if drafts or not event.is_draft]
        path.write_text(_as_lines(events), encoding="utf-8")
        return events

    def import_from(self, path: Path) -> list[str]:
        """Add what this file has that the record lacks. Returns what could not be read."""
        loaded, known = read_file(path), set(self.read().events)
        self.add(*(event for event in loaded.events if event not in known))
        return loaded.problems

    def _read_file(self, path: Path) -> list[Event | None]:
        """Every check reads the record, so a file is parsed again only when it has changed."""
        stat = path.stat()
        stamp = stat.st_size, stat.st_mtime_ns
        if path not in self._parsed or self._parsed[path][0] != stamp:
            self._parsed[path] = stamp, _parse_file(path)
        return self._parsed[path][1]


class MemoryStore(Store):
    """A record that is kept elsewhere. It starts from these lines, and notes what is `added`."""

    folder = None

    def __init__(self, lines: Iterable[str] = ()) -> None:
        super().__init__()
        parsed = [_parse(line) for line in lines]
        self._given = list(filter(None, parsed))
        self._problems = [_damaged("your progress")] if None in parsed else []

    @property
    def added(self) -> list[Event]:
        return self._unsaved

    def read(self) -> Record:
        return Record(_in_order([*self._given, *self.added]), self._problems)


def _in_order(events: Iterable[Event]) -> list[Event]:
    return sorted(events, key=lambda event: event.time)


def _as_lines(events: Iterable[Event]) -> str:
    return "".join(json.dumps(event.fields()) + "\n" for event in events)


def _damaged(place: Path | str) -> str:
    return f"Part of {place} is damaged or too new, and was left as it is."


def _parse_file(path: Path) -> list[Event | None]:
    return [_parse(line) for line in path.read_bytes().splitlines() if line.strip()]


def parse_event(line: str | bytes) -> Event | None:
    """None if the line is damaged, or in a later format."""
    try:
        fields = json.loads(line)
    except ValueError, RecursionError:
        return None
    optional = dict.fromkeys(["seed", "cell", "digest", "text"])
    match optional | fields if isinstance(fields, dict) else {}:
        case {
            "version": 1 | 2,
            "kind": "exercise" | "drill" as kind,
            "name": str(name),
            "status": str(status),
            "mistake": str() | None as mistake,
            "time": float(when) | int(when),
            "seed": int() | None as seed,
            "cell": str() | None as cell,
            "digest": str() | None as digest,
            "text": str() | None as text,
        } if abs(when) < math.inf:  # a NaN would spoil the order of the rest
            return Event(kind, name, status, mistake, when, seed, cell, digest, text)
    return None


_parse = lru_cache(maxsize=20_000)(parse_event)  # the book sends its whole record with each answer
