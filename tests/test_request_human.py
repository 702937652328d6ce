"""Asking the person, who answers in the extension or in the MCP host."""

import mcp_types as types
import pytest

from tests.support.agent import text_of
from tests.support.sharing import COUNTER, HttpAgent, calls_running, other_session, owners
from tests.support.waiting import wait_until


def window_tab(person):
    return next((tab["id"] for tab in person.tabs() if tab["url"].endswith("/popup/request.html")), None)


@pytest.mark.selects
def test_actions_are_held_until_the_person_answers_and_no_tool_can(world, agent, person, site, cleanup):
    agent.open(site.page(COUNTER))
    agent.call("request_human", message="Log in", wait=False)
    assert "still waiting" in agent.call("request_human", message="Log in", timeoutMs=3000)
    assert agent.tab in person.selected()
    window = wait_until(lambda: window_tab(person))
    assert window not in owners(agent)
    for tool, arguments in [("click", {"name": "Done"}), ("close", {})]:
        assert agent.fails(tool, tabId=window, timeoutMs=2000, **arguments).startswith("paused:")
        assert other_session(world, cleanup).fails(tool, tabId=window, **arguments).startswith("restricted_page:")
    assert "Done" not in agent.call("snapshot")
    assert agent.fails("open", url=site.origin, timeoutMs=2000).startswith("paused: still waiting")

    held = agent.start("click", name="Add")
    again = agent.start("request_human", message="Log in")
    wait_until(lambda: calls_running(person) == 2)
    assert not site.seen("/hit")
    person.follow("background/human", "answerRequest", [agent.tab, True])
    assert "the user is done" in text_of(again.result())
    assert not held.result().is_error
    assert len(wait_until(lambda: site.seen("/hit"))) == 1
    wait_until(lambda: not window_tab(person))

    assert "still waiting" in agent.call("request_human", message="Log in", wait=False)
    person.follow("background/human", "answerRequest", [agent.tab, True])
    assert "the user is done" in agent.call("request_human", message="Log in")


@pytest.mark.selects
def test_the_person_can_answer_through_the_host(new_agent, person, site):
    actions = ["accept", "decline", "cancel"]
    messages = []

    async def elicit(_context, params):
        messages.append(params.message)
        return types.ElicitResult(action=actions.pop(0))

    asking = new_agent(elicitation_callback=elicit)
    asking.open(site.page(COUNTER))
    assert "the user is done" in asking.call("request_human", message="Enter the code")
    assert "Enter the code" in messages[0]
    assert "the user declined" in asking.call("request_human", message="Pay")
    waiting = asking.start("request_human", message="Sign")
    wait_until(lambda: not actions)
    person.follow("background/human", "answerRequest", [asking.tab, True])
    assert "the user is done" in text_of(waiting.result())
    asking.call("click", name="Add")


def test_a_headless_browser_says_that_it_has_no_desktop(family, home, site, cleanup):
    cleanup.callback(home.run, "stop")
    home.run("launch", family, "--headless", check=True)
    session = HttpAgent(home, "headless")
    session.open(site.page(COUNTER))
    assert "no desktop" in session.fails("request_human", message="Log in")
    session.call("click", name="Add")
