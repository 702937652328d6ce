"""A page that the browser has stopped is woken, or the error says why it cannot be."""

import pytest

from tests.support.waiting import wait_until

pytestmark = pytest.mark.only("chrome")

BUTTON = "<button onclick=\"navigator.sendBeacon('/hit')\">Add</button>"


def freeze(person, tab):
    group = person.api("tabs.get", tab)["groupId"]
    group = person.api("tabs.group", {"tabIds": [tab]}) if group < 0 else group
    person.api("tabGroups.update", group, {"collapsed": True})
    wait_until(lambda: person.api("tabs.get", tab)["frozen"])
    return tab


def test_a_frozen_tab_is_woken_unselected(agent, person, site):
    activations = person.activations()
    read, clicked, closed = (freeze(person, person.open(site.page(BUTTON))) for _ in range(3))
    assert 'button "Add"' in agent.call("snapshot", tabId=read)
    agent.call("click", tabId=clicked, name="Add")
    wait_until(lambda: site.seen("/hit"))
    agent.call("close", tabId=closed)
    assert person.activations() == activations


def test_without_the_debugger_a_frozen_tab_is_named_and_can_be_reloaded(agent, person, site):
    person.set(trustedInput=False)
    agent.open(site.page(BUTTON))
    freeze(person, agent.tab)
    error = agent.fails("snapshot")
    assert error.startswith("unsupported:") and "frozen" in error, error
    assert 'button "Add"' in agent.call("navigate", action="reload")


def hold_a_dialog_and_cancel_the_banner(agent, person, site):
    agent.open(site.page("<button onclick=\"confirm('Sure?')\">Delete</button>"))
    agent.call("click", name="Delete")
    person.api("debugger.detach", {"tabId": agent.tab})
    # Chrome tells an extension nothing of a detachment that it asked for.
    person.follow("platform/api", "api", "debugger", "onDetach", "dispatch", [{"tabId": agent.tab}, "canceled_by_user"])
    for error in (agent.fails("snapshot"), agent.fails("dialog", action="accept")):
        assert error.startswith("dialog_open:") and '"Sure?"' in error and "banner" in error, error


def test_a_dialog_that_outlasts_the_debugger_is_named_and_the_tab_can_be_reloaded_or_closed(agent, person, site):
    activations = person.activations()
    hold_a_dialog_and_cancel_the_banner(agent, person, site)
    assert 'button "Delete"' in agent.call("navigate", action="reload")
    hold_a_dialog_and_cancel_the_banner(agent, person, site)
    agent.call("close")
    assert person.activations() == activations
