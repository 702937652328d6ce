"""SITES and READ_SITES, from a host's configuration to the command that an extension gets."""

import asyncio
import json

import pytest

from bridge.server.sessions import IDLE_SECONDS, Sessions
from bridge.server.site_limits import add_limit, limit_in
from bridge.shared.errors import BridgeError
from bridge.shared.settings import Settings, load_settings
from mcp_client.transport.connection import Connection
from tests.unit.test_calls import CLICKED, PROFILE, connect  # noqa: F401

LIMIT = {"sites": ["a.example"], "readSites": [], "evaluate": False}


@pytest.fixture
def configure(tmp_path, monkeypatch):
    def load(**variables):
        for name, value in {"HOME": str(tmp_path), **variables}.items():
            monkeypatch.setenv(f"BROWSER_BRIDGE_{name}", value)
        return load_settings()

    return load


@pytest.mark.parametrize("value", ["a.example", '"a.example"', '["a b"]', '["a.example/admin"]', '["a:99999"]', "[1]"])
def test_a_bad_list_is_an_error_and_never_no_list(configure, value):
    with pytest.raises(BridgeError, match="BROWSER_BRIDGE_SITES"):
        configure(SITES=value)
    with pytest.raises(BridgeError, match="JSON lists"):
        limit_in({"readSites": value})


def test_scripts_are_off_with_any_list_until_they_are_turned_on(configure):
    assert configure().runs_scripts
    assert not configure(READ_SITES="[]").runs_scripts
    patterns = ["*", "https://Shop.example/", "*.a.example", "[::1]:80", "bücher.example"]
    assert configure(SITES=json.dumps(patterns), SCRIPTS="true").runs_scripts


def test_a_limit_outlives_a_release_and_a_restart_and_ends_with_the_session(tmp_path):
    sessions = Sessions(tmp_path / "sessions.json")
    assert [add_limit(sessions.get("one").limits, LIMIT) for _ in range(2)] == [True, False]
    sessions.end(sessions.get("one"), close=False)
    restarted = Sessions(tmp_path / "sessions.json")
    session = restarted.get("one")
    assert session.limits == [LIMIT]
    session.seen_at -= IDLE_SECONDS + 1
    restarted.end(session, close=False)
    assert restarted.get("one").limits == []


def test_an_extension_gets_the_limits_or_else_no_command(connect, monkeypatch):  # noqa: F811
    async def scenario():
        async with connect() as extension:
            add_limit(extension.hub.sessions.get("one").limits, LIMIT)
            for tool, arguments in {"click": {"ref": 1}, "snapshot": {}, "cookies": {}}.items():
                refused = await extension.start(tool, **arguments)
                assert refused.text.startswith("unsupported: this extension does not know `SITES`")
            assert extension.received.empty()
            monkeypatch.setitem(PROFILE, "capabilities", ["SITES"])
            call = extension.start("click", ref=1)
            request = await extension.received.get()
            assert request["limits"] == [LIMIT]
            extension.answer(request, result=CLICKED)
            await call

    asyncio.run(scenario())


def test_a_bridge_that_would_ignore_the_lists_gets_no_call(monkeypatch):
    monkeypatch.setattr(Connection, "_verified_health", lambda _self: {"version": "0.1.0", "protocol": 1})

    async def scenario():
        connection = Connection(Settings.model_validate({"token": "0" * 64, "sites": ["a.example"]}))
        await connection.open()
        with pytest.raises(BridgeError, match="too old"):
            await connection.fetch("POST", "/v1/tools/browser_open", {}, b"{}", 1)
        connection.close()

    asyncio.run(scenario())
