"""Lets an extension in once both sides have proved that they know the token."""

import asyncio
import json
import secrets
from contextlib import suppress
from typing import Any

from pydantic import ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect

from bridge.protocol.socket_messages import Challenge, Profile
from bridge.server.browser import ConnectedBrowser, parse_profile
from bridge.server.hub import Hub
from bridge.shared import limits
from bridge.shared.proofs import is_proof, prove
from bridge.shared.version import OLDEST_PROTOCOL, PROTOCOL, update_remedy

REBUILD = update_remedy(store=False)
# Close codes that background/connection/socket.js acts on.
REFUSED = 4001
COPIED_PROFILE = 4002


class ExtensionEndpoint:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._waiting: list[asyncio.Timeout] = []

    async def accept(self, socket: WebSocket) -> None:
        await socket.accept()
        code = REFUSED
        with suppress(WebSocketDisconnect, TimeoutError, ValueError, KeyError, RecursionError):
            if profile := await self._authenticate_in_time(socket):
                code = await self._serve(ConnectedBrowser(socket, profile))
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
        protocol, mismatch = _agree_on_protocol(hello)
        challenge: Challenge = {"protocol": protocol, "nonce": nonces[1], "proof": prove(settings, "bridge", *nonces)}
        await socket.send_json(challenge)
        if mismatch:
            refused(mismatch)
            return None
        answer = await _receive(socket)
        if not is_proof(answer.get("proof"), settings, "extension", *nonces):
            refused(f"An extension was built with another token. {REBUILD}")
            return None
        try:
            return parse_profile(answer.get("profile"))
        except ValidationError:
            refused(f"An extension described itself wrongly. {REBUILD}")
            return None

    async def _serve(self, browser: ConnectedBrowser) -> int:
        same_id = self._hub.browsers.connected.get(browser.id)
        if same_id and same_id.profile["run"] != browser.profile["run"] and await same_id.is_alive():
            return COPIED_PROFILE
        await self._hub.serve(browser)
        return 1000


def _agree_on_protocol(hello: dict[str, Any]) -> tuple[int, str | None]:
    """The version for the challenge, and the refusal if the two sides have none in common."""
    oldest = hello.get("protocol")
    newest = hello.get("newestProtocol", oldest)
    if not (isinstance(oldest, int) and isinstance(newest, int)) or newest < OLDEST_PROTOCOL:
        return PROTOCOL, f"An extension is too old for this bridge. {REBUILD} If it is from a store, update it there."
    if oldest > PROTOCOL:
        return PROTOCOL, "An extension is too new for this bridge. Upgrade browser-bridge, and run its `setup`."
    return min(newest, PROTOCOL), None


async def _receive(socket: WebSocket) -> dict[str, Any]:
    text = await socket.receive_text() or ""
    message = json.loads(text[: limits.HANDSHAKE_MESSAGE_CHARS])
    if not isinstance(message, dict):
        raise ValueError("not an object")
    return message
