"""Starts a process that outlives its starter, even one whose whole process tree is killed."""

import os
import subprocess
import sys
from collections.abc import Mapping

from bridge.home import PACKAGE_ROOT, home


def spawn_detached(module: str, *args: str, env: Mapping[str, str] = os.environ) -> int:
    """Run one of our modules through a go-between that exits at once. Returns the process id."""
    go_between = subprocess.run(
        [sys.executable, "-m", "bridge.detach", module, *args],
        # `-m` looks in the working folder first, where the user's project may have a `bridge` of its own.
        cwd=PACKAGE_ROOT,
        env={**env, "BROWSER_BRIDGE_HOME": str(home())},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=True,
    )
    return int(go_between.stdout)


def _start(command: list[str]) -> int:
    def start(flags: int = 0) -> int:
        null = subprocess.DEVNULL
        return subprocess.Popen(
            command, stdin=null, stdout=null, stderr=null, start_new_session=True, creationflags=flags
        ).pid

    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        try:
            return start(flags | subprocess.CREATE_BREAKAWAY_FROM_JOB)
        except PermissionError:  # The host's job object forbids leaving it.
            return start(flags)
    return start()


if __name__ == "__main__":
    print(_start([sys.executable, "-m", *sys.argv[1:]]))
