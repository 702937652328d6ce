"""The parent watchdog: kills a kernel once its client is gone.

Run as `python watchdog.py KERNEL_PID`, with a pipe from the client as stdin.
It is a process of its own because a kernel that is stuck in a loop, or in C code, cannot notice anything.
"""

import contextlib
import os
import signal
import sys


def kill_kernel(pid: int) -> None:
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:
            os.killpg(pid, signal.SIGKILL)  # The group holds whatever the scripts started.


if __name__ == "__main__":
    sys.stdin.buffer.read()
    kill_kernel(int(sys.argv[1]))
