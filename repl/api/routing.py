"""`page.route`: a script's handlers for a tab's requests. bridge/protocol/routing.py describes the steps."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal
from uuid import uuid4

from bridge.protocol.diagnostics import RequestDetails
from bridge.protocol.routing import RoutedRequest
from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from repl.api.callbacks import Callback, call_back, run_in_background
from repl.api.caller import TabCaller
from repl.api.exchange import SentRequest
from repl.api.matchers import JsRegex
from repl.api.request import Request
from repl.api.route import Decision, Route
from repl.api.url_matching import UrlMatch, url_matches
from repl.api.validation import api_class
from repl.api.waiting import is_waiting

WAIT_MS = 10 * 60 * 1000


@dataclass(eq=False)
class _Handler:
    url: UrlMatch
    function: Callback
    times_left: int | None
    ignores_errors: bool = False


def url_part(match: UrlMatch) -> str:
    """A text that every matching URL contains, so that the browser need not hold the others."""
    if not isinstance(match, str):
        return ""
    # The scheme and the host may be written in another case.
    path = re.sub(r"^\w+://[^/]*", "", re.sub(r"\{.*\}", "*", match))
    return max(re.findall(r"[\w-]+(?:[./][\w-]+)*", path), key=len, default="")


class Router:
    """One script's routes in one tab."""

    def __init__(self, tab: TabCaller) -> None:
        self._tab = tab
        self._id = uuid4().hex
        self._handlers: list[_Handler] = []
        self._running: dict[asyncio.Task[None], _Handler] = {}
        self._listening: asyncio.Task[None] | None = None
        self._updating = asyncio.Lock()
        self._updates = 0

    async def add(self, handler: _Handler) -> None:
        async with self._updating:
            await self._hold_for([handler, *self._handlers])
            self._handlers.insert(0, handler)
            self._listening = self._listening or run_in_background(self._listen())

    async def remove(self, url: UrlMatch | None = None, function: Callback | None = None) -> None:
        self._handlers = [
            each
            for each in self._handlers
            if (url is not None and _identity(each.url) != _identity(url)) or function not in (None, each.function)
        ]
        await self._update()

    async def remove_all(self, behavior: str) -> None:
        running = dict(self._running)
        for handler in running.values():
            handler.ignores_errors = behavior == "ignoreErrors"
        await self.remove()
        if running and behavior == "wait":
            await asyncio.wait(running)

    async def _update(self) -> None:
        async with self._updating:
            if self._listening:
                await self._hold_for(self._handlers)

    async def _hold_for(self, handlers: list[_Handler]) -> None:
        await self._tab.reply("set_routes", router=self._id, urlParts=[url_part(each.url) for each in handlers])
        self._updates += 1

    async def _call(self, tool: str, **args: Any) -> Any:
        return await self._tab.caller.json(tool, {"browser": self._tab.browser, "router": self._id, **args})

    async def _listen(self) -> None:
        """Until the routes end. Unless the script ended them, the tab's next result says why."""
        is_waiting.set(True)
        try:
            with suppress(BridgeError):
                while True:
                    updates = self._updates
                    taken = await self._call("take_requests", timeoutMs=WAIT_MS)
                    for routed in taken or []:
                        run_in_background(self._handle(routed))
                    if taken is None:
                        async with self._updating:
                            # An update that crossed this answer may have begun the routes again.
                            if updates == self._updates:
                                return
        finally:
            self._handlers, self._listening = [], None

    async def _handle(self, routed: RoutedRequest) -> None:
        is_waiting.set(False)

        async def decide(decision: Decision) -> None:
            try:
                await self._call("decide_request", hold=routed["hold"], decision=decision)
            except BridgeError:
                # A decision that never reached the browser has left the request held.
                with suppress(BridgeError):
                    await self._call("decide_request", hold=routed["hold"], decision={"action": "abort"})
                raise

        overrides: Decision | None = {}
        try:
            request = self._request_of(routed)
            for handler in list(self._handlers):
                if overrides is not None and await url_matches(handler.url, request.url) and handler in self._handlers:
                    route = Route(request, overrides, decide, self._tab.caller.check_path)
                    overrides = await self._offer(route, handler)
            if overrides is not None:
                await decide({"action": "fallback", **overrides})
        except Exception as error:  # A predicate has thrown, or the overrides were refused.
            self._report(error)
            with suppress(BridgeError):
                await decide({"action": "abort"})

    def _request_of(self, routed: RoutedRequest) -> Request:
        details = RequestDetails(
            id=routed["id"],
            method=routed["method"],
            url=routed["url"],
            type=routed["type"],
            request=routed["request"],
            response={"headers": []},
        )
        return SentRequest(self._tab, details, None)

    async def _offer(self, route: Route, handler: _Handler) -> Decision | None:
        """Gives the overrides if the handler falls back. It may decide before it returns, or long after."""
        if handler.times_left is not None:
            handler.times_left -= 1
        if handler.times_left == 0:
            self._handlers.remove(handler)
            run_in_background(self._update_quietly())
        running = run_in_background(self._run(route, handler))
        self._running[running] = handler
        running.add_done_callback(self._running.pop)
        return await route._outcome

    async def _update_quietly(self) -> None:
        """If this fails, requests are held that no handler wants, and are passed on."""
        with suppress(BridgeError):
            await self._update()

    async def _run(self, route: Route, handler: _Handler) -> None:
        try:
            await call_back(handler.function, route, route.request)
        except Exception as error:
            if not handler.ignores_errors:
                self._report(error)
            await route._give_up()

    def _report(self, error: Exception) -> None:
        cause = str(error) if isinstance(error, BridgeError) else f"{type(error).__name__}: {error}"
        text = f"a route threw {to_json(cause.removeprefix('script_error: ')[:1000])}"
        notice = {"kind": "note", "text": text}
        self._tab.caller.warn({"browser": self._tab.browser, "tabId": self._tab.tab_id, "notice": notice, "text": text})


def _identity(url: UrlMatch) -> object:
    return (url.source, url.flags) if isinstance(url, JsRegex) else url


@api_class
class Routing:
    """The methods of a page."""

    _tab: TabCaller

    def _router(self) -> Router:
        router = self._tab.state.router = self._tab.state.router or Router(self._tab)
        return router

    async def route(self, url: UrlMatch, handler: Callback, *, times: int | None = None) -> None:
        """The latest route that matches gets a request first."""
        if times is not None and times < 1:
            raise BridgeError("invalid_argument", f"times is {times}. Pass 1 or more, or leave it out.")
        if not callable(url):
            await url_matches(url, "")  # A bad pattern fails here, not at each request.
        await self._router().add(_Handler(url, handler, times))

    async def unroute(self, url: UrlMatch, handler: Callback | None = None) -> None:
        await self._router().remove(url, handler)

    async def unroute_all(self, *, behavior: Literal["wait", "ignoreErrors", "default"] | None = None) -> None:
        await self._router().remove_all(behavior or "default")
