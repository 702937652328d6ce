"""Calls on one tab run in order; other tabs run side by side."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

TabKey = tuple[str, int]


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
    async def turn(self, tab: TabKey, session: str, patience: float | None) -> AsyncIterator[None]:
        """Wait for the calls ahead; with `patience`, at most that many seconds, and then go regardless."""
        queue = self._queues.setdefault(tab, _Queue())
        queue.sessions.append(session)
        holding = False
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(patience):
                    holding = await queue.lock.acquire()
            yield
        finally:
            if holding:
                queue.lock.release()
            queue.sessions.remove(session)
            if not queue.sessions:
                del self._queues[tab]
