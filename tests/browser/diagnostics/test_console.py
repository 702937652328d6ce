import pytest

from tests.support.site import Response
from tests.support.waiting import wait_until


def messages(agent, **arguments):
    return [(row["level"], row["message"]) for row in agent.json("console", json=True, **arguments)]


def test_levels_arguments_and_lines_from_the_first_inline_script(agent, site):
    url = site.page("""<script>console.log("first", 1, null, undefined, true)
console.debug("%s has %d%c items", "cart", 3.7, "color: red", "more")
console.info({a: 1, b: {c: "x"}, list: [1, 2], d: 4, e: 5, f: 6}, [1, "two"], new Map([["k", 1]]))
console.warn("two\\nlines")
console.error(new TypeError("bad")); console.assert(true, "no"); console.assert(false, "yes")
console.log({get trap() { fetch("/getter") }})
</script>""")
    assert "2 new console errors" in agent.open(url)
    logged = messages(agent)
    assert logged[:4] == [
        ("log", "first 1 null undefined true"),
        ("debug", "cart has 3 items more"),
        ("info", '{a: 1, b: {c: "x"}, list: [1, 2], d: 4, e: 5, f: 6} [1, "two"] Map {"k" => 1}'),
        ("warning", "two\nlines"),
    ]
    assert logged[4][1].startswith("TypeError: bad\n")
    assert logged[5:] == [("error", "Assertion failed: yes"), ("log", "{trap: (getter)}")]
    assert not site.seen("/getter")
    lines = agent.call("console", level="warning").splitlines()
    assert lines[1] == f'warning "two\\nlines" {url}:4'
    assert len(lines) == 4
    assert messages(agent, filter="CART") == [("debug", "cart has 3 items more")]
    assert messages(agent, limit=1, clear=True) == logged[-1:]
    assert agent.call("console").endswith("no messages")


def test_across_navigations_and_frames(agent, site):
    inner = site.other.page("<script>console.log('inner')</script>")
    agent.open(site.page("<script>console.log('one')</script>"))
    agent.call("navigate", url=site.other.page("<script>console.log('two')</script>"))
    agent.call("navigate", url=site.page(f"<iframe src={inner}></iframe>"), waitUntil="load")
    wait_until(lambda: [text for _, text in messages(agent)] == ["one", "two", "inner"])


def test_an_action_counts_its_errors_once(agent, site):
    url = site.page("""<button onclick="fail()">Go</button><script>function fail() {
console.error("a"); console.warn("b"); Promise.reject(new Error("rejected"))
missing()
}</script>""")
    agent.open(url)
    assert "3 new console errors" in agent.call("click", name="Go")
    assert "console error" not in agent.call("snapshot")
    rows = agent.json("console", json=True, level="error")
    assert [(row["message"].split("\n")[0], row["url"], row["line"]) for row in rows] == [
        ("a", url, 2),
        ("Uncaught ReferenceError: missing is not defined", url, 3),
        ("Uncaught (in promise) Error: rejected", url, 2),
    ]


def test_console_and_network_alone_explain_a_broken_app(agent, site):
    site.route("/api/orders", Response('{"error":"stock is locked"}', 500, type="application/json"))
    source = """async function order() {
  const answer = await fetch("/api/orders", {method: "POST", body: "{}"});
  if (!answer.ok) throw new Error("the order failed");
}"""
    script = site.route("/app.js", Response(source, type="text/javascript"))
    agent.open(site.page("<script src=/app.js></script><button onclick=order()>Order</button>"))
    agent.call("click", name="Order")
    line = wait_until(lambda: agent.call("console", level="error").splitlines()[-1].removeprefix("no messages"))
    assert "the order failed" in line
    assert line.endswith(f"{script}:3")
    listed = agent.call("network", filter="orders").splitlines()[-1]
    assert f"POST {site.origin}/api/orders 500 fetch" in listed
    assert "stock is locked" in agent.call("network", requestId=listed.split()[0])


def test_a_users_tab_is_captured_from_first_use(agent, person, site):
    tab = person.open(site.page("<script>console.error('before')</script>"))
    result = agent.call("console", tabId=tab)
    assert "capture began when this session first used the tab" in result
    assert "before" not in result
    agent.evaluate("console.log('after')")
    assert messages(agent) == [("log", "after")]
    assert "capture began" in agent.call("network")


def test_the_next_session_sees_nothing_of_the_last(agent, new_agent, site):
    agent.open(site.page("<script>console.error('private'); fetch('/private')</script>"), waitUntil="networkidle")
    other = new_agent()
    assert other.fails("console", tabId=agent.tab).startswith("tab_owned:")
    agent.call("tabs", action="release")
    assert other.call("console", tabId=agent.tab).endswith("no messages")
    assert other.call("network", includeStatic=True).endswith("no requests")


def test_a_flood_is_bounded_and_counted(agent, site):
    agent.open(site.page("<script>for (let i = 0; i < 2500; i++) console.log('line', i)</script>"))
    wait_until(lambda: "line 2499" in agent.call("console"))
    result = agent.call("console", limit=2)
    assert "the 1500 oldest messages were dropped" in result
    assert "998 earlier messages are not shown" in result
    assert len(agent.call("console", limit=1000, maxChars=500)) < 1000


def test_what_is_typed_in_a_secret_field_is_not_shown(agent, site):
    agent.open(
        site.page("<input type=password id=p value=tr0ub4dor><button onclick='console.log(p.value)'>Go</button>")
    )
    agent.call("click", name="Go")
    agent.evaluate("console.log({user: 'ann', password: 'other'})")
    assert messages(agent) == [("log", "[redacted]"), ("log", '{user: "ann", password: "[redacted]"}')]


@pytest.mark.only("chrome")
def test_nothing_is_repeated_or_lost_as_the_debugger_comes_and_goes(agent, site):
    agent.open(site.page("<script>console.log('with')</script>"))
    agent.call("debugger", action="detach")
    agent.evaluate("console.log('without')")
    agent.call("debugger", action="attach")
    agent.evaluate("console.log('with again')")
    assert [text for _, text in messages(agent)] == ["with", "without", "with again"]
    assert "the debugger came off" in agent.call("console")


@pytest.mark.only("firefox")
def test_the_browsers_own_console_still_gets_it(agent, environment, site):
    agent.open(site.page("<script>console.log('reaches the real console')</script>"))
    wait_until(lambda: "reaches the real console" in (environment.browser.folder / "browser.log").read_text())


def test_an_object_shows_its_values_as_they_were_logged(agent, site):
    agent.open(site.page("<script>const state = {step: 1, items: []}; console.log(state); state.step = 2</script>"))
    assert messages(agent) == [("log", "{step: 1, items: []}")]
