"""`console` and `network` in a tab that stays the user's."""

from tests.support.sharing import COUNTER, other_session, owners
from tests.support.waiting import wait_until


def test_reading_logs_leaves_the_tab_free_and_records_from_then_on(environment, agent, person, site, cleanup):
    tab = person.open(site.page("<script>console.log('before')</script>"))
    first = agent.call("console", tabId=tab)
    assert "capture began when this session first used the tab" in first
    assert "before" not in first

    person.api(
        "tabs.update", tab, {"url": site.page(COUNTER + "<script>console.log('after'); fetch('/data')</script>")}
    )
    wait_until(lambda: '"after"' in agent.call("console"))
    wait_until(lambda: "/data" in agent.call("network"))
    assert owners(agent)[tab] == "user"

    other = other_session(environment, cleanup)
    assert "capture began when another session" in other.call("network", tabId=tab)
    other.call("click", tabId=tab, name="Add")
    wait_until(lambda: site.seen("/hit"))
    assert agent.fails("console", tabId=tab).startswith("tab_owned:")


def test_logs_can_be_read_while_the_persons_tab_is_blank(agent, person, site):
    tab = person.open(site.page("<p>Start"))
    agent.call("console", tabId=tab)
    person.api("tabs.update", tab, {"url": site.page("<script>console.log('kept'); fetch('/kept')</script>")})
    wait_until(lambda: '"kept"' in agent.call("console") and "/kept" in agent.call("network"))
    person.api("tabs.update", tab, {"url": "about:blank"})
    wait_until(lambda: person.api("tabs.get", tab)["url"] == "about:blank")
    assert '"kept"' in agent.call("console")
    assert "/kept" in agent.call("network")


def test_nothing_is_recorded_while_the_person_is_on_a_blocked_site(agent, person, site):
    inner = site.page("<script>console.log('inside'); fetch('/inside')</script>", "/inner")
    blocked = site.other.page(f"<iframe src={inner}></iframe>")
    tab = person.open(site.page("<p>Start"))
    person.set(blockedSites=[site.other.origin.partition("//")[2]])
    agent.call("network", tabId=tab)
    person.api("tabs.update", tab, {"url": blocked})
    wait_until(lambda: site.seen("/inside"))
    person.api("tabs.update", tab, {"url": site.page("<script>fetch('/after')</script>")})
    wait_until(lambda: site.seen("/after"))
    requests = wait_until(lambda: "/after" in (text := agent.call("network", tabId=tab)) and text)
    assert "nothing was recorded while" in requests
    assert "/inside" not in requests
    assert "inside" not in agent.call("console", tabId=tab)


def test_the_toolbar_counts_a_tab_whose_logs_are_read(agent, person, site):
    agent.call("console", tabId=person.open(site.page("<p>Start")))
    wait_until(lambda: person.follow("platform/api", "toolbarButton", "getBadgeText", [{}]) == "1")
