import json
from contextlib import closing

import psutil
import pytest

from bridge.shared.processes import is_alive
from tests.support.agent import Agent
from tests.support.site import Response
from tests.support.waiting import wait_until


def process_of(cli, family, role):
    run = json.loads((cli.path / f".local/browsers/managed-{family}/run.json").read_bytes())
    return psutil.Process(run[f"{role}_pid"])


def connected(cli):
    return [browser["id"] for browser in cli.status()["browsers"]]


def test_logins_last_across_runs_and_a_new_token_and_stop_leaves_nothing(cli, family, site, display):
    cli.env |= display.env
    login = site.page("<script>localStorage.user = 'ann'</script>", headers={"Set-Cookie": "id=7; Max-Age=999"})
    assert f"Managed {family.title()}" in cli.output("launch", family)
    browser = process_of(cli, family, "browser")
    cli.output("launch", family)
    assert process_of(cli, family, "browser") == browser
    pids = {process.pid for process in cli.processes()}
    listening = [c for c in psutil.net_connections() if c.pid in pids and c.status == "LISTEN"]
    assert [connection.laddr.port for connection in listening] == [cli.port]
    cli.call("open", url=login)

    assert "Managed" in cli.output("stop")
    assert cli.processes() == []
    assert cli.fails("call", "open", "--session", "test").startswith("no_browser:")

    cli.output("rotate-token")
    cli.output("launch", family, "--headless")
    cli.call("open", url=site.route("/account", Response("<p>Account")))
    assert site.seen("/account")[0].headers["Cookie"] == "id=7"
    assert json.loads(cli.call("evaluate", expression="localStorage.user")) == "ann"


def test_it_outlives_the_bridge_and_comes_back_after_a_crash_or_a_closed_window(cli, family, site, display, cleanup):
    cli.output("launch", family, env=display.env)
    agent = cleanup.enter_context(closing(Agent(cli, family)))
    agent.open(site.page("<title>First</title>"))
    cli.kill_bridge()
    assert agent.evaluate("document.title") == "First"

    def close_window(_browser):
        # A window goes with its last tab, and so does the connection that would carry that call's answer.
        for tab in sorted(agent.json("tabs"), key=lambda tab: tab["owner"] != "you"):
            agent.result("close", tabId=tab["tabId"])

    for end in (psutil.Process.kill, close_window):
        browser = process_of(cli, family, "browser")
        end(browser)
        wait_until(lambda: not connected(cli))
        assert "tabs are gone" in agent.open(site.page("<title>Again</title>"))
        assert not is_alive(browser)
        assert agent.evaluate("document.title") == "Again"

    process_of(cli, family, "holder").kill()
    agent.close()
    cli.output("stop")
    wait_until(lambda: not cli.processes())


def test_a_profile_of_the_users_choice_keeps_its_preferences_and_makes_no_requests(cli, family, proxy):
    port = proxy.server_address[1]
    profile = cli.folder / "my profile"
    profile.mkdir()
    proxied = {"type": 1, "http": "127.0.0.1", "ssl": "127.0.0.1", "http_port": port, "ssl_port": port}
    preferences = "".join(f'user_pref("network.proxy.{key}", {json.dumps(value)});\n' for key, value in proxied.items())
    (profile / "user.js").write_text(preferences)
    flags = {"BROWSER_BRIDGE_BROWSER_ARGS": json.dumps([f"--proxy-server=127.0.0.1:{port}"])}
    assert "(my profile)" in cli.output(
        "launch", family, "--profile", "my profile", env=flags if family == "chrome" else {}
    )
    assert (profile / "user.js").read_text().endswith(preferences)

    cli.run("call", "open", '{"url": "http://only.invalid/"}')
    cli.output("stop")
    assert proxy.requests
    assert [request for request in proxy.requests if b"only.invalid" not in request] == []


@pytest.mark.parametrize("bridge_runs", [False, True])
def test_a_setting_makes_the_first_calls_launch_one_browser(cli, site, cleanup, bridge_runs):
    if bridge_runs:
        cli.output("setup")
    agents = [cleanup.enter_context(closing(Agent(cli, env={"BROWSER_BRIDGE_AUTO_LAUNCH": "chrome"}))) for _ in "ab"]
    opening = [agent.start("open", url=site.page("<p>Hello", "/hello")) for agent in agents]
    assert [future.result().is_error for future in opening] == [False, False]
    assert len(site.seen("/hello")) == 2
    assert connected(cli) == ["managed-chrome"]


def test_a_browser_that_cannot_start_gives_a_remedy_and_is_not_relaunched(cli, family):
    variable = f"BROWSER_BRIDGE_{family.upper()}"
    assert variable in cli.fails("launch", family, env={variable: "/no/such/browser"})
    assert "browser.log" in cli.fails("launch", family, env={variable: "false"})
    assert list(cli.path.glob(".local/browsers/*/spec.json")) == []
    assert "Name a folder" in cli.fails("launch", family, "--profile", cli.config)


def test_a_policy_against_remote_debugging_is_named(cli):
    (chrome := cli.folder / "chrome").write_text(
        "#!/bin/sh\necho 'DevTools remote debugging is disallowed by the system admin.' >&2\nexec sleep 5\n"
    )
    chrome.chmod(0o755)
    assert "enterprise policy" in cli.fails("launch", "chrome", env={"BROWSER_BRIDGE_CHROME": str(chrome)})
