"""A session's tabs sit in one blue group, in the background."""

import pytest

from tests.support.agent import text_of
from tests.support.sharing import group_of, other_session
from tests.support.waiting import wait_until


def groups(person):
    return sorted((group["title"], group["color"]) for group in person.api("tabGroups.query", {}))


def test_parallel_opens_make_one_group_a_session_and_none_is_left(environment, agent, person, site, cleanup):
    calls = [agent.start("open", url=site.origin) for _ in range(4)]
    tabs = [int(text_of(call.result()).split()[1]) for call in calls]
    named = other_session(environment, cleanup)
    named.open(site.origin, sessionName="Taxes")
    assert groups(person) == [("MCP Automation", "blue"), ("Taxes", "blue")]
    assert len({group_of(person, tab) for tab in tabs}) == 1
    assert len(person.api("windows.getAll")) == 1

    for tab in tabs:
        agent.call("close", tabId=tab)
    named.call("close")
    wait_until(lambda: groups(person) == [])
    named.open(site.origin)
    assert groups(person) == [("Taxes", "blue")]
    named.close(close="true")
    wait_until(lambda: groups(person) == [])


def test_a_group_of_the_persons_own_is_never_joined_or_renamed(environment, person, site, cleanup):
    session = other_session(environment, cleanup)
    moved = session.open(site.origin)
    theirs = person.api("tabs.group", {"tabIds": [person.open(site.origin)]})
    person.api("tabGroups.update", theirs, {"title": "Mine", "color": "red"})
    person.api("tabs.group", {"tabIds": [moved], "groupId": theirs})
    tab = session.open(site.origin, sessionName="Research")
    assert groups(person) == [("Mine", "red"), ("Research", "blue")]
    session.call("tabs", action="pin")
    session.call("tabs", action="unpin")
    assert group_of(person, tab) not in (-1, theirs)


@pytest.mark.selects
def test_a_window_is_made_only_when_there_is_no_normal_one(environment, agent, person, site):
    (normal,) = person.api("windows.getAll")
    person.api("windows.create", {"url": site.origin, "type": "popup"})
    agent.open(site.origin)
    assert person.api("tabs.get", agent.tab)["windowId"] == normal["id"]
    agent.call("close")

    person.api("windows.remove", normal["id"])
    wait_until(lambda: len(person.api("windows.getAll")) == 1)
    calls = [agent.start("open", url=site.origin) for _ in range(2)]
    tabs = {int(text_of(call.result()).split()[1]) for call in calls}
    (made,) = [window for window in person.api("windows.getAll", {"populate": True}) if window["type"] == "normal"]
    environment.browser.user_tab = person.api("tabs.create", {"url": "about:blank", "windowId": made["id"]})["id"]
    assert {tab["id"] for tab in made["tabs"]} == tabs
    assert groups(person) == [("MCP Automation", "blue")]
