"""The lasting connection that carries a session's calls and events to bridge/server/session_socket.py."""

import asyncio
import itertools
import json
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed
from websockets.protocol import State

from bridge.protocol.events import Event
from bridge.protocol.session_messages import BridgeMessage, ClientMessage
from bridge.protocol.subscription import Subscription
from bridge.shared.errors import BridgeError
from bridge.shared.reply import Reply
from mcp_client.transport.connection import SocketClosedError


class SessionSocket:
    def __init__(self, socket: ClientConnection, *, bridge_is_outdated: bool) -> None:
        self.bridge_is_outdated = bridge_is_outdated
        self._socket = socket
        self._ids = itertools.count(1)
        # An answer is None if the socket closed first.
        self._answers: dict[int, asyncio.Future[BridgeMessage | None]] = {}
        self._listeners: dict[int, Subscription] = {}
        self._tasks: set[asyncio.Task[object]] = {asyncio.create_task(self._read())}

    async def is_open(self) -> bool:
        # The caller may have kept the loop busy since the bridge went. In one turn it polls, and in the next it reads.
        await asyncio.sleep(0)
        await asyncio.sleep(0)
        return self._socket.state is State.OPEN and not self._socket.transport.is_closing()

    async def call(self, tool: str, arguments: bytes, seconds: float) -> Reply:
        with self._new_id() as own_id:
            answer = await self._ask({"id": own_id, "kind": "call", "tool": tool}, arguments, seconds)
            del self._answers[own_id]
        return Reply.from_wire(answer["reply"])

    @asynccontextmanager
    async def listen(self, seconds: float) -> AsyncIterator[AsyncIterator[Event]]:
        """Waiting for an event may be cancelled, as by a timeout, and tried again without losing one."""
        with self._new_id() as own_id:
            events = self._listeners[own_id] = Subscription()
            answer = await self._ask({"id": own_id, "kind": "listen"}, b"", seconds)
            if "reply" in answer:
                Reply.from_wire(answer["reply"]).or_raise()
            yield events

    def close(self) -> None:
        self._socket.transport.abort()

    @contextmanager
    def _new_id(self) -> Iterator[int]:
        """What still has its entry in `_answers` at the end is cancelled in the bridge."""
        own_id = next(self._ids)
        self._answers[own_id] = asyncio.get_running_loop().create_future()
        try:
            yield own_id
        finally:
            if events := self._listeners.pop(own_id, None):
                events.close()
            if self._answers.pop(own_id, None):
                self._tasks.add(task := asyncio.create_task(self._send({"id": own_id, "kind": "cancel"})))
                task.add_done_callback(self._tasks.discard)

    async def _ask(self, message: ClientMessage, body: bytes, seconds: float) -> BridgeMessage:
        async with asyncio.timeout(seconds):
            if await self._send(message, body) and (answer := await self._answers[message["id"]]):
                return answer
        raise SocketClosedError

    async def _send(self, message: ClientMessage, body: bytes = b"") -> bool:
        with suppress(ConnectionClosed):
            await self._socket.send(json.dumps(message).encode() + b"\n" + body)
            return True
        return False

    async def _read(self) -> None:
        try:
            with suppress(ConnectionClosed):
                async for text in self._socket:
                    self._take(json.loads(text))
        finally:
            self.close()
            for answer in self._answers.values():
                if not answer.done():
                    answer.set_result(None)
            for events in self._listeners.values():
                events.close(
                    BridgeError("disconnected", "the bridge went away, so events may have been missed. Listen again.")
                )

    def _take(self, message: BridgeMessage) -> None:
        if "event" in message:
            if events := self._listeners.get(message["id"]):
                events.put(message["event"])
        elif (answer := self._answers.get(message["id"])) and not answer.done():
            answer.set_result(message)
