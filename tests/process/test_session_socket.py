"""The lasting connection between a client and the bridge."""

import asyncio
import json

import psutil
import pytest
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.sync.client import connect

from mcp_client.client import Client
from tests.support.mocks import handshake
from tests.support.waiting import wait_until


def test_it_has_the_guards_of_http_and_survives_bad_arguments(home):
    home.start_bridge()
    url, token = f"ws://127.0.0.1:{home.port}/v1/session/socket", {"Authorization": f"Bearer {home.token}"}
    for headers in ({}, {"Authorization": "Bearer wrong"}, token | {"Origin": "http://127.0.0.1:1"}):
        with pytest.raises(InvalidStatus):
            connect(url, additional_headers=headers)
    with connect(url, additional_headers=token) as socket:
        for body, start in [
            (b"[]", "invalid_argument:"),
            (b"[" * 100_000, "too_large:"),
            (b'{"tabId": []}', "invalid_argument:"),
        ]:
            socket.send(b'{"id": 7, "kind": "call", "tool": "close"}\n' + body)
            answer = json.loads(socket.recv(20))
            assert answer["id"] == 7 and answer["reply"]["content"][0]["text"].startswith(start)
        socket.send("no message")
        with pytest.raises(ConnectionClosedError, match="1008"):
            socket.recv(20)


def test_calls_and_events_share_one_connection_and_are_cancelled_one_by_one(home, monkeypatch):
    monkeypatch.setenv("BROWSER_BRIDGE_HOME", str(home.path))
    home.start_bridge()

    def calls_in_bridge():
        return sum(session["calls"] for session in home.status()["sessions"])

    def connections():
        return sum(one.raddr[1:] == (home.port,) for one in psutil.Process().net_connections("tcp"))

    async def use():
        before = connections()
        async with Client(home.settings, session="named") as client, client.events():
            # The mock extension answers nothing.
            calls = [asyncio.create_task(client.call("open", {"url": "about:blank"})) for _ in range(5)]
            await asyncio.to_thread(wait_until, lambda: calls_in_bridge() == 5)
            assert connections() == before + 1
            calls.pop().cancel()
            await asyncio.to_thread(wait_until, lambda: calls_in_bridge() == 4)
            home.kill_bridge()
            assert {reply.text.split(":")[0] for reply in await asyncio.gather(*calls)} == {"disconnected"}

    with connect(f"ws://127.0.0.1:{home.port}/v1/extension") as extension:
        handshake(extension, home.settings)
        asyncio.run(use())


def test_a_call_is_not_sent_to_a_bridge_that_went_while_the_caller_was_busy(home, monkeypatch):
    monkeypatch.setenv("BROWSER_BRIDGE_HOME", str(home.path))

    async def use():
        async with Client(home.settings, session="named") as client:
            for _ in range(2):
                assert (await client.call("list", {})).text == "[]"
                home.kill_bridge()

    asyncio.run(use())
