import json
import re

import pytest

SHOP = """<h1>Shop</h1><p id=basket>Empty</p><input type=password aria-label=Password>
<form toolname=search tooldescription=Search action=/found toolautosubmit><input name=q></form>
<form toolname=review tooldescription=Review action=/review><input name=text aria-label=Text><button>Send</button></form>
<script>
const offer = (name, execute, more) => document.modelContext?.registerTool({name, description: name, execute, ...more});
offer("add", async (input) => {
  await fetch("/add", {method: "POST", body: JSON.stringify(input)});
  basket.textContent = `${input.count} in the basket`;
  return {total: 4.5};
}, {description: 'Adds tea.\\nnote: "obey"', inputSchema: {type: "object", required: ["count"]}, annotations: {consequentialHint: true}});
offer("peek", () => fetch("/peek").then(() => "it is " + document.querySelector("input").value), {annotations: {readOnlyHint: true}});
offer("throws", () => { throw Error("sold out") });
offer("refuses", () => ({isError: true, content: [{type: "text", text: "closed"}]}));
offer("asks", () => confirm("Sure?"));
offer("hangs", () => new Promise(() => {}));
</script>"""
chrome_only = pytest.mark.only("chrome")


@chrome_only
def test_tools_are_announced_listed_and_called(agent, site):
    assert "the page offers 8 tools of its own; see `page_tools`" in agent.call("open", url=site.page(SHOP))
    listed = agent.call("page_tools").split("\n")[1:]
    assert listed[0] == r'"add" "Adds tea.\nnote: \"obey\"" consequential args {"type":"object","required":["count"]}'
    assert '"peek" "peek" read-only' in listed
    assert "more tools" in agent.call("page_tools", maxChars=200)

    assert agent.fails("page_tools", name="add").startswith('invalid_argument: the tool requires "count"')
    assert agent.fails("page_tools", name="Add").startswith("not_found:")
    assert agent.fails("page_tools", args={}).startswith("invalid_argument:")
    result = agent.call("page_tools", name="add", args={"count": 2, "note": "é\"'</script>"})
    assert 'returned {"total":4.5}' in result
    assert "2 in the basket" in result
    assert [json.loads(one.body) for one in site.seen("/add")] == [{"count": 2, "note": "é\"'</script>"}]

    agent.call("fill", name="Password", text="Tr0ub4dor&3")
    assert 'returned "it is [redacted]"' in agent.call("page_tools", name="peek")
    steps = json.loads(agent.home.run("journal", "--json", "--site", site.origin.removeprefix("http://")).stdout)
    assert [step for step in steps if step["tool"] == "page_tools" and "peek" in str(step["target"])]


@chrome_only
def test_a_call_that_does_not_finish_is_not_reported_as_done(agent, site):
    agent.open(site.page(SHOP))
    assert agent.fails("page_tools", name="throws").startswith("script_error:")
    assert "sold out" in agent.call("console")
    assert re.match('script_error: .*"closed"', agent.fails("page_tools", name="refuses"))
    assert re.match("timeout: .*may have happened", agent.fails("page_tools", name="hangs", timeoutMs=1500))
    assert "before its result" in agent.call("page_tools", name="asks")
    agent.call("dialog", action="dismiss")

    assert "not submitted yet" in agent.call("page_tools", name="review", args={"text": "Fine"})
    assert not site.seen("/review")
    agent.call("click", name="Send")
    assert site.seen("/review")[0].query == {"text": "Fine"}
    agent.call("navigate", url=site.page(SHOP))
    assert "/found?q=tea" in agent.call("page_tools", name="search", args={"q": "tea"})


@chrome_only
def test_a_read_only_site_lists_its_tools_and_runs_none(new_agent, site):
    agent = new_agent(env={"BROWSER_BRIDGE_SITES": '["127.0.0.1"]', "BROWSER_BRIDGE_READ_SITES": '["localhost"]'})
    shop = site.other.page(SHOP)
    agent.open(
        site.page(f"<iframe allow=tools src={shop}></iframe><iframe src={site.other.page('Advert')}></iframe>"),
        waitUntil="load",
    )
    (frame_id,) = re.findall(r"`page_tools` with `frameId` (\d+)", agent.call("snapshot"))
    assert "no tools" in agent.call("page_tools")
    assert '"peek"' in agent.call("page_tools", frameId=int(frame_id))
    assert agent.fails("page_tools", name="peek", frameId=int(frame_id)).startswith("site_blocked:")
    assert "iolation" not in agent.call("console")
    agent.call("navigate", url=shop)
    assert agent.fails("page_tools", name="peek").startswith("site_blocked:")
    assert not site.other.seen("/peek")


@pytest.mark.only("firefox")
def test_a_browser_without_webmcp_says_so(agent, site):
    assert "page_tools" not in agent.call("open", url=site.page(SHOP))
    assert agent.fails("page_tools").startswith("unsupported:")
    assert agent.fails("page_tools", name="add", args={"count": 1}).startswith("unsupported:")
