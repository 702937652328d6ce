import json

import pytest

from tests.support.opencode import running_opencode
from tests.support.waiting import wait_until


def tab_id(reply):
    return int(reply.split()[1])


def owners(listing):
    return {tab["title"]: tab["owner"] for tab in json.loads(listing) if tab["title"] in ("Ann", "Bob")}


@pytest.mark.timeout(600)
def test_conversations_have_their_own_tabs_and_variables_until_deleted(cli, site):
    families = ("chrome", "firefox")
    for family in families:
        cli.output("launch", family)
    cli.output("install-opencode", "--no-release-on-idle")
    with running_opencode(cli) as opencode:
        ann, bob = opencode.new_conversation(), opencode.new_conversation()
        for family in families:
            where = {"browser": family}
            opened, _ = opencode.turn(
                ann, ("open", {"url": site.page("<title>Ann</title>"), **where}), ("run", {"code": "let mine = 41"})
            )
            anns_tab = {"tabId": tab_id(opened), **where}
            _, listing, refused, posing, variable = opencode.turn(
                bob,
                ("open", {"url": site.page("<title>Bob</title>"), **where}),
                ("tabs", where),
                ("snapshot", anns_tab),
                ("snapshot", {**anns_tab, "_conversation": ann}),
                ("run", {"code": "mine"}),
            )
            assert owners(listing) == {"Bob": "you"}
            assert "tab_owned:" in refused and "tab_owned:" in posing
            assert "mine is not defined" in variable
            listing, variable = opencode.turn(ann, ("tabs", where), ("run", {"code": "mine + 1"}))
            assert (owners(listing), variable) == ({"Ann": "you"}, "42")

        system, *history = opencode.requests[-1]["messages"]
        assert "_conversation" not in json.dumps([history, opencode.requests[-1]["tools"]])
        assert "<name>browser-bridge</name>" in system["content"]

        def kernels():
            return [
                process for process in cli.processes() if "".join(process.info["cmdline"] or []).endswith("kernel.mjs")
            ]

        assert len(kernels()) == 2
        opencode.http.delete(f"/session/{ann}").raise_for_status()
        for family in families:
            wait_until(lambda family=family: owners(cli.call("tabs", browser=family)) == {"Ann": "user"})
        wait_until(lambda: len(kernels()) == 1)


def test_compact_tools_beside_an_unrelated_server_and_release_when_the_turn_ends(cli, site):
    cli.output("launch", "chrome")
    cli.output("install-opencode", "--compact-tools")
    unrelated = {"type": "local", "command": ["something-else"], "enabled": False}
    with running_opencode(cli, mcp={"browser-bridge": unrelated}) as opencode:
        conversation = opencode.new_conversation()

        def turn(*calls):
            dispatches = [("dispatch", {"action": action, "args": args}) for action, args in calls]
            return opencode.turn(conversation, *dispatches, server="browser-bridge-2")

        *_, listing = turn(
            ("open", {"url": site.page("<title>Ann</title>")}), ("run", {"code": "let a = 7"}), ("tabs", {})
        )
        assert owners(listing) == {"Ann": "you"}
        _, listing, variable = turn(
            ("open", {"url": site.page("<title>Bob</title>")}), ("tabs", {}), ("run", {"code": "a"})
        )
        assert (owners(listing), variable) == ({"Ann": "user", "Bob": "you"}, "7")
        assert opencode.offered_tools() == ["browser-bridge-2_browser_dispatch", "browser-bridge-2_browser_help"]
        assert opencode.http.get("/config").json()["mcp"]["browser-bridge"] == unrelated


def test_a_rule_for_one_action_brings_back_the_direct_tools(cli):
    cli.output("install-opencode", "--compact-tools")
    with running_opencode(cli, permission={"browser-bridge_browser_evaluate": "deny"}) as opencode:
        assert opencode.turn(opencode.new_conversation(), ("list", {})) == ["[]"]
        offered = {name.removeprefix("browser-bridge_browser_") for name in opencode.offered_tools()}
        assert "click" in offered and not offered & {"evaluate", "dispatch"}
