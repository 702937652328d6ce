"""The whole path, with the extensions exactly as they are built."""

import json
import subprocess
import time
from contextlib import closing

import pytest

from tests.support.agent import Agent
from tests.support.browser import Browser
from tests.support.home import ROOT
from tests.support.site import Response
from tests.support.waiting import wait_until

LOGIN = "<form method=post action=/login><label>User <input name=user></label><label>Password <input name=password type=password></label><button>Log in</button></form>"
NOTE = "<form method=post action=/note><label>Note <input name=note></label><button>Save</button></form>"
# The person's own tab says so whenever it is put behind another.
USERS_PAGE = "<script>document.onvisibilitychange = () => document.hidden && navigator.sendBeacon('/hidden'); fetch('/ready')</script>"


def task(family, site, user):
    return [
        ("open", {"url": f"{site.origin}/", "browser": family}),
        ("fill", {"name": "User", "text": user}),
        ("fill", {"name": "Password", "text": "secret"}),
        ("press", {"key": "Enter"}),
        ("fill", {"name": "Note", "text": f"by {user}"}),
        ("click", {"name": "Save"}),
    ]


@pytest.mark.timeout(400)
def test_two_clients_log_in_and_submit_in_both_browsers_behind_the_users_tab(home, display, site, cleanup):
    site.page(LOGIN, path="/")
    site.route("/login", lambda request: Response(NOTE, headers={"Set-Cookie": f"user={request.form['user']}"}))
    site.route("/note", "<p>Saved")
    home.start_bridge()
    for count, family in enumerate(("chrome", "firefox"), 1):
        # A screen each, as a covered window counts as hidden.
        screen = cleanup.enter_context(closing(type(display)()))
        url = site.page(USERS_PAGE, headers={"Set-Cookie": f"earlier={family}"})
        cleanup.enter_context(closing(Browser(family, home, screen, remote_control=False, low_cpu=False))).start(url)
        wait_until(lambda count=count: len(site.seen("/ready")) == count, 60)
    agent = cleanup.enter_context(closing(Agent(home)))
    assert sorted(browser["family"] for browser in agent.json("list")) == ["chrome", "firefox"]
    assert agent.fails("open", url=site.origin).startswith("ambiguous_browser:")

    for family in ("chrome", "firefox"):
        for tool, arguments in task(family, site, f"python-{family}"):
            agent.call(tool, **arguments)
        command = [
            "node",
            "tests/support/npm_client.mjs",
            json.dumps(home.command("mcp")),
            json.dumps(task(family, site, f"npm-{family}")),
        ]
        results = json.loads(subprocess.run(command, cwd=ROOT, env=home.env, capture_output=True, check=True).stdout)
        assert not any(result["isError"] for result in results), results
        assert [tab["owner"] for tab in agent.json("tabs", browser=family) if tab["active"]] == ["user"]

    assert agent.call("run", code="await (await cua.getTab()).playwright.evaluate('navigator.userAgent')").count(
        "Firefox"
    )
    assert {request.form["password"] for request in site.seen("/login")} == {"secret"}
    assert [(request.form["note"], request.headers["Cookie"]) for request in site.seen("/note")] == [
        (f"by {client}-{family}", f"earlier={family}; user={client}-{family}")
        for family in ("chrome", "firefox")
        for client in ("python", "npm")
    ]
    assert site.seen("/hidden") == []


@pytest.mark.long
@pytest.mark.timeout(600)
def test_an_extension_comes_back_after_minutes_without_a_bridge(home, launch, family, site, cleanup):
    home.start_bridge()
    browser = launch(family, remote_control=False)
    agent = cleanup.enter_context(closing(Agent(home, family)))
    agent.open(site.page("<title>Kept</title>"))
    home.kill_bridge()
    time.sleep(180)
    # The first call starts the bridge, and waits only seconds for the profile.
    assert agent.evaluate("document.title") == "Kept"
    assert [one["id"] for one in agent.json("list")] == [browser.id]
