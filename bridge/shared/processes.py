"""Waiting for processes to end, and ending one with everything that it started."""

import contextlib
import time
from collections.abc import Callable

import psutil

GRACE_SECONDS = 10


def is_alive(process: psutil.Process) -> bool:
    with contextlib.suppress(psutil.Error):
        # Linux shows a zombie once the first thread has ended, while the other threads still hold the sockets.
        return process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1)
    return False


def survivors(processes: list[psutil.Process], seconds: float) -> list[psutil.Process]:
    # psutil.wait_procs would wait for zombies, which a container without an init process keeps for ever.
    deadline = time.monotonic() + seconds
    while (processes := list(filter(is_alive, processes))) and time.monotonic() < deadline:
        time.sleep(0.02)
    return processes


def end_tree(root: psutil.Process, shut_down: Callable[[], object]) -> None:
    """Lets it shut down cleanly first, since a browser writes its cookies as it closes. Then kills what is left."""
    tree = [root]
    with contextlib.suppress(psutil.Error, OSError):
        tree += root.children(recursive=True)
        shut_down()
    survivors([root], GRACE_SECONDS)
    for process in survivors(tree, 1):
        with contextlib.suppress(psutil.Error):
            process.kill()
    survivors(tree, 2)
