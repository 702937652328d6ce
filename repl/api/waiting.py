"""Waits poll. A tab runs one call at a time, so one long call would block the action that it is waiting for."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import ContextVar
from typing import TypeVar

from bridge.shared.errors import BridgeError

T = TypeVar("T")

DEFAULT_WAIT_MS = 30_000
FIRST_PAUSE_SECONDS = 0.01
LONGEST_PAUSE_SECONDS = 0.1
# Extra time for the attempt in progress, so that even the shortest wait gets one answer from a busy page.
LAST_ATTEMPT_SECONDS = 1

is_waiting = ContextVar("is_waiting", default=False)
"""Whether this task's calls only wait. A cell may end without them, but not without its actions."""


async def wait_until(
    attempt: Callable[[], Awaitable[T | None]], limit_ms: int | None, what: str, interval_ms: float | None = None
) -> T:
    limit_ms = limit_ms or DEFAULT_WAIT_MS
    deadline = time.monotonic() + limit_ms / 1000
    pause = FIRST_PAUSE_SECONDS
    token = is_waiting.set(True)
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(limit_ms / 1000 + LAST_ATTEMPT_SECONDS):
                while not (result := await attempt()) and (left := deadline - time.monotonic()) > 0:
                    await asyncio.sleep(min(interval_ms / 1000 if interval_ms else pause, left))
                    pause = min(pause * 1.5, LONGEST_PAUSE_SECONDS)
                if result:
                    return result
    finally:
        is_waiting.reset(token)
    raise BridgeError("timeout", f"waited {limit_ms} ms for {what}. Look at the page, or wait longer.")
