"""A learner's record, as files that are only ever added to.

Each kernel appends lines of JSON to a file of its own. So two kernels need no lock, a kill can
spoil only the line being written, and a damaged file is never touched.
"""

import json
import os
import time
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from threading import RLock
from typing import Literal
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
    status: str  # a verdict's; "hint" or "solution" for one seen; "drawn" for a new drill
    mistake: str | None = None
    time: float = field(default_factory=time.time)
    # For drills alone, and not in format 1:
    seed: int | None = None
    cell: str | None = None  # where it was drawn or answered
    digest: str | None = None  # of the answer, to know it again

    @property
    def question(self) -> tuple[str, str, int | None]:
        return self.kind, self.name, self.seed

    @property
    def is_attempt(self) -> bool:
        return self.status in {"correct", "wrong", "error"}

    def repeats(self, other: "Event") -> bool:
        """Whether it is the same but for when and where."""
        return self.name == other.name and self == replace(other, time=self.time, cell=self.cell)


@dataclass(frozen=True)
class Record:
    events: list[Event]
    problems: list[str]  # what could not be read or saved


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

    def add(self, event: Event) -> str | None:
        """Record an event. If it cannot be saved, hold it for the next try, and return why."""
        with self._lock:
            self._unsaved.append(event)
            return self.save()

    def save(self) -> str | None:
        """Write any events that are held, and return why that failed, if it did."""
        with self._lock:
            if self._unsaved and (folder := self.folder):
                self._append_to(folder)
            return self._save_problem

    def _append_to(self, folder: Path) -> None:
        lines = [json.dumps({"version": VERSION, **asdict(held)}) + "\n" for held in self._unsaved]
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with (folder / f"{self._writer}-{os.getpid()}.jsonl").open(
                "a", encoding="utf-8"
            ) as file:
                file.write("".join(lines))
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
                problems.append(f"Part of {path} is damaged or too new, and was left as it is.")
        return Record(sorted(events, key=lambda event: event.time), problems)

    def _read_file(self, path: Path) -> list[Event | None]:
        """Every check reads the record, so a file is parsed again only when it has changed."""
        stat = path.stat()
        stamp = stat.st_size, stat.st_mtime_ns
        if path not in self._parsed or self._parsed[path][0] != stamp:
            lines = path.read_bytes().splitlines()
            self._parsed[path] = stamp, [_parse(line) for line in lines if line.strip()]
        return self._parsed[path][1]


def _parse(line: bytes) -> Event | None:
    try:
        fields = json.loads(line)
    except ValueError:
        return None
    match {"seed": None, "cell": None, "digest": None} | fields if isinstance(fields, dict) else {}:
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
        }:
            return Event(kind, name, status, mistake, when, seed, cell, digest)
    return None
