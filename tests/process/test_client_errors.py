"""How the client labels failures that are not a tool's."""

import asyncio
import re
import sys
from contextlib import closing

import httpx
import pytest

from mcp_client.client import Client
from mcp_client.transport.connection import Connection
from tests.support.agent import Agent


def logged_entry(home, error):
    """The entry of client.log that an `internal` error tells the agent to quote."""
    log = home.path / ".local/client.log"
    mark = re.fullmatch(rf'internal: .* quoting the entry "(.+)" of {re.escape(str(log))}\.', error)[1]
    return log.read_text().partition(mark)[2]


@pytest.fixture
def call(home, monkeypatch):
    monkeypatch.setenv("BROWSER_BRIDGE_HOME", str(home.path))

    async def run(tool, arguments):
        async with Client(home.settings, session="test") as client:
            return await client.call(tool, arguments)

    return lambda tool, **arguments: asyncio.run(run(tool, arguments)).text


@pytest.fixture
def answer_with(monkeypatch):
    """Makes every request end in this response or exception."""

    def arrange(outcome):
        async def open_connection(_self):
            pass

        async def fetch(*_args):
            if isinstance(outcome, Exception):
                raise outcome
            return outcome

        monkeypatch.setattr(Connection, "open", open_connection)
        monkeypatch.setattr(Connection, "fetch", fetch)

    return arrange


@pytest.mark.parametrize("bug", [KeyError("lost key"), httpx.LocalProtocolError("bad header")])
def test_an_exception_of_the_clients_own_is_internal_and_logged(home, call, answer_with, bug):
    answer_with(bug)
    entry = logged_entry(home, call("list"))
    assert "Traceback" in entry and bug.args[0] in entry


@pytest.mark.parametrize(
    ("outcome", "code"),
    [
        (httpx.Response(500), "internal"),
        (httpx.Response(200, text="not JSON"), "internal"),
        (httpx.Response(404), "unsupported"),
        (httpx.Response(400), "invalid_argument"),
        (httpx.ReadError("reset"), "disconnected"),
        (httpx.RemoteProtocolError("closed"), "disconnected"),
        (httpx.ReadTimeout("late"), "timeout"),
    ],
)
def test_each_way_that_a_request_fails_has_its_code(call, answer_with, outcome, code):
    answer_with(outcome)
    assert call("list").startswith(f"{code}:")


def test_the_callers_mistakes_and_the_machines_are_not_internal(home, call, tmp_path):
    assert call("evaluate", expression=object()).startswith("invalid_argument: the arguments are not JSON")
    (home.path / ".local/bridge.lock").mkdir()
    assert call("screenshot", path=str(tmp_path / "a.png")).startswith("disconnected: the bridge could not be started")
    assert not (home.path / ".local/client.log").exists()


def test_an_exception_in_the_mcp_server_is_a_tool_error_and_the_server_goes_on(home, cleanup):
    broken = (
        "from mcp_client.server import app, toolsets; toolsets.unwrap_dispatch = lambda _: 1 / 0; app.serve('compact')"
    )
    home.command = lambda *_args: [sys.executable, "-c", broken]
    agent = cleanup.enter_context(closing(Agent(home)))
    assert "ZeroDivisionError" in logged_entry(home, agent.fails("dispatch", action="list"))
    assert "snapshot" in agent.call("help")
