import json
from contextlib import closing

import pytest

from bridge.reply import to_json
from tests.support.agent import Agent, text_of
from tests.support.waiting import wait_until

PROMISED = """list tabs open navigate close focus mark snapshot screenshot read dom accessibility wait evaluate click hover
fill fill_form type press select scroll drag upload dialog console network performance cookies downloads emulate
debugger pdf request_human run api reset"""


@pytest.fixture
def connect(home, cleanup):
    return lambda *args, **options: cleanup.enter_context(closing(Agent(home, args=args, **options)))


def listed(agent):
    return [tool.model_dump(mode="json", by_alias=True, exclude_unset=True) for tool in agent.tools()]


def nodes(schema):
    yield schema
    for child in [*schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])]:
        yield from nodes(child)


def test_the_full_set_is_small_flat_and_listed_without_a_bridge(connect, home):
    agent = connect()
    tools = listed(agent)
    assert {tool["name"] for tool in tools} == {f"browser_{name}" for name in PROMISED.split()}
    assert len(to_json(tools).encode()) / len(tools) <= 700
    for tool in tools:
        assert "outputSchema" not in tool
        assert tool["annotations"].get("readOnlyHint") or "destructiveHint" in tool["annotations"]
        for node in nodes(tool["inputSchema"]):
            assert not {"$ref", "$defs", "anyOf", "oneOf", "allOf"} & node.keys()
            assert "type" in node, tool["name"]
            assert node["type"] != "array" or "items" in node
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


def test_dispatch_drives_a_page(new_agent, site):
    compact = new_agent(args=["--tools", "compact"])
    compact.call("dispatch", action="open", args={"url": site.page("<button onclick=\"fetch('/hit')\">Go</button>")})
    result = compact.result("dispatch", action="browser_click", args={"name": "Go", "ref": None})
    assert not result.is_error
    assert result.structured_content is None
    wait_until(lambda: site.seen("/hit"))


def test_a_cancelled_request_does_not_happen_later(agent, site, person):
    agent.open(site.page("<button id=b disabled onclick='window.clicked = true'>Go</button>"))
    waiting = agent.start("click", name="Go", timeoutMs=60_000)
    wait_until(lambda: person.follow("background/dispatch", "runningCalls", [], "length"))
    waiting.cancel()
    # It would otherwise keep the tab's turn for a minute.
    agent.evaluate("b.disabled = false", timeoutMs=20_000)
    assert agent.evaluate("await new Promise(done => setTimeout(done, 300)); window.clicked") is None


def test_a_long_wait_sends_progress(agent, site):
    agent.open(site.page("<p id=p>"))
    beats = []

    async def hear(progress, _total, _message):
        beats.append(progress)
        site.route("/go", "Ready")

    agent.evaluate("void setInterval(async () => p.textContent = await (await fetch('/go')).text(), 200)")
    result = agent.portal.call(agent.session.call_tool, "browser_wait", {"text": "Ready"}, None, hear)
    assert not result.is_error, text_of(result)
    assert beats
