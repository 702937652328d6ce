"""Idle groups are closed by the extension itself. The rules are tested with a clock that the test sets."""

import time

import pytest

from tests.support.sharing import HttpAgent, group_of, other_session, tab_ids
from tests.support.waiting import wait_until

HOUR_MS = 3_600_000


def now():
    return time.time() * 1000


def survivors(person, at):
    person.follow("background/tabs/cleanup", "sweep", [at])
    return tab_ids(person)


def test_only_unmarked_tabs_that_we_opened_and_that_are_still_in_the_group_close(environment, person, site, cleanup):
    session = other_session(environment, cleanup)
    url = site.page(
        "<button onclick=\"onbeforeunload = event => event.preventDefault(); window.open('/child')\">Go</button>"
    )
    plain, pinned, handoff, deliverable, moved = (session.open(url) for _ in range(5))
    before = tab_ids(person)
    session.call("click", tabId=plain, name="Go")
    (child,) = wait_until(lambda: tab_ids(person) - before)
    session.call("tabs", action="pin", tabId=pinned)
    session.call("mark", mark="handoff", tabId=handoff)
    session.call("mark", mark="deliverable", tabId=deliverable)
    person.api("tabs.ungroup", moved)
    guest, leased = person.open(url), person.open(url)
    person.api("tabs.group", {"tabIds": [guest], "groupId": group_of(person, plain)})
    session.call("hover", tabId=leased, name="Go")
    session.close()

    everything = tab_ids(person)
    assert survivors(person, now() + 3.9 * HOUR_MS) == everything
    person.set(idleHours=0)
    assert survivors(person, now() + 1000 * HOUR_MS) == everything
    person.set(idleHours=4)
    survivors(person, now() + 4.1 * HOUR_MS)
    wait_until(lambda: tab_ids(person) == everything - {plain, child})


@pytest.mark.selects
def test_an_action_a_navigation_or_selecting_a_tab_refreshes_the_whole_group(environment, agent, person, site):
    agent.open(site.page("<p>First"))
    first = agent.tab
    agent.open(site.page("<button>Go</button>"))

    def select():
        person.api("tabs.update", agent.tab, {"active": True})
        person.api("tabs.update", environment.browser.user_tab, {"active": True})

    def last_use():
        record = person.follow("background/tabs/tabs", "knownTab", [agent.tab])
        return max(record["activeAt"], record["lastAction"]["at"])

    navigate = lambda: person.api("tabs.update", agent.tab, {"url": site.page("<p>Next")})  # noqa: E731
    for refresh in (lambda: agent.call("click", name="Go"), select, navigate):
        began = now()
        refresh()
        wait_until(lambda began=began: last_use() >= began)
        assert first in survivors(person, began + 4 * HOUR_MS - 1)

    person.api("tabs.update", agent.tab, {"active": True})
    assert first in survivors(person, now() + 100 * HOUR_MS)
    person.api("tabs.update", environment.browser.user_tab, {"active": True})
    survivors(person, now() + 200 * HOUR_MS)
    wait_until(lambda: tab_ids(person) == {environment.browser.user_tab})
    wait_until(lambda: person.api("tabGroups.query", {}) == [])


def test_an_audible_tab_keeps_its_group(agent, person, site):
    agent.open(site.origin)
    # A machine with no sound card plays nothing, so the browser's word for it is supplied.
    listed = [tab | {"audible": tab["id"] == agent.tab} for tab in person.tabs()]
    person.follow("background/tabs/cleanup", "sweep", [now() + 5 * HOUR_MS, listed])
    assert agent.tab in tab_ids(person)
    survivors(person, now() + 10 * HOUR_MS)
    wait_until(lambda: agent.tab not in tab_ids(person))


@pytest.mark.parametrize("hastened", [True, pytest.param(False, marks=[pytest.mark.long, pytest.mark.timeout(420)])])
def test_the_alarm_closes_an_idle_group_with_no_bridge(environment, agent, person, site, hastened):
    agent.open(site.origin)
    assert person.api("alarms.get", "cleanup")["periodInMinutes"] == 5
    environment.home.kill_bridge()
    person.set(idleHours=1e-6)
    if hastened:
        person.api("alarms.create", "cleanup", {"when": now() + 500, "periodInMinutes": 5})
    wait_until(lambda: agent.tab not in tab_ids(person), 45 if hastened else 330)


def test_nothing_is_closed_or_owned_after_a_browser_restart(family, home, launch, site):
    home.start_bridge()
    restoring = {"session": {"restore_on_startup": 1}} if family == "chrome" else {"browser.startup.page": 3}
    browser = launch(family, preferences=restoring)
    person, session, url = browser.person, HttpAgent(home, "before"), site.page("<title>Kept</title>")
    session.open(url)
    person.start("platform/api", "api", "windows", "remove", [person.tabs()[0]["windowId"]])
    browser.process.wait(60)
    wait_until(lambda: not home.status()["browsers"])
    browser.start()
    (restored,) = wait_until(lambda: [tab for tab in person.tabs() if tab["url"] == url])
    person.api("tabs.update", next(tab for tab in tab_ids(person) if tab != restored["id"]), {"active": True})
    assert restored["id"] in survivors(person, now() + 100 * HOUR_MS)
    assert session.fails("snapshot").startswith("no_tab:")
