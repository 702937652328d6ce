"""A page's `on` and its waits for events."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from typing import Any, Literal, Unpack, overload

from bridge.shared.errors import BridgeError
from bridge.shared.reply import to_json
from repl.api import waiting
from repl.api.callbacks import Callback, call_back, run_in_background, start_call_back
from repl.api.caller import TabCaller
from repl.api.emitter import Emitter, EventName, Listener
from repl.api.events import Download, FileChooser, download_at, list_downloads, opened_file_chooser
from repl.api.exchange import Response, SentRequest
from repl.api.options import Timeout, limit_of
from repl.api.url_matching import UrlMatch, url_matches
from repl.api.validation import api_class
from repl.errors import unexpected_errors_as_internal

AwaitedEvent = EventName | Literal["filechooser"]


@dataclass
class EventInfo:
    """As in Playwright for Python: `await info.value`, after the block."""

    value: asyncio.Task[Any]


Expecting = AbstractAsyncContextManager[EventInfo]


@api_class
class PageEvents:
    """The methods of a page. Each listens from the moment that it is called: call it, act, then await it."""

    _tab: TabCaller

    def __init__(self, tab: TabCaller) -> None:
        self._tab = tab

    def _emitter(self) -> Emitter:
        state = self._tab.state
        state.emitter = state.emitter or Emitter(self._tab, type(self))
        emitter: Emitter = state.emitter
        return emitter

    def _add_handler(self, event: EventName, handler: Callback, *, once: bool) -> Awaitable[None]:
        emitter = self._emitter()

        async def report(result: Awaitable[object]) -> None:
            try:
                await result
            except Exception as error:
                cause = error.message if isinstance(error, BridgeError) else f"{type(error).__name__}: {error}"
                emitter.warn(f"a {event} handler threw {to_json(cause[:1000])}")

        def on_event(value: object) -> None:
            if once:
                emitter.remove(listener)
            run_in_background(report(start_call_back(handler, value)))

        listener = Listener(event, on_event, handler=handler)
        return emitter.add(listener)

    def on(self, event: EventName, handler: Callback) -> Awaitable[None]:
        return self._add_handler(event, handler, once=False)

    def once(self, event: EventName, handler: Callback) -> Awaitable[None]:
        return self._add_handler(event, handler, once=True)

    def off(self, event: EventName, handler: Callback) -> None:
        emitter = self._emitter()
        emitter.remove(*[each for each in emitter.listeners if (each.name, each.handler) == (event, handler)][-1:])

    add_listener = on
    remove_listener = off

    def remove_all_listeners(self, event: EventName | None = None) -> None:
        emitter = self._emitter()
        emitter.remove(*[each for each in emitter.listeners if each.handler and event in (None, each.name)])

    def _wait(
        self, event: EventName, accepts: Callback | None, options: Timeout, what: str
    ) -> Coroutine[Any, Any, Any]:
        emitter, loop = self._emitter(), asyncio.get_running_loop()
        limit_ms = limit_of(self._tab, options) or waiting.DEFAULT_WAIT_MS
        found: asyncio.Future[tuple[object, Exception | None]] = loop.create_future()
        candidates: asyncio.Queue[object] = asyncio.Queue()

        def settle(value: object, error: Exception | None) -> None:
            if not found.done():
                found.set_result((value, error))

        async def choose(predicate: Callback) -> None:
            """One at a time, so that the first event that passes is the result, and no later one is tested."""
            try:
                while not await call_back(predicate, value := await candidates.get()):
                    pass
                settle(value, None)
            except Exception as error:
                settle(None, error)

        def clean_up(_: object) -> None:
            timer.cancel()
            if choosing:
                choosing.cancel()
            emitter.remove(listener)

        on_event: Callable[[object], None] = candidates.put_nowait if accepts else lambda value: settle(value, None)
        listener = Listener(event, on_event, lambda error: settle(None, error))
        late = BridgeError("timeout", f"waited {limit_ms} ms for {what}. Look at the page, or wait longer.")
        timer = loop.call_later(limit_ms / 1000, settle, None, late)
        choosing = run_in_background(choose(accepts)) if accepts else None
        found.add_done_callback(clean_up)
        emitter.add(listener)

        async def result() -> Any:
            value, error = await found
            if error:
                raise error
            return value

        return result()

    def _poll_for(self, event: str, options: Timeout) -> Coroutine[Any, Any, Download | FileChooser]:
        """The browser keeps these, so they need no listener."""
        tab = self._tab
        listening: asyncio.Task[Any] = tab.caller.before_next_call(
            list_downloads(tab) if event == "download" else tab.reply("file_chooser", action="arm")
        )

        async def attempt() -> Download | FileChooser | None:
            with unexpected_errors_as_internal():  # This runs after the method has returned.
                earlier = await listening
                return await (download_at(tab, len(earlier)) if event == "download" else opened_file_chooser(tab))

        return waiting.wait_until(attempt, limit_of(tab, options), f"a {event}")

    @overload
    def wait_for_event(
        self, event: Literal["download"], predicate: Callback | None = None, **options: Unpack[Timeout]
    ) -> Coroutine[Any, Any, Download]: ...

    @overload
    def wait_for_event(
        self, event: Literal["filechooser"], predicate: None = None, **options: Unpack[Timeout]
    ) -> Coroutine[Any, Any, FileChooser]: ...

    @overload
    def wait_for_event(
        self, event: AwaitedEvent, predicate: Callback | None = None, **options: Unpack[Timeout]
    ) -> Coroutine[Any, Any, Any]: ...

    def wait_for_event(
        self, event: AwaitedEvent, predicate: Callback | None = None, **options: Unpack[Timeout]
    ) -> Coroutine[Any, Any, Any]:
        if event == "filechooser" and predicate:
            raise BridgeError("invalid_argument", "a wait for a filechooser takes no predicate. Leave it out.")
        if event == "filechooser" or (event == "download" and not predicate):
            return self._poll_for(event, options)
        return self._wait(event, predicate, options, f"a {event} event")

    def _wait_for_message(self, event: EventName, wanted: UrlMatch, options: Timeout) -> Coroutine[Any, Any, Any]:
        accepts = wanted if callable(wanted) else lambda message: url_matches(wanted, message.url)
        what = f"a {event} for {to_json(wanted)}" if isinstance(wanted, str) else f"a {event} that matches"
        return self._wait(event, accepts, options, what)

    def wait_for_request(
        self, url_or_predicate: UrlMatch, **options: Unpack[Timeout]
    ) -> Coroutine[Any, Any, SentRequest]:
        return self._wait_for_message("request", url_or_predicate, options)

    def wait_for_response(
        self, url_or_predicate: UrlMatch, **options: Unpack[Timeout]
    ) -> Coroutine[Any, Any, Response]:
        return self._wait_for_message("response", url_or_predicate, options)

    # Only Python has these: `async with page.expect_popup() as info:`.

    def expect_event(
        self, event: AwaitedEvent, predicate: Callback | None = None, **options: Unpack[Timeout]
    ) -> Expecting:
        return _expecting(self.wait_for_event(event, predicate, **options))

    def expect_request(self, url_or_predicate: UrlMatch, **options: Unpack[Timeout]) -> Expecting:
        return _expecting(self.wait_for_request(url_or_predicate, **options))

    def expect_response(self, url_or_predicate: UrlMatch, **options: Unpack[Timeout]) -> Expecting:
        return _expecting(self.wait_for_response(url_or_predicate, **options))

    def expect_popup(self, predicate: Callback | None = None, **options: Unpack[Timeout]) -> Expecting:
        return self.expect_event("popup", predicate, **options)

    def expect_download(self, predicate: Callback | None = None, **options: Unpack[Timeout]) -> Expecting:
        return self.expect_event("download", predicate, **options)

    def expect_console_message(self, predicate: Callback | None = None, **options: Unpack[Timeout]) -> Expecting:
        return self.expect_event("console", predicate, **options)

    def expect_file_chooser(self, **options: Unpack[Timeout]) -> Expecting:
        return self.expect_event("filechooser", **options)


@asynccontextmanager
async def _expecting(wait: Coroutine[Any, Any, Any]) -> AsyncIterator[EventInfo]:
    task = asyncio.create_task(wait)
    try:
        yield EventInfo(task)
        await task
    finally:
        task.cancel()
