"""Versions and builds: how the parts tell which of them is the older."""

import hashlib
import os
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

from bridge.shared.home import PACKAGE_ROOT

VERSION = "0.1.0"
# Raised whenever the bridge and an extension built before the change could misunderstand each other.
PROTOCOL = 1
# The oldest that this source still speaks. A store updates its extension before or after the bridge is updated.
OLDEST_PROTOCOL = 1

# The bridge builds the extension for managed browsers, so that source is part of what it serves.
_BRIDGE_SOURCE = ("bridge", "extension_src")
_EXTENSION_SOURCE = ("bridge/extension", "extension_src")
_SOURCE_SUFFIXES = (".py", ".js", ".json", ".html", ".css", ".png")
# Every process imports this module as it starts.
_PROCESS_STARTED_AT = time.time()


@dataclass(frozen=True)
class Build:
    """One installation's source. `VERSION` alone does not tell two commits apart."""

    version: str
    protocol: int
    # None for a bridge that is too old to report one.
    digest: str | None
    # When the source was last changed or installed, in seconds since the epoch.
    changed_at: float

    @classmethod
    def from_wire(cls, report: Mapping[str, Any]) -> Self:
        """From the answer of `/health` or `/v1/status`."""
        source = report.get("build", {})
        return cls(report["version"], report.get("protocol", 0), source.get("digest"), source.get("changedAt", 0))

    def to_wire(self) -> dict[str, Any]:
        source = {"digest": self.digest, "changedAt": self.changed_at}
        return {"version": self.version, "protocol": self.protocol, "build": source}

    def is_older_than(self, other: "Build") -> bool:
        """Of two builds at most one is the older, so two installations cannot keep replacing each other's bridge."""
        return str(self) != str(other) and self._age() < other._age()

    def _age(self) -> tuple[list[int], int, float]:
        # Version and protocol come first because clients that know nothing of builds compare just those.
        return [int(part) for part in self.version.split(".") if part.isdecimal()], self.protocol, self.changed_at

    def __str__(self) -> str:
        return f"{self.version}+{self.digest}" if self.digest else self.version


def installed_build() -> Build:
    """The source as it is on disk at this moment."""
    return Build(VERSION, PROTOCOL, *_read_source(_BRIDGE_SOURCE))


@cache
def own_build() -> Build:
    """The source as this process first saw it."""
    return installed_build()


def should_replace(running: Build) -> bool:
    """Whether this process should stop that bridge and start its own.

    A bridge starts from the files on disk. If they have changed since this process started, they may be half
    installed, or a downgrade whose bridge it would replace again and again. It leaves that to newer processes.
    """
    return running.is_older_than(own_build()) and installed_build().changed_at <= _PROCESS_STARTED_AT


def extension_version() -> str:
    """What an extension that is built from the installed source reports as its version."""
    return f"{VERSION}+{_read_source(_EXTENSION_SOURCE)[0]}"


def update_remedy(*, store: bool) -> str:
    """What to do about an extension that is too old. shared/update.js says the same."""
    if store:
        return "Update the extension from its store, or load the build that `browser-bridge setup` makes."
    return "Run `browser-bridge setup` to rebuild and reload the extension."


def _read_source(folders: tuple[str, ...]) -> tuple[str, float]:
    """A digest of the files' names and contents, and the time of the latest change to any of them."""
    digest, changed_at = hashlib.sha256(), 0.0
    for name in sorted(name for folder in folders for name in _source_files(folder)):
        # An upgrade may be removing files just now. Plain strings, because pathlib would double the time.
        with suppress(FileNotFoundError), open(f"{PACKAGE_ROOT}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
            status = os.fstat(file.fileno())
            digest.update(os.fsencode(f"{name}\0{status.st_size}\0") + file.read())
            # Archives and copies keep an old st_mtime, but not st_ctime. On Windows that is the time of creation.
            changed_at = max(changed_at, status.st_ctime, status.st_mtime if sys.platform == "win32" else 0)
    return digest.hexdigest()[:12], changed_at


def _source_files(folder: str) -> list[str]:
    names = []
    with suppress(FileNotFoundError), os.scandir(f"{PACKAGE_ROOT}/{folder}") as entries:
        for entry in entries:
            if entry.name.startswith((".", "__pycache__")):
                continue
            if entry.is_dir():
                names += _source_files(f"{folder}/{entry.name}")
            elif entry.name.endswith(_SOURCE_SUFFIXES):
                names.append(f"{folder}/{entry.name}")
    return names
