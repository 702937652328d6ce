"""Asking the person, who answers in the extension or in the MCP host."""

import mcp_types as types
import pytest

from tests.support.agent import text_of
from tests.support.sharing import COUNTER, HttpAgent, calls_running, other_session, owners
from tests.support.waiting import wait_until


def window_tab(person):
    return next((tab["id"] for tab in person.tabs() if tab["url"].endswith("/popup/request.html")), None)


@pytest.mark.selects
def test_actions_are_held_until_the_person_answers_and_no_tool_can(environment, agent, person, site, cleanup):
    agent.open(site.page(COUNTER))
    agent.call("request_human", message="Log in", wait=False)
    assert "still waiting" in agent.call("request_human", message="Log in", timeoutMs=3000)
    assert agent.tab in person.selected()
    window = wait_until(lambda: window_tab(person))
    assert window not in owners(agent)
    for tool, arguments in [("click", {"name": "Done"}), ("close", {})]:
        assert agent.fails(tool, tabId=window, timeoutMs=2000, **arguments).startswith("paused:")
        assert other_session(environment, cleanup).fails(tool, tabId=window, **arguments).startswith("restricted_page:")
    assert "Done" not in agent.call("snapshot")
    assert agent.fails("open", url=site.origin, timeoutMs=2000).startswith("paused: still waiting")

    held = agent.start("click", name="Add")
    again = agent.start("request_human", message="Log in")
    wait_until(lambda: calls_running(person) == 2)
    assert not site.seen("/hit")
    person.follow("background/access/human", "answerRequest", [agent.tab, True])
    assert "the user is done" in text_of(again.result())
    assert not held.result().is_error
    assert len(wait_until(lambda: site.seen("/hit"))) == 1
    wait_until(lambda: not window_tab(person))

    assert "still waiting" in agent.call("request_human", message="Log in", wait=False)
    person.follow("background/access/human", "answerRequest", [agent.tab, True])
    assert "the user is done" in agent.call("request_human", message="Log in")


@pytest.mark.selects
def test_the_person_can_answer_through_the_host(new_agent, person, site):
    answers = [("accept", {"done": True}), ("decline", None), ("cancel", None), ("accept", {})]
    messages = []

    async def elicit(_context, params):
        messages.append(params.message)
        assert params.requested_schema["required"] == ["done"]
        action, content = answers.pop(0)
        return types.ElicitResult(action=action, content=content)

    asking = new_agent(elicitation_callback=elicit)
    asking.open(site.page(COUNTER))
    assert "the user is done" in asking.call("request_human", message="Enter the code")
    assert "Enter the code" in messages[0]
    assert "the user declined" in asking.call("request_human", message="Pay")
    waiting = asking.start("request_human", message="Sign")
    wait_until(lambda: len(answers) == 1)
    person.follow("background/access/human", "answerRequest", [asking.tab, True])
    assert "the user is done" in text_of(waiting.result())
    asking.call("click", name="Add")
    assert "still waiting" in asking.call("request_human", message="Accepted by the host", timeoutMs=3000)
    assert not answers


def test_a_headless_browser_says_that_it_has_no_desktop(family, home, site, cleanup):
    cleanup.callback(home.run, "stop")
    home.run("launch", family, "--headless", check=True)
    session = HttpAgent(home, "headless")
    session.open(site.page(COUNTER))
    assert "no desktop" in session.fails("request_human", message="Log in")
    session.call("click", name="Add")


@pytest.mark.selects
def test_a_refusal_stops_what_was_sent_before_the_agent_heard_of_it(agent, person, site):
    agent.open(site.page(COUNTER))
    agent.call("request_human", message="Approve", wait=False)
    agent.call("console")
    person.follow("background/access/human", "answerRequest", [agent.tab, False])
    assert agent.fails("click", name="Add").startswith("paused: the user declined")

    agent.call("request_human", message="Approve", wait=False)
    queued = [agent.start("click", name="Add") for _ in range(2)]
    wait_until(lambda: sum(session["calls"] for session in agent.home.status()["sessions"]) == 2)
    person.follow("background/access/human", "answerRequest", [agent.tab, False])
    assert all(text_of(click.result()).startswith("paused: the user declined") for click in queued)
    assert agent.evaluate("document.querySelector('p').textContent") == "0"


@pytest.mark.selects
def test_an_answer_in_the_host_is_for_its_own_request(new_agent, site):
    async def elicit(_context, params):
        return types.ElicitResult(action="accept" if "Log in" in params.message else "cancel", content={"done": True})

    asking = new_agent(elicitation_callback=elicit)
    asking.open(site.page(COUNTER))
    paying = asking.tab
    asking.open(site.page(COUNTER))
    # Opening the request window can take longer than the short calls below have.
    asking.call("request_human", message="Pay", tabId=paying, wait=False)
    assert "still waiting" in asking.call("request_human", message="Pay", tabId=paying, timeoutMs=3000)
    assert "the user is done" in asking.call("request_human", message="Log in", tabId=asking.tab)
    assert "still waiting" in asking.call("request_human", message="Pay", tabId=paying, timeoutMs=3000)


@pytest.mark.selects
def test_a_blocked_login_page_works_for_the_person_and_their_download_is_theirs(agent, person, site):
    site.other.page("fetch('/ran')", path="/login.js", type="text/javascript")
    login = site.other.page("<script src=/login.js></script>")
    codes = site.page("1234", type="text/csv", headers={"Content-Disposition": "attachment; filename=codes.csv"})
    person.set(blockedSites=["localhost"])
    agent.open(site.page(COUNTER))
    agent.call("request_human", message="Log in", wait=False)
    person.api("tabs.update", agent.tab, {"url": login})
    wait_until(lambda: site.other.seen("/ran"))
    person.api("tabs.update", agent.tab, {"url": codes})
    wait_until(lambda: person.api("downloads.search", {"url": codes, "state": "complete"}))
    person.follow("background/access/human", "answerRequest", [agent.tab, True])
    assert codes not in [row["url"] for row in agent.json("downloads")]
