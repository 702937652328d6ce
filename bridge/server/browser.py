"""One connected browser profile: commands go out over its socket and answers come back."""

import asyncio
import itertools
import json
import time
from collections.abc import Callable
from contextlib import suppress
from typing import cast

from pydantic import TypeAdapter
from starlette.websockets import WebSocket, WebSocketDisconnect

from bridge.protocol.socket_messages import Answer, EventMessage, Profile, Request, ToExtension
from bridge.server.recordings import keep_recording
from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json

HEARTBEAT_SECONDS = 15
# With calls in flight, a silent socket is asked sooner.
BUSY_HEARTBEAT_SECONDS = 1
PONG_SECONDS = 5

parse_profile = TypeAdapter(Profile).validate_python


class ConnectionLost(Exception):
    """The socket closed after the command had been queued for it."""


class ConnectedBrowser:
    def __init__(self, socket: WebSocket, profile: Profile) -> None:
        self.id = profile["id"]
        self.profile = profile
        # It stopped answering with its socket open, as a browser does that is suspended and has not exited.
        self.fell_silent = False
        self._socket = socket
        self._ids = itertools.count(1)
        self._pending: dict[int, asyncio.Future[Answer]] = {}
        # These outlast a cancellation, as the extension answers every command.
        self._on_answer: dict[int, Callable[[Answer], Answer]] = {}
        self._outbox: asyncio.Queue[ToExtension] = asyncio.Queue()
        self._heard = asyncio.Event()
        self._heard_at = time.monotonic()
        self._gone = asyncio.Event()

    def __str__(self) -> str:
        return f"{to_json(self.profile['name'])} ({self.profile['family']}, id {self.id})"

    def check_connected(self) -> None:
        if self._gone.is_set():
            raise BridgeError("disconnected", f"{self} has disconnected; nothing was sent. Try again.")

    async def request(self, message: Request, on_answer: Callable[[Answer], Answer] | None = None) -> Answer:
        """The extension's answer, as `on_answer` returns it.

        Cancelling this cancels the command there; `on_answer` gets the answer even so.
        """
        self.check_connected()
        request_id = next(self._ids)
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._pending[request_id] = answer
        if on_answer:
            self._on_answer[request_id] = on_answer
        self.post({**message, "id": request_id})
        try:
            return await answer
        except asyncio.CancelledError:
            self.post({"cancel": request_id})
            raise
        finally:
            del self._pending[request_id]

    def post(self, message: ToExtension) -> None:
        self._outbox.put_nowait(message)

    async def is_alive(self) -> bool:
        self._heard.clear()
        self.post({"ping": True})
        # A second at a time, so that a sleep of the computer uses up only one of them.
        for _ in range(PONG_SECONDS):
            with suppress(TimeoutError):
                await asyncio.wait_for(self._heard.wait(), 1)
                break
        return self._heard.is_set() and not self._gone.is_set()

    def drop(self) -> None:
        self._gone.set()
        self._heard.set()

    async def serve(self, on_event: Callable[[EventMessage], None]) -> None:
        """Returns when the connection is over, with every call in flight failed. Nothing is replayed."""
        loops = (self._read(on_event), self._write(), self._send_heartbeats(), self._gone.wait())
        jobs = [asyncio.create_task(loop) for loop in loops]
        try:
            await asyncio.wait(jobs, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self.drop()
            for job in jobs:
                job.cancel()
            for answer in self._pending.values():
                if not answer.done():
                    answer.set_exception(ConnectionLost())

    async def _read(self, on_event: Callable[[EventMessage], None]) -> None:
        async for message in self._socket.iter_json():
            self._heard.set()
            self._heard_at = time.monotonic()
            if "profile" in message:
                self.profile = parse_profile(message["profile"])
            elif "event" in message:
                message["event"]["browser"] = self.id
                on_event(cast(EventMessage, message))
            elif "recording" in message:
                self.post({"kept": keep_recording(message["recording"])})
            elif "id" in message:
                self._receive_answer(cast(Answer, message))

    def _receive_answer(self, answer: Answer) -> None:
        if on_answer := self._on_answer.pop(answer["id"], None):
            answer = on_answer(answer)
        if (awaited := self._pending.get(answer["id"])) and not awaited.done():
            awaited.set_result(answer)

    async def _write(self) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):
            while True:
                # ASCII, because a lone surrogate cannot be sent any other way.
                await self._socket.send_text(json.dumps(await self._outbox.get(), separators=(",", ":")))

    async def _send_heartbeats(self) -> None:
        while True:
            await asyncio.sleep(BUSY_HEARTBEAT_SECONDS)
            quiet = time.monotonic() - self._heard_at + BUSY_HEARTBEAT_SECONDS
            if (self._pending or quiet >= HEARTBEAT_SECONDS) and not await self.is_alive():
                self.fell_silent = not self._gone.is_set()
                return
