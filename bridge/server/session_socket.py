"""A client's lasting connection, which carries its session's calls and events."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, suppress

from pydantic import TypeAdapter, ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect

from bridge.protocol.session_messages import BridgeMessage, ClientMessage
from bridge.protocol.subscription import Subscription
from bridge.shared.errors import BridgeError, internal_error
from bridge.shared.reply import Reply

_POLICY_VIOLATION = 1008
_client_message = TypeAdapter(ClientMessage)


class SessionSocket:
    def __init__(
        self,
        socket: WebSocket,
        call: Callable[[str, bytes], Awaitable[Reply]],
        subscribe: Callable[[], AbstractContextManager[Subscription]],
    ) -> None:
        self._socket, self._call, self._subscribe = socket, call, subscribe
        self._running: dict[int, asyncio.Task[None]] = {}

    async def serve(self) -> None:
        """When the socket closes, all that it started is cancelled."""
        await self._socket.accept()
        try:
            while (received := await self._socket.receive())["type"] == "websocket.receive":
                line, _, body = (received.get("bytes") or b"").partition(b"\n")
                self._take(_client_message.validate_json(line), body)
        except ValidationError:
            await self._socket.close(_POLICY_VIOLATION, "Send binary messages that start with a line of JSON.")
        finally:
            for task in self._running.values():
                task.cancel()

    def _take(self, message: ClientMessage, body: bytes) -> None:
        if earlier := self._running.pop(message["id"], None):
            earlier.cancel()
        if message["kind"] != "cancel":
            self._running[message["id"]] = asyncio.create_task(self._run(message, body))

    async def _run(self, message: ClientMessage, body: bytes) -> None:
        own_id = message["id"]
        try:
            if message["kind"] == "listen":
                await self._listen(own_id)
                return
            reply = await self._call(message.get("tool", ""), body)
        except BridgeError as error:
            reply = Reply.of_error(error)
        except Exception as error:
            reply = Reply.of_error(internal_error(error, "Nothing was done."))
        del self._running[own_id]
        await self._send({"id": own_id, "reply": reply.to_wire()})

    async def _listen(self, own_id: int) -> None:
        with self._subscribe() as events:
            await self._send({"id": own_id})
            async for event in events:
                await self._send({"id": own_id, "event": event})

    async def _send(self, message: BridgeMessage) -> None:
        # Starlette raises RuntimeError for a socket that has closed already.
        with suppress(WebSocketDisconnect, RuntimeError):
            await self._socket.send_text(json.dumps(message, separators=(",", ":")))
