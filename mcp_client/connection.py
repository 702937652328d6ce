"""HTTP to the bridge. The token travels only on a TCP connection whose other end has proved that it knows it."""

import json
import secrets
import ssl
from collections.abc import Mapping
from contextlib import aclosing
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


async def _refuse_to_reconnect(event: str, _details: object) -> None:
    if event == "connection.connect_tcp.started":
        raise Unproved


class Connection:
    """One TCP connection. A bare transport reads no proxy variables and follows no redirects."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._origin = f"http://127.0.0.1:{settings.port}"
        self._urls: dict[str, httpx.URL] = {}
        self._transport = httpx.AsyncHTTPTransport(
            verify=_NO_TLS, limits=httpx.Limits(max_connections=1, keepalive_expiry=KEEP_ALIVE_SECONDS)
        )

    async def prove(self) -> dict[str, Any]:
        """Connect, and return the bridge's health."""
        nonce = secrets.token_hex(16)
        timeout = httpx.Timeout(HEALTH_SECONDS).as_dict()
        request = httpx.Request("GET", f"{self._origin}/health?nonce={nonce}", extensions={"timeout": timeout})
        body = b""
        try:
            async with aclosing(await self._transport.handle_async_request(request)) as response:
                async for chunk in response.aiter_raw():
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

    async def fetch(
        self, method: str, path: str, headers: Mapping[str, str], body: bytes, seconds: float | None
    ) -> httpx.Response:
        if path not in self._urls:
            self._urls[path] = httpx.URL(self._origin + path)
        headers = {**headers, "authorization": f"Bearer {self._settings.token.get_secret_value()}"}
        extensions = {"trace": _refuse_to_reconnect, "timeout": {"read": seconds, "write": seconds}}
        request = httpx.Request(method, self._urls[path], headers=headers, content=body, extensions=extensions)
        async with aclosing(await self._transport.handle_async_request(request)) as response:
            await response.aread()
        return response

    async def close(self) -> None:
        await self._transport.aclose()
