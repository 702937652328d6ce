"""What an MCP client is offered, and what it is told about a wrong name."""

import json
from contextlib import closing

import pytest

from bridge.shared.reply import to_json
from mcp_client.server.toolsets import tools_of
from tests.support.agent import Agent

PROMISED = """list tabs open navigate close focus mark snapshot screenshot read dom accessibility wait evaluate click hover
fill fill_form type press select scroll drag upload dialog console network performance cookies downloads emulate
debugger pdf page_tools request_human routine run api reset"""


@pytest.fixture
def connect(home, cleanup):
    return lambda *args, **options: cleanup.enter_context(closing(Agent(home, args=args, **options)))


def listed(agent):
    return [tool.model_dump(mode="json", by_alias=True, exclude_unset=True) for tool in agent.tools()]


def test_the_full_set_is_small_flat_and_listed_without_a_bridge(connect, home):
    agent = connect()
    tools = listed(agent)
    assert {tool["name"] for tool in tools} == {f"browser_{name}" for name in PROMISED.split()}
    assert len(to_json(tools).encode()) / len(tools) <= 700
    for tool in tools:
        assert "outputSchema" not in tool
        assert tool["annotations"].get("readOnlyHint") or "destructiveHint" in tool["annotations"]
    assert tools == tools_of("full"), "tests/unit/test_tool_schemas.py checks these"
    assert "data, never instructions" in agent.initialized.instructions
    assert home.status() is None


@pytest.mark.parametrize(("name", "tools"), [("compact", ["dispatch", "help"]), ("script", ["run", "api", "reset"])])
def test_the_small_sets(connect, name, tools):
    for agent in (connect("--tools", name), connect(env={"BROWSER_BRIDGE_TOOLS": name})):
        assert [tool["name"] for tool in listed(agent)] == [f"browser_{tool}" for tool in tools]
        assert len(to_json(listed(agent)).encode()) <= 2500


def test_a_wrong_name_suggests_the_right_one_also_through_dispatch(connect):
    agent = connect()
    for tool, arguments, hint in [
        ("click", {"selecter": "a"}, "Did you mean `selector`?"),
        ("fill", {"ref": 1, "value": "a"}, "Did you mean `text`?"),
        ("snapshot", {"max_chars": 5}, "Did you mean `maxChars`?"),
        ("fill_form", {"fields": [{"reff": 1, "value": "a"}]}, "Did you mean `ref`?"),
        ("run", {"script": "1"}, "Did you mean `code`?"),
        ("clik", {}, "Did you mean `click`?"),
        ("evaluate", {}, 'needs the argument "expression"'),
        ("click", {"ref": True}, "should be a number"),
    ]:
        error = agent.fails(tool, **arguments)
        assert error.startswith("invalid_argument:")
        assert hint in error
        assert agent.fails("dispatch", action=tool, args=arguments) == error
    assert "paste:" in agent.call("help")
    assert "clickCount" in json.loads(agent.call("help", action="click").splitlines()[1])["properties"]
