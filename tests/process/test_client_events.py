"""`Client.events`, from the extension's socket to the caller."""

import asyncio
import json

import pytest
from websockets.sync.client import connect

from bridge.shared.errors import BridgeError
from mcp_client.client import Client
from tests.support.mocks import FakeBridge, handshake


async def next_event(events):
    return await asyncio.wait_for(anext(events), 20)


def test_a_client_gets_its_own_events_in_order_until_the_bridge_goes(home, monkeypatch):
    monkeypatch.setenv("BROWSER_BRIDGE_HOME", str(home.path))
    home.start_bridge()

    async def listen(extension):
        async with Client(home.settings, label="listener") as client, client.events() as events:
            (key,) = [session["key"] for session in home.status()["sessions"] if session["label"] == "listener"]
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(anext(events), 0.05)
            notice = {"kind": "note", "text": "two\nlines\u2028é"}
            own = [
                {"kind": "notice", "session": key, "tabId": 1, "notice": notice},
                {"kind": "tabClosed", "session": key, "tabId": 1},
            ]
            for event in [{"kind": "tabClosed", "session": "another", "tabId": 2}, *own]:
                extension.send(json.dumps({"event": event}))
            assert [await next_event(events) for _ in own] == [event | {"browser": "mock"} for event in own]

            async with client.events() as left_early:
                waiting = asyncio.ensure_future(anext(left_early, "ended"))
                await asyncio.sleep(0)
            assert await waiting == "ended"

            home.kill_bridge()
            with pytest.raises(BridgeError, match=r"^disconnected: .* missed"):
                await next_event(events)

    with connect(f"ws://127.0.0.1:{home.port}/v1/extension") as extension:
        handshake(extension, home.settings)
        asyncio.run(listen(extension))


def test_listening_sends_the_token_to_no_other_program(home, monkeypatch, cleanup):
    monkeypatch.setenv("BROWSER_BRIDGE_HOME", str(home.path))
    fake_bridge = FakeBridge(home.port)
    cleanup.callback(fake_bridge.close)

    async def listen():
        async with Client(home.settings, session="named") as client, client.events():
            pass

    with pytest.raises(BridgeError, match="is taken"):
        asyncio.run(listen())
    assert b"/health" in fake_bridge.heard and home.token.encode() not in fake_bridge.heard
