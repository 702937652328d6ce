"""The bridge's record of its process, by which `stop` ends one that it cannot reach."""

import json
from contextlib import suppress
from pathlib import Path

import psutil

from bridge.shared.home import local_dir, write_private
from bridge.shared.processes import end_tree, is_alive


def _path() -> Path:
    return local_dir() / "bridge.pid"


def _identity(process: psutil.Process) -> dict[str, object]:
    """With the start time, because the system reuses process ids."""
    return {"pid": process.pid, "started": process.create_time()}


def record_bridge() -> None:
    write_private(_path(), json.dumps(_identity(psutil.Process())).encode())


def end_recorded_bridge() -> bool:
    """Whether it was running."""
    with suppress(OSError, ValueError, KeyError, psutil.Error):
        recorded = json.loads(_path().read_bytes())
        process = psutil.Process(recorded["pid"])
        if _identity(process) == recorded and is_alive(process):
            end_tree(process, process.kill)
            return True
    return False
