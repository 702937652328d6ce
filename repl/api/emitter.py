"""One script's listeners in one tab: turns the session's events into those of a Playwright page."""

import asyncio
import uuid
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from bridge.protocol.events import DialogDetails, Event, RequestEvent
from bridge.protocol.listening import Topic
from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from repl.api.callbacks import Callback, run_in_background
from repl.api.caller import TabCaller
from repl.api.event_objects import ConsoleMessage, PageDialog, PageError
from repl.api.events import download_at, list_downloads
from repl.api.exchange import SentRequest
from repl.api.waiting import wait_until

EventName = Literal[
    "close", "console", "dialog", "dialogclosed", "domcontentloaded", "download", "load", "pageerror", "popup",
    "request", "requestfailed", "requestfinished", "response",
]  # fmt: skip

KEPT_REQUESTS = 1000
DOWNLOAD_MS = 3_600_000

# The other events are sent without being asked for.
_TOPICS: dict[EventName, Topic] = {
    "console": "console",
    "pageerror": "console",
    "dialog": "dialog",
    "dialogclosed": "dialogClosed",
    "domcontentloaded": "load",
    "load": "load",
    "request": "network",
    "requestfailed": "network",
    "requestfinished": "network",
    "response": "network",
}


@dataclass(eq=False)
class Listener:
    name: EventName
    on_event: Callable[[object], None]
    on_end: Callable[[BridgeError], None] | None = None
    """For a wait, which fails when no event can come any more."""
    handler: Callback | None = None
    """The script's function, by which `off` finds this."""


class Emitter:
    def __init__(self, tab: TabCaller, page_of: Callable[[TabCaller], object]) -> None:
        self._tab = tab
        self._page_of = page_of
        self._id = uuid.uuid4().hex
        self.listeners: list[Listener] = []
        self._topics: set[Topic] = set()
        self._updating = asyncio.Lock()
        self._downloads_seen: int | None = None
        self._dialogs: dict[int, PageDialog] = {}
        self._requests: dict[int, SentRequest] = {}
        self._redirects: defaultdict[str, list[SentRequest]] = defaultdict(list)

    def add(self, listener: Listener) -> Awaitable[None]:
        """The script's next call waits until the browser listens, so no event of that call is missed."""
        self.listeners.append(listener)
        return self._tab.caller.before_next_call(self._start(listener))

    def remove(self, *listeners: Listener) -> None:
        self.listeners = [each for each in self.listeners if each not in listeners]
        # The cell may end before the browser has been told.
        self._tab.caller.before_next_call(self._stop(), in_background=True)

    def warn(self, text: str) -> None:
        tab = self._tab
        notice = {"kind": "note", "text": text}
        tab.caller.warn({"browser": tab.browser, "tabId": tab.tab_id, "notice": notice, "text": text})

    async def _start(self, listener: Listener) -> None:
        try:
            await self._update()
        except BridgeError as error:
            self.remove(listener)
            if not listener.on_end:
                raise
            listener.on_end(error)

    async def _stop(self) -> None:
        # If this fails, the bridge tells the browser once an event finds nobody listening.
        with suppress(BridgeError):
            await self._update()

    async def _update(self) -> None:
        async with self._updating:
            names, feed = {each.name for each in self.listeners}, self._tab.caller.events
            if names:
                await feed.add(self._receive)
            else:
                feed.remove(self._receive)
            if "download" not in names:
                self._downloads_seen = None
            elif self._downloads_seen is None:
                self._downloads_seen = len(await list_downloads(self._tab))
            topics = {_TOPICS[name] for name in names if name in _TOPICS}
            if "network" not in topics:
                self._requests.clear()
                self._redirects.clear()
            if topics != self._topics:
                await self._tab.reply("listen", listener=self._id, topics=sorted(topics))
                self._topics = topics
            if not names:
                self._topics = set()

    def _emit(self, name: EventName, value: object) -> None:
        for listener in [each for each in self.listeners if each.name == name]:
            listener.on_event(value)

    def _fail_waits(self, error: BridgeError) -> None:
        for listener in self.listeners:
            if listener.on_end:
                listener.on_end(error)

    def _receive(self, event: Event | BridgeError) -> None:
        if isinstance(event, BridgeError):
            self._fail_waits(event)
            if any(each.handler for each in self.listeners):
                self.warn(f"the page's handlers were removed: {event.message}")
            self.listeners, self._topics = [], set()
        elif event["kind"] == "dropped":
            self.warn(f"{event['count']} events came too fast and were missed")
        elif (event.get("browser"), event["tabId"]) == self._tab.key:
            self._receive_own(event)

    def _receive_own(self, event: Event) -> None:
        tab = self._tab
        if event["kind"] == "console" and event["uncaught"]:
            self._emit("pageerror", PageError(event["entry"]["message"]))
        elif event["kind"] == "console":
            self._emit("console", ConsoleMessage(event["entry"]))
        elif event["kind"] == "dialog":
            self._on_dialog(event["dialog"])
        elif event["kind"] == "request":
            self._on_request(event)
        elif event["kind"] == "load":
            self._emit(event["state"], self._page_of(tab))
        elif event["kind"] == "notice" and event["notice"]["kind"] == "tab":
            popup = TabCaller(tab.caller, tab.browser, event["notice"]["tabId"])
            tab.caller.note_url(popup.key, event["notice"]["url"])
            self._emit("popup", self._page_of(popup))
        elif event["kind"] == "notice" and event["notice"]["kind"] == "download" and self._downloads_seen is not None:
            run_in_background(self._on_download(self._downloads_seen))
            self._downloads_seen += 1
        elif event["kind"] == "tabReleased":
            self._fail_waits(BridgeError("no_tab", "the tab went back to the user during the wait. Open another."))
        elif event["kind"] == "tabClosed":
            self._emit("close", self._page_of(tab))
            self._fail_waits(BridgeError("no_tab", "the tab was closed during the wait. Open another."))
            self._topics = set()
            self.remove(*self.listeners)

    def _on_dialog(self, details: DialogDetails) -> None:
        known = self._dialogs.pop(details["id"], None)
        dialog = known or PageDialog(self._tab, details)
        dialog._details = details
        if not known:
            self._emit("dialog", dialog)
        if details["state"] == "open":
            self._dialogs[details["id"]] = dialog
        else:
            self._emit("dialogclosed", dialog)

    def _on_request(self, event: RequestEvent) -> None:
        details, stage = event["details"], event["stage"]
        request = self._requests.pop(details["id"], None)
        if request:
            request._update(details)
        else:
            earlier = self._redirects.pop(details["url"], [])
            request = SentRequest(self._tab, details, earlier.pop(0) if earlier else None)
            if earlier:
                self._redirects[details["url"]] = earlier
        if stage in ("request", "response"):
            self._requests[details["id"]] = request
            if len(self._requests) > KEPT_REQUESTS:
                del self._requests[next(iter(self._requests))]
        elif details.get("redirect"):
            self._redirects[details["redirect"]].append(request)
        self._emit(stage, request._response if stage == "response" else request)

    async def _on_download(self, index: int) -> None:
        try:
            self._emit("download", await wait_until(lambda: download_at(self._tab, index), DOWNLOAD_MS, "a download"))
        except BridgeError as error:
            self.warn(f"a download was not passed to its handlers: {to_json(str(error))}")
