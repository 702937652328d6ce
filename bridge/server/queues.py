"""Calls on one tab run in order; other tabs run side by side."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from bridge.results.notices import TabKey


@dataclass
class _Queue:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    sessions: list[str] = field(default_factory=list)


class TabQueues:
    def __init__(self) -> None:
        self._queues: dict[TabKey, _Queue] = {}

    def has_others(self, tab: TabKey, session: str) -> bool:
        return tab in self._queues and session not in self._queues[tab].sessions

    @asynccontextmanager
    async def turn(
        self, tab: TabKey, session: str, max_wait: float | None, max_hold: float | None = None
    ) -> AsyncIterator[None]:
        """Wait for the calls ahead; with `max_wait`, at most that many seconds, and then go regardless.

        With `max_hold`, the calls behind wait at most that long for this one.
        """
        queue = self._queues.setdefault(tab, _Queue())
        queue.sessions.append(session)
        holding = False

        def release() -> None:
            nonlocal holding
            if holding:
                queue.lock.release()
            holding = False

        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(max_wait):
                    holding = await queue.lock.acquire()
            if max_hold:
                asyncio.get_running_loop().call_later(max_hold, release)
            yield
        finally:
            release()
            queue.sessions.remove(session)
            if not queue.sessions:
                del self._queues[tab]
