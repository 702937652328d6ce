"""Several profiles, private windows, and tabs that the browser has unloaded."""

import json
from contextlib import closing

import pytest

from bridge.extension.build import FIREFOX_ID
from tests.support.browser import Browser
from tests.support.sharing import COUNTER, HttpAgent, other_session, owners
from tests.support.site import Site
from tests.support.waiting import wait_until


def test_profiles_are_never_guessed_or_confused(environment, agent, display, site, cleanup):
    family = environment.browser.family
    second = cleanup.enter_context(closing(Browser(family, environment.home, display, name="second"))).start()
    environment.browser.person.set(profileName="Home")
    second.person.set(profileName="Work")
    wait_until(lambda: {one["name"] for one in agent.json("list")} == {"Home", "Work"})
    session, other = HttpAgent(environment.home, "two profiles"), other_session(environment, cleanup)
    cleanup.callback(session.close)
    for choice in ({}, {"browser": family}):
        text = session.fails("open", url=site.origin, **choice)
        assert text.startswith("ambiguous_browser:")
        assert '"Home"' in text
        assert '"Work"' in text

    at_home = other.open(site.page("<title>At home</title>"), browser="home")
    at_work = session.open(site.page("<title>At work</title>"), browser="Work")
    # Only one of the two browsers can mean this session's tab by that number.
    assert "At work" not in other.result("snapshot", tabId=at_work)[1]
    assert "At home" not in session.result("snapshot", tabId=at_home)[1]
    second.kill()
    wait_until(lambda: len(environment.home.status()["browsers"]) == 1)
    for tool, arguments in [("snapshot", {}), ("open", {"url": site.origin})]:
        assert session.fails(tool, **arguments).startswith("no_browser:")


def test_a_discarded_tab_is_woken_unselected_and_keeps_its_owner(environment, agent, person, site, cleanup):
    url = site.page(COUNTER)
    agent.open(url)
    person.api("tabs.discard", agent.tab)
    (unloaded,) = wait_until(lambda: [tab["id"] for tab in person.tabs() if tab["discarded"]])
    assert unloaded not in owners(other_session(environment, cleanup))
    agent.call("click", name="Add")
    wait_until(lambda: site.seen("/hit"))


def test_a_discarded_tab_whose_server_is_gone_can_go_elsewhere(agent, person, site):
    with closing(Site()) as passing:
        agent.open(passing.page("<p>Gone soon", headers={"Cache-Control": "no-store"}))
    person.api("tabs.discard", agent.tab)
    wait_until(lambda: any(tab["discarded"] for tab in person.tabs()))
    assert '"Elsewhere"' in agent.call("navigate", url=site.page("<p>Elsewhere"))


def admit_to_private_windows(browser):
    """What the person would tick in the browser's own extension settings."""
    if browser.family == "firefox":
        granted = {FIREFOX_ID: {"permissions": ["internal:privateBrowsingAllowed"], "origins": []}}
        (browser.profile / "extension-preferences.json").write_text(json.dumps(granted))
        return
    identity = browser.start().person.follow("platform/api", "api", "runtime", "id")
    browser.kill()
    wait_until(lambda: not browser.home.status()["browsers"])
    preferences = json.loads((file := browser.profile / "Default/Preferences").read_text())
    preferences["extensions"].setdefault("settings", {}).setdefault(identity, {})["incognito"] = True
    file.write_text(json.dumps(preferences))


def test_private_windows_stay_out_unless_allowed(family, home, display, site, cleanup):
    home.start_bridge()
    browser = cleanup.enter_context(closing(Browser(family, home, display)))
    admit_to_private_windows(browser)
    person, session = browser.start().person, HttpAgent(home, "private")
    window = person.api("windows.create", {"url": site.page(COUNTER), "incognito": True})
    tab = window["tabs"][0]["id"]
    wait_until(lambda: person.api("tabs.get", tab)["title"] == "Counter")
    assert tab not in owners(session)
    assert window["id"] not in [one["windowId"] for one in session.json("tabs", action="windows")]
    assert session.fails("snapshot", tabId=tab).startswith("no_tab:")
    assert not person.api("tabs.get", session.open(site.origin))["incognito"]
    person.set(allowPrivate=True)
    session.call("click", tabId=tab, name="Add")
    person.set(allowPrivate=False)
    assert session.fails("snapshot", tabId=tab).startswith("no_tab:")


@pytest.mark.only("firefox")
def test_a_number_that_two_profiles_have_is_not_guessed(family, home, display, site, cleanup):
    """Firefox counts each profile's tabs from 1."""
    home.start_bridge()
    first, second = (cleanup.enter_context(closing(Browser(family, home, display, name=n))).start() for n in "ab")
    first.person.set(profileName="Home")
    second.person.set(profileName="Work")
    session = HttpAgent(home, "both")
    wait_until(lambda: {one["name"] for one in session.json("list")} == {"Home", "Work"})
    own = session.open(site.page("<p>Ours"), browser="Home")
    assert second.person.open(site.page("<p>Theirs")) == own
    session.open(site.origin, browser="Work")
    assert session.fails("close", tabId=own).startswith("ambiguous_browser:")
    assert [own in [tab["id"] for tab in one.person.tabs()] for one in (first, second)] == [True, True]
    second.person.api("tabs.remove", own)
    assert "Ours" in session.call("snapshot", tabId=own)
