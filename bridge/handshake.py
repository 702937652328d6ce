"""Lets an extension in once both sides have proved that they know the token."""

import asyncio
import json
import secrets
from contextlib import suppress
from typing import Any

from pydantic import ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect

from bridge import limits
from bridge.browser import Browser, Profile
from bridge.hub import Hub
from bridge.proofs import is_proof, prove
from bridge.version import PROTOCOL

REBUILD = "Run `browser-bridge setup` to rebuild and reload the extension."
# Close codes that background/link.js acts on.
REFUSED = 4001
COPIED_PROFILE = 4002


class Doorway:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._waiting: list[asyncio.Timeout] = []

    async def admit(self, socket: WebSocket) -> None:
        await socket.accept()
        code = REFUSED
        with suppress(WebSocketDisconnect, TimeoutError, ValueError, KeyError, RecursionError):
            if profile := await self._authenticate_in_time(socket):
                code = await self._serve(Browser(socket, profile))
        with suppress(WebSocketDisconnect, RuntimeError):
            await socket.close(code)

    async def _authenticate_in_time(self, socket: WebSocket) -> Profile | None:
        async with asyncio.timeout(limits.HANDSHAKE_SECONDS) as timeout:
            self._waiting.append(timeout)
            # The oldest makes room, so that silent sockets cannot lock a real extension out.
            if len(self._waiting) > limits.UNAUTHENTICATED_SOCKETS:
                with suppress(RuntimeError):  # It is expiring already.
                    self._waiting.pop(0).reschedule(0)
            try:
                return await self._authenticate(socket)
            finally:
                with suppress(ValueError):
                    self._waiting.remove(timeout)

    async def _authenticate(self, socket: WebSocket) -> Profile | None:
        settings, refused = self._hub.settings, self._hub.browsers.note_refusal
        hello = await _receive(socket)
        nonces = (str(hello["nonce"]), secrets.token_hex(16))
        await socket.send_json({"protocol": PROTOCOL, "nonce": nonces[1], "proof": prove(settings, "bridge", *nonces)})
        if hello.get("protocol") != PROTOCOL:
            refused(f"An extension speaks another protocol version than this bridge. {REBUILD}")
            return None
        answer = await _receive(socket)
        if not is_proof(answer.get("proof"), settings, "extension", *nonces):
            refused(f"An extension was built with another token. {REBUILD}")
            return None
        try:
            return Profile.model_validate(answer.get("profile"))
        except ValidationError:
            refused(f"An extension described itself wrongly. {REBUILD}")
            return None

    async def _serve(self, browser: Browser) -> int:
        twin = self._hub.browsers.connected.get(browser.id)
        if twin and twin.profile.run != browser.profile.run and await twin.is_alive():
            return COPIED_PROFILE
        await self._hub.serve(browser)
        return 1000


async def _receive(socket: WebSocket) -> dict[str, Any]:
    text = await socket.receive_text() or ""
    message = json.loads(text[: limits.HANDSHAKE_MESSAGE_CHARS])
    if not isinstance(message, dict):
        raise ValueError("not an object")
    return message
