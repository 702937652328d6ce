"""One held request, as a route handler gets it. As in Playwright."""

import asyncio
import base64
import mimetypes
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Unpack

# pydantic needs this one before Python 3.12.
from typing_extensions import TypedDict

from bridge.protocol.routing import AbortReason
from bridge.shared.errors import BridgeError
from bridge.shared.limits import MIB
from bridge.shared.reply import to_json
from repl.api.callbacks import EventObject
from repl.api.caller import CheckPath
from repl.api.paths import absolute_path
from repl.api.request import Request
from repl.api.validation import api_class

# In base64 it has to fit into one call.
BODY_BYTES = 10 * MIB

Decision = dict[str, Any]
Decide = Callable[[Decision], Awaitable[object]]


class Overrides(TypedDict, total=False):
    url: str | None
    method: str | None
    headers: dict[str, str | None] | None
    post_data: Any


@api_class
class Route(EventObject):
    def __init__(self, request: Request, earlier: Decision, decide: Decide, check_path: CheckPath) -> None:
        """`earlier` is what the handlers that fell back have overridden."""
        self._request = request
        self._overrides = earlier
        self._decide = decide
        self._check_path = check_path
        self._is_handled = False
        # Gives the overrides if the handler fell back, and otherwise None.
        self._outcome: asyncio.Future[Decision | None] = asyncio.get_running_loop().create_future()

    def __repr__(self) -> str:
        return f"Route({self._request!r})"

    @property
    def request(self) -> Request:
        return self._request

    async def abort(self, error_code: AbortReason | None = None) -> None:
        self._begin()
        await self._finish({"action": "abort", "reason": error_code or "failed"})

    async def continue_(self, **overrides: Unpack[Overrides]) -> None:
        changes = self._override(overrides)
        await self._finish({"action": "continue", **changes})

    async def fallback(self, **overrides: Unpack[Overrides]) -> None:
        self._outcome.set_result(self._override(overrides))

    async def fulfill(
        self,
        *,
        status: int | None = None,
        headers: dict[str, str] | None = None,
        content_type: str | None = None,
        body: str | bytes | None = None,
        json: Any = None,
        path: str | Path | None = None,
    ) -> None:
        if sum(part is not None for part in (body, json, path)) > 1:
            raise BridgeError("invalid_argument", "fulfill takes one of body, json and path. Leave the others out.")
        given = {name.lower(): value for name, value in (headers or {}).items()}
        if json is not None:
            body, implied = to_json(json), "application/json"
        elif path is not None:
            body = await asyncio.to_thread(_read, await self._check_path(absolute_path(path)))
            implied = mimetypes.guess_type(path)[0] or "application/octet-stream"
        else:
            implied = ""
        if chosen := content_type or given.get("content-type") or implied:
            given["content-type"] = chosen
        data = _bytes_of(body or b"")
        given["content-length"] = str(len(data))
        # Several values of one header, as for `set-cookie`, stand on lines of their own.
        pairs = [(name, line) for name, value in given.items() for line in value.split("\n")]
        self._begin()
        await self._finish({"action": "fulfill", "status": status or 200, "headers": pairs, "body": _encode(data)})

    def _begin(self) -> None:
        if self._is_handled:
            raise BridgeError("invalid_argument", "Route is already handled! Decide on each request once.")
        self._is_handled = True

    def _override(self, overrides: Overrides) -> Decision:
        """Later handlers see the request as changed."""
        post_data = overrides.get("post_data")
        if not isinstance(post_data, str | bytes | None):
            post_data = to_json(post_data)
        # The text that was shown may be redacted, so giving it back leaves the body as it is.
        data = None if post_data in (None, self._request.post_data) else _bytes_of(post_data)
        self._begin()
        request, changes = self._request, dict(self._overrides)
        if (url := overrides.get("url")) and url != request.url:
            request._url = changes["url"] = url
        if (method := overrides.get("method")) and method != request.method:
            request._method = changes["method"] = method
        if (headers := overrides.get("headers")) is not None and headers != request.headers:
            pairs = [(name, value) for name, value in headers.items() if value is not None]
            request._headers = changes["headers"] = pairs
        if data is not None:
            request._post_data, changes["body"] = data.decode(errors="replace"), _encode(data)
        return changes

    async def _finish(self, decision: Decision) -> None:
        try:
            await self._decide(decision)
        finally:
            self._outcome.set_result(None)

    async def _give_up(self) -> None:
        """For a handler that has thrown."""
        if not self._is_handled:
            with suppress(BridgeError):
                await self.abort()


def _bytes_of(body: str | bytes) -> bytes:
    data = body.encode(errors="replace") if isinstance(body, str) else body
    if len(data) > BODY_BYTES:
        raise BridgeError(
            "too_large", f"the body is over {BODY_BYTES // MIB} MB. Serve it, and pass `url` to continue."
        )
    return data


def _encode(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _read(path: str) -> bytes:
    try:
        if not Path(path).is_file():
            raise OSError("it is not a file")
        with Path(path).open("rb") as file:
            return file.read(BODY_BYTES + 1)
    except OSError as error:
        message = f"{to_json(path)} cannot be read: {to_json(str(error))}. Check the path."
        raise BridgeError("invalid_argument", message) from None
