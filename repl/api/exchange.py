"""The request and the response of a network event. Bodies are fetched when they are asked for."""

import time
from collections.abc import Callable
from typing import Any

from bridge.protocol.diagnostics import RequestDetails
from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from repl.api.caller import TabCaller
from repl.api.request import HttpMessage, Request, parse_json
from repl.api.validation import api_class
from repl.api.waiting import wait_until

# Firefox may report a request as over before the extension has seen the last of its body.
LAST_PIECE_SECONDS = 0.5
_REMEDY = "Get it with `fetch` inside `evaluate`."


@api_class
class SentRequest(Request):
    def __init__(self, tab: TabCaller, details: RequestDetails, redirected_from: Request | None) -> None:
        super().__init__(
            url=details["url"],
            method=details["method"],
            resource_type=details["type"],
            headers=[],
            redirected_from=redirected_from,
        )
        self._tab = tab
        self._response: Response | None = None
        self._update(details)

    def _update(self, details: RequestDetails) -> None:
        self._details = details
        self._headers = details["request"]["headers"]
        self._post_data = details["request"].get("body", {}).get("text")
        self._error = details.get("error") or None
        if details.get("status"):
            self._response = self._response or Response(self)
            self._response._headers = details["response"]["headers"]

    async def _wait_for(self, is_reached: Callable[[RequestDetails], object], what: str) -> None:
        if not self._details["id"]:
            raise BridgeError("unsupported", "this request is not in the network log. Use `waitForResponse`.")

        async def attempt() -> bool:
            self._update(await self._tab.json("request_details", id=self._details["id"]))
            return bool(is_reached(self._details))

        await wait_until(attempt, self._tab.state.timeout_ms, f"{what} of {to_json(self._url)}")

    async def response(self) -> "Response | None":
        """None if the request failed without one."""
        if not self._response and not self._error:
            await self._wait_for(lambda details: details.get("status") or "ms" in details, "the response")
        return self._response


@api_class
class Response(HttpMessage):
    def __init__(self, request: SentRequest) -> None:
        super().__init__(request.url, [])
        self._request = request

    def __repr__(self) -> str:
        return f"Response({self.status}, {to_json(self._url)})"

    @property
    def request(self) -> SentRequest:
        return self._request

    @property
    def status(self) -> int:
        return self._request._details.get("status", 0)

    @property
    def status_text(self) -> str:
        return self._request._details.get("statusText", "")

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    async def finished(self) -> str | None:
        """Why the body did not arrive, or None."""
        await self._request._wait_for(lambda details: "ms" in details, "the end")
        return self._request.failure

    async def text(self) -> str:
        """Whole or not at all."""
        if failure := await self.finished():
            raise BridgeError("navigation_failed", f"the body did not arrive: {to_json(failure)}. Try again.")
        request, limit = self._request, time.monotonic() + LAST_PIECE_SECONDS

        def is_settled(details: RequestDetails) -> bool:
            return not details["response"].get("body", {}).get("cut") or time.monotonic() > limit

        if not is_settled(request._details):
            await request._wait_for(is_settled, "the body")
        match request._details["response"].get("body"):
            case {"cut": True}:
                raise BridgeError("too_large", f"only the start of this body was kept. {_REMEDY}")
            case {"text": str(text)}:
                return text
            case {"missing": why}:
                raise BridgeError("unsupported", f"the body is not available: {why}. {_REMEDY}")
            case {"binary": _}:
                raise BridgeError("unsupported", f"a body that is not text is not kept. {_REMEDY}")
        raise BridgeError("not_found", "a redirect has no body. Wait for the response that follows it.")

    async def body(self) -> bytes:
        return (await self.text()).encode(errors="replace")

    async def json(self) -> Any:
        return parse_json(await self.text(), "text")
