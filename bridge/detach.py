"""Starts a process that outlives its parent, even one whose whole process tree is killed."""

import os
import subprocess
import sys
from collections.abc import Mapping

from bridge.shared.home import PACKAGE_ROOT, home


def spawn_detached(module: str, *args: str, env: Mapping[str, str] = os.environ) -> int:
    """Run one of our modules through an intermediate process that exits at once. Returns the process id."""
    with subprocess.Popen(
        [sys.executable, "-m", "bridge.detach", module, *args],
        # `-m` looks in the working folder first, where the user's project may have a `bridge` of its own.
        cwd=PACKAGE_ROOT,
        env={**env, "BROWSER_BRIDGE_HOME": str(home())},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as intermediate:
        assert intermediate.stdout
        # Not to the end: a process that the system starts on the way may inherit the pipe and keep it open.
        pid = intermediate.stdout.readline()
    if intermediate.returncode:
        raise subprocess.CalledProcessError(intermediate.returncode, intermediate.args)
    return int(pid)


def _start(command: list[str]) -> int:
    if sys.platform == "win32":
        from bridge.shared.windows_jobs import start_outside_job

        return start_outside_job(command)
    null = subprocess.DEVNULL
    return subprocess.Popen(command, stdin=null, stdout=null, stderr=null, start_new_session=True).pid


if __name__ == "__main__":
    print(_start([sys.executable, "-m", *sys.argv[1:]]))
