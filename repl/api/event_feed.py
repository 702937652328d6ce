"""A session's events, for the `cua` objects. The stream is open only while something listens."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager

from bridge.protocol.events import Event
from bridge.shared.errors import BridgeError
from repl.api.callbacks import run_in_background
from repl.errors import unexpected_errors_as_internal

Subscribe = Callable[[], AbstractAsyncContextManager[AsyncIterator[Event]]]
Listener = Callable[[Event | BridgeError], None]
"""Must neither wait nor raise. An error says that the stream has ended, and that the listener is removed."""


class EventFeed:
    def __init__(self, subscribe: Subscribe | None) -> None:
        self._subscribe = subscribe
        self._listeners: list[Listener] = []
        self._reading: asyncio.Task[None] | None = None
        self._opened: asyncio.Future[BridgeError | None] | None = None

    async def add(self, listener: Listener) -> None:
        """No event is missed from the moment that this returns. Adding a listener again changes nothing."""
        if self._subscribe is None:
            raise BridgeError("unsupported", "this `cua` has no events. Use the one that `connect` gives.")
        if listener not in self._listeners:
            self._listeners.append(listener)
        if self._opened is None:
            self._opened = asyncio.get_running_loop().create_future()
            self._reading = run_in_background(self._read(self._subscribe, self._opened))
        if error := await asyncio.shield(self._opened):
            raise error

    def remove(self, listener: Listener) -> None:
        if listener in self._listeners:
            self._listeners.remove(listener)
        if not self._listeners:
            self.close()

    def close(self) -> None:
        if self._reading:
            self._reading.cancel()
        if self._opened and not self._opened.done():
            self._opened.set_result(None)
        self._listeners, self._reading, self._opened = [], None, None

    async def _read(self, subscribe: Subscribe, opened: asyncio.Future[BridgeError | None]) -> None:
        try:
            with unexpected_errors_as_internal():
                async with subscribe() as events:
                    opened.set_result(None)
                    async for event in events:
                        for listener in list(self._listeners):
                            listener(event)
            raise BridgeError("disconnected", "the stream of events has ended. Listen again.")
        except BridgeError as error:
            listeners, self._listeners, self._reading, self._opened = self._listeners, [], None, None
            if not opened.done():
                opened.set_result(error)
                return
            for listener in listeners:
                listener(error)
