"""HTTP to the bridge. The token travels only on a TCP connection whose other end has proved that it knows it."""

import asyncio
import json
import secrets
import socket
import ssl
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from typing import Any

import httpx

from bridge.proofs import is_proof
from bridge.settings import Settings

HEALTH_SECONDS = 5
HEALTH_BYTES = 4096
# Shorter than the bridge's, so that it never closes a connection just as we use it.
KEEP_ALIVE_SECONDS = 300
# Never used, as the bridge speaks plain HTTP, but httpx would load every root certificate for each connection.
_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


class Absent(Exception):
    """Nothing listens on the port."""


class Stranger(Exception):
    """Something listens on the port, and it is not a bridge with our token."""


class Unproved(Exception):
    """The proved connection is gone. Nothing was sent."""


def _refuse_to_reconnect(event: str, _details: object) -> None:
    if event == "connection.connect_tcp.started":
        raise Unproved


class Connection:
    """One TCP connection. A bare transport reads no proxy variables and follows no redirects.

    It blocks in a thread of its own, because httpx's async transport takes twice the time over a short call.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._origin = f"http://127.0.0.1:{settings.port}"
        self._urls: dict[str, httpx.URL] = {}
        self._transport = httpx.HTTPTransport(
            verify=_NO_TLS, limits=httpx.Limits(max_connections=1, keepalive_expiry=KEEP_ALIVE_SECONDS)
        )
        self._thread = ThreadPoolExecutor(1)
        self._socket: socket.socket | None = None

    async def prove(self) -> dict[str, Any]:
        """Connect, and return the bridge's health. After a failure the connection is closed."""
        try:
            return await asyncio.wrap_future(self._thread.submit(self._prove))
        except BaseException:
            self.close()
            raise

    async def fetch(
        self, method: str, path: str, headers: Mapping[str, str], body: bytes, seconds: float | None
    ) -> httpx.Response:
        if path not in self._urls:
            self._urls[path] = httpx.URL(self._origin + path)
        headers = {**headers, "authorization": f"Bearer {self._settings.token.get_secret_value()}"}
        extensions = {"trace": _refuse_to_reconnect, "timeout": {"read": seconds, "write": seconds}}
        request = httpx.Request(method, self._urls[path], headers=headers, content=body, extensions=extensions)
        return await asyncio.wrap_future(self._thread.submit(self._exchange, request))

    def close(self) -> None:
        """Also ends a request in flight, which is how the bridge learns that a call was cancelled."""
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)
        self._thread.submit(self._transport.close)
        self._thread.shutdown(wait=False)

    def _exchange(self, request: httpx.Request) -> httpx.Response:
        with closing(self._transport.handle_request(request)) as response:
            response.read()
        return response

    def _prove(self) -> dict[str, Any]:
        nonce = secrets.token_hex(16)
        timeout = httpx.Timeout(HEALTH_SECONDS).as_dict()
        request = httpx.Request("GET", f"{self._origin}/health?nonce={nonce}", extensions={"timeout": timeout})
        body = b""
        try:
            with closing(self._transport.handle_request(request)) as response:
                self._socket = response.extensions["network_stream"].get_extra_info("socket")
                for chunk in response.iter_raw():
                    if len(body := body + chunk) > HEALTH_BYTES:
                        raise Stranger
            health = json.loads(body)
        except (httpx.NetworkError, httpx.ConnectTimeout):
            raise Absent from None
        except (httpx.TransportError, ValueError, RecursionError):
            raise Stranger from None
        if not isinstance(health, dict) or not is_proof(health.get("proof"), self._settings, "health", nonce):
            raise Stranger
        return health
