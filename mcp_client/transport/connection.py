"""One connection to the bridge. The token is sent only after the other end has proved that it knows it too."""

import asyncio
import json
import secrets
import socket
import ssl
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any

import httpx

from bridge.shared.errors import BridgeError
from bridge.shared.proofs import is_proof
from bridge.shared.settings import Settings
from bridge.shared.version import Build, should_replace

if TYPE_CHECKING:
    from websockets.asyncio.client import ClientConnection

HEALTH_SECONDS = 5
# Windows tries for 2 s before it reports a refusal. A listener on loopback is connected at once, however busy it is.
CONNECT_SECONDS = 0.2 if sys.platform == "win32" else HEALTH_SECONDS
HEALTH_BYTES = 4096
# Shorter than the bridge's, so that it never closes a connection just as we use it.
KEEP_ALIVE_SECONDS = 300
# Never used, as the bridge speaks plain HTTP, but httpx would load every root certificate for each connection.
_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


class BridgeNotRunningError(Exception):
    """Nothing listens on the port."""


class VerificationError(Exception):
    """Something listens on the port, and it is not a bridge with our token."""


class StaleConnectionError(Exception):
    """The verified TCP connection has closed. Nothing was sent."""


class SocketClosedError(Exception):
    """The session's socket closed before the answer came."""


# What is raised when the other end goes away. httpx's other transport errors are timeouts, or bugs of ours.
CONNECTION_LOST = (httpx.NetworkError, httpx.RemoteProtocolError, SocketClosedError)


def _refuse_to_reconnect(event: str, _details: object) -> None:
    """httpx would open a new TCP connection by itself, and send the token to whatever has the port by then."""
    if event == "connection.connect_tcp.started":
        raise StaleConnectionError


class Connection:
    """One TCP connection. A bare transport reads no proxy variables and follows no redirects.

    It blocks in a thread of its own, because httpx's async transport takes twice the time over a short call.
    """

    def __init__(self, settings: Settings) -> None:
        self.bridge_is_outdated = False
        self.has_session_socket = False
        self._would_ignore_sites = False
        self._settings = settings
        self._origin = f"http://127.0.0.1:{settings.port}"
        self._urls: dict[str, httpx.URL] = {}
        self._transport = httpx.HTTPTransport(
            verify=_NO_TLS, limits=httpx.Limits(max_connections=1, keepalive_expiry=KEEP_ALIVE_SECONDS)
        )
        self._thread = ThreadPoolExecutor(1)
        self._socket: socket.socket | None = None

    async def open(self) -> None:
        """Connect, and verify the bridge's proof. After a failure the connection is closed."""
        try:
            await asyncio.wrap_future(self._thread.submit(self._open))
        except BaseException:
            self.close()
            raise

    async def fetch(
        self, method: str, path: str, headers: Mapping[str, str], body: bytes, seconds: float | None
    ) -> httpx.Response:
        request = self._request(method, path, headers, body, seconds)
        return await asyncio.wrap_future(self._thread.submit(self._exchange, request))

    async def upgrade(self, path: str, headers: Mapping[str, str]) -> "ClientConnection":
        """Turns the verified TCP connection into a WebSocket, which owns it from then on."""
        from websockets.asyncio.client import connect
        from websockets.exceptions import InvalidMessage

        verified, self._socket = self._socket, None
        assert verified
        try:
            return await connect(
                f"ws://127.0.0.1:{self._settings.port}{path}",
                sock=verified.dup(),
                additional_headers=self._with_token(headers),
                proxy=None,
                compression=None,
                open_timeout=HEALTH_SECONDS,
                ping_interval=None,
                max_size=None,
            )
        except (ConnectionError, InvalidMessage):
            raise StaleConnectionError from None
        finally:
            self.close()

    def close(self) -> None:
        """Also ends a request in flight, which is how the bridge learns that a call was cancelled."""
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)
        self._thread.submit(self._transport.close)
        self._thread.shutdown(wait=False)

    def _request(
        self, method: str, path: str, headers: Mapping[str, str], body: bytes, seconds: float | None
    ) -> httpx.Request:
        if self._would_ignore_sites and path.startswith("/v1/tools/"):
            cause = "the running bridge is too old to enforce SITES and READ_SITES. Nothing was done."
            raise BridgeError("unsupported", f"{cause} Run `browser-bridge stop`, and call again.")
        if path not in self._urls:
            self._urls[path] = httpx.URL(self._origin + path)
        headers = self._with_token(headers)
        extensions = {"trace": _refuse_to_reconnect, "timeout": {"read": seconds, "write": seconds}}
        return httpx.Request(method, self._urls[path], headers=headers, content=body, extensions=extensions)

    def _with_token(self, headers: Mapping[str, str]) -> dict[str, str]:
        return {**headers, "authorization": f"Bearer {self._settings.token.get_secret_value()}"}

    def _exchange(self, request: httpx.Request) -> httpx.Response:
        with closing(self._transport.handle_request(request)) as response:
            response.read()
        return response

    def _open(self) -> None:
        health = self._verified_health()
        self.bridge_is_outdated = should_replace(Build.from_wire(health))
        self._would_ignore_sites = self._settings.limits_sites and health.get("limitsSites") is not True
        # Without the socket calls go through `_request`, which refuses them.
        self.has_session_socket = health.get("sessionSocket") is True and not self._would_ignore_sites

    def _verified_health(self) -> dict[str, Any]:
        nonce = secrets.token_hex(16)
        timeout = httpx.Timeout(HEALTH_SECONDS, connect=CONNECT_SECONDS).as_dict()
        request = httpx.Request("GET", f"{self._origin}/health?nonce={nonce}", extensions={"timeout": timeout})
        body = b""
        try:
            with closing(self._transport.handle_request(request)) as response:
                self._socket = response.extensions["network_stream"].get_extra_info("socket")
                for chunk in response.iter_raw():
                    if len(body := body + chunk) > HEALTH_BYTES:
                        raise VerificationError
            health = json.loads(body)
        except (httpx.NetworkError, httpx.ConnectTimeout):
            raise BridgeNotRunningError from None
        except (httpx.TransportError, ValueError, RecursionError):
            raise VerificationError from None
        if not isinstance(health, dict) or not is_proof(health.get("proof"), self._settings, "health", nonce):
            raise VerificationError
        return health
