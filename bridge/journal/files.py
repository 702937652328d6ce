"""The journal's files: one JSON object a line, appended by the bridge and by clients.

A step is written as it begins and again as it ends, so a crash leaves it unfinished rather than unrecorded.
"""

import json
import logging
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pydantic import TypeAdapter

from bridge.protocol.steps import StepSummary
from bridge.shared import limits
from bridge.shared.home import local_dir, make_private_dir

VERSION = 1
FILE_BYTES = 1_000_000
_APPENDING = os.O_RDWR | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)
_FILE_NAME = re.compile(r"\d{4}-\d\d-\d\d\.\d{6}\.jsonl")

log = logging.getLogger(__name__)


class Journal:
    def __init__(self) -> None:
        self.folder = local_dir() / "journal"
        # How many lines the latest `read` left out, as damaged or of a newer version.
        self.unreadable = 0
        self._file: Path | None = None
        self._day = ""
        # Of that file, after our own latest line.
        self._size = 0
        self._is_failing = False

    def append(self, step: StepSummary) -> None:
        """A journal that cannot be written fails no call."""
        line = json.dumps({"version": VERSION, **step}, separators=(",", ":")).encode() + b"\n"
        try:
            self._write(line)
            self._is_failing = False
        except OSError as error:
            if not self._is_failing:
                log.warning("calls are missing from the journal: %s", error)
            self._file, self._is_failing = None, True

    def _write(self, line: bytes) -> None:
        day = datetime.now(UTC).date().isoformat()
        if self._file is None or day != self._day or not os.access(self._file, os.F_OK):
            self._file, self._day, self._size = self._choose_file(day), day, 0
        # Opened for each line, as another process may have appended to it, or the person removed it.
        descriptor = os.open(self._file, _APPENDING, 0o600)
        try:
            if (size := os.lseek(descriptor, 0, os.SEEK_END)) not in (0, self._size):
                os.lseek(descriptor, -1, os.SEEK_END)
                # A crash may have left half a line.
                line = line if os.read(descriptor, 1) == b"\n" else b"\n" + line
            os.write(descriptor, line)
        finally:
            os.close(descriptor)
        self._size = size + len(line)
        if self._size >= FILE_BYTES:
            self._file = None

    def _choose_file(self, day: str) -> Path:
        make_private_dir(self.folder.parent)
        make_private_dir(self.folder)
        self.prune()
        latest = max((file for file in self._files() if file.name.startswith(day)), default=None)
        number = 0 if latest is None else int(latest.name.split(".")[1]) + (latest.stat().st_size >= FILE_BYTES)
        return self.folder / f"{day}.{number:06}.jsonl"

    def _files(self) -> list[Path]:
        """Oldest first."""
        return sorted(file for file in self.folder.glob("*.jsonl") if _FILE_NAME.fullmatch(file.name))

    def prune(self) -> None:
        """Removes the days that are too old, and the oldest files until there is room for a new one."""
        first_day = (datetime.now(UTC).date() - timedelta(days=limits.JOURNAL_DAYS - 1)).isoformat()
        room = limits.JOURNAL_BYTES - 2 * FILE_BYTES
        for file in reversed(self._files()):
            with suppress(OSError):
                room -= file.stat().st_size
                if room < 0 or file.name < first_day:
                    file.unlink()

    def read(self) -> list[StepSummary]:
        """Every step once, in the order in which they began."""
        self.prune()
        self.unreadable = 0
        steps = {step["id"]: step for file in self._files() for step in self._steps_in(file)}
        return sorted(steps.values(), key=lambda step: step["time"])

    def _steps_in(self, file: Path) -> Iterator[StepSummary]:
        validate = TypeAdapter(StepSummary).validate_python
        with suppress(FileNotFoundError):
            for line in file.read_bytes().splitlines():
                try:
                    stored = json.loads(line)
                    step = validate(stored)
                    is_readable = stored.get("version") == VERSION and datetime.fromisoformat(step["time"]).tzinfo
                except ValueError:
                    is_readable = False
                if is_readable:
                    yield step
                else:
                    self.unreadable += 1
