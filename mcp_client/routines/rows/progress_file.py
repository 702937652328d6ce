"""What became of each row, kept so that the same command goes on after a crash.

The file has a line of JSON for its version, then one for each change. A row is known by its arguments and not by its
place, so the CSV file may be sorted or added to. Equal rows are numbered.
"""

import hashlib
import json
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel

from bridge.shared.errors import BridgeError
from bridge.shared.home import local_dir, make_private_dir
from bridge.shared.reply import to_json
from bridge.shared.routine_files import routines_dir

# A failed row has changed nothing. A stopped one has done some of its steps, and of a doubtful one nobody knows.
Outcome = Literal["done", "failed", "stopped", "doubtful", "not run"]
_RESTART = "Check which rows are done, remove those from the CSV file, and pass --restart."


class Header(BaseModel):
    version: Literal[1]
    params: list[str]


class Entry(BaseModel):
    key: str
    outcome: Outcome = "not run"
    detail: str = ""
    output: str = ""


def keys_of(rows: Iterable[Mapping[str, str]]) -> list[str]:
    seen: Counter[str] = Counter()
    keys = []
    for args in rows:
        digest = _digest(sorted(args.items()))
        seen[digest] += 1
        keys.append(f"{digest}-{seen[digest]}")
    return keys


class ProgressFile:
    def __init__(self, file: BinaryIO, entries: Iterable[Entry]) -> None:
        self._file = file
        self.entries = {entry.key: entry for entry in entries}

    def entry(self, key: str) -> Entry:
        return self.entries.get(key) or Entry(key=key)

    def record(self, entry: Entry) -> None:
        """It is on the disk when this returns."""
        _append(self._file, entry)
        self.entries[entry.key] = entry


@contextmanager
def open_progress(routine: Path, rows: Path, params: Sequence[str], *, restart: bool) -> Iterator[ProgressFile]:
    """For one process at a time. The system frees the lock of one that is killed."""
    for folder in (local_dir(), routines_dir(), routines_dir() / "rows"):
        make_private_dir(folder)
    path = folder / f"{_digest([str(routine.resolve()), str(rows.resolve())])}.jsonl"
    try:
        lock = FileLock(path.with_suffix(".lock")).acquire(timeout=0)
    except Timeout:
        raise BridgeError("busy", f"another run is working through {to_json(str(rows))}. Let it end.") from None
    with lock, open(path, "a+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.seek(0)
        data = b"" if restart else file.read()
        # A line that a crash cut short was never acted on.
        whole = data[: data.rfind(b"\n") + 1]
        header = Header(version=1, params=sorted(params))
        entries = _read(path, whole.splitlines(), header) if whole else []
        file.truncate(len(whole))
        if not whole:
            _append(file, header)
            _sync_folder(folder)
        yield ProgressFile(file, entries)


def _read(path: Path, lines: list[bytes], expected: Header) -> list[Entry]:
    try:
        # Pydantic's own parser refuses half a surrogate pair, which a page's text may hold.
        first, *others = map(json.loads, lines)
        header, entries = Header.model_validate(first), [*map(Entry.model_validate, others)]
    except ValueError:
        message = f"the progress in {to_json(str(path))} is damaged, or of a later release. {_RESTART}"
        raise BridgeError("invalid_argument", message) from None
    if header != expected:
        message = f"these rows were begun when the routine's parameters were {to_json(header.params)}. {_RESTART}"
        raise BridgeError("invalid_argument", message)
    return entries


def _append(file: BinaryIO, line: BaseModel) -> None:
    file.write(to_json(line.model_dump()).encode() + b"\n")
    file.flush()
    os.fsync(file.fileno())


def _sync_folder(folder: Path) -> None:
    """So that a new file outlasts a power cut."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _digest(value: object) -> str:
    return hashlib.sha256(to_json(value).encode()).hexdigest()[:32]
