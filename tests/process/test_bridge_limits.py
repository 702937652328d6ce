"""Excessive requests and a failing extension get a clear answer, and the bridge carries on."""

import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from bridge.shared import limits
from tests.support.mocks import handshake
from tests.support.waiting import wait_until


def said(response):
    assert response.status_code == 200
    return response.json()["content"][0]["text"]


@pytest.fixture
def http(home, cleanup):
    home.start_bridge()
    headers = {"Authorization": f"Bearer {home.token}"}
    options = {"trust_env": False, "timeout": 60, "limits": httpx.Limits(max_connections=None)}
    return cleanup.enter_context(httpx.Client(base_url=f"http://127.0.0.1:{home.port}/v1", headers=headers, **options))


@pytest.fixture
def extension(home, http, cleanup):
    """A mock extension, which answers only as the test makes it."""
    connection = cleanup.enter_context(connect(f"ws://127.0.0.1:{home.port}/v1/extension", proxy=None))
    handshake(connection, home.settings)
    connection.recv()
    return connection


def test_bodies_that_are_no_object_too_big_or_too_deep(http):
    for body in (b"[]", b"7", b"{", b"\xff"):
        assert http.post("/tools/browser_list", content=body).status_code == 400
    for body in (b'{"a":' * 100 + b"1" + b"}" * 100, b"[" * 500_000, b" " * limits.REQUEST_BYTES + b"{}"):
        assert said(http.post("/tools/browser_list", content=body)).startswith("too_large:")
    assert said(http.post("/tools/browser_run", json={"code": "1"})).startswith("unsupported:")
    assert said(http.post("/tools/browser_list")) == "[]"


def test_a_flood_of_calls_is_refused_and_other_sessions_carry_on(http, home, extension):
    def call(session, tool="tabs"):
        return said(http.post(f"/tools/browser_{tool}", json={}, headers={"Browser-Session": session}))

    received = []

    def listen():
        for message in map(json.loads, extension):
            if "ping" in message:
                extension.send('{"pong": true}')
            else:
                received.append(message)

    with ThreadPoolExecutor(limits.CALLS_PER_SESSION + 1) as pool:
        pool.submit(listen)
        waiting = [pool.submit(call, "flood") for _ in range(limits.CALLS_PER_SESSION)]
        wait_until(lambda: any(one["calls"] == len(waiting) for one in home.status()["sessions"]))
        assert call("flood").startswith("busy:")
        assert json.loads(call("calm", "list"))[0]["id"] == "mock"
        # A call that has not been sent yet would rightly end as no_browser.
        wait_until(lambda: len(received) == len(waiting))
        extension.close()
    assert [future.result() for future in waiting if not future.result().startswith("disconnected:")] == []


def test_sessions_with_tabs_are_limited_and_empty_ones_make_room(http, extension):
    def answer():
        for message in map(json.loads, extension):
            extension.send(json.dumps({"id": message.get("id"), "admitted": True}))

    def focus(number):
        headers = {"Browser-Session": str(number)}
        return said(http.post("/tools/browser_focus", json={"tabId": number, "browser": "mock"}, headers=headers))

    with ThreadPoolExecutor(1) as pool:
        pool.submit(answer)
        try:
            http.post("/tools/browser_list", headers={"Browser-Session": "empty"})
            assert all(focus(number).startswith("tab ") for number in range(limits.SESSIONS))
            assert focus(limits.SESSIONS).startswith("busy:")
            assert focus(0).startswith("tab ")
            http.delete("/session", headers={"Browser-Session": "0"})
            assert focus(limits.SESSIONS).startswith("tab ")
        finally:
            extension.close()


def test_an_oversized_socket_message_drops_that_socket_alone(home, extension):
    with pytest.raises(ConnectionClosed):
        extension.send("x" * (limits.SOCKET_MESSAGE_BYTES + 1))
        while True:
            extension.recv(20)
    wait_until(lambda: home.status()["browsers"] == [])


def test_a_socket_gone_silent_fails_its_calls_and_is_dropped(http, home, extension):
    error = said(http.post("/tools/browser_open", json={"timeoutMs": 50_000}))
    assert error.startswith("disconnected:")
    assert "may have happened" in error
    assert home.status()["browsers"] == []
