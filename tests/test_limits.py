"""Bad or excessive input gets a clear answer, and the bridge carries on."""

import json
import re
import typing
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from bridge import limits
from bridge.errors import Code
from bridge.tools.registry import all_tools
from bridge.tools.schema import flat_schema
from tests.support.impostor import handshake
from tests.support.waiting import wait_until

ERROR = re.compile(rf"({'|'.join(typing.get_args(Code))}): \S")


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
    error = said(http.post("/tools/browser_tabs", json={"timeoutMs": 50_000}))
    assert error.startswith("disconnected:")
    assert "may have happened" in error
    assert home.status()["browsers"] == []


def test_a_timeout_beyond_what_a_socket_takes_is_refused(agent):
    assert agent.fails("tabs", timeoutMs=2**53 - 1).startswith("invalid_argument:")


def test_a_result_too_big_for_hosts_is_refused(agent, site):
    agent.open(site.page("<p>"))
    assert len(agent.evaluate("'😀'.repeat(9e5)", maxChars=limits.RESULT_CHARS)) == 900_000
    assert agent.fails("evaluate", expression="1", maxChars=limits.RESULT_CHARS + 1).startswith("invalid_argument:")
    assert (
        len(agent.call("evaluate", expression="'\\0'.repeat(3e6)", maxChars=limits.RESULT_CHARS)) <= limits.RESULT_CHARS
    )


ODD = st.sampled_from([None, True, -1, 0, 2**63, 1.5, "", " ", "\ud800", "\0", "a" * 3000, [], [None], {}, {"a": 1}])
TEXT = st.sampled_from(["button", "#a", "Go", "Enter", "a[", ">>>", "'\"\\", "1"]) | st.text(max_size=8)


def values_for(schema):
    if "enum" in schema:
        return st.sampled_from(schema["enum"])
    if "properties" in schema:
        fields = {name: values_for(field) for name, field in schema["properties"].items() if name not in AIMED}
        required = {name: fields.pop(name) for name in schema.get("required", ()) if name in fields}
        few = st.lists(st.sampled_from(list(fields)), max_size=3) if fields else st.just([])
        return few.flatmap(lambda names: st.fixed_dictionaries(required | {name: fields[name] for name in names}))
    plausible = {"string": TEXT, "boolean": st.booleans(), "integer": st.integers(0, 4), "number": st.integers(0, 300)}
    if schema["type"] == "array":
        return st.lists(values_for(schema["items"]), max_size=2)
    typed = plausible.get(str(schema["type"]), TEXT)
    return st.one_of(typed, typed, typed, ODD)


# These choose what is reached, so they stay ours: the tab, and no address or file of the generator's making.
AIMED = {"browser", "tabId", "timeoutMs", "url", "path", "files", "active"}
# These would take the tab away, or need the person.
LEFT_OUT = {"open", "close", "focus", "request_human"}


@pytest.mark.timeout(600)
def test_any_arguments_get_a_result_or_a_clear_error(agent, site):
    url = site.page("<button id=a>Go</button><input><select><option>1</select><iframe srcdoc=Go></iframe>")
    log = agent.home.path / ".local/bridge.log"
    faults_before = log.read_text().count("Traceback")
    for name, tool in all_tools().items():
        if name in LEFT_OUT:
            continue
        opened = said(agent.home.http("POST", "/v1/tools/browser_open", json={"url": url}))
        fixed = {"tabId": int(opened.split()[1])} if "tab_id" in tool.args.model_fields else {}

        @settings(
            max_examples=8, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
        )
        @given(values_for(flat_schema(tool.args)))
        def check(arguments):
            body = json.dumps(arguments | fixed | {"deadlineMs": 400})  # noqa: B023
            response = agent.home.http("POST", f"/v1/tools/browser_{name}", content=body)  # noqa: B023
            text = said(response)
            assert not response.json()["isError"] or ERROR.match(text), text
            assert not re.search("fault of its own|could not be handled|TypeError", text) or name == "evaluate", text  # noqa: B023

        check()
        agent.home.http("DELETE", "/v1/session?close=true")
    assert log.read_text().count("Traceback") == faults_before
