"""A call's way through the hub, against an extension that the test plays itself."""

import asyncio
import json
import re
from contextlib import asynccontextmanager
from typing import get_args

import pytest

from bridge.protocol.notes import PlainNoteCode
from bridge.protocol.subscription import BUFFERED_EVENTS
from bridge.results.notes import PLAIN_NOTES
from bridge.server.browser import ConnectedBrowser
from bridge.server.hub import Hub
from bridge.shared.settings import Settings

PROFILE = {"id": "mock", "name": "Mock", "family": "chrome", "version": "1", "extensionVersion": "1", "run": "r"}
PROFILE |= {"capabilities": [], "paused": False, "owners": []}
DOWNLOAD = {"kind": "download", "name": "a.csv"}
CLICKED = {"changes": [], "navigated": False, "eventful": False}


class Extension:
    """Takes the WebSocket's place."""

    def __init__(self, hub):
        self.hub, self.received, self._to_bridge = hub, asyncio.Queue(), asyncio.Queue()

    async def send_text(self, text):
        message = json.loads(text)
        if "ping" in message:
            self.send({"pong": True})
        elif "ready" not in message:
            self.received.put_nowait(message)

    async def iter_json(self):
        while True:
            yield await self._to_bridge.get()

    def send(self, message):
        self._to_bridge.put_nowait(message)

    def answer(self, request, **fields):
        self.send({"id": request["id"], "admitted": True, "tab": {"title": "T", "url": "http://a/"}, **fields})

    def start(self, tool, session="one", **arguments):
        return asyncio.create_task(self.hub.call(session, tool, {"browser": "mock", "tabId": 1} | arguments, 5000))

    async def call(self, tool, answer, **arguments):
        call = self.start(tool, **arguments)
        self.answer(await self.received.get(), **answer)
        return (await call).text


@pytest.fixture
def connect(tmp_path, monkeypatch):
    monkeypatch.setenv("BROWSER_BRIDGE_HOME", str(tmp_path))

    @asynccontextmanager
    async def connected():
        extension = Extension(Hub(Settings.model_validate({"token": "0" * 64})))
        serving = asyncio.create_task(extension.hub.serve(ConnectedBrowser(extension, PROFILE)))
        await asyncio.sleep(0)
        async with asyncio.timeout(20):
            yield extension
        serving.cancel()

    return connected


@pytest.mark.parametrize("answered", ["before", "after"])
def test_a_cancelled_call_leaves_its_notices_for_the_next_result(connect, answered):
    async def scenario():
        async with connect() as extension:
            call = extension.start("click", ref=1)
            request = await extension.received.get()
            if answered == "before":
                extension.answer(request, result=CLICKED | {"navigated": True}, notices=[DOWNLOAD])
                request = await extension.received.get()
            call.cancel()
            assert await extension.received.get() == {"cancel": request["id"]}
            notices = [DOWNLOAD] if answered == "after" else []
            extension.answer(request, error={"code": "disconnected", "message": "cancelled"}, notices=notices)
            assert await extension.call("evaluate", {"result": 2}, expression="1 + 1") == "2"
            assert 'download "a.csv" started' in await extension.call("click", {"result": CLICKED}, ref=1)
            assert "download" not in await extension.call("click", {"result": CLICKED}, ref=1)

    asyncio.run(scenario())


def test_a_kept_notice_gives_way_to_a_later_one_about_the_same_thing(connect):
    def notices(state, errors):
        return [
            {"kind": "dialog", "type": "alert", "message": "Hi", "state": state},
            {"kind": "errors", "count": errors},
        ]

    async def scenario():
        async with connect() as extension:
            call = extension.start("click", ref=1)
            request = await extension.received.get()
            call.cancel()
            await extension.received.get()
            extension.answer(request, result=CLICKED, notices=notices("open", 2))
            text = await extension.call("click", {"result": CLICKED, "notices": notices("accepted", 1)}, ref=1)
            assert text.splitlines()[1:3] == ['dialog alert "Hi" was accepted', "3 new console errors; see `console`"]

    asyncio.run(scenario())


def test_a_call_that_only_passed_the_access_check_does_not_say_that_it_may_have_acted(connect):
    async def scenario():
        async with connect() as extension:
            ahead = extension.start("snapshot", session="other")
            await extension.received.get()
            text = await extension.call("click", {}, ref=1, timeoutMs=300)
            assert text.startswith("timeout: ") and "never reached the page" in text
            ahead.cancel()

    asyncio.run(scenario())


def test_an_unanswered_action_may_have_happened(connect):
    async def scenario():
        async with connect() as extension:
            assert "may have happened" in (await extension.start("click", ref=1, timeoutMs=300)).text
            assert "may have happened" not in (await extension.start("wait", text="a", timeoutMs=300)).text

    asyncio.run(scenario())


@pytest.mark.parametrize(
    ("answer", "logged"),
    [
        ({"result": {}}, "KeyError: 'navigated'"),
        ({"error": {"code": "internal", "message": "it broke.", "detail": "at click (pointer.js:1)"}}, "pointer.js:1"),
    ],
)
def test_our_own_exception_is_internal_and_names_its_log_entry(connect, caplog, answer, logged):
    async def scenario():
        async with connect() as extension:
            return await extension.call("click", answer, ref=1)

    text = asyncio.run(scenario())
    assert text.startswith("internal: ")
    assert logged in caplog.text.partition(re.search(r'"(internal error \w+)"', text)[1])[2]


def test_events_reach_their_own_session_alone_and_a_slow_listener_is_told_what_it_lost(connect):
    async def scenario():
        async with connect() as extension:
            with extension.hub.subscriptions.subscribe("mine") as events:
                extension.send({"event": {"kind": "tabClosed", "session": "other", "tabId": 1}})
                extension.send({"event": {"kind": "tabClosed", "session": "mine", "tabId": 2}})
                assert await anext(events) == {"kind": "tabClosed", "session": "mine", "tabId": 2, "browser": "mock"}
                for tab_id in range(BUFFERED_EVENTS + 3):
                    extension.hub.subscriptions.publish({"kind": "tabClosed", "session": "mine", "tabId": tab_id})
                assert await anext(events) == {"kind": "dropped", "count": 3}
                assert (await anext(events))["tabId"] == 3

    asyncio.run(scenario())


@pytest.mark.parametrize(
    "outcome", [{"code": "valueDiffers", "value": "9\n9"}, 'the field now holds "9\\n9"'], ids=["data", "released"]
)
def test_a_quiet_call_gets_its_warnings_once_and_leaves_other_notices_for_the_next_result(connect, outcome):
    async def scenario():
        async with connect() as extension:
            call = extension.start("fill", ref=1, text="a", quiet=True, warnings=True)
            request = await extension.received.get()
            assert not request["bare"]
            notices = [DOWNLOAD, {"kind": "note", "text": "its own words"}]
            extension.answer(request, result=CLICKED | {"outcome": outcome}, notices=notices)
            return (await call).warnings, await extension.call("click", {"result": CLICKED}, ref=1)

    warnings, later = asyncio.run(scenario())
    assert [(one["tabId"], one["text"]) for one in warnings] == [
        (1, "its own words"),
        (1, 'the field now holds "9\\n9"'),
    ]
    assert "a.csv" in later and "note:" not in later


@pytest.mark.parametrize(
    ("cause", "code"),
    [
        ({"kind": "navigation", "frameId": 0, "url": "http://b/"}, "disconnected"),
        ({"kind": "dialog", "type": "alert", "message": "Hi", "state": "open"}, "dialog_open"),
    ],
)
def test_typing_that_a_released_extension_calls_done_after_stopping_is_an_error(connect, cause, code):
    async def scenario():
        async with connect() as extension:
            notices = [cause, {"kind": "note", "text": "typing stopped after 3 of 40 keys"}]
            return await extension.call("type", {"result": CLICKED, "notices": notices}, text="a" * 40, quiet=True)

    assert asyncio.run(scenario()).startswith(f"{code}: typing stopped after 3 of 40 keys: ")


def test_every_plain_note_has_words():
    assert set(PLAIN_NOTES) == set(get_args(PlainNoteCode))
