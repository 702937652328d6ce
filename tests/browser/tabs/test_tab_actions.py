from tests.support.waiting import wait_until


def test_windows_and_frames(agent, person, site):
    inner = site.other.page("<title>Inner</title>")
    url = site.page(f"<iframe src={inner}></iframe>")
    agent.open(url, waitUntil="load")
    window = person.api("tabs.get", agent.tab)["windowId"]
    assert [one["windowId"] for one in agent.json("tabs", action="windows") if agent.tab in one["tabIds"]] == [window]
    top, child = agent.json("tabs", action="frames")
    assert (top["url"], child["url"], child["parentFrameId"]) == (url, inner, 0)
    assert agent.evaluate("document.title", frameId=child["frameId"]) == "Inner"


def test_pinning_and_muting(agent, person, site):
    agent.open(site.page("<p>App"))
    for action, state in [("pin", (1, 0)), ("mute", (1, 1)), ("unpin", (0, 1)), ("unmute", (0, 0))]:
        agent.call("tabs", action=action)
        tab = person.api("tabs.get", agent.tab)
        assert (tab["pinned"], tab["mutedInfo"]["muted"]) == state


def test_a_duplicate_is_the_sessions_and_stays_in_the_background(agent, site):
    agent.open(site.page("<title>Original</title>", "/original"))
    copy = agent.json("tabs", action="duplicate")
    assert copy["tabId"] != agent.tab
    assert (copy["owner"], copy["active"]) == ("you", False)
    wait_until(lambda: f'tab {copy["tabId"]} "Original"' in agent.call("snapshot"))


def test_a_released_tab_stays_open_and_is_the_users(agent, new_agent, site):
    agent.open(site.page("<title>Kept</title>"))
    other = new_agent()
    assert other.fails("tabs", action="pin", tabId=agent.tab).startswith("tab_owned:")
    assert agent.json("tabs", action="release")["owner"] == "user"
    assert agent.fails("snapshot").startswith("no_tab:")
    assert other.evaluate("document.title", tabId=agent.tab) == "Kept"


def test_releasing_another_tab_keeps_the_current_one(agent, site):
    agent.open(site.page("<title>First</title>"))
    first = agent.tab
    agent.open(site.page("<title>Second</title>"))
    agent.call("tabs", action="release", tabId=first)
    assert agent.evaluate("document.title") == "Second"
