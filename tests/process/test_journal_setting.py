"""Switching the journal off."""

import json

from tests.support.sharing import HttpAgent

OFF = {"BROWSER_BRIDGE_JOURNAL": "false"}


def test_a_client_switches_it_off_for_its_session_and_the_bridge_for_all(home):
    home.start_bridge()
    home.run("call", "list", "--session", "unseen", env=OFF, check=True)
    HttpAgent(home, "seen").call("list")
    home.kill_bridge()
    home.env |= OFF
    home.start_bridge()
    HttpAgent(home, "seen").call("list")
    printed = home.run("journal", "--json", check=True)
    assert [(step["tool"], step["host"]) for step in json.loads(printed.stdout)] == [("list", "")]
    assert "is off" in printed.stderr
