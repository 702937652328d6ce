"""One connected browser profile: commands go out over its socket and answers come back."""

import asyncio
import itertools
import json
import time
from contextlib import suppress
from typing import Any

from pydantic import BaseModel
from starlette.websockets import WebSocket, WebSocketDisconnect

from bridge.errors import BridgeError
from bridge.families import Family
from bridge.reply import to_json

HEARTBEAT_SECONDS = 15
# With calls in flight, a silent socket is asked sooner.
BUSY_HEARTBEAT_SECONDS = 1
PONG_SECONDS = 5

Message = dict[str, Any]


class Profile(BaseModel):
    """What an extension says about itself."""

    id: str
    name: str
    family: Family
    version: str
    extensionVersion: str
    capabilities: list[str]
    paused: bool
    # Tab ids mean something only within one run of the browser.
    run: str
    # The sessions that own tabs there.
    owners: list[str]


class Browser:
    def __init__(self, socket: WebSocket, profile: Profile) -> None:
        self.id = profile.id
        self.profile = profile
        self._socket = socket
        self._ids = itertools.count(1)
        self._pending: dict[int, asyncio.Future[Message]] = {}
        self._outbox: asyncio.Queue[Message] = asyncio.Queue()
        self._heard = asyncio.Event()
        self._heard_at = time.monotonic()
        self._gone = asyncio.Event()

    def __str__(self) -> str:
        return f"{to_json(self.profile.name)} ({self.profile.family}, id {self.id})"

    def summary(self, *more: str) -> Message:
        return self.profile.model_dump(include={"id", "name", "family", "version", "capabilities", "paused", *more})

    async def request(self, message: Message) -> Message:
        """The extension's answer. Cancelling this cancels the command there."""
        if self._gone.is_set():
            raise BridgeError("disconnected", f"{self} has disconnected; nothing was sent. Try again.")
        request_id = next(self._ids)
        answer: asyncio.Future[Message] = asyncio.get_running_loop().create_future()
        self._pending[request_id] = answer
        self.post({"id": request_id, **message})
        try:
            return await answer
        except asyncio.CancelledError:
            self.post({"cancel": request_id})
            raise
        finally:
            del self._pending[request_id]

    def post(self, message: Message) -> None:
        self._outbox.put_nowait(message)

    async def is_alive(self) -> bool:
        self._heard.clear()
        self.post({"ping": True})
        with suppress(TimeoutError):
            await asyncio.wait_for(self._heard.wait(), PONG_SECONDS)
        return self._heard.is_set() and not self._gone.is_set()

    def drop(self) -> None:
        self._gone.set()
        self._heard.set()

    async def serve(self) -> None:
        """Returns when the connection is over, with every call in flight failed. Nothing is replayed."""
        jobs = [asyncio.create_task(job) for job in (self._read(), self._write(), self._beat(), self._gone.wait())]
        try:
            await asyncio.wait(jobs, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self.drop()
            for job in jobs:
                job.cancel()
            message = f"{self} disconnected during the call, so an action may have happened. Look before repeating it."
            for answer in self._pending.values():
                if not answer.done():
                    answer.set_exception(BridgeError("disconnected", message))

    async def _read(self) -> None:
        async for message in self._socket.iter_json():
            self._heard.set()
            self._heard_at = time.monotonic()
            if "profile" in message:
                self.profile = Profile.model_validate(message["profile"])
            elif (answer := self._pending.get(message.get("id"))) and not answer.done():
                answer.set_result(message)

    async def _write(self) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):
            while True:
                # ASCII, because a lone surrogate cannot be sent any other way.
                await self._socket.send_text(json.dumps(await self._outbox.get(), separators=(",", ":")))

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(BUSY_HEARTBEAT_SECONDS)
            quiet = time.monotonic() - self._heard_at + BUSY_HEARTBEAT_SECONDS
            if (self._pending or quiet >= HEARTBEAT_SECONDS) and not await self.is_alive():
                return
