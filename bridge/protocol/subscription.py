"""The queue of events that wait for one listener, in the bridge and again in the client."""

import asyncio
from collections import deque

from bridge.protocol.events import Event

BUFFERED_EVENTS = 1000


class Subscription:
    """One listener's events. A listener that falls behind loses the oldest, and is told how many."""

    def __init__(self) -> None:
        self._events: deque[Event] = deque(maxlen=BUFFERED_EVENTS)
        self._dropped = 0
        self._changed = asyncio.Event()
        self._closed = False
        self._error: Exception | None = None

    def put(self, event: Event) -> None:
        self._dropped += len(self._events) == BUFFERED_EVENTS
        self._events.append(event)
        self._changed.set()

    def close(self, error: Exception | None = None) -> None:
        """The listener gets the events that are left, and then the error, if there is one."""
        self._closed, self._error = True, error
        self._changed.set()

    def __aiter__(self) -> "Subscription":
        return self

    async def __anext__(self) -> Event:
        while not self._events:
            if self._closed:
                raise self._error or StopAsyncIteration
            self._changed.clear()
            await self._changed.wait()
        if count := self._dropped:
            self._dropped = 0
            return {"kind": "dropped", "count": count}
        return self._events.popleft()
