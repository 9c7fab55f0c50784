"""Find and read the records in one learner's file or folder, which may hold anything at all.

No link is followed, nothing but an ordinary file is read, and the work is bounded.
"""

import os
import stat
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, islice
from pathlib import Path

from lessonlib.checking.store import FOLDER_NAME, Event, parse_event
from lessonlib.classroom.problems import Kind, Problem

SUFFIX = ".jsonl"
MOST_BYTES = 8_000_000  # for one learner. The whole course takes about a hundredth of that
MOST_AT_TOP = 50_000  # entries listed in a learner's own folder,
MOST_IN_FOLDER = 2_000  # in any one folder below it,
MOST_BELOW = 5_000  # and in all of those together
MOST_FILES = 5_000
MOST_NAMED = 10  # of each kind of problem
_LINE_BYTES = 100  # what a line counts as at least, since many short ones are slow to parse
_NOT_SEARCHED = {"__MACOSX", "__pycache__", "lost+found", "node_modules", "site-packages"}
# In case a file has become a link or a pipe since it was listed. Windows has neither flag.
_SAFELY = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)


@dataclass
class Found:
    """`records` has the events of each progress folder and each loose file, by its path."""

    records: dict[Path, set[Event]] = field(default_factory=lambda: defaultdict(set))
    problems: list[Problem] = field(default_factory=list)


def is_passed_over(name: str) -> bool:
    return name.startswith(".") or name in _NOT_SEARCHED


def first_bytes(path: Path, count: int) -> bytes:
    """Nothing, unless it is an ordinary file. Raises OSError if it cannot be read."""
    if not stat.S_ISREG(path.lstat().st_mode):
        return b""
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | _SAFELY)) as file:
        return file.read(count) or b""


def looks_like_a_record(path: Path) -> bool:
    try:
        return any(map(parse_event, first_bytes(path, 65_536).splitlines()[:3]))
    except OSError:
        return False


def read_entry(entry: Path) -> Found:
    """All that can be had from one entry of the class's folder."""
    return _Reader(entry).read()


class _Reader:
    def __init__(self, entry: Path) -> None:
        self.entry = entry
        self.found = Found()
        self.bytes_left = MOST_BYTES
        self.doubts: list[Problem] = []  # worth telling only if no record turns up

    def read(self) -> Found:
        files = [(status, path) for path in self._paths() if (status := self._status(path))]
        # Smallest first, so that one enormous file does not crowd out the rest.
        for status, path in sorted(files, key=lambda file: (file[0].st_size, file[1])):
            if stat.S_ISREG(status.st_mode):
                self._read_file(path, status.st_size)
            else:
                self._note(Kind.NOT_A_FILE, path)
        problems = sorted(self.found.problems + ([] if self.found.records else self.doubts))
        kinds = groupby(problems, key=lambda problem: problem.kind)
        return Found(self.found.records, [p for _, kind in kinds for p in islice(kind, MOST_NAMED)])

    def _paths(self) -> list[Path]:
        if not (status := self._status(self.entry)):
            return []
        if not stat.S_ISDIR(status.st_mode):
            return [self.entry]
        paths: list[Path] = []
        try:
            paths.extend(islice(self._search(), MOST_FILES))
        except OSError:
            self._note(Kind.UNREADABLE, self.entry)
        if len(paths) == MOST_FILES:
            self._note(Kind.CUT_SHORT, self.entry)
        return paths

    def _search(self) -> Iterator[Path]:
        """The files that should be records, from the top down."""
        yield from self._kept_in(self.entry)
        waiting, left = deque([self.entry]), MOST_BELOW
        while waiting and left > 0:
            folder = waiting.popleft()
            is_top = folder == self.entry
            children = self._list(folder, MOST_AT_TOP if is_top else MOST_IN_FOLDER)
            left -= 0 if is_top else len(children) + 1
            for child in children:
                if is_passed_over(child.name):
                    continue
                if SUFFIX in child.name.lower():  # a browser may add another ending
                    yield from self._if_a_record(Path(child))
                elif child.is_symlink() or _is_junction(child):
                    self.doubts.append(self._problem(Kind.LINK, Path(child)))
                elif child.is_dir(follow_symlinks=False):
                    yield from self._kept_in(Path(child))  # even if its turn never comes
                    waiting.append(Path(child))
        if waiting:
            self._note(Kind.CUT_SHORT, self.entry)

    def _kept_in(self, folder: Path) -> Iterator[Path]:
        """The files that kernels wrote, if this is a folder of lessons."""
        kept = folder / FOLDER_NAME
        if os.path.lexists(kept) and self._status(kept):
            for child in self._list(kept, MOST_IN_FOLDER):
                if child.name.endswith(SUFFIX) and not is_passed_over(child.name):
                    yield kept / child.name

    def _if_a_record(self, path: Path) -> Iterator[Path]:
        """A learner's home may hold data sets with the same ending."""
        is_shut = not os.access(path, os.R_OK)
        if "progress" in path.name.lower() or is_shut or looks_like_a_record(path):
            yield path
        elif self._status(path):
            self.doubts.append(self._problem(Kind.NOT_A_RECORD, path))

    def _list(self, folder: Path, most: int) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(folder) as listing:
                children = list(islice(listing, most + 1))
        except OSError:
            self._note(Kind.UNREADABLE, folder)
            return []
        if len(children) > most:
            self._note(Kind.CUT_SHORT, folder)
        return sorted(children, key=lambda child: child.name)

    def _status(self, path: Path) -> os.stat_result | None:
        """None for a link, and for what cannot be reached."""
        try:
            status = path.lstat()
        except OSError:
            self._note(Kind.UNREADABLE, path)
            return None
        if stat.S_ISLNK(status.st_mode) or _is_junction(path):
            self._note(Kind.LINK, path)
            return None
        return status

    def _read_file(self, path: Path, size: int) -> None:
        try:
            lines = first_bytes(path, size).splitlines() if size <= self.bytes_left else []
        except OSError:
            return self._note(Kind.UNREADABLE, path)
        cost = max(size, _LINE_BYTES * len(lines))
        if cost > self.bytes_left:
            self.bytes_left -= size if lines else 0
            return self._note(Kind.TOO_LARGE, path)
        self.bytes_left -= cost
        parsed = [parse_event(line) for line in lines if line.strip()]
        # Drafts are dropped here, so that nothing later can show or count one.
        events = [event for event in parsed if event and not event.is_draft]
        if events:
            source = path.parent if path.parent.name == FOLDER_NAME else path
            self.found.records[source].update(events)
        if not all(parsed):
            self._note(Kind.DAMAGED, path)
        elif not events:
            self._note(Kind.EMPTY, path)

    def _problem(self, kind: Kind, path: Path) -> Problem:
        return Problem(kind, path.relative_to(self.entry.parent).as_posix())

    def _note(self, kind: Kind, path: Path) -> None:
        self.found.problems.append(self._problem(kind, path))


def _is_junction(path: Path | os.DirEntry[str]) -> bool:
    """Windows's other kind of link to a folder."""
    return os.name == "nt" and getattr(os.lstat(path), "st_reparse_tag", 0) == 0xA0000003
