"""A learner's record, as files that are only ever added to.

Each kernel appends lines of JSON to a file of its own. So two kernels need no lock, a kill can
spoil only the line being written, and a damaged file is never touched.
"""

import json
import os
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal
from uuid import uuid4

VERSION = 1
FOLDER_NAME = ".lessonlib-progress"
FOLDER_VARIABLE = "LESSONLIB_PROGRESS"
OFF = "off"  # as that variable's value: keep the record in memory only


@dataclass(frozen=True)
class Event:
    kind: Literal["exercise", "drill"]
    name: str
    status: str  # a verdict's, or "drawn" for a new drill
    mistake: str | None = None
    time: float = field(default_factory=time.time)


@dataclass(frozen=True)
class Record:
    events: list[Event]
    problems: list[str]  # what could not be read or saved


class Store:
    def __init__(self) -> None:
        self._writer = uuid4().hex[:12]
        self._unsaved: list[Event] = []
        self._save_problem: str | None = None

    @property
    def folder(self) -> Path | None:
        setting = os.environ.get(FOLDER_VARIABLE) or FOLDER_NAME
        return None if setting == OFF else Path(setting)

    def add(self, event: Event) -> str | None:
        """Record an event. If it cannot be saved, hold it for the next try, and return why."""
        self._unsaved.append(event)
        if (folder := self.folder) is None:
            return None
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
        return self._save_problem

    def read(self) -> Record:
        events, problems = set(self._unsaved), [self._save_problem] if self._save_problem else []
        for path in sorted(self.folder.glob("*.jsonl")) if self.folder else []:
            try:
                parsed = [_parse(line) for line in path.read_bytes().splitlines() if line.strip()]
            except OSError:
                parsed = [None]
            events.update(filter(None, parsed))
            if None in parsed:
                problems.append(f"Part of {path} is damaged or too new, and was left as it is.")
        return Record(sorted(events, key=lambda event: event.time), problems)


def _parse(line: bytes) -> Event | None:
    try:
        fields = json.loads(line)
    except ValueError:
        return None
    match fields:
        case {
            "version": 1,
            "kind": "exercise" | "drill" as kind,
            "name": str(name),
            "status": str(status),
            "mistake": str() | None as mistake,
            "time": float(when) | int(when),
        }:
            return Event(kind, name, status, mistake, when)
    return None
